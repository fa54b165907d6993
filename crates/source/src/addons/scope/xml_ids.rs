//! Whether an XML id exists at some step of the install, and what it names.

use odoo_facts::changes::Subject;

use super::Scope;
use crate::addons::data::{DataFile, Record, is_true};
use crate::addons::lookup::Lookup;
use crate::addons::module::Module;

/// Whether the records of demo files count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demo {
    Included,
    Excluded,
}

impl Demo {
    /// Only a demo file may rely on demo records.
    pub fn seen_from(file: &DataFile) -> Self {
        if file.is_demo {
            Self::Included
        } else {
            Self::Excluded
        }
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

impl<'a> Target<'a> {
    fn made_by(record: Record<'a>) -> Self {
        if record.tag() == "function" {
            return Self::without_record(None);
        }
        Self {
            model: Some(record.model()),
            record: Some(record),
        }
    }

    fn without_record(model: Option<&'a str>) -> Self {
        Self {
            model,
            record: None,
        }
    }
}

/// How far the install has come.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The first step of the module under check that has not run yet.
    pub before: usize,
    pub demo: Demo,
}

impl<'a> Scope<'a> {
    /// An XML id with its module, as it stands before the module's own step `before`.
    pub fn find_xml_id(&self, id: &str, before: usize, demo: Demo) -> Lookup<Target<'a>> {
        let progress = Progress { before, demo };
        let (module, name) = id.split_once('.').unwrap_or_default();
        let rank = self.rank_if_loaded(module);
        let source = rank.and_then(|rank| self.world.modules[rank]);
        if let Some(record) = source.and_then(|source| self.record_in(source, id, progress)) {
            return Lookup::Found(Target::made_by(record));
        }
        let on_instance = self.id_on_instance(module, name, demo);
        if let Lookup::Found(model) = on_instance {
            return Lookup::Found(Target::without_record(Some(model)));
        }
        let generated = match rank {
            Some(_) => self.generated_id(module, name, source),
            None => Lookup::Missing,
        };
        if let Lookup::Found(model) = generated {
            return Lookup::Found(Target::without_record(Some(model)));
        }
        if let Some(target) = self.made_by_other_module(id, progress) {
            return Lookup::Found(target);
        }
        if let Some(target) = self.made_as_delegate(id, progress) {
            return Lookup::Found(target);
        }

        let is_module_known = match rank {
            Some(rank) => !self.unread.contains(&rank),
            None => self.has_module(module).is_missing(),
        };
        let is_certain = is_module_known
            && on_instance.is_missing()
            && generated.is_missing()
            && !may_be_made_by_code(name, source);
        if is_certain {
            Lookup::Missing
        } else {
            self.unknown(Subject::XmlId, id)
        }
    }

    /// The model of the record that a loaded module's own data makes under this id.
    pub fn model_in_data(&self, id: &str) -> Option<&'a str> {
        let rank = self.rank_if_loaded(id.split('.').next()?)?;
        let module = self.world.modules[rank]?;
        Target::made_by(module.record(*module.ids.get(id)?)).model
    }

    /// Whether Odoo has run a step of a loaded module by then.
    pub(super) fn has_run(&self, module: &Module, step: usize, progress: Progress) -> bool {
        let is_later = std::ptr::eq(module, self.module) && step >= progress.before;
        let is_left_out = progress.demo == Demo::Excluded && module.record(step).file.is_demo;
        !is_later && !is_left_out
    }

    /// The first record with this id in a module's data, if it has been loaded by then.
    fn record_in(&self, module: &'a Module, id: &str, progress: Progress) -> Option<Record<'a>> {
        let step = *module.ids.get(id)?;
        let has_run = self.has_run(module, step, progress);
        has_run.then(|| module.record(step))
    }

    /// The model of the record. `Missing` also if the module is not read from the instance.
    fn id_on_instance(&self, module: &str, name: &str, demo: Demo) -> Lookup<&'a str> {
        let Some(instance) = self.instance_for(module) else {
            return Lookup::Missing;
        };
        let Some(ids) = instance.ids(module) else {
            return Lookup::Unknown;
        };
        match ids.get(name) {
            Some(model) => Lookup::Found(model),
            // The instance may have been made without demo data.
            None if demo == Demo::Included => Lookup::Unknown,
            None => Lookup::Missing,
        }
    }

    /// A module can make a record under another module's name.
    fn made_by_other_module(&self, id: &str, progress: Progress) -> Option<Target<'a>> {
        let is_created = |record| self.may_create_foreign(record);
        self.modules()
            .filter_map(|module| self.record_in(module, id, progress))
            .map(Target::made_by)
            .find(|target| target.record.is_none_or(is_created))
    }

    /// Whether a record with another module's id is made when that id does not exist. The releases
    /// of 14 to 17 that were read do not heed `forcecreate` here, but a later one may.
    pub fn may_create_foreign(&self, record: Record) -> bool {
        let Some(element) = record.element() else {
            return true;
        };
        element.given("forcecreate").is_some_and(is_true) || element.tag() == "menuitem"
    }

    /// A record with `_inherits` names its parent too: the user `admin` gives `admin_res_partner`.
    fn made_as_delegate(&self, id: &str, progress: Progress) -> Option<Target<'a>> {
        let module = self.world.module(id.split('.').next()?)?;
        id.match_indices('_').find_map(|(at, _)| {
            let child = self.record_in(module, &id[..at], progress)?;
            self.delegate_of(child, &id[at + 1..])
        })
    }

    /// The parent record of `child` in the model that is spelled with underscores.
    fn delegate_of(&self, child: Record<'a>, underscored: &str) -> Option<Target<'a>> {
        let model = self.model(child.model()).found()?;
        let mut parents = model.delegates.iter().map(|delegate| delegate.parent);
        let parent = parents.find(|parent| parent.replace('.', "_") == underscored);
        // The instance does not show `_inherits`, so there any model may be a parent.
        let is_parent =
            parent.is_some() || (model.is_remote && self.model_of(underscored).is_some());
        is_parent.then_some(Target::without_record(parent))
    }

    /// The ids of a module, for a hint.
    pub fn ids_of(&self, module: &str) -> Vec<String> {
        let mut ids = Vec::new();
        if let Some(source) = self.modules().find(|source| source.name == module) {
            ids.extend(source.ids.keys().map(|id| id.to_string()));
            for definition in &source.definitions {
                let underscored = definition.model.replace('.', "_");
                ids.push(format!("{module}.model_{underscored}"));
            }
        }
        if let Some(instance) = self.instance_for(module)
            && let Some(remote) = instance.ids(module)
        {
            ids.extend(remote.keys().map(|name| format!("{module}.{name}")));
        }
        ids
    }
}

fn may_be_made_by_code(name: &str, source: Option<&Module>) -> bool {
    // A chart of accounts names its records after the company's id.
    name.starts_with(|first: char| first.is_ascii_digit())
        || source.is_some_and(|module| module.may_make_id(name))
}
