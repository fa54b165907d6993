//! What the web UI and the model's live context show of a conversation. Nothing here asks Odoo or
//! moves a spec. The keys of the JSON are read by `web/`, and listed in `web/types.d.ts`.

use sdd_base::text;
use serde::Serialize;
use serde_json::{Value, json};

use crate::access::credentials::{self, Credentials};
use crate::access::grants;
use crate::checkpoint;
use crate::context::Context;
use crate::error::Result;
use crate::guard::View;
use crate::pipeline::documents::test_plan::Planned;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::{Ending, Standing};
use crate::pipeline::{Document, Phase, Spec, review};
use crate::project::{Project, config, setup_state};
use crate::store::files;

/// Of older entries, only the decisions are shown.
const LOGBOOK_SHOWN: usize = 100;

/// All that the run panel shows.
pub fn panel(cx: &Context, view: &View) -> Result<Value> {
    let project = &cx.project;
    let position = &view.position;
    let stop_note = view.stop_file().map(|file| {
        let note = files::read_text(file).ok().flatten().unwrap_or_default();
        text::clip(note.trim(), 2000)
    });
    let credentials = credentials::load(project, None);
    let readable_spec = position.phase.and(position.pointer.spec_id.as_deref());
    Ok(json!({
        "isOdoo": view.is_odoo,
        "stopped": stop_note,
        "autonomy": setup_state::autonomy(project),
        "instance": credentials.as_ref().ok().map(|found| show_instance(project, found)),
        "instanceProblem": credentials.as_ref().err().map(ToString::to_string),
        "waiver": position.waiver.as_ref().map(|waiver| &waiver.reason),
        "unreadableSpec": position.unreadable_spec(),
        "waiting": cx.waiting(),
        "spec": readable_spec.map(|id| show_spec(cx, id)).transpose()?,
    }))
}

fn show_instance(project: &Project, credentials: &Credentials) -> Value {
    let target = &credentials.target;
    let granted_until = grants::live(project, target).map(|grant| grant.expires_at);
    json!({
        "name": credentials.origin.instance,
        "url": target.url,
        "db": target.db,
        "environment": target.stage(),
        "granted": granted_until.is_some(),
        "grantUntil": granted_until,
    })
}

fn show_spec(cx: &Context, id: &str) -> Result<Value> {
    let project = &cx.project;
    let spec = Spec::load(project, id)?;
    let state = &spec.state;
    // A finished spec is shown as it ended, whatever has happened to the code since.
    let change = if state.reached().is_writing() {
        Some(Change::of(project, &spec, cx.cancel())?)
    } else {
        None
    };
    let reviews = show_reviews(project, &spec, change.as_ref())?;
    let checkpoints = show_checkpoints(project, &spec)?;
    let planned = spec.planned_criteria();
    let criteria: Vec<_> = planned
        .iter()
        .map(|planned| show_criterion(project, &spec, planned, change.as_ref()))
        .collect();
    let logbook = ShownLogbook::of(&spec);
    let phases = [
        Phase::Clarify,
        Phase::ReadSpec,
        Phase::Architecture,
        state.mode().first_writing_phase(),
        Phase::Verify,
        Phase::FixLoop,
        Phase::Done,
    ];
    Ok(json!({
        "id": id,
        "title": title(&spec),
        "mode": state.mode(),
        "phase": state.phase,
        "reached": state.reached(),
        "phases": phases,
        "next": spec.next_step(),
        "verdict": state.last_verdict_passed.map(|_| state.verdict_word()),
        "iterations": { "used": state.iterations_used, "max": state.max_iterations },
        "failures": { "count": state.failure_count, "max": state.max_failures_before_diagnosis },
        "parkedQuestion": state.parked_question,
        "criteria": criteria,
        "reviews": reviews,
        "checkpoints": checkpoints,
        "logbook": logbook.entries,
        "logbookEntries": logbook.total,
    }))
}

fn title(spec: &Spec) -> String {
    let mut lines = spec.documents[&Document::Spec].lines();
    let heading = lines.find_map(|line| line.strip_prefix("# "));
    text::clip(heading.unwrap_or(&spec.id).trim(), 300)
}

/// How a criterion stands, in the panel's words.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum ShownStanding {
    Planned,
    Open,
    Unconfirmed,
    Proven,
    Vouched,
    Typed,
}

fn show_criterion(
    project: &Project,
    spec: &Spec,
    planned: &Planned,
    change: Option<&Change>,
) -> Value {
    let id = &planned.criterion.id;
    let (standing, why) = match change {
        Some(change) => match Standing::of(project, spec, change, planned) {
            Standing::Proven => (ShownStanding::Proven, None),
            Standing::Typed => (ShownStanding::Typed, None),
            Standing::Unconfirmed(why) => (ShownStanding::Unconfirmed, Some(why)),
            Standing::Open(why) => (ShownStanding::Open, Some(why)),
        },
        None if spec.state.phase == Phase::Done => match Ending::of(spec, planned) {
            Ending::Proven => (ShownStanding::Proven, None),
            Ending::Vouched(why) => (ShownStanding::Vouched, Some(why)),
            Ending::Typed => (ShownStanding::Typed, None),
            Ending::Unchecked => (ShownStanding::Open, Some(Ending::WHY_UNCHECKED.to_owned())),
        },
        None => (ShownStanding::Planned, None),
    };
    let record = spec.evidence.record_of(planned);
    json!({
        "id": id,
        "text": planned.criterion.text,
        "layer": planned.row.layer_text,
        "standing": standing,
        "why": why,
        "check": record.map(|record| record.check.to_string()),
        "at": record.map(|record| &record.at),
        "target": record.map(|record| &record.target_name),
    })
}

/// A round is current if it is the last, and what it reviewed has not changed since.
fn show_reviews(project: &Project, spec: &Spec, change: Option<&Change>) -> Result<Vec<Value>> {
    let subject = match change {
        Some(change) => Some(review::subject(project, spec, change)?),
        None => None,
    };
    let rounds = &spec.evidence.reviews;
    let mut reviews = Vec::new();
    for round in rounds {
        let is_last = round.round == rounds.len();
        let is_unchanged = subject.is_none_or(|now| now == round.subject);
        let mut shown = json!(round);
        shown["isCurrent"] = (is_last && is_unchanged).into();
        reviews.push(shown);
    }
    Ok(reviews)
}

fn show_checkpoints(project: &Project, spec: &Spec) -> Result<Vec<Value>> {
    let base = spec.state.base_checkpoint.as_ref();
    let mut shown = Vec::new();
    for checkpoint in checkpoint::list(project)? {
        if checkpoint.manifest.spec_id.as_ref() == Some(&spec.id) {
            shown.push(json!({
                "id": checkpoint.id,
                "files": checkpoint.file_count(),
                "createdAt": checkpoint.manifest.created_at,
                "isBase": base.is_some_and(|base| base.id == checkpoint.id),
            }));
        }
    }
    Ok(shown)
}

struct ShownLogbook {
    entries: Vec<Value>,
    /// With those that are not shown.
    total: usize,
}

impl ShownLogbook {
    fn of(spec: &Spec) -> Self {
        let all = spec.logbook.last(usize::MAX, |_| true);
        let first_recent = all.len().saturating_sub(LOGBOOK_SHOWN);
        let mut entries = Vec::new();
        for (index, entry) in all.iter().enumerate() {
            if index >= first_recent || entry.decided_by.is_some() {
                entries.push(json!({
                    "id": entry.id,
                    "kind": entry.kind,
                    "phase": entry.phase,
                    "summary": entry.summary,
                    "createdAt": entry.created_at,
                    "decidedBy": entry.decided_by,
                }));
            }
        }
        Self {
            entries,
            total: all.len(),
        }
    }
}

/// The values that the project puts in place of the host's.
pub fn overrides(project: &Project) -> Option<Value> {
    let file = project.config_file().ok()?;
    let set_in_file: config::Keys = file.held.trusted().unwrap_or_default();
    let host = project.host_config.keys();
    let mut values = project.config.keys();
    values.retain(|key, value| set_in_file.contains_key(key) || host[key] != *value);
    if let Some(chosen) = setup_state::read(project).autonomy {
        values.insert("autonomy".to_owned(), json!(chosen));
    }
    if values.is_empty() {
        return None;
    }
    Some(json!({ "project": project.root, "values": values }))
}

/// A few lines for the model, so that a run survives compaction. Outside Odoo projects there are
/// none.
pub fn context(view: &View) -> String {
    let project = &view.project;
    if project.caller.subagent.is_some() {
        return String::new();
    }
    let has_left_odoo = view.left.as_ref().is_some_and(|left| left.is_odoo);
    let mut lines = Vec::new();
    if view.is_odoo {
        let autonomy = text::word(setup_state::autonomy(project));
        lines.push(format!("Odoo SDD, {autonomy}. {}", describe_work(view)));
        lines.push(format!("Instance: {}.", describe_instance(project)));
    }
    if has_left_odoo || !view.enclosing.is_empty() {
        lines.extend(project.move_notice());
    }
    // The host reads two braces as the start of a variable, and fails the turn on one that it does
    // not know.
    lines.join("\n").replace('{', "(")
}

fn describe_work(view: &View) -> String {
    let position = &view.position;
    if let Some(id) = &position.pointer.spec_id
        && let Some(state) = &position.state
    {
        return format!(
            "Spec {id} ({}) is in {}. Next (sdd_phase): {}",
            text::word(state.mode()),
            state.phase,
            state.next_step()
        );
    }
    let advice = if position.may_change(&view.project) {
        "No spec; changes are allowed without one."
    } else {
        "No spec. Before a change, load the skill odoo-sdd-workflow, or odoo-functional-sdd to \
         configure."
    };
    advice.to_owned()
}

fn describe_instance(project: &Project) -> String {
    let Ok(Credentials { target, .. }) = credentials::load(project, None) else {
        return "none chosen".to_owned();
    };
    match grants::live(project, &target) {
        Some(_) => format!("{target}, granted"),
        None => format!("{target}, not granted"),
    }
}
