//! The file that the steps after `prepare` work on.

use odoo_client::Client;

use super::types::Params;
use crate::context::Context;
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::import::Prepared;

/// A file that is unchanged since it was prepared, and that may go to the target.
pub struct PreparedFile {
    pub prepared: Prepared,
    pub bytes: Vec<u8>,
}

impl PreparedFile {
    pub fn open(cx: &Context, client: &Client, params: &Params) -> Result<Self, Halt> {
        let prepared = Prepared::load(&cx.project, &params.spec_id, &params.batch_id)?;
        require_same_subject(cx, params, &prepared)?;
        let bytes = prepared.content(&cx.project, client.target().fingerprint())?;
        Ok(Self { prepared, bytes })
    }
}

/// A later step may repeat the model and the file, but cannot change them.
fn require_same_subject(cx: &Context, params: &Params, prepared: &Prepared) -> Result<(), Halt> {
    let is_other_model = |model: &String| !model.is_empty() && *model != prepared.model;
    let is_other_file =
        |path: &String| !path.is_empty() && cx.project.locate(path) != prepared.file_path;
    if params.model.as_ref().is_some_and(is_other_model)
        || params.file_path.as_ref().is_some_and(is_other_file)
    {
        halt!(
            Status::Rejected,
            "Batch {} is prepared with {} for {}. For another file or model, call use=prepare.",
            params.batch_id,
            cx.project.show(&prepared.file_path),
            prepared.model
        );
    }
    Ok(())
}
