//! The person's yes to sending a file's cells to a target. It covers every sheet of the file.

use odoo_client::Client;

use crate::access;
use crate::context::Context;
use crate::functional::halt::{Halt, OrStatus, Status};
use crate::functional::import::Prepared;
use crate::phrase::{Phrase, say};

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
        let file = Phrase::quote(&cx.project.show(&prepared.file_path), 300);
        let ask = say!("import.ask_to_send", file, bytes = prepared.file_bytes);
        let mut question = access::question::about(client.target(), ask);
        question.risk(say!("import.leaves_computer"));
        question.note(say!("import.nothing_kept"));
        cx.approve_on(client, &question)
            .or_status(Status::NotApproved)?;
    }
    prepared.targets.push(target);
    Ok(true)
}
