//! What is collected while the elements of a view are walked.

use std::rc::Rc;

use crate::addons::registry::Model;
use crate::checks::install::check::{At, Located};

/// A view, or a view inside one of its fields.
///
/// An element may use a field that comes later in the view. So the walk only notes what a level
/// holds and what it uses, and the two are compared at its end.
pub struct Level<'w, 'a> {
    /// `None` where it is not known.
    pub model: Option<Rc<Model<'a>>>,
    /// The tag of its root.
    pub kind: &'w str,
    /// The fields that it holds.
    pub fields: Vec<&'w str>,
    /// What else a label can be for.
    pub other_names: Vec<&'w str>,
    /// The `for` of each label.
    pub labels: Vec<Located<'a, &'w str>>,
    pub used_fields: Vec<UsedField<'a>>,
}

/// A field that a condition, a domain or a context takes from the record.
pub struct UsedField<'a> {
    /// It starts with `parent.` for a field of the level around this one.
    pub name: String,
    /// The subject of a message about it.
    pub role: String,
    pub at: At<'a>,
}

impl<'w, 'a> Level<'w, 'a> {
    pub fn new(model: Option<Rc<Model<'a>>>, kind: &'w str) -> Self {
        Self {
            model,
            kind,
            fields: Vec::new(),
            other_names: Vec::new(),
            labels: Vec::new(),
            used_fields: Vec::new(),
        }
    }

    pub fn note_use(&mut self, name: impl Into<String>, role: impl ToString, at: At<'a>) {
        self.used_fields.push(UsedField {
            name: name.into(),
            role: role.to_string(),
            at,
        });
    }
}

/// Whether the user can change values in a part of a view.
#[derive(Clone, Copy, PartialEq)]
pub enum Editing {
    Editable,
    ReadOnly,
}
