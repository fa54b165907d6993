//! What a gate makes of the edits that came before it.

use std::collections::BTreeSet;

use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::spec::{Spec, early_edits};
use crate::question::Question;

const FILES_IN_RISK: usize = 3;

/// There are none where the host's guard sees each edit, or where no edit needs a spec.
pub fn edited_files(cx: &Context, spec: &Spec) -> Result<BTreeSet<String>> {
    let is_watched = cx.host().program().is_mcp() && cx.project.config.require_spec_for_changes;
    if !is_watched {
        return Ok(BTreeSet::new());
    }
    early_edits::find(&cx.project, &spec.id, cx.cancel())
}

pub fn add_to_question(question: &mut Question, cx: &Context, spec: &Spec) {
    let files = match edited_files(cx, spec) {
        Ok(files) if files.is_empty() => return,
        Ok(files) => files,
        Err(error) => return question.risk(say!("early.unknown", why = error.to_string())),
    };
    question.lead_with(say!(
        "early.edited",
        count = files.len(),
        files = Phrase::list(&files, FILES_IN_RISK)
    ));
    if files.len() > FILES_IN_RISK {
        question.list(say!("early.files"), &files);
    }
}
