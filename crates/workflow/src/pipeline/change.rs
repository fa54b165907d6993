//! "The change": the modules whose code differs from the spec's base checkpoint, however they were edited.

use std::collections::BTreeSet;

use odoo_source::addons::{
    FileKind, MANIFEST, {self},
};
use sdd_base::Cancel;
use sdd_base::digest::Digest;

use super::Spec;
use super::state::Base;
use crate::checkpoint::{
    Entry, Tree, {self},
};
use crate::error::Result;
use crate::project::Project;

/// A module's files at one moment. Documentation and translations are not in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    pub all: Digest,
    /// The part that a server reads only once.
    pub loaded: Digest,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    pub dir: String,
    /// `None` if it was deleted.
    pub now: Option<Code>,
    /// `None` if it is new, or if there is no checkpoint to compare with.
    pub before: Option<Code>,
}

pub struct Change {
    pub modules: Vec<Module>,
    pub digest: Digest,
}

fn code(tree: &Tree, dir: &str) -> Option<Code> {
    let inside = |entry: &'_ Entry| entry.path[dir.len()..].trim_start_matches('/').to_owned();
    let files: Vec<_> = tree
        .under(dir)
        .iter()
        .map(|entry| (inside(entry), entry.digest))
        .collect();
    let digest = |wanted: fn(FileKind) -> bool| {
        Digest::of_parts(
            files
                .iter()
                .filter(|(path, _)| wanted(addons::kind_of(path)))
                .flat_map(|(path, digest)| [path.as_bytes(), &digest.0]),
        )
    };
    (!files.is_empty()).then(|| Code {
        all: digest(|kind| kind != FileKind::Prose),
        loaded: digest(|kind| kind == FileKind::Loaded),
    })
}

fn module_dirs(tree: &Tree) -> impl Iterator<Item = &str> {
    tree.files.iter().filter_map(|entry| {
        entry.path.strip_suffix(MANIFEST).and_then(|dir| {
            if dir.is_empty() {
                Some(dir)
            } else {
                dir.strip_suffix('/')
            }
        })
    })
}

impl Module {
    /// One module of the project, read by itself, so that no ignore rule above it hides it.
    pub fn read(project: &Project, dir: &str, base: &Tree, cancel: &Cancel) -> Result<Self> {
        Ok(Self::between(
            project,
            dir,
            base,
            &checkpoint::scan_module(project, dir, cancel)?,
        ))
    }

    fn between(project: &Project, dir: &str, base: &Tree, now: &Tree) -> Self {
        Self {
            name: addons::name_of(&project.root, dir),
            dir: dir.to_owned(),
            now: code(now, dir),
            before: code(base, dir),
        }
    }
}

/// The spec's base checkpoint. Without one it is empty, and every module counts as changed.
pub fn base_tree(project: &Project, spec: &Spec) -> Tree {
    let of_old_checkpoint = |base: &Base| {
        checkpoint::open(project, &base.id)
            .and_then(|old| old.tree(project))
            .ok()
            .filter(|tree| tree.digest() == base.tree)
    };
    spec.state
        .base_checkpoint
        .as_ref()
        .and_then(|base| {
            Tree::load(project, base.tree)
                .ok()
                .or_else(|| of_old_checkpoint(base))
        })
        .unwrap_or_default()
}

impl Change {
    pub fn of(project: &Project, spec: &Spec, cancel: &Cancel) -> Result<Self> {
        let (base, now) = (
            base_tree(project, spec),
            checkpoint::scan(project, &[String::new()], cancel)?,
        );
        let seen: BTreeSet<_> = module_dirs(&now).collect();
        let installed =
            checkpoint::clean_dirs(&spec.state.modules.iter().cloned().collect::<Vec<_>>())?;
        let installed = installed
            .iter()
            .map(String::as_str)
            .filter(|dir| spec.state.modules.contains(*dir));
        let mut modules = Vec::new();
        for dir in module_dirs(&base)
            .chain(installed)
            .chain(seen.iter().copied())
            .collect::<BTreeSet<_>>()
        {
            if !seen.contains(dir) {
                modules.push(Module::read(project, dir, &base, cancel)?);
            } else if base.under(dir) != now.under(dir) {
                modules.push(Module::between(project, dir, &base, &now));
            }
        }
        modules.retain(|module| module.now != module.before);
        let digest = Digest::of_parts(
            modules
                .iter()
                .map(|module| format!("{} {:?}", module.dir, module.now.map(|code| code.all))),
        );
        Ok(Self { modules, digest })
    }

    pub fn names(&self) -> String {
        sdd_base::text::list(self.modules.iter().map(|module| &module.name), 12)
    }
}
