//! Copies of a project's checkpoints, journals, batches and specs, kept beside the trust record.
//!
//! No parser can stop every shell command that deletes `.sdd/` or a spec. With these copies, such a
//! command loses nothing. They hold no file of credentials, grants, waivers or approvals.
//!
//! The plugin removes a copy only together with its file, and the copy goes first. So a file that
//! is missing while its copy is there was removed by something else.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sdd_base::digest::Digest;
use sdd_base::disk;
use serde::Serialize;

use super::{Project, SDD};
use crate::error::Result;
use crate::store::{files, lines, mirror};

/// In the state folder. It has a folder for each project.
pub const DIR: &str = "copies";
/// In a project's folder: the path of that project.
const ROOT_FILE: &str = "root";
/// How long the copies outlive a project whose folder is gone.
const KEPT_WITHOUT_PROJECT: Duration = Duration::from_secs(90 * 24 * 3600);
/// A larger file in a spec's folder is data, such as a file to import, and no document.
const MAX_DOCUMENT_BYTES: u64 = 8 << 20;

/// Where all that the plugin keeps of this project lies.
pub fn dir(project: &Project) -> PathBuf {
    let name = Digest::of(project.root.as_os_str().as_encoded_bytes());
    project.state_dir.join(DIR).join(name.to_string())
}

/// The copy of a path under `.sdd/`.
fn copy_of(project: &Project, path: &Path) -> PathBuf {
    let sdd = project.root.join(SDD);
    dir(project)
        .join("sdd")
        .join(path.strip_prefix(&sdd).unwrap_or(path))
}

/// The TypeScript plugin's copy of each file, and the marks of calls in doubt, are not kept.
fn is_kept(name: &str) -> bool {
    !matches!(name, "files" | "in-doubt")
}

/// Only the store of file contents is large. The other files may be changed in place, by the plugin
/// or by a command, so each twin is a file of its own.
fn transfer(from: &Path, to: &Path) -> Result<()> {
    if from
        .extension()
        .is_some_and(|kind| kind == "jsonl" || kind == "json")
    {
        mirror::copy(from, to)
    } else {
        mirror::share(from, to)
    }
}

/// Whether the plugin has a copy of this file under `.sdd/`.
pub fn has(project: &Project, path: &Path) -> bool {
    copy_of(project, path).exists()
}

/// Keeps a file under `.sdd/` that has just been written.
pub fn keep(project: &Project, path: &Path) -> Result<()> {
    transfer(path, &copy_of(project, path))
}

/// Writes a file under `.sdd/`, and keeps it.
pub fn write_json(project: &Project, path: impl AsRef<Path>, value: &impl Serialize) -> Result<()> {
    let path = project.sdd_for_writing(path)?;
    files::write_json(&path, value)?;
    keep(project, &path)
}

/// Adds lines to a file under `.sdd/`, and to its copy.
pub fn append(project: &Project, path: &Path, records: &[impl Serialize]) -> Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    let path = project.sdd_for_writing(path)?;
    let copy = copy_of(project, &path);
    // The file may have been deleted since the last line, in the middle of a batch.
    if is_lost(&path) && copy.exists() {
        mirror::copy(&copy, &path)?;
    }
    lines::append_all(&path, records)?;
    mirror::catch_up(&path, &copy)
}

/// Keeps the files of a folder under `.sdd/` that have no copy yet.
pub fn keep_new_files(project: &Project, folder: &Path) -> Result<()> {
    let twin = copy_of(project, folder);
    for file in mirror::files_below(folder, &is_kept)? {
        if !twin.join(&file).exists() {
            transfer(&folder.join(&file), &twin.join(&file))?;
        }
    }
    Ok(())
}

/// Call it before the file or folder itself is removed.
pub fn forget(project: &Project, path: &Path) -> Result<()> {
    files::remove(&copy_of(project, path))?;
    Ok(())
}

/// For a folder under `.sdd/` from which the plugin has just removed files.
pub fn forget_removed_files(project: &Project, folder: &Path) -> Result<()> {
    for file in lost_files(project, folder)? {
        forget(project, &file)?;
    }
    Ok(())
}

/// The files of a folder under `.sdd/` that only have their copy left.
pub fn lost_files(project: &Project, folder: &Path) -> Result<Vec<PathBuf>> {
    let kept = mirror::files_below(&copy_of(project, folder), &is_kept)?;
    let paths = kept.into_iter().map(|file| folder.join(file));
    let has_only_its_copy = |path: &PathBuf| is_lost(path) && !is_lost(&copy_of(project, path));
    Ok(paths.filter(has_only_its_copy).collect())
}

/// The plugin writes no empty file, so such a file was emptied by something else.
fn is_lost(path: &Path) -> bool {
    size(path) == 0
}

pub fn put_back(project: &Project, path: &Path) -> Result<()> {
    transfer(&copy_of(project, path), &project.sdd_for_writing(path)?)
}

/// The folder with the copies of a spec's documents.
pub fn of_spec(project: &Project, id: &str) -> PathBuf {
    dir(project).join("specs").join(id)
}

/// The specs that have such a folder.
pub fn spec_ids(project: &Project) -> Vec<String> {
    disk::names_in(&dir(project).join("specs")).unwrap_or_default()
}

/// Brings the copies of the files in a spec's folder up to date, but for those named in `except`.
pub fn keep_documents(project: &Project, spec_dir: &Path, except: &[&str]) -> Result<()> {
    let id = spec_dir.file_name().unwrap_or_default().to_string_lossy();
    let twin = of_spec(project, &id);
    for file in mirror::files_below(spec_dir, &|name| !except.contains(&name))? {
        let path = spec_dir.join(&file);
        let copy = twin.join(&file);
        if !needs_new_copy(&path, &copy) {
            continue;
        }
        // As when git has put the template back over a draft.
        if size(&path) < size(&copy) / 2 {
            keep_as_earlier(project, &id, &file)?;
        }
        mirror::copy(&path, &copy)?;
    }
    Ok(())
}

/// Stops keeping the files that a spec's folder no longer has, but for those named in `except`.
pub fn forget_deleted_documents(project: &Project, spec_dir: &Path, except: &[&str]) -> Result<()> {
    let id = spec_dir.file_name().unwrap_or_default().to_string_lossy();
    for file in mirror::files_below(&of_spec(project, &id), &|name| !except.contains(&name))? {
        if !spec_dir.join(&file).exists() {
            keep_as_earlier(project, &id, &file)?;
        }
    }
    Ok(())
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// Moves the copy of a spec's file to where the person can find it, and nothing puts it back from.
fn keep_as_earlier(project: &Project, spec_id: &str, file: &Path) -> Result<()> {
    let copy = of_spec(project, spec_id).join(file);
    let earlier = dir(project).join("earlier").join(spec_id).join(file);
    mirror::copy(&copy, &earlier)?;
    files::remove(&copy)?;
    Ok(())
}

fn needs_new_copy(path: &Path, copy: &Path) -> bool {
    let Some(file) = disk::Stamp::at(path) else {
        return false;
    };
    if file.bytes == 0 || file.bytes > MAX_DOCUMENT_BYTES {
        return false;
    }
    // Within one tick of the disk's clock, the file may have changed after it was copied.
    disk::Stamp::at(copy).is_none_or(|copy| copy.changed <= file.changed)
}

/// Notes that this project is in use, and removes the copies of projects that are long gone.
pub fn tidy(project: &Project) -> Result<()> {
    let own = dir(project);
    files::create_private_dir(&own)?;
    let root = project.root.to_string_lossy();
    files::write(&own.join(ROOT_FILE), root.as_bytes(), files::PRIVATE)?;
    let all = project.state_dir.join(DIR);
    for name in disk::names_in(&all)? {
        if is_abandoned(&all.join(&name).join(ROOT_FILE)) {
            files::remove(&all.join(name))?;
        }
    }
    Ok(())
}

fn is_abandoned(root_file: &Path) -> bool {
    let written = root_file.metadata().and_then(|file| file.modified());
    let age = written.ok().and_then(|time| time.elapsed().ok());
    age.is_some_and(|age| age > KEPT_WITHOUT_PROJECT)
        && fs::read_to_string(root_file).is_ok_and(|root| !Path::new(&root).exists())
}
