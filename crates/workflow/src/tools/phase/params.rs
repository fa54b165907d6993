//! The parameters of `sdd_phase`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::pipeline::documents::outline::Acceptance;
use crate::pipeline::gates::amend::Edit;
use crate::pipeline::spec::Edition;
use crate::pipeline::{Mode, Phase};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Start,
    Finish,
    Init,
    Clarify,
    Status,
    MarkSpecLoaded,
    Advance,
    Baseline,
    Amend,
    Fail,
    Diagnose,
    Succeed,
    Rollback,
    Waive,
    Note,
    Review,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NoteKind {
    Decision,
    Discarded,
    Learning,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ApprovalSource {
    Human,
    HumanProxy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub operation: Operation,
    /// Such as 001-sale-approval. Without it, status lists the specs.
    pub spec_id: Option<String>,
    pub mode: Option<Mode>,
    /// For start: the criteria.
    #[serde(default)]
    pub acceptance: Vec<Acceptance>,
    /// For start of a bug or a port: the modules, as "a,b".
    pub module_dir: Option<String>,
    pub licensed: Option<Edition>,
    /// Language codes such as es or pt_BR.
    pub translations: Option<Vec<String>>,
    /// For advance.
    pub next_phase: Option<Phase>,
    /// Opens nothing: the plugin asks the person itself.
    pub approval_marker: Option<String>,
    pub approval_source: Option<ApprovalSource>,
    /// For rollback.
    pub checkpoint_id: Option<String>,
    /// The request, summary, reason, failure, diagnosis, note, or answer to a review.
    #[serde(default)]
    pub detail: String,
    /// For waive: end the waiver.
    #[serde(default)]
    pub revoke: bool,
    /// For waive: how many records it covers. Default 20.
    pub max_records: Option<usize>,
    /// For note. Default decision.
    pub kind: Option<NoteKind>,
    /// For amend.
    #[serde(default)]
    pub changes: Vec<Edit>,
}
