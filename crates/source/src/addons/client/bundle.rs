//! The files of one bundle, put in order as Odoo's `ir.asset` does it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::directive::{Action, Directive};
use super::files::{ClientFile, ClientFiles, Kind};

/// The directives of each bundle, in the order in which they are applied.
pub(super) type Recipes<'a> = FxHashMap<&'a str, Vec<Directive<'a>>>;

/// No real bundle includes so many others. It ends the work on bundles that multiply each other.
const MAX_INCLUDES: usize = 1000;

/// Files without their order. A path has only one [`ClientFile`], so its address stands for it.
#[derive(Default)]
pub(super) struct FileSet(FxHashSet<*const ClientFile>);

impl FileSet {
    /// Whether it is new.
    pub fn insert(&mut self, file: &ClientFile) -> bool {
        self.0.insert(file)
    }

    pub fn contains(&self, file: &ClientFile) -> bool {
        self.0.contains(&std::ptr::from_ref(file))
    }

    fn remove(&mut self, file: &ClientFile) -> bool {
        self.0.remove(&std::ptr::from_ref(file))
    }
}

/// A bundle with all that it includes.
#[derive(Default)]
pub struct Bundle<'a> {
    pub files: Vec<&'a ClientFile>,
    /// The directives whose target was not there. Odoo stops at the first.
    pub failed: Vec<Directive<'a>>,
    /// How often another bundle was included.
    pub includes: usize,
    members: FileSet,
}

impl<'a> Bundle<'a> {
    pub(super) fn assemble(name: &'a str, recipes: &Recipes<'a>, disk: &'a ClientFiles) -> Self {
        let mut bundle = Self::default();
        bundle.fill(&mut vec![name], recipes, disk);
        bundle
    }

    pub fn contains(&self, file: &ClientFile) -> bool {
        self.members.contains(file)
    }

    /// Applies the last bundle of `chain`, which those before it include.
    fn fill(&mut self, chain: &mut Vec<&'a str>, recipes: &Recipes<'a>, disk: &'a ClientFiles) {
        let start = self.files.len();
        let directives = chain.last().and_then(|name| recipes.get(name));
        for directive in directives.into_iter().flatten() {
            if directive.action != Action::Include {
                if self.apply(directive, start, disk).is_none() {
                    self.failed.push(*directive);
                }
            } else if !chain.contains(&directive.path) && self.includes < MAX_INCLUDES {
                self.includes += 1;
                chain.push(directive.path);
                self.fill(chain, recipes, disk);
                chain.pop();
            }
        }
    }

    /// `None` where Odoo raises an error. `start` is where the directive's own bundle begins.
    fn apply(&mut self, directive: &Directive, start: usize, disk: &'a ClientFiles) -> Option<()> {
        let index = match directive.action {
            Action::Append | Action::Include => self.files.len(),
            Action::Prepend => start.min(self.files.len()),
            Action::Remove => return self.remove(directive.path, disk),
            // Odoo passes over a target that cannot be an asset.
            Action::Before(target) | Action::After(target) | Action::Replace(target)
                if Kind::of(target).is_none() && disk.matching(target).is_empty() =>
            {
                return Some(());
            }
            Action::Before(target) | Action::Replace(target) => self.index_of(target, disk)?,
            Action::After(target) => self.index_of(target, disk)? + 1,
        };
        let named = disk.matching(directive.path).iter().map(|file| &**file);
        let new: Vec<_> = named.filter(|file| self.members.insert(file)).collect();
        self.files.splice(index..index, new);
        match directive.action {
            Action::Replace(target) => self.remove(target, disk),
            _ => Some(()),
        }
    }

    fn index_of(&self, target: &str, disk: &ClientFiles) -> Option<usize> {
        let first: &ClientFile = disk.matching(target).first()?;
        self.files
            .iter()
            .position(|file| std::ptr::eq(*file, first))
    }

    fn remove(&mut self, pattern: &str, disk: &ClientFiles) -> Option<()> {
        let named = disk.matching(pattern);
        let mut has_removed = false;
        for file in named {
            has_removed |= self.members.remove(file);
        }
        if has_removed {
            self.files.retain(|file| self.members.contains(file));
        }
        (has_removed || named.is_empty()).then_some(())
    }
}
