//! Ways to write a component that worked in older web clients.

use odoo_facts::changes;

use crate::addons::client::ClientFile;
use crate::addons::client::js::Script;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// From Odoo 17 on, a patch calls the method that it replaces with `super`, and `this._super`
    /// is undefined. The component of a field no longer gets the props `value` and `update`. Such
    /// code loads, and fails when it runs.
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
        "`this._super` in a patch, or `props.value` in a field's widget.";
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
}
