//! A Python file, and the names at its top level.

use std::sync::{Arc, OnceLock};

use ruff_python_ast::Expr;
use rustc_hash::FxHashMap;

use super::class::Class;
use super::function::Function;
use super::import::Import;
use super::literal::Literal;
use super::name::Name;
use super::patches::Patches;
use super::uses::Uses;
use super::walk::chain;
use crate::addons::file::{Broken, Text};

/// What a name at the top of a file stands for.
pub enum Binding {
    /// With its dotted path.
    Import(String),
    Class,
    Function(Function),
    Value(Literal),
}

/// What is kept of a Python file once its syntax tree is gone.
///
/// It depends on no other file, so it can be cached by itself. A file with a syntax error is
/// `broken`, but still has the names and classes that could be read.
#[derive(Default)]
pub struct File {
    pub text: Arc<Text>,
    pub broken: Option<Broken>,
    /// Those that run when the file is imported, in order.
    pub imports: Vec<Import>,
    /// The last binding of each name.
    pub names: FxHashMap<Box<str>, Binding>,
    pub classes: Vec<Arc<Class>>,
    pub uses: Uses,
    pub(super) patches: OnceLock<Patches>,
}

impl File {
    /// They are looked for only when a member seems to be missing.
    pub fn patches(&self) -> &Patches {
        self.patches
            .get_or_init(|| Patches::in_source(&self.text.content))
    }

    /// The dotted path of a name or of an attribute chain, through the file's imports.
    pub(super) fn qualify(&self, expr: &Expr, own: Name) -> Option<String> {
        let (root, rest) = chain(expr)?;
        let mut path = match self.names.get(root) {
            Some(Binding::Import(path)) => path.clone(),
            Some(_) => format!("{}.{root}", own.dotted),
            None => root.to_owned(),
        };
        for part in rest {
            path.push('.');
            path.push_str(part);
        }
        Some(path)
    }

    /// The value of an expression, with the file's constants put in.
    pub(super) fn value_of(&self, expr: &Expr) -> Literal {
        Literal::of(expr, &|name| self.constant(name))
    }

    pub(super) fn constant(&self, name: &str) -> Option<Literal> {
        match self.names.get(name)? {
            Binding::Value(value) if value.is_known() && value.is_small() => Some(value.clone()),
            Binding::Function(_) => Some(Literal::Lambda),
            _ => None,
        }
    }

    /// Whether one of its imports is `from ... import name`.
    pub(super) fn imports_name(&self, name: &str) -> bool {
        let mut imports = self.imports.iter();
        imports.any(|import| import.name.as_deref() == Some(name))
    }
}
