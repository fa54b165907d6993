//! What a real upgrade has lost, from a count of a copy before and after it.

use std::collections::BTreeSet;

use odoo_client::companion::{Census, Tally};
use sdd_base::text;

const MODEL: &str = "model";
const SEQUENCE: &str = "sequence";

/// Each has a sentence for a model, a field or a sequence.
#[derive(Default)]
pub struct Difference {
    pub lost: Vec<String>,
    /// Values that have moved, or that a script or a data file has rewritten.
    pub other: Vec<String>,
}

pub fn compare(before: &Census, after: &Census) -> Difference {
    let mut difference = Difference::default();
    let count_after = |name: &str| after.get(name).map_or(0, |tally| tally.count);
    let mut heirs = BTreeSet::new();
    for (name, old) in before {
        let (had, left) = (old.count, count_after(name));
        if left >= had {
            difference.note_rewriting(name, old, &after[name]);
        } else if old.kind == SEQUENCE {
            difference.lost.push(format!(
                "The sequence {name} was at {had}, and is at {left}."
            ));
        } else if old.kind == MODEL {
            difference.lost.push(format!(
                "{name} had {}, and has {left}.",
                text::count(had as usize, "record")
            ));
        } else if let Some(heir) = heirs_of(old, before, after).find(|heir| heirs.insert(*heir)) {
            difference
                .other
                .push(format!("The values of {name} ({had}) are now in {heir}."));
        } else if !went_with_records(old, left, before, after) {
            let had = text::count(had as usize, "value");
            difference.lost.push(format!(
                "{name} had {had}, and has {left}.{}",
                gains(old, before, after)
            ));
        }
    }
    difference
}

impl Difference {
    fn note_rewriting(&mut self, name: &str, old: &Tally, new: &Tally) {
        if old.count != new.count || old.checksum == new.checksum {
            return;
        }
        if old.kind == new.kind {
            self.other
                .push(format!("Some values of {name} were rewritten."));
        } else {
            self.lost.push(format!(
                "Some values of {name} changed when it went from {} to {}.",
                old.kind, new.kind
            ));
        }
    }
}

/// The records are named already.
fn went_with_records(field: &Tally, left: u64, before: &Census, after: &Census) -> bool {
    let records = |census: &Census| census.get(&field.model).map_or(0, |tally| tally.count);
    let deleted = records(before).saturating_sub(records(after));
    records(after) == 0 || (deleted > 0 && left > 0 && field.count - left <= deleted)
}

/// The fields of the same model that have just these values now, and did not have them before.
fn heirs_of<'c>(
    old: &Tally,
    before: &Census,
    after: &'c Census,
) -> impl Iterator<Item = &'c String> {
    let has_them = |tally: &Tally| {
        (&tally.model, tally.count, tally.checksum) == (&old.model, old.count, old.checksum)
    };
    let heirs = after
        .iter()
        .filter(move |(name, new)| has_them(new) && !before.get(*name).is_some_and(has_them));
    heirs.map(|(name, _)| name)
}

/// A script may have converted the values on their way to another field.
fn gains(old: &Tally, before: &Census, after: &Census) -> String {
    let new = after
        .iter()
        .filter(|(name, new)| new.model == old.model && !before.contains_key(*name));
    let new: Vec<_> = new
        .map(|(name, tally)| format!("{name} ({})", tally.count))
        .collect();
    if new.is_empty() {
        return String::new();
    }
    format!(
        " These fields had no values, and now have other ones: {}.",
        text::list(new, 5)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each entry is a name, a kind, a count and a checksum.
    fn census(entries: &[(&str, &str, u64, i64)]) -> Census {
        let entry = |&(name, kind, count, checksum): &(&str, &str, u64, i64)| {
            let model = name.split('.').next().unwrap().to_owned();
            (
                name.to_owned(),
                Tally {
                    kind: kind.to_owned(),
                    model,
                    count,
                    checksum,
                },
            )
        };
        entries.iter().map(entry).collect()
    }

    #[test]
    fn equal_values_in_another_model_are_no_move() {
        let models = [("book", MODEL, 2, 0), ("shelf", MODEL, 2, 0)];
        let before = [("book.code", "char", 2, 7), ("shelf.code", "char", 2, 7)];
        let after = [("book.isbn", "char", 2, 7)];
        let found = compare(
            &census(&[&models[..], &before].concat()),
            &census(&[&models[..], &after].concat()),
        );
        assert_eq!(
            found.other,
            ["The values of book.code (2) are now in book.isbn."]
        );
        assert_eq!(found.lost, ["shelf.code had 2 values, and has 0."]);
    }

    #[test]
    fn rounded_values_and_a_sequence_that_goes_back_are_lost() {
        let before = census(&[
            ("book.size", "float", 2, 7),
            ("book.name", "char", 2, 1),
            ("orders", SEQUENCE, 500, 0),
        ]);
        let after = census(&[
            ("book.size", "integer", 2, 8),
            ("book.name", "char", 2, 2),
            ("orders", SEQUENCE, 1, 0),
        ]);
        let found = compare(&before, &after);
        let lost = [
            "Some values of book.size changed when it went from float to integer.",
            "The sequence orders was at 500, and is at 1.",
        ];
        assert_eq!(found.lost, lost);
        assert_eq!(found.other, ["Some values of book.name were rewritten."]);
    }
}
