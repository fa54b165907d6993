//! All that the panel shows of one spec.

use serde_json::{Value, json};

use super::next::{self, Next};
use super::verdict::Facts;
use super::{batches, criteria, records, spec_list, steps};
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::history::rejections::Rejection;
use crate::phrase::Language;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::spec::overview;
use crate::pipeline::{Document, Spec};
use crate::project::Project;

/// `rejections` has the newest first.
pub fn show(
    cx: &Context,
    spec: &Spec,
    rejections: &[Rejection],
    language: Language,
) -> Result<Value> {
    let project = &cx.project;
    let state = &spec.state;
    // A finished spec is shown as it ended, whatever has happened to the code since.
    let change = if state.reached().is_writing() {
        Some(Change::of(project, spec, cx.cancel())?)
    } else {
        None
    };
    let change = change.as_ref();
    let run = Run::load(project, &spec.id)?;
    let criteria = criteria::show_all(project, spec, &run, change, language);
    let facts = Facts::of(project, spec, change, &criteria)?;
    let logbook = records::Logbook::of(spec);
    Ok(json!({
        "id": spec.id,
        "title": spec_list::title(&spec.id, &spec.documents[&Document::Spec]),
        "mode": state.mode,
        "phase": state.phase,
        "steps": steps::of(spec, &facts),
        "verdict": facts.verdict,
        "failure": facts.last_failure(spec),
        "drifted": facts.drifted,
        "block": next::Block::of(spec),
        "next": Next::of(project, spec, &facts, rejections),
        "attempts": { "used": state.iterations_used.min(state.max_iterations), "max": state.max_iterations },
        "failures": state.failure_count,
        "criteria": criteria,
        "configuration": batches::of_run(project, &run, rejections),
        "finalChecks": records::final_checks(spec, change),
        "reviews": records::reviews(spec, facts.review),
        "checkpoints": records::checkpoints(project, spec)?,
        "logbook": logbook.entries,
        "logbookEntries": logbook.total,
    }))
}

/// For a spec whose state is damaged, or comes from elsewhere, as after a clone.
pub fn show_unreadable(project: &Project, id: &str, problem: Option<String>) -> Value {
    let text = spec_list::text_of(project, id);
    json!({
        "id": id,
        "title": spec_list::title(id, &text),
        "claimedPhase": overview::claimed_state(project, id).map(|state| state.phase),
        "criteria": criteria::as_written(&text),
        "problem": problem,
    })
}
