//! Whether Odoo can put a file of Owl templates into a bundle.

use odoo_facts::changes;
use sdd_base::text::quote;

use crate::addons::client::templates::Template;
use crate::addons::client::{Client, ClientFile, OwnFile};
use crate::addons::file::Broken;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// One bad file of templates takes all templates of its bundle with it, and the page stays
    /// blank. This rule reports malformed XML, an element at the top that has no `t-name` and is no
    /// extension, an unknown `t-inherit-mode`, and from Odoo 18 on a name that is already taken.
    ///
    /// # Example
    ///
    /// ```xml
    /// <templates>
    ///     <t t-inherit="web.NavBar">…</t>
    /// </templates>
    /// ```
    ///
    /// # Fix
    ///
    /// Here, add `t-inherit-mode="extension"` to change the parent, or a `t-name` to make a copy.
    FILE = Warn "owl-file":
        "A file of Owl templates that is malformed, or lacks a name or a key, or repeats a name.";
}

pub fn report_malformed(check: &Check, file: &ClientFile, broken: &Broken) {
    let message = format!("The XML is malformed: {}.", broken.why);
    let hint = "Correct it. Until then, its bundle has no templates at all.";
    let at = At::new(file.path_in_addon(), broken.line);
    check.report(FILE, at, message, hint);
}

pub fn check_declaration<'a>(
    check: &Check,
    client: &Client<'a>,
    own: &OwnFile<'a>,
    template: Template,
) {
    let at = At::new(own.file.path_in_addon(), template.element.line());
    if template.parent().is_some() && !matches!(template.mode(), "primary" | "extension") {
        let message = format!("{} is no `t-inherit-mode`.", quote(template.mode(), 40));
        check.report(FILE, at, message, "Write extension or primary.");
    } else if let Some(name) = template.name() {
        if let Some(place) = earlier_namesake(client, own, template, name) {
            let message = format!(
                "The template {} already exists, in {place}.",
                quote(name, 120)
            );
            let hint = "Give it a name of its own. To change the other one, use `t-inherit`.";
            check.report(FILE, at, message, hint);
        }
    } else if !template.is_extension() && !is_old_extension(check, template) {
        let message = format!(
            "This <{}> has no `t-name`, so Odoo gives up on all templates of the bundle.",
            template.element.tag()
        );
        let hint = "Add a `t-name`, or t-inherit-mode=\"extension\" if it changes its parent. A \
                    file of records belongs in `data`.";
        check.report(FILE, at, message, hint);
    }
}

pub fn check_loops(check: &Check, file: &ClientFile, template: Template) {
    // Older versions keep the templates of old widgets in the same bundles.
    let is_owl =
        !changes::OWL_DIRECTIVE.has(check.version) || template.element.get("owl").is_some();
    if !is_owl || !changes::LOOPS_NEED_KEY.has(check.version) {
        return;
    }
    for element in template.element.subtree() {
        let has = |attribute| element.get(attribute).is_some();
        if has("t-foreach") && !has("t-key") && !has("position") {
            let at = At::new(file.path_in_addon(), element.line());
            let message = "This `t-foreach` has no `t-key`, so Owl cannot compile the template.";
            check.report(
                FILE,
                at,
                message,
                "Add a t-key with a value that differs for each item, such as its id.",
            );
        }
    }
}

fn is_old_extension(check: &Check, template: Template) -> bool {
    changes::T_EXTEND.has(check.version) && template.element.given("t-extend").is_some()
}

/// The file and line of another template that has taken the name.
fn earlier_namesake<'a>(
    client: &Client<'a>,
    own: &OwnFile<'a>,
    template: Template,
    name: &str,
) -> Option<String> {
    let server = &client.declared;
    if !changes::UNIQUE_TEMPLATE_NAMES.has(client.disk.library.version) {
        return None;
    }
    own.live_bundles().find_map(|bundle| {
        let first = server.page(bundle).first_template(name)?;
        let element = first.template.element;
        let is_itself = first.file.path == own.file.path && element.index == template.element.index;
        let is_taken = !is_itself && server.bundle(bundle).contains(first.file);
        is_taken.then(|| format!("{}:{}", first.file.path, element.line()))
    })
}
