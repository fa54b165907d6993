//! Storing the outcomes of checks as the evidence of criteria.

use std::collections::BTreeSet;

use odoo_client::{Client, Target};
use sdd_base::digest::Digest;
use sdd_base::{clock, refuse, text};

use super::change::Change;
use super::deployed::{self, Needs};
use super::words::{self, Labels};
use super::{freshness, recheck};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::test_plan::{Planned, Row};
use crate::pipeline::phase::Mode;
use crate::pipeline::spec::{Check, Record, Spec};
use crate::project::Project;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Passed,
    Failed,
}

impl From<bool> for Outcome {
    fn from(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// One criterion's check, which the plugin has just seen run.
pub struct CheckRun {
    pub planned: Planned,
    pub check: Check,
    pub outcome: Outcome,
}

impl CheckRun {
    fn has_passed(&self) -> bool {
        self.outcome == Outcome::Passed
    }

    /// Whether its outcome counts only if the server has loaded the current code.
    fn needs_loaded_code(&self) -> bool {
        // An install that failed in a child process leaves the server as it was, and is no less a
        // failure for that.
        let is_failed_install = matches!(self.check, Check::Installs { .. }) && !self.has_passed();
        self.check.needs_server() && !is_failed_install
    }
}

/// Stores the runs, writes the rows' status, and says what was recorded, or why nothing was.
///
/// A check of the source has no `client`. For a check that takes time, `code_before` is the digest
/// that the change had when it began.
pub fn record(
    cx: &Context,
    spec_id: &str,
    client: Option<&Client>,
    code_before: Option<Digest>,
    runs: &[CheckRun],
) -> String {
    let Stored { doubt, notes } = match store(cx, spec_id, client, code_before, runs) {
        Ok(stored) => stored,
        Err(error) => {
            let ids = ids_of(runs.iter()).unwrap_or_default();
            return format!("Evidence for {ids} was NOT recorded: {error}");
        }
    };
    let mut sentences = Vec::new();
    if let Some(ids) = ids_of(runs.iter().filter(|run| run.has_passed())) {
        sentences.push(match doubt {
            Some(doubt) => format!(
                "{ids} passed, but the person must confirm at DONE that Odoo runs this code: \
                 {doubt}."
            ),
            None => format!("{ids} recorded as passed."),
        });
    }
    if let Some(ids) = ids_of(runs.iter().filter(|run| !run.has_passed())) {
        sentences.push(format!("{ids} recorded as failed."));
    }
    sentences.extend(notes);
    format!("Evidence: {}", sentences.join(" "))
}

/// `None` if there is no run.
fn ids_of<'a>(runs: impl Iterator<Item = &'a CheckRun>) -> Option<String> {
    let ids: Vec<_> = runs.map(|run| &run.planned.criterion.id).collect();
    (!ids.is_empty()).then(|| text::list(ids, 30))
}

/// What all the runs of one call have in common.
struct Circumstances<'a> {
    /// The digest of the change.
    code: Digest,
    /// `None` for a check of the source.
    target: Option<&'a Target>,
    /// Why the target may have been running other code.
    doubt: Option<String>,
}

/// What the agent is told beside the outcomes.
struct Stored {
    doubt: Option<String>,
    notes: Vec<String>,
}

fn store(
    cx: &Context,
    spec_id: &str,
    client: Option<&Client>,
    code_before: Option<Digest>,
    runs: &[CheckRun],
) -> Result<Stored> {
    let project = &cx.project;
    let change = Change::of(project, &Spec::load(project, spec_id)?, cx.cancel())?;
    if code_before.is_some_and(|before| before != change.digest) {
        refuse!("the code changed while it was being checked. Run the check again.");
    }
    let mut circumstances = Circumstances {
        code: change.digest,
        target: client.map(Client::target),
        doubt: None,
    };
    if let Some(client) = client {
        let needs = if runs.iter().any(CheckRun::needs_loaded_code) {
            Needs::LoadedCode
        } else {
            Needs::Files
        };
        freshness::require(cx, client, &change, needs)?;
        circumstances.doubt = deployed::doubt(project, client.target(), &change.modules, needs);
    }
    let spec = Spec::update(project, spec_id, |spec| {
        spec.require_open()?;
        add_records(project, spec, &circumstances, runs);
        Ok(())
    })?;
    let mut notes = change.notes();
    let replacing = runs.iter().filter(|run| {
        let record = spec.evidence.record_of(&run.planned);
        run.has_passed() && record.is_some_and(Record::replaced_a_failure)
    });
    if let Some(ids) = ids_of(replacing) {
        notes.push(format!(
            "For {ids} this check replaced one that failed, so it counts only if the person \
             confirms at DONE that it is a fair one. Make the earlier check pass to avoid that."
        ));
    }
    let doubt = circumstances.doubt;
    Ok(Stored { doubt, notes })
}

fn add_records(
    project: &Project,
    spec: &mut Spec,
    circumstances: &Circumstances,
    runs: &[CheckRun],
) {
    let Circumstances {
        code,
        target,
        ref doubt,
    } = *circumstances;
    let mut statuses = Vec::new();
    for run in runs {
        let planned = &run.planned;
        let last = spec.evidence.record_of(planned);
        let record = Record {
            check: run.check.clone(),
            passed: run.has_passed(),
            at: clock::now(),
            target: target.map_or(code, Target::fingerprint),
            target_name: target.map_or_else(|| "the source".to_owned(), Target::to_string),
            code,
            wording: planned.wording(),
            prose: recheck::prose_digest(project, &run.check),
            doubt: doubt.clone(),
            is_undone: false,
            is_outdated: false,
            replaced: last.and_then(|last| replaced_check(last, run)),
            failed: failed_checks(last, run, code),
        };
        let id = &planned.criterion.id;
        statuses.push((
            id.as_str(),
            status_of(&record, &planned.row, spec.state.mode()),
        ));
        spec.evidence.criteria.insert(id.clone(), record);
        if !run.has_passed() {
            spec.state.withdraw_verdict();
        }
    }
    spec.set_statuses(statuses);
}

fn replaced_check(last: &Record, run: &CheckRun) -> Option<String> {
    if !last.passed && last.check != run.check {
        let clause = words::check(&last.check, &Labels::default());
        return Some(text::clip(&clause.to_string(), 300));
    }
    last.replaced.clone()
}

/// The checks of the criterion that count as seen to fail, once `run` has followed `last`.
fn failed_checks(last: Option<&Record>, run: &CheckRun, code: Digest) -> BTreeSet<Digest> {
    let mut failed = BTreeSet::new();
    if let Some(last) = last {
        failed.clone_from(&last.failed);
        // A test that fails and then passes with no change of code has shown no bug.
        if !last.passed && last.code == code && matches!(run.check, Check::Tests { .. }) {
            failed.remove(&run.check.digest());
        }
    }
    if !run.has_passed() {
        failed.insert(run.check.digest());
    }
    failed
}

/// What the row in the test plan is to read.
fn status_of(record: &Record, row: &Row, mode: Mode) -> &'static str {
    if !record.passed {
        return if mode == Mode::Bug {
            "red (recorded)"
        } else {
            "fail (recorded)"
        };
    }
    if record.failed_first() {
        "pass (recorded; failed first)"
    } else if record.replaced_a_failure() {
        "pass (recorded; replaced a check that failed)"
    } else if row.reads_red() {
        "pass (recorded; said to have failed before)"
    } else {
        "pass (recorded)"
    }
}
