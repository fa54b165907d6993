//! Every rule, for `odoo-sdd rule` and for the generated page.

use super::rule::Rule;
use super::{RULES as GENERAL, install, manual, security, tests, translations};

/// The rules that one tool reports.
pub struct Group {
    pub title: &'static str,
    /// The plugin's tool. `None` for the rules that any of them may report.
    pub tool: Option<&'static str>,
    /// The rules of each file that declares some.
    files: &'static [&'static [&'static Rule]],
}

pub const GROUPS: &[Group] = &[
    Group {
        title: "Install checks",
        tool: Some("odoo_validate"),
        files: install::ALL_RULES,
    },
    Group {
        title: "Security checks",
        tool: Some("odoo_security_scan"),
        files: security::ALL_RULES,
    },
    Group {
        title: "Any check",
        tool: None,
        files: &[GENERAL],
    },
    Group {
        title: "Tests (in the plugin only)",
        tool: Some("odoo_tests"),
        files: &[tests::RULES],
    },
    Group {
        title: "Manuals (in the plugin only)",
        tool: Some("odoo_docs"),
        files: &[manual::RULES],
    },
    Group {
        title: "Translations (in the plugin only)",
        tool: Some("odoo_i18n"),
        files: &[translations::RULES],
    },
];

impl Group {
    pub fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        self.files.iter().flat_map(|rules| rules.iter().copied())
    }
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(Group::rules)
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}
