//! What a call of an unknown tool really changed, told from the disk before and after it.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::disk::Stamp;
use sdd_base::{Cancel, text};

use super::host_tools::HostTool;
use super::project_view::View;
use super::scope::SpecScope;
use super::verdict::MAX_FILES_NAMED;
use crate::checkpoint;
use crate::error::Result;
use crate::project::Project;

/// The project's files at one moment.
pub struct Stamps(BTreeMap<String, Stamp>);

impl Stamps {
    /// Whether the disk must show what this tool changes. In a writing phase the base checkpoint
    /// does that.
    pub fn are_needed(tool: &str, view: &View, scope: &SpecScope) -> bool {
        HostTool::named(tool) == HostTool::Unknown
            && view.project.config.require_spec_for_changes
            && view.position.writing_spec().is_none()
            && scope.covers_project(view)
    }

    pub fn take(project: &Project) -> Result<Self> {
        let listing = checkpoint::list_files(project, &[String::new()], &Cancel::default())?;
        let stamps = listing
            .files
            .into_iter()
            .map(|file| (file.path, file.stamp));
        Ok(Self(stamps.collect()))
    }

    /// The source files that were added, changed or deleted since these stamps were taken, in
    /// words. `None` if there are none.
    pub fn changed_source(&self, view: &View, scope: &SpecScope) -> Result<Option<String>> {
        let now = Self::take(&view.project)?;
        let mut changed = BTreeSet::new();
        for path in now.0.keys().chain(self.0.keys()) {
            let is_changed = now.0.get(path) != self.0.get(path);
            if is_changed && scope.covers_file(view, &view.project.root.join(path)) {
                changed.insert(path);
            }
        }
        if changed.is_empty() {
            return Ok(None);
        }
        Ok(Some(text::list(changed, MAX_FILES_NAMED)))
    }
}
