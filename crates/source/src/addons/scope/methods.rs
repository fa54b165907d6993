//! Whether a model has a method.

use odoo_facts::changes::{self, Subject};
use sdd_base::text::regex;

use super::Scope;
use crate::addons::lookup::Lookup;
use crate::addons::python::Function;
use crate::addons::registry::Model;

impl<'a> Scope<'a> {
    /// A method, or `Found(None)` for a member that is none of the addons' own methods.
    pub fn method(&self, model: &Model<'a>, name: &str) -> Lookup<Option<&'a Function>> {
        if let Some((_, method)) = model.methods(name).next() {
            return Lookup::Found(Some(method));
        }
        if is_assigned_in(model, name) || self.is_in_base_model(name) {
            return Lookup::Found(None);
        }
        if model.is_open || model.is_remote || model.has_foreign_base || self.is_patched_in(name) {
            return self.unknown(Subject::Method, &format!("{}.{name}", model.name));
        }
        Lookup::Missing
    }

    /// Without Odoo's source, a list of known methods answers.
    fn is_in_base_model(&self, name: &str) -> bool {
        match self.library().base_model() {
            Some(class) => class.methods.contains_key(name) || class.attributes.contains_key(name),
            None => changes::is_base_method(name),
        }
    }

    /// Whether a loaded module has `Class.name = function`, on a class that may be another file's.
    pub(super) fn is_patched_in(&self, name: &str) -> bool {
        let assignment = format!(".{name} = ");
        let mut scripts = self.modules().flat_map(|module| &module.scripts);
        scripts.any(|script| follows_class_name(script.source(), &assignment))
            || self
                .module
                .scripts
                .iter()
                .any(|script| is_set_by_name(script.source(), name))
    }
}

/// Whether a class gives the name a value that is not known to be a field, and so may be a method.
fn is_assigned_in(model: &Model, name: &str) -> bool {
    let mut fields = model.classes.iter().filter_map(|one| one.fields.get(name));
    model.attribute(name).is_some() || fields.any(|field| field.kind.is_none())
}

fn follows_class_name(source: &str, assignment: &str) -> bool {
    // `contains` is the faster search, and nearly every file fails it.
    if !source.contains(assignment) {
        return false;
    }
    source.match_indices(assignment).any(|(at, _)| {
        let line_before = source[..at].rsplit('\n').next().unwrap_or_default();
        regex!(r"(\b[A-Z]\w*|\bcls|\b__class__|\btype\(.*\)|\b(registry|pool)\[.*\])$")
            .is_match(line_before)
    })
}

/// `setattr(Class, "name", …)`, or the same with a name that the code computes.
fn is_set_by_name(source: &str, name: &str) -> bool {
    let call =
        regex!(r#"setattr\(\s*(?:[A-Z]\w*|cls|type\(\w+\)|\w+\.__class__),\s*(?:['"](\w+)['"],)?"#);
    let mut calls = call.captures_iter(source);
    calls.any(|found| found.get(1).is_none_or(|given| given.as_str() == name))
}
