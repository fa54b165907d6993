//! Whether a model has a method.

use odoo_facts::changes::{self, Subject};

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
        let mut scripts = self.modules().flat_map(|module| &module.scripts);
        let mut own = self.module.scripts.iter();
        scripts.any(|script| script.file.patches().names.iter().any(|one| **one == *name))
            || own.any(|script| script.file.patches().has_computed_name)
    }
}

/// Whether a class gives the name a value that is not known to be a field, and so may be a method.
fn is_assigned_in(model: &Model, name: &str) -> bool {
    let mut fields = model.classes.iter().filter_map(|one| one.fields.get(name));
    model.attribute(name).is_some() || fields.any(|field| field.kind.is_none())
}
