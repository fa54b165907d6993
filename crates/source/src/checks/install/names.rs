//! Models, fields and XML ids that are named and are not there, wherever they are named.

use std::rc::Rc;

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::{
    did_you_mean, {self},
};

use super::{At, Check};
use crate::addons::data::qualified;
use crate::addons::python::Depth;
use crate::addons::registry::{Field, Model, PathEnd};
use crate::addons::{Lookup, Target};
use crate::checks::rules;

rules! {
    MODEL = Error "unknown-model": "A model that neither the module nor its dependencies have.";
    pub(super) FIELD = Error "unknown-field": "A field that the model lacks, in a record, a view, a domain or a path.";
    XML_ID = Error "unknown-xml-id": "An XML id that does not exist, or belongs to a module that is no dependency.";
    LOAD_ORDER = Error "load-order": "An XML id or a model that the module uses before it makes it.";
}

impl<'a> Check<'a> {
    /// What the table of versions advises, or else `otherwise`.
    pub(super) fn advice(
        &self,
        subject: Subject,
        name: &str,
        otherwise: impl FnOnce() -> String,
    ) -> String {
        changes::instead(subject, name, self.version).unwrap_or_else(otherwise)
    }

    /// A module outside the dependencies that makes the model. Only those are read whose name suggests it.
    fn provider_of(&self, model: &str) -> Option<String> {
        let (library, underscored) = (self.library(), model.replace('.', "_"));
        let prefixes = underscored
            .match_indices('_')
            .map(|(at, _)| &underscored[..at])
            .chain([underscored.as_str()]);
        let makes = |name: &&str| {
            let definitions = library
                .load(name, Depth::Outline)
                .into_iter()
                .flat_map(|module| &module.definitions);
            !self.is_loaded(name)
                && definitions
                    .into_iter()
                    .any(|definition| definition.model == model && !definition.is_extension())
        };
        let in_source = prefixes
            .chain(library.own_names().take(200).map(String::as_str))
            .find(makes)
            .map(str::to_owned);
        in_source.or_else(|| {
            let Lookup::Found(remote) = library.instance?.model(model) else {
                return None;
            };
            remote
                .owners
                .iter()
                .min_by_key(|owner| library.closure([owner.as_str()]).len())
                .cloned()
        })
    }

    pub(super) fn no_model(&self, name: &str, at: At, role: &str) {
        let hint = self.advice(Subject::Model, name, || match self.provider_of(name) {
            Some(module) => format!("Add \"{module}\" to `depends`."),
            None => format!(
                "Add the module that has it to `depends`, or import the file that defines it.{}",
                did_you_mean(name, self.model_names())
            ),
        });
        self.report(
            MODEL,
            at,
            format!(
                "{role} names the model {name}, which is not in this module or its dependencies."
            ),
            hint,
        );
    }

    /// `role` is the subject of the message.
    pub(super) fn need_model(&self, name: &str, at: At, role: &str) -> Option<Rc<Model<'a>>> {
        let model = self.model(name);
        if model.is_missing() {
            self.no_model(name, at, role);
        }
        model.found()
    }

    fn no_field(&self, model: &Model<'a>, name: &str, at: At, role: &str) {
        let hint = self.advice(Subject::Field, &format!("{}.{name}", model.name), || {
            let remote = self
                .library()
                .instance
                .map(|instance| instance.model(&model.name));
            let owners = if let Some(Lookup::Found(remote)) = remote {
                remote.class.fields.get(name).map(|field| &field.owners)
            } else {
                None
            };
            match owners.filter(|owners| !owners.is_empty()) {
                Some(owners) => {
                    format!(
                        "On the instance it comes from {}. Add that to `depends`.",
                        text::list(owners, 3)
                    )
                }
                None => format!(
                    "Define the field, or depend on the module that does.{}",
                    did_you_mean(name, self.field_names(model))
                ),
            }
        });
        self.report(
            FIELD,
            at,
            format!(
                "{role} names the field `{name}`, which {} does not have.",
                model.name
            ),
            hint,
        );
    }

    pub(super) fn need_field(
        &self,
        model: &Model<'a>,
        name: &str,
        at: At,
        role: &str,
    ) -> Option<Field<'a>> {
        let field = self.field(model, name);
        if field.is_missing() {
            self.no_field(model, name, at, role);
        }
        field.found()
    }

    /// Each field of a dotted path, with its model.
    pub(super) fn need_path(
        &self,
        model: &Rc<Model<'a>>,
        path: &str,
        at: At,
        role: &str,
    ) -> Option<Vec<(Rc<Model<'a>>, Field<'a>)>> {
        match self.follow(model, path) {
            PathEnd::Reached(steps) => return Some(steps),
            PathEnd::NoField(model, name) => self.no_field(&model, name, at, role),
            PathEnd::NotRelational(name) => {
                let message =
                    format!("{role} has the path `{path}`, but `{name}` leads to no other model.");
                self.report(FIELD, at, message, format!("End the path at `{name}`."));
            }
            PathEnd::Unknown => {}
        }
        None
    }

    /// An id as it is written in the module's step `step`.
    pub(super) fn need_id(&self, written: &str, step: usize, at: At) -> Option<Target<'a>> {
        let (id, user) = (
            qualified(&self.module.name, written),
            self.module.record(step),
        );
        let target = self.xml_id(&id, step, user.file.is_demo);
        if !target.is_missing() {
            return target.found();
        }
        match self
            .module
            .ids
            .get(&*id)
            .map(|later| self.module.record(*later))
            .filter(|_| id.starts_with(&format!("{}.", self.module.name)))
        {
            Some(later) => {
                let (path, line) = (&later.file.path, later.line());
                let hint = match (
                    later.file.is_demo && !user.file.is_demo,
                    *path == user.file.path,
                ) {
                    (true, _) => "Move the record from `demo` to `data`.".to_owned(),
                    (_, true) => "Move that record above this one.".to_owned(),
                    _ => format!("List {path} before {} in the manifest.", user.file.path),
                };
                self.report(
                    LOAD_ORDER,
                    at,
                    format!("{written} is used here, but is only made later, at {path}:{line}."),
                    hint,
                );
            }
            None => self.no_id(&id, at),
        }
        None
    }

    pub(super) fn no_id(&self, id: &str, at: At) {
        let (prefix, name) = id.split_once('.').unwrap_or_default();
        if !self.is_loaded(prefix) {
            let near = did_you_mean(prefix, self.modules().map(|module| &module.name));
            let hint = self.advice(Subject::Module, prefix, || {
                format!("Add \"{prefix}\" to `depends`.{near}")
            });
            return self.report(
                XML_ID,
                at,
                format!(
                    "The XML id {id} belongs to {prefix}, on which this module does not depend."
                ),
                hint,
            );
        }
        let hint = self.advice(Subject::XmlId, id, || {
            let elsewhere = || {
                let mut ids = self.loaded_names().map(|module| format!("{module}.{name}"));
                ids.find(|other| self.xml_id(other, usize::MAX, false).is_found())
            };
            match elsewhere() {
                _ if self.xml_id(id, usize::MAX, true).is_found() => "It exists only with demo data. Do not rely on it outside `demo`.".to_owned(),
                Some(other) => format!("Write {other}."),
                None if name.starts_with("model_") => {
                    format!("The id of a model is model_ and its _name with underscores, and its file must be imported in __init__.py.{}", did_you_mean(id, self.ids_of(prefix)))
                }
                None => format!("Correct the id, or list the file that makes it in the manifest.{}", did_you_mean(id, self.ids_of(prefix))),
            }
        });
        self.report(XML_ID, at, format!("The XML id {id} does not exist."), hint);
    }

    pub(super) fn model_used_too_early(&self, name: &str, at: At, file: &str) {
        let message =
            format!("This class inherits {name}, which is only defined later, in {file}.");
        self.report(
            LOAD_ORDER,
            at,
            message,
            "Import that file first in __init__.py, or move its class above this one.",
        );
    }

    /// The model for which an id such as `base.model_res_partner` stands.
    pub(super) fn model_behind(&self, id: &str) -> Option<Rc<Model<'a>>> {
        self.model(&self.model_of(id.split_once(".model_")?.1)?)
            .found()
    }
}
