//! One field or method: its definitions, and what uses it.

use std::rc::Rc;

use odoo_facts::changes::{self, Subject};
use sdd_base::Refusal;
use sdd_base::text::{self, did_you_mean, quote};

use super::answer::Answer;
use super::model::describe;
use super::places::Places;
use super::uses::uses_of;
use crate::addons::registry::Model;
use crate::addons::{Depth, Scope};

/// `others` are the modules that extend the model, and were not read.
pub fn explain<'a>(
    scope: &Scope<'a>,
    places: &Places,
    model: &Rc<Model<'a>>,
    name: &str,
    others: &[&str],
) -> Result<Answer, Refusal> {
    let mut lines = Vec::new();
    let what = if let Some(field) = scope.optional_field(model, name) {
        let owner = scope.owner(model, &field);
        lines.push("Definitions, in the order in which Odoo loads them:".to_owned());
        for class in owner.classes.iter().rev() {
            if let Some(own) = class.fields.get(name) {
                let line = class.text.on_line(own.line).trim();
                lines.push(format!(
                    "  {}  {}",
                    places.at(class, own.line),
                    text::clip(line, 140)
                ));
            }
        }
        if lines.len() == 1 {
            lines.push("  Odoo adds it to the model by itself.".to_owned());
        }
        format!("a field: {}", describe(scope, &owner, &field))
    } else {
        lines.push("Definitions, in the order in which they are called:".to_owned());
        lines.extend(definitions_of_method(scope, places, model, name));
        if lines.len() == 1 {
            return Err(no_such_member(scope, model, name, others));
        }
        "a method".to_owned()
    };
    let uses = uses_of(scope, model, name);
    let summary = format!(
        "{}.{name} is {what}. It has {}.",
        model.name,
        text::count(uses.certain.len(), "certain use")
    );
    lines.push("Uses, without tests and JavaScript:".to_owned());
    lines.extend(uses.certain);
    if !uses.possible.is_empty() {
        lines.push("The same name on a value whose model could not be told:".to_owned());
        lines.extend(uses.possible);
    }
    Ok(Answer { summary, lines })
}

fn definitions_of_method<'a>(
    scope: &Scope<'a>,
    places: &Places,
    model: &Model<'a>,
    name: &str,
) -> Vec<String> {
    let mut lines = Vec::new();
    for class in scope.lookup_order(model) {
        let Some(method) = class.methods.get(name) else {
            continue;
        };
        let mut line = format!(
            "  {}  {name}{}",
            places.at(class, method.line),
            method.signature()
        );
        for decorator in &method.decorators {
            line += &format!(" @{}", decorator.name);
        }
        if class.source_of(method).contains("super(") {
            line += ", calls super()";
        }
        if let Some(words) = &method.deprecation {
            line += &format!(": {words}");
        }
        lines.push(line);
    }
    lines
}

fn no_such_member<'a>(
    scope: &Scope<'a>,
    model: &Model<'a>,
    name: &str,
    others: &[&str],
) -> Refusal {
    let has_it = |other: &&&str| {
        let module = scope.library().load(other, Depth::Outline);
        let mut definitions = module.into_iter().flat_map(|module| &module.definitions);
        definitions.any(|one| {
            one.model == model.name
                && (one.class.fields.contains_key(name) || one.class.methods.contains_key(name))
        })
    };
    let advice = changes::instead(
        Subject::Field,
        &format!("{}.{name}", model.name),
        scope.version,
    )
    .or_else(|| changes::instead(Subject::Method, name, scope.version));
    let advice = advice.unwrap_or_else(|| {
        let providers: Vec<_> = others.iter().filter(has_it).collect();
        if !providers.is_empty() {
            return format!(
                "It comes with {}. Name that module in `with`.",
                text::list(providers, 8)
            );
        }
        let methods = scope
            .lookup_order(model)
            .flat_map(|class| class.methods.keys());
        let names = methods
            .map(|other| &**other)
            .chain(scope.field_names(model));
        format!(
            "Ask for {} to see all that it has.{}",
            model.name,
            did_you_mean(name, names)
        )
    });
    Refusal(format!(
        "{} has no field and no method {} here. {advice}",
        model.name,
        quote(name, 80)
    ))
}
