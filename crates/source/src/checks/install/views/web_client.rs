//! Markup that Odoo saves, and that the web client of this version cannot show.

use odoo_facts::changes::Subject;

use super::whole_view::WholeView;
use crate::addons::views::tree::Id;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// The server does not validate all that the web client reads, so some markup of another
    /// version installs and then shows wrongly or not at all. From Odoo 18 on, the chatter is
    /// `<chatter/>` in place of `<div class="oe_chatter">`, and the template of a kanban card is
    /// named `card`. From 19 on, its old name `kanban-box` no longer works. Odoo 20 is reported
    /// to drop `t-esc`, `t-raw` and the icons of Font Awesome, which get one finding in a file.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```xml
    /// <div class="oe_chatter">
    ///     <field name="message_ids"/>
    /// </div>
    /// ```
    ///
    /// # Fix
    ///
    /// Write the markup of this version: here, `<chatter/>`.
    pub CLIENT = Warn "view-client":
        "Markup that installs, and that this version's web client cannot show.";
}

/// For an attribute in a view or a template, on the server or in the browser.
pub fn check_attribute(check: &Check, name: &str, value: &str, at: At) {
    let is_awesome = |word: &str| word.starts_with("fa-");
    let (markup, what) = match name {
        "t-esc" => ("@t-esc", "`t-esc`"),
        "t-raw" => ("@t-raw", "`t-raw`"),
        "class" if value.split(' ').any(is_awesome) => ("@class=fa", "An icon of Font Awesome"),
        "icon" if is_awesome(value) => ("@icon=fa", "An icon of Font Awesome"),
        _ => return,
    };
    let Some(advice) = check.advice(Subject::Markup, markup) else {
        return;
    };
    let message = format!("{what} shows nothing in Odoo {}.", check.version);
    if !check.has_reported(at.file, &message) {
        check.report(CLIENT, at, message, advice);
    }
}

/// For a `<chatter>`, a `<t>` or a `<div>`.
pub fn check_markup(view: &WholeView, node: Id, at: At) {
    let WholeView { check, tree, .. } = view;
    // As the table of changes spells it.
    let markup = match tree.get(node, "t-name") {
        Some(name) => format!("t-name={name}"),
        None => format!("<{}>", tree.tag(node)),
    };
    if let Some(advice) = check.advice(Subject::Markup, &markup) {
        let message = format!(
            "The web client of Odoo {} does not know {markup}.",
            check.version
        );
        check.report(CLIENT, at, message, advice);
    } else if tree.get(node, "class") == Some("oe_chatter")
        && check.advice(Subject::Markup, "<chatter>").is_none()
    {
        let message = "From Odoo 18 on, this shows the messages as plain lists.";
        check.report(CLIENT, at, message, "Write <chatter/>.");
    }
}
