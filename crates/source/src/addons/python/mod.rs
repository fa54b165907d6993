//! What a Python file declares, without its syntax tree.

mod class;
mod literal;
mod outline;
mod uses;

use std::sync::Arc;

pub use class::{Class, Decorator, FieldDefinition, Function};
pub use literal::Literal;
pub use outline::{Import, blocks};
use ruff_python_ast::visitor::{
    Visitor, {self},
};
use ruff_python_ast::{Expr, ModModule, PythonVersion};
use ruff_python_parser::{Mode, ParseOptions, Parsed};
use rustc_hash::FxHashMap;
pub use uses::Uses;

use super::file::{Broken, Text};

/// CPython's own compiler gives up at some thousands.
const MAX_DEPTH: usize = 2000;
const MAX_EXPRESSION_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// What other modules can see of it.
    Outline,
    /// Also what it uses.
    Full,
}

/// What a name at the top of a file stands for.
pub enum Binding {
    /// With its dotted path.
    Import(String),
    Class,
    Function(Function),
    Value(Literal),
}

#[derive(Default)]
pub struct File {
    pub text: Arc<Text>,
    pub broken: Option<Broken>,
    /// Those that run when the file is imported, in order.
    pub imports: Vec<Import>,
    pub names: FxHashMap<Box<str>, Binding>,
    pub classes: Vec<Arc<Class>>,
    pub uses: Uses,
}

/// The dotted name of a file, and of the package in which its relative imports start.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub dotted: &'a str,
    pub is_package: bool,
}

impl<'a> Name<'a> {
    /// The absolute form of an import with `level` leading dots.
    pub fn absolute(self, level: u32, module: Option<&str>) -> String {
        let mut base = if level == 0 { "" } else { self.dotted };
        for _ in u32::from(self.is_package)..level {
            base = base.rsplit_once('.').map_or("", |(parent, _)| parent);
        }
        let separator = if base.is_empty() || module.is_none() {
            ""
        } else {
            "."
        };
        format!("{base}{separator}{}", module.unwrap_or_default())
    }
}

impl File {
    pub fn parse(text: Result<Text, Broken>, name: Name, depth: Depth) -> Self {
        let text = match text {
            Ok(text) => Arc::new(text),
            Err(broken) => {
                return Self {
                    broken: Some(broken),
                    ..Self::default()
                };
            }
        };
        let parsed = parse_leniently(&text.content);
        let mut file = Self {
            broken: syntax_error(&parsed, &text),
            text,
            ..Self::default()
        };
        // The parser recovers from an error, so that one typo does not hide the file's models from its neighbours.
        outline::read(&mut file, parsed.suite(), name);
        if depth == Depth::Full && file.broken.is_none() {
            match uses::read(&file, &parsed, name) {
                Ok(uses) => file.uses = uses,
                Err(broken) => file.broken = Some(broken),
            }
        }
        file
    }

    /// The dotted path of a name or of an attribute chain, through the file's imports.
    fn qualify(&self, expr: &Expr, own: Name) -> Option<String> {
        let (root, rest) = chain(expr)?;
        let mut path = match self.names.get(root) {
            Some(Binding::Import(path)) => path.clone(),
            Some(_) => format!("{}.{root}", own.dotted),
            None => root.to_owned(),
        };
        rest.iter().for_each(|part| path.extend([".", part]));
        Some(path)
    }
}

/// `a.b.c` as `a` and `[b, c]`.
pub fn chain(mut expr: &Expr) -> Option<(&str, Vec<&str>)> {
    let mut rest = Vec::new();
    while let Expr::Attribute(attribute) = expr {
        rest.push(attribute.attr.as_str());
        expr = &attribute.value;
    }
    rest.reverse();
    Some((expr.as_name_expr()?.id.as_str(), rest))
}

/// The last name of a name or an attribute.
pub fn last_name(expr: &Expr) -> &str {
    match expr {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        _ => "",
    }
}

fn parse_leniently(source: &str) -> Parsed<ModModule> {
    // The oldest Python of any Odoo from 17 on. Newer syntax is noted, and is no error.
    let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::PY310);
    ruff_python_parser::parse_unchecked(source, options)
        .try_into_module()
        .expect("the mode is that of a module")
}

fn syntax_error(parsed: &Parsed<ModModule>, text: &Text) -> Option<Broken> {
    let error = parsed.errors().first()?;
    Some(Broken::refused(
        text.line(error.location.start()),
        format!("syntax error: {}", error.error),
    ))
}

fn too_deep() -> Broken {
    Broken::skipped(format!("its code is nested over {MAX_DEPTH} deep"))
}

#[derive(Default)]
struct Sounding {
    depth: usize,
    is_too_deep: bool,
}

impl<'a> Visitor<'a> for Sounding {
    fn visit_expr(&mut self, expr: &'a Expr) {
        self.depth += 1;
        self.is_too_deep |= self.depth > MAX_DEPTH;
        if !self.is_too_deep {
            visitor::walk_expr(self, expr);
        }
        self.depth -= 1;
    }
}

/// The syntax tree of a file or a block of code, which is safe to walk by recursion.
pub fn tree(text: &Text) -> Result<Parsed<ModModule>, Broken> {
    let (parsed, mut sounding) = (parse_leniently(&text.content), Sounding::default());
    sounding.visit_body(parsed.suite());
    syntax_error(&parsed, text)
        .or(sounding.is_too_deep.then(too_deep))
        .map_or(Ok(parsed), Err)
}

/// One expression, as in an `eval`, a domain or a modifier. It is safe to walk by recursion.
pub fn expression(source: &str) -> Result<Expr, Broken> {
    if source.len() > MAX_EXPRESSION_BYTES {
        return Err(Broken::skipped("it is over the limit of 1 MiB"));
    }
    let parsed = ruff_python_parser::parse_expression(source.trim());
    let expr = parsed
        .map_err(|error| Broken::refused(1, error.error.to_string()))?
        .into_expr();
    let mut sounding = Sounding::default();
    if source.len() > MAX_DEPTH {
        sounding.visit_expr(&expr);
    }
    if sounding.is_too_deep {
        Err(too_deep())
    } else {
        Ok(expr)
    }
}

struct Each<F>(F);

impl<'a, F: FnMut(&'a Expr)> Visitor<'a> for Each<F> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        (self.0)(expr);
        visitor::walk_expr(self, expr);
    }
}

/// Calls `visit` on an expression and on all those inside it.
pub fn each_in<'a>(expr: &'a Expr, visit: impl FnMut(&'a Expr)) {
    Each(visit).visit_expr(expr);
}

pub fn each_in_body<'a>(body: &'a [ruff_python_ast::Stmt], visit: impl FnMut(&'a Expr)) {
    Each(visit).visit_body(body);
}

/// The names that an expression takes from outside.
pub fn free_names(expr: &Expr) -> Vec<&str> {
    let (mut used, mut bound) = (Vec::new(), Vec::new());
    each_in(expr, |inner| match inner {
        Expr::Name(name) if name.ctx.is_load() => used.push(name.id.as_str()),
        Expr::Name(name) => bound.push(name.id.as_str()),
        Expr::Lambda(lambda) => bound.extend(
            lambda
                .parameters
                .iter()
                .flat_map(|all| all.iter())
                .map(|one| one.name().as_str()),
        ),
        _ => {}
    });
    used.retain(|name| !bound.contains(name));
    used
}
