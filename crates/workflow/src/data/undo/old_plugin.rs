//! Brings a pre-image of the TypeScript plugin into the journal's form. That plugin kept every
//! field, as `read` gave it.

use std::borrow::Cow;

use odoo_client::fields::{Field, is_bookkeeping};
use odoo_client::{Fault, Object};
use odoo_facts::FieldKind;
use sdd_base::text;
use serde_json::Value;

use super::replay::{Losses, Step};
use crate::checkpoint::journal::{DeletedRecord, UpdatedRecord};
use crate::data::image::{Images, ids_in, normalize};

/// A record's values before a call, in the journal's form.
pub struct OldValues<'a> {
    pub values: Cow<'a, Object>,
    /// What was journaled, but cannot be written back.
    losses: Losses,
}

/// What becomes of one journaled field.
enum Use {
    WriteBack,
    /// Odoo works it out again.
    Skip,
    Lose,
}

impl<'a> OldValues<'a> {
    /// For values that this plugin journaled, which need no conversion.
    pub fn as_journaled(values: &'a Object) -> Self {
        Self {
            values: Cow::Borrowed(values),
            losses: Losses::new(),
        }
    }

    pub fn of_updated(images: &Images, record: &UpdatedRecord) -> Result<Self, Fault> {
        Self::convert(images, &record.model, &record.before, use_in_updated)
    }

    pub fn of_deleted(images: &Images, record: &DeletedRecord) -> Result<Self, Fault> {
        Self::convert(images, &record.model, &record.before, use_in_deleted)
    }

    fn convert(
        images: &Images,
        model: &str,
        before: &Object,
        use_of: fn(&Field, &Value) -> Use,
    ) -> Result<Self, Fault> {
        let fields = images.fields(model)?;
        let mut values = Object::new();
        let mut lost = Vec::new();
        for (name, value) in before.iter().filter(|(name, _)| !is_bookkeeping(name)) {
            let Some(field) = fields.by_name.get(name) else {
                lost.push(name);
                continue;
            };
            match (use_of(field, value), normalize(field, value.clone())) {
                (Use::WriteBack, Some(value)) => {
                    values.insert(name.clone(), value);
                }
                (Use::Skip, _) => {}
                (Use::Lose | Use::WriteBack, _) => lost.push(name),
            }
        }
        let mut losses = Losses::new();
        if !lost.is_empty() {
            let names = text::list(lost, 20);
            losses.push(format!("{model}: {names} cannot be written back"));
        }
        let values = Cow::Owned(values);
        Ok(Self { values, losses })
    }

    /// The step that wrote these values, with what they lacked before its own losses.
    pub fn add_losses_to(self, step: Step) -> Step {
        match step {
            Step::Done(losses) => Step::Done([self.losses, losses].concat()),
            Step::Later(why) => Step::Later(why),
        }
    }
}

fn use_in_updated(field: &Field, _: &Value) -> Use {
    if field.is_input() || !field.readonly {
        Use::WriteBack
    } else {
        Use::Lose
    }
}

fn use_in_deleted(field: &Field, value: &Value) -> Use {
    match field.kind() {
        FieldKind::One2many if ids_in(value).is_empty() => Use::Skip,
        // The lines of a deleted record went with it, and that journal did not keep them.
        FieldKind::One2many => Use::Lose,
        _ if field.is_input() => Use::WriteBack,
        _ => Use::Skip,
    }
}
