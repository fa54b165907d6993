//! The type of a view, and its model.

use std::ops::ControlFlow;

use odoo_facts::changes::Subject;

use super::whole_view::WholeView;
use crate::checks::install::queries::lacks_view_type;
use crate::checks::rules;

rules! {
    /// Odoo takes the type of a view from the root of its arch, and refuses one that it does not
    /// know. `<tree>` became `<list>` in Odoo 18, and types such as `gantt` come from a module that
    /// must be a dependency. It also refuses a view whose `type` differs from its root, and a view
    /// without a `model` that is no template.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```xml
    /// <field name="arch" type="xml">
    ///     <tree><field name="title"/></tree>
    /// </field>
    /// ```
    ///
    /// # Fix
    ///
    /// Give the arch one root of a type that this version has: here, `<list>`. If the root is
    /// `<xpath>`, the view lacks `inherit_id`.
    TYPE = Error "view-type":
        "A view without a model or an arch, or whose root is no type of view in this version.";
}

/// Checks that `kind` is a type of view, and that the root has it. It breaks after a finding,
/// because the other rules need the type.
pub fn check_root(view: &WholeView, kind: &str) -> ControlFlow<()> {
    let WholeView { check, tree, .. } = view;
    let at = view.own_place(tree.origin(tree.root())).unwrap_or(view.at);
    let advice = check.advice(Subject::Value, &format!("ir.ui.view.type={kind}"));
    if advice.is_some() || lacks_view_type(check, kind) {
        let version = check.version;
        let message = format!(
            "Odoo {version} has no view of type <{kind}> among this module's dependencies."
        );
        let hint = advice.unwrap_or_else(|| {
            "Give the arch one root, such as <form> or <search>. A view that extends another \
             needs `inherit_id`."
                .into()
        });
        check.report(TYPE, at, message, hint);
        return ControlFlow::Break(());
    }
    let root = tree.tag(tree.root());
    if root != kind {
        let message = format!("The root of this {kind} view is <{root}>.");
        let hint = format!("Make the root <{kind}>, or remove `type`.");
        check.report(TYPE, at, message, hint);
        return ControlFlow::Break(());
    }
    ControlFlow::Continue(())
}

/// For a view whose model is not known. Its record may give one in a way that cannot be read.
pub fn check_model_is_given(view: &WholeView) {
    let check = view.check;
    if check.module.record(view.step).value("model").is_none() {
        let hint = "Add <field name=\"model\">, also in a view that inherits.";
        check.report(TYPE, view.at, "The view has no `model`.", hint);
    }
}
