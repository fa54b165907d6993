//! An XML id: the record that it names, and what extends or uses that record.

use rayon::prelude::*;
use sdd_base::text::{self, did_you_mean, quote};
use sdd_base::{Refusal, refuse};

use super::answer::Answer;
use crate::addons::data::{Given, Record};
use crate::addons::file::{Language, Text};
use crate::addons::python::has_word;
use crate::addons::{Demo, Module, Place, Scope};

pub fn explain(scope: &Scope, id: &str) -> Result<Answer, Refusal> {
    let (owner, local) = id.split_once('.').unwrap_or_default();
    let Some(target) = scope.find_xml_id(id, usize::MAX, Demo::Included).found() else {
        let mut near = did_you_mean(id, scope.model_names());
        if near.is_empty() {
            near = did_you_mean(id, scope.ids_of(owner));
        }
        refuse!("There is no model and no XML id {}.{near}", quote(id, 120));
    };
    let mut written = Vec::new();
    let mut heirs = Vec::new();
    let mut uses = Vec::new();
    for module in scope.modules() {
        // A module leaves out its own name.
        let spellings = if module.name == owner {
            vec![id, local]
        } else {
            vec![id]
        };
        for (step, record) in module.records() {
            let own_id = record.step.id.as_deref();
            let place = || format!("  {}/{}:{}", module.name, record.file.path, record.line());
            if own_id == Some(id) {
                written.push(place());
            } else if names(record, &spellings) {
                let is_heir = module
                    .views
                    .iter()
                    .any(|view| view.step == step && view.new_parent() == Some(id));
                let list = if is_heir { &mut heirs } else { &mut uses };
                list.push(format!(
                    "{}  {} ({})",
                    place(),
                    own_id.unwrap_or(record.tag()),
                    record.model()
                ));
            }
        }
        uses.extend(in_python(module, id));
    }
    let summary = format!(
        "{id} is {}. It has {} and {}.",
        in_words(target.model, target.record),
        text::count(heirs.len(), "extension"),
        text::count(uses.len(), "other use"),
    );
    let mut lines = Vec::new();
    let sections = [
        (
            "Written by, in the order in which Odoo loads them:",
            written,
        ),
        ("Extended by:", heirs),
        ("Used by:", uses),
    ];
    for (heading, section) in sections {
        if !section.is_empty() {
            lines.push(heading.to_owned());
            lines.extend(section);
        }
    }
    Ok(Answer { summary, lines })
}

fn in_words(model: Option<&str>, record: Option<Record>) -> String {
    let mut words = format!(
        "a record of {}",
        model.unwrap_or("a model that its code chooses")
    );
    let Some(record) = record else {
        return words + ", which no data file makes";
    };
    if let Some(shown) = record.text("model").or(record.text("res_model")) {
        words += &format!(" for {shown}");
    }
    let parent = record.reference("inherit_id");
    if let Some(parent) = parent
        .as_deref()
        .or(record.element().and_then(|one| one.given("inherit_id")))
    {
        words += &format!(", and extends {parent}");
    }
    words
}

/// Whether the record refers to the id, in a place where Odoo reads an id.
fn names(record: Record, spellings: &[&str]) -> bool {
    let is_it = |text: &str| {
        let words =
            text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '.'));
        spellings.iter().any(|spelling| text.contains(spelling))
            && words.into_iter().any(|word| spellings.contains(&word))
    };
    let Some(element) = record.element() else {
        return record
            .values()
            .any(|value| matches!(value.given, Given::Reference(ids) if is_it(ids)));
    };
    let mut attributes = element.subtree().flat_map(|node| node.attributes());
    attributes.any(|one| {
        let holds_ids = matches!(
            one.name,
            "ref" | "eval" | "groups" | "parent" | "action" | "inherit_id" | "t-call" | "context"
        );
        (holds_ids || one.value.contains("%(")) && is_it(one.value)
    }) || record.text("report_name").is_some_and(is_it)
}

fn in_python(module: &Module, id: &str) -> Vec<String> {
    let mut found = Vec::new();
    for script in module
        .scripts
        .iter()
        .filter(|script| script.source().contains(id))
    {
        for (line, code) in (1..).zip(script.source().lines()) {
            if has_word(code, id) {
                found.push(format!(
                    "  {}/{}:{line}  {}",
                    module.name,
                    script.path,
                    text::clip(code.trim(), 120)
                ));
            }
        }
    }
    found
}

/// The modules that were not read, and whose XML names the id. Only one that depends on the id's
/// `owner` can.
pub fn modules_naming<'a>(scope: &Scope<'a>, owner: &str, id: &str) -> Vec<&'a str> {
    let library = scope.library();
    let names = library.names().iter().map(String::as_str);
    let unread: Vec<_> = names.filter(|name| !scope.is_loaded(name)).collect();
    let names_it = |module: &&str| {
        let Place::Source(dir, manifest) = library.place(module) else {
            return false;
        };
        let has_it = |path: &str| {
            let text = Text::read(&dir.join(path), Language::Xml);
            text.is_ok_and(|text| has_word(&text.content, id))
        };
        let mut files = manifest.list("data").filter(|path| path.ends_with(".xml"));
        library.closure([*module]).contains(owner) && files.any(has_it)
    };
    unread.into_par_iter().filter(names_it).collect()
}
