//! A model: its classes, its fields and its methods.

use std::collections::BTreeSet;
use std::rc::Rc;

use sdd_base::text;

use super::answer::Answer;
use super::places::Places;
use crate::addons::python::{Class, Literal};
use crate::addons::registry::{Field, Model};
use crate::addons::{ModelKind, Scope};

pub fn explain<'a>(scope: &Scope<'a>, places: &Places, model: &Rc<Model<'a>>) -> Answer {
    let definitions = scope.definitions(&model.name);
    let mut lines = vec!["Classes, in the order in which Odoo loads them:".to_owned()];
    for definition in &definitions {
        let class = &definition.class;
        let verb = if definition.is_extension() {
            "extends it"
        } else {
            "makes it"
        };
        let mut line = format!("  {} {verb}", places.at(class, class.line));
        let parents: Vec<_> = definition
            .parents
            .iter()
            .filter(|parent| **parent != model.name)
            .collect();
        if !parents.is_empty() {
            line += &format!(", and takes the members of {}", text::list(parents, 20));
        }
        lines.push(line);
    }
    for delegate in &model.delegates {
        lines.push(format!(
            "  It shows the fields of {} through {}",
            delegate.parent, delegate.link
        ));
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
    for name in &fields {
        if let Some(field) = scope.optional_field(model, name) {
            let classes = model.classes.iter().rev();
            let at = |class: &&Class| Some(places.at(class, class.fields.get(*name)?.line));
            let all: Vec<_> = classes.filter_map(at).collect();
            lines.push(format!(
                "  {name}: {} — {}",
                describe(scope, model, &field),
                all.join(", ")
            ));
        }
    }
    lines.push(
        "Methods, each with the definition that runs first and then those that super() reaches:"
            .to_owned(),
    );
    for name in &methods {
        let defining = scope
            .lookup_order(model)
            .filter_map(|class| Some((class, class.methods.get(*name)?)));
        let defining: Vec<_> = defining.collect();
        if let Some((_, first)) = defining.first() {
            let all: Vec<_> = defining
                .iter()
                .map(|(class, method)| places.at(class, method.line))
                .collect();
            lines.push(format!(
                "  {name}{} — {}",
                first.signature(),
                all.join(", ")
            ));
        }
    }
    let summary = format!(
        "{} is {}, with {} and {} of its own. Ask for {}.NAME to see one member with its uses, also an inherited one.",
        model.name,
        kind_in_words(model),
        text::count(fields.len(), "field"),
        text::count(methods.len(), "method"),
        model.name,
    );
    Answer { summary, lines }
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
