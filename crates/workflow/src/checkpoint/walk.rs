//! Lists the files that a checkpoint covers, without reading them.

use std::ffi::OsString;
use std::fs::{self, DirEntry, Metadata, ReadDir};
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use odoo_source::addons::MANIFEST;
use rayon::prelude::*;
use sdd_base::disk::{self, Stamp};
use sdd_base::{AtPath, Cancel, refuse};

use super::exclusion::{LeftOut, OffLimits, PathKind, Reason};
use crate::error::Result;
use crate::project::Project;
use crate::store::files;

/// Several times a full Odoo tree, which is about 45,000 files and 1 GB.
const MAX_FILES: u64 = 250_000;
const MAX_BYTES: u64 = 8 << 30;

const GITIGNORE: &str = ".gitignore";

/// An ordinary file that a checkpoint covers.
pub struct Found {
    /// Relative to the root, with `/`.
    pub path: String,
    pub stamp: Stamp,
    pub mode: u32,
}

/// What a walk found. Both lists are sorted by path when [`list`] returns them.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<Found>,
    pub left_out: Vec<LeftOut>,
}

impl Listing {
    /// The listing of a folder that is left out as a whole.
    fn without(dir: &str, reason: Reason) -> Self {
        let mut listing = Self::default();
        listing.leave_out(dir.to_owned(), reason);
        listing
    }

    fn leave_out(&mut self, path: String, reason: Reason) {
        if reason != Reason::Cache {
            self.left_out.push(LeftOut::new(path, reason));
        }
    }

    fn merge(mut self, mut other: Self) -> Self {
        self.files.append(&mut other.files);
        self.left_out.append(&mut other.left_out);
        self
    }
}

/// Lists the files under `dirs`, which come from `clean_dirs`.
pub fn list(project: &Project, dirs: &[String], cancel: &Cancel) -> Result<Listing> {
    let walk = Walk {
        root: &project.root,
        off_limits: OffLimits::of(project),
        cancel,
        file_count: 0.into(),
        byte_count: 0.into(),
    };
    let mut listing = Listing::default();
    for dir in dirs {
        let path = project.root.join(dir);
        files::refuse_links(&project.root, &path)?;
        let Some(metadata) = disk::found(path.symlink_metadata()).at("read", &path)? else {
            listing.leave_out(dir.clone(), Reason::Missing);
            continue;
        };
        let kind = PathKind::of(metadata.file_type());
        if !dir.is_empty() && walk.off_limits.covers(dir, kind) {
            listing.leave_out(dir.clone(), Reason::OffLimits);
        } else if kind == PathKind::Folder {
            listing = listing.merge(walk.list_folder(dir, Scope::Project(None))?);
        } else {
            walk.add_file(dir.clone(), &metadata, &mut listing)?;
        }
    }
    listing
        .files
        .par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    listing.left_out.sort();
    Ok(listing)
}

/// Where a folder lies, which decides whether git's ignore rules apply in it.
#[derive(Clone, Copy)]
enum Scope<'a> {
    /// Outside every module, under these rules if there are any.
    Project(Option<&'a IgnoreRules<'a>>),
    /// Odoo loads a module's files whatever git thinks of them, so no rule hides one from the
    /// change.
    Module,
}

/// The rules of one `.gitignore`, and those of the folders above it, which they override.
struct IgnoreRules<'a> {
    own: Gitignore,
    outer: Option<&'a IgnoreRules<'a>>,
}

impl<'a> IgnoreRules<'a> {
    fn read(dir: &Path, outer: Option<&'a Self>) -> Self {
        let text = files::read_text(&dir.join(GITIGNORE)).ok().flatten();
        let mut builder = GitignoreBuilder::new(dir);
        for line in text.unwrap_or_default().lines() {
            // Like git, pass over a pattern that makes no sense.
            let _ = builder.add_line(None, line);
        }
        let own = builder.build().unwrap_or_else(|_| Gitignore::empty());
        Self { own, outer }
    }

    fn ignore(&self, path: &Path, kind: PathKind) -> bool {
        let matched = self.own.matched(path, kind == PathKind::Folder);
        if matched.is_none() {
            self.outer.is_some_and(|outer| outer.ignore(path, kind))
        } else {
            matched.is_ignore()
        }
    }
}

/// One thing in a folder. Its name is kept, because a `DirEntry` allocates it anew each time.
struct Child {
    name: OsString,
    entry: DirEntry,
}

/// A folder that is gone has no children.
fn read_children(folder: Option<ReadDir>) -> io::Result<Vec<Child>> {
    let mut children = Vec::new();
    for entry in folder.into_iter().flatten() {
        let entry = entry?;
        let name = entry.file_name();
        children.push(Child { name, entry });
    }
    Ok(children)
}

/// What the threads of one walk share.
struct Walk<'a> {
    root: &'a Path,
    off_limits: OffLimits,
    cancel: &'a Cancel,
    file_count: AtomicU64,
    byte_count: AtomicU64,
}

impl Walk<'_> {
    /// Lists a folder and all below it. `outer` is the scope of the folder that holds it.
    fn list_folder(&self, dir: &str, outer: Scope) -> Result<Listing> {
        self.cancel.check()?;
        let full_path = self.root.join(dir);
        let opened = disk::found(fs::read_dir(&full_path));
        // This may be a database's data folder, mounted for a container. But inside a module,
        // every file matters.
        if let Err(error) = &opened
            && error.kind() == io::ErrorKind::PermissionDenied
            && !matches!(outer, Scope::Module)
        {
            return Ok(Listing::without(dir, Reason::NoPermission));
        }
        let children = opened.and_then(read_children).at("list", &full_path)?;
        let has = |name: &str| children.iter().any(|child| child.name == name);
        if has("pyvenv.cfg") && !has(MANIFEST) && !dir.is_empty() {
            return Ok(Listing::without(dir, Reason::Bulk));
        }

        let own_rules;
        let scope = match outer {
            Scope::Project(_) if has(MANIFEST) => Scope::Module,
            Scope::Project(outer_rules) if has(GITIGNORE) => {
                own_rules = IgnoreRules::read(&full_path, outer_rules);
                Scope::Project(Some(&own_rules))
            }
            Scope::Project(_) | Scope::Module => outer,
        };
        let mut listing = Listing::default();
        let folders = self.add_children(dir, children, scope, &mut listing)?;
        let below = folders
            .par_iter()
            .map(|folder| self.list_folder(folder, scope))
            .try_reduce(Listing::default, |a, b| Ok(a.merge(b)))?;
        Ok(listing.merge(below))
    }

    /// Adds the folder's own files to the listing, and returns the folders that are yet to be
    /// listed. It consumes the children, since they keep the folder open.
    fn add_children(
        &self,
        dir: &str,
        children: Vec<Child>,
        scope: Scope,
        listing: &mut Listing,
    ) -> Result<Vec<String>> {
        let mut folders = Vec::new();
        for child in children {
            let name = child.name.to_string_lossy();
            let path = if dir.is_empty() {
                name.to_string()
            } else {
                [dir, "/", &name].concat()
            };
            let kind = child.entry.file_type().map_or(PathKind::File, PathKind::of);
            let off_limits = self.off_limits.reason(&path, &name, kind);
            if let Some(reason) = off_limits.or_else(|| reason_to_skip(&child, kind, scope)) {
                listing.leave_out(path, reason);
            } else if kind == PathKind::Folder {
                folders.push(path);
            } else if let Some(metadata) = self.metadata(dir, &child)? {
                self.add_file(path, &metadata, listing)?;
            }
        }
        Ok(folders)
    }

    /// `None` if the file has gone since the folder was listed.
    fn metadata(&self, dir: &str, child: &Child) -> Result<Option<Metadata>> {
        match disk::found(child.entry.metadata()) {
            Ok(metadata) => Ok(metadata),
            // Only an error pays for building the path.
            failed => Ok(failed.at("read", &self.root.join(dir))?),
        }
    }

    fn add_file(&self, path: String, metadata: &Metadata, listing: &mut Listing) -> Result<()> {
        if metadata.is_symlink() {
            listing.leave_out(path, Reason::Link);
            return Ok(());
        }
        if !metadata.is_file() {
            listing.leave_out(path, Reason::SpecialFile);
            return Ok(());
        }
        self.count_against_limits(&path, metadata.len())?;
        listing.files.push(Found {
            path,
            stamp: Stamp::of(metadata),
            mode: files::mode_of(metadata),
        });
        Ok(())
    }

    fn count_against_limits(&self, path: &str, bytes: u64) -> Result<()> {
        let file_count = self.file_count.fetch_add(1, Relaxed) + 1;
        let byte_count = self.byte_count.fetch_add(bytes, Relaxed) + bytes;
        if file_count > MAX_FILES || byte_count > MAX_BYTES {
            refuse!(
                "The project is over a checkpoint's limit of {MAX_FILES} files and {} GiB (reached \
                 at {path}). Add the bulk to .gitignore, or name the folders to keep in dirs.",
                MAX_BYTES >> 30
            );
        }
        Ok(())
    }
}

/// Why a child that is not off limits is still left out.
fn reason_to_skip(child: &Child, kind: PathKind, scope: Scope) -> Option<Reason> {
    if let Scope::Project(Some(rules)) = scope
        && rules.ignore(&child.entry.path(), kind)
    {
        return Some(Reason::Ignored);
    }
    if child.name.to_str().is_none() {
        return Some(Reason::NameNotUnicode);
    }
    None
}
