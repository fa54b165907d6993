//! A class, with its fields and methods.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::field::FieldDefinition;
use super::function::Function;
use super::literal::Literal;
use crate::addons::file::Text;

/// The members that one class statement declares, without those that it inherits.
///
/// A model of the instance is also given as a class, which then has only fields.
#[derive(Default)]
pub struct Class {
    pub name: String,
    pub line: u32,
    /// Dotted paths. An empty one could not be told.
    pub bases: Vec<String>,
    /// Class attributes that are no fields.
    pub attributes: FxHashMap<Box<str>, ClassAttribute>,
    pub fields: FxHashMap<Box<str>, FieldDefinition>,
    pub methods: FxHashMap<Box<str>, Function>,
    /// Its `models.Constraint` and index objects.
    pub constraints: Vec<Constraint>,
    /// It may have members that cannot be seen.
    pub is_open: bool,
    /// It, or some of its members, are defined under a condition.
    pub is_conditional: bool,
    /// The whole file in which it stands.
    pub(crate) text: Arc<Text>,
}

/// An assignment in a class body, such as `_order = "name"`.
pub struct ClassAttribute {
    pub value: Literal,
    pub line: u32,
}

/// An assignment such as `_isbn_unique = models.Constraint("UNIQUE(isbn)")`.
pub struct Constraint {
    pub name: Box<str>,
    /// Its first argument.
    pub definition: Literal,
    pub is_unique_index: bool,
    pub line: u32,
}

impl Class {
    pub fn attribute(&self, name: &str) -> Option<&Literal> {
        self.attributes.get(name).map(|found| &found.value)
    }

    /// The line of an attribute, or else of the class.
    pub fn line_of(&self, attribute: &str) -> u32 {
        self.attributes
            .get(attribute)
            .map_or(self.line, |found| found.line)
    }

    /// Whether one of its fields names the method in an argument such as `compute`.
    pub fn names_method_in(&self, argument: &str, method: &str) -> bool {
        let mut given = self.fields.values().filter_map(|field| field.get(argument));
        given.any(|value| value.text() == Some(method))
    }

    /// The code of one of its own methods.
    pub fn source_of(&self, method: &Function) -> &str {
        let source = self.text.content.get(method.range.clone());
        source.unwrap_or_default()
    }
}
