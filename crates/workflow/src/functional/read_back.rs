//! After the calls: does Odoo hold what the operations asked for?

use std::collections::BTreeSet;
use std::ops::Range;

use odoo_client::condition::Condition;
use odoo_client::{Fault, Object};
use sdd_base::digest::Digest;
use sdd_base::text;

use super::batch::{Batch, Verb};
use super::change::{Change, Step};
use super::diff::Differ;
use super::run::Records;
use super::{Work, compare, words};
use crate::data::image::Images;
use crate::error::Result;

#[derive(Default)]
pub struct Seen {
    pub ids: Vec<i64>,
    /// What is not as the operation asked.
    pub wrong: Option<String>,
    /// The fields that Odoo keeps in a form of its own, each with that form.
    pub restated: BTreeSet<String>,
    pub kept: Vec<Digest>,
}

/// Why the condition fails, if it does.
pub fn broken(
    work: &Work,
    model: &str,
    condition: Option<&Condition>,
    context: &Object,
) -> Result<Option<String>, Fault> {
    let Some(condition) = condition else {
        return Ok(None);
    };
    let seen = condition.evaluate(&work.client, model, context)?;
    Ok((!seen.holds).then(|| format!("expected {condition}, and found {}", seen.found)))
}

/// `sent` has the steps of the operations in `range`, as they were before the calls.
pub fn check(
    work: &Work,
    images: &Images,
    batch: &Batch,
    known: &Records,
    range: Range<usize>,
    sent: &[Step],
) -> Result<Vec<Seen>> {
    let mut differ = Differ::new(work, images, batch, known, range.clone(), true)?;
    let mut all = Vec::new();
    for (index, sent) in range.zip(sent) {
        let op = &batch.operations[index];
        let mut left = differ.step(index)?;
        let mut seen = Seen {
            ids: if op.verb() == Verb::Unlink {
                sent.ids.clone()
            } else {
                left.ids.clone()
            },
            ..Seen::default()
        };
        for change in &mut left.changes {
            let Change::Update {
                id,
                from: found,
                to,
            } = change
            else {
                continue;
            };
            let fields = images.fields(&op.model)?;
            let before = sent.changes.iter().find_map(|change| match change {
                Change::Update {
                    id: other, from, ..
                } if other == id => Some(from),
                _ => None,
            });
            to.retain(|name, wanted| {
                let old = before.and_then(|before| before.get(name));
                let is_restated =
                    compare::is_restated(name, &fields.by_name[name], wanted, old, &found[name]);
                if is_restated {
                    seen.kept
                        .push(compare::kept(*id, name, wanted, found.get(name)));
                    let shown = crate::data::report::masked(&op.model, found, found);
                    let is_identity =
                        op.xml_id.is_none() && op.identity.iter().any(|part| part.field == *name);
                    let advice = if is_identity {
                        " (so its identity will not find it: give that form, or an xmlId)"
                    } else {
                        ""
                    };
                    let words = format!(
                        "{name} as {}{advice}",
                        text::clip(&shown[name].to_string(), 80)
                    );
                    seen.restated
                        .extend((!odoo_client::is_secret_name(name)).then_some(words));
                }
                !is_restated
            });
        }
        // A business method is judged by its postcondition alone.
        left.changes.retain(|change| {
            !matches!(change, Change::Run { .. })
                && !matches!(change, Change::Update { to, .. } if to.is_empty())
        });
        if !left.changes.is_empty() {
            seen.wrong = Some(format!(
                "Odoo does not hold what was asked. Still to do: {}",
                text::clip(&words::of_one(images, op, left)?, 600)
            ));
        }
        all.push(seen);
    }
    Ok(all)
}
