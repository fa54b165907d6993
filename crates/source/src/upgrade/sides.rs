//! The two sides of an upgrade: the new source, and what the database has.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use super::script_code::Subject;
use super::scripts::Scripts;
use super::stored::{Stored, StoredField};
use crate::addons::registry::{Field, Model};
use crate::addons::{LiveOdoo, Module, Scope, Script};

pub struct Upgraded<'a> {
    pub module: &'a Module,
    pub scripts: Scripts,
}

pub struct Sides<'a> {
    pub upgraded: Vec<Upgraded<'a>>,
    /// It sees the upgraded modules, and those in the project that they depend on.
    pub scope: Scope<'a>,
    pub stored: Stored,
    pub server: &'a dyn LiveOdoo,
}

/// What the new source no longer has.
pub struct Gone<'s> {
    pub models: HashSet<&'s str>,
    /// Of the models that stay.
    pub fields: Vec<&'s StoredField>,
}

/// A field that an upgraded module declares, or passes on from one of its mixins.
pub struct Declared<'a> {
    pub module: &'a str,
    pub model: Rc<Model<'a>>,
    pub name: &'a str,
    pub field: Field<'a>,
}

impl<'a> Sides<'a> {
    pub fn field(&self, model: &str, name: &str) -> Option<Field<'a>> {
        let model = self.scope.model(model).found()?;
        self.scope.optional_field(&model, name)
    }

    /// The models that have a table, and that the upgraded modules make or extend.
    pub fn models(&self) -> Vec<(&'a str, Rc<Model<'a>>)> {
        let mut seen = HashSet::new();
        let mut models = Vec::new();
        for &Upgraded { module, .. } in &self.upgraded {
            for definition in &module.definitions {
                if seen.insert(&definition.model)
                    && let Some(model) = self.scope.model(&definition.model).found()
                    && model.has_table()
                {
                    models.push((module.name.as_str(), model));
                }
            }
        }
        models
    }

    pub fn declared_fields(&self) -> Vec<Declared<'a>> {
        let mut declared = Vec::new();
        for (module, model) in self.models() {
            let classes = model.classes.iter().filter(|class| self.is_upgraded(class));
            let names: BTreeSet<_> = classes.flat_map(|class| class.fields.keys()).collect();
            for name in names {
                if let Some(field) = self.scope.optional_field(&model, name) {
                    declared.push(Declared {
                        module,
                        model: Rc::clone(&model),
                        name,
                        field,
                    });
                }
            }
        }
        declared
    }

    pub fn is_upgraded(&self, class: &crate::addons::python::Class) -> bool {
        let definitions = self.upgraded.iter().flat_map(|one| &one.module.definitions);
        let mut classes = definitions.flat_map(|one| one.bases.iter().chain([&one.class]));
        classes.any(|own| std::ptr::eq(&**own, class))
    }

    /// Whether the upgrade makes the model, which then has no rows yet.
    pub fn is_new(&self, model: &Model) -> bool {
        let is_made_here = model
            .origin
            .is_some_and(|origin| self.is_upgraded(&origin.class));
        is_made_here && self.stored.model(&model.name).is_none()
    }

    /// The models from which one takes fields by `_inherit`, as far as the source shows them.
    pub fn ancestors(&self, model: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        let mut waiting = vec![model.to_owned(), "base".to_owned()];
        while let Some(name) = waiting.pop() {
            if found.contains(&name) {
                continue;
            }
            for definition in self.scope.definitions(&name) {
                waiting.extend_from_slice(&definition.parents);
            }
            found.insert(name);
        }
        found.remove(model);
        found
    }

    /// The models whose fields it shows by `_inherits`, with their own ancestors.
    pub fn delegates(&self, model: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        let mut waiting = vec![model.to_owned()];
        while let Some(name) = waiting.pop() {
            let Some(model) = self.scope.model(&name).found() else {
                continue;
            };
            for delegate in &model.delegates {
                if found.insert(delegate.parent.to_owned()) {
                    waiting.push(delegate.parent.to_owned());
                }
            }
        }
        let ancestors: Vec<_> = found.iter().flat_map(|name| self.ancestors(name)).collect();
        found.extend(ancestors);
        found
    }

    /// The path of a script that will run, and that appears to keep this.
    pub fn script_for(&self, subject: Subject) -> Option<String> {
        self.upgraded
            .iter()
            .find_map(|one| one.scripts.keeping(subject))
    }

    /// The same for a field's values, which may be in a table of their own.
    pub fn script_for_field(&self, field: &StoredField) -> Option<String> {
        let StoredField {
            model,
            name,
            relation_table,
            ..
        } = field;
        let by_table = || {
            self.script_for(Subject::Table(relation_table))
                .filter(|_| !relation_table.is_empty())
        };
        self.script_for(Subject::Field { model, name })
            .or_else(by_table)
    }

    /// Whether the Python of an upgraded module has this text as a string.
    pub fn has_string(&self, text: &str) -> bool {
        let quoted = [format!("\"{text}\""), format!("'{text}'")];
        self.sources()
            .any(|source| quoted.iter().any(|quoted| source.contains(quoted)))
    }

    /// Whether it assigns something to this name, in a class or at the top of a file.
    pub fn assigns(&self, name: &str) -> bool {
        let is_assignment = |line: &str| {
            line.trim_start()
                .strip_prefix(name)
                .is_some_and(|rest| rest.trim_start().starts_with('='))
        };
        self.sources().flat_map(str::lines).any(is_assignment)
    }

    /// Whether a class whose model cannot be told may be for this one.
    pub fn may_hide(&self, model: &str) -> bool {
        self.upgraded.iter().any(|one| one.module.lacks_code)
            && self
                .scope
                .definitions(model)
                .iter()
                .all(|one| !self.is_upgraded(&one.class))
            && self.has_string(model)
    }

    fn sources(&self) -> impl Iterator<Item = &'a str> {
        let scripts = self.upgraded.iter().flat_map(|one| &one.module.scripts);
        scripts.map(Script::source)
    }

    pub fn table(&self, model: &str) -> String {
        match self.scope.model(model).found() {
            Some(model) => model.table(),
            None => model.replace('.', "_"),
        }
    }
}
