//! What `sdd_checkpoint` returns. The model reads the doc comments on these fields.

use schemars::JsonSchema;
use serde::Serialize;

use super::choice;
use super::params::{Operation, Params};
use crate::context::Context;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub ok: bool,
    pub operation: Operation,
    pub active_checkpoint: Option<String>,
    pub restored: Vec<String>,
    /// What an undo could not bring back.
    pub not_restored: Option<Vec<String>>,
    pub detail: String,
}

impl Output {
    pub fn success(cx: &Context, params: &Params, detail: String) -> Self {
        Self {
            ok: true,
            ..Self::failure(cx, params, detail)
        }
    }

    pub fn failure(cx: &Context, params: &Params, detail: String) -> Self {
        Self {
            ok: false,
            operation: params.operation,
            active_checkpoint: choice::active(cx).map(|active| active.id),
            restored: Vec::new(),
            not_restored: None,
            detail,
        }
    }
}
