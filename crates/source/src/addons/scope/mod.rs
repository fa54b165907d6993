//! What one module can see while Odoo installs it.
//!
//! This file knows which modules are loaded. Each of the others adds the questions on one subject,
//! and calls only the files before it in this list: `models`, `methods`, `fields`, `members`,
//! `paths`, `generated_ids`, `xml_ids`, `views`, `rights`.

mod fields;
mod generated_ids;
pub(super) mod members;
mod methods;
mod models;
mod paths;
pub(super) mod rights;
mod views;
pub(super) mod xml_ids;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use odoo_facts::changes::{self, Subject};
use rustc_hash::FxHashMap;

use super::instance::Instance;
use super::library::Library;
use super::lookup::Lookup;
use super::module::Module;
use super::place::Place;
use super::registry::Model;
use super::world::{Rank, Ranked, World};

/// The models, fields, XML ids and views that exist for one module under check.
///
/// Only the module and what it depends on count as loaded. Each loaded module is read from source,
/// or from the instance, or not at all. An answer is `Missing` only if no unread module could
/// change it. The scope notes what it had to leave open, so that the report can say what went
/// unchecked.
pub struct Scope<'a> {
    pub world: &'a World<'a>,
    pub module: &'a Module,
    pub version: u32,
    /// That of `module`.
    rank: Rank,
    /// By rank.
    is_loaded: Vec<bool>,
    /// The loaded modules that are read from the instance.
    remote: BTreeSet<&'a str>,
    /// The loaded modules that can be read nowhere.
    unread: Vec<Rank>,
    /// Those that have been asked for.
    models: RefCell<FxHashMap<String, Lookup<Rc<Model<'a>>>>>,
    unanswered: RefCell<BTreeSet<String>>,
}

impl<'a> Scope<'a> {
    /// `bystanders` count as loaded, beside what the module depends on. `None` unless the world has
    /// the module's source.
    pub fn new(world: &'a World<'a>, name: &str, bystanders: &[&str]) -> Option<Self> {
        let rank = *world.ranks.get(name)?;
        let bystanders = bystanders.iter().map(|name| world.ranks[name]);
        let is_loaded = world.closure(bystanders.chain([rank]));
        let mut remote = BTreeSet::new();
        let mut unread = Vec::new();
        for rank in ranks_in(&is_loaded) {
            let name = world.names[rank];
            match world.modules[rank] {
                Some(module) if module.manifest.is_readable() => {}
                None if world.library.place(name).is_installed_on_instance() => {
                    remote.insert(name);
                }
                _ => unread.push(rank),
            }
        }
        Some(Self {
            world,
            module: world.modules[rank]?,
            version: world.library.version,
            rank,
            is_loaded,
            remote,
            unread,
            models: RefCell::default(),
            unanswered: RefCell::default(),
        })
    }

    /// What is there when all modules of the world are installed. `None` if none has source.
    pub fn of_all(world: &'a World<'a>) -> Option<Self> {
        let last = world.modules.iter().rposition(Option::is_some)?;
        Self::new(world, world.names[last], &world.names)
    }

    pub fn library(&self) -> &'a Library<'a> {
        self.world.library
    }

    /// The instance, if some dependency is read from it.
    pub fn instance(&self) -> Option<&'a Instance<'a>> {
        if self.remote.is_empty() {
            return None;
        }
        self.library().instance
    }

    /// The instance, if this module is read from it.
    fn instance_for(&self, module: &str) -> Option<&'a Instance<'a>> {
        if !self.remote.contains(module) {
            return None;
        }
        self.library().instance
    }

    /// The names of the loaded modules that can be read nowhere.
    pub fn unread(&self) -> impl Iterator<Item = &'a str> {
        self.unread.iter().map(|rank| self.world.names[*rank])
    }

    pub fn loaded_names(&self) -> impl Iterator<Item = &'a str> {
        ranks_in(&self.is_loaded).map(|rank| self.world.names[rank])
    }

    /// The loaded modules that have source, in load order.
    pub fn modules(&self) -> impl Iterator<Item = &'a Module> {
        ranks_in(&self.is_loaded).filter_map(|rank| self.world.modules[rank])
    }

    pub fn is_loaded(&self, module: &str) -> bool {
        self.rank_if_loaded(module).is_some()
    }

    /// Whether a module is loaded, and read from its source.
    pub fn has_source_of(&self, module: &str) -> bool {
        self.is_loaded(module) && self.world.module(module).is_some()
    }

    fn rank_if_loaded(&self, module: &str) -> Option<Rank> {
        let rank = *self.world.ranks.get(module)?;
        self.is_loaded[rank].then_some(rank)
    }

    /// Whether a module is loaded. One that cannot be read may depend on any other.
    pub fn has_module(&self, module: &str) -> Lookup<()> {
        if self.is_loaded(module) {
            Lookup::Found(())
        } else if self.unread().any(|name| self.hides_dependencies(name)) {
            Lookup::Unknown
        } else {
            Lookup::Missing
        }
    }

    /// The instance lists the dependencies even of a module that is not installed.
    fn hides_dependencies(&self, unread: &str) -> bool {
        let is_listed = matches!(self.library().place(unread), Place::Instance { .. });
        !is_listed && unread != "base"
    }

    /// Those entries of one of the world's indexes that are loaded. The module's own come last.
    fn only_loaded<T: Copy>(&self, all: Option<&Vec<Ranked<T>>>) -> Vec<Ranked<T>> {
        let mut loaded: Vec<_> = all
            .into_iter()
            .flatten()
            .filter(|entry| self.is_loaded[entry.rank])
            .copied()
            .collect();
        loaded.sort_by_key(|entry| entry.rank == self.rank);
        loaded
    }

    /// Notes that a check needed this and could not have it.
    pub fn leave_open(&self, what: String) {
        self.unanswered.borrow_mut().insert(what);
    }

    /// Takes all that was left open so far.
    pub fn unanswered(&self) -> BTreeSet<String> {
        self.unanswered.take()
    }

    /// The answer for a name of which no source can tell. It is left open, unless the table of
    /// versions says that it is not there.
    pub fn unknown<T>(&self, subject: Subject, name: &str) -> Lookup<T> {
        if changes::missing(subject, name, self.version).is_some() {
            return Lookup::Missing;
        }
        self.leave_open(format!("{subject} {name}"));
        Lookup::Unknown
    }
}

/// The ranks that are set, in load order.
fn ranks_in(is_set: &[bool]) -> impl Iterator<Item = Rank> {
    (0..is_set.len()).filter(|rank| is_set[*rank])
}
