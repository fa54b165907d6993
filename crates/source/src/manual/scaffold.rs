//! Fragments that start from what the source shows.

use std::collections::BTreeSet;

use super::{SCAFFOLD, literal, prose};
use crate::addons::data::{Record, qualified};
use crate::addons::python::{Depth, Literal};
use crate::addons::{Definition, Library, ModelKind, Module};

const SETTINGS: &str = "res.config.settings";
const MAX_MENU_DEPTH: usize = 8;

fn bullets(items: impl IntoIterator<Item = String>) -> String {
    items
        .into_iter()
        .collect::<BTreeSet<_>>()
        .iter()
        .map(|item| format!("- {item}\n"))
        .collect()
}

fn code(name: &str) -> String {
    format!("`{}`", sdd_base::text::one_line(name).replace('`', ""))
}

/// The new models that hold lasting records.
pub fn new_models(module: &Module) -> impl Iterator<Item = &Definition> {
    module.definitions.iter().filter(|definition| {
        !definition.is_extension() && definition.kind == Some(ModelKind::Regular)
    })
}

fn diagram(module: &Module) -> String {
    let entity = |model: &str| model.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let mut lines = BTreeSet::new();
    for definition in module
        .definitions
        .iter()
        .filter(|one| one.kind == Some(ModelKind::Regular))
    {
        let own = entity(&definition.model);
        lines.extend((!definition.is_extension()).then(|| own.clone()));
        for (name, field) in definition
            .class
            .fields
            .iter()
            .filter(|(_, field)| field.get("related").or(field.get("compute")).is_none())
        {
            // A One2many is the other end of a Many2one.
            let link = match (field.kind, field.get("required").and_then(Literal::truth)) {
                (Some("many2one"), Some(true)) => "}o--||",
                (Some("many2one"), _) => "}o--o|",
                (Some("many2many"), _) => "}o--o{",
                _ => continue,
            };
            lines.extend(
                field
                    .get("comodel_name")
                    .and_then(Literal::text)
                    .map(|other| format!("{own} {link} {} : {name}", entity(other))),
            );
        }
    }
    let lines: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("```mermaid\nerDiagram\n{lines}```\n")
    }
}

fn record_of<'l>(library: &'l Library, id: &str) -> Option<Record<'l>> {
    let name = id.split('.').next()?;
    let module = crate::addons::on_workers(|| library.load(name, Depth::Outline))?;
    Some(module.record(*module.ids.get(id)?))
}

/// The menu's names from the top. One whose source is not at hand stands as its id.
fn menu_path(library: &Library, id: &str) -> String {
    let (mut names, mut next) = (Vec::new(), Some(id.to_owned()));
    while let Some(id) = next.take().filter(|_| names.len() < MAX_MENU_DEPTH) {
        let Some(menu) = record_of(library, &id) else {
            names.push(code(&id));
            break;
        };
        let item = menu.element().filter(|element| element.tag() == "menuitem");
        let link = |attribute| Some(qualified(menu.module, item?.given(attribute)?).into_owned());
        let of_action = || record_of(library, &link("action")?)?.text("name");
        names.push(
            item.and_then(|item| item.given("name"))
                .or(menu.text("name"))
                .or_else(of_action)
                .map_or_else(|| code(&id), literal),
        );
        let around = || {
            let mut items = item?
                .document()
                .root()
                .subtree()
                .filter(|other| other.tag() == "menuitem");
            let outer = items.find(|outer| {
                outer
                    .children()
                    .any(|child| child.get("id") == item.and_then(|item| item.get("id")))
            })?;
            Some(qualified(menu.module, outer.given("id")?).into_owned())
        };
        next = link("parent")
            .or_else(|| menu.reference("parent_id").map(String::from))
            .or_else(around);
    }
    names.reverse();
    names.join(" → ")
}

fn fact(library: &Library, module: &Module, name: &str) -> String {
    let manifest = &module.manifest;
    let of_model = |model| {
        module
            .records()
            .map(|(_, record)| record)
            .filter(move |record| record.model() == model && !record.file.is_demo)
    };
    let described = |definition: &Definition| match definition
        .class
        .attribute("_description")
        .and_then(Literal::text)
    {
        Some(words) => format!("{} ({})", literal(words), code(&definition.model)),
        None => code(&definition.model),
    };
    let opens = |menu: &Record| {
        menu.value("action").is_some()
            || menu
                .element()
                .is_some_and(|item| item.get("action").is_some())
    };
    match name {
        "summary" => manifest.text("summary").map(literal).unwrap_or_default(),
        "models" => bullets(new_models(module).map(described)),
        "extended" => {
            let is_own = |model: &str| {
                module
                    .definitions
                    .iter()
                    .any(|one| one.model == model && !one.is_extension())
            };
            bullets(
                module
                    .definitions
                    .iter()
                    .filter(|one| !is_own(&one.model) && one.model != SETTINGS)
                    .map(|one| code(&one.model)),
            )
        }
        "diagram" => diagram(module),
        "depends" => bullets(manifest.list("depends").map(code)),
        "packages" => bullets(
            manifest
                .get("external_dependencies")
                .iter()
                .flat_map(|all| all.pairs())
                .flat_map(|(_, names)| names.texts())
                .map(code),
        ),
        "groups" => bullets(
            of_model("res.groups")
                .filter_map(|group| group.text("name"))
                .map(literal),
        ),
        "settings" => bullets(
            module
                .definitions
                .iter()
                .filter(|one| one.model == SETTINGS)
                .flat_map(|one| one.class.fields.keys())
                .map(|name| code(name)),
        ),
        "menus" => bullets(
            of_model("ir.ui.menu")
                .filter(opens)
                .filter_map(|menu| Some(menu_path(library, menu.step.id.as_deref()?))),
        ),
        "authors" => bullets(
            manifest
                .list("author")
                .flat_map(|authors| authors.split(','))
                .map(literal),
        ),
        _ => String::new(),
    }
}

pub fn fragment(library: &Library, module: &Module, name: &str, language: &str) -> String {
    let template = prose(language, name);
    let (purpose, body) = template.split_once('\n').unwrap_or((template, ""));
    let paragraph = |block: &str| {
        let (lead, name) = block.trim().strip_suffix('}')?.rsplit_once('{')?;
        let facts = Some(fact(library, module, name)).filter(|facts| !facts.is_empty())?;
        Some(format!(
            "\n{lead}{}{}\n",
            if lead.is_empty() { "" } else { "\n" },
            facts.trim_end()
        ))
    };
    let facts: String = body
        .replace("\r\n", "\n")
        .split("\n\n")
        .filter_map(paragraph)
        .collect();
    format!(
        "<!-- {SCAFFOLD} ({language}) {}. Write it and remove this comment, or delete a file with nothing to say. -->\n{facts}",
        purpose.trim()
    )
}
