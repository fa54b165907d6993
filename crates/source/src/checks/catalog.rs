//! Every rule, for `odoo-sdd rule` and for the generated page.

use super::rule::Rule;
use super::{gaps, install, manual, requirements, security, tests, translations};

/// The rules on one subject.
pub struct Group {
    pub title: &'static str,
    /// The plugin's tool that reports them. `None` if any may.
    pub tool: Option<&'static str>,
    /// The rules of each file that declares some.
    files: &'static [&'static [&'static Rule]],
}

pub const GROUPS: &[Group] = &[
    Group {
        title: "Whether a module installs",
        tool: Some("odoo_validate"),
        files: install::ALL_RULES,
    },
    Group {
        title: "A spec's requirements (in the plugin only)",
        tool: Some("odoo_validate"),
        files: &[requirements::RULES],
    },
    Group {
        title: "Whether a module is safe",
        tool: Some("odoo_security_scan"),
        files: security::ALL_RULES,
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
    Group {
        title: "Files that were not checked",
        tool: None,
        files: &[gaps::RULES],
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
