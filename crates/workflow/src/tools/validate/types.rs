//! The parameters and the result of `odoo_validate`.

use std::path::Path;

use odoo_source::checks::Finding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    #[default]
    Check,
    Inspect,
    Port,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    #[serde(default)]
    pub operation: Operation,
    /// A module, or a folder of modules.
    pub module_dir: String,
    /// A spec's folder, to check that the code cites its requirements.
    pub spec_dir: Option<String>,
    /// Such as "19.0". By default that of the source, the instance, the spec or the manifest.
    pub odoo_version: Option<String>,
    /// Ids of static-layer criteria that a result without ERROR proves.
    #[serde(default)]
    pub criteria: Vec<String>,
    /// For inspect: sale.order, sale.order.state or sale.view_order_form.
    pub name: Option<String>,
    /// For inspect: more modules to count as installed.
    #[serde(default)]
    pub with: Vec<String>,
    /// How many rows the text skips.
    #[serde(default)]
    pub offset: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    /// Only check sets it.
    pub valid: bool,
    /// False if a file or a name could not be checked.
    pub complete: bool,
    pub findings: Vec<Finding>,
    pub detail: String,
    pub module_dir: String,
    pub project_root: String,
    /// The call could not be carried out.
    pub refused: Option<bool>,
}

impl Output {
    /// A result that says nothing of whether a module is valid.
    pub fn without_verdict(cx: &Context, dir: &Path, detail: String) -> Self {
        Self {
            valid: false,
            complete: false,
            findings: Vec::new(),
            detail,
            module_dir: dir.display().to_string(),
            project_root: cx.project.root.display().to_string(),
            refused: None,
        }
    }
}
