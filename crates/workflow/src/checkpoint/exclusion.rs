//! What a checkpoint leaves out, and why.

use std::path::Path;

use sdd_base::disk;
use serde::{Deserialize, Serialize};

use crate::access::credentials;
use crate::project::{Project, SDD, specs};
use crate::store::files::Draft;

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

/// Why a path is in no checkpoint.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// A cache or a draft. It is left out without mention.
    Cache,
    Secret,
    /// The specs folder, so that no restore rewinds a spec.
    Specs,
    /// A `.gitignore` matches it.
    Ignored,
    /// A virtual environment or `node_modules`.
    Bulk,
    Link,
    SpecialFile,
    NoPermission,
    NameNotUnicode,
    /// It was asked for by name, but [`OffLimits`] covers it.
    OffLimits,
    /// It was asked for by name, but does not exist.
    Missing,
}

impl Reason {
    /// The words that are shown and stored. A tree's digest depends on them.
    pub fn words(self) -> &'static str {
        match self {
            Self::Cache => "",
            Self::Secret => "secret",
            Self::Specs => "specs",
            Self::Ignored => "ignored",
            Self::Bulk => "bulk",
            Self::Link => "link",
            Self::SpecialFile => "special file",
            Self::NoPermission => "no permission",
            Self::NameNotUnicode => "name is not Unicode",
            Self::OffLimits => "off limits",
            Self::Missing => "missing",
        }
    }
}

/// A path that a checkpoint does not cover. It is stored in the tree with postcard, so the order of
/// the fields is part of the format.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftOut {
    pub path: String,
    /// From [`Reason::words`].
    pub reason: String,
}

impl LeftOut {
    pub fn new(path: String, reason: Reason) -> Self {
        let reason = reason.words().to_owned();
        Self { path, reason }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum PathKind {
    Folder,
    /// Anything that is not a folder.
    File,
}

impl PathKind {
    pub fn of(file_type: std::fs::FileType) -> Self {
        if file_type.is_dir() {
            Self::Folder
        } else {
            Self::File
        }
    }
}

/// What no checkpoint holds and no restore touches, whatever a stored tree lists.
pub struct OffLimits {
    /// The places that are off limits in this project. Others are known by their name alone.
    places: Vec<Place>,
}

struct Place {
    path: String,
    reason: Reason,
}

impl OffLimits {
    pub fn of(project: &Project) -> Self {
        let mut off_limits = Self { places: Vec::new() };
        for file in credentials::all_files(project) {
            off_limits.add(project, &disk::resolve(&file), Reason::Secret);
        }
        if let Some(base) = specs::separate_base(project) {
            off_limits.add(project, &base, Reason::Specs);
        }
        off_limits.add(project, &project.state_dir, Reason::Secret);
        off_limits
    }

    fn add(&mut self, project: &Project, path: &Path, reason: Reason) {
        if let Ok(inside) = path.strip_prefix(&project.root)
            && let Some(path) = disk::relative(inside)
        {
            self.places.push(Place { path, reason });
        }
    }

    /// Why this very file or folder is off limits. `name` is the last part of `path`.
    pub fn reason(&self, path: &str, name: &str, kind: PathKind) -> Option<Reason> {
        let is_cache = CACHES.iter().any(|cache| name.eq_ignore_ascii_case(cache));
        if is_cache || name.starts_with(Draft::PREFIX) {
            return Some(Reason::Cache);
        }
        if name == "node_modules" {
            return Some(Reason::Bulk);
        }
        if kind == PathKind::File && is_secret_file(name) {
            return Some(Reason::Secret);
        }
        self.places
            .iter()
            .find(|place| place.path.eq_ignore_ascii_case(path))
            .map(|place| place.reason)
    }

    /// Whether the path, or a folder above it, is off limits.
    pub fn covers(&self, path: &str, kind: PathKind) -> bool {
        let mut folders_above = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders_above.any(|folder| self.has(folder, PathKind::Folder)) || self.has(path, kind)
    }

    fn has(&self, path: &str, kind: PathKind) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.reason(path, name, kind).is_some()
    }
}

const SSH_KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
const SECRET_NAMES: [&str; 9] = [
    "credentials.json",
    "secrets.json",
    "session.json",
    ".netrc",
    ".pgpass",
    ".envrc",
    ".odoorc",
    ".openerp_serverrc",
    ".git-credentials",
];
const SECRET_ENDINGS: [&str; 5] = [".env", ".pem", ".key", ".p12", ".pfx"];

fn is_secret_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SSH_KEYS.contains(&name.strip_suffix(".pub").unwrap_or(&name))
        || SECRET_NAMES.contains(&name.as_str())
        || (name.starts_with(".env.") && name != ".env.example")
        || is_odoo_configuration(&name)
        || SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn is_odoo_configuration(name: &str) -> bool {
    let is_configuration = name.ends_with(".conf") || name.ends_with(".cfg");
    is_configuration && (name.contains("odoo") || name.contains("openerp"))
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
}
