//! What `records.name` stands for: a field, a method, or something else.

use odoo_facts::changes::{self, Subject};

use super::Scope;
use crate::addons::lookup::Lookup;
use crate::addons::python::{Class, Function};
use crate::addons::registry::{Field, Model};

pub enum Member<'a> {
    Field(Field<'a>),
    Method(&'a Function),
    /// A class attribute, or a method whose source is not at hand.
    Other,
}

impl<'a> Scope<'a> {
    /// The classes in which Python looks for a member, with `BaseModel` last.
    pub fn lookup_order<'m>(
        &self,
        model: &'m Model<'a>,
    ) -> impl Iterator<Item = &'a Class> + use<'a, 'm> {
        let classes = model.classes.iter().copied();
        classes.chain(self.library().base_model())
    }

    /// The classes that `super()` reaches from `class`.
    pub fn classes_after<'m>(
        &self,
        model: &'m Model<'a>,
        class: &'m Class,
    ) -> impl Iterator<Item = &'a Class> + use<'a, 'm> {
        let all = self.lookup_order(model);
        all.skip_while(move |other| !std::ptr::eq(*other, class))
            .skip(1)
    }

    pub fn member(&self, model: &Model<'a>, name: &str) -> Lookup<Member<'a>> {
        if let Some(field) = self.optional_field(model, name) {
            return Lookup::Found(Member::Field(field));
        }
        self.member_among(self.lookup_order(model), model, name)
    }

    /// What `super().name` stands for in `class`.
    pub fn member_after(&self, model: &Model<'a>, class: &Class, name: &str) -> Lookup<Member<'a>> {
        self.member_among(self.classes_after(model, class), model, name)
    }

    fn member_among(
        &self,
        classes: impl Iterator<Item = &'a Class>,
        model: &Model<'a>,
        name: &str,
    ) -> Lookup<Member<'a>> {
        // What cannot be seen may override a method, with other parameters.
        let is_partly_hidden = model.is_open || model.is_remote || model.has_foreign_base;
        for class in classes {
            match class.methods.get(name) {
                Some(method) if !is_partly_hidden => return Lookup::Found(Member::Method(method)),
                None if !class.attributes.contains_key(name)
                    && !class.fields.contains_key(name) => {}
                _ => return Lookup::Found(Member::Other),
            }
        }
        let lacks_orm = self.library().base_model().is_none();
        let is_gone = changes::missing(Subject::Method, name, self.version).is_some();
        if is_gone && (lacks_orm || model.origin.is_none()) {
            return Lookup::Missing;
        }
        if changes::is_set_on_every_model(name) || (lacks_orm && changes::may_be_of_orm(name)) {
            return Lookup::Found(Member::Other);
        }
        if is_partly_hidden {
            return self.unknown(Subject::Field, &format!("{}.{name}", model.name));
        }
        if self.is_patched_in(name) {
            return Lookup::Found(Member::Other);
        }
        self.field(model, name).map(Member::Field)
    }
}
