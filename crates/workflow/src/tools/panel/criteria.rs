//! How each acceptance criterion stands, and why.

use sdd_base::text;
use serde::Serialize;

use crate::access::place::Place;
use crate::functional::run::Run;
use crate::phrase::Language;
use crate::pipeline::documents::criteria::{self, Criterion};
use crate::pipeline::documents::test_plan::{Layer, Planned};
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::words::{self, Labels};
use crate::pipeline::evidence::{self, Ending, Staleness};
use crate::pipeline::spec::{Check, Kind, Record};
use crate::pipeline::{Document, Mode, Phase, Spec};
use crate::project::Project;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The work on it has not begun.
    Planned,
    Untried,
    Failed,
    Stale,
    Unconfirmed,
    Proven,
    Vouched,
    Typed,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
enum Why {
    CodeChanged,
    FilesChanged,
    DataUndone,
    OdooChanged,
    OdooDiffers,
    Reworded,
    ShowsTheBug,
    ChangedSinceFailure,
    TypedFail,
    TypedPass,
    NotMarked,
    Manual,
    OtherCode,
    ReplacedFailure,
    ReplacedBatch,
    AddedAfterDone,
}

impl From<Staleness> for Why {
    fn from(staleness: Staleness) -> Self {
        match staleness {
            Staleness::CodeChanged => Self::CodeChanged,
            Staleness::FilesChanged => Self::FilesChanged,
            Staleness::DataUndone => Self::DataUndone,
            Staleness::OdooChanged => Self::OdooChanged,
        }
    }
}

#[derive(Serialize)]
pub struct Shown {
    id: String,
    text: String,
    /// How the test plan says that it is checked.
    scenario: Option<String>,
    pub standing: Standing,
    why: Vec<Why>,
    check: Option<ShownCheck>,
}

/// The last run of a criterion's check.
#[derive(Serialize)]
struct ShownCheck {
    kind: &'static str,
    /// The tests, modules, batches or model that it looked at.
    names: String,
    /// What a check of records expected.
    expected: Option<String>,
    passed: bool,
    at: String,
    place: Option<Place>,
}

/// The criteria of a `spec.md`, with nothing said of their checks.
pub fn as_written(spec: &str) -> Vec<Shown> {
    let show = |Criterion { id, text }| Shown {
        id,
        text,
        scenario: None,
        standing: Standing::Planned,
        why: Vec::new(),
        check: None,
    };
    criteria::declared(spec).into_iter().map(show).collect()
}

/// Every criterion, also one that has no row in the test plan yet. `change` is `None` before the
/// writing begins, and once the spec is DONE.
pub fn show_all(
    project: &Project,
    spec: &Spec,
    run: &Run,
    change: Option<&Change>,
    language: Language,
) -> Vec<Shown> {
    let all_planned = spec.planned_criteria();
    let is_done = spec.state.phase == Phase::Done;
    let mut all = as_written(&spec.documents[&Document::Spec]);
    for shown in &mut all {
        let planned = all_planned.iter().find(|one| one.criterion.id == shown.id);
        (shown.standing, shown.why) = match (planned, change) {
            (Some(planned), Some(change)) => standing_now(project, spec, run, change, planned),
            (Some(planned), None) if is_done => standing_at_done(spec, planned),
            (None, None) if is_done => (Standing::Untried, vec![Why::AddedAfterDone]),
            (None, Some(_)) => (Standing::Untried, Vec::new()),
            (_, None) => (Standing::Planned, Vec::new()),
        };
        if let Some(planned) = planned {
            shown.scenario = Some(planned.row.scenario.clone());
            shown.check = spec
                .evidence
                .record_of(planned)
                .map(|record| ShownCheck::of(record, language));
        }
    }
    all
}

fn standing_now(
    project: &Project,
    spec: &Spec,
    run: &Run,
    change: &Change,
    planned: &Planned,
) -> (Standing, Vec<Why>) {
    let record = spec.evidence.record_of(planned);
    // Its row still reads as passed, which would otherwise count as the agent's word.
    let is_reworded = record.is_none()
        && spec.evidence.criteria.contains_key(&planned.criterion.id)
        && !spec.baseline.drifted(&spec.documents).is_empty();
    match evidence::Standing::of(project, spec, change, planned) {
        _ if is_reworded => (Standing::Stale, vec![Why::Reworded]),
        evidence::Standing::Proven | evidence::Standing::Unconfirmed(_)
            if record.is_some_and(|record| was_found_to_differ(spec, run, record)) =>
        {
            (Standing::Stale, vec![Why::OdooDiffers])
        }
        evidence::Standing::Proven => (Standing::Proven, Vec::new()),
        evidence::Standing::Typed => (Standing::Typed, Vec::new()),
        evidence::Standing::Unconfirmed(_) => (Standing::Unconfirmed, doubts(planned, record)),
        evidence::Standing::Open(_) => match record {
            Some(record) => open_with_record(project, spec, change, record),
            None if planned.row.reads_failed() => (Standing::Failed, vec![Why::TypedFail]),
            None => (Standing::Untried, Vec::new()),
        },
    }
}

/// Whether a comparison has found Odoo to differ from the batches that a check rests on. A verdict
/// reads them back again, so only a comparison after the last one counts.
fn was_found_to_differ(spec: &Spec, run: &Run, record: &Record) -> bool {
    let Check::Batches { batches, .. } = &record.check else {
        return false;
    };
    let mut newest_first = spec.logbook.nodes().iter().rev();
    let passed =
        newest_first.find(|node| node.kind == Kind::Verdict && node.summary.starts_with("PASSED"));
    run.readings.iter().any(|reading| {
        reading.difference_count > 0
            && reading.target == record.target
            && batches.iter().any(|(id, _)| *id == reading.batch_id)
            && reading.at > record.at
            && passed.is_none_or(|node| reading.at > node.created_at)
    })
}

fn open_with_record(
    project: &Project,
    spec: &Spec,
    change: &Change,
    record: &Record,
) -> (Standing, Vec<Why>) {
    let staleness = Staleness::of(project, change, record);
    if record.passed {
        return match staleness {
            Some(staleness) => (Standing::Stale, vec![staleness.into()]),
            None => (Standing::Untried, vec![Why::NotMarked]),
        };
    }
    let is_before_fix = spec.state.mode() == Mode::Bug && spec.state.phase == Phase::WriteCode;
    let why = match staleness {
        Some(_) => vec![Why::ChangedSinceFailure],
        None if is_before_fix => vec![Why::ShowsTheBug],
        None => Vec::new(),
    };
    (Standing::Failed, why)
}

/// Why a criterion needs the person's word.
fn doubts(planned: &Planned, record: Option<&Record>) -> Vec<Why> {
    let Some(record) = record else {
        let is_manual = planned.row.layer() == Some(Layer::Manual);
        return vec![if is_manual {
            Why::Manual
        } else {
            Why::TypedPass
        }];
    };
    let mut doubts = Vec::new();
    if record.doubt.is_some() {
        doubts.push(Why::OtherCode);
    }
    if record.replaced_a_failure() {
        doubts.push(Why::ReplacedFailure);
    }
    if matches!(&record.check, Check::Batches { replaced, .. } if !replaced.is_empty()) {
        doubts.push(Why::ReplacedBatch);
    }
    doubts
}

fn standing_at_done(spec: &Spec, planned: &Planned) -> (Standing, Vec<Why>) {
    match Ending::of(spec, planned) {
        Ending::Proven => (Standing::Proven, Vec::new()),
        Ending::Vouched(_) => (
            Standing::Vouched,
            doubts(planned, spec.evidence.record_of(planned)),
        ),
        Ending::Typed => (Standing::Typed, Vec::new()),
        Ending::Unchecked => (Standing::Untried, vec![Why::AddedAfterDone]),
    }
}

impl ShownCheck {
    fn of(record: &Record, language: Language) -> Self {
        let (kind, names) = match &record.check {
            Check::Postcondition { model, .. } => ("records", model.clone()),
            Check::Installs { modules } => ("install", text::list(modules, 12)),
            Check::FinalChecks { modules, .. } => ("finalChecks", text::list(modules, 12)),
            Check::Tests { tests, .. } => ("tests", text::list(tests, 6)),
            Check::Validates { dir, .. } => ("source", format!("./{dir}")),
            Check::ScansClean { dir } => ("security", format!("./{dir}")),
            Check::Documented { dir } => ("documentation", format!("./{dir}")),
            Check::Translated { languages, .. } => ("translations", text::list(languages, 20)),
            Check::Batches { batches, .. } => {
                ("batches", text::list(batches.iter().map(|(id, _)| id), 10))
            }
        };
        // Odoo is not asked for its labels, so the fields have their technical names.
        let expected = matches!(record.check, Check::Postcondition { .. })
            .then(|| words::check(&record.check, &Labels::default()).in_language(language));
        Self {
            kind,
            names,
            expected,
            passed: record.passed,
            at: record.at.clone(),
            place: Place::named(&record.target_name),
        }
    }
}
