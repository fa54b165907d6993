//! Which classes of a module are models, and what those models are called.

use std::sync::Arc;

use odoo_facts::changes;

use super::imports::{ClassInScript, Scripts};
use super::script::Script;
use crate::addons::model_kind::ModelKind;
use crate::addons::python::{Class, Literal, is_in_core};

/// So many Python bases are followed from one class, which also ends a cycle.
const MAX_BASES: usize = 32;

/// A class that makes or extends a model. `registry::Model` puts together all those of one model.
pub struct Definition {
    pub model: String,
    /// Its `_inherit`.
    pub parents: Vec<String>,
    /// `None` where its base class is in another module.
    pub kind: Option<ModelKind>,
    /// The index of its file among the module's scripts.
    pub file: usize,
    pub class: Arc<Class>,
    /// The module's own classes from which it derives in Python, nearest first.
    pub bases: Vec<Arc<Class>>,
    /// It derives from a class that is not in this module.
    pub has_foreign_base: bool,
}

impl Definition {
    /// Whether it adds to a model that another class has made.
    pub fn is_extension(&self) -> bool {
        self.parents.contains(&self.model)
    }
}

/// The model classes of one module.
#[derive(Default)]
pub(super) struct Definitions {
    /// In the order in which Odoo registers them.
    pub named: Vec<Definition>,
    /// There is also a class whose model could not be told.
    pub has_computed_name: bool,
}

impl Definitions {
    pub fn of(scripts: &[Script], version: u32) -> Self {
        let scripts = Scripts::new(scripts);
        let mut definitions = Self::default();
        for class in scripts.classes_in_order() {
            definitions.add(&scripts, &class, version);
        }
        definitions
    }

    fn add<'a>(&mut self, scripts: &Scripts<'a>, found: &ClassInScript<'a>, version: u32) {
        let class = found.class;
        let mut ancestry = Ancestry::default();
        ancestry.add_bases_of(class, scripts);
        let name = ancestry.attribute(class, "_name");
        let inherit = ancestry.attribute(class, "_inherit");

        let names_a_model = name.and_then(Literal::text).is_some() || inherit.is_some();
        let is_model = ancestry.kind.is_some() || (ancestry.may_be_model && names_a_model);
        if !is_model {
            return;
        }
        if !name.is_none_or(Literal::is_known) || !inherit.is_none_or(Literal::is_known) {
            self.has_computed_name = true;
            return;
        }
        if class.attribute("_register").and_then(Literal::truth) == Some(false) {
            return;
        }

        let parents = inherit.into_iter().flat_map(Literal::texts);
        let parents: Vec<_> = parents.map(str::to_owned).collect();
        let given_name = name
            .and_then(Literal::text)
            .or(inherit.and_then(Literal::text));
        let model = match given_name {
            Some(name) => name.to_owned(),
            None => default_name(class, &parents, version),
        };
        self.named.push(Definition {
            model,
            parents,
            kind: ancestry.kind,
            file: found.script,
            class: Arc::clone(class),
            bases: ancestry.bases,
            has_foreign_base: ancestry.has_foreign_base,
        });
    }
}

/// What the Python bases of a class say of it.
#[derive(Default)]
struct Ancestry {
    /// That of the first of Odoo's model classes among them.
    kind: Option<ModelKind>,
    /// The module's own, nearest first.
    bases: Vec<Arc<Class>>,
    has_foreign_base: bool,
    /// A foreign base lies where modules keep their models.
    may_be_model: bool,
}

impl Ancestry {
    fn add_bases_of<'a>(&mut self, class: &'a Class, scripts: &Scripts<'a>) {
        for path in &class.bases {
            if path == "object" {
                continue;
            }
            if let Some(kind) = kind_of_base(path) {
                self.kind.get_or_insert(kind);
            } else if self.bases.len() < MAX_BASES
                && let Some(base) = scripts.base_class(path, class)
            {
                self.bases.push(Arc::clone(base));
                self.add_bases_of(base, scripts);
            } else {
                self.has_foreign_base = true;
                // Other frameworks of Odoo's community copy `_name` and `_inherit` for classes
                // that are no models, so those two attributes alone prove nothing.
                self.may_be_model |= path.contains(".models.") || path.contains(".wizard");
            }
        }
    }

    /// An attribute of the class, or else of its nearest base that has it.
    fn attribute<'c>(&'c self, class: &'c Class, name: &str) -> Option<&'c Literal> {
        class
            .attribute(name)
            .or_else(|| self.bases.iter().find_map(|base| base.attribute(name)))
    }
}

/// The kind of model, if the path is that of one of Odoo's own base classes.
fn kind_of_base(path: &str) -> Option<ModelKind> {
    if !is_in_core(path) && !path.starts_with("models.") {
        return None;
    }
    match path.rsplit('.').next()? {
        "Model" => Some(ModelKind::Regular),
        "TransientModel" => Some(ModelKind::Transient),
        "AbstractModel" | "BaseModel" => Some(ModelKind::Abstract),
        _ => None,
    }
}

/// The model of a class that has no `_name`, and whose `_inherit` is not a single string.
fn default_name(class: &Class, parents: &[String], version: u32) -> String {
    if changes::NAME_FROM_CLASS.has(version) {
        return dotted_name(&class.name);
    }
    match parents {
        [only] => only.clone(),
        _ => class.name.clone(),
    }
}

/// `ResPartner` gives `res.partner`.
fn dotted_name(class: &str) -> String {
    let mut name = String::new();
    for letter in class.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() && !name.ends_with('_') {
            name.push('.');
        }
        name.push(letter);
    }
    name.to_lowercase()
}
