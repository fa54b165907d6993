//! The person's yes to sending a file's cells to a target. It covers every sheet of the file.

use odoo_client::Client;
use sdd_base::text;

use crate::context::Context;
use crate::functional::halt::{Halt, OrStatus, Status};
use crate::functional::import::Prepared;

/// Adds the client's target to the prepared file, and says whether it was new there. The person is
/// asked unless they have agreed for this very content, in any batch of the spec.
pub fn obtain(
    cx: &Context,
    client: &Client,
    spec: &str,
    prepared: &mut Prepared,
) -> Result<bool, Halt> {
    let target = client.target().fingerprint();
    if prepared.targets.contains(&target) {
        return Ok(false);
    }
    cx.project.require_writable()?;
    let mut others = Prepared::all_of(&cx.project, spec)?.into_iter();
    if !others
        .any(|other| other.file_sha256 == prepared.file_sha256 && other.targets.contains(&target))
    {
        let question = format!(
            "Send the rows of {} ({} bytes) to {}, to compare them with its records and for a dry \
             run? This holds for all of its sheets. No record is kept until you approve the import \
             itself, though a dry run can draw sequence numbers.",
            text::quote(&cx.project.show(&prepared.file_path), 300),
            prepared.file_bytes,
            client.target()
        );
        cx.approve_on(client, &question)
            .or_status(Status::NotApproved)?;
    }
    prepared.targets.push(target);
    Ok(true)
}
