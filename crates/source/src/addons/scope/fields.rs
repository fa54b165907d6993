//! The fields of a model: its own, the automatic ones, and those of its `_inherits`.

use std::rc::Rc;

use odoo_facts::changes::Subject;

use super::Scope;
use super::models::is_custom;
use crate::addons::data::Record;
use crate::addons::lookup::Lookup;
use crate::addons::registry::{Field, Model, automatic_field};

/// So many levels of `_inherits` are followed, which also ends a cycle.
const MAX_DELEGATIONS: usize = 5;

impl<'a> Scope<'a> {
    /// A field that the model must have. If that cannot be told, it is noted as left open.
    pub fn field(&self, model: &Model<'a>, name: &str) -> Lookup<Field<'a>> {
        match self.field_within(model, name, MAX_DELEGATIONS) {
            Lookup::Unknown => self.unknown(Subject::Field, &format!("{}.{name}", model.name)),
            answer => answer,
        }
    }

    /// For a field that a model may well not have. It is not noted as left open.
    pub fn optional_field(&self, model: &Model<'a>, name: &str) -> Option<Field<'a>> {
        self.field_within(model, name, MAX_DELEGATIONS).found()
    }

    fn field_within(&self, model: &Model<'a>, name: &str, levels: usize) -> Lookup<Field<'a>> {
        if let Some(field) = self.own_field(model, name) {
            return Lookup::Found(field);
        }
        match self.delegated_field(model, name, levels) {
            Lookup::Missing if self.may_have_unseen_field(model, name) => Lookup::Unknown,
            answer => answer,
        }
    }

    fn own_field(&self, model: &Model<'a>, name: &str) -> Option<Field<'a>> {
        let mut definitions: Vec<_> = model
            .classes
            .iter()
            .filter_map(|class| class.fields.get(name))
            .filter(|definition| self.sees_owner(&definition.owners))
            .collect();
        if definitions.is_empty() {
            definitions.push(automatic_field(model, name, self.version)?);
        }
        Field::of(definitions)
    }

    fn delegated_field(&self, model: &Model<'a>, name: &str, levels: usize) -> Lookup<Field<'a>> {
        if levels == 0 {
            return Lookup::Unknown;
        }
        let mut answer = Lookup::Missing;
        let on_instance = model.is_remote.then(|| self.remote_model(&model.name));
        let on_instance = on_instance.and_then(Lookup::found);
        let of_instance = on_instance.into_iter().flat_map(|remote| &remote.delegates);
        let of_source = model.delegates.iter().map(|delegate| delegate.parent);
        for parent_name in of_source.chain(of_instance.map(String::as_str)) {
            let in_parent = match self.model(parent_name) {
                Lookup::Found(parent) => self.field_within(&parent, name, levels - 1),
                Lookup::Missing | Lookup::Unknown => Lookup::Unknown,
            };
            match in_parent {
                Lookup::Found(mut field) => {
                    field.delegated_to = Some(parent_name);
                    return Lookup::Found(field);
                }
                Lookup::Unknown => answer = Lookup::Unknown,
                Lookup::Missing => {}
            }
        }
        answer
    }

    fn may_have_unseen_field(&self, model: &Model, name: &str) -> bool {
        if model.is_open {
            return true;
        }
        // Only the instance shows the custom fields that exist, and data may still add one.
        is_custom(name) && (!model.is_remote || self.is_field_in_data(name))
    }

    fn is_field_in_data(&self, name: &str) -> bool {
        let makes_it = |record: Record| {
            record.model() == "ir.model.fields" && record.text("name") == Some(name)
        };
        let mut records = self.modules().flat_map(|module| module.records());
        records.any(|(_, record)| makes_it(record))
    }

    /// The declared fields of a model and of its `_inherits`, sorted.
    pub fn field_names(&self, model: &Model<'a>) -> Vec<&'a str> {
        let mut names = Vec::from_iter(self.declared_names(model));
        for delegate in &model.delegates {
            if let Lookup::Found(parent) = self.model(delegate.parent) {
                names.extend(self.declared_names(&parent));
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    fn declared_names(&self, model: &Model<'a>) -> impl Iterator<Item = &'a str> {
        let fields = model.classes.iter().flat_map(|class| &class.fields);
        fields
            .filter(|(_, field)| self.sees_owner(&field.owners))
            .map(|(name, _)| &**name)
    }

    /// The model on which a field is declared.
    pub fn owner(&self, model: &Rc<Model<'a>>, field: &Field) -> Rc<Model<'a>> {
        match field.delegated_to.map(|parent| self.model(parent)) {
            Some(Lookup::Found(parent)) => parent,
            _ => Rc::clone(model),
        }
    }
}
