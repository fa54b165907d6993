//! "The change": the modules whose code differs from the spec's base checkpoint, however they were
//! edited.

use std::collections::BTreeSet;

use odoo_source::addons::{self, FileKind, MANIFEST};
use sdd_base::digest::Digest;
use sdd_base::{Cancel, text};

use crate::checkpoint::{self, Tree};
use crate::error::Result;
use crate::pipeline::spec::Spec;
use crate::project::Project;

/// The digests of a module's files at one moment. Documentation and translations are not in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeDigests {
    pub all: Digest,
    /// Of the part that a server reads only once: the Python and the manifest.
    pub loaded: Digest,
}

impl CodeDigests {
    /// `None` if the tree has no file in `dir`.
    fn of(tree: &Tree, dir: &str) -> Option<Self> {
        let files = tree.under(dir);
        if files.is_empty() {
            return None;
        }
        let digest_of = |is_wanted: fn(FileKind) -> bool| {
            let parts = files
                .iter()
                .map(|entry| (path_inside(dir, &entry.path), &entry.digest))
                .filter(|(path, _)| is_wanted(addons::kind_of(path)))
                .flat_map(|(path, digest)| [path.as_bytes(), &digest.0]);
            Digest::of_parts(parts)
        };
        Some(Self {
            all: digest_of(|kind| kind != FileKind::Prose),
            loaded: digest_of(|kind| kind == FileKind::Loaded),
        })
    }
}

/// One of the project's modules, as it is now and as the base checkpoint has it.
#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    /// From the project's root. It is empty if the root is the module.
    pub dir: String,
    /// `None` if it was deleted.
    pub now: Option<CodeDigests>,
    /// `None` if it is new, or if there is no checkpoint to compare with.
    pub before: Option<CodeDigests>,
}

impl Module {
    /// One module of the project, read by itself, so that no ignore rule above it hides it.
    pub fn read(project: &Project, dir: &str, base: &Tree, cancel: &Cancel) -> Result<Self> {
        let now = checkpoint::scan_module(project, dir, cancel)?;
        Ok(Self::between(project, dir, base, &now))
    }

    fn between(project: &Project, dir: &str, base: &Tree, now: &Tree) -> Self {
        Self {
            name: addons::name_of(&project.root, dir),
            dir: dir.to_owned(),
            now: CodeDigests::of(now, dir),
            before: CodeDigests::of(base, dir),
        }
    }
}

/// The modules that a spec has changed, at one moment.
///
/// It is found by comparing files, so it holds whichever tool edited them. Evidence, verdicts and
/// reviews store its digest, and count only while the digest is the same.
pub struct Change {
    pub modules: Vec<Module>,
    pub digest: Digest,
}

impl Change {
    /// It looks at every file of the project, so call it no more often than needed.
    pub fn of(project: &Project, spec: &Spec, cancel: &Cancel) -> Result<Self> {
        let base = base_tree(project, spec);
        let now = checkpoint::scan(project, &[String::new()], cancel)?;
        let scanned: BTreeSet<_> = module_dirs(&now).collect();
        let installed = installed_dirs(spec)?;

        let mut dirs = scanned.clone();
        dirs.extend(module_dirs(&base));
        dirs.extend(installed.iter().map(String::as_str));
        let mut modules = Vec::new();
        for dir in dirs {
            if !scanned.contains(dir) {
                modules.push(Module::read(project, dir, &base, cancel)?);
            } else if base.under(dir) != now.under(dir) {
                modules.push(Module::between(project, dir, &base, &now));
            }
        }
        modules.retain(|module| module.now != module.before);

        let parts = modules
            .iter()
            .map(|module| format!("{} {:?}", module.dir, module.now.map(|code| code.all)));
        let digest = Digest::of_parts(parts);
        Ok(Self { modules, digest })
    }

    /// The modules that the change has not deleted.
    pub fn existing_modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.iter().filter(|module| module.now.is_some())
    }

    pub fn names(&self) -> String {
        text::list(self.modules.iter().map(|module| &module.name), 12)
    }
}

/// The spec's base checkpoint. Without one it is empty, and every module counts as changed.
pub fn base_tree(project: &Project, spec: &Spec) -> Tree {
    let Some(base) = &spec.state.base_checkpoint else {
        return Tree::default();
    };
    if let Ok(tree) = Tree::load(project, base.tree) {
        return tree;
    }
    // An old checkpoint has no stored tree. Its files count only if they have the trusted digest.
    match checkpoint::open(project, &base.id).and_then(|old| old.tree(project)) {
        Ok(tree) if tree.digest() == base.tree => tree,
        _ => Tree::default(),
    }
}

/// The part of `path` that comes after the folder `dir`, which it must be in.
pub fn path_inside<'a>(dir: &str, path: &'a str) -> &'a str {
    path[dir.len()..].trim_start_matches('/')
}

/// The folders that hold a manifest.
fn module_dirs(tree: &Tree) -> impl Iterator<Item = &str> {
    tree.files
        .iter()
        .filter_map(|entry| match entry.path.strip_suffix(MANIFEST)? {
            "" => Some(""),
            dir => dir.strip_suffix('/'),
        })
}

/// The folders of the modules that were installed under the spec. One that the state does not have
/// in its clean form is left out.
fn installed_dirs(spec: &Spec) -> Result<Vec<String>> {
    let stored: Vec<_> = spec.state.modules.iter().cloned().collect();
    let mut dirs = checkpoint::clean_dirs(&stored)?;
    dirs.retain(|dir| spec.state.modules.contains(dir));
    Ok(dirs)
}
