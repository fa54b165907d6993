//! Bounded reads and atomic, synced writes.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use sdd_base::disk::{found, names_in};
use sdd_base::{AtPath, clock, refuse};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::crash;
use crate::error::Result;

/// The largest document, state or settings file that is read.
const MAX_TEXT_BYTES: u64 = 8 << 20;

/// The mode of a file that only its owner may read.
pub const PRIVATE: u32 = 0o600;
/// The mode of a file that everyone may read.
pub const ORDINARY: u32 = 0o644;

/// The file's text, or `None` if there is no such file. It is read as UTF-8, unless a byte order
/// mark names another encoding.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let Some(metadata) = found(fs::metadata(path)).at("read", path)? else {
        return Ok(None);
    };
    // Opening a named pipe would block for ever.
    if !metadata.is_file() {
        refuse!(
            "{} is not an ordinary file. Move it away and try again.",
            path.display()
        );
    }
    if metadata.len() > MAX_TEXT_BYTES {
        refuse!(
            "{} is over the limit of {} MiB. Shorten it or move it away.",
            path.display(),
            MAX_TEXT_BYTES >> 20
        );
    }
    let bytes = found(fs::read(path)).at("read", path)?;
    Ok(bytes.map(|bytes| decode(&bytes)))
}

fn decode(bytes: &[u8]) -> String {
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    text.into_owned()
}

/// For files that only hold a hint: one that is missing or broken reads as `None`.
pub fn read_hint<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let text = read_text(path).ok().flatten()?;
    serde_json::from_str(&text).ok()
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our types have string keys") + "\n"
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let text = to_json(value);
    require_readable(path, &text)?;
    write(path, text, PRIVATE)
}

/// Refuses a text that [`read_text`] would refuse once it is written.
pub(super) fn require_readable(path: &Path, text: &str) -> Result<()> {
    if text.len() as u64 > MAX_TEXT_BYTES {
        refuse!(
            "{} would be over the limit of {} MiB, so it was left as it is. Use smaller values or \
             fewer operations, or go on in a new spec.",
            path.display(),
            MAX_TEXT_BYTES >> 20
        );
    }
    Ok(())
}

/// Replaces the file in one step. A reader, or a crash, sees the old content or the new.
pub fn write(path: &Path, content: impl AsRef<[u8]>, mode: u32) -> Result<()> {
    Draft::holding(path, content)?.publish(path, mode)
}

/// A file that is there keeps its permissions, and a new one can be read by Odoo's own user.
pub fn write_keeping_mode(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write(path, content, kept_mode(path))
}

/// The mode with which [`write_keeping_mode`] writes the file.
pub fn kept_mode(path: &Path) -> u32 {
    path.metadata().map_or(ORDINARY, |file| mode_of(&file))
}

/// Writes the file unless one is there, and says whether it did.
pub fn write_new(path: &Path, content: &str, mode: u32) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    write(path, content, mode)?;
    Ok(true)
}

/// The next content of a file, in a temporary file beside it.
///
/// Nobody sees the content until it is published, and a draft that is dropped disappears. Only a
/// killed process leaves one behind, which is known by [`Self::PREFIX`].
pub struct Draft {
    temporary: NamedTempFile,
}

impl Draft {
    pub const PREFIX: &str = ".sdd-draft-";

    /// An empty draft for the file at `path`.
    pub fn beside(path: &Path) -> Result<Self> {
        let temporary = tempfile::Builder::new()
            .prefix(Self::PREFIX)
            .tempfile_in(parent(path))
            .at("write", path)?;
        Ok(Self { temporary })
    }

    /// A draft for the file at `path`, with all its content.
    pub fn holding(path: &Path, content: impl AsRef<[u8]>) -> Result<Self> {
        let mut draft = Self::beside(path)?;
        // Writing to the bare file makes an error name the user's path and not the draft's.
        draft.file().write_all(content.as_ref()).at("write", path)?;
        Ok(draft)
    }

    /// Removes what killed writers left in a folder that nobody else is writing to.
    pub fn remove_all_in(dir: &Path) -> Result<()> {
        for name in names_in(dir)? {
            if name.starts_with(Self::PREFIX) {
                remove(&dir.join(name))?;
            }
        }
        Ok(())
    }

    pub fn file(&mut self) -> &mut File {
        self.temporary.as_file_mut()
    }

    /// Makes the draft the file at `path`, and returns once that is on disk.
    pub fn publish(self, path: &Path, mode: u32) -> Result<()> {
        // Some file systems have no modes; the content matters more.
        let _ = set_mode(self.temporary.path(), mode);
        self.temporary.as_file().sync_all().at("write", path)?;
        crash::point();
        let kept = self.temporary.keep().map_err(|error| error.error);
        let (_, draft_path) = kept.at("write", path)?;
        // Unlike `persist`, this rename also replaces a file that is being read on Windows.
        let renamed = fs::rename(&draft_path, path);
        if renamed.is_err() {
            let _ = fs::remove_file(&draft_path);
        }
        renamed.at("replace", path)?;
        sync_dir(parent(path));
        crash::point();
        Ok(())
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Makes a rename durable where the system can. Windows and some network disks cannot sync a
/// folder.
pub(super) fn sync_dir(dir: &Path) {
    let _ = File::open(dir).and_then(|dir| dir.sync_all());
}

/// Options under which a new file is its owner's alone.
pub fn private_options() -> fs::OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, PRIVATE);
    options
}

pub fn create_private_dir(dir: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    Ok(builder.recursive(true).create(dir).at("create", dir)?)
}

/// Removes a file, a link or a whole folder, and says whether there was one.
pub fn remove(path: &Path) -> Result<bool> {
    let Some(metadata) = found(path.symlink_metadata()).at("remove", path)? else {
        return Ok(false);
    };
    if metadata.is_dir() {
        fs::remove_dir_all(path).at("remove", path)?;
    } else {
        fs::remove_file(path).at("remove", path)?;
    }
    crash::point();
    Ok(true)
}

/// Renames the file to `<name>.<why>-<time>`, so that nothing in it is lost.
pub fn set_aside(path: &Path, why: &str) -> Result<PathBuf> {
    let mut aside = path.as_os_str().to_owned();
    aside.push(format!(".{why}-{}", clock::file_stamp()));
    fs::rename(path, &aside).at("set aside", path)?;
    Ok(aside.into())
}

/// Refuses a path that passes through a symbolic link below `base`, because a write there could go
/// anywhere.
pub fn refuse_links(base: &Path, path: &Path) -> Result<()> {
    let mut below_base = path.ancestors().take_while(|step| *step != base);
    if let Some(link) = below_base.find(|step| step.is_symlink()) {
        refuse!(
            "{} is a symbolic link, and the plugin writes through none. Replace it with the real \
             thing.",
            link.display()
        );
    }
    Ok(())
}

#[cfg(unix)]
pub fn mode_of(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o777
}

#[cfg(not(unix))]
pub fn mode_of(_: &Metadata) -> u32 {
    ORDINARY
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
