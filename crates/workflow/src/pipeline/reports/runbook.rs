//! `functional-runbook.md`: how another person repeats, checks and takes back what a spec's batches
//! did.

use std::collections::BTreeSet;

use odoo_client::Client;
use sdd_base::digest::Digest;
use sdd_base::text::{self, regex};

use super::guide::Guide;
use super::handoff::MARKER;
use super::procedure::{self, Applied};
use super::recovery;
use crate::context::Context;
use crate::error::Result;
use crate::functional::batch::{Batch, Scope};
use crate::functional::plan::Plan;
use crate::functional::run::{Run, Verification};
use crate::pipeline::documents::markdown::Markdown;
use crate::pipeline::documents::page::section;
use crate::pipeline::documents::report::RUNBOOK;
use crate::pipeline::phase::Mode;
use crate::pipeline::spec::Spec;
use crate::project::{Project, language};
use crate::store::files;

/// Marks a part that the plugin could not fill in. DONE does not accept a runbook that has one.
const NOT_DECLARED: &str = "NOT DECLARED";
const REQUIRED_SECTIONS: [&str; 4] = [
    "Batches applied",
    "Procedures",
    "Verification evidence",
    "Recovery",
];

/// What keeps a functional spec with this runbook from DONE.
pub fn gaps(project: &Project, spec: &Spec, runbook: &str) -> Result<Vec<String>> {
    let run = Run::load(project, &spec.id)?;
    let mut gaps: Vec<_> = gaps_in_run(&run, runbook)
        .into_iter()
        .map(str::to_owned)
        .collect();
    let markdown = Markdown::parse(runbook);
    for name in REQUIRED_SECTIONS {
        if !is_filled_in(&markdown.written_under(name).unwrap_or_default()) {
            gaps.push(format!(
                "functional-runbook.md needs a filled-in \"## {name}\" section"
            ));
        }
    }
    Ok(gaps)
}

fn gaps_in_run(run: &Run, runbook: &str) -> Vec<&'static str> {
    let mut gaps = Vec::new();
    if run.unsettled().next().is_some() || run.action.is_some() {
        gaps.push("a batch has an unknown outcome: call odoo_functional operation=reconcile");
    }
    if !run.has_batches() {
        return gaps;
    }
    if !run.verified.as_ref().is_some_and(|verified| verified.holds) {
        gaps.push(
            "the batches are not verified as they stand: call odoo_functional operation=verify",
        );
    }
    let is_outdated = runbook.contains(MARKER) && !runbook.contains(&basis(run));
    if runbook.is_empty() || is_outdated {
        gaps.push(
            "functional-runbook.md is missing, or older than the last batch: call sdd_handoff",
        );
    }
    gaps
}

fn is_filled_in(section: &str) -> bool {
    let says_nothing = regex!(r"(?i)^[-*_\s]*(\(?none\)?)?[_*.\s]*$").is_match(section);
    !says_nothing && !section.contains(NOT_DECLARED)
}

/// Names what a runbook rests on, so that one from before the last batch shows as stale.
fn basis(run: &Run) -> String {
    let parts: BTreeSet<_> = run
        .ops
        .iter()
        .filter(|record| record.is_in_effect() && record.scope != Scope::Discovery)
        .map(|record| format!("{} {} {}", record.batch_id, record.index, record.result_at))
        .collect();
    format!("basis {}", Digest::of_parts(parts).short())
}

/// Writes the runbook, unless someone has written their own, and says what it did. `None` for a
/// spec that needs no runbook.
pub fn write(cx: &Context, spec: &Spec) -> Result<Option<String>> {
    let project = &cx.project;
    let plan = Plan::load(project, &spec.id)?;
    if plan.is_none() && spec.state.mode() != Mode::Functional {
        return Ok(None);
    }
    let path = spec.dir.join(RUNBOOK);
    let shown = project.show(&path);
    if files::read_text(&path)?.is_some_and(|old| !old.contains(MARKER)) {
        return Ok(Some(format!(
            "{shown} was not written by the plugin, and is left as it is."
        )));
    }
    let batches = plan.map(|plan| plan.all()).unwrap_or_default();
    let run = Run::load(project, &spec.id)?;
    let client = cx.client().ok();
    let guide = Guide::new(client.as_ref(), &language::of_manuals(project, None).code);
    let page = render(&spec.id, &guide, &batches, &run, client.as_ref());
    project
        .trust
        .write(&project.lock()?, &path, &cx.redactor.known(&page))?;
    let gap = if page.contains(NOT_DECLARED) {
        " It has parts that are NOT DECLARED, which DONE does not accept."
    } else {
        ""
    };
    Ok(Some(format!("Wrote {shown}.{gap}")))
}

/// Without a client the page has no menu paths, roles or company names.
fn render(
    spec_id: &str,
    guide: &Guide,
    batches: &[Batch],
    run: &Run,
    client: Option<&Client>,
) -> String {
    let applied = applied_batches(batches, run);
    let mut page = format!(
        "# {}\n\n<!-- {MARKER}, {}. Remove this line to keep your own edits. -->\n",
        guide.title(),
        basis(run)
    );
    page += &guide.render(&applied);
    section(&mut page, "Batches applied", overview_lines(&applied));
    page += "\n## Procedures\n";
    if applied.is_empty() {
        page += &format!("\n{}\n", no_batch());
    }
    for batch in &applied {
        page += &procedure::render(batch, client);
    }
    section(
        &mut page,
        "Verification evidence",
        verification_lines(spec_id, run),
    );
    section(&mut page, "Recovery", recovery_lines(spec_id, &applied));
    page
}

/// The batches that have changed Odoo and were not taken back, oldest first.
fn applied_batches<'a>(batches: &'a [Batch], run: &'a Run) -> Vec<Applied<'a>> {
    let mut applied = Vec::new();
    for batch in batches {
        if batch.is_read_only() || batch.scope == Scope::Compensate {
            continue;
        }
        let records: Vec<_> = run
            .ops
            .iter()
            .filter(|record| {
                record.batch_id == batch.id && record.is_in_effect() && !record.is_replaced
            })
            .collect();
        if !records.is_empty() {
            applied.push(Applied { batch, records });
        }
    }
    applied.sort_by_key(|one| one.records.iter().map(|record| &record.result_at).min());
    applied
}

fn no_batch() -> String {
    format!("{NOT_DECLARED}: no batch is applied.")
}

fn overview_lines(applied: &[Applied]) -> Vec<String> {
    if applied.is_empty() {
        return vec![no_batch()];
    }
    applied.iter().map(overview_line).collect()
}

fn overview_line(Applied { batch, records }: &Applied) -> String {
    let warning = if batch.high_risk { "HIGH RISK. " } else { "" };
    let targets: BTreeSet<_> = records.iter().map(|record| &record.target_name).collect();
    let done: BTreeSet<_> = records.iter().map(|record| record.index).collect();
    let last_time = records.iter().map(|record| record.result_at.as_str()).max();
    format!(
        "{warning}{}: {}. {} of {} applied on {}, by {}. Criteria: {}.",
        batch.id,
        batch.title,
        done.len(),
        text::count(batch.operations.len(), "operation"),
        text::list(targets, 5),
        last_time.unwrap_or_default(),
        text::list(&batch.acceptance, 30)
    )
}

fn verification_lines(spec_id: &str, run: &Run) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(verified) = &run.verified {
        lines.extend(describe(verified));
    } else {
        lines.push(format!(
            "{NOT_DECLARED}: odoo_functional operation=verify has not run since the last change."
        ));
    }
    lines.extend(run.promotions.iter().flat_map(describe));
    lines.push(format!(
        "To check again, call odoo_functional operation=verify spec_id={spec_id}, or open each \
         menu above and compare."
    ));
    lines
}

fn describe(verified: &Verification) -> Vec<String> {
    let mut lines = vec![format!(
        "Read back from {} at {}.",
        verified.target, verified.at
    )];
    lines.extend(verified.all_lines());
    lines
}

fn recovery_lines(spec_id: &str, applied: &[Applied]) -> Vec<String> {
    if applied.is_empty() {
        return vec![no_batch()];
    }
    let mut lines = vec![format!(
        "To take everything back, call odoo_functional operation=compensate spec_id={spec_id}, \
         then approve and apply that batch. By hand, go in this order:"
    )];
    for Applied { batch, .. } in applied.iter().rev() {
        lines.extend(recovery::lines(batch));
    }
    lines
}
