//! Models that are named and are not there.

use std::fmt::Display;
use std::rc::Rc;

use odoo_facts::changes::Subject;
use sdd_base::text::did_you_mean;

use crate::addons::registry::Model;
use crate::addons::{Depth, Lookup};
use crate::checks::install::check::{At, Check, Hint};
use crate::checks::rules;

rules! {
    /// While Odoo installs a module, it can rely only on the models of that module and of its
    /// dependencies. Any other name in `_inherit`, a relational field, a record, a view or an
    /// action fails. Usually the name is misspelt, a module is missing from `depends`, or no
    /// `__init__.py` imports the file that defines the model.
    ///
    /// # Example
    ///
    /// With `"depends": ["base"]`:
    ///
    /// ```python
    /// class SaleOrder(models.Model):
    ///     _inherit = "sale.order"
    /// ```
    ///
    /// # Fix
    ///
    /// Add the module that has the model to `depends`: here, `"sale"`.
    pub UNKNOWN_MODEL = Error "unknown-model":
        "A model that neither the module nor its dependencies have.";
}

/// At most this many of the project's modules are read for one hint.
const MAX_MODULES_SEARCHED: usize = 200;

pub fn require_model<'a>(
    check: &Check<'a>,
    name: &str,
    at: At,
    role: impl Display,
) -> Option<Rc<Model<'a>>> {
    let model = check.model(name);
    if model.is_missing() {
        report_unknown_model(check, name, at, role);
    }
    model.found()
}

pub fn report_unknown_model(check: &Check, name: &str, at: At, role: impl Display) {
    let message =
        format!("{role} names the model {name}, which is not in this module or its dependencies.");
    check.report(UNKNOWN_MODEL, at, message, hint_for(check, name));
}

fn hint_for(check: &Check, model: &str) -> Hint {
    if let Some(advice) = check.advice(Subject::Model, model) {
        return advice;
    }
    let provider = provider_in_source(check, model).or_else(|| provider_on_instance(check, model));
    if let Some(module) = provider {
        return format!("Add \"{module}\" to `depends`.").into();
    }
    let near = did_you_mean(model, check.model_names());
    format!("Add the module that has it to `depends`, or import the file that defines it.{near}")
        .into()
}

/// A module outside the dependencies that makes the model. Apart from the project's own modules,
/// only those are read whose name suggests it: `sale` and `sale_order` for `sale.order`.
fn provider_in_source(check: &Check, model: &str) -> Option<String> {
    let underscored = model.replace('.', "_");
    let prefixes = underscored
        .match_indices('_')
        .map(|(end, _)| &underscored[..end]);
    let own = check.library().own_names().take(MAX_MODULES_SEARCHED);
    let mut candidates = prefixes
        .chain([underscored.as_str()])
        .chain(own.map(String::as_str));
    let provider = candidates.find(|module| is_provider(check, module, model))?;
    Some(provider.to_owned())
}

fn is_provider(check: &Check, name: &str, model: &str) -> bool {
    let Some(module) = check.library().load(name, Depth::Outline) else {
        return false;
    };
    let mut definitions = module.definitions.iter();
    !check.is_loaded(name)
        && definitions.any(|definition| definition.model == model && !definition.is_extension())
}

/// Of the modules that make or extend the model, the one with the fewest dependencies.
fn provider_on_instance(check: &Check, model: &str) -> Option<String> {
    let library = check.library();
    let Lookup::Found(remote) = library.instance?.model(model) else {
        return None;
    };
    let owners = remote.owners.iter();
    owners
        .min_by_key(|owner| library.closure([owner.as_str()]).len())
        .cloned()
}
