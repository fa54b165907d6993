//! Data changes in words. Values are masked here, and nowhere before.

use std::collections::BTreeMap;

use odoo_client::{Object, reads};
use sdd_base::text;
use serde_json::Value;

use super::image::source_text;
use super::mutation::{Action, Mutation};
use super::preimage::Preimage;
use crate::checkpoint::journal::{Effect, Entry, Outcome, State};
use crate::context::Context;
use crate::error::Result;

/// A longer account goes in a file that the question names.
const QUESTION_CHARS: usize = 900;
const VALUE_CHARS: usize = 200;

/// `known` supplies what masking may need to know of the record, such as a parameter's key.
pub fn masked(model: &str, values: &Object, known: &Object) -> Object {
    let mut all: Object = known
        .get_key_value("key")
        .into_iter()
        .chain(values)
        .map(|(name, value)| (name.clone(), source_text(value).clone()))
        .collect();
    reads::mask(model, &mut all);
    all.retain(|name, _| values.contains_key(name));
    for value in all.values_mut() {
        if let Some(content) = value.as_str().filter(|text| {
            text.len() > VALUE_CHARS && text::regex!("^[A-Za-z0-9+/]+=*$").is_match(text)
        }) {
            *value = format!("(a file of {} bytes)", content.len() / 4 * 3).into();
        }
    }
    all
}

fn show(value: &Value) -> String {
    if value["sha256"].is_string() {
        "(a long value)".to_owned()
    } else {
        text::clip(&value.to_string(), VALUE_CHARS)
    }
}

fn from_to(model: &str, from: &Object, to: &Object, limit: usize) -> String {
    let (old, new) = (masked(model, from, from), masked(model, to, from));
    let change = |(name, value): (&String, &Value)| match old.get(name) {
        Some(_)
            if from[name]["terms"] != to[name]["terms"]
                && from[name]["text"] == to[name]["text"] =>
        {
            format!("the translations of {name}")
        }
        Some(old) if from[name] == to[name] => format!("{name} {} (unchanged)", show(old)),
        Some(old) if old != "" => format!(
            "{name} from {} to {}",
            show(old),
            text::clip(&show_whole(value), limit)
        ),
        _ => format!("{name} to {}", text::clip(&show_whole(value), limit)),
    };
    new.iter().map(change).collect::<Vec<_>>().join(", ")
}

fn show_whole(value: &Value) -> String {
    if value["sha256"].is_string() {
        show(value)
    } else {
        value.to_string()
    }
}

fn named(model: &str, id: i64, values: &Object) -> String {
    let name = ["name", "login", "key"]
        .into_iter()
        .find_map(|key| source_text(values.get(key)?).as_str());
    format!(
        "{model} {id}{}",
        name.map(|name| format!(" ({})", text::quote(name, 60)))
            .unwrap_or_default()
    )
}

fn counted(counts: &BTreeMap<String, usize>) -> String {
    text::list(
        counts.iter().map(|(what, count)| format!("{count} {what}")),
        15,
    )
}

/// What goes with a deletion, and what undo will not bring back.
pub fn consequences(preimage: &Preimage) -> Vec<String> {
    let cascades = (!preimage.cascades.is_empty())
        .then(|| format!("Deleting cascades to: {}.", counted(&preimage.cascades)));
    let cleared = (!preimage.cleared.is_empty())
        .then(|| format!("Deleting clears links in: {}.", counted(&preimage.cleared)));
    cascades
        .into_iter()
        .chain(cleared)
        .chain(
            preimage
                .losses
                .iter()
                .map(|loss| format!("No undo: {loss}.")),
        )
        .collect()
}

/// The exact effect of a call that has not been sent: a summary, then a sentence for each record.
pub fn intended(Mutation { call, action }: &Mutation, preimage: &Preimage) -> Vec<String> {
    let (model, ids) = (call.model.as_str(), call.ids.as_deref().unwrap_or_default());
    let targets = || {
        preimage
            .watched
            .iter()
            .filter(|watched| watched.model == model && ids.contains(&watched.id))
    };
    let new_record =
        |values: &Object| format!("New: {}.", Value::from(masked(model, values, values)));
    let (count, lines): (_, Vec<_>) = match action {
        Action::Create(records) => (records.len(), records.iter().map(new_record).collect()),
        Action::Write(values) => (
            ids.len(),
            targets()
                .map(|watched| {
                    format!(
                        "{}: {}.",
                        named(model, watched.id, &watched.before),
                        from_to(model, &watched.before, values, usize::MAX)
                    )
                })
                .collect(),
        ),
        Action::Unlink => (
            ids.len(),
            targets()
                .map(|watched| format!("Delete {}.", named(model, watched.id, &watched.before)))
                .collect(),
        ),
        Action::Untraced(_) | Action::Import { .. } | Action::Method => {
            let mut arguments: Value = call
                .args
                .iter()
                .map(|(_, value)| value.clone())
                .chain((!call.kwargs.is_empty()).then(|| call.kwargs.clone().into()))
                .collect();
            reads::mask_unnamed(model, &mut arguments);
            let records = (!ids.is_empty()).then(|| format!("Ids: {ids:?}."));
            (
                ids.len(),
                records
                    .into_iter()
                    .chain([format!("Arguments: {arguments}.")])
                    .collect(),
            )
        }
    };
    let mut context = Value::from(call.context.clone());
    reads::mask_within(model, &mut context);
    let context = if call.context.is_empty() {
        String::new()
    } else {
        format!(" Context: {context}.")
    };
    let summary = format!(
        "The call is {model}.{} on {}.{context} {}",
        call.method,
        if count == 0 {
            "the model".to_owned()
        } else {
            text::count(count, "record")
        },
        consequences(preimage).join(" ")
    );
    [vec![summary], lines].concat()
}

/// The sentences as one paragraph, or the first of them and the name of a file that holds all.
pub fn fit_in_question(cx: &Context, mut sentences: Vec<String>) -> Result<String> {
    cx.show_diff(&sentences.join("\n"));
    let whole = sentences.join(" ");
    if whole.chars().count() <= QUESTION_CHARS {
        return Ok(whole);
    }
    let file = cx
        .project
        .keep_proposal(&cx.redactor.known(&(sentences.join("\n") + "\n")), "txt")?;
    // A batch's other operations must not push a deletion out of sight.
    sentences.sort_by_key(|sentence| {
        sentence.starts_with('[') && !text::regex!(r"^\[\d+\] Delete ").is_match(sentence)
    });
    Ok(format!(
        "{} All of it is in {file}.",
        text::clip(&cx.redactor.known(&sentences.join(" ")), QUESTION_CHARS)
    ))
}

fn effect_line(effect: &Effect) -> String {
    match effect {
        Effect::Updated {
            model,
            id,
            before,
            after: Some(after),
        } => {
            format!(
                "changed {model} {id}: {}",
                from_to(model, before, after, VALUE_CHARS)
            )
        }
        Effect::Updated {
            model,
            id,
            before,
            after: None,
        } => {
            format!(
                "changed {model} {id}: {}",
                text::list(before.keys().filter(|name| *name != "id"), 12)
            )
        }
        Effect::Deleted {
            model, id, before, ..
        } => format!("deleted {}", named(model, *id, before)),
        Effect::Created { records } => {
            format!(
                "created {}",
                text::list(
                    records
                        .iter()
                        .map(|born| named(&born.model, born.id, &born.after)),
                    8
                )
            )
        }
    }
}

/// What a call was seen to do, for its result.
pub fn done(outcome: &Outcome) -> Vec<String> {
    let Some(effects) = &outcome.effects else {
        return vec![
            "The records could not be read back, so undo will look at them itself.".to_owned(),
        ];
    };
    let mut lines: Vec<_> = effects
        .iter()
        .take(10)
        .map(|effect| text::clip(&effect_line(effect), 400))
        .collect();
    lines.extend(
        (effects.len() > 10).then(|| format!("and {} more, all journaled", effects.len() - 10)),
    );
    lines.extend(
        outcome
            .losses
            .iter()
            .map(|loss| format!("No undo: {loss}.")),
    );
    lines
}

/// One journal entry in a line, of at most `limit` effects.
pub fn entry_line(entry: &Entry, limit: usize) -> String {
    let Entry {
        intent, outcome, ..
    } = entry;
    let effects: Vec<_> = outcome.effects.iter().flatten().map(effect_line).collect();
    let what = match (outcome.state, &outcome.effects) {
        (State::Unknown, None) => "OUTCOME UNKNOWN; undo looks at the records first".to_owned(),
        (_, None) => "done, but not read back".to_owned(),
        _ if effects.is_empty() && intent.losses.is_empty() => "changed nothing".to_owned(),
        _ if effects.len() > limit => format!(
            "{}; and {} more",
            effects[..limit].join("; "),
            effects.len() - limit
        ),
        _ => effects.join("; "),
    };
    let losses: String = intent
        .losses
        .iter()
        .chain(&outcome.losses)
        .map(|loss| format!(" [no undo: {loss}]"))
        .collect();
    format!("{}: {what}{losses}", call_line(entry))
}

/// The call, without any value.
pub fn call_line(
    Entry {
        intent, outcome, ..
    }: &Entry,
) -> String {
    let ids: Vec<_> = if outcome.created_ids.is_empty() {
        &intent.ids
    } else {
        &outcome.created_ids
    }
    .iter()
    .collect();
    let ids = if ids.is_empty() {
        String::new()
    } else {
        format!(" ids {}", text::list(ids, 10))
    };
    format!(
        "{} {}.{}{ids} (db {})",
        intent.ts,
        intent.model,
        intent.method,
        intent.db.as_deref().unwrap_or("not recorded")
    )
}
