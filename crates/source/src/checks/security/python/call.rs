//! A call whose receiver and arguments have been evaluated.

use ruff_python_ast::{Expr, ExprCall};

use super::syntax::holder_of;
use super::value::Value;
use crate::addons::python::{Literal, last_name};

pub struct Keyword<'a> {
    /// `None` for `**values`.
    pub name: Option<&'a str>,
    pub value: Value<'a>,
}

/// One call on one path. An argument that is not given counts as a harmless value.
pub struct Call<'a> {
    pub node: &'a ExprCall,
    /// What is called, through aliases.
    callee: &'a Expr,
    /// The last name of `path`, or of the callee if there is no path.
    pub name: String,
    /// The dotted path of the callee, through the imports. It is empty for a method of a result.
    pub path: String,
    /// The value before the method's dot.
    pub receiver: Value<'a>,
    pub arguments: Vec<Value<'a>>,
    pub keywords: Vec<Keyword<'a>>,
}

impl<'a> Call<'a> {
    /// A call that has no arguments yet.
    pub fn new(node: &'a ExprCall, callee: &'a Expr, path: String, receiver: Value<'a>) -> Self {
        let name = if path.is_empty() {
            last_name(callee)
        } else {
            path.rsplit('.').next().unwrap_or_default()
        };
        Self {
            node,
            callee,
            name: name.to_owned(),
            path,
            receiver,
            arguments: Vec::with_capacity(node.arguments.args.len()),
            keywords: Vec::with_capacity(node.arguments.keywords.len()),
        }
    }

    /// What is called, as it is written here. Findings on the call stand at its line.
    pub fn function_expr(&self) -> &'a Expr {
        &self.node.func
    }

    /// The expression before the method's dot.
    pub fn holder(&self) -> Option<&'a Expr> {
        holder_of(self.callee)
    }

    pub fn positional(&self, position: usize) -> Value<'a> {
        self.arguments.get(position).copied().unwrap_or_default()
    }

    pub fn keyword(&self, name: &str) -> Option<Value<'a>> {
        let keyword = self
            .keywords
            .iter()
            .find(|keyword| keyword.name == Some(name))?;
        Some(keyword.value)
    }

    /// An argument by its position, or else by its name.
    pub fn argument(&self, position: usize, name: &str) -> Value<'a> {
        let by_position = self.arguments.get(position).copied();
        by_position
            .or_else(|| self.keyword(name))
            .unwrap_or_default()
    }

    /// The first argument, whether it has a name or not.
    pub fn first_given(&self) -> Value<'a> {
        self.all_given().next().unwrap_or_default()
    }

    /// A value that may be any of the arguments.
    pub fn any_given(&self) -> Value<'a> {
        Value::any(self.all_given())
    }

    fn all_given(&self) -> impl Iterator<Item = Value<'a>> {
        let keywords = self.keywords.iter().map(|keyword| keyword.value);
        self.arguments.iter().copied().chain(keywords)
    }

    pub fn first_expr(&self) -> Option<&'a Expr> {
        self.node.arguments.args.first()
    }

    pub fn keyword_expr(&self, name: &str) -> Option<&'a Expr> {
        Some(&self.node.arguments.find_keyword(name)?.value)
    }

    /// Whether this keyword is given a literal that is false, as in `verify=False`.
    pub fn turns_off(&self, keyword: &str) -> bool {
        self.keyword_expr(keyword).is_some_and(is_false)
    }
}

/// Whether it is a literal that Python takes for false.
pub fn is_false(expr: &Expr) -> bool {
    Literal::plain(expr).truth() == Some(false)
}
