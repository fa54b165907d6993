//! What callers rely on may only grow. `UPDATE_DOCS=1 cargo test` adds what is new to the snapshot, and takes nothing out.

use std::collections::BTreeSet;
use std::fs;

use odoo_sdd::Plugin;
use serde_json::{Value, json};

const SNAPSHOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/interface.txt");

/// One line for each thing that a caller may rely on. A parameter promises to be optional, a result key to be there.
fn promises(path: &str, schema: &Value, is_input: bool, all: &mut BTreeSet<String>) {
    let presence = match (is_input, schema["required"] == true) {
        (true, false) => Some("may be left out"),
        (true, true) => Some("is required"),
        (false, true) => Some("is always there"),
        (false, false) => None,
    };
    all.insert(format!("{path} is {}", schema["type"].as_str().unwrap()));
    all.extend(presence.map(|presence| format!("{path} {presence}")));
    all.extend(
        schema["enum"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|word| format!("{path} takes {word}")),
    );
    for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
        promises(&format!("{path}.{name}"), inner, is_input, all);
    }
    if schema["items"].is_object() {
        promises(&format!("{path}[]"), &schema["items"], is_input, all);
    }
}

fn interface(catalog: &Value) -> BTreeSet<String> {
    let (mut all, object) = (
        BTreeSet::new(),
        |properties: &Value| json!({ "type": "object", "properties": properties }),
    );
    for tool in catalog["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        promises(name, &object(&tool["parameters"]), true, &mut all);
        promises(&format!("{name}:result"), &tool["output"], false, &mut all);
    }
    promises("config", &object(&catalog["config"]), true, &mut all);
    all.retain(|line| !(line.starts_with("config") && line.ends_with("is required")));
    all
}

fn breaks(old: &BTreeSet<String>, new: &BTreeSet<String>) -> Vec<String> {
    let is_relaxed = |line: &str| new.contains(&line.replace("is required", "may be left out"));
    let lost = old.difference(new).filter(|line| !is_relaxed(line));
    let is_in_old_object = |line: &&String| {
        let parent = line
            .strip_suffix(" is required")
            .and_then(|path| path.rsplit_once('.'));
        parent.is_some_and(|(parent, _)| old.contains(&format!("{parent} is object")))
    };
    lost.chain(new.difference(old).filter(is_in_old_object))
        .cloned()
        .collect()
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
        fs::write(
            SNAPSHOT,
            new.iter()
                .map(|line| format!("{line}\n"))
                .collect::<String>(),
        )
        .unwrap();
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
    (setup["needed"], setup["optional"]) = (
        json!({ "type": "string", "required": true }),
        json!({ "type": "string" }),
    );
    assert_eq!(
        breaks(&old, &interface(&catalog)),
        [
            "odoo_setup.mode takes \"check\"",
            "odoo_setup.needed is required"
        ]
    );
}
