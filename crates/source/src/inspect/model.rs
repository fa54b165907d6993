//! A model: its classes, its fields and its methods.

use std::collections::BTreeSet;
use std::rc::Rc;

use sdd_base::text;

use super::answer::Answer;
use super::places::Places;
use crate::addons::python::{Class, Literal};
use crate::addons::registry::{Delegate, Field, Model};
use crate::addons::{Definition, ModelKind, Scope};

pub fn explain<'a>(scope: &Scope<'a>, places: &Places, model: &Rc<Model<'a>>) -> Answer {
    let definitions = scope.definitions(&model.name);
    let mut lines = vec!["Classes, in the order in which Odoo loads them:".to_owned()];
    lines.extend(definitions.iter().map(|one| class_line(places, one)));
    for Delegate { parent, link } in &model.delegates {
        lines.push(format!("  It shows the fields of {parent} through {link}"));
    }

    // What it only inherits is explained with the parent.
    let own = || {
        definitions
            .iter()
            .flat_map(|one| [&one.class].into_iter().chain(&one.bases))
    };
    let fields: BTreeSet<_> = own().flat_map(|class| class.fields.keys()).collect();
    let methods: BTreeSet<_> = own().flat_map(|class| class.methods.keys()).collect();
    lines.push("Fields, each with its first definition and then those that change it:".to_owned());
    lines.extend(
        fields
            .iter()
            .filter_map(|name| field_line(scope, places, model, name)),
    );
    lines.push("Methods, each with its definitions in the order of the calls:".to_owned());
    lines.extend(
        methods
            .iter()
            .filter_map(|name| method_line(scope, places, model, name)),
    );

    let name = &model.name;
    let kind = kind_in_words(model);
    let fields = text::count(fields.len(), "field");
    let methods = text::count(methods.len(), "method");
    let summary = format!(
        "{name} is {kind}, with {fields} and {methods} of its own. Ask for {name}.NAME to see one \
         member with its uses, also an inherited one."
    );
    Answer { summary, lines }
}

fn class_line(places: &Places, definition: &Definition) -> String {
    let class = &definition.class;
    let verb = if definition.is_extension() {
        "extends it"
    } else {
        "makes it"
    };
    let mut line = format!("  {} {verb}", places.at(class, class.line));
    let parents = definition.parents.iter();
    let parents: Vec<_> = parents.filter(|one| **one != definition.model).collect();
    if !parents.is_empty() {
        line += &format!(", and takes the members of {}", text::list(parents, 20));
    }
    line
}

fn field_line<'a>(
    scope: &Scope<'a>,
    places: &Places,
    model: &Rc<Model<'a>>,
    name: &str,
) -> Option<String> {
    let words = describe(scope, model, &scope.optional_field(model, name)?);
    let at = |class: &&Class| Some(places.at(class, class.fields.get(name)?.line));
    let all: Vec<_> = model.classes.iter().rev().filter_map(at).collect();
    Some(format!("  {name}: {words} — {}", all.join(", ")))
}

fn method_line<'a>(
    scope: &Scope<'a>,
    places: &Places,
    model: &Model<'a>,
    name: &str,
) -> Option<String> {
    let classes = || scope.lookup_order(model);
    let first = classes().find_map(|class| class.methods.get(name))?;
    let at = |class: &Class| Some(places.at(class, class.methods.get(name)?.line));
    let all: Vec<_> = classes().filter_map(at).collect();
    Some(format!(
        "  {name}{} — {}",
        first.signature(),
        all.join(", ")
    ))
}

fn kind_in_words(model: &Model) -> String {
    match model.kind {
        Some(ModelKind::Abstract) => "an abstract model".to_owned(),
        Some(ModelKind::Transient) => format!("a transient model in the table {}", model.table()),
        Some(ModelKind::Regular) => format!("a model in the table {}", model.table()),
        None => "a model".to_owned(),
    }
}

/// Such as `many2one to res.partner, required, compute _compute_partner, stored`.
pub fn describe<'a>(scope: &Scope<'a>, model: &Rc<Model<'a>>, field: &Field<'a>) -> String {
    let mut kind = field
        .kind()
        .map_or("unknown type", |kind| kind.name())
        .to_owned();
    if let Some(comodel) = scope.comodel_name(model, field) {
        kind += &format!(" to {comodel}");
    }
    if let Some(values) = field.selection() {
        kind += &format!(" of {}", values.join("|"));
    }
    let mut parts = vec![kind];
    for flag in ["required", "readonly", "company_dependent", "translate"] {
        if field.flag(flag) == Some(true) {
            parts.push(flag.to_owned());
        }
    }
    for argument in [
        "inverse_name",
        "related",
        "compute",
        "inverse",
        "search",
        "groups",
    ] {
        if let Some(value) = field.get(argument).and_then(Literal::text) {
            parts.push(format!("{argument} {value}"));
        }
    }
    match field.is_stored() {
        Some(false) => parts.push("not stored".to_owned()),
        Some(true) if field.is_computed() => parts.push("stored".to_owned()),
        _ => {}
    }
    parts.join(", ")
}
