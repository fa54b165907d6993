//! The parameters and the result of `odoo_module`.

use odoo_client::modules;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::pipeline::evidence::freshness::Code;
use crate::upgrades::{Consequence, Preview, Script};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Info,
    Install,
    Upgrade,
    Restart,
    Reset,
    Preview,
    Uninstall,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub(super) operation: Operation,
    /// Technical names. restart and reset take none.
    #[serde(default)]
    pub(super) modules: Vec<String>,
    /// Ids of server-layer criteria that this install or upgrade checks, such as AC1.
    #[serde(default)]
    pub(super) criteria: Vec<String>,
    /// Send it although the checks say that it fails.
    #[serde(default)]
    pub(super) skip_checks: bool,
    /// Do it on a throw-away copy, with smoke, and report what was lost.
    #[serde(default)]
    pub(super) rehearse: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub(super) operation: Operation,
    pub(super) success: bool,
    pub(super) modules: Vec<modules::Module>,
    pub(super) output: String,
    /// Whether the server runs the project's code of these modules. Stale is never a success.
    pub(super) code: Option<Code>,
    /// Modules whose Python or manifest the server may not have read.
    pub(super) restart_needed: Option<Vec<String>>,
    pub(super) traceback: Option<String>,
    /// What it does to the database.
    pub(super) effects: Option<Vec<Consequence>>,
    /// Migration scripts that would keep the data.
    pub(super) scripts: Option<Vec<Script>>,
    /// What a rehearsal lost.
    pub(super) lost: Option<Vec<String>>,
    /// No answer came, so it may or may not have run.
    pub(super) indeterminate: Option<bool>,
}

impl Output {
    pub(super) fn failure(operation: Operation, text: impl Into<String>) -> Self {
        Self {
            operation,
            success: false,
            modules: Vec::new(),
            output: text.into(),
            code: None,
            restart_needed: None,
            traceback: None,
            effects: None,
            scripts: None,
            lost: None,
            indeterminate: None,
        }
    }

    pub(super) fn add_lines(&mut self, lines: impl IntoIterator<Item = String>) {
        for line in lines.into_iter().filter(|line| !line.is_empty()) {
            self.output.push('\n');
            self.output.push_str(&line);
        }
    }

    pub(super) fn with_preview(self, preview: Preview) -> Self {
        Self {
            effects: Some(preview.consequences),
            scripts: Some(preview.scripts),
            ..self
        }
    }

    pub(super) fn success(operation: Operation, text: impl Into<String>) -> Self {
        Self {
            success: true,
            ..Self::failure(operation, text)
        }
    }
}
