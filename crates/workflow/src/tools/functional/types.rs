//! The parameters and the result of `odoo_functional`. The model reads their doc comments.

use std::collections::BTreeMap;

use odoo_client::{Object, Stage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::verdicts::Verdict;
use crate::functional::batch::{Batch, Finding, Scope};
use crate::functional::halt::Status;
use crate::functional::recovery::verify::Verified;
use crate::tools::planned::Changes;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Plan,
    Approve,
    Apply,
    Rehearse,
    Inspect,
    Status,
    Reconcile,
    Verify,
    Compensate,
    Promote,
    Compare,
    Drop,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Decided {
    Applied,
    Failed,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub operation: Operation,
    pub spec_id: String,
    /// plan: {id, scope, title, acceptance: [criterion ids], companies: [ids], atomic?, backupReference?, operations: [{intent, model,
    /// method: create|write|unlink, values, xmlId or identity: [{field, value?}], label?, recovery: {kind}}]}. For an id write
    /// {"$ref": xml id} or {"$op": label}. The skill odoo-functional-sdd has the rest.
    pub batch: Option<Object>,
    /// plan: must be the target's.
    pub environment: Option<Stage>,
    pub server_version: Option<String>,
    /// approve, apply, promote and compare take several, as "a,b".
    pub batch_id: Option<String>,
    /// promote: needed for production.
    pub backup_reference: Option<String>,
    pub scope: Option<Scope>,
    /// Has no effect.
    #[serde(default, rename = "release_stale_lock")]
    _release_stale_lock: bool,
    /// Needed by apply and promote, and with decision.
    #[serde(default)]
    pub confirm_destructive: bool,
    /// reconcile: what you saw in Odoo.
    pub resolution: Option<String>,
    /// reconcile: put to the person, for one undecidable operation.
    pub decision: Option<Decided>,
    /// compensate: only these batches.
    #[serde(default)]
    pub undo: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub id: String,
    pub scope: Scope,
    pub title: String,
    pub operations: usize,
    pub high_risk: bool,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub ok: bool,
    pub operation: Operation,
    pub spec_id: String,
    #[schemars(with = "String")]
    pub status: Status,
    pub detail: String,
    pub batch_id: Option<String>,
    pub scope: Option<Scope>,
    pub counts: Option<BTreeMap<String, usize>>,
    pub batches: Option<Vec<Listed>>,
    pub findings: Option<Vec<Finding>>,
    pub results: Option<Vec<Object>>,
    pub evidence: Option<Vec<String>>,
    /// What a planned batch changes.
    pub changes: Option<Changes>,
    /// Why a planned batch cannot be approved as things are.
    pub obstacle: Option<String>,
    pub verdicts: Option<Vec<Verdict>>,
    /// What to look at before go-live.
    pub warnings: Option<Vec<String>>,
}

impl Params {
    /// Each once. No id of a batch has a comma.
    pub fn batch_ids(&self) -> Vec<&str> {
        let mut ids = Vec::new();
        for id in self
            .batch_id
            .iter()
            .flat_map(|list| list.split(','))
            .map(str::trim)
        {
            if !id.is_empty() && !ids.contains(&id) {
                ids.push(id);
            }
        }
        ids
    }
}

impl Output {
    pub fn success(params: &Params, status: Status, detail: String) -> Self {
        Self {
            ok: true,
            operation: params.operation,
            spec_id: params.spec_id.clone(),
            status,
            detail,
            batch_id: params.batch_id.clone(),
            scope: None,
            counts: None,
            batches: None,
            findings: None,
            results: None,
            evidence: None,
            changes: None,
            obstacle: None,
            verdicts: None,
            warnings: None,
        }
    }

    pub fn failure(params: &Params, status: Status, detail: String) -> Self {
        Self {
            ok: false,
            ..Self::success(params, status, detail)
        }
    }

    pub fn with_verification(self, verified: Verified) -> Self {
        Self {
            verdicts: Some(verified.batches.iter().map(Verdict::of_check).collect()),
            evidence: Some(verified.verification.lines),
            warnings: Some(verified.verification.warnings),
            ..self
        }
    }

    pub fn about(self, batch: &Batch) -> Self {
        Self {
            batch_id: Some(batch.id.clone()),
            scope: Some(batch.scope),
            ..self
        }
    }
}
