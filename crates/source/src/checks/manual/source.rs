//! What the source should explain to the next developer.

use odoo_facts::changes::OWL_DIRECTIVE;
use sdd_base::text::regex;

use super::files::read;
use super::rules::{DIAGRAM, DOCSTRING, OWL, XPATH};
use crate::addons::file::Text;
use crate::addons::{self, Definition, Module};
use crate::checks::Finding;
use crate::manual::{Fragment, scaffold};

/// How far above an `<xpath>` its comment may end.
const MAX_COMMENT_DISTANCE: u32 = 2;

pub fn check(module: &Module, findings: &mut Vec<Finding>) {
    findings.extend(check_diagram(module));
    for definition in &module.definitions {
        check_docstrings(module, definition, findings);
    }
    let paths = addons::files_of(&module.dir, &|folder| {
        !matches!(folder, "static/lib" | "tests")
    });
    for path in paths.iter().filter(|path| path.ends_with(".xml")) {
        if let Some(text) = read(&module.dir, path) {
            check_xml(module, path, &text, findings);
        }
    }
}

fn check_diagram(module: &Module) -> Option<Finding> {
    let context = Fragment::find(&module.dir, "CONTEXT").and_then(|fragment| fragment.text.ok());
    let has_diagram = context.is_some_and(|text| text.contains("erDiagram"));
    if has_diagram || scaffold::new_models(module).next().is_none() {
        return None;
    }
    let message = "The new models have no diagram.";
    let hint = "Add a Mermaid erDiagram. operation=scaffold draws one in a new CONTEXT.md.";
    Some(Finding::new(DIAGRAM, "readme/CONTEXT.md", 0, message, hint))
}

fn check_docstrings(module: &Module, definition: &Definition, findings: &mut Vec<Finding>) {
    for (name, method) in &definition.class.methods {
        if name.starts_with('_') || method.has_docstring {
            continue;
        }
        let is_override = definition.class.source_of(method).contains("super(");
        if !is_override {
            let path = &module.scripts[definition.file].path;
            let message = format!("The public method {name} has no docstring.");
            let hint = "Say what it does and returns.";
            findings.push(Finding::new(DOCSTRING, path, method.line, message, hint));
        }
    }
}

fn check_xml(module: &Module, path: &str, text: &Text, findings: &mut Vec<Finding>) {
    // Comments are matched only so that the tags inside them are passed over.
    let tags = regex!(r"(?s)<!--.*?-->|<xpath\b|<t\s[^>]*\bt-inherit=[^>]*>");
    for found in tags.find_iter(&text.content) {
        let tag = found.as_str();
        let line = text.line(found.start());
        if tag == "<xpath" && !has_comment_near(text, line) {
            let hint = "Say why the view is changed here.";
            findings.push(Finding::new(
                XPATH,
                path,
                line,
                "This xpath has no comment.",
                hint,
            ));
        }
        if tag.starts_with("<t") && !tag.contains("owl=") && needs_owl_mark(module, path, text) {
            let message = "This template looks like Owl's, and does not say so.";
            findings.push(Finding::new(OWL, path, line, message, "Add owl=\"1\"."));
        }
    }
}

fn has_comment_near(text: &Text, line: u32) -> bool {
    let first = line.saturating_sub(MAX_COMMENT_DISTANCE).max(1);
    (first..=line).any(|near| regex!("<!--|-->").is_match(text.on_line(near)))
}

/// Whether the file has client templates for Owl, in a version that must be told so.
fn needs_owl_mark(module: &Module, path: &str, text: &Text) -> bool {
    path.starts_with("static/")
        && module
            .manifest
            .series()
            .is_some_and(|series| OWL_DIRECTIVE.has(series))
        && regex!(r"\st-(on-\w+|props|slot|component)\b").is_match(&text.content)
}
