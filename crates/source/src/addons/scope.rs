//! What one module can see while Odoo installs it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use odoo_facts::changes::{
    Subject, {self},
};
use rustc_hash::FxHashMap;

use super::data::Record;
use super::registry::Model;
use super::{Instance, Library, Module, Place, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup<T> {
    Found(T),
    Missing,
    /// Neither the source nor the instance can tell.
    Unknown,
}

impl<T> Lookup<T> {
    pub fn found(self) -> Option<T> {
        if let Self::Found(value) = self {
            Some(value)
        } else {
            None
        }
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Self::Found(_))
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Lookup<U>) -> Lookup<U> {
        match self {
            Self::Found(value) => next(value),
            Self::Missing => Lookup::Missing,
            Self::Unknown => Lookup::Unknown,
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Lookup<U> {
        self.and_then(|value| Lookup::Found(change(value)))
    }
}

/// The record behind an XML id.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// `None` where Python makes the record.
    pub model: Option<&'a str>,
    /// Where a data file makes it.
    pub record: Option<Record<'a>>,
}

pub struct Scope<'a> {
    pub world: &'a World<'a>,
    pub module: &'a Module,
    pub version: u32,
    pub(super) rank: usize,
    /// By rank.
    pub(super) is_loaded: Vec<bool>,
    /// The loaded modules that are read from the instance.
    pub(super) remote: BTreeSet<&'a str>,
    /// The ranks of the loaded modules that can be read nowhere.
    pub(super) unread: Vec<usize>,
    pub(super) models: RefCell<FxHashMap<String, Lookup<Rc<Model<'a>>>>>,
    unanswered: RefCell<BTreeSet<String>>,
}

impl<'a> Scope<'a> {
    /// `bystanders` count as loaded, beside what the module depends on.
    pub fn new(world: &'a World<'a>, name: &str, bystanders: &[&str]) -> Option<Self> {
        let rank = *world.ranks.get(name)?;
        let is_loaded = world.closure(
            bystanders
                .iter()
                .map(|name| world.ranks[name])
                .chain([rank]),
        );
        let (mut remote, mut unread) = (BTreeSet::new(), Vec::new());
        for rank in (0..is_loaded.len()).filter(|rank| is_loaded[*rank]) {
            match (world.modules[rank], world.library.place(world.names[rank])) {
                (Some(module), _) if module.manifest.is_readable() => {}
                (
                    None,
                    Place::Instance {
                        is_installed: true, ..
                    },
                ) => drop(remote.insert(world.names[rank])),
                _ => unread.push(rank),
            }
        }
        let (module, version, (models, unanswered)) = (
            world.modules[rank]?,
            world.library.version,
            Default::default(),
        );
        Some(Self {
            world,
            module,
            version,
            rank,
            is_loaded,
            remote,
            unread,
            models,
            unanswered,
        })
    }

    pub fn library(&self) -> &'a Library<'a> {
        self.world.library
    }

    /// The instance, if some dependency is read from it.
    pub fn instance(&self) -> Option<&'a Instance<'a>> {
        self.library().instance.filter(|_| !self.remote.is_empty())
    }

    pub fn unread(&self) -> impl Iterator<Item = &'a str> {
        self.unread.iter().map(|rank| self.world.names[*rank])
    }

    pub fn loaded_names(&self) -> impl Iterator<Item = &'a str> {
        self.world
            .names
            .iter()
            .zip(&self.is_loaded)
            .filter(|(_, is_loaded)| **is_loaded)
            .map(|(name, _)| *name)
    }

    pub fn is_loaded(&self, module: &str) -> bool {
        self.world
            .ranks
            .get(module)
            .is_some_and(|rank| self.is_loaded[*rank])
    }

    /// Whether a module is loaded. One that cannot be read may depend on any other.
    pub fn has_module(&self, module: &str) -> Lookup<()> {
        let hides_depends =
            |name| !matches!(self.library().place(name), Place::Instance { .. }) && name != "base";
        match self.is_loaded(module) {
            true => Lookup::Found(()),
            false if self.unread().any(hides_depends) => Lookup::Unknown,
            false => Lookup::Missing,
        }
    }

    /// The loaded modules that have source, in load order.
    pub fn modules(&self) -> impl Iterator<Item = &'a Module> {
        self.world
            .modules
            .iter()
            .zip(&self.is_loaded)
            .filter(|(_, is_loaded)| **is_loaded)
            .filter_map(|(module, _)| *module)
    }

    /// Those entries of an index that are loaded. The module's own come last.
    pub(super) fn loaded<T: Copy>(&self, all: Option<&Vec<(usize, T)>>) -> Vec<(usize, T)> {
        let mut loaded: Vec<_> = all
            .into_iter()
            .flatten()
            .filter(|(rank, _)| self.is_loaded[*rank])
            .copied()
            .collect();
        loaded.sort_by_key(|(rank, _)| *rank == self.rank);
        loaded
    }

    /// Notes that a check needed this and could not have it.
    pub fn leave_open(&self, what: String) {
        self.unanswered.borrow_mut().insert(what);
    }

    pub fn unanswered(&self) -> BTreeSet<String> {
        self.unanswered.take()
    }

    /// What is left when no source knows a name: the table of versions may still say that it is not there.
    pub fn unknown<T>(&self, subject: Subject, name: &str) -> Lookup<T> {
        if changes::instead(subject, name, self.version).is_some() {
            return Lookup::Missing;
        }
        self.leave_open(format!("{subject} {name}"));
        Lookup::Unknown
    }

    /// An XML id, as it stands before the module's own step `before`. Demo records count only for demo files.
    pub fn xml_id(&self, id: &str, before: usize, with_demo: bool) -> Lookup<Target<'a>> {
        let (prefix, name) = id.split_once('.').unwrap_or_default();
        let made_by = |module: &'a Module| {
            let step = *module
                .ids
                .get(id)
                .filter(|step| !std::ptr::eq(module, self.module) || **step < before)?;
            let record =
                Some(module.record(step)).filter(|record| with_demo || !record.file.is_demo)?;
            let record = Some(record).filter(|record| record.tag() != "function");
            Some(Target {
                model: record.map(Record::model),
                record,
            })
        };
        let home = self
            .world
            .ranks
            .get(prefix)
            .copied()
            .filter(|rank| self.is_loaded[*rank]);
        let source = home.and_then(|rank| self.world.modules[rank]);
        if let Some(target) = source.and_then(made_by) {
            return Lookup::Found(target);
        }
        let made = |model| Target {
            model: Some(model),
            record: None,
        };
        let mut is_certain = home.map_or(self.has_module(prefix).is_missing(), |rank| {
            !self.unread.contains(&rank)
        });
        if let Some(instance) = self.instance().filter(|_| self.remote.contains(prefix)) {
            match instance.ids(prefix).map(|ids| ids.get(name)) {
                Some(Some(model)) => return Lookup::Found(made(model)),
                // The instance may have been made without demo data.
                Some(None) => is_certain &= !with_demo,
                None => is_certain = false,
            }
        }
        match home.map_or(Lookup::Missing, |_| self.generated(prefix, name, source)) {
            Lookup::Found(model) => return Lookup::Found(made(model)),
            Lookup::Unknown => is_certain = false,
            Lookup::Missing => {}
        }
        // A module can make a record under another's name, and a record with `_inherits` names its parent's too.
        let forced = |target: &Target| {
            target
                .record
                .is_none_or(|record| self.may_create_foreign(record))
        };
        if let Some(target) = self
            .modules()
            .filter_map(made_by)
            .find(forced)
            .or_else(|| self.delegate_record(id, before, with_demo))
        {
            return Lookup::Found(target);
        }
        // A chart of accounts names its records after the company's id.
        is_certain &= !source.is_some_and(|module| module.may_make(name))
            && !name.starts_with(|c: char| c.is_ascii_digit());
        if is_certain {
            Lookup::Missing
        } else {
            self.unknown(Subject::XmlId, id)
        }
    }

    /// Whether a record with another module's id is made when that id does not exist.
    pub fn may_create_foreign(&self, record: Record) -> bool {
        let forced = record.element().map(|element| {
            element
                .given("forcecreate")
                .is_some_and(super::data::is_true)
        });
        forced.unwrap_or(true)
            || record.tag() == "menuitem"
            || !changes::FOREIGN_IDS_MUST_EXIST.has(self.version)
    }

    fn delegate_record(&self, id: &str, before: usize, with_demo: bool) -> Option<Target<'a>> {
        let home = self.world.modules[*self.world.ranks.get(id.split('.').next()?)?]?;
        id.match_indices('_')
            .map(|(at, _)| (&id[..at], &id[at + 1..]))
            .find_map(|(child, parent)| {
                let step = *home
                    .ids
                    .get(child)
                    .filter(|step| !std::ptr::eq(home, self.module) || **step < before)?;
                let record =
                    Some(home.record(step)).filter(|record| with_demo || !record.file.is_demo)?;
                let model = self.model(record.model()).found()?;
                let known = model
                    .delegates
                    .iter()
                    .map(|(name, _)| *name)
                    .find(|name| name.replace('.', "_") == parent);
                (known.is_some() || (model.is_remote && self.model_of(parent).is_some())).then_some(
                    Target {
                        model: known,
                        record: None,
                    },
                )
            })
    }

    /// The name of the model that an XML id spells with underscores.
    pub fn model_of(&self, underscored: &str) -> Option<String> {
        let known = self
            .world
            .underscored
            .get(underscored)
            .map(|name| (*name).to_owned());
        known.or_else(|| self.instance()?.model_named(underscored))
    }

    /// The ids that Odoo gives to modules, models and fields. The answer is the record's model.
    fn generated(&self, prefix: &str, name: &str, source: Option<&Module>) -> Lookup<&'static str> {
        let (kind, rest) = name.split_once('_').unwrap_or_default();
        let touches = |underscored: &str| {
            source.is_some_and(|module| {
                module.definitions.iter().any(|definition| {
                    definition.model.len() == underscored.len()
                        && definition.model.replace('.', "_") == underscored
                })
            })
        };
        let otherwise = if source.is_some_and(|module| module.lacks_code) {
            Lookup::Unknown
        } else {
            Lookup::Missing
        };
        match kind {
            "model" if touches(rest) => Lookup::Found("ir.model"),
            "model" => otherwise,
            "field" | "selection" => {
                let mut parts = rest.trim_start_matches('_').split("__");
                let (model, field) = (
                    parts.next().unwrap_or_default(),
                    parts.next().unwrap_or_default(),
                );
                let Some(model) = self
                    .model_of(model)
                    .filter(|_| source.is_none() || touches(model))
                else {
                    return otherwise;
                };
                let field = self
                    .model(&model)
                    .and_then(|model| self.field(&model, field));
                field.map(|_| {
                    if kind == "field" {
                        "ir.model.fields"
                    } else {
                        "ir.model.fields.selection"
                    }
                })
            }
            "constraint" if source.is_some() => Lookup::Found("ir.model.constraint"),
            "module" if prefix == "base" => match rest.strip_prefix("category_") {
                Some(category) if self.library().has_category(category, self.modules()) => {
                    Lookup::Found("ir.module.category")
                }
                Some(_) => Lookup::Missing,
                None if self.library().folder_of(rest).is_some() => {
                    Lookup::Found("ir.module.module")
                }
                None if source.is_some() => Lookup::Unknown,
                None => Lookup::Missing,
            },
            _ => Lookup::Missing,
        }
    }

    /// The ids of a module, for a hint.
    pub fn ids_of(&self, prefix: &str) -> Vec<String> {
        let source = self.modules().find(|module| module.name == prefix);
        let listed = source
            .iter()
            .flat_map(|module| module.ids.keys())
            .map(|id| id.to_string());
        let models = source
            .iter()
            .flat_map(|module| &module.definitions)
            .map(|one| format!("{prefix}.model_{}", one.model.replace('.', "_")));
        let remote = self
            .instance()
            .filter(|_| self.remote.contains(prefix))
            .and_then(|instance| instance.ids(prefix));
        listed
            .chain(models)
            .chain(
                remote
                    .into_iter()
                    .flat_map(|ids| ids.keys())
                    .map(|name| format!("{prefix}.{name}")),
            )
            .collect()
    }
}

impl Library<'_> {
    /// Odoo makes a category for each level of each manifest's `category`, whether or not the module is installed.
    fn has_category<'m>(&self, wanted: &str, mut loaded: impl Iterator<Item = &'m Module>) -> bool {
        let names = |manifest: &super::manifest::Manifest| {
            let path = manifest
                .text("category")
                .unwrap_or("Uncategorized")
                .to_lowercase()
                .replace('&', "and")
                .replace(' ', "_");
            path.match_indices('/')
                .map(|(at, _)| &path[..at])
                .chain([path.as_str()])
                .any(|level| level.replace('/', "_") == wanted)
        };
        loaded.any(|module| names(&module.manifest))
            || self.names().iter().any(
                |name| matches!(self.place(name), Place::Source(_, manifest) if names(manifest)),
            )
    }
}
