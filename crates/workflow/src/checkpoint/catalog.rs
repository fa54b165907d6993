//! The project's checkpoints: finding them, and adding one.

use sdd_base::text::{self, regex};
use sdd_base::{disk, refuse};

use super::layout::{DIR, MANIFEST};
use super::manifest::{Checkpoint, Manifest};
use crate::error::Result;
use crate::project::pointers::Pointer;
use crate::project::{Project, copies};
use crate::store::{Lock, files};

/// How much of a label goes into an id.
const SLUG_CHARS: usize = 40;

/// The lock under which checkpoints and their content are added and removed.
pub fn lock(project: &Project) -> Result<Lock> {
    project.lock_named(DIR)
}

fn find(project: &Project, id: &str) -> Option<Checkpoint> {
    let is_name = id.starts_with(|c: char| c.is_ascii_alphanumeric()) && !id.contains(['/', '\\']);
    if !is_name {
        return None;
    }
    let dir = project.sdd(DIR).join(id);
    let manifest: Manifest = files::read_hint(&dir.join(MANIFEST))?;
    if manifest.id != id {
        return None;
    }
    let id = id.to_owned();
    Some(Checkpoint { id, dir, manifest })
}

pub fn open(project: &Project, id: &str) -> Result<Checkpoint> {
    let Some(checkpoint) = find(project, id) else {
        refuse!(
            "There is no checkpoint {}. sdd_checkpoint operation=list shows them.",
            text::quote(id, 100)
        );
    };
    files::refuse_links(&project.root, &checkpoint.dir)?;
    Ok(checkpoint)
}

/// Whether a checkpoint that cannot be opened was deleted or damaged, and not dropped.
pub fn may_come_back(project: &Project, id: &str) -> bool {
    let manifest = project.sdd(DIR).join(id).join(MANIFEST);
    manifest.exists() || copies::has(project, &manifest)
}

/// All checkpoints, oldest first: an id starts with the time.
pub fn list(project: &Project) -> Result<Vec<Checkpoint>> {
    let names = disk::names_in(&project.sdd(DIR))?;
    Ok(names.iter().filter_map(|id| find(project, id)).collect())
}

/// The checkpoint that satisfies the checkpoint rule. That is the conversation's own, if it exists
/// and is of the conversation's spec, and else `base`.
pub fn satisfying(project: &Project, pointer: &Pointer, base: Option<&str>) -> Option<Checkpoint> {
    [pointer.checkpoint_id.as_deref(), base]
        .into_iter()
        .filter_map(|id| find(project, id?))
        .find(|checkpoint| checkpoint.manifest.spec_id == pointer.spec_id)
}

/// Gives the manifest an id and writes it. From then on the checkpoint exists.
pub(super) fn publish(project: &Project, _: &Lock, mut manifest: Manifest) -> Result<Checkpoint> {
    let time = manifest.created_at.replace([':', '.'], "-");
    manifest.id = format!("{time}-{}", slug(&manifest.label));
    while project.sdd(DIR).join(&manifest.id).exists() {
        manifest.id.push('_');
    }
    let path = project.sdd_for_writing(format!("{DIR}/{}/{MANIFEST}", manifest.id))?;
    files::write_json(&path, &manifest)?;
    copies::keep_new_files(project, &project.sdd(DIR))?;
    open(project, &manifest.id)
}

/// The label as a part of a folder's name.
fn slug(label: &str) -> String {
    let lower_case = label.to_lowercase();
    let dashed = regex!("[^a-z0-9._-]+").replace_all(&lower_case, "-");
    let short: String = dashed.trim_matches('-').chars().take(SLUG_CHARS).collect();
    match short.trim_end_matches('.') {
        "" => "checkpoint".to_owned(),
        slug => slug.to_owned(),
    }
}

/// Makes a checkpoint its spec's base, which retention spares.
pub fn keep_as_base(project: &Project, id: &str) -> Result<()> {
    update_manifest(project, id, |manifest| manifest.base = true)
}

/// Lets retention remove a checkpoint that was its spec's base.
pub fn release_base(project: &Project, id: &str) -> Result<()> {
    update_manifest(project, id, |manifest| manifest.base = false)
}

/// Does nothing if the checkpoint cannot be opened.
fn update_manifest(project: &Project, id: &str, change: impl FnOnce(&mut Manifest)) -> Result<()> {
    let Ok(mut checkpoint) = open(project, id) else {
        return Ok(());
    };
    change(&mut checkpoint.manifest);
    copies::write_json(project, checkpoint.dir.join(MANIFEST), &checkpoint.manifest)
}
