//! Puts a model together from the classes that make and extend it.

use std::rc::Rc;

use odoo_facts::changes::Subject;
use rustc_hash::FxHashSet;

use super::Scope;
use crate::addons::instance::RemoteModel;
use crate::addons::lookup::Lookup;
use crate::addons::model_kind::ModelKind;
use crate::addons::module::Definition;
use crate::addons::python::{Class, Literal};
use crate::addons::registry::{Delegate, Model};
use crate::addons::world::{Rank, Ranked};

/// The model from which every other one inherits.
const BASE: &str = "base";

/// A class that overrides one of these may add fields while Odoo sets the model up.
const SETUP_METHODS: [&str; 3] = ["_add_magic_fields", "_setup_base", "_add_inherited_fields"];

/// Models and fields named `x_...` are made in the web client or by data.
pub(super) fn is_custom(name: &str) -> bool {
    name.starts_with("x_")
}

impl<'a> Scope<'a> {
    pub fn model(&self, name: &str) -> Lookup<Rc<Model<'a>>> {
        if let Some(known) = self.models.borrow().get(name) {
            return known.clone();
        }
        // This first entry ends a cycle of parents.
        self.remember_model(name, Lookup::Unknown);
        let model = self.assemble(name).map(Rc::new);
        self.remember_model(name, model.clone());
        model
    }

    fn remember_model(&self, name: &str, model: Lookup<Rc<Model<'a>>>) {
        self.models.borrow_mut().insert(name.to_owned(), model);
    }

    /// The model of each class in source, so a name may come more than once.
    pub fn model_names(&self) -> Vec<&'a str> {
        self.modules()
            .flat_map(|module| &module.definitions)
            .map(|definition| definition.model.as_str())
            .collect()
    }

    /// The name of the model that an XML id spells with underscores.
    pub fn model_of(&self, underscored: &str) -> Option<String> {
        match self.world.underscored.get(underscored) {
            Some(&name) => Some(name.to_owned()),
            None => self.instance()?.model_named(underscored),
        }
    }

    /// The classes in source that make or extend a model, in load order.
    pub fn definitions(&self, name: &str) -> Vec<&'a Definition> {
        let ranked = self.ranked_definitions(name);
        ranked.into_iter().map(|entry| entry.item).collect()
    }

    fn ranked_definitions(&self, name: &str) -> Vec<Ranked<&'a Definition>> {
        self.only_loaded(self.world.definitions.get(name))
    }

    /// Whether a module other than this one has the model.
    pub fn is_in_dependencies(&self, name: &str) -> Lookup<()> {
        let makes_it =
            |entry: &Ranked<&Definition>| entry.rank != self.rank && !entry.item.is_extension();
        if name == BASE || self.ranked_definitions(name).iter().any(makes_it) {
            return Lookup::Found(());
        }
        match self.remote_model(name) {
            Lookup::Found(_) => Lookup::Found(()),
            Lookup::Missing => self.model_not_seen(name),
            Lookup::Unknown => self.unknown(Subject::Model, name),
        }
    }

    /// The answer for a model that neither the source nor the instance shows.
    fn model_not_seen<T>(&self, name: &str) -> Lookup<T> {
        let may_be_hidden = !self.unread.is_empty()
            || is_custom(name)
            || self.modules().any(|module| module.lacks_code);
        if may_be_hidden {
            self.unknown(Subject::Model, name)
        } else {
            Lookup::Missing
        }
    }

    pub(super) fn remote_model(&self, name: &str) -> Lookup<&'a RemoteModel> {
        match self.instance().map(|instance| instance.model(name)) {
            Some(Lookup::Found(model)) if self.sees_owner(&model.owners) => Lookup::Found(model),
            Some(Lookup::Unknown) => Lookup::Unknown,
            _ => Lookup::Missing,
        }
    }

    /// Whether a model or a field of the instance comes from a loaded module. One without owners is
    /// always seen.
    pub(super) fn sees_owner(&self, owners: &[String]) -> bool {
        let is_loaded = |owner: &String| self.remote.contains(owner.as_str());
        owners.is_empty() || owners.iter().any(is_loaded)
    }

    fn assemble(&self, name: &str) -> Lookup<Model<'a>> {
        let mut definitions = self.ranked_definitions(name);
        // A class that does not inherit its own name starts the model afresh.
        let mut origin = None;
        if let Some(start) = definitions.iter().rposition(|one| !one.item.is_extension()) {
            origin = Some(definitions[start]);
            definitions.drain(..start);
        }
        let remote = match origin {
            Some(origin) if origin.rank == self.rank => Lookup::Missing,
            _ => self.remote_model(name),
        };
        match remote {
            Lookup::Missing if definitions.is_empty() => return self.model_not_seen(name),
            Lookup::Unknown if definitions.is_empty() => return self.unknown(Subject::Model, name),
            _ => {}
        }

        let mut model = self.start_model(name, origin, remote);
        for definition in &definitions {
            self.extend_model(&mut model, definition.item);
        }
        if name != BASE {
            self.put_base_last(&mut model);
        }
        model.delegates = delegates_of(&model.classes);
        model.is_open |= model.classes.iter().copied().any(may_add_members);
        Lookup::Found(model)
    }

    /// The model before any class in source is applied.
    fn start_model(
        &self,
        name: &str,
        origin: Option<Ranked<&'a Definition>>,
        remote: Lookup<&'a RemoteModel>,
    ) -> Model<'a> {
        let on_instance = remote.found();
        let is_open = remote.is_unknown()
            || match origin {
                Some(origin) => self.has_unread_beyond(origin.rank),
                None => on_instance.is_none() || !self.unread.is_empty(),
            };
        let kind = match origin {
            Some(origin) => origin.item.kind,
            None => on_instance.and_then(|remote| remote.kind),
        };
        Model {
            name: name.to_owned(),
            kind,
            classes: Vec::from_iter(on_instance.map(|remote| &remote.class)),
            delegates: Vec::new(),
            origin: origin.map(|origin| origin.item),
            is_remote: on_instance.is_some(),
            is_open,
            has_foreign_base: false,
        }
    }

    /// A module that cannot be read may extend a model, unless the model's `maker` depends on it,
    /// so that it is loaded first.
    fn has_unread_beyond(&self, maker: Rank) -> bool {
        if self.unread.is_empty() {
            return false;
        }
        let is_earlier = self.world.closure([maker]);
        self.unread.iter().any(|rank| !is_earlier[*rank])
    }

    /// Applies one class. It comes first, then its Python bases, then its `_inherit` in order.
    fn extend_model(&self, model: &mut Model<'a>, definition: &'a Definition) {
        model.has_foreign_base |= definition.has_foreign_base;
        model.is_open |= definition.kind.is_none();
        let mut classes = vec![&*definition.class];
        classes.extend(definition.bases.iter().map(|base| &**base));
        let mut has_other_parent = false;
        for parent in &definition.parents {
            if *parent == model.name {
                classes.append(&mut model.classes);
                continue;
            }
            // The classes of `base` are added to every model at the end.
            if parent == BASE {
                continue;
            }
            has_other_parent = true;
            if let Lookup::Found(parent) = self.model(parent) {
                classes.extend(&parent.classes);
                inherit_flags(model, &parent);
            } else {
                // A missing parent is reported once, not with each of its fields.
                model.is_open = true;
            }
        }
        classes.append(&mut model.classes);
        if has_other_parent {
            keep_last_of_each(&mut classes);
        }
        model.classes = classes;
    }

    fn put_base_last(&self, model: &mut Model<'a>) {
        let base = self.ranked_definitions(BASE);
        let base = base.iter().rev().map(|entry| &*entry.item.class);
        let is_of_base = |class: &Class| base.clone().any(|own| std::ptr::eq(own, class));
        model.classes.retain(|class| !is_of_base(class));
        model.classes.extend(base);
    }
}

fn inherit_flags(model: &mut Model, parent: &Model) {
    if model.kind == Some(ModelKind::Regular) && parent.kind == Some(ModelKind::Transient) {
        model.kind = parent.kind;
    }
    model.is_open |= parent.is_open;
    model.is_remote |= parent.is_remote;
    model.has_foreign_base |= parent.has_foreign_base;
}

/// As in Python's order, a class that is reached twice stands where it is reached last.
fn keep_last_of_each(classes: &mut Vec<&Class>) {
    let mut seen = FxHashSet::default();
    classes.reverse();
    classes.retain(|class| seen.insert(std::ptr::from_ref(*class)));
    classes.reverse();
}

fn may_add_members(class: &Class) -> bool {
    let overrides = |method: &&str| class.methods.contains_key(*method);
    class.is_open || SETUP_METHODS.iter().any(overrides)
}

/// The models that `_inherits` or a field with `delegate=True` names, each with its link field.
fn delegates_of<'a>(classes: &[&'a Class]) -> Vec<Delegate<'a>> {
    let mut delegates = Vec::new();
    for class in classes {
        let listed = class.attribute("_inherits").map(Literal::pairs);
        for (parent, link) in listed.unwrap_or_default() {
            if let Some(parent) = parent.text()
                && let Some(link) = link.text()
            {
                delegates.push(Delegate { parent, link });
            }
        }
        for (link, field) in &class.fields {
            if field.get("delegate").and_then(Literal::truth) == Some(true)
                && let Some(parent) = field.get("comodel_name").and_then(Literal::text)
            {
                delegates.push(Delegate { parent, link });
            }
        }
    }
    delegates.sort_unstable();
    delegates.dedup();
    delegates
}
