//! Has the server count the rows that each effect touches, and weighs the effect by that.

use odoo_client::{Client, rolled_back};
use odoo_source::upgrade::{Effect, Kind, Rows, Weight};
use sdd_base::{regex, text};
use serde::Deserialize;
use serde_json::json;

use super::Consequence;
use crate::error::Result;

const COUNT_ROWS: &str = include_str!("../../../../resources/actions/count_rows.py");

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Count {
    Rows(u64),
    /// The error of the query.
    Failed(String),
}

/// The worst come first. An effect that touches no row is left out, or only noted.
pub fn count(client: &Client, effects: Vec<Effect>) -> Result<Vec<Consequence>> {
    let questions: Vec<_> = effects
        .iter()
        .filter_map(|effect| effect.rows.as_ref())
        .collect();
    let mut counts = Vec::new();
    if !questions.is_empty() {
        counts = match rolled_back::fetch(client, COUNT_ROWS, json!(questions)) {
            Ok(counts) => counts,
            Err(fault) if fault.is_unanswered() => return Err(fault.into()),
            Err(refusal) => vec![Count::Failed(refusal.to_string()); questions.len()],
        };
    }
    let mut counts = counts.into_iter();
    let mut consequences = Vec::new();
    for effect in effects {
        let count = effect.rows.as_ref().and_then(|_| counts.next());
        consequences.extend(weigh(effect, count));
    }
    consequences.sort_by_key(|one| one.weight);
    Ok(consequences)
}

fn weigh(effect: Effect, count: Option<Count>) -> Option<Consequence> {
    let mut weight = effect.weight;
    let mut sentences = vec![effect.words];
    let mut rows = None;
    match (count, &effect.rows) {
        (Some(Count::Rows(0)), _) if !is_worth_noting(effect.kind) => return None,
        (Some(Count::Rows(number)), Some(which)) => {
            sentences.push(format!("{}: {number}.", name_of(which)));
            rows = Some(number);
            if number == 0 {
                weight = Weight::Note;
            }
        }
        (Some(Count::Failed(why)), Some(Rows::Altered { .. })) if is_failed_cast(&why) => {
            sentences.push(format!(
                "PostgreSQL cannot convert them, so the upgrade stops: {}.",
                text::clip(&why, 150)
            ));
            weight = Weight::Failure;
        }
        (Some(Count::Failed(why)), _) => {
            sentences.push(format!(
                "The records could not be counted: {}.",
                text::clip(&text::one_line(&why), 150)
            ));
            if effect.kind == Kind::Constraint {
                weight = Weight::Note;
            }
        }
        _ => {}
    }
    let mut rests_on_script = false;
    if let Some(script) = effect.handled_by.filter(|_| weight < Weight::Note) {
        sentences.push(format!(
            "The script {script} appears to deal with it, but has not been run."
        ));
        rests_on_script = weight == Weight::Loss;
        weight = Weight::Note;
    }
    Some(Consequence {
        kind: effect.kind,
        weight,
        module: effect.module,
        subject: effect.subject,
        rows,
        text: sentences.join(" "),
        rests_on_script,
        remedy: effect.remedy,
    })
}

/// A change of the schema is news even if it touches no row.
fn is_worth_noting(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::ModelRemoved
            | Kind::FieldRemoved
            | Kind::FieldNotStored
            | Kind::TypeChanged
            | Kind::ChoiceRemoved
    )
}

/// PostgreSQL's messages may be in any language, so only what is plainly something else is not.
fn is_failed_cast(why: &str) -> bool {
    !regex!(r"timeout|^\w+(Error|Exception)\b").is_match(why)
}

fn name_of(rows: &Rows) -> &'static str {
    match rows {
        Rows::Messages { .. } => "Messages",
        Rows::Filters { .. } => "Filters",
        Rows::Misplaced { .. } => "Files",
        Rows::LeftBehind { .. } | Rows::All { .. } | Rows::Existing { .. } => "Records",
        Rows::Holding { .. } => "Values in it",
        Rows::Altered { .. } => "Values that change",
        Rows::Translated { .. } => "Translated values",
        Rows::Among { .. } => "Records that have it",
        Rows::NotAmong { .. } => "Records with such a value",
        Rows::Empty { .. } => "Records that lack it",
        Rows::Repeated { .. } | Rows::Breaking { .. } => "Records that break it",
        Rows::Linked { .. } | Rows::Blocking { .. } => "Links",
    }
}
