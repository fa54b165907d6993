//! Remembers the calls whose outcome is unknown, so that none is sent twice by mistake.

use std::path::PathBuf;

use odoo_client::{Call, Target};
use sdd_base::AtPath;
use sdd_base::digest::Digest;
use serde_json::json;

use crate::checkpoint::{DIR, IN_DOUBT};
use crate::error::Result;
use crate::project::Project;
use crate::store::files;

/// The mark for one exact call to one target: an empty file, named after the call's digest.
///
/// It is set before the call is sent and cleared once the outcome is known, so it also outlives a
/// process that dies in between.
pub struct InDoubt {
    path: PathBuf,
}

impl InDoubt {
    pub fn of(project: &Project, target: &Target, call: &Call) -> Result<Self> {
        let exact_call = json!([
            target.fingerprint(),
            call.model,
            call.method,
            call.ids,
            call.args,
            call.kwargs,
            call.context
        ]);
        let name = Digest::of(exact_call.to_string());
        let path = project.sdd_for_writing(format!("{DIR}/{IN_DOUBT}/{name}"))?;
        Ok(Self { path })
    }

    pub fn is_set(&self) -> bool {
        self.path.exists()
    }

    pub fn set(&self) -> Result<()> {
        Ok(std::fs::write(&self.path, "").at("write", &self.path)?)
    }

    /// It cannot fail, because an error must not hide the call's answer.
    pub fn clear(&self) {
        let _ = files::remove(&self.path);
    }
}
