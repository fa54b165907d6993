//! "The change": the modules whose code differs from the spec's base checkpoint, however they were
//! edited, but for those that are another spec's.

use std::collections::BTreeSet;
use std::fmt;

use odoo_source::addons::{self, FileKind};
use sdd_base::digest::Digest;
use sdd_base::{Cancel, text};

use crate::checkpoint::{self, Tree};
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::phase::Mode;
use crate::pipeline::spec::ownership::{Party, Stake};
use crate::pipeline::spec::{Base, Spec};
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
    pub fn of(tree: &Tree, dir: &str) -> Option<Self> {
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

    /// `None` if it was deleted.
    pub fn digest_now(&self) -> Option<Digest> {
        self.now.map(|code| code.all)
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
    /// Those of `modules` that another spec in progress works on too.
    pub shared: Vec<InOtherSpec>,
    /// The modules that have changed as well, but as the work of another spec.
    pub left_out: Vec<InOtherSpec>,
    /// The folders of other modules that have the name of one of `modules`.
    pub namesakes: Vec<String>,
    /// The modules that changed only before the approval, and that the spec has nothing to do with.
    pub only_early: Vec<String>,
}

pub struct InOtherSpec {
    pub module: String,
    pub spec: String,
}

impl fmt::Display for InOtherSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (spec {})", self.module, self.spec)
    }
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
        // A port answers for each of its modules, whether or not it has edited that one.
        let is_ported =
            |dir: &str| spec.state.mode() == Mode::Port && spec.state.modules.contains(dir);
        let mut modules = Vec::new();
        for dir in dirs {
            if !scanned.contains(dir) {
                modules.push(Module::read(project, dir, &base, cancel)?);
            } else if base.under(dir) != now.under(dir) || is_ported(dir) {
                modules.push(Module::between(project, dir, &base, &now));
            }
        }
        modules.retain(|module| module.now != module.before || is_ported(&module.dir));

        let mut change = Self {
            modules,
            digest: Digest::of(""),
            shared: Vec::new(),
            left_out: Vec::new(),
            namesakes: Vec::new(),
            only_early: Vec::new(),
        };
        match &spec.state.ended_with {
            Some(own) => change
                .modules
                .retain(|module| own.contains_key(&module.dir)),
            None => {
                change.set_early_edits_apart(project, spec)?;
                change.set_other_specs_apart(project, spec)?;
            }
        }
        for dir in scanned {
            let name = dir.rsplit('/').next().unwrap_or_default();
            let is_namesake = |module: &Module| module.name == name && module.dir != dir;
            if change.modules.iter().any(is_namesake) {
                change.namesakes.push(dir.to_owned());
            }
        }
        let parts = change.modules.iter();
        let parts = parts.map(|module| format!("{} {:?}", module.dir, module.digest_now()));
        change.digest = Digest::of_parts(parts);
        Ok(change)
    }

    /// An edit before the approval may be the person's own work, or a pull from git.
    fn set_early_edits_apart(&mut self, project: &Project, spec: &Spec) -> Result<()> {
        let at_approval = &spec.state.edited_early;
        if at_approval.is_empty() {
            return Ok(());
        }
        let Some(own) = Party::of(project, &spec.id)? else {
            return Ok(());
        };
        let is_unrelated = |module: &mut Module| {
            at_approval.get(&module.dir) == Some(&module.digest_now()) && !own.is_about(&module.dir)
        };
        let unrelated = self.modules.extract_if(.., is_unrelated);
        self.only_early = unrelated.map(|module| module.name).collect();
        Ok(())
    }

    fn set_other_specs_apart(&mut self, project: &Project, spec: &Spec) -> Result<()> {
        let others = Party::others(project, Some(&spec.id))?;
        if others.is_empty() {
            return Ok(());
        }
        let (Some(own), Some(base)) = (Party::of(project, &spec.id)?, &spec.state.base_checkpoint)
        else {
            return Ok(());
        };
        for module in std::mem::take(&mut self.modules) {
            let beside = |other: &Party| InOtherSpec {
                module: module.name.clone(),
                spec: other.id.clone(),
            };
            let own_stake = own.stake(&module.dir);
            let owner = others.iter().find(|other| {
                other.stake_since(&module.dir, &base.id) > own_stake
                    && has_seen_all_of(project, other, &module, base, &others)
            });
            if let Some(owner) = owner {
                self.left_out.push(beside(owner));
                continue;
            }
            for other in &others {
                if other.state.phase.is_writing() && other.stake(&module.dir) == Stake::Worked {
                    self.shared.push(beside(other));
                }
            }
            self.modules.push(module);
        }
        Ok(())
    }

    /// What the agent and the person must know of the modules around the change, as sentences.
    pub fn remarks(&self) -> Vec<Phrase> {
        let names =
            |modules: &[InOtherSpec]| Phrase::list(modules.iter().map(ToString::to_string), 8);
        let mut remarks = Vec::new();
        if !self.shared.is_empty() {
            remarks.push(say!("closing.shared", modules = names(&self.shared)));
        }
        if !self.left_out.is_empty() {
            remarks.push(say!("closing.left_out", modules = names(&self.left_out)));
        }
        if !self.only_early.is_empty() {
            let modules = Phrase::list(&self.only_early, 8);
            remarks.push(say!("early.left_out", modules));
        }
        if !self.namesakes.is_empty() {
            remarks.push(say!(
                "closing.namesakes",
                dirs = Phrase::list(&self.namesakes, 8)
            ));
        }
        remarks
    }

    /// [`Self::remarks`] in English.
    pub fn notes(&self) -> Vec<String> {
        self.remarks().iter().map(ToString::to_string).collect()
    }

    /// The modules that the change has not deleted.
    pub fn existing_modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.iter().filter(|module| module.now.is_some())
    }

    pub fn names(&self) -> String {
        text::list(self.modules.iter().map(|module| &module.name), 12)
    }
}

/// Whether all that has happened to the module since `base` is part of the other spec's change. An
/// edit from before that spec began, or from after it ended, would otherwise be in no review.
fn has_seen_all_of(
    project: &Project,
    other: &Party,
    module: &Module,
    base: &Base,
    all: &[Party],
) -> bool {
    let ended_with = |party: &Party| party.state.ended_with.as_ref()?.get(&module.dir).copied();
    if other.is_done() && ended_with(other) != Some(module.digest_now()) {
        return false;
    }
    let Some(other_base) = &other.state.base_checkpoint else {
        return false;
    };
    if other_base.id < base.id {
        return true;
    }
    let began_with = CodeDigests::of(&tree_of(project, other_base), &module.dir);
    let follows = |third: &Party| ended_with(third) == Some(began_with.map(|code| code.all));
    began_with == module.before || all.iter().any(follows)
}

/// The spec's base checkpoint. Without one it is empty, and every module counts as changed.
pub fn base_tree(project: &Project, spec: &Spec) -> Tree {
    match &spec.state.base_checkpoint {
        Some(base) => tree_of(project, base),
        None => Tree::default(),
    }
}

fn tree_of(project: &Project, base: &Base) -> Tree {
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
pub fn module_dirs(tree: &Tree) -> impl Iterator<Item = &str> {
    let paths = tree.files.iter().map(|entry| entry.path.as_str());
    paths.filter_map(checkpoint::module_of_manifest)
}

/// The folders of the modules that were installed under the spec. One that the state does not have
/// in its clean form is left out.
fn installed_dirs(spec: &Spec) -> Result<Vec<String>> {
    let stored: Vec<_> = spec.state.modules.iter().cloned().collect();
    let mut dirs = checkpoint::clean_dirs(&stored)?;
    dirs.retain(|dir| spec.state.modules.contains(dir));
    Ok(dirs)
}
