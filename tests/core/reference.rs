//! The reference pages are made from the catalog. `UPDATE_DOCS=1 cargo test` writes them again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use odoo_sdd::Plugin;
use serde_json::Value;

const GENERATED: &str = "<!-- Generated from the Rust types: UPDATE_DOCS=1 cargo test -->";

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The words as code spans, with commas between them.
fn code_list<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let spans: Vec<_> = words.map(|word| format!("`{word}`")).collect();
    spans.join(", ")
}

fn type_of(schema: &Value) -> String {
    if let Some(words) = schema["enum"].as_array() {
        return code_list(words.iter().map(|word| word.as_str().unwrap()));
    }
    if let Some(properties) = schema["properties"].as_object() {
        let keys = properties.keys().map(String::as_str);
        return format!("object with {}", code_list(keys));
    }
    if let Some(item) = schema.get("items") {
        return format!("list of {}", type_of(item));
    }
    schema["type"].as_str().unwrap().to_owned()
}

fn table(title: &str, properties: &Value) -> String {
    let row = |(name, schema): (&String, &Value)| {
        let required = if schema["required"] == true {
            " (required)"
        } else {
            ""
        };
        format!(
            "| `{name}`{required} | {} | {} |\n",
            type_of(schema),
            schema["description"].as_str().unwrap_or_default()
        )
    };
    let rows: String = properties.as_object().unwrap().iter().map(row).collect();
    if rows.is_empty() {
        String::new()
    } else {
        format!("\n| {title} | Type | Notes |\n|---|---|---|\n{rows}")
    }
}

#[track_caller]
fn assert_current(page: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(repository(page), text).unwrap();
    }
    assert!(
        fs::read_to_string(repository(page)).unwrap() == text,
        "{page} is out of date: run UPDATE_DOCS=1 cargo test"
    );
}

#[test]
fn the_tools_page_is_current() {
    let section = |tool: &Value| {
        let parameters = match tool["name"].as_str().unwrap() {
            "odoo_config" => {
                "\nIt takes `mode` (`read` or `set`) and, for `set`, any [config key](config.md).\n"
                    .to_owned()
            }
            _ => table("Parameter", &tool["parameters"]),
        };
        let result = table("Result key", &tool["output"]["properties"]).replace(" (required)", "");
        format!(
            "\n## `{}`\n\n{}\n{parameters}{result}",
            tool["name"].as_str().unwrap(),
            tool["description"].as_str().unwrap()
        )
    };
    let sections: String = Plugin::catalog()["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(section)
        .collect();
    let opening = "A refusal is an ordinary result that names the way forward. \
        An unknown parameter or a value of the wrong type is an error.";
    assert_current(
        "docs/tools.md",
        &format!("# Tools\n\n{GENERATED}\n\n{opening}\n{sections}"),
    );
}

#[test]
fn the_config_page_is_current() {
    let row = |(key, schema): (&String, &Value)| {
        format!(
            "| `{key}` | {} | `{}` | {} |\n",
            type_of(schema),
            schema["default"],
            schema["description"].as_str().unwrap()
        )
    };
    let rows: String = Plugin::catalog()["config"]
        .as_object()
        .unwrap()
        .iter()
        .map(row)
        .collect();
    let opening = "Each key comes from, lowest to highest: its default, \
        the `config` of the patch row `odoo-sdd` or the host's settings, and\n\
        the project's `.sdd/config.json`. They are read at every call. \
        A new value that cannot work is refused. If one is stored already,\n\
        `/odoo-sdd-doctor` and `odoo_config mode=read` name it. An edit of the file by hand applies once you have [accepted it](safety.md); \
        until then the stricter value holds.";
    assert_current(
        "docs/config.md",
        &format!(
            "# Config\n\n{GENERATED}\n\n{opening}\n\n\
            | Key | Type | Default | Meaning |\n|---|---|---|---|\n{rows}"
        ),
    );
}

#[test]
fn each_role_and_reference_is_named_by_a_skill_and_no_other_is() {
    let skills = pages("skills");
    let mut files = pages("roles");
    files.extend(pages("references"));
    assert_eq!(named_in(&skills), files.keys().cloned().collect());
    assert!(named_in(&files).is_subset(&named_in(&skills)));
}

/// The roles and references that these pages name.
fn named_in(pages: &BTreeMap<String, String>) -> BTreeSet<String> {
    pages
        .values()
        .flat_map(|page| code_spans(page))
        .filter(|code| code.starts_with("roles/") || code.starts_with("references/"))
        .map(str::to_owned)
        .collect()
}

/// The Markdown in a folder of `resources/`, by its path from there.
fn pages(folder: &str) -> BTreeMap<String, String> {
    let mut pages = BTreeMap::new();
    for entry in fs::read_dir(repository(&format!("resources/{folder}"))).unwrap() {
        let entry = entry.unwrap();
        let mut file = entry.path();
        if file.is_dir() {
            file.push("SKILL.md");
        }
        let name = format!("{folder}/{}", entry.file_name().display());
        pages.insert(name, fs::read_to_string(file).unwrap());
    }
    pages
}

fn code_spans(page: &str) -> impl Iterator<Item = &str> {
    page.split('`').skip(1).step_by(2)
}

#[test]
fn skills_roles_and_references_name_only_what_exists() {
    let prose: String = ["skills", "roles", "references"]
        .into_iter()
        .flat_map(|folder| pages(folder).into_values())
        .collect();
    let catalog = Plugin::catalog();
    let calls =
        code_spans(&prose).filter(|code| code.starts_with("odoo_") || code.starts_with("sdd_"));
    let mut checked = 0;
    for call in calls {
        let mut words = call.split_whitespace();
        let name = words.next().unwrap();
        let tool = catalog["tools"]
            .as_array()
            .unwrap()
            .iter()
            .find(|tool| tool["name"] == name)
            .unwrap_or_else(|| panic!("{call}"));
        for (key, value) in words.map(|word| word.split_once('=').unwrap()) {
            let parameter = &tool["parameters"][key];
            let takes_value = parameter["enum"]
                .as_array()
                .is_none_or(|words| words.contains(&value.into()));
            assert!(parameter.is_object() && takes_value, "{call}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn the_definitions_keep_to_their_share_of_the_context() {
    let catalog = Plugin::catalog();
    let tools = catalog["tools"].as_array().unwrap();
    let size: usize = tools
        .iter()
        .flat_map(|tool| {
            ["name", "description", "parameters"].map(|key| tool[key].to_string().len())
        })
        .sum();
    assert!(size < 24_000 * tools.len() / 17, "{size}");
}
