//! Ways to write a component that worked in older web clients.

use odoo_facts::changes::{self, Subject};

use super::imports::OWL;
use crate::addons::client::ClientFile;
use crate::addons::client::js::Script;
use crate::addons::client::templates::Template;
use crate::checks::install::check::{At, Check};
use crate::checks::install::views::web_client;
use crate::checks::rules;

rules! {
    /// From Odoo 17 on, a patch calls the method that it replaces with `super`, and `this._super`
    /// is undefined. The component of a field no longer gets the props `value` and `update`. Such
    /// code loads, and fails when it runs. Odoo 20 is reported to have Owl 3, without `useState`.
    ///
    /// # Example
    ///
    /// ```js
    /// patch(ListController.prototype, {
    ///     setup() {
    ///         this._super(...arguments);
    ///     },
    /// });
    /// ```
    ///
    /// # Fix
    ///
    /// Write `super.setup(...arguments)`. For a field's value, read
    /// `this.props.record.data[this.props.name]`.
    OUTDATED = Warn "js-outdated":
        "`this._super` in a patch, `props.value` in a field's widget, or a name that Owl has lost.";
}

pub fn check_idioms(check: &Check, file: &ClientFile, script: &Script) {
    let version = check.version;
    let at = At::new(file.path_in_addon(), 1);
    if changes::NATIVE_SUPER_IN_PATCHES.has(version) {
        for line in &script.supers_in_patches {
            let message = format!("In Odoo {version}, a patch has no `this._super`.");
            let hint = "Call the method on `super`, as in super.setup(...arguments).";
            check.report(OUTDATED, at.line(*line), message, hint);
        }
    }
    if !changes::VALUE_PROP_OF_FIELDS.has(version)
        && let Some(prop) = &script.old_field_prop
    {
        let message = format!(
            "In Odoo {version}, the component of a field gets no prop `{}`.",
            prop.name
        );
        let hint = "Read this.props.record.data[this.props.name], and change it with \
                    this.props.record.update.";
        check.report(OUTDATED, at.line(prop.line), message, hint);
    }
    let from_owl = script.imports.iter().filter(|one| &*one.from.name == OWL);
    for taken in from_owl.flat_map(|import| &import.names) {
        if let Some(advice) = check.advice(Subject::OwlExport, &taken.name) {
            let message = format!("The Owl of Odoo {version} has no `{}`.", taken.name);
            check.report(OUTDATED, at.line(taken.line), message, advice);
        }
    }
}

pub fn check_markup(check: &Check, file: &ClientFile, template: Template) {
    let elements = template.element.subtree();
    for attribute in elements.flat_map(|element| element.attributes()) {
        let at = At::new(file.path_in_addon(), attribute.line);
        web_client::check_attribute(check, attribute.name, attribute.value, at);
    }
}
