//! The kinds of check that can prove a criterion.

use std::fmt;

use odoo_client::Object;
use odoo_client::condition::Condition;
use sdd_base::digest::Digest;
use sdd_base::text;
use serde::{Deserialize, Serialize};

use crate::pipeline::documents::test_plan::Layer;
use crate::store::files;

/// In place of the names of tests, for a criterion that a whole run of a module checks.
pub const WHOLE_SUITE: &str = "all its tests";

/// A check in a form that can be run again.
///
/// Two runs are of the same check if these values are equal. They are stored in `evidence.json`,
/// so they must hold no secret. `evidence/recheck.rs` says how each kind is looked at again.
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
    Tests {
        module: String,
        tests: Vec<String>,
        /// The digest of the tests' own source, so that a rewritten test is another check.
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
    /// The final checks of these modules have run.
    FinalChecks {
        modules: Vec<String>,
        /// The titles of those that failed, which the person must accept.
        failed: Vec<String>,
    },
    /// Each batch's id and digest.
    Batches {
        spec: String,
        batches: Vec<(String, Digest)>,
        /// In words: what later ones of them have replaced of the earlier ones' values.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        replaced: Vec<String>,
    },
}

impl Check {
    /// Whether it can prove a criterion of this layer.
    pub fn closes(&self, layer: Layer) -> bool {
        match self {
            Self::Postcondition { .. } | Self::Batches { .. } => layer == Layer::Rpc,
            Self::Installs { .. } | Self::FinalChecks { .. } => layer == Layer::Server,
            Self::Tests { has_tour, .. } => {
                matches!(layer, Layer::Server | Layer::Rpc) || (layer == Layer::Ui && *has_tour)
            }
            Self::Validates { .. }
            | Self::ScansClean { .. }
            | Self::Documented { .. }
            | Self::Translated { .. } => layer == Layer::Static,
        }
    }

    /// Whether it asks the running server, so that DONE runs it again. The record of any other
    /// check lapses when the code changes.
    pub fn needs_server(&self) -> bool {
        matches!(
            self,
            Self::Postcondition { .. } | Self::Installs { .. } | Self::Batches { .. }
        )
    }

    pub fn digest(&self) -> Digest {
        Digest::of(files::to_json(self))
    }
}

/// What is true if the check passes, as a clause.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Postcondition {
                model, condition, ..
            } => write!(f, "{model} has {condition}"),
            Self::Installs { modules } => write!(f, "Odoo installs {}", text::list(modules, 12)),
            Self::FinalChecks { modules, failed } if failed.is_empty() => {
                write!(f, "no final check of {} fails", text::list(modules, 12))
            }
            Self::FinalChecks { failed, .. } => {
                write!(f, "only these final checks fail: {}", failed.join("; "))
            }
            Self::Tests { module, tests, .. } => {
                write!(f, "{module} passes {}", text::list(tests, 6))
            }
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
            Self::ScansClean { dir } => write!(f, "odoo_security_scan finds no ERROR in ./{dir}"),
            Self::Documented { dir } => write!(f, "odoo_docs approves ./{dir}"),
            Self::Translated { dirs, languages } => write!(
                f,
                "odoo_i18n finds no ERROR in {} (languages: {})",
                text::list(dirs, 6),
                text::list(languages, 20)
            ),
            Self::Batches {
                batches, replaced, ..
            } => {
                let ids = text::list(batches.iter().map(|(id, _)| id), 10);
                let exception = if replaced.is_empty() {
                    ""
                } else {
                    ", but for what was replaced"
                };
                write!(f, "Odoo holds all that batch {ids} asks for{exception}")
            }
        }
    }
}
