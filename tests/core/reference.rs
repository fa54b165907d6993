//! The reference pages are made from the catalog. `UPDATE_DOCS=1 cargo test` writes them again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use odoo_sdd::Plugin;
use serde_json::Value;

const GENERATED: &str = "<!-- Generated from the Rust types: UPDATE_DOCS=1 cargo test -->";

fn repository(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn type_of(schema: &Value) -> String {
    let keys = |object: &serde_json::Map<String, Value>| {
        object
            .keys()
            .map(|key| format!("`{key}`"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    match (
        schema["enum"].as_array(),
        schema["properties"].as_object(),
        schema.get("items"),
    ) {
        (Some(words), ..) => words
            .iter()
            .map(|word| format!("`{}`", word.as_str().unwrap()))
            .collect::<Vec<_>>()
            .join(", "),
        (_, Some(properties), _) => format!("object with {}", keys(properties)),
        (.., Some(item)) => format!("list of {}", type_of(item)),
        _ => schema["type"].as_str().unwrap().to_owned(),
    }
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
    let opening = "A refusal is an ordinary result that names the way forward. An unknown parameter or a value of the wrong type is an error.";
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
    let opening = "Each key comes from, lowest to highest: its default, the `config` of the patch row `odoo-sdd` or the host's settings, and\n\
        the project's `.sdd/config.json`. They are read at every call. A value of the wrong type is ignored, and `odoo_config mode=read`\n\
        names it. An edit of the file by hand applies once you have [accepted it](safety.md); until then the stricter value holds.";
    assert_current(
        "docs/config.md",
        &format!(
            "# Config\n\n{GENERATED}\n\n{opening}\n\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n{rows}"
        ),
    );
}

#[test]
fn each_role_and_reference_is_named_by_a_skill_and_no_other_is() {
    let (skills, mut files) = (pages("skills"), pages("roles"));
    files.extend(pages("references"));
    let named = |pages: &BTreeMap<String, String>| -> BTreeSet<String> {
        let is_page = |code: &&str| code.starts_with("roles/") || code.starts_with("references/");
        pages
            .values()
            .flat_map(|page| code_spans(page))
            .filter(is_page)
            .map(str::to_owned)
            .collect()
    };
    assert_eq!(named(&skills), files.keys().cloned().collect());
    assert!(named(&files).is_subset(&named(&skills)));
}

/// The Markdown in a folder of `resources/`, by its path from there.
fn pages(folder: &str) -> BTreeMap<String, String> {
    let page = |entry: fs::DirEntry| {
        let file = if entry.path().is_dir() {
            entry.path().join("SKILL.md")
        } else {
            entry.path()
        };
        (
            format!("{folder}/{}", entry.file_name().display()),
            fs::read_to_string(file).unwrap(),
        )
    };
    fs::read_dir(repository(&format!("resources/{folder}")))
        .unwrap()
        .map(Result::unwrap)
        .map(page)
        .collect()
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
    let (catalog, mut checked) = (Plugin::catalog(), 0);
    for call in
        code_spans(&prose).filter(|code| code.starts_with("odoo_") || code.starts_with("sdd_"))
    {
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
            assert!(
                parameter.is_object()
                    && parameter["enum"]
                        .as_array()
                        .is_none_or(|words| words.contains(&value.into())),
                "{call}"
            );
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
