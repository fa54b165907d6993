//! `mapping-<batch>.json`.

use std::path::PathBuf;

use odoo_client::Object;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::functional::batch::Column;
use crate::functional::folder::spec_file;
use crate::project::{Project, copies};
use crate::store::files;

/// The columns and options that `use=map` accepted, kept until `use=plan` copies them into a
/// batch. It carries no authority: the person approves the batch.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mapping {
    pub batch_id: String,
    pub import_id: i64,
    pub model: String,
    pub columns: Vec<Column>,
    pub options: Object,
    pub mapped_at: String,
}

fn path_in_sdd(spec: &str, batch: &str) -> PathBuf {
    spec_file(spec, &format!("mapping-{batch}.json"))
}

impl Mapping {
    pub fn load(project: &Project, spec: &str, batch: &str) -> Option<Self> {
        files::read_hint(&project.sdd(path_in_sdd(spec, batch)))
    }

    pub fn save(&self, project: &Project, spec: &str) -> Result<()> {
        copies::write_json(project, path_in_sdd(spec, &self.batch_id), self)
    }
}
