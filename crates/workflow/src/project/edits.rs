//! Which files the agent's tools have written, and for which spec or conversation.
//!
//! It tells the agent's work from the person's, and one spec's from another's. It lies beside the
//! trust record, because a forged line could take a module out of a spec's review.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sdd_base::digest::{Digest, Hasher};
use sdd_base::{clock, disk};
use serde::{Deserialize, Serialize};

use super::{Project, copies};
use crate::error::Result;
use crate::store::{files, lines};

/// For whom a file was written.
#[derive(Clone, Copy)]
pub enum Author<'a> {
    Spec(&'a str),
    /// The calling conversation, while it has no spec in a writing phase.
    Conversation,
}

/// A path as one of the agent's tools left it.
#[derive(Serialize, Deserialize)]
struct Edit {
    at: String,
    /// From the project's root.
    path: String,
    /// `None` if no file was there: the path was deleted, or is a folder.
    content: Option<Digest>,
    /// The file's time, as this edit left it.
    written_at: Option<String>,
    /// The time of the latest version that was someone else's, and that was edited further.
    taken_over: Option<String>,
}

/// A path that a call is about to write.
pub struct Found {
    path: PathBuf,
    written_at: Option<String>,
}

impl Found {
    pub fn now(path: &Path) -> Self {
        let written_at = clock::written_at(path);
        let path = path.to_owned();
        Self { path, written_at }
    }
}

/// The latest edit of each path by one author.
pub struct Edits(BTreeMap<String, Edit>);

const FILE: &str = "edits.jsonl";

fn specs_dir(project: &Project) -> PathBuf {
    copies::dir(project).join("edits/specs")
}

fn dir_of(project: &Project, author: Author) -> PathBuf {
    match author {
        Author::Spec(id) => specs_dir(project).join(id),
        Author::Conversation => {
            let all = copies::dir(project).join("edits/conversations");
            all.join(project.conversation_key())
        }
    }
}

/// Notes these files and folders as they are now. With none, it notes that the author is at work.
pub fn note(project: &Project, author: Author, paths: &[Found]) -> Result<()> {
    let dir = dir_of(project, author);
    files::create_private_dir(&dir)?;
    let mut edits = Vec::new();
    for Found { path, written_at } in paths {
        if let Some(from_root) = path
            .strip_prefix(&project.root)
            .ok()
            .and_then(disk::relative)
        {
            edits.push(Edit {
                at: clock::now(),
                path: from_root,
                content: content_of(path),
                written_at: clock::written_at(path),
                taken_over: written_at.clone(),
            });
        }
    }
    lines::append_all(&dir.join(FILE), &edits)
}

/// The specs that are noted as being at work.
pub fn spec_ids(project: &Project) -> Result<Vec<String>> {
    Ok(disk::names_in(&specs_dir(project))?)
}

pub fn forget(project: &Project, author: Author) -> Result<()> {
    files::remove(&dir_of(project, author))?;
    Ok(())
}

fn content_of(path: &Path) -> Option<Digest> {
    // Opening a named pipe would block for ever.
    if !path.is_file() {
        return None;
    }
    let mut hasher = Hasher::default();
    io::copy(&mut File::open(path).ok()?, &mut hasher).ok()?;
    Some(hasher.finish())
}

impl Edits {
    pub fn of(project: &Project, author: Author) -> Result<Self> {
        let all: Vec<Edit> = lines::read(&dir_of(project, author).join(FILE))?;
        let mut by_path: BTreeMap<String, Edit> = BTreeMap::new();
        for mut edit in all {
            // What the author found may have been its own last version.
            if let Some(last) = by_path.remove(&edit.path)
                && last.written_at == edit.taken_over
            {
                edit.taken_over = last.taken_over;
            }
            by_path.insert(edit.path.clone(), edit);
        }
        Ok(Self(by_path))
    }

    /// When the folder, or anything in it, was last written.
    pub fn last_in(&self, dir: &str) -> Option<&str> {
        let inside = self
            .0
            .values()
            .filter(|edit| Path::new(&edit.path).starts_with(dir));
        inside.map(|edit| edit.at.as_str()).max()
    }

    /// Whether this author has made every change to the file since that time.
    pub fn explain(&self, project: &Project, path: &str, since: &str) -> bool {
        let file = project.root.join(path);
        if let Some(edit) = self.0.get(path) {
            let holds_others_work = edit.taken_over.as_deref().is_some_and(|time| time > since);
            return !holds_others_work && edit.content == content_of(&file);
        }
        // It may have gone with a folder that the author deleted.
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.any(|dir| self.0.contains_key(dir) && !project.root.join(dir).exists())
    }
}
