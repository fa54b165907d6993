//! What one piece of code does with records.

use ruff_python_ast::{Expr, ExprAttribute, ExprCall, ExprDict, Operator};

use super::value::{Plain, Records};

#[derive(Default)]
pub struct Reading<'a, 'e> {
    /// In the order in which they run.
    pub accesses: Vec<Access<'a, 'e>>,
    pub arithmetic: Vec<Arithmetic<'e>>,
    /// The dictionaries that have a `res_model`.
    pub actions: Vec<&'e ExprDict>,
    pub returned: Vec<&'e Expr>,
    /// The calls that translate a text or run SQL.
    pub other_calls: Vec<&'e ExprCall>,
    /// Each `records["name"]`, with its string.
    pub items: Vec<(Records<'a>, &'e Expr)>,
    pub misuses: Vec<(&'e Expr, Misuse)>,
    /// The values in dictionaries that are records.
    pub(super) records_in_dictionaries: Vec<(&'e Expr, Records<'a>)>,
    /// What is put into a list or a dictionary after it was written.
    pub(super) additions: Vec<Addition<'e>>,
    /// Each use of a variable that holds a list or a dictionary, with that value as written.
    pub(super) written: Vec<(&'e Expr, &'e Expr)>,
}

pub(super) struct Addition<'e> {
    /// The list or the dictionary, as it was written.
    pub to: &'e Expr,
    /// `None` for a list.
    pub key: Option<&'e Expr>,
    pub value: &'e Expr,
}

#[derive(Clone, Copy)]
pub enum Misuse {
    /// A row of `_read_group` is read with a string.
    RowByName,
    /// A text is given to a function that takes bytes.
    TextForBytes,
    BytesForText,
    /// A date is given to `strptime`.
    DateForText,
    /// A list of dictionaries is read with a string.
    ListByName,
}

/// `records.name`
pub struct Access<'a, 'e> {
    pub records: Records<'a>,
    pub attribute: &'e ExprAttribute,
    pub manner: Manner<'e>,
    /// It goes through `super()`.
    pub is_super: bool,
    /// The code has asked what exists, or expects a failure.
    pub is_guarded: bool,
}

#[derive(Clone, Copy)]
pub enum Manner<'e> {
    Read,
    /// With the value, if the statement assigns to nothing else.
    Assign(Option<&'e Expr>),
    Call(&'e ExprCall),
}

/// A calculation or an ordering of two plain values, of which at least one is known.
pub struct Arithmetic<'e> {
    /// `None` for `<` and its like.
    pub operator: Option<Operator>,
    pub left: (&'e Expr, Option<Plain>),
    pub right: (&'e Expr, Option<Plain>),
}

impl<'e> Access<'_, 'e> {
    pub fn name(&self) -> &'e str {
        &self.attribute.attr
    }
}

impl<'a, 'e> Reading<'a, 'e> {
    /// The list or dictionary that a variable holds, or else the expression itself.
    pub fn as_written(&self, expr: &'e Expr) -> &'e Expr {
        let mut uses = self.written.iter();
        let found = uses.find(|(used, _)| std::ptr::eq(*used, expr));
        found.map_or(expr, |(_, written)| written)
    }

    /// The records that this very value of a dictionary is.
    pub fn records_at(&self, value: &Expr) -> Option<&Records<'a>> {
        let mut all = self.records_in_dictionaries.iter();
        let (_, records) = all.find(|(one, _)| std::ptr::eq(*one, value))?;
        Some(records)
    }

    pub(super) fn additions_to(&self, written: &Expr) -> impl Iterator<Item = &Addition<'e>> {
        self.additions
            .iter()
            .filter(move |one| std::ptr::eq(one.to, written))
    }

    /// The access that this very expression is.
    pub fn access_at(&self, expr: &Expr) -> Option<&Access<'a, 'e>> {
        let attribute = expr.as_attribute_expr()?;
        let mut accesses = self.accesses.iter();
        accesses.find(|access| std::ptr::eq(access.attribute, attribute))
    }
}
