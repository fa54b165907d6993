//! What the web UI and the model's live context show of a conversation. Nothing here asks Odoo or moves a spec.

use sdd_base::text;
use serde_json::{Value, json};

use crate::access::credentials::{
    Credentials, {self},
};
use crate::access::grants;
use crate::checkpoint;
use crate::context::Context;
use crate::error::Result;
use crate::guard::View;
use crate::pipeline::change::Change;
use crate::pipeline::evidence::Standing;
use crate::pipeline::{Document, Phase, Spec, review};
use crate::project::{Project, config, setup_state};
use crate::store::files;

const LOGBOOK_SHOWN: usize = 100;

fn instance(project: &Project, found: &Credentials) -> Value {
    let (target, until) = (
        &found.target,
        grants::live(project, &found.target).map(|grant| grant.expires_at),
    );
    json!({
        "name": found.origin.instance, "url": target.url, "db": target.db, "environment": target.stage(),
        "granted": until.is_some(), "grantUntil": until,
    })
}

fn criteria(project: &Project, spec: &Spec, change: Option<&Change>) -> Vec<Value> {
    let row = |planned| {
        let record = spec.evidence.record_of(&planned);
        let id = &planned.criterion.id;
        let (standing, why) = match (spec.evidence.vouched.get(id), change) {
            (Some(why), _) => ("vouched", Some(why.clone())),
            (None, None) if spec.state.phase == Phase::Done => ("proven", None),
            (None, None) => ("planned", None),
            (None, Some(change)) => match spec.standing(&planned, change, project) {
                Standing::Proven => ("proven", None),
                Standing::Unconfirmed(why) => ("unconfirmed", Some(why)),
                Standing::Open(why) => ("open", Some(why)),
            },
        };
        json!({
            "id": id, "text": planned.criterion.text, "layer": planned.row.layer_text, "standing": standing, "why": why,
            "check": record.map(|record| record.check.to_string()),
            "at": record.map(|record| &record.at),
            "target": record.map(|record| &record.target_name),
        })
    };
    spec.planned().0.into_iter().map(row).collect()
}

fn run(cx: &Context, id: &str) -> Result<Value> {
    let project = &cx.project;
    let spec = Spec::load(project, id)?;
    let (state, mode) = (&spec.state, spec.state.mode());
    // A finished spec is shown as it ended, whatever has happened to the code since.
    let change = state
        .reached()
        .is_writing()
        .then(|| Change::of(project, &spec, cx.cancel()))
        .transpose()?;
    let subject = change
        .as_ref()
        .map(|change| review::subject(project, &spec, change))
        .transpose()?;
    let rounds = &spec.evidence.reviews;
    let reviews = rounds.iter().map(|round| {
        let mut shown = json!(round);
        shown["isCurrent"] =
            (round.round == rounds.len() && subject.is_none_or(|now| now == round.subject)).into();
        shown
    });
    let own = checkpoint::list(project)?
        .into_iter()
        .filter(|found| found.manifest.spec_id.as_deref() == Some(id));
    let checkpoints = own.map(|found| {
        let is_base = state.base_checkpoint.as_ref().is_some_and(|base| base.id == found.id);
        json!({ "id": found.id, "files": found.file_count(), "createdAt": found.manifest.created_at, "isBase": is_base })
    });
    let entries = spec.logbook.last(usize::MAX, |_| true);
    let older = entries.len().saturating_sub(LOGBOOK_SHOWN);
    let shown = entries
        .iter()
        .enumerate()
        .filter(|(index, node)| *index >= older || node.decided_by.is_some());
    let logbook = shown.map(|(_, node)| {
        json!({
            "id": node.id, "kind": node.kind, "phase": node.phase, "summary": node.summary, "createdAt": node.created_at,
            "decidedBy": node.decided_by,
        })
    });
    let heading = spec.documents[&Document::Spec]
        .lines()
        .find_map(|line| line.strip_prefix("# "));
    let writing = mode.first_writing_phase();
    Ok(json!({
        "id": id, "title": text::clip(heading.unwrap_or(id).trim(), 300), "mode": mode, "phase": state.phase, "reached": state.reached(),
        "phases": [Phase::Clarify, Phase::ReadSpec, Phase::Architecture, writing, Phase::Verify, Phase::FixLoop, Phase::Done],
        "next": spec.next_step(),
        "verdict": state.last_verdict_passed.map(|_| state.verdict_word()),
        "iterations": { "used": state.iterations_used, "max": state.max_iterations },
        "failures": { "count": state.failure_count, "max": state.max_failures_before_diagnosis },
        "parkedQuestion": state.parked_question,
        "criteria": criteria(project, &spec, change.as_ref()),
        "reviews": reviews.collect::<Vec<_>>(),
        "checkpoints": checkpoints.collect::<Vec<_>>(),
        "logbook": logbook.collect::<Vec<_>>(),
        "logbookEntries": entries.len(),
    }))
}

pub fn panel(cx: &Context, view: &View) -> Result<Value> {
    let (project, position) = (&cx.project, &view.position);
    let id = position
        .pointer
        .spec_id
        .as_deref()
        .filter(|_| position.phase.is_some());
    let stopped = view
        .stop_file()
        .map(|file| files::read_text(file).ok().flatten().unwrap_or_default());
    let found = credentials::load(project, None);
    Ok(json!({
        "isOdoo": view.is_odoo,
        "stopped": stopped.map(|note| text::clip(note.trim(), 2000)),
        "autonomy": setup_state::autonomy(project),
        "instance": found.as_ref().ok().map(|found| instance(project, found)),
        "instanceProblem": found.as_ref().err().map(ToString::to_string),
        "waiver": position.waiver.as_ref().map(|waiver| &waiver.reason),
        "unreadableSpec": position.unreadable_spec(),
        "waiting": cx.waiting(),
        "spec": id.map(|id| run(cx, id)).transpose()?,
    }))
}

/// The values that the project puts in place of the host's.
pub fn overrides(project: &Project) -> Option<Value> {
    let (held, host) = (
        config::File::read(project).ok()?.held,
        project.host_config.keys(),
    );
    let (set, mut values) = (
        held.trusted::<config::Keys>().unwrap_or_default(),
        project.config.keys(),
    );
    values.retain(|key, value| set.contains_key(key) || host[key] != *value);
    values.extend(
        setup_state::read(project)
            .autonomy
            .map(|chosen| ("autonomy".to_owned(), json!(chosen))),
    );
    (!values.is_empty()).then(|| json!({ "project": project.root, "values": values }))
}

/// A few lines for the model, so that a run survives compaction. Outside Odoo projects there are none.
pub fn context(view: &View) -> String {
    let project = &view.project;
    if project.caller.subagent.is_some() {
        return String::new();
    }
    let has_left_odoo = view.left.as_ref().is_some_and(|left| left.is_odoo);
    let mut lines = Vec::new();
    if view.is_odoo {
        lines.push(standing(view));
    }
    if has_left_odoo {
        lines.extend(project.move_notice());
    }
    // The host reads two braces as the start of a variable, and fails the turn on one that it does not know.
    lines.join("\n").replace('{', "(")
}

fn standing(view: &View) -> String {
    let (project, position) = (&view.project, &view.position);
    let work = match position.pointer.spec_id.as_ref().zip(position.state.as_ref()) {
        Some((id, state)) => {
            format!(
                "Spec {id} ({}) is in {}. Next (sdd_phase): {}",
                text::word(state.mode()),
                state.phase,
                state.next_step()
            )
        }
        None if position.may_change(project) => "No spec; changes are allowed without one.".to_owned(),
        None => "No spec. Before a change, load the skill odoo-sdd-workflow, or odoo-functional-sdd to configure."
            .to_owned(),
    };
    let instance = credentials::load(project, None).map_or("none chosen".to_owned(), |found| {
        let grant = if grants::live(project, &found.target).is_some() {
            "granted"
        } else {
            "not granted"
        };
        format!("{}, {grant}", found.target)
    });
    format!(
        "Odoo SDD, {}. {work}\nInstance: {instance}.",
        text::word(setup_state::autonomy(project))
    )
}
