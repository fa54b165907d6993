//! What callers rely on may only grow.
//! `UPDATE_DOCS=1 cargo test` adds what is new to the snapshot, and takes nothing out.

use std::collections::BTreeSet;
use std::fs;

use odoo_sdd::Plugin;
use serde_json::{Value, json};

const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/interface.txt");

/// Whether a schema describes what a caller sends or what it receives.
#[derive(Clone, Copy)]
enum Direction {
    Input,
    Output,
}

/// Adds one line for each thing that a caller may rely on.
/// A parameter promises to be optional, and a result key promises to be there.
fn promises(path: &str, schema: &Value, direction: Direction, all: &mut BTreeSet<String>) {
    let is_required = schema["required"] == true;
    let presence = match direction {
        Direction::Input if is_required => Some("is required"),
        Direction::Input => Some("may be left out"),
        Direction::Output if is_required => Some("is always there"),
        Direction::Output => None,
    };
    all.insert(format!("{path} is {}", schema["type"].as_str().unwrap()));
    if let Some(presence) = presence {
        all.insert(format!("{path} {presence}"));
    }
    for word in schema["enum"].as_array().into_iter().flatten() {
        all.insert(format!("{path} takes {word}"));
    }
    for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
        promises(&format!("{path}.{name}"), inner, direction, all);
    }
    if schema["items"].is_object() {
        promises(&format!("{path}[]"), &schema["items"], direction, all);
    }
}

fn object(properties: &Value) -> Value {
    json!({ "type": "object", "properties": properties })
}

fn interface(catalog: &Value) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for tool in catalog["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        promises(
            name,
            &object(&tool["parameters"]),
            Direction::Input,
            &mut all,
        );
        let result = format!("{name}:result");
        promises(&result, &tool["output"], Direction::Output, &mut all);
    }
    promises(
        "config",
        &object(&catalog["config"]),
        Direction::Input,
        &mut all,
    );
    all.retain(|line| !(line.starts_with("config") && line.ends_with("is required")));
    all
}

/// What would break a caller of `old`: a lost promise, or a new required key in an old object.
fn breaks(old: &BTreeSet<String>, new: &BTreeSet<String>) -> Vec<String> {
    let is_relaxed = |line: &str| new.contains(&line.replace("is required", "may be left out"));
    let lost = old.difference(new).filter(|line| !is_relaxed(line));
    let demanded = new
        .difference(old)
        .filter(|line| requires_key_in_old_object(line, old));
    lost.chain(demanded).cloned().collect()
}

fn requires_key_in_old_object(line: &str, old: &BTreeSet<String>) -> bool {
    line.strip_suffix(" is required")
        .and_then(|path| path.rsplit_once('.'))
        .is_some_and(|(parent, _)| old.contains(&format!("{parent} is object")))
}

#[test]
fn the_interface_has_only_grown() {
    let old = fs::read_to_string(SNAPSHOT)
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect();
    let new = interface(&Plugin::catalog());
    assert_eq!(breaks(&old, &new), [""; 0]);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        let text: String = new.iter().map(|line| format!("{line}\n")).collect();
        fs::write(SNAPSHOT, text).unwrap();
    } else {
        assert!(
            old == new,
            "run UPDATE_DOCS=1 cargo test to add {:?}",
            new.difference(&old)
        );
    }
}

#[test]
fn a_lost_word_and_a_new_demand_are_breaks() {
    let mut catalog = Plugin::catalog();
    let old = interface(&catalog);
    let setup = &mut catalog["tools"][0]["parameters"];
    setup["mode"]["enum"].as_array_mut().unwrap().remove(0);
    setup["needed"] = json!({ "type": "string", "required": true });
    setup["optional"] = json!({ "type": "string" });
    assert_eq!(
        breaks(&old, &interface(&catalog)),
        [
            "odoo_setup.mode takes \"check\"",
            "odoo_setup.needed is required"
        ]
    );
}
