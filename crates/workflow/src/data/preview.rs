//! The exact effect of a call that has not been sent, in words for the person who approves it.

use odoo_client::{Call, Object, reads};
use sdd_base::text;
use serde_json::Value;

use super::action::Action;
use super::preimage::{Preimage, relatives};
use super::report::{field_changes, holds_time, masked, record_name};
use crate::checkpoint::journal::Watched;

/// A summary, then a sentence for each record.
pub fn sentences(call: &Call, action: &Action, preimage: &Preimage) -> Vec<String> {
    let model = call.model.as_str();
    let ids = call.ids.as_deref().unwrap_or_default();
    let own_records = preimage
        .watched
        .iter()
        .filter(|watched| watched.model == model && ids.contains(&watched.id));
    let details = match action {
        Action::Create(records) => records.iter().map(|new| creation(model, new)).collect(),
        Action::Write(values) => own_records.map(|record| change(record, values)).collect(),
        Action::Unlink => own_records.map(deletion).collect(),
        Action::Untraced(_) | Action::Import { .. } | Action::Method => arguments(call, ids),
    };
    let record_count = match action {
        Action::Create(records) => records.len(),
        _ => ids.len(),
    };
    let mut sentences = vec![summary(call, record_count, preimage)];
    sentences.extend(details);
    sentences
}

fn summary(call: &Call, record_count: usize, preimage: &Preimage) -> String {
    let Call { model, method, .. } = call;
    let subject = match record_count {
        0 => "the model".to_owned(),
        count => text::count(count, "record"),
    };
    let context = context(call);
    let consequences = preimage.consequences.sentences().join(" ");
    format!("The call is {model}.{method} on {subject}.{context} {consequences}")
}

fn context(call: &Call) -> String {
    if call.context.is_empty() {
        return String::new();
    }
    let mut context = Value::from(call.context.clone());
    reads::mask_within(&call.model, &mut context);
    format!(" Context: {context}.")
}

fn creation(model: &str, values: &Object) -> String {
    let shown = Value::from(masked(model, values, values));
    let zone = if holds_time(&shown) {
        ", with times in UTC"
    } else {
        ""
    };
    format!("New: {shown}{zone}.")
}

fn change(record: &Watched, values: &Object) -> String {
    let name = record_name(&record.model, record.id, &record.before);
    let changes = field_changes(&record.model, &record.before, values, usize::MAX);
    let has_address = relatives::ADDRESS
        .iter()
        .any(|field| values.contains_key(*field));
    if record.model == relatives::MODEL && has_address && relatives::shares_address(&record.before)
    {
        return format!("{name}: {changes}. {}", relatives::SHARED_ADDRESS);
    }
    format!("{name}: {changes}.")
}

fn deletion(record: &Watched) -> String {
    let name = record_name(&record.model, record.id, &record.before);
    format!("Delete {name}.")
}

/// For a call whose effect cannot be known: all that it is given.
fn arguments(call: &Call, ids: &[i64]) -> Vec<String> {
    let mut arguments: Vec<_> = call.args.iter().map(|(_, value)| value.clone()).collect();
    if !call.kwargs.is_empty() {
        arguments.push(call.kwargs.clone().into());
    }
    let mut arguments = Value::from(arguments);
    reads::mask_unnamed(&call.model, &mut arguments);
    let mut sentences = Vec::new();
    if !ids.is_empty() {
        sentences.push(format!("Ids: {ids:?}."));
    }
    sentences.push(format!("Arguments: {arguments}."));
    sentences
}
