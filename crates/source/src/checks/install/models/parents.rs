//! The models that a class names in `_inherit`.

use crate::addons::{Definition, ModelKind};
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::{self, load_order};
use crate::checks::install::queries::is_abstract;
use crate::checks::rules;

rules! {
    /// A class that extends a model may not change its kind: a `Model` cannot extend a
    /// `TransientModel` or an `AbstractModel` under the same name, nor can a `TransientModel`
    /// extend a `Model`. An abstract model may inherit only from abstract ones. Odoo raises a
    /// `TypeError` while it builds the registry.
    ///
    /// # Example
    ///
    /// ```python
    /// class Settings(models.Model):
    ///     _inherit = "res.config.settings"
    /// ```
    ///
    /// # Fix
    ///
    /// Derive the class from the same base as the model that it extends:
    ///
    /// ```python
    /// class Settings(models.TransientModel):
    ///     _inherit = "res.config.settings"
    /// ```
    KIND = Error "model-kind":
        "A class that extends a model of another kind, or an abstract model with a concrete \
         parent.";
}

/// `index` is the position of the class among the module's definitions, and `at` is its line.
pub fn check_parents(check: &Check, index: usize, at: At) {
    let definition = &check.module.definitions[index];
    let (earlier, from_here) = check.module.definitions.split_at(index);
    for parent in &definition.parents {
        if maker_of(parent, earlier).is_some() || !check.is_in_dependencies(parent).is_missing() {
            check_kind(check, definition, parent, at);
            continue;
        }
        let at = at.line(definition.class.line_of("_inherit"));
        match maker_of(parent, from_here) {
            Some(later) => {
                let file = &check.module.scripts[later.file].path;
                load_order::report_early_model(check, parent, file, at);
            }
            None => names::report_unknown_model(check, parent, at, "`_inherit`"),
        }
    }
}

/// The class that makes the model, and does not only extend it.
fn maker_of<'d>(model: &str, definitions: &'d [Definition]) -> Option<&'d Definition> {
    definitions
        .iter()
        .find(|definition| definition.model == model && !definition.is_extension())
}

fn check_kind(check: &Check, definition: &Definition, parent: &str, at: At) {
    let Some(theirs) = check.model(parent).found().and_then(|parent| parent.kind) else {
        return;
    };
    let Some(own) = definition.kind else {
        return;
    };
    let is_abstract_class = own == ModelKind::Abstract;
    let changes_kind = if is_abstract_class {
        theirs == ModelKind::Transient
    } else {
        own != theirs
    };
    let is_wrong_extension = parent == definition.model && changes_kind;

    let model = check.model(&definition.model).found();
    let is_abstract_model = model.is_some_and(|model| is_abstract(&model));
    let makes_abstract_model =
        is_abstract_class && parent != definition.model && !definition.is_extension();
    let needs_abstract_parent = is_abstract_model || makes_abstract_model;

    if is_wrong_extension || (needs_abstract_parent && theirs != ModelKind::Abstract) {
        let own = base_class(own);
        let theirs = base_class(theirs);
        let message = format!("This {own} inherits {parent}, which is a {theirs}.");
        let hint = format!("Derive the class from models.{theirs}.");
        check.report(KIND, at, message, hint);
    }
}

fn base_class(kind: ModelKind) -> &'static str {
    match kind {
        ModelKind::Regular => "Model",
        ModelKind::Transient => "TransientModel",
        ModelKind::Abstract => "AbstractModel",
    }
}
