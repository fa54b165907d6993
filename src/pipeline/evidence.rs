//! `evidence.json`: the checks that the plugin saw run, and what they prove now.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::change::Change;
use super::criteria::{self, Layer, Planned};
use super::{Mode, Spec, deployed};
use crate::access::Target;
use crate::context::Context;
use crate::digest::Digest;
use crate::error::{Result, refuse};
use crate::odoo::condition::Condition;
use crate::odoo::{Client, Fault, Object, modules};
use crate::project::config::EvidencePolicy;
use crate::project::pointers;
use crate::{clock, source, text};

/// A check in a form that can be run again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Check {
    Postcondition {
        model: String,
        condition: Condition,
        context: Object,
    },
    Installs {
        modules: Vec<String>,
    },
    /// `dir` is from the project's root.
    #[serde(rename_all = "camelCase")]
    Validates {
        dir: String,
        version: u32,
        is_complete: bool,
    },
    ScansClean {
        dir: String,
    },
}

impl Check {
    fn layer(&self) -> Layer {
        match self {
            Self::Postcondition { .. } => Layer::Rpc,
            Self::Installs { .. } => Layer::Server,
            Self::Validates { .. } | Self::ScansClean { .. } => Layer::Static,
        }
    }

    /// A check of the source needs no second run: its record lapses when the code changes.
    pub(super) fn needs_server(&self) -> bool {
        self.layer() != Layer::Static
    }

    fn digest(&self) -> Digest {
        Digest::of(crate::store::files::to_json(self))
    }

    /// Asks the server again, and changes nothing.
    pub(super) fn still_holds(&self, client: &Client) -> Result<bool, Fault> {
        match self {
            Self::Postcondition { model, condition, context } => Ok(condition.evaluate(client, model, context)?.holds),
            Self::Installs { modules } => {
                Ok(modules::read(client, modules)?.iter().filter(|module| module.is_installed()).count()
                    == modules.len())
            }
            Self::Validates { .. } | Self::ScansClean { .. } => Ok(true),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Postcondition { model, condition, .. } => write!(f, "{model} has {condition}"),
            Self::Installs { modules } => write!(f, "Odoo installs {}", text::list(modules, 12)),
            Self::Validates { dir, version, is_complete } => {
                let gap = if *is_complete { "" } else { ", as far as it could check" };
                write!(f, "odoo_validate finds no ERROR in ./{dir} for Odoo {version}{gap}")
            }
            Self::ScansClean { dir } => write!(f, "odoo_security_scan finds no ERROR in ./{dir}"),
        }
    }
}

/// The latest run of a criterion's check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub check: Check,
    pub passed: bool,
    pub at: String,
    pub target: Digest,
    pub target_name: String,
    /// The digest of the change that was checked.
    code: Digest,
    wording: Digest,
    /// Why the target may have been running other code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// Whether data changes were undone after it ran.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_undone: bool,
    /// Every check of this criterion that was seen to fail.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    failed: BTreeSet<Digest>,
}

impl Record {
    pub fn failed_first(&self) -> bool {
        self.passed && self.failed.contains(&self.check.digest())
    }

    /// Whether another check of the criterion failed and was dropped for this one.
    pub fn replaced_a_failure(&self) -> bool {
        !self.failed.is_empty() && !self.failed.contains(&self.check.digest())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    version: u32,
    criteria: BTreeMap<String, Record>,
    /// The criteria that the person vouched for at DONE, each with the reason why it took their word.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub vouched: BTreeMap<String, String>,
    /// The new security findings that the person accepted at DONE.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self { version: 1, criteria: BTreeMap::new(), vouched: BTreeMap::new(), accepted: Vec::new() }
    }
}

impl Evidence {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.criteria.keys()
    }

    pub fn has_seen_failure(&self) -> bool {
        self.criteria.values().any(|record| !record.failed.is_empty())
    }

    pub fn record_of(&self, planned: &Planned) -> Option<&Record> {
        self.criteria.get(&planned.criterion.id).filter(|record| record.wording == planned.wording())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Proven,
    /// It counts once the person vouches for it.
    Unconfirmed(String),
    Open(String),
}

fn how_to_close(layer: Option<Layer>) -> &'static str {
    match layer {
        Some(Layer::Rpc) => "odoo_execute with a postcondition and criteria",
        Some(Layer::Server) => "odoo_module install or upgrade with criteria",
        Some(Layer::Static) => "odoo_validate or odoo_security_scan with criteria, or the person, at DONE",
        Some(Layer::Manual) => "the person, at DONE",
        _ => "the person, at DONE, once you have checked it and set its status to pass",
    }
}

impl Spec {
    pub fn standing(&self, planned: &Planned, change: &Change, policy: EvidencePolicy) -> Standing {
        let row = &planned.row;
        let status = text::quote(&row.status, 80);
        match self.evidence.record_of(planned) {
            _ if policy == EvidencePolicy::Declared && row.reads_pass() => Standing::Proven,
            _ if policy == EvidencePolicy::Declared => Standing::Open(format!("its status reads {status}, not pass")),
            Some(record) if !record.passed => {
                Standing::Open(format!("its check failed ({}); fix the cause and run it again", record.check))
            }
            Some(record) if record.code != change.digest => {
                Standing::Open("STALE: the code changed after its check passed; run it again".to_owned())
            }
            Some(record) if record.is_undone && record.check.needs_server() => {
                Standing::Open("STALE: data changes were undone after its check passed; run it again".to_owned())
            }
            Some(Record { doubt: Some(doubt), .. }) => {
                Standing::Unconfirmed(format!("its check passed, but Odoo may run other code: {doubt}"))
            }
            Some(_) => Standing::Proven,
            None if row.layer() == Some(Layer::Manual) && !row.reads_failed() => {
                Standing::Unconfirmed("a manual check".to_owned())
            }
            None if row.reads_pass() => {
                Standing::Unconfirmed(format!("the agent typed {status}, and the plugin saw no check"))
            }
            None => Standing::Open(format!("its status reads {status}; it is closed by {}", how_to_close(row.layer()))),
        }
    }

    /// Drops the evidence of criteria that were reworded or removed, reopens their rows, and returns their ids.
    pub(super) fn lapse_reworded_evidence(&mut self) -> Vec<String> {
        let approved = |document| self.baseline.documents.get(&document).map_or("", String::as_str);
        let (before, _) = criteria::pair(approved(super::Document::Spec), approved(super::Document::TestPlan));
        let (now, _) = self.planned();
        let is_kept = |old: &Planned| {
            now.iter().any(|new| new.criterion.id == old.criterion.id && new.wording() == old.wording())
        };
        let was_closed = |id: &String| {
            self.evidence.criteria.contains_key(id)
                || now.iter().any(|new| new.criterion.id == *id && new.row.reads_pass())
        };
        let lapsed: Vec<_> =
            before.iter().filter(|old| !is_kept(old)).map(|old| old.criterion.id.clone()).filter(was_closed).collect();
        for id in &lapsed {
            self.evidence.criteria.remove(id);
            self.set_status(id, "pending");
        }
        lapsed
    }

    /// After an undo, no check has seen the data as it is now.
    pub fn note_undo(&mut self, summary: &str) {
        self.evidence.criteria.values_mut().for_each(|record| record.is_undone = true);
        self.state.withdraw_verdict();
        self.note_approval(summary);
    }

    pub(super) fn note_failed_rerun(&mut self, id: &str) {
        if let Some(record) = self.evidence.criteria.get_mut(id) {
            (record.passed, record.at) = (false, clock::now());
            record.failed.insert(record.check.digest());
            self.set_status(id, "fail (recorded at DONE)");
        }
    }
}

/// Criteria that a check is about to be run for. Made before the check, so that nothing is run in vain.
pub struct Claim {
    spec_id: String,
    planned: Vec<Planned>,
    check: Check,
    /// For a check of the source, the change as it was before the check.
    code: Option<Digest>,
}

impl Claim {
    pub fn prepare(cx: &Context, ids: &[String], check: Check) -> Result<Option<Self>> {
        if ids.is_empty() {
            return Ok(None);
        }
        cx.project.require_writable()?;
        let Some(spec_id) = pointers::current(&cx.project).spec_id else {
            refuse!(
                "criteria need a spec, and this conversation has none. Declare it with sdd_phase operation=status spec_id=<id>."
            );
        };
        let spec = Spec::load(&cx.project, &spec_id)?;
        if !spec.state.phase.is_writing() {
            refuse!(
                "Evidence is recorded once the test plan is approved, and spec {spec_id} is in {}. Leave criteria out.",
                spec.state.phase
            );
        }
        spec.require_approved_wording()?;
        let stored = crate::store::files::to_json(&check);
        if cx.redactor.known(&stored) != stored {
            refuse!("The check contains a secret, and evidence is stored in the spec's folder. Check something else.");
        }
        let (all, _) = spec.planned();
        let find = |id: &String| match all.iter().find(|planned| planned.criterion.id == criteria::normalize_id(id)) {
            Some(planned) if planned.row.layer() == Some(check.layer()) => Ok(planned.clone()),
            Some(Planned { row, .. }) => refuse!(
                "{} is in layer {} of the approved plan, so it is closed by {}. To change its layer, use sdd_phase operation=amend.",
                row.id,
                text::quote(&row.layer_text, 30),
                how_to_close(row.layer())
            ),
            None => refuse!(
                "Spec {spec_id} has no criterion {}. It has: {}.",
                text::quote(id, 40),
                text::list(all.iter().map(|planned| &planned.row.id), 30)
            ),
        };
        let planned = ids.iter().map(find).collect::<Result<_>>()?;
        Ok(Some(Self { spec_id, planned, check, code: None }))
    }

    /// For a check of the source under `dir`, which must hold some of the change.
    pub fn on_source(cx: &Context, ids: &[String], dir: &Path, check: fn(String) -> Check) -> Result<Option<Self>> {
        let inside = dir.strip_prefix(&cx.project.root).ok();
        let Some(claim) = Self::prepare(cx, ids, check(inside.map(source::slashed).unwrap_or_default()))? else {
            return Ok(None);
        };
        let change = Change::of(&cx.project, &Spec::load(&cx.project, &claim.spec_id)?, cx.cancel())?;
        let holds = |inside: &Path| {
            change.modules.is_empty() || change.modules.iter().any(|module| Path::new(&module.dir).starts_with(inside))
        };
        if !inside.is_some_and(holds) {
            refuse!(
                "module_dir holds none of this spec's changed modules ({}), so it proves no criterion. Give one of them.",
                change.names()
            );
        }
        Ok(Some(Self { code: Some(change.digest), ..claim }))
    }

    pub fn check_mut(&mut self) -> &mut Check {
        &mut self.check
    }

    pub fn record_on_source(self, cx: &Context, passed: bool) -> String {
        self.report(cx, None, passed)
    }

    /// Stores the outcome, writes the rows' status, and says what was recorded, or why nothing was.
    pub fn record(self, cx: &Context, target: &Target, passed: bool) -> String {
        self.report(cx, Some(target), passed)
    }

    fn report(self, cx: &Context, target: Option<&Target>, passed: bool) -> String {
        let ids = text::list(self.planned.iter().map(|planned| &planned.criterion.id), 30);
        match self.store(cx, target, passed) {
            Ok(Some(doubt)) if passed => format!(
                "Evidence: {ids} passed, but the person must confirm at DONE that Odoo runs this code: {doubt}."
            ),
            Ok(_) => format!("Evidence: {ids} recorded as {}.", if passed { "passed" } else { "failed" }),
            Err(error) => format!("Evidence for {ids} was NOT recorded: {error}"),
        }
    }

    fn store(&self, cx: &Context, target: Option<&Target>, passed: bool) -> Result<Option<String>> {
        let change = Change::of(&cx.project, &Spec::load(&cx.project, &self.spec_id)?, cx.cancel())?;
        if self.code.is_some_and(|code| code != change.digest) {
            refuse!("the code changed while it was being checked. Run the check again.");
        }
        let doubt = target.and_then(|target| deployed::doubt(&cx.project, target, &change));
        Spec::update(&cx.project, &self.spec_id, |spec| {
            spec.require_open()?;
            for planned in &self.planned {
                let mut failed =
                    spec.evidence.record_of(planned).map(|record| record.failed.clone()).unwrap_or_default();
                failed.extend((!passed).then(|| self.check.digest()));
                let record = Record {
                    check: self.check.clone(),
                    passed,
                    at: clock::now(),
                    target: target.map_or(change.digest, Target::fingerprint),
                    target_name: target.map_or_else(|| "the source".to_owned(), Target::to_string),
                    code: change.digest,
                    wording: planned.wording(),
                    doubt: doubt.clone(),
                    is_undone: false,
                    failed,
                };
                let status = match (passed, spec.state.mode()) {
                    (true, _) if record.failed_first() => "pass (recorded; failed first)",
                    (true, _) if planned.row.reads_red() => "pass (recorded; said to have failed before)",
                    (true, _) => "pass (recorded)",
                    (false, Mode::Bug) => "red (recorded)",
                    (false, _) => "fail (recorded)",
                };
                spec.evidence.criteria.insert(planned.criterion.id.clone(), record);
                spec.set_status(&planned.criterion.id, status);
            }
            if !passed {
                spec.state.withdraw_verdict();
            }
            Ok(())
        })?;
        Ok(doubt)
    }
}
