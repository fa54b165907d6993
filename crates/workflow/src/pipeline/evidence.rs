//! `evidence.json`: the checks that the plugin saw run, and what they prove now.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use odoo_client::condition::Condition;
use odoo_client::{Client, Object, modules};
use odoo_source::addons::{
    FileKind, {self},
};
use sdd_base::digest::Digest;
use sdd_base::{clock, text};
use serde::{Deserialize, Serialize};

use super::Spec;
use super::change::Change;
use super::criteria::{
    Layer, Planned, {self},
};
use super::review::Round;
use crate::context::Context;
use crate::error::Result;
use crate::project::Project;
use crate::project::config::EvidencePolicy;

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
    /// `code` is the digest of the tests' own source, so that a test that was rewritten is another check.
    Tests {
        module: String,
        tests: Vec<String>,
        code: Digest,
        has_tour: bool,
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
    Documented {
        dir: String,
    },
    Translated {
        dirs: Vec<String>,
        languages: Vec<String>,
    },
    /// Each batch's id and digest.
    Batches {
        spec: String,
        batches: Vec<(String, Digest)>,
    },
}

impl Check {
    pub(super) fn closes(&self, layer: Layer) -> bool {
        match self {
            Self::Postcondition { .. } | Self::Batches { .. } => layer == Layer::Rpc,
            Self::Installs { .. } => layer == Layer::Server,
            Self::Tests { has_tour, .. } => {
                matches!(layer, Layer::Server | Layer::Rpc) || (layer == Layer::Ui && *has_tour)
            }
            Self::Validates { .. }
            | Self::ScansClean { .. }
            | Self::Documented { .. }
            | Self::Translated { .. } => layer == Layer::Static,
        }
    }

    /// It asks the running server, so DONE runs it again. The record of any other lapses when the code changes.
    pub(super) fn needs_server(&self) -> bool {
        matches!(
            self,
            Self::Postcondition { .. } | Self::Installs { .. } | Self::Batches { .. }
        )
    }

    /// The digest of the documentation or the translations that it reads, which are no part of the change's.
    pub(super) fn prose(&self, project: &Project) -> Option<Digest> {
        let dirs = match self {
            Self::Documented { dir } => std::slice::from_ref(dir),
            Self::Translated { dirs, .. } => dirs,
            _ => return None,
        };
        let is_read = |path: &String| {
            addons::kind_of(path) == FileKind::Prose
                && path.starts_with("i18n/") == matches!(self, Self::Translated { .. })
        };
        let files = dirs
            .iter()
            .map(|dir| project.root.join(dir))
            .flat_map(|dir| {
                let paths = addons::files_of(&dir, &|_| true)
                    .into_iter()
                    .filter(is_read);
                paths.map(move |path| {
                    format!(
                        "{path} {}",
                        Digest::of(
                            Some(dir.join(&path))
                                .filter(|file| file.is_file())
                                .and_then(|file| std::fs::read(file).ok())
                                .unwrap_or_default()
                        )
                    )
                })
            });
        Some(Digest::of_parts(files))
    }

    pub(super) fn digest(&self) -> Digest {
        Digest::of(crate::store::files::to_json(self))
    }

    /// Asks the server again, and changes nothing.
    pub(super) fn still_holds(&self, cx: &Context, client: &Client) -> Result<bool> {
        match self {
            Self::Batches { spec, batches } => {
                crate::functional::verify::still_hold(cx, spec, batches)
            }
            Self::Postcondition {
                model,
                condition,
                context,
            } => Ok(condition.evaluate(client, model, context)?.holds),
            Self::Installs { modules } => Ok(modules::read(client, modules)?
                .iter()
                .filter(|module| module.is_installed())
                .count()
                == modules.len()),
            _ => Ok(true),
        }
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Postcondition {
                model, condition, ..
            } => write!(f, "{model} has {condition}"),
            Self::Installs { modules } => write!(f, "Odoo installs {}", text::list(modules, 12)),
            Self::Validates {
                dir,
                version,
                is_complete,
            } => {
                let gap = if *is_complete {
                    ""
                } else {
                    ", as far as it could check"
                };
                write!(
                    f,
                    "odoo_validate finds no ERROR in ./{dir} for Odoo {version}{gap}"
                )
            }
            Self::Tests { module, tests, .. } => {
                write!(f, "{module} passes {}", text::list(tests, 6))
            }
            Self::Batches { batches, .. } => {
                write!(
                    f,
                    "Odoo holds all that batch {} asks for",
                    text::list(batches.iter().map(|(id, _)| id), 10)
                )
            }
            Self::Documented { dir } => write!(f, "odoo_docs approves ./{dir}"),
            Self::Translated { dirs, languages } => write!(
                f,
                "odoo_i18n finds no ERROR in {} (languages: {})",
                text::list(dirs, 6),
                text::list(languages, 20)
            ),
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
    pub(super) code: Digest,
    pub(super) wording: Digest,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) prose: Option<Digest>,
    /// Why the target may have been running other code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// Whether data changes were undone after it ran.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_undone: bool,
    /// Every check of this criterion that was seen to fail.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) failed: BTreeSet<Digest>,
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
    pub(super) criteria: BTreeMap<String, Record>,
    /// The criteria that the person vouched for at DONE, each with the reason why it took their word.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub vouched: BTreeMap<String, String>,
    /// The new security findings that the person accepted at DONE.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reviews: Vec<Round>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            version: 1,
            criteria: BTreeMap::new(),
            vouched: BTreeMap::new(),
            accepted: Vec::new(),
            reviews: Vec::new(),
        }
    }
}

impl Evidence {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.criteria.keys()
    }

    pub fn has_seen_failure(&self) -> bool {
        self.criteria
            .values()
            .any(|record| !record.failed.is_empty())
    }

    pub fn record_of(&self, planned: &Planned) -> Option<&Record> {
        self.criteria
            .get(&planned.criterion.id)
            .filter(|record| record.wording == planned.wording())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Proven,
    /// It counts once the person vouches for it.
    Unconfirmed(String),
    Open(String),
}

pub(super) fn how_to_close(layer: Option<Layer>) -> &'static str {
    match layer {
        Some(Layer::Rpc) => {
            "odoo_execute with a postcondition and criteria, a test that names it, or odoo_functional verify of a batch that names it"
        }
        Some(Layer::Server) => {
            "odoo_module install or upgrade with criteria, or a test that names it"
        }
        Some(Layer::Static) => {
            "odoo_validate, odoo_security_scan, odoo_docs or odoo_i18n with criteria, or the person, at DONE"
        }
        Some(Layer::Ui) => {
            "a tour that odoo_tests runs, or the person, at DONE, once you have set its status to pass"
        }
        Some(Layer::Manual) => "the person, at DONE",
        _ => "the person, at DONE, once you have checked it and set its status to pass",
    }
}

impl Spec {
    pub fn standing(&self, planned: &Planned, change: &Change, project: &Project) -> Standing {
        let (row, policy) = (&planned.row, project.config.evidence_policy);
        let status = text::quote(&row.status, 80);
        match self.evidence.record_of(planned) {
            _ if policy == EvidencePolicy::Declared && row.reads_pass() => Standing::Proven,
            _ if policy == EvidencePolicy::Declared => {
                Standing::Open(format!("its status reads {status}, not pass"))
            }
            Some(record) if !record.passed => Standing::Open(format!(
                "its check failed ({}); fix the cause and run it again",
                record.check
            )),
            Some(record) if record.code != change.digest => Standing::Open(
                "STALE: the code changed after its check passed; run it again".to_owned(),
            ),
            Some(record) if record.prose != record.check.prose(project) => Standing::Open(
                "STALE: the files that its check read have changed; run it again".to_owned(),
            ),
            Some(record) if record.is_undone && record.check.needs_server() => Standing::Open(
                "STALE: data changes were undone after its check passed; run it again".to_owned(),
            ),
            Some(Record {
                doubt: Some(doubt), ..
            }) => Standing::Unconfirmed(format!(
                "its check passed, but Odoo may run other code: {doubt}"
            )),
            Some(_) => Standing::Proven,
            None if row.layer() == Some(Layer::Manual) && !row.reads_failed() => {
                Standing::Unconfirmed("a manual check".to_owned())
            }
            None if row.reads_pass() => Standing::Unconfirmed(format!(
                "the agent typed {status}, and the plugin saw no check"
            )),
            None => Standing::Open(format!(
                "its status reads {status}; it is closed by {}",
                how_to_close(row.layer())
            )),
        }
    }

    /// Drops the evidence of criteria that were reworded or removed, reopens their rows, and returns their ids.
    pub(super) fn lapse_reworded_evidence(&mut self) -> Vec<String> {
        let approved = |document| {
            self.baseline
                .documents
                .get(&document)
                .map_or("", String::as_str)
        };
        let (before, _) = criteria::pair(
            approved(super::Document::Spec),
            approved(super::Document::TestPlan),
        );
        let (now, _) = self.planned();
        let now: BTreeMap<_, _> = now.iter().map(|new| (&new.criterion.id, new)).collect();
        let is_kept = |old: &Planned| {
            now.get(&old.criterion.id)
                .is_some_and(|new| new.wording() == old.wording())
        };
        let was_closed = |id: &String| {
            self.evidence.criteria.contains_key(id)
                || now.get(id).is_some_and(|new| new.row.reads_pass())
        };
        let lapsed: Vec<_> = before
            .iter()
            .filter(|old| !is_kept(old))
            .map(|old| old.criterion.id.clone())
            .filter(was_closed)
            .collect();
        for id in &lapsed {
            self.evidence.criteria.remove(id);
        }
        self.set_statuses(lapsed.iter().map(|id| (id.as_str(), "pending")));
        lapsed
    }

    /// After an undo, no check has seen the data as it is now.
    pub fn note_undo(&mut self, summary: &str) {
        self.evidence
            .criteria
            .values_mut()
            .for_each(|record| record.is_undone = true);
        self.state.withdraw_verdict();
        self.note_approval(summary);
    }

    pub(super) fn note_failed_rerun(&mut self, id: &str) {
        if let Some(record) = self.evidence.criteria.get_mut(id) {
            (record.passed, record.at) = (false, clock::now());
            record.failed.insert(record.check.digest());
            self.set_statuses([(id, "fail (recorded at DONE)")]);
        }
    }
}
