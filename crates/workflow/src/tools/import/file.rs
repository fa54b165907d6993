//! The file that the steps after `prepare` work on.

use odoo_client::Client;

use super::types::Params;
use crate::context::Context;
use crate::functional::halt::Halt;
use crate::functional::import::Prepared;

/// A file that is unchanged since it was prepared, and that may go to the target.
pub struct PreparedFile {
    pub prepared: Prepared,
    pub bytes: Vec<u8>,
}

impl PreparedFile {
    pub fn open(cx: &Context, client: &Client, params: &Params) -> Result<Self, Halt> {
        let prepared = Prepared::load(&cx.project, &params.spec_id, &params.batch_id)?;
        let bytes = prepared.content(&cx.project, client.target().fingerprint())?;
        Ok(Self { prepared, bytes })
    }
}
