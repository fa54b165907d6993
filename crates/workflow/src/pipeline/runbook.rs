//! `functional-runbook.md`: how another person repeats, checks and takes back what a spec's batches did.

use std::collections::BTreeSet;
use std::fmt::Write;

use odoo_client::{Call, Client, menus};
use sdd_base::digest::Digest;
use sdd_base::text;
use serde_json::json;

use super::Spec;
use super::closing::RUNBOOK;
use super::handoff::MARKER;
use super::page::{literal, section};
use crate::context::Context;
use crate::error::Result;
use crate::functional::batch::{Batch, Operation, Scope, Verb, Way};
use crate::functional::plan::Plan;
use crate::functional::run::{Record, Run};
use crate::project::Project;
use crate::store::files;

const UNVERIFIED: &str = "MENU PATH NOT VERIFIED";

/// What a runbook rests on, so that one from before the last batch shows as stale.
fn basis(run: &Run) -> String {
    let standing = run
        .ops
        .iter()
        .filter(|record| record.stands() && record.scope != Scope::Discovery);
    let parts = standing
        .map(|record| format!("{} {} {}", record.batch_id, record.index, record.result_at))
        .collect::<BTreeSet<_>>();
    format!("basis {}", Digest::of_parts(parts).short())
}

/// What keeps a spec with batches from DONE.
pub(super) fn gaps(project: &Project, spec: &Spec, runbook: &str) -> Result<Vec<String>> {
    let run = Run::load(project, &spec.id)?;
    let is_generated = runbook.contains(MARKER);
    let gaps = [
        (
            run.unsettled().next().is_some() || run.action.is_some(),
            "a batch has an unknown outcome: call odoo_functional operation=reconcile",
        ),
        (
            run.has_batches() && !run.verified.as_ref().is_some_and(|verified| verified.holds),
            "the batches are not verified as they stand: call odoo_functional operation=verify",
        ),
        (
            run.has_batches()
                && (runbook.is_empty() || (is_generated && !runbook.contains(&basis(&run)))),
            "functional-runbook.md is missing, or older than the last batch: call sdd_handoff",
        ),
    ];
    Ok(gaps
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, gap)| gap.to_owned())
        .collect())
}

/// Writes the runbook, unless someone has written their own. Says what it did.
pub fn write(cx: &Context, spec: &Spec) -> Result<Option<String>> {
    let (project, path) = (&cx.project, spec.dir.join(RUNBOOK));
    let plan = Plan::load(project, &spec.id)?;
    if plan.is_none() && spec.state.mode() != super::Mode::Functional {
        return Ok(None);
    }
    if files::read_text(&path)?.is_some_and(|old| !old.contains(MARKER)) {
        return Ok(Some(format!(
            "{} was not written by the plugin, and is left as it is.",
            project.show(&path)
        )));
    }
    let page = render(
        spec,
        &plan.map(|plan| plan.all()).unwrap_or_default(),
        &Run::load(project, &spec.id)?,
        cx.client().ok().as_ref(),
    );
    project
        .trust
        .write(&project.lock()?, &path, &cx.redactor.known(&page))?;
    let gap = if page.contains("NOT DECLARED") {
        " It has parts that are NOT DECLARED, which DONE does not accept."
    } else {
        ""
    };
    Ok(Some(format!("Wrote {}.{gap}", project.show(&path))))
}

fn render(spec: &Spec, batches: &[Batch], run: &Run, client: Option<&Client>) -> String {
    let records = |batch: &Batch| -> Vec<&Record> {
        run.ops
            .iter()
            .filter(|record| record.batch_id == batch.id && record.stands() && !record.is_replaced)
            .collect()
    };
    let mut applied: Vec<_> = batches
        .iter()
        .filter(|batch| !batch.is_read_only() && batch.scope != Scope::Compensate)
        .map(|batch| (batch, records(batch)))
        .collect();
    applied.retain(|(_, records)| !records.is_empty());
    applied.sort_by_key(|(_, records)| records.iter().map(|record| record.result_at.clone()).min());
    let or_undeclared = |lines: Vec<String>, why: &str| {
        if lines.is_empty() {
            vec![format!("NOT DECLARED: {why}")]
        } else {
            lines
        }
    };
    let mut page = format!(
        "# Runbook: {}\n\n<!-- {MARKER}, {}. Remove this line to keep your own edits. -->\n",
        literal(&spec.id),
        basis(run)
    );

    let overview = applied.iter().map(|(batch, records)| {
        let targets: BTreeSet<_> = records.iter().map(|record| &record.target_name).collect();
        let done: BTreeSet<_> = records.iter().map(|record| record.index).collect();
        format!(
            "{}{}: {}. {} of {} applied on {}, by {}. Criteria: {}.",
            if batch.high_risk { "HIGH RISK. " } else { "" },
            batch.id,
            batch.title,
            done.len(),
            text::count(batch.operations.len(), "operation"),
            text::list(targets, 5),
            records
                .iter()
                .map(|record| record.result_at.as_str())
                .max()
                .unwrap_or_default(),
            text::list(&batch.acceptance, 30)
        )
    });
    section(
        &mut page,
        "Batches applied",
        or_undeclared(overview.collect(), "no batch is applied."),
    );

    page += "\n## Procedures\n";
    page += if applied.is_empty() {
        "\nNOT DECLARED: no batch is applied.\n"
    } else {
        ""
    };
    applied
        .iter()
        .for_each(|(batch, records)| procedure(&mut page, batch, records, client));

    let verified = run.verified.iter().flat_map(|verified| {
        [format!(
            "Read back from {} at {}.",
            verified.target, verified.at
        )]
        .into_iter()
        .chain(verified.lines.clone())
    });
    let mut evidence = or_undeclared(
        verified.collect(),
        "odoo_functional operation=verify has not run since the last change.",
    );
    evidence.push(format!(
        "To check again, call odoo_functional operation=verify spec_id={}, or open each menu above and compare.",
        spec.id
    ));
    section(&mut page, "Verification evidence", evidence);

    let whole = (!applied.is_empty()).then(|| {
        format!("To take everything back, call odoo_functional operation=compensate spec_id={}, then approve and apply that batch. By hand, go in this order:", spec.id)
    });
    let each = applied.iter().rev().flat_map(|(batch, _)| recovery(batch));
    section(
        &mut page,
        "Recovery",
        or_undeclared(
            whole.into_iter().chain(each).collect(),
            "no batch is applied.",
        ),
    );
    page
}

fn companies(batch: &Batch, records: &[&Record], client: Option<&Client>) -> String {
    let ids = records
        .iter()
        .flat_map(|record| &record.companies)
        .collect::<BTreeSet<_>>();
    let is_here = |client: &&Client| {
        records
            .iter()
            .all(|record| record.is_on(client.target().fingerprint()))
    };
    let call = Call::search_read("res.company", json!([["id", "in", ids]]), &["name"]);
    match client
        .filter(is_here)
        .and_then(|client| client.fetch::<Vec<serde_json::Value>>(&call).ok())
    {
        _ if batch.companies.is_empty() => "the one that the user starts in".to_owned(),
        Some(rows) if !rows.is_empty() => {
            text::list(rows.iter().filter_map(|row| row["name"].as_str()), 20)
        }
        _ => text::list(&batch.companies, 20),
    }
}

fn procedure(page: &mut String, batch: &Batch, records: &[&Record], client: Option<&Client>) {
    let _ = write!(
        page,
        "\n### {}: {}\n\nCompany: {}.\n",
        literal(&batch.id),
        literal(&batch.title),
        literal(&companies(batch, records, client))
    );
    let mut model = "";
    for (index, op) in batch
        .operations
        .iter()
        .enumerate()
        .filter(|(_, op)| op.verb() != Verb::Read)
    {
        let Some(record) = records
            .iter()
            .filter(|record| record.index == index)
            .max_by_key(|record| (!record.lines.is_empty(), &record.result_at))
        else {
            continue;
        };
        if std::mem::replace(&mut model, &op.model) != op.model {
            let found = |ask: fn(&Client, &str) -> Result<Vec<String>, _>| {
                client
                    .and_then(|client| ask(client, model).ok())
                    .filter(|all| !all.is_empty())
            };
            let menu = found(menus::paths)
                .map_or(format!("{UNVERIFIED} (model {model})"), |paths| {
                    paths[..paths.len().min(3)].join(", or ")
                });
            let role = found(menus::writers)
                .map_or(format!("a user who may change {model}"), |groups| {
                    groups[..groups.len().min(4)].join(", or ")
                });
            let _ = write!(
                page,
                "\nMenu: {}. Role: {}.\n\n",
                literal(&menu),
                literal(&role)
            );
        }
        let _ = writeln!(page, "{}. {}", index + 1, literal(&op.intent));
        let by_hand = (op.verb() == Verb::Import).then(|| {
            "In the list view, choose Import records, upload the file, match the columns, press Test, then Import."
                .to_owned()
        });
        let nothing = record
            .lines
            .is_empty()
            .then(|| "Nothing had to change here.".to_owned());
        for line in by_hand
            .iter()
            .chain(&nothing)
            .chain(&record.lines)
            .chain([&format!("Expected: {}.", expected(op, record))])
        {
            let _ = writeln!(
                page,
                "{:width$}- {}",
                "",
                literal(line),
                width = (index + 1).to_string().len() + 2
            );
        }
    }
    if !batch.manual_steps.is_empty() {
        *page += "\nThen, by hand:\n\n";
        page.extend(
            batch
                .manual_steps
                .iter()
                .map(|step| format!("- {}\n", literal(step))),
        );
    }
}

fn expected(op: &Operation, record: &Record) -> String {
    let own = match op.verb() {
        Verb::Import => {
            format!(
                "{} created and {} updated",
                text::count(record.import.created, "record"),
                record.import.updated
            )
        }
        Verb::Unlink => "a search no longer finds it".to_owned(),
        Verb::Install => "Apps shows it as installed".to_owned(),
        Verb::Method => "Odoo accepts it".to_owned(),
        _ => "after saving and opening it again, the form shows these values".to_owned(),
    };
    op.postcondition.as_ref().map_or(own.clone(), |condition| {
        format!("{own}, and there is {condition}")
    })
}

/// Newest first. Operations that are taken back alike share a line.
fn recovery(batch: &Batch) -> Vec<String> {
    let way = |op: &Operation| {
        let declared = op
            .recovery
            .as_ref()
            .map(|recovery| (recovery.kind, recovery.note.trim()))
            .unwrap_or((Way::Manual, ""));
        let own = match (op.verb(), declared) {
            (Verb::Install | Verb::Method, (Way::None, _)) => "it cannot be taken back",
            (Verb::Install, _) => {
                "the plugin leaves the app installed; uninstalling it in Apps deletes its data"
            }
            (Verb::Method, (_, "")) => {
                "NOT DECLARED: plan the batch again with a recovery note, and apply it"
            }
            (Verb::Method, _) => "the plugin cannot undo it",
            (Verb::Create | Verb::Import, _) => {
                "delete or archive the new records, and put back the old values of any that existed"
            }
            (Verb::Unlink, _) => "create the records again",
            _ => "put back the old values that the procedure gives",
        };
        format!("({}): {own}. {}", op.model, declared.1)
    };
    let steps: Vec<_> = batch
        .operations
        .iter()
        .zip(1..)
        .filter(|(op, _)| op.verb() != Verb::Read)
        .map(|(op, number)| (number, way(op)))
        .collect();
    let line = |alike: &[(i32, String)]| {
        let numbers = if let [(first, _), .., (last, _)] = alike {
            format!("steps {last} to {first}")
        } else {
            format!("step {}", alike[0].0)
        };
        format!("{}, {numbers} {}", batch.id, alike[0].1)
    };
    let backup = (!batch.backup_reference.is_empty()).then(|| {
        format!(
            "{}: the backup from before it is {}.",
            batch.id, batch.backup_reference
        )
    });
    steps
        .chunk_by(|a, b| a.1 == b.1)
        .rev()
        .map(line)
        .chain(backup)
        .collect()
}
