//! Keeps `docs/rules.md` current. `UPDATE_DOCS=1 cargo test` writes it again.

use std::fs;

use odoo_facts::changes::{CHANGES, Change};
use odoo_source::checks::{
    Rule, install, security, {self},
};
use sdd_base::text;

use crate::pipeline::coverage;

fn table<'a>(groups: impl IntoIterator<Item = &'a &'a [&'a Rule]>) -> String {
    let row = |rule: &&Rule| {
        format!(
            "| `{}` | {} | {} |\n",
            rule.id,
            text::word(rule.severity),
            rule.about
        )
    };
    format!(
        "| Rule | At most | Reports |\n|---|---|---|\n{}",
        groups
            .into_iter()
            .flat_map(|rules| rules.iter().map(row))
            .collect::<String>()
    )
}

fn change(change: &Change) -> String {
    let Change {
        subject,
        names,
        versions,
        advice,
    } = change;
    let names: Vec<_> = names
        .split_whitespace()
        .map(|name| format!("`{name}`"))
        .collect();
    let run: Vec<_> = ["14", "19"]
        .into_iter()
        .filter(|version| !versions.has(version.parse().unwrap()))
        .collect();
    let run = if run.is_empty() {
        "**not run**".to_owned()
    } else {
        run.join(", ")
    };
    format!(
        "| {subject} | {} | {versions} | {} | {run} |\n",
        names.join(", "),
        advice.replace('<', "\\<")
    )
}

#[test]
fn the_rules_page_is_current() {
    let page = format!(
        "# Rules\n\n<!-- Generated from the Rust types: UPDATE_DOCS=1 cargo test -->\n\n\
        [Checks](checks.md) says how to read and use them.\n\n\
        ## `odoo_validate`\n\n\
        Each rule that can give an ERROR has a fault that real Odoo 19 or 14 refuses, and a near miss that it installs, in\n\
        `tests/install`. The exceptions are `no-access-rights`, which Odoo installs, and `manifest-missing`. **Odoo 15 to 18 and 20\n\
        were not run.** On those an attribute outside the known schemas is a WARN. Also not run: `bearer_scope` under `route`, and\n\
        `ir.access.csv` under `no-access-rights`, both of Odoo 20.\n\n{}\n\
        ## `odoo_security_scan`\n\n{}\n## `odoo_tests`\n\n{}\n## `odoo_docs`\n\n{}\n## `odoo_i18n`\n\n{}\n## Any of them\n\n{}\n\
        ## What changed between versions\n\n\
        The last column names the versions without the name that the test lab runs. The version at which a name came or went is from\n\
        Odoo's history, and was not run unless it is 19.\n\n\
        | Kind | Names | They exist | Otherwise | Run on |\n|---|---|---|---|---|\n{}",
        table(install::ALL_RULES.iter().chain([&coverage::RULES])),
        table(security::ALL_RULES),
        table([&checks::tests::RULES]),
        table([&checks::manual::RULES]),
        table([&checks::translations::RULES]),
        table([&checks::RULES]),
        CHANGES.iter().map(change).collect::<String>()
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/rules.md is out of date: run UPDATE_DOCS=1 cargo test"
    );
}
