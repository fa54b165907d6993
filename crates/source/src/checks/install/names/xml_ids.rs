//! XML ids that are named and are not there.

use odoo_facts::changes::Subject;
use sdd_base::text::{did_you_mean, regex};

use super::load_order;
use crate::addons::data::{Record, qualified};
use crate::addons::xml::{Attribute, Element};
use crate::addons::{Demo, Target};
use crate::checks::install::check::{At, Check, Hint};
use crate::checks::install::queries::{installed_id, installed_or_demo_id};
use crate::checks::rules;

rules! {
    /// The loader stops with "External ID not found" at a `ref`, a `parent`, an `action` or a
    /// `%(…)d` whose XML id does not exist. An id without a dot belongs to the module itself. An id
    /// of another module counts only if that module is a dependency, and an id from demo data
    /// counts only in demo data.
    ///
    /// # Example
    ///
    /// ```xml
    /// <menuitem id="menu_books" name="Books" groups="group_user"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Write the id with its module, and make sure that the module is in `depends`:
    ///
    /// ```xml
    /// <menuitem id="menu_books" name="Books" groups="base.group_user"/>
    /// ```
    UNKNOWN_ID = Error "unknown-xml-id":
        "An XML id that does not exist, or belongs to a module that is no dependency.";
}

/// Looks up an id as it is written in the module's step `step`, with or without its module.
pub fn require_id<'a>(check: &Check<'a>, written: &str, step: usize, at: At) -> Option<Target<'a>> {
    let id = qualified(&check.module.name, written);
    let user = check.module.record(step);
    let target = check.find_xml_id(&id, step, Demo::seen_from(user.file));
    if target.is_missing() {
        match own_record(check, &id) {
            Some(later) => load_order::report_early_id(check, written, user, later, at),
            None => report_unknown_id(check, &id, at),
        }
    }
    target.found()
}

/// The record with which the module makes an id of its own.
fn own_record<'a>(check: &Check<'a>, id: &str) -> Option<Record<'a>> {
    let module = check.module;
    let step = *module.ids.get(id)?;
    let is_own = id.starts_with(&format!("{}.", module.name));
    is_own.then(|| module.record(step))
}

/// Requires each `%(xml_id)d` in markup, which the loader replaces with the record's number.
pub fn require_placeholders(check: &Check, markup: Element, step: usize, at: At) {
    for node in markup.subtree() {
        for Attribute { value, line, .. } in node.attributes() {
            require_placeholders_in_text(check, value, step, at.line(line));
        }
        if node.is_text() {
            require_placeholders_in_text(check, node.text(), step, at.line(node.line()));
        }
    }
}

fn require_placeholders_in_text(check: &Check, text: &str, step: usize, at: At) {
    if !text.contains("%(") {
        return;
    }
    for found in regex!(r"(%*)%\(([^)]*)\)[ds]").captures_iter(text) {
        let is_escaped = !found[1].is_empty();
        if !is_escaped {
            require_id(check, &found[2], step, at);
        }
    }
}

/// `id` has its module.
pub fn report_unknown_id(check: &Check, id: &str, at: At) {
    let (module, _) = id.split_once('.').unwrap_or_default();
    if check.is_loaded(module) {
        let message = format!("The XML id {id} does not exist.");
        let advice = check.advice(Subject::XmlId, id);
        let hint = advice.unwrap_or_else(|| hint_for_id(check, id).into());
        check.report(UNKNOWN_ID, at, message, hint);
    } else {
        let message =
            format!("The XML id {id} belongs to {module}, on which this module does not depend.");
        check.report(UNKNOWN_ID, at, message, hint_for_module(check, module));
    }
}

fn hint_for_module(check: &Check, module: &str) -> Hint {
    check.advice(Subject::Module, module).unwrap_or_else(|| {
        let near = did_you_mean(module, check.modules().map(|loaded| &loaded.name));
        format!("Add \"{module}\" to `depends`.{near}").into()
    })
}

fn hint_for_id(check: &Check, id: &str) -> String {
    let (module, name) = id.split_once('.').unwrap_or_default();
    let mut namesakes = check.loaded_names().map(|other| format!("{other}.{name}"));
    let namesake = namesakes.find(|other| installed_id(check, other).is_found());
    if installed_or_demo_id(check, id).is_found() {
        return "It exists only with demo data. Do not rely on it outside `demo`.".to_owned();
    }
    if let Some(namesake) = namesake {
        return format!("Write {namesake}.");
    }
    let near = check.suggest_id(id, module);
    if name.starts_with("model_") {
        format!(
            "The id of a model is model_ and its _name with underscores, and its file must be \
             imported in __init__.py.{near}"
        )
    } else {
        format!("Correct the id, or list the file that makes it in the manifest.{near}")
    }
}
