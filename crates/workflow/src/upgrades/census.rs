//! What a real upgrade has lost, from a count of a copy before and after it.

use odoo_client::companion::{Census, Tally};

#[derive(Default)]
pub struct Difference {
    /// A sentence for each model or field.
    pub lost: Vec<String>,
    pub moved: Vec<String>,
}

pub fn compare(before: &Census, after: &Census) -> Difference {
    let mut difference = Difference::default();
    let count_after = |name: &str| after.get(name).map_or(0, |tally| tally.count);
    let has_shrunk = |name: &str| {
        before
            .get(name)
            .is_some_and(|tally| count_after(name) < tally.count)
    };
    for (name, old) in before.iter().filter(|(name, _)| has_shrunk(name)) {
        let left = count_after(name);
        let is_model = old.checksum == 0;
        if let Some(heir) = heir_of(name, *old, before, after) {
            difference.moved.push(format!(
                "The {} values of {name} are now in {heir}.",
                old.count
            ));
        } else if is_model {
            difference
                .lost
                .push(format!("{name} had {} records, and has {left}.", old.count));
        } else if left == 0 && count_after(model_of(name)) > 0 || !has_shrunk(model_of(name)) {
            // Otherwise the values went with their records, which are named already.
            difference.lost.push(format!(
                "{name} had {} values, and has {left}.{}",
                old.count,
                gains(name, before, after)
            ));
        }
    }
    difference
}

fn model_of(field: &str) -> &str {
    field.rsplit_once('.').map_or(field, |(model, _)| model)
}

/// A field that has just the same values on the same records, and did not have them before.
fn heir_of<'c>(name: &str, old: Tally, before: &Census, after: &'c Census) -> Option<&'c String> {
    let is_heir = |(other, new): &(&String, &Tally)| {
        *other != name && **new == old && before.get(*other) != Some(new)
    };
    let (heir, _) = after.iter().find(is_heir).filter(|_| old.checksum != 0)?;
    Some(heir)
}

/// A script may have converted the values on their way to another field.
fn gains(name: &str, before: &Census, after: &Census) -> String {
    let is_new = |(other, _): &(&String, &Tally)| {
        model_of(other) == model_of(name) && !before.contains_key(*other)
    };
    let new: Vec<_> = after
        .iter()
        .filter(is_new)
        .map(|(other, tally)| format!("{other} ({})", tally.count))
        .collect();
    if new.is_empty() {
        return String::new();
    }
    format!(
        " These fields have other values, and had none: {}.",
        sdd_base::text::list(new, 5)
    )
}
