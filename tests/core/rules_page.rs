//! Keeps `docs/rules.md` current. `UPDATE_DOCS=1 cargo test` writes it again.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use odoo_facts::changes::{CHANGES, Change};
use odoo_source::checks::catalog::{self, GROUPS};
use sdd_base::text;

const VERSIONS_IN_LAB: [u32; 2] = [14, 19];

const START: &str = "# Rules

<!-- Generated from the Rust types: UPDATE_DOCS=1 cargo test -->

[Checks](checks.md) says how to read and use them. The tables list the rules of each tool.
[Each rule](#each-rule) then says why it matters, with an example and the fix, as
`odoo-sdd rule NAME` does.

Each rule of `odoo_validate` that can give an ERROR has a fault that real Odoo 19 or 14 refuses, and
a near miss that it installs, in `tests/install`. The exceptions are `no-access-rights`, which Odoo
installs, and `manifest-missing`. For 16 to 18 the rules were compared with Odoo's source. A fault
that depends on the version is at most a WARN where it is [not confirmed](checks.md#versions): on
Odoo 20, and in part on 15.
";

const CHANGES_START: &str = "
## What changed between versions

The last column names the versions without the name that the test lab runs. The rows were compared
with the Community source of 14 and of 16 to 19. What they say of 15, of 20 and of `ai.topic` comes
from Odoo's history and from reports.

| Kind | Names | They exist | Otherwise | Run on |
|---|---|---|---|---|
";

fn tables() -> String {
    let mut tables = String::new();
    for of_one_tool in GROUPS.chunk_by(|a, b| a.tool == b.tool) {
        tables += &match of_one_tool[0].tool {
            Some(tool) => format!("\n## `{tool}`\n"),
            None => "\n## Any of them\n".to_owned(),
        };
        tables += "\n| Rule | At most | Reports | |\n|---|---|---|---|\n";
        for rule in of_one_tool.iter().flat_map(catalog::Group::rules) {
            let id = rule.id;
            let severity = text::word(rule.severity);
            tables += &format!("| `{id}` | {severity} | {} | [More](#{id}) |\n", rule.about);
        }
    }
    tables
}

fn change_row(change: &Change) -> String {
    let subject = change.subject;
    let versions = change.existing();
    let exist = match change.deprecated {
        Some(deprecated) => format!("{}, and deprecated {deprecated}", change.versions),
        None => versions.to_string(),
    };
    let names = change.names.split_whitespace();
    let names = text::list(names.map(|name| format!("`{name}`")), usize::MAX);
    let advice = change.advice.replace('<', "\\<");
    let lacking: Vec<_> = VERSIONS_IN_LAB
        .into_iter()
        .filter(|version| !versions.has(*version))
        .collect();
    let run_on = if lacking.is_empty() {
        "**not run**".to_owned()
    } else {
        text::list(lacking, usize::MAX)
    };
    format!("| {subject} | {names} | {exist} | {advice} | {run_on} |\n")
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_rules_page_is_current() {
    let mut page = START.to_owned() + &tables() + CHANGES_START;
    page.extend(CHANGES.iter().map(change_row));
    page += "\n## Each rule\n";
    for rule in catalog::all() {
        page += &format!("\n### {}\n\n{}", rule.id, rule.manual());
    }
    let path = repository().join("docs/rules.md");
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == page;
    assert!(
        is_current,
        "docs/rules.md is out of date: run UPDATE_DOCS=1 cargo test"
    );
}

#[test]
fn each_rule_says_why_it_matters_with_an_example_and_the_fix() {
    for rule in catalog::all() {
        let doc = rule.doc.join("\n");
        let parts: Vec<_> = doc
            .split("\n # Example\n")
            .flat_map(|part| part.split("\n # Fix\n"))
            .collect();
        assert_eq!(parts.len(), 3, "{}", rule.id);
        assert!(
            parts.iter().all(|part| !part.trim().is_empty()),
            "{}",
            rule.id
        );
    }
}

/// The ids of the rules that the Rust files under `dir` declare.
fn declared_under(dir: &Path) -> Vec<String> {
    let mut ids = Vec::new();
    for entry in fs::read_dir(dir).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            ids.extend(declared_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(path).unwrap();
            let declaration = sdd_base::regex!(r#"= (?:Error|Warn|Info) "([\w-]+)":"#);
            ids.extend(
                declaration
                    .captures_iter(&source)
                    .map(|found| found[1].to_owned()),
            );
        }
    }
    ids
}

#[test]
fn each_declared_rule_is_in_the_catalog_once() {
    let mut declared = declared_under(&repository().join("crates"));
    declared.sort();
    let listed: BTreeSet<_> = catalog::all().map(|rule| rule.id).collect();
    assert_eq!(declared, Vec::from_iter(listed));
    assert_eq!(catalog::all().count(), declared.len());
}
