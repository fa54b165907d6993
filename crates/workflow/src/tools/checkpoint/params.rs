//! What `sdd_checkpoint` is given. The model reads the doc comments on these fields.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Create,
    List,
    Restore,
    Drop,
    Journal,
    Diff,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub operation: Operation,
    pub label: Option<String>,
    /// Folders to cover or to restore, from the project root. Default: all.
    #[serde(default)]
    pub dirs: Vec<String>,
    /// Default: this conversation's spec.
    pub spec_id: Option<String>,
    /// Needed for restore and drop. Default: the active one.
    pub checkpoint_id: Option<String>,
    /// For create: also copy the database and filestore.
    #[serde(default)]
    pub database: bool,
    /// For restore: put that copy in the database's place.
    #[serde(default)]
    pub restore_database: bool,
    /// For restore: also undo journaled changes in Odoo.
    #[serde(default)]
    pub restore_data: bool,
    /// For restore: false undoes data alone.
    pub restore_files: Option<bool>,
    /// For restore: delete files made since.
    #[serde(default)]
    pub remove_created: bool,
    /// Needed with restore_data.
    #[serde(default)]
    pub confirm_destructive: bool,
    /// For journal and diff: lines to skip.
    #[serde(default)]
    pub offset: usize,
}
