//! Finds and reads the Python file behind a dotted name.

use std::path::Path;
use std::sync::Arc;

use crate::addons::cache::{ReadAs, Reader};
use crate::addons::depth::Depth;
use crate::addons::file::{Language, Text};
use crate::addons::python::{self, Name};

/// A Python file of a package.
pub struct Script {
    pub dotted: String,
    /// Relative to the package's folder.
    pub path: String,
    pub file: Arc<python::File>,
}

impl Script {
    pub fn source(&self) -> &str {
        &self.file.text.content
    }
}

/// A top package on the disk: `odoo` itself, or one addon.
pub struct Package<'a> {
    /// Dotted.
    pub name: String,
    pub dir: &'a Path,
}

impl Package<'_> {
    /// The file behind a dotted name. As in Python, a folder's `__init__.py` hides a file of the
    /// folder's name.
    pub fn read_script(&self, reader: &Reader, dotted: &str, depth: Depth) -> Option<Script> {
        let read = |path: String, name: Name| {
            let full_path = self.dir.join(&path);
            let file = reader.file(&full_path, ReadAs::Python(depth), || {
                python::parse_file(Text::read(&full_path, Language::Python), name, depth)
            })?;
            let dotted = dotted.to_owned();
            Some(Script { dotted, path, file })
        };
        let as_package = Name {
            dotted,
            is_package: true,
        };
        let as_file = Name {
            dotted,
            is_package: false,
        };
        let stem = self.path_of(dotted)?;
        if stem.is_empty() {
            return read("__init__.py".to_owned(), as_package);
        }
        read(format!("{stem}/__init__.py"), as_package)
            .or_else(|| read(format!("{stem}.py"), as_file))
    }

    /// Whether a dotted name is that of a folder, which Python imports even without `__init__.py`.
    pub fn has_folder(&self, dotted: &str) -> bool {
        let path = self.path_of(dotted);
        path.is_some_and(|path| self.dir.join(path).is_dir())
    }

    /// `models/book` for `<package>.models.book`.
    fn path_of(&self, dotted: &str) -> Option<String> {
        let inside = dotted.strip_prefix(&self.name)?;
        Some(inside.trim_start_matches('.').replace('.', "/"))
    }
}
