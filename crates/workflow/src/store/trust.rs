//! The trust record: what the plugin last wrote to each file that carries authority.
//!
//! It lives outside every project. It holds the text itself, so a damaged or forged file can also
//! be put back.

use std::path::{Path, PathBuf};

use sdd_base::digest::Digest;
use sdd_base::disk;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::{self, Draft};
use super::lock::Lock;
use crate::error::Result;

/// The way to read and write a file that carries authority, such as a grant or a spec's state.
///
/// The agent can write inside the project, so such a file counts only while its text is the one
/// in the record. A write takes three durable steps: the record gets the new text as pending, the
/// file is replaced, and the record drops the old text. After each of them the file still counts.
#[derive(Clone, Debug)]
pub struct Trust {
    dir: PathBuf,
}

/// A file as it was read, beside what the record knows of it.
///
/// `None` stands for "no such file" on both sides, so a deleted file is noticed like a forged one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held {
    pub path: PathBuf,
    /// What the file holds.
    pub found: Option<String>,
    /// What the plugin last wrote, or the person last accepted.
    pub last: Option<String>,
}

impl Held {
    /// Whether the file is as the plugin left it.
    pub fn is_ours(&self) -> bool {
        self.found == self.last
    }

    /// The content, if it carries authority.
    pub fn trusted<T: DeserializeOwned>(&self) -> Option<T> {
        if !self.is_ours() {
            return None;
        }
        self.unchecked()
    }

    /// The content, whoever wrote it.
    pub fn unchecked<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.found.as_deref()?).ok()
    }

    /// The content that last carried authority, whatever the file holds now.
    pub fn last<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(self.last.as_deref()?).ok()
    }
}

/// The stored form of what is known of one file.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    version: u32,
    path: String,
    text: Option<String>,
    /// Set while the file is being replaced. Either text counts meanwhile, so a crash locks nobody
    /// out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pending: Option<String>,
}

/// A write that has its room on disk, and has not changed the file yet.
#[must_use]
pub struct Staged<'a> {
    trust: &'a Trust,
    held: Held,
    text: &'a str,
    draft: Draft,
}

impl Staged<'_> {
    pub fn publish(self) -> Result<()> {
        let path = &self.held.path;
        if self.held.found.is_some() && !self.held.is_ours() {
            files::set_aside(path, "untrusted")?;
        }
        self.draft.publish(path, files::PRIVATE)?;
        self.trust.write_record(path, Some(self.text), None)
    }
}

impl Trust {
    pub fn new(state_dir: &Path) -> Self {
        Self {
            dir: state_dir.join("trust"),
        }
    }

    /// Its stamp changes whenever a record does.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    fn record_path(&self, path: &Path) -> PathBuf {
        let name = Digest::of(path.as_os_str().as_encoded_bytes());
        self.dir.join(format!("{name}.json"))
    }

    /// Takes no lock, because the guard must never wait.
    pub fn read(&self, path: &Path) -> Result<Held> {
        let mut held = self.read_once(path)?;
        // A whole write can fit between reading the file and reading its record. So read until
        // the record stops changing: that of a forged file stays the same.
        while !held.is_ours() {
            let again = self.read_once(path)?;
            if again.last == held.last {
                return Ok(again);
            }
            held = again;
        }
        Ok(held)
    }

    fn read_once(&self, path: &Path) -> Result<Held> {
        let found = files::read_text(path)?;
        let bytes = std::fs::read(self.record_path(path)).unwrap_or_default();
        let record: Record = serde_json::from_slice(&bytes).unwrap_or_default();
        let last = if found.is_some() && record.pending == found {
            record.pending
        } else {
            record.text
        };
        Ok(Held {
            path: path.to_owned(),
            found,
            last,
        })
    }

    fn write_record(&self, path: &Path, text: Option<&str>, pending: Option<&str>) -> Result<()> {
        files::create_private_dir(&self.dir)?;
        let record = Record {
            version: 1,
            path: path.display().to_string(),
            text: text.map(str::to_owned),
            pending: pending.map(str::to_owned),
        };
        files::write(
            &self.record_path(path),
            files::to_json(&record),
            files::PRIVATE,
        )
    }

    /// Writes the file and records it. A file that the plugin did not write is set aside first.
    pub fn write(&self, lock: &Lock, path: &Path, text: &str) -> Result<()> {
        self.stage(lock, path, text)?.publish()
    }

    /// Takes the room that a write needs, and changes nothing yet. So several files can all be
    /// written, or none.
    pub fn stage<'a>(&'a self, _: &'a Lock, path: &'a Path, text: &'a str) -> Result<Staged<'a>> {
        files::require_readable(path, text)?;
        let held = self.read_once(path)?;
        let draft = Draft::holding(path, text)?;
        self.write_record(path, held.last.as_deref(), Some(text))?;
        Ok(Staged {
            trust: self,
            held,
            text,
            draft,
        })
    }

    pub fn write_json(&self, lock: &Lock, path: &Path, value: &impl Serialize) -> Result<()> {
        self.write(lock, path, &files::to_json(value))
    }

    /// Gives authority to what the person was shown, and to nothing that the file has become since.
    pub fn accept(&self, _: &Lock, shown: &Held) -> Result<()> {
        self.write_record(&shown.path, shown.found.as_deref(), None)
    }

    /// Sets the file aside and puts back what the plugin last wrote, if anything. Returns where the
    /// file went.
    pub fn put_back(&self, lock: &Lock, held: &Held, why: &str) -> Result<Option<PathBuf>> {
        let aside = match held.found {
            Some(_) => Some(files::set_aside(&held.path, why)?),
            None => None,
        };
        if let Some(last) = &held.last {
            self.write(lock, &held.path, last)?;
        }
        Ok(aside)
    }

    /// Deletes the file and its record, so that a copy of it is worth nothing. Says whether there
    /// was a file.
    pub fn remove(&self, _: &Lock, path: &Path) -> Result<bool> {
        files::remove(&self.record_path(path))?;
        files::remove(path)
    }

    /// Deletes the records of all files in a folder. Each holds its file's text.
    pub fn forget_below(&self, _: &Lock, folder: &Path) -> Result<()> {
        for name in disk::names_in(&self.dir)? {
            let record_path = self.dir.join(name);
            let bytes = std::fs::read(&record_path).unwrap_or_default();
            let record: Record = serde_json::from_slice(&bytes).unwrap_or_default();
            if Path::new(&record.path).starts_with(folder) {
                files::remove(&record_path)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn setup() -> (tempfile::TempDir, Trust, Lock, PathBuf) {
        let dir = tempfile::tempdir().unwrap();
        let trust = Trust::new(dir.path());
        let lock = Lock::take(&dir.path().join("lock")).unwrap();
        let path = dir.path().join("grants.json");
        (dir, trust, lock, path)
    }

    #[test]
    fn only_the_latest_text_counts() {
        let (_dir, trust, lock, path) = setup();
        trust.write(&lock, &path, "1").unwrap();
        trust.write(&lock, &path, "2").unwrap();
        assert_eq!(trust.read(&path).unwrap().trusted(), Some(2));
        std::fs::write(&path, "1").unwrap();
        assert_eq!(trust.read(&path).unwrap().trusted::<u32>(), None);
    }

    #[test]
    fn a_crash_between_the_writes_locks_nobody_out() {
        let (_dir, trust, lock, path) = setup();
        trust.write(&lock, &path, "1").unwrap();
        trust.write_record(&path, Some("1"), Some("2")).unwrap();
        assert_eq!(trust.read(&path).unwrap().trusted(), Some(1));
        std::fs::write(&path, "2").unwrap();
        assert_eq!(trust.read(&path).unwrap().trusted(), Some(2));
    }

    #[test]
    fn accepting_covers_only_what_was_shown() {
        let (_dir, trust, lock, path) = setup();
        std::fs::write(&path, "1").unwrap();
        let shown = trust.read(&path).unwrap();
        std::fs::write(&path, "9").unwrap();
        trust.accept(&lock, &shown).unwrap();
        assert!(!trust.read(&path).unwrap().is_ours());
    }

    #[test]
    fn writing_over_a_foreign_file_keeps_it() {
        let (dir, trust, lock, path) = setup();
        std::fs::write(&path, "theirs").unwrap();
        trust.write(&lock, &path, "1").unwrap();
        let names = disk::names_in(dir.path()).unwrap();
        let aside = names
            .iter()
            .find(|name| name.starts_with("grants.json.untrusted-"))
            .unwrap();
        assert_eq!(
            std::fs::read_to_string(dir.path().join(aside)).unwrap(),
            "theirs"
        );
    }
}
