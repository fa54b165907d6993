//! Which files need a spec before they may change.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sdd_base::locked;

use super::project_view::View;
use crate::project::Project;
use crate::project::config::Scope;

/// Tells Odoo work from other work, which the plugin must leave alone. It remembers the folders in
/// which an `odoo_*` tool has run, since those are Odoo projects even if they hold no module yet.
#[derive(Default)]
pub struct SpecScope {
    odoo_roots: Mutex<HashSet<PathBuf>>,
}

impl SpecScope {
    pub fn note_odoo_work(&self, project: &Project) {
        locked(&self.odoo_roots).insert(project.root.clone());
    }

    pub(super) fn covers_file(&self, view: &View, path: &Path) -> bool {
        view.is_source(path) && (self.covers_project(view) || view.is_in_module(path))
    }

    pub(super) fn covers_project(&self, view: &View) -> bool {
        view.is_odoo
            || view.project.config.spec_policy_scope == Scope::Everywhere
            || locked(&self.odoo_roots).contains(&view.project.root)
    }
}
