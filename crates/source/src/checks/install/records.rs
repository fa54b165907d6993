//! What happens when the loader creates or updates each record.

use std::rc::Rc;

use odoo_facts::changes::{
    Subject, {self},
};
use rustc_hash::FxHashMap;
use sdd_base::text::{did_you_mean, regex};

use super::names::FIELD;
use super::values::VALUE;
use super::{At, Check};
use crate::addons::ModelKind;
use crate::addons::data::{Given, Record, is_true};
use crate::addons::python::Literal;
use crate::addons::registry::{Field, Model};
use crate::addons::xml::Element;
use crate::checks::rules;

rules! {
    ID = Error "record-id": "An id with two dots or a blank, or one that a record of another model has.";
    REQUIRED = Error "required-value": "A new record lacks a required field that has no default.";
    MODEL = Error "record-model": "A record of an abstract model, or a `<function>` that names no method.";
    UNIQUE = Error "duplicate-record": "Two of the module's records break a unique constraint.";
}

/// What is known of a model once, for all its records.
struct Kind<'a> {
    model: Rc<Model<'a>>,
    required: Vec<(&'a str, bool)>,
    fields: FxHashMap<&'a str, Option<Field<'a>>>,
    unique: Vec<Unique<'a>>,
}

/// The columns of a unique constraint, with the values seen and their lines.
type Unique<'a> = (Vec<&'a str>, FxHashMap<Vec<&'a str>, u32>);

/// Whether `create` takes a key that is no field out of its values.
fn takes_key(model: &Model, key: &str) -> bool {
    let pops = |source: &str| {
        regex!(r#"\.pop\(['"](\w+)"#)
            .captures_iter(source)
            .any(|found| found[1] == *key)
    };
    let creators = model.methods("create").map(|(class, _)| class);
    creators
        .flat_map(|class| class.methods.values().map(|method| class.source_of(method)))
        .any(pops)
}

impl<'a> Check<'a> {
    pub(super) fn records(&self) {
        let mut kinds: FxHashMap<&str, Option<Kind>> = FxHashMap::default();
        for (step, record) in self.module.records() {
            let at = At::of(record);
            match (record.tag(), record.element()) {
                ("function", Some(call)) => self.function(call, step, at),
                ("delete", Some(element)) => {
                    let model = self.need_model(record.model(), at, "<delete>");
                    element
                        .given("search")
                        .zip(model)
                        .into_iter()
                        .for_each(|(domain, model)| self.search(domain, &model, step, at.soft()));
                }
                ("menuitem", Some(menu)) => self.menu(menu, step, at),
                ("template", Some(template)) => {
                    self.identity(record, step, at);
                    self.placeholders(template, step, at);
                    self.groups(template, step, at);
                }
                // A missing model and a malformed table are reported with the file.
                ("record", element)
                    if !record.model().is_empty()
                        && record
                            .row()
                            .is_none_or(|(table, _)| !table.has_bom && table.header.len() > 1) =>
                {
                    if element.is_some()
                        && self.need_model(record.model(), at, "This record").is_none()
                    {
                        self.identity(record, step, at);
                    }
                    match kinds.entry(record.model()).or_insert_with(|| {
                        self.model(record.model())
                            .found()
                            .map(|model| self.kind(model))
                    }) {
                        Some(kind) => self.record(kind, record, step, at),
                        None => self.unseen(record, step, at),
                    }
                }
                _ => {}
            }
        }
    }

    /// A record of a model that nothing at hand describes. The table of changes still knows some of its fields.
    fn unseen(&self, record: Record<'a>, step: usize, at: At) {
        for value in record.values() {
            let (at, field) = (
                at.line(value.line),
                format!("{}.{}", record.model(), value.field),
            );
            if let Some(advice) = changes::instead(Subject::Field, &field, self.version) {
                self.report(
                    FIELD,
                    at,
                    format!("Odoo {} has no field {field}.", self.version),
                    advice,
                );
            } else if let Given::Text(text) = value.given
                && let Some(advice) =
                    changes::instead(Subject::Value, &format!("{field}={text}"), self.version)
            {
                self.report(
                    VALUE,
                    at,
                    format!("{field} cannot be \"{text}\" in Odoo {}.", self.version),
                    advice,
                );
            }
            self.value(None, value, step, at);
        }
        self.meaning(record, at);
    }

    /// The instance does not say which fields are links of `_inherits`, but the model has all fields of their models.
    fn is_remote_link(&self, model: &Rc<Model<'a>>, field: &Field<'a>) -> bool {
        let parent = self
            .comodel(model, field)
            .filter(|parent| field.is_remote() && parent.name != model.name);
        parent.is_some_and(|parent| {
            self.field_names(&parent)
                .iter()
                .all(|name| self.optional_field(model, name).is_some())
        })
    }

    fn kind(&self, model: Rc<Model<'a>>) -> Kind<'a> {
        let definitions = model
            .classes
            .iter()
            .flat_map(|class| &class.constraints)
            .filter_map(|(_, definition, _)| definition.text());
        let columns = |definition: &'a str| {
            let list = regex!(r"(?i)^\s*unique\s*\(([\w\s,]+)\)\s*$")
                .captures(definition)?
                .get(1)?
                .as_str();
            Some((
                list.split(',').map(str::trim).collect(),
                FxHashMap::default(),
            ))
        };
        Kind {
            required: self.required_fields(&model),
            fields: FxHashMap::default(),
            unique: definitions.filter_map(columns).collect(),
            model,
        }
    }

    /// The fields that a new record must give, each with whether that is certain.
    fn required_fields(&self, model: &Rc<Model<'a>>) -> Vec<(&'a str, bool)> {
        let parents: Vec<_> = model
            .delegates
            .iter()
            .filter_map(|(parent, _)| self.model(parent).found())
            .collect();
        let classes = || {
            model
                .classes
                .iter()
                .chain(parents.iter().flat_map(|parent| &parent.classes))
        };
        let mut names: Vec<_> = classes()
            .flat_map(|class| &class.fields)
            .filter(|(_, field)| field.get("required").is_some())
            .map(|(name, _)| &**name)
            .collect();
        names.sort_unstable();
        names.dedup();
        let needs = |name: &&str| {
            self.optional_field(model, name).is_some_and(|field| {
                let has_column = !matches!(
                    field.kind(),
                    None | Some("boolean" | "binary" | "one2many" | "many2many")
                ) && field.flag("company_dependent") == Some(false);
                // A `create` of the model's own often makes the parent record itself.
                let is_left_to_code = field.delegated_to.is_some()
                    && model.methods("create").any(|(class, create)| {
                        model.delegates.iter().any(|(parent, _)| {
                            class.source_of(create).contains(&format!("['{parent}']"))
                        })
                    });
                has_column
                    && !is_left_to_code
                    && field.flag("required") == Some(true)
                    && !field.is_computed()
                    && field.is_stored() == Some(true)
                    && field.get("default").is_none()
                    && !self.is_remote_link(model, &field)
            })
        };
        names.retain(|name| {
            needs(name)
                && model.delegates.iter().all(|(_, link)| link != name)
                && !model.is_open
                && model.has_table()
        });
        // Code that runs on creation may fill any field, often through a helper.
        let hooks = [
            "create",
            "default_get",
            "_load_records_create",
            "_load_records",
            "load",
            "_add_missing_default_values",
        ];
        let overrides: Vec<_> = classes()
            .flat_map(|class| {
                hooks
                    .iter()
                    .filter_map(|hook| Some(class.source_of(class.methods.get(*hook)?)))
            })
            .collect();
        let helpers = overrides.iter().flat_map(|source| {
            regex!(r"self\.(_\w+)\(")
                .captures_iter(source)
                .filter_map(|found| found.get(1))
        });
        let helpers: Vec<_> = helpers
            .flat_map(|name| {
                classes().filter_map(move |class| {
                    Some(class.source_of(class.methods.get(name.as_str())?))
                })
            })
            .collect();
        let is_filled = |name: &str| {
            let forms = [
                format!("'{name}'"),
                format!("\"{name}\""),
                format!("{name}="),
            ];
            overrides
                .iter()
                .chain(&helpers)
                .any(|source| forms.iter().any(|form| source.contains(form)))
        };
        // A server action takes its model from its parent action, which a cron never has.
        let is_left_open = |name: &&str| {
            !is_filled(name) || (model.name.as_str(), *name) == ("ir.cron", "model_id")
        };
        names
            .into_iter()
            .filter(is_left_open)
            .map(|name| (name, !model.is_remote))
            .collect()
    }

    /// Checks the record's id. True if the record is made here, false if it is an update or if that is not known.
    fn identity(&self, record: Record<'a>, step: usize, at: At) -> bool {
        let Some(id) = record.step.id.as_deref() else {
            return true;
        };
        if id.matches('.').count() > 1 && record.element().is_some() || id.contains(' ') {
            self.report(
                ID,
                at,
                format!("The id `{id}` has a blank or more than one dot."),
                "Write name or module.name, with underscores.",
            );
            return false;
        }
        let (prefix, is_first) = (
            id.split('.').next().unwrap_or_default(),
            self.module.ids.get(id) == Some(&step),
        );
        let is_own = prefix == self.module.name;
        if is_own
            && is_first
            && !regex!(r"\.(model|field|selection|module|constraint)_").is_match(id)
        {
            return true;
        }
        let existing = self.xml_id(id, step, record.file.is_demo);
        if let Some(other) = existing
            .found()
            .and_then(|target| target.model)
            .filter(|other| *other != record.model() && !record.model().starts_with("theme."))
        {
            self.report(
                ID,
                at,
                format!(
                    "The id {id} already belongs to a record of {other}, not of {}.",
                    record.model()
                ),
                "Give this record an id of its own.",
            );
        }
        if !existing.is_missing() {
            return false;
        }
        let is_optional = record
            .element()
            .and_then(|element| element.given("forcecreate"))
            .is_some_and(|flag| !is_true(flag));
        let is_made = is_own
            || (self.is_loaded(prefix) || record.element().is_none())
                && self.may_create_foreign(record);
        if !is_made && (!is_optional || !self.is_loaded(prefix)) {
            self.no_id(id, at);
        }
        is_made && !is_optional
    }

    fn record(&self, kind: &mut Kind<'a>, record: Record<'a>, step: usize, at: At) {
        let (model, is_new) = (&kind.model, self.identity(record, step, at));
        if model.kind == Some(ModelKind::Abstract)
            && model.attribute("_auto").and_then(Literal::truth) != Some(true)
        {
            return self.report(
                MODEL,
                at,
                format!("{} is abstract, so it has no records.", model.name),
                "Name a model that inherits it.",
            );
        }
        for value in record.values().filter(|value| !value.field.is_empty()) {
            let at = at.line(value.line);
            let field = kind
                .fields
                .entry(value.field)
                .or_insert_with(|| self.optional_field(model, value.field));
            // The header of a table is checked with its file.
            if field.is_none() && value.element.is_some() && !takes_key(model, value.field) {
                self.need_field(model, value.field, at, "This record");
            }
            self.value(field.as_ref().map(|field| (model, field)), value, step, at);
        }
        if is_new && !record.step.is_nested {
            self.required(kind, record, step, at);
            self.unique(kind, record, at);
        }
        self.meaning(record, at);
    }

    fn required(&self, kind: &Kind<'a>, record: Record<'a>, step: usize, at: At) {
        let model = &kind.model;
        for (name, is_certain) in &kind.required {
            let is_empty = |given| matches!(given, Given::Text("") | Given::Eval("False" | "None"));
            let (value, field) = (record.value(name), || self.optional_field(model, name));
            if value.is_some_and(|value| {
                !is_empty(value.given)
                    || matches!(
                        field().and_then(|field| field.kind()),
                        Some("integer" | "float" | "monetary")
                    )
            }) || value.is_some_and(|value| {
                matches!(value.given, Given::Text(""))
                    && value.element.is_some()
                    && matches!(
                        field().and_then(|field| field.kind()),
                        Some("char" | "text" | "html")
                    )
            }) || model
                .delegates
                .iter()
                .any(|(_, link)| record.value(link).is_some())
            {
                continue;
            }
            let in_context = record.element().is_some_and(|element| {
                element
                    .document()
                    .root()
                    .subtree()
                    .filter_map(|any| any.get("context"))
                    .any(|context| context.contains(&format!("default_{name}")))
            });
            let by_data = || {
                self.modules()
                    .flat_map(|module| module.records())
                    .any(|(_, other)| {
                        other.model() == "ir.default"
                            && other.element().is_some_and(|call| {
                                call.subtree()
                                    .flat_map(Element::attributes)
                                    .any(|(_, value, _)| value.contains(name))
                            })
                    })
            };
            let by_instance = || {
                !is_certain
                    && (model.name == "ir.ui.view"
                        || self
                            .instance()
                            .and_then(|instance| instance.has_default(&model.name, name))
                            != Some(false))
            };
            // The record of a parent in `_inherits` has an id that no file makes.
            let is_update = || {
                record
                    .step
                    .id
                    .as_deref()
                    .is_some_and(|id| !self.xml_id(id, step, true).is_missing())
            };
            if !in_context && !is_update() && !by_instance() && !by_data() {
                let message = format!(
                    "This new {} has no value for the required field `{name}`.",
                    model.name
                );
                self.report(
                    REQUIRED,
                    at.soft_unless(*is_certain),
                    message,
                    format!("Give it `{name}`, or give the field a default."),
                );
            }
        }
    }

    fn unique(&self, kind: &mut Kind<'a>, record: Record<'a>, at: At) {
        for (columns, seen) in &mut kind.unique {
            let given = |column: &&str| match record.value(column)?.given {
                Given::Text(text) | Given::Reference(text) if !text.is_empty() => Some(text),
                _ => None,
            };
            if let Some(line) = columns
                .iter()
                .map(given)
                .collect::<Option<Vec<_>>>()
                .and_then(|values| seen.insert(values, at.line))
            {
                let message = format!(
                    "{} must be unique in {}, and the record at line {line} has the same.",
                    columns.join(", "),
                    kind.model.name
                );
                self.report(UNIQUE, at, message, "Change one of them.");
            }
        }
    }

    fn function(&self, call: Element<'a>, step: usize, at: At) {
        for part in call.subtree() {
            let at = at.line(part.line());
            part.given("eval")
                .into_iter()
                .for_each(|code| drop(self.eval(code, part, step, at)));
            let Some(model) = part
                .given("model")
                .and_then(|model| self.need_model(model, at, &format!("<{}>", part.tag())))
            else {
                continue;
            };
            part.given("search")
                .into_iter()
                .for_each(|domain| self.search(domain, &model, step, at));
            if let Some(name) = part
                .given("name")
                .filter(|name| part.tag() == "function" && self.method(&model, name).is_missing())
            {
                let near = did_you_mean(
                    name,
                    model.classes.iter().flat_map(|class| class.methods.keys()),
                );
                self.report(
                    MODEL,
                    at,
                    format!(
                        "<function> calls {name}, which {} does not have.",
                        model.name
                    ),
                    format!("Define the method.{near}"),
                );
            }
        }
    }
}
