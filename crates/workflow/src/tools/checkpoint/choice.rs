//! Which checkpoint a call means, and whose it is.

use sdd_base::{refuse, text};

use super::params::Params;
use crate::checkpoint::{self, Checkpoint};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::Position;
use crate::project::pointers;

/// The conversation's checkpoint, whose journal gets its changes to Odoo.
pub fn active(cx: &Context) -> Option<Checkpoint> {
    Position::of(&cx.project).checkpoint(&cx.project)
}

/// The checkpoint of `checkpoint_id`, which must be given.
pub fn named(cx: &Context, params: &Params) -> Result<Checkpoint> {
    let Some(id) = &params.checkpoint_id else {
        refuse!(
            "{} needs checkpoint_id. operation=list shows them.",
            text::word(params.operation)
        );
    };
    checkpoint::open(&cx.project, id)
}

pub fn named_or_active(cx: &Context, params: &Params) -> Result<Checkpoint> {
    if params.checkpoint_id.is_none()
        && let Some(active) = active(cx)
    {
        return Ok(active);
    }
    named(cx, params)
}

/// Whether the checkpoint is of this conversation's spec. One without a spec must be of this
/// conversation, or of none.
pub fn is_own(cx: &Context, checkpoint: &Checkpoint) -> bool {
    let manifest = &checkpoint.manifest;
    if manifest.spec_id.is_some() {
        return manifest.spec_id == pointers::current(&cx.project).spec_id;
    }
    manifest.session_id.is_none() || manifest.session_id == cx.project.caller.conversation
}
