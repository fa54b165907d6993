//! The drafts that the person last said no to, kept so that the next question can show what has
//! changed.

use std::path::PathBuf;

use sdd_base::digest::Digest;

use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::Texts;
use crate::pipeline::spec::Spec;
use crate::project::Project;
use crate::question;
use crate::store::files;

/// Under `.sdd/`.
fn file_of(spec: &Spec) -> PathBuf {
    let name = format!("rejected-{}.json", Digest::of(&spec.id).short());
    PathBuf::from(question::DIR).join(name)
}

/// The drafts without secrets. They are shown and kept in this one form, so that the two compare.
pub(super) fn masked(cx: &Context, spec: &Spec) -> Texts {
    let mut texts = spec.documents.clone();
    for text in texts.values_mut() {
        *text = cx.redactor.known(text).into_owned();
    }
    texts
}

pub fn keep(cx: &Context, spec: &Spec) -> Result<()> {
    let project = &cx.project;
    let path = project.sdd_for_writing(file_of(spec))?;
    let json = files::to_json(&masked(cx, spec));
    project.trust.write(&project.lock()?, &path, &json)
}

/// A file that the plugin did not write could make a change look like none, so it does not count.
pub(super) fn read(project: &Project, spec: &Spec) -> Result<Option<Texts>> {
    let held = project.trust.read(&project.sdd(file_of(spec)))?;
    if !held.is_ours() {
        return Ok(None);
    }
    Ok(held.found.and_then(|json| serde_json::from_str(&json).ok()))
}

/// For when the gate is passed.
pub fn forget(project: &Project, spec: &Spec) -> Result<()> {
    let path = project.sdd(file_of(spec));
    if path.exists() {
        project.trust.remove(&project.lock()?, &path)?;
    }
    Ok(())
}
