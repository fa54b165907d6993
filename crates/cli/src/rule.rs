//! `odoo-sdd rule`.

use odoo_source::checks::{catalog, security};
use sdd_base::{Refusal, refuse, text};

/// The help of the rule with this name, or with no name a list of all rules. It is Markdown.
pub fn explain(name: Option<&str>) -> Result<String, Refusal> {
    let Some(name) = name else {
        return Ok(list());
    };
    let id = name.trim().to_lowercase().replace('_', "-");
    let Some(rule) = catalog::find(&id) else {
        let near = text::did_you_mean(&id, catalog::all().map(|rule| rule.id));
        refuse!(
            "There is no rule {}.{near} `odoo-sdd rule` lists them all.",
            text::quote(name, 80)
        );
    };
    let mut help = format!("# {id}\n\n{}", rule.manual());
    let is_security_rule = security::ALL_RULES
        .concat()
        .iter()
        .any(|rule| rule.id == id);
    if is_security_rule {
        help += &format!(
            "\nIf the code is safe as it is, say why in a comment on its line or on the line \
             above:\n`sdd-ignore: {id} <your reason>`\n"
        );
    }
    Ok(help)
}

fn list() -> String {
    let width = catalog::all()
        .map(|rule| rule.id.len())
        .max()
        .unwrap_or_default();
    let mut sections = Vec::new();
    for group in catalog::GROUPS {
        let mut section = format!("{}\n", group.title);
        for rule in group.rules() {
            let severity = text::word(rule.severity);
            section += &format!("  {:width$}  {severity:5}  {}\n", rule.id, rule.about);
        }
        sections.push(section);
    }
    sections.join("\n")
}
