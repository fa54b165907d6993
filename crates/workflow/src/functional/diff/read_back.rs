//! After the calls: does Odoo hold what the operations asked for?

use std::collections::BTreeSet;
use std::mem;
use std::ops::Range;

use odoo_client::{Fault, Object, is_secret_name};
use sdd_base::digest::Digest;
use sdd_base::text;

use super::differ::Differ;
use super::input::{DiffInput, KnownIds};
use super::words;
use crate::data::image::Images;
use crate::data::report::masked;
use crate::error::Result;
use crate::functional::batch::{Operation, Verb};
use crate::functional::change::kept_forms::{self, Written};
use crate::functional::change::{Change, ConditionKind, Step};
use crate::functional::work::Work;

/// What Odoo shows of one operation after it was sent.
#[derive(Default)]
pub struct ReadBack {
    pub ids: Vec<i64>,
    /// What is not as the operation asked.
    pub mismatch: Option<String>,
    /// The fields that Odoo keeps in a form of its own, each with that form, in words.
    pub kept_forms: BTreeSet<String>,
    /// The same for the run, so that later diffs accept those forms.
    pub kept_digests: Vec<Digest>,
}

/// Why the step's condition fails, if it has one that does.
pub fn why_condition_fails(
    work: &Work,
    op: &Operation,
    step: &Step,
    kind: ConditionKind,
) -> Result<Option<String>, Fault> {
    let Some(condition) = step.condition(kind) else {
        return Ok(None);
    };
    let seen = condition.evaluate(&work.client, &op.model, &step.context)?;
    Ok((!seen.holds).then(|| format!("expected {condition}, and found {}", seen.found)))
}

/// Compares the operations in `range` again. `sent` has their steps from before the calls.
pub fn check(input: DiffInput, range: Range<usize>, sent: &[Step]) -> Result<Vec<ReadBack>> {
    let mut differ = Differ::new(input, range.clone(), KnownIds::Trusted)?;
    let mut all = Vec::new();
    for (index, sent) in range.zip(sent) {
        let left = differ.step(index)?;
        let op = &input.batch.operations[index];
        all.push(judge(input.images, op, sent, left)?);
    }
    Ok(all)
}

/// `left` is what the operation would still do. Each such change is a mismatch, unless it is only
/// Odoo's own form of a value.
fn judge(images: &Images, op: &Operation, sent: &Step, mut left: Step) -> Result<ReadBack> {
    // Deleted records are no longer found.
    let reached = if op.verb() == Verb::Unlink {
        sent
    } else {
        &left
    };
    let mut read_back = ReadBack {
        ids: reached.ids.clone(),
        ..ReadBack::default()
    };
    for change in &mut left.changes {
        if let Change::Update { id, from, to } = change {
            let record = Written {
                images,
                model: &op.model,
                id: *id,
                before: old_values(sent, *id),
                found: from,
            };
            read_back.accept_odoos_forms(op, &record, to)?;
        }
    }
    left.changes.retain(|change| match change {
        // A business method is judged by its postcondition alone.
        Change::Run { .. } => false,
        Change::Update { to, .. } => !to.is_empty(),
        _ => true,
    });
    if !left.is_already_so() {
        let still_to_do = words::describe_step(images, op, &left)?;
        read_back.mismatch = Some(format!(
            "Odoo does not hold what was asked. Still to do: {}",
            text::clip(&still_to_do, 600)
        ));
    }
    Ok(read_back)
}

impl ReadBack {
    /// Takes the fields that Odoo keeps in a form of its own out of `differing`, and notes them.
    fn accept_odoos_forms(
        &mut self,
        op: &Operation,
        record: &Written,
        differing: &mut Object,
    ) -> Result<()> {
        for (name, wanted) in mem::take(differing) {
            if !record.has_odoos_form(&name, &wanted)? {
                differing.insert(name, wanted);
                continue;
            }
            let digest = kept_forms::digest(record.id, &name, &wanted, record.found.get(&name));
            self.kept_digests.push(digest);
            if !is_secret_name(&name) {
                self.kept_forms
                    .insert(describe_kept_form(op, &name, record.found));
            }
        }
        Ok(())
    }
}

fn old_values(sent: &Step, record_id: i64) -> Option<&Object> {
    sent.changes.iter().find_map(|change| match change {
        Change::Update { id, from, .. } if *id == record_id => Some(from),
        _ => None,
    })
}

fn describe_kept_form(op: &Operation, name: &str, found: &Object) -> String {
    let shown = masked(&op.model, found, found);
    let form = text::clip(&shown[name].to_string(), 80);
    let finds_the_record = op.xml_id.is_none() && op.identity.iter().any(|part| part.field == name);
    let advice = if finds_the_record {
        " (so its identity will not find it: give that form, or an xmlId)"
    } else {
        ""
    };
    format!("{name} as {form}{advice}")
}
