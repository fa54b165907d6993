//! A file that a manifest lists.

use std::path::Path;
use std::sync::Arc;

use sdd_base::disk::is_miscased;

use super::content::Content;
use super::step::{Step, steps_of};
use crate::addons::cache::{ReadAs, Reader};
use crate::addons::file::Text;

/// Whether a file is loaded always, or only with demo data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Data,
    Demo,
}

/// One entry of a manifest's `data` or `demo`.
pub struct DataFile {
    /// As the manifest lists it.
    pub path: String,
    pub is_demo: bool,
    /// `None` if there is no such file.
    pub content: Option<Arc<Content>>,
}

impl DataFile {
    pub(crate) fn read(reader: &Reader, dir: &Path, path: &str, purpose: Purpose) -> Self {
        Self {
            path: path.to_owned(),
            is_demo: purpose == Purpose::Demo,
            content: read_content(reader, dir, path),
        }
    }

    pub(crate) fn is_broken(&self) -> bool {
        matches!(self.content.as_deref(), Some(Content::Broken(_)))
    }

    /// The model into which a CSV file loads.
    pub fn model(&self) -> &str {
        let stem = Path::new(&self.path)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default();
        stem.split('-').next().unwrap_or_default()
    }

    /// What the file does, in order. `file` is its index among the data files of `module`.
    pub fn steps(&self, module: &str, file: usize) -> Vec<Step> {
        match &self.content {
            Some(content) => steps_of(content, module, file),
            None => Vec::new(),
        }
    }
}

fn read_content(reader: &Reader, dir: &Path, path: &str) -> Option<Arc<Content>> {
    // Odoo opens nothing outside its addons folders.
    if Path::new(path).has_root() || path.contains("../..") {
        return None;
    }
    // The server's disk will tell cases apart.
    if is_miscased(dir, path) {
        return None;
    }
    let full_path = dir.join(path);
    reader.file(&full_path, ReadAs::Data, || {
        Content::parse(path, |language| Text::read(&full_path, language))
    })
}
