//! Loading the translations of a language that a batch has activated. Writing `active` loads none.

use odoo_client::{Client, Fault, languages};

use super::report::Stop;
use crate::error::refusal;
use crate::functional::batch::Operation;
use crate::functional::change::Step;

/// `sent` is the operation's step, with real ids.
pub(super) fn load(client: &Client, op: &Operation, sent: &Step) -> Result<(), Stop> {
    if !op.loads_language() || sent.is_already_so() {
        return Ok(());
    }
    load_all(client, &sent.ids).map_err(|fault| {
        Stop::Failed(refusal!(
            "The language is active, and its translations may not be loaded: {fault}\nAsk the \
             person to press Update beside it, in Settings → Translations → Languages."
        ))
    })
}

fn load_all(client: &Client, ids: &[i64]) -> Result<(), Fault> {
    for language in languages::all(client)? {
        if ids.contains(&language.id) {
            languages::activate(client, &language)?;
        }
    }
    Ok(())
}
