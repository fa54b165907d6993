//! The id of a record, which decides whether the record is made or updated.

use sdd_base::text::regex;

use crate::addons::data::Record;
use crate::addons::{Demo, Lookup};
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::report_unknown_id;
use crate::checks::install::queries::{before_dot, is_optional};
use crate::checks::rules;

rules! {
    /// An XML id is `name` or `module.name`, and stands for one record. Odoo refuses an id with a
    /// blank or a second dot. A record with an id that exists is an update of that record, so Odoo
    /// refuses it if the models differ.
    ///
    /// # Example
    ///
    /// ```xml
    /// <record id="library.book.form" model="ir.ui.view">
    /// ```
    ///
    /// # Fix
    ///
    /// Write the name with underscores, and give each record an id of its own:
    ///
    /// ```xml
    /// <record id="library_book_form" model="ir.ui.view">
    /// ```
    ID = Error "record-id":
        "An id with two dots or a blank, or one that a record of another model has.";
}

/// What loading a record does.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Creates,
    /// It updates a record, it may be skipped, it fails, or that is not known.
    MayNotCreate,
}

pub fn check_id(check: &Check, record: Record, step: usize, at: At) -> Effect {
    let Some(id) = record.step.id.as_deref() else {
        return Effect::Creates;
    };
    let has_two_dots = id.matches('.').count() > 1 && record.element().is_some();
    if has_two_dots || id.contains(' ') {
        let message = format!("The id `{id}` has a blank or more than one dot.");
        let hint = "Write name or module.name, with underscores.";
        check.report(ID, at, message, hint);
        return Effect::MayNotCreate;
    }
    // This is the usual case, and it needs no lookup.
    let is_own = before_dot(id) == check.module.name;
    if is_own && check.module.ids.get(id) == Some(&step) && !may_be_generated(id) {
        return Effect::Creates;
    }
    match check.find_xml_id(id, step, Demo::seen_from(record.file)) {
        Lookup::Missing => return check_new_id(check, record, id, at),
        Lookup::Found(existing) => {
            if let Some(theirs) = existing.model {
                check_same_model(check, record, id, theirs, at);
            }
        }
        Lookup::Unknown => {}
    }
    Effect::MayNotCreate
}

/// Odoo gives such ids to models, fields and the like before it loads any data.
fn may_be_generated(id: &str) -> bool {
    regex!(r"\.(model|field|selection|module|constraint)_").is_match(id)
}

fn check_same_model(check: &Check, record: Record, id: &str, theirs: &str, at: At) {
    let own = record.model();
    if own != theirs && !own.starts_with("theme.") {
        let message = format!("The id {id} already belongs to a record of {theirs}, not of {own}.");
        check.report(ID, at, message, "Give this record an id of its own.");
    }
}

/// For an id that does not exist yet. If it is another module's, the author usually means an
/// update.
fn check_new_id(check: &Check, record: Record, id: &str, at: At) -> Effect {
    let module = before_dot(id);
    let is_loaded = check.is_loaded(module);
    let is_row = record.element().is_none();
    let may_create =
        module == check.module.name || ((is_loaded || is_row) && check.may_create_foreign(record));
    let is_optional = is_optional(record);
    let is_skipped = is_optional && is_loaded;
    if !may_create && !is_skipped {
        report_unknown_id(check, id, at);
    }
    if may_create && !is_optional {
        Effect::Creates
    } else {
        Effect::MayNotCreate
    }
}
