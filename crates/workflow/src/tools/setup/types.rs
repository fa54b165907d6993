//! The parameters and the result of `odoo_setup`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::project::config::Autonomy;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Check,
    Interactive,
    Later,
    Skip,
    Reset,
    Autonomy,
    Authorize,
    Revoke,
    Purge,
    Instance,
    Doctor,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Project,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub(super) mode: Mode,
    pub(super) url: Option<String>,
    pub(super) db: Option<String>,
    pub(super) username: Option<String>,
    /// For interactive: where the credential file goes. Default user.
    pub(super) scope: Option<Scope>,
    /// For autonomy.
    pub(super) decision: Option<Autonomy>,
    /// For mode=instance. Default list.
    pub(super) instance: Option<Action>,
    /// An instance's name, for instance, authorize and revoke.
    pub(super) name: Option<String>,
    /// For authorize. Default 12, at most 72.
    pub(super) hours: Option<i64>,
    /// For purge and remove; the person is asked as well.
    #[serde(default)]
    pub(super) confirm_destructive: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub(super) mode: String,
    pub(super) status: Status,
    pub(super) detail: String,
    pub(super) env_file: Option<String>,
    pub(super) gitignore_covered: Option<bool>,
    pub(super) permissions_enforced: Option<bool>,
    pub(super) project_root: Option<String>,
    pub(super) root_source: Option<String>,
    pub(super) active_instance: Option<String>,
    pub(super) instance_source: Option<String>,
    pub(super) instances: Option<Vec<Row>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    List,
    Show,
    Use,
    Add,
    Remove,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub(super) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) db: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) username: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) environment: Option<String>,
    pub(super) active: bool,
    pub(super) project_default: bool,
    pub(super) authorized: bool,
    pub(super) legacy: bool,
    pub(super) secure: bool,
    pub(super) readable: bool,
}

// The one word in which a result says how things stand. The variants are grouped by mode.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    // check, interactive, later, skip and reset
    Configured,
    NeedsSetup,
    NeedsSecret,
    Deferred,
    Skipped,
    // doctor
    Ready,
    NotReady,
    // autonomy
    Supervised,
    Autonomous,
    // authorize and revoke
    Authorized,
    Revoked,
    NoGrant,
    // purge
    Plan,
    Purged,
    // instance
    Ok,
    NeedsInstance,
    UnknownInstance,
    Exists,
    LegacyTarget,
    NeedsConfirmation,
    Removed,
    // several modes
    InvalidName,
    NotAuthorized,
    Error,
}

impl Status {
    /// Whether the audit log is to say that the call was denied.
    pub(super) fn is_refusal(self) -> bool {
        matches!(
            self,
            Self::InvalidName
                | Self::UnknownInstance
                | Self::NotAuthorized
                | Self::NeedsConfirmation
        )
    }
}

impl Output {
    /// The tool fills in the mode and the project's root at the end, for every mode alike.
    pub(super) fn new(status: Status, detail: impl ToString) -> Self {
        Self {
            mode: String::new(),
            status,
            detail: detail.to_string(),
            env_file: None,
            gitignore_covered: None,
            permissions_enforced: None,
            project_root: None,
            root_source: None,
            active_instance: None,
            instance_source: None,
            instances: None,
        }
    }
}
