//! A model, as the list of all the classes that give it members.

use crate::addons::model_kind::ModelKind;
use crate::addons::module::Definition;
use crate::addons::python::{Class, Function, Literal};

/// A model as one module sees it: its own classes, those of its parents, and those of `base`.
///
/// Nothing is merged. A member is searched through `classes` when it is asked for. While `is_open`
/// is set, a member that is not found there may still exist.
pub struct Model<'a> {
    pub name: String,
    pub kind: Option<ModelKind>,
    /// In the order in which Python looks up a member.
    pub classes: Vec<&'a Class>,
    /// Its `_inherits`.
    pub delegates: Vec<Delegate<'a>>,
    /// The class that makes it, where that is in source.
    pub origin: Option<&'a Definition>,
    /// Some of it is read from the instance, which shows no methods and no class attributes.
    pub is_remote: bool,
    /// It may have members that cannot be seen.
    pub is_open: bool,
    /// One of its classes has a Python base in another module, which may bring methods.
    pub(crate) has_foreign_base: bool,
}

/// A model whose fields another model shows as its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Delegate<'a> {
    /// The name of the model that has the fields.
    pub parent: &'a str,
    /// The name of the Many2one field that leads to it.
    pub link: &'a str,
}

impl<'a> Model<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a Literal> {
        self.classes.iter().find_map(|class| class.attribute(name))
    }

    /// Every definition of a method. The one that is called comes first.
    pub fn methods<'m>(
        &'m self,
        name: &'m str,
    ) -> impl Iterator<Item = (&'a Class, &'a Function)> + 'm {
        self.classes
            .iter()
            .filter_map(move |class| Some((*class, class.methods.get(name)?)))
    }

    pub fn has_table(&self) -> bool {
        self.kind != Some(ModelKind::Abstract) && self.storage_flag("_auto") != Some(false)
    }

    pub(super) fn logs_access(&self) -> bool {
        self.storage_flag("_log_access")
            .unwrap_or_else(|| self.has_table())
    }

    /// `models.Model` stands before an abstract parent in Python's order, so that parent's flags do
    /// not count.
    fn storage_flag(&self, name: &str) -> Option<bool> {
        let mut concrete = self.classes.iter().filter(|class| !is_abstract(class));
        concrete.find_map(|class| class.attribute(name))?.truth()
    }

    /// The name of its table. A parent's `_table` does not count.
    pub fn table(&self) -> String {
        let mut own = self.classes.iter().filter(|class| self.is_named_by(class));
        match own.find_map(|class| class.attribute("_table")?.text()) {
            Some(table) => table.to_owned(),
            None => self.name.replace('.', "_"),
        }
    }

    fn is_named_by(&self, class: &Class) -> bool {
        let named = class
            .attribute("_name")
            .or_else(|| class.attribute("_inherit"));
        named.is_some_and(|named| named.texts().any(|name| name == self.name))
    }
}

fn is_abstract(class: &Class) -> bool {
    let mut bases = class.bases.iter();
    bases.any(|base| base.ends_with("AbstractModel"))
}
