//! The part of the runbook that says how a person repeats one batch by hand.

use std::collections::BTreeSet;

use odoo_client::{Call, Client, Fault, Object, menus};
use sdd_base::text;
use serde_json::{Value, json};

use crate::functional::batch::{Batch, Operation, Verb};
use crate::functional::run::Record;
use crate::pipeline::documents::page::literal;

const UNVERIFIED: &str = "MENU PATH NOT VERIFIED";
const MENUS_SHOWN: usize = 3;
const ROLES_SHOWN: usize = 4;

/// A batch that has changed Odoo.
pub struct Applied<'a> {
    pub batch: &'a Batch,
    /// Of its operations that were applied and not taken back, on any target.
    pub records: Vec<&'a Record>,
}

impl Applied<'_> {
    /// The newest record of the operation, preferring one that changed something.
    fn record_of(&self, index: usize) -> Option<&Record> {
        let own = self
            .records
            .iter()
            .copied()
            .filter(|record| record.index == index);
        own.max_by_key(|record| (!record.lines.is_empty(), &record.result_at))
    }
}

pub fn render(applied: &Applied, client: Option<&Client>) -> String {
    let batch = applied.batch;
    let mut page = format!(
        "\n### {}: {}\n\nCompany: {}.\n",
        literal(&batch.id),
        literal(&batch.title),
        literal(&companies(applied, client))
    );
    let mut last_model = "";
    for (index, op) in batch.operations.iter().enumerate() {
        if op.verb() == Verb::Read {
            continue;
        }
        let Some(record) = applied.record_of(index) else {
            continue;
        };
        if op.model != last_model {
            page += &menu_and_role(&op.model, client);
            last_model = &op.model;
        }
        page += &step(index + 1, op, record);
    }
    if !batch.manual_steps.is_empty() {
        page += "\nThen, by hand:\n\n";
        for step in &batch.manual_steps {
            page += &format!("- {}\n", literal(step));
        }
    }
    page
}

fn companies(applied: &Applied, client: Option<&Client>) -> String {
    let rows = client.and_then(|client| read_companies(client, &applied.records));
    if applied.batch.companies.is_empty() {
        return "the one that the user starts in".to_owned();
    }
    match rows {
        Some(rows) if !rows.is_empty() => {
            text::list(rows.iter().filter_map(|row| row["name"].as_str()), 20)
        }
        _ => text::list(&applied.batch.companies, 20),
    }
}

/// `None` if a record is of another target, where the same ids mean other companies.
fn read_companies(client: &Client, records: &[&Record]) -> Option<Vec<Value>> {
    let target = client.target().fingerprint();
    if !records.iter().all(|record| record.is_on(target)) {
        return None;
    }
    let ids: BTreeSet<_> = records
        .iter()
        .flat_map(|record| &record.companies)
        .collect();
    let call = Call::search_read("res.company", json!([["id", "in", ids]]), &["name"]);
    client.fetch(&call).ok()
}

fn menu_and_role(model: &str, client: Option<&Client>) -> String {
    let menu = client
        .and_then(|client| alternatives(menus::paths(client, model, &Object::new()), MENUS_SHOWN))
        .unwrap_or_else(|| format!("{UNVERIFIED} (model {model})"));
    let role = client
        .and_then(|client| alternatives(menus::writers(client, model, &Object::new()), ROLES_SHOWN))
        .unwrap_or_else(|| format!("a user who may change {model}"));
    format!("\nMenu: {}. Role: {}.\n\n", literal(&menu), literal(&role))
}

/// The first few as "a, or b". `None` if the server gave none.
fn alternatives(answer: Result<Vec<String>, Fault>, limit: usize) -> Option<String> {
    let mut all = answer.ok()?;
    if all.is_empty() {
        return None;
    }
    all.truncate(limit);
    Some(all.join(", or "))
}

/// One item of the numbered list, with its details in a list below it.
fn step(number: usize, op: &Operation, record: &Record) -> String {
    let mut details = Vec::new();
    if op.verb() == Verb::Import {
        details.push(
            "In the list view, choose Import records, upload the file, match the columns, press \
             Test, then Import.",
        );
    }
    if record.lines.is_empty() {
        details.push("Nothing had to change here.");
    }
    details.extend(record.lines.iter().map(String::as_str));
    let expected = format!("Expected: {}.", expected_result(op, record));
    details.push(&expected);

    let marker = format!("{number}. ");
    let indent = " ".repeat(marker.len());
    let mut step = format!("{marker}{}\n", literal(&op.intent));
    for detail in details {
        step += &format!("{indent}- {}\n", literal(detail));
    }
    step
}

fn expected_result(op: &Operation, record: &Record) -> String {
    let result = match op.verb() {
        Verb::Import => &format!(
            "{} created and {} updated",
            text::count(record.import.created, "record"),
            record.import.updated
        ),
        Verb::Unlink => "a search no longer finds it",
        Verb::Install => "Apps shows it as installed",
        Verb::Method => "Odoo accepts it",
        _ => "after saving and opening it again, the form shows these values",
    };
    match &op.postcondition {
        Some(condition) => format!("{result}, and there is {condition}"),
        None => result.to_owned(),
    }
}
