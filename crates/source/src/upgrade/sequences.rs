//! Sequences whose next number the data gives. Unless they are marked `noupdate`, each upgrade
//! sets them back, and Odoo then gives out the same numbers again.

use serde::Deserialize;

use super::effect::{Effect, Kind};
use super::sides::Sides;
use super::stored::Row;
use crate::addons::NoAnswer;
use crate::addons::data::{Given, Record};

#[derive(Deserialize)]
struct Sequence {
    id: i64,
    number_next_actual: i64,
}

impl Row for Sequence {
    const MODEL: &str = "ir.sequence";
    const COLUMNS: &[&str] = &["number_next_actual"];
}

pub fn compare(sides: &Sides, effects: &mut Vec<Effect>) -> Result<(), NoAnswer> {
    let mut written = Vec::new();
    for (_, record) in sides.upgraded.iter().flat_map(|one| one.module.records()) {
        if record.model() == Sequence::MODEL
            && !record.step.is_noupdate
            && let Some(number) = next_number(record)
            && let Some(row) = sides
                .stored
                .xml_ids
                .iter()
                .find(|row| record.step.id.as_deref() == Some(&row.full()))
            && !row.noupdate
        {
            written.push((row, number));
        }
    }
    for sequence in Sequence::with(
        sides.server,
        "id",
        written.iter().map(|(row, _)| row.res_id),
    )? {
        let now = sequence.number_next_actual;
        if let Some((row, number)) = written
            .iter()
            .find(|(row, number)| row.res_id == sequence.id && *number < now)
        {
            let id = row.full();
            let words = format!(
                "The sequence {id} goes back from {now} to {number}, so its numbers will repeat. \
                 To keep it, mark its record noupdate, or leave number_next out."
            );
            effects.push(Effect::new(&row.module, Kind::SequenceReset, &id, words));
        }
    }
    Ok(())
}

fn next_number(record: Record) -> Option<i64> {
    let value = record
        .value("number_next")
        .or_else(|| record.value("number_next_actual"))?;
    match value.given {
        Given::Text(number) | Given::Eval(number) => number.trim().parse().ok(),
        Given::Reference(_) | Given::Other => None,
    }
}
