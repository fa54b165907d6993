//! Which files a checkpoint covers.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use odoo_source::addons::MANIFEST;
use rayon::prelude::*;
use sdd_base::disk::{Stamp, relative};
use sdd_base::{AtPath, Cancel, disk, refuse, text};

use crate::access::credentials;
use crate::error::Result;
use crate::project::{Project, SDD, specs};
use crate::store::files::{
    Draft, {self},
};

/// Several times a full Odoo tree, which is about 45,000 files and 1 GB.
const MAX_FILES: u64 = 250_000;
const MAX_BYTES: u64 = 8 << 30;

/// Never worth keeping, and not worth a mention.
const CACHES: [&str; 7] = [
    ".git",
    SDD,
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".DS_Store",
];

pub struct Found {
    /// Relative to the root, with `/`.
    pub path: String,
    pub stamp: Stamp,
    pub mode: u32,
}

#[derive(Default)]
pub struct Listing {
    /// Sorted by path.
    pub files: Vec<Found>,
    /// Each path that is not covered, with the reason.
    pub left_out: Vec<(String, &'static str)>,
}

impl Listing {
    fn merge(mut self, mut other: Self) -> Self {
        self.files.append(&mut other.files);
        self.left_out.append(&mut other.left_out);
        self
    }
}

fn is_secret_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let key = name.strip_suffix(".pub").unwrap_or(&name);
    matches!(key, "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519")
        || matches!(
            name.as_str(),
            "credentials.json" | "secrets.json" | "session.json" | ".netrc" | ".pgpass" | ".envrc"
        )
        || matches!(
            name.as_str(),
            ".odoorc" | ".openerp_serverrc" | ".git-credentials"
        )
        || (name.starts_with(".env.") && name != ".env.example")
        || ((name.contains("odoo") || name.contains("openerp"))
            && (name.ends_with(".conf") || name.ends_with(".cfg")))
        || [".env", ".pem", ".key", ".p12", ".pfx"]
            .iter()
            .any(|suffix| name.ends_with(suffix))
}

/// What no checkpoint holds and no restore touches.
pub struct OffLimits(Vec<(String, &'static str)>);

impl OffLimits {
    pub fn of(project: &Project) -> Self {
        let secrets = credentials::all_files(project)
            .into_iter()
            .map(|file| (disk::resolve(&file), "secret"));
        let places = secrets
            .chain(specs::separate_base(project).map(|base| (base, "specs")))
            .chain([(project.state_dir.clone(), "secret")]);
        Self(
            places
                .filter_map(|(path, why)| {
                    Some((relative(path.strip_prefix(&project.root).ok()?)?, why))
                })
                .collect(),
        )
    }

    /// Why this very file or folder is off limits. An empty reason is not worth showing.
    fn why(&self, path: &str, name: &str, is_dir: bool) -> Option<&'static str> {
        if CACHES.iter().any(|cache| name.eq_ignore_ascii_case(cache))
            || name.starts_with(Draft::PREFIX)
        {
            Some("")
        } else if name == "node_modules" {
            Some("bulk")
        } else if !is_dir && is_secret_file(name) {
            Some("secret")
        } else {
            self.0
                .iter()
                .find(|(place, _)| place.eq_ignore_ascii_case(path))
                .map(|(_, why)| *why)
        }
    }

    /// Whether the path, or a folder above it, is off limits.
    pub fn covers(&self, path: &str, is_dir: bool) -> bool {
        let ends = path
            .match_indices('/')
            .map(|(end, _)| end)
            .chain([path.len()]);
        ends.map(|end| &path[..end]).any(|step| {
            self.why(
                step,
                step.rsplit('/').next().unwrap_or(step),
                is_dir || step != path,
            )
            .is_some()
        })
    }
}

/// Whether `path` is `dir` or inside it. The empty `dir` is the root.
pub fn is_under(path: &str, dir: &str) -> bool {
    dir.is_empty()
        || path
            .strip_prefix(dir)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Typed folders as paths from the root, without those that another one holds. None at all means the root.
pub fn clean_dirs(typed: &[String]) -> Result<Vec<String>> {
    let mut dirs: Vec<String> = Vec::new();
    for dir in typed {
        let Some(dir) = relative(Path::new(dir)) else {
            refuse!(
                "{} is not a path inside the project. Give it from the project root, without \"..\".",
                text::quote(dir, 200)
            );
        };
        if !dirs.iter().any(|other| is_under(&dir, other)) {
            dirs.retain(|other| !is_under(other, &dir));
            dirs.push(dir);
        }
    }
    Ok(if dirs.is_empty() {
        vec![String::new()]
    } else {
        dirs
    })
}

/// The ignore rules in force in a folder, innermost first.
struct Rules<'a> {
    own: Gitignore,
    outer: Option<&'a Rules<'a>>,
}

impl Rules<'_> {
    fn ignore(&self, path: &Path, is_dir: bool) -> bool {
        let matched = self.own.matched(path, is_dir);
        if matched.is_none() {
            self.outer.is_some_and(|outer| outer.ignore(path, is_dir))
        } else {
            matched.is_ignore()
        }
    }
}

struct Walk<'a> {
    root: &'a Path,
    off_limits: OffLimits,
    cancel: &'a Cancel,
    files: AtomicU64,
    bytes: AtomicU64,
}

/// Lists the files under `dirs`, which come from [`clean_dirs`].
pub fn list(project: &Project, dirs: &[String], cancel: &Cancel) -> Result<Listing> {
    let walk = Walk {
        root: &project.root,
        off_limits: OffLimits::of(project),
        cancel,
        files: 0.into(),
        bytes: 0.into(),
    };
    let mut listing = Listing::default();
    for dir in dirs {
        let path = project.root.join(dir);
        files::refuse_links(&project.root, &path)?;
        match disk::found(path.symlink_metadata()).at("read", &path)? {
            None => listing.left_out.push((dir.clone(), "missing")),
            Some(metadata) if !dir.is_empty() && walk.off_limits.covers(dir, metadata.is_dir()) => {
                listing.left_out.push((dir.clone(), "off limits"));
            }
            Some(metadata) if metadata.is_dir() => {
                listing = listing.merge(walk.folder(dir, None, false)?)
            }
            Some(metadata) => walk.file(dir.clone(), &metadata, &mut listing)?,
        }
    }
    listing
        .files
        .par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    listing.left_out.sort();
    Ok(listing)
}

impl Walk<'_> {
    fn folder(&self, dir: &str, outer: Option<&Rules>, in_module: bool) -> Result<Listing> {
        self.cancel.check()?;
        let full = self.root.join(dir);
        let mut listing = Listing::default();
        let entries = match disk::found(fs::read_dir(&full)) {
            Ok(entries) => entries
                .into_iter()
                .flatten()
                .collect::<std::io::Result<Vec<_>>>()
                .at("list", &full)?,
            // Such as a database's data folder, mounted for a container. Inside a module, every file matters.
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied && !in_module => {
                return Ok(Listing {
                    left_out: vec![(dir.to_owned(), "no permission")],
                    ..listing
                });
            }
            Err(error) => return Ok(Err(error).at("list", &full)?),
        };
        let entries: Vec<_> = entries
            .into_iter()
            .map(|entry| (entry.file_name(), entry))
            .collect();
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        // Odoo loads a module's files whatever git thinks of them, so no rule hides one from the change.
        let in_module = in_module || has(MANIFEST);
        if has("pyvenv.cfg") && !has(MANIFEST) && !dir.is_empty() {
            return Ok(Listing {
                left_out: vec![(dir.to_owned(), "bulk")],
                ..listing
            });
        }
        let own = (!in_module && has(".gitignore")).then(|| Rules {
            own: ignore_rules(&full),
            outer,
        });
        let rules = own.as_ref().or(outer).filter(|_| !in_module);

        let mut folders = Vec::new();
        for (name, entry) in &entries {
            let lossy = name.to_string_lossy();
            let path = if dir.is_empty() {
                lossy.to_string()
            } else {
                [dir, "/", &lossy].concat()
            };
            let is_dir = entry.file_type().is_ok_and(|kind| kind.is_dir());
            let is_ignored = || {
                rules
                    .is_some_and(|rules| rules.ignore(&entry.path(), is_dir))
                    .then_some("ignored")
            };
            let is_unnamed = || name.to_str().is_none().then_some("name is not Unicode");
            match self
                .off_limits
                .why(&path, &lossy, is_dir)
                .or_else(is_ignored)
                .or_else(is_unnamed)
            {
                Some("") => {}
                Some(why) => listing.left_out.push((path, why)),
                None if is_dir => folders.push(path),
                None => {
                    if let Some(metadata) = disk::found(entry.metadata()).at("read", &full)? {
                        self.file(path, &metadata, &mut listing)?;
                    }
                }
            }
        }
        drop(entries);
        let inner = folders
            .par_iter()
            .map(|folder| self.folder(folder, rules, in_module));
        Ok(listing.merge(inner.try_reduce(Listing::default, |a, b| Ok(a.merge(b)))?))
    }

    fn file(&self, path: String, metadata: &fs::Metadata, listing: &mut Listing) -> Result<()> {
        if !metadata.is_file() {
            listing.left_out.push((
                path,
                if metadata.is_symlink() {
                    "link"
                } else {
                    "special file"
                },
            ));
            return Ok(());
        }
        if self.files.fetch_add(1, Relaxed) >= MAX_FILES
            || self.bytes.fetch_add(metadata.len(), Relaxed) + metadata.len() > MAX_BYTES
        {
            refuse!(
                "The project is over a checkpoint's limit of {MAX_FILES} files and {} GiB (reached at {path}). Add the bulk \
                 to .gitignore, or name the folders to keep in dirs.",
                MAX_BYTES >> 30
            );
        }
        listing.files.push(Found {
            path,
            stamp: Stamp::of(metadata),
            mode: files::mode_of(metadata),
        });
        Ok(())
    }
}

fn ignore_rules(dir: &Path) -> Gitignore {
    let mut builder = GitignoreBuilder::new(dir);
    for line in files::read_text(&dir.join(".gitignore"))
        .ok()
        .flatten()
        .unwrap_or_default()
        .lines()
    {
        // Like git, pass over a pattern that makes no sense.
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_secret_files() {
        for name in [
            ".env",
            ".env.local",
            "staging.env",
            "odoo.conf",
            "Odoo-Server.CONF",
            "id_rsa.pub",
            "tls.key",
        ] {
            assert!(is_secret_file(name), "{name}");
        }
        for name in [".env.example", "nginx.conf", "environment.py", "keys.xml"] {
            assert!(!is_secret_file(name), "{name}");
        }
    }

    #[test]
    fn dirs_stay_inside_the_project() {
        let clean = |dirs: &[&str]| {
            clean_dirs(&dirs.iter().map(|dir| (*dir).to_owned()).collect::<Vec<_>>())
        };
        assert_eq!(clean(&["./a/b/", "a", "ab"]).unwrap(), ["a", "ab"]);
        assert_eq!(clean(&["a", "."]).unwrap(), [""]);
        assert!(clean(&["a/../.."]).is_err() && clean(&["/etc"]).is_err());
    }
}
