//! What the rules on values work with.

use std::rc::Rc;

use odoo_facts::FieldKind;

use crate::addons::registry::{Field, Model};
use crate::checks::install::check::{At, Check};

/// A field, with the model on which it was looked up.
#[derive(Clone, Copy)]
pub struct ModelField<'f, 'a> {
    pub model: &'f Rc<Model<'a>>,
    pub field: &'f Field<'a>,
}

/// The place where a record gives a value to one field.
///
/// The field may be unknown. The ids, files and code in the value are then still checked, but not
/// whether the value fits the field.
pub struct Assignment<'f, 'a> {
    /// Of the field.
    pub name: &'f str,
    pub target: Option<ModelField<'f, 'a>>,
    /// The record's step in the module. It can refer only to what earlier steps make.
    pub step: usize,
    pub at: At<'f>,
}

impl<'a> Assignment<'_, 'a> {
    /// `Other` also where the kind is not known, because no rule asks anything of that kind.
    pub fn kind(&self) -> FieldKind {
        let kind = self.target.and_then(|target| target.field.kind());
        kind.unwrap_or(FieldKind::Other)
    }

    pub fn comodel_name(&self, check: &Check<'a>) -> Option<&'a str> {
        let ModelField { model, field } = self.target?;
        check.comodel_name(model, field)
    }
}
