//! Copying files from one folder to its twin.
//!
//! A twin guards against a deletion, not against a loss of power, so nothing here is synced.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use sdd_base::{AtPath, disk};

use super::files::{self, Draft};
use crate::error::Result;

/// Replaces `to` with the same file as `from`. On one disk that takes no room. So it is only for
/// files that are never changed in place.
pub fn share(from: &Path, to: &Path) -> Result<()> {
    replace(to, |draft| {
        fs::hard_link(from, draft).or_else(|_| fs::copy(from, draft).map(drop))
    })
}

/// Replaces `to` with a copy of `from`.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    replace(to, |draft| fs::copy(from, draft).map(drop))
}

fn replace(to: &Path, make: impl Fn(&Path) -> io::Result<()>) -> Result<()> {
    let dir = to.parent().unwrap_or(to);
    files::create_private_dir(dir)?;
    let draft = tempfile::Builder::new()
        .prefix(Draft::PREFIX)
        .make_in(dir, make)
        .at("write", to)?;
    // If both names are one file already, the draft stays until it is dropped.
    Ok(fs::rename(draft.path(), to).at("replace", to)?)
}

/// For a file that only grows: adds to `to` what it lacks of `from`.
pub fn catch_up(from: &Path, to: &Path) -> Result<()> {
    files::create_private_dir(to.parent().unwrap_or(to))?;
    Ok(append_missing(from, to).at("append to", to)?)
}

fn append_missing(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = File::open(from)?;
    source.lock_shared()?;
    let mut twin = files::private_options().write(true).create(true).open(to)?;
    twin.lock()?;
    if twin.metadata()?.len() > source.metadata()?.len() {
        twin.set_len(0)?;
    }
    let known = twin.seek(SeekFrom::End(0))?;
    source.seek(SeekFrom::Start(known))?;
    io::copy(&mut source, &mut twin)?;
    Ok(())
}

/// The ordinary files below `dir`, as paths from it. It enters no link, and passes over drafts and
/// over what `is_wanted` refuses by name.
pub fn files_below(dir: &Path, is_wanted: &dyn Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        let entries = disk::found(fs::read_dir(dir.join(&folder))).at("list", dir)?;
        for entry in entries.into_iter().flatten().flatten() {
            let name = entry.file_name();
            let text = name.to_string_lossy();
            if text.starts_with(Draft::PREFIX) || !is_wanted(&text) {
                continue;
            }
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => folders.push(folder.join(name)),
                Ok(kind) if kind.is_file() => found.push(folder.join(name)),
                _ => {}
            }
        }
    }
    Ok(found)
}
