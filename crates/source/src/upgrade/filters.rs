//! Users' saved filters that name a field that goes.

use sdd_base::text;
use serde::Deserialize;

use super::effect::{Effect, Kind, Weight};
use super::sides::{Gone, Sides};
use super::stored::{self, FIELDS, Row};
use crate::addons::NoAnswer;

#[derive(Deserialize)]
struct Filter {
    name: String,
    model_id: String,
    #[serde(deserialize_with = "stored::text")]
    domain: String,
    #[serde(deserialize_with = "stored::text")]
    context: String,
}

impl Row for Filter {
    const MODEL: &str = "ir.filters";
    const COLUMNS: &[&str] = &["name", "model_id", "domain", "context"];
}

pub fn compare(sides: &Sides, gone: &Gone, effects: &mut Vec<Effect>) -> Result<(), NoAnswer> {
    let filters = Filter::with(
        sides.server,
        "model_id",
        gone.fields.iter().map(|field| &*field.model),
    )?;
    for field in &gone.fields {
        let uses_it = |filter: &&Filter| {
            let mut strings = filter
                .domain
                .split(['"', '\''])
                .chain(filter.context.split(['"', '\'']));
            filter.model_id == field.model
                && strings.any(|string| string.split(['.', ':']).next() == Some(&field.name))
        };
        let names: Vec<_> = filters
            .iter()
            .filter(uses_it)
            .map(|filter| text::quote(&filter.name, 60))
            .collect();
        if !names.is_empty() {
            let path = field.path();
            let words = format!(
                "These saved filters use the removed field {path}, and will fail: {}.",
                text::list(names, 8)
            );
            let module = sides.stored.owner(FIELDS, field.id);
            effects.push(
                Effect::new(module, Kind::StaleFilter, &path, words).weighing(Weight::Warning),
            );
        }
    }
    Ok(())
}
