//! What the recorded checks prove now.

use sdd_base::text;

use super::change::Change;
use super::{recheck, words};
use crate::phrase::Phrase;
use crate::pipeline::documents::Document;
use crate::pipeline::documents::criteria::Criterion;
use crate::pipeline::documents::test_plan::{Layer, Pairing, Planned, Row};
use crate::pipeline::spec::{Record, Spec};
use crate::project::Project;
use crate::project::config::EvidencePolicy;

/// How far one criterion is proven for the code as it is now. It is worked out afresh each time and
/// never stored, so that it cannot outlive what it rests on. Each text says why.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Proven,
    /// The agent typed a pass, which `evidencePolicy: declared` accepts. The plugin saw none.
    Typed,
    /// It counts once the person vouches for it.
    Unconfirmed(Phrase),
    Open(String),
}

impl Standing {
    pub fn of(project: &Project, spec: &Spec, change: &Change, planned: &Planned) -> Self {
        let standing = match spec.evidence.record_of(planned) {
            Some(record) => Self::by_record(project, change, record),
            None => Self::without_record(&planned.row),
        };
        if project.config.evidence_policy == EvidencePolicy::Recorded {
            return standing;
        }
        if !planned.row.reads_pass() {
            let status = text::quote(&planned.row.status, 80);
            return Self::Open(format!("its status reads {status}, not pass"));
        }
        if standing == Self::Proven {
            Self::Proven
        } else {
            Self::Typed
        }
    }

    fn by_record(project: &Project, change: &Change, record: &Record) -> Self {
        if !record.passed {
            return Self::Open(format!(
                "its check failed ({}); fix the cause and run it again",
                record.check
            ));
        }
        if let Some(staleness) = Staleness::of(project, change, record) {
            return Self::Open(staleness.for_agent().to_owned());
        }
        words::doubts(record).map_or(Self::Proven, Self::Unconfirmed)
    }

    fn without_record(row: &Row) -> Self {
        if let Some(why) = words::without_check(row) {
            return Self::Unconfirmed(why);
        }
        let status = text::quote(&row.status, 80);
        let how = how_to_close(row.layer());
        Self::Open(format!("its status reads {status}; it is closed by {how}"))
    }
}

/// Why a check's last run says nothing of the work as it is now.
#[derive(Clone, Copy)]
pub enum Staleness {
    CodeChanged,
    FilesChanged,
    DataUndone,
    OdooChanged,
}

impl Staleness {
    pub fn of(project: &Project, change: &Change, record: &Record) -> Option<Self> {
        if record.code != change.digest {
            Some(Self::CodeChanged)
        } else if record.prose != recheck::prose_digest(project, &record.check) {
            Some(Self::FilesChanged)
        } else if record.is_undone && record.check.needs_server() {
            Some(Self::DataUndone)
        } else if record.is_outdated {
            Some(Self::OdooChanged)
        } else {
            None
        }
    }

    fn for_agent(self) -> &'static str {
        match self {
            Self::CodeChanged => "STALE: the code changed after its check passed; run it again",
            Self::FilesChanged => "STALE: the files that its check read have changed; run it again",
            Self::DataUndone => {
                "STALE: data changes were undone after its check passed; run it again"
            }
            Self::OdooChanged => {
                "STALE: the agent has changed Odoo since; call odoo_functional operation=verify again"
            }
        }
    }
}

/// How a criterion stood when its spec reached DONE, whatever has happened to the code since.
#[derive(Debug, PartialEq)]
pub enum Ending {
    Proven,
    /// With why the person's word was needed.
    Vouched(String),
    Typed,
    /// DONE was not about this criterion, as it reads now.
    Unchecked,
}

impl Ending {
    pub const WHY_UNCHECKED: &str =
        "it was added or reworded after DONE, and nobody has checked it";

    pub fn of(spec: &Spec, planned: &Planned) -> Self {
        let id = &planned.criterion.id;
        let ended_with = spec.state.verdict_criteria.as_ref();
        let is_as_it_was = match ended_with {
            Some(wordings) => wordings.get(id) == Some(&planned.wording()),
            None => is_as_approved(spec, planned),
        };
        if !is_as_it_was {
            return Self::Unchecked;
        }
        if let Some(why) = spec.evidence.vouched.get(id) {
            return Self::Vouched(why.clone());
        }
        let is_of_final_code = |record: &Record| Some(record.code) == spec.state.verdict_code;
        match spec.evidence.record_of(planned) {
            Some(record) if record.passed && is_of_final_code(record) => Self::Proven,
            _ if planned.row.reads_pass() => Self::Typed,
            _ => Self::Unchecked,
        }
    }
}

/// For a spec that an earlier release finished.
fn is_as_approved(spec: &Spec, planned: &Planned) -> bool {
    let text = |document| {
        spec.baseline
            .documents
            .get(&document)
            .map_or("", String::as_str)
    };
    let approved = Pairing::of(text(Document::Spec), text(Document::TestPlan)).planned;
    approved
        .iter()
        .any(|old| old.criterion.id == planned.criterion.id && old.wording() == planned.wording())
}

pub(super) fn how_to_close(layer: Option<Layer>) -> &'static str {
    match layer {
        Some(Layer::Rpc) => {
            "odoo_execute with a postcondition and criteria, a test that names it, or \
             odoo_functional verify of a batch that names it"
        }
        Some(Layer::Server) => {
            "odoo_module install or upgrade with criteria, or a test that names it"
        }
        Some(Layer::Static) => {
            "odoo_validate, odoo_security_scan, odoo_docs or odoo_i18n with criteria, or the \
             person, at DONE"
        }
        Some(Layer::Ui) => {
            "a tour that odoo_tests runs, or the person, at DONE, once you have set its status to \
             pass"
        }
        Some(Layer::Manual) => "the person, at DONE",
        None => "the person, at DONE, once you have checked it and set its status to pass",
    }
}

/// A criterion that waits only for the person's word.
#[derive(Clone, Debug)]
pub struct Unconfirmed {
    pub criterion: Criterion,
    pub why: Phrase,
}

/// Every criterion of a spec is proven, or waits only for the person's word. A verdict, a review
/// and DONE each need one.
pub struct Proof {
    /// All the criteria.
    pub planned: Vec<Planned>,
    pub unconfirmed: Vec<Unconfirmed>,
    /// The ids of those that rest on a typed pass alone.
    pub typed: Vec<String>,
}

impl Proof {
    /// The error has a line for each criterion that is open, and each fault of the test plan.
    pub fn of(project: &Project, spec: &Spec, change: &Change) -> Result<Self, Vec<String>> {
        let Pairing {
            planned,
            problems: mut open,
        } = spec.pairing();
        let mut unconfirmed = Vec::new();
        let mut typed = Vec::new();
        for item in &planned {
            match Standing::of(project, spec, change, item) {
                Standing::Proven => {}
                Standing::Typed => typed.push(item.criterion.id.clone()),
                Standing::Unconfirmed(why) => {
                    unconfirmed.push(Unconfirmed {
                        criterion: item.criterion.clone(),
                        why,
                    });
                }
                Standing::Open(why) => open.push(format!("{}: {why}", item.criterion.id)),
            }
        }
        if !open.is_empty() {
            return Err(open);
        }
        Ok(Self {
            planned,
            unconfirmed,
            typed,
        })
    }
}
