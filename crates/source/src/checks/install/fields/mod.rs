//! What happens when the registry sets up the module's fields.

mod relations;
mod selections;

use std::rc::Rc;

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::{
    did_you_mean, {self},
};

use super::models::IGNORED;
use super::{At, Check};
use crate::addons::python::{Decorator, FieldDefinition, Literal};
use crate::addons::registry::{Field, Model};
use crate::addons::{Definition, ModelKind};
use crate::checks::rules;

rules! {
    RELATION = Error "field-relation": "A relational field without a model, or with a wrong inverse, `ondelete` or table.";
    RELATED = Error "field-related": "A related field whose type is not that of its source.";
    SELECTION = Error "field-selection": "A selection without values, with keys that are no strings, or with a wrong `selection_add` or `ondelete`.";
    CURRENCY = Error "field-currency": "A Monetary field without a currency field.";
    ARGUMENT = Error "field-argument": "A wrong `size`, `default`, `delegate` or `@api.depends`.";
    METHOD = Error "field-method": "A `compute`, `inverse` or `search` that names no method. It is an ERROR where the install computes the field.";
}

/// A field as one class declares it.
struct Declared<'c, 'a> {
    name: &'c str,
    own: &'a FieldDefinition,
    /// With all its other definitions.
    field: Field<'a>,
    model: &'c Rc<Model<'a>>,
    at: At<'c>,
}

impl<'a> Check<'a> {
    pub(super) fn fields(&self, definition: &'a Definition, model: &Rc<Model<'a>>, at: At) {
        self.copied_tables(definition, model, at);
        for (name, own) in definition
            .class
            .fields
            .iter()
            .filter(|(_, own)| own.kind.is_some())
        {
            let Some(field) = self
                .optional_field(model, name)
                .filter(|field| field.kind() == own.kind)
            else {
                continue;
            };
            let declared = Declared {
                name,
                own,
                field,
                model,
                at: at.line(own.line),
            };
            self.arguments(&declared);
            self.methods(&declared);
            match (
                declared
                    .field
                    .get("related")
                    .filter(|path| path.truth() != Some(false)),
                own.kind.unwrap_or_default(),
            ) {
                (Some(path), _) => self.related(&declared, path),
                // What is missing may stand in a definition that cannot be seen.
                _ if declared.field.is_open()
                    || (model.is_open
                        && definition.parents.iter().any(|parent| parent != "base")) =>
                {
                    own.get("comodel_name")
                        .and_then(Literal::text)
                        .and_then(|name| self.comodel_of(&declared, name));
                }
                (_, "many2one" | "one2many" | "many2many") => self.relation(&declared),
                (_, "selection") => self.selection(&declared),
                (_, "monetary") => self.currency(&declared),
                _ => {}
            }
        }
    }

    fn is_strict(&self) -> bool {
        changes::STRICT_FIELDS.has(self.version)
    }

    /// Whether the table has rows during the install, for which Odoo fills a new column.
    pub(super) fn has_rows(&self, model: &Model) -> bool {
        let mut records = self.modules().flat_map(|module| module.records());
        model.has_table()
            && records.any(|(_, record)| {
                !record.file.is_demo && record.tag() == "record" && record.model() == model.name
            })
    }

    fn arguments(
        &self,
        &Declared {
            name,
            own,
            ref field,
            model,
            at,
        }: &Declared<'_, 'a>,
    ) {
        if let Some((_, (twice, _))) =
            own.arguments
                .iter()
                .enumerate()
                .find(|(at, (argument, _))| {
                    own.arguments[..*at]
                        .iter()
                        .any(|(earlier, _)| earlier == argument)
                })
        {
            self.report(
                ARGUMENT,
                at,
                format!("`{name}` is given `{twice}` twice: by position and by name."),
                "Give it once.",
            );
        }
        for (argument, value) in own
            .arguments
            .iter()
            .filter(|(_, value)| value.truth() != Some(false))
        {
            match (
                changes::instead(Subject::Argument, argument, self.version),
                &**argument,
                value,
            ) {
                (Some(advice), ..) => self.report(
                    IGNORED,
                    at,
                    format!(
                        "Odoo {} ignores `{argument}` on the field `{name}`.",
                        self.version
                    ),
                    advice,
                ),
                (_, "size", Literal::Text(_) | Literal::Float) if own.kind == Some("char") => {
                    self.report(
                        ARGUMENT,
                        at,
                        format!("The `size` of `{name}` is not a whole number."),
                        "Write a number without quotes.",
                    );
                }
                (_, "index", Literal::Text(kind))
                    if !matches!(&**kind, "btree" | "btree_not_null" | "trigram")
                        && changes::OWL_VIEWS.has(self.version) =>
                {
                    let at = at.soft_unless(field.is_stored() == Some(true) && model.has_table());
                    self.report(
                        ARGUMENT,
                        at,
                        format!("`{name}` has index=\"{kind}\"."),
                        "Write True, \"btree_not_null\" or \"trigram\".",
                    );
                }
                (_, "delegate", _)
                    if self.is_strict()
                        && !model.is_open
                        && model.attribute("_inherits").is_none()
                        && !model.is_remote =>
                {
                    self.report(
                        ARGUMENT,
                        at,
                        format!("`{name}` has delegate=True, and the model has no `_inherits`."),
                        "Name the field in `_inherits`.",
                    );
                }
                (_, "default", Literal::Text(default)) => {
                    let (why, hint) = match (field.selection(), own.kind.unwrap_or_default()) {
                        (Some(values), _)
                            if !values.contains(&&**default)
                                && !model.is_open
                                && model.has_table() =>
                        {
                            (
                                "none of its values",
                                format!("Write one of: {}.", text::list(values, 12)),
                            )
                        }
                        (_, kind)
                            if let Some(form) = super::values::wrong_form(kind, default)
                                .filter(|_| !kind.ends_with("2many")) =>
                        {
                            ("of another type", format!("Write {form}."))
                        }
                        _ => continue,
                    };
                    let at =
                        at.soft_unless(field.is_stored() == Some(true) && self.has_rows(model));
                    self.report(
                        ARGUMENT,
                        at,
                        format!(
                            "The default {} of `{name}` is {why}.",
                            text::quote(default, 60)
                        ),
                        hint,
                    );
                }
                (_, "depends", paths) if model.kind != Some(ModelKind::Abstract) => paths
                    .texts()
                    .for_each(|path| drop(self.need_path(model, path, at, "`depends`"))),
                (_, "groups", Literal::Text(groups)) => {
                    let ids = groups
                        .split(',')
                        .map(|id| id.trim().trim_start_matches('!'))
                        .filter(|id| id.len() > 1);
                    ids.filter(|id| {
                        !id.contains('.') || self.xml_id(id, usize::MAX, false).is_missing()
                    })
                    .for_each(|id| self.no_group(id, at));
                }
                _ => {}
            }
        }
    }

    fn methods(
        &self,
        &Declared {
            name,
            own,
            ref field,
            model,
            at,
        }: &Declared<'_, 'a>,
    ) {
        for role in ["compute", "inverse", "search"] {
            let Some(method) = own
                .get(role)
                .and_then(Literal::text)
                .filter(|method| !method.is_empty())
            else {
                continue;
            };
            if model.kind != Some(ModelKind::Abstract) && self.method(model, method).is_missing() {
                let at = at.soft_unless(
                    role == "compute" && field.is_stored() == Some(true) && self.has_rows(model),
                );
                let near = did_you_mean(
                    method,
                    model.classes.iter().flat_map(|class| class.methods.keys()),
                );
                self.report(
                    METHOD,
                    at,
                    format!(
                        "`{name}` has {role}=\"{method}\", and {} has no such method.",
                        model.name
                    ),
                    format!("Define it.{near}"),
                );
            }
        }
    }

    /// The fields that `@api.depends`, `constrains` or `onchange` names.
    pub(super) fn triggers(
        &self,
        model: &Rc<Model<'a>>,
        method: &str,
        decorator: &Decorator,
        at: At,
    ) {
        let (role, is_depends) = (
            format!("@api.{} of {method}", decorator.name),
            &*decorator.name == "depends",
        );
        if is_depends
            && decorator
                .arguments
                .iter()
                .any(|argument| argument.items().is_some())
        {
            return self.report(
                ARGUMENT,
                at,
                format!("{role} is given a list."),
                "Pass each path as an argument of its own.",
            );
        }
        for path in decorator.arguments.iter().filter_map(Literal::text) {
            if is_depends && path.split('.').any(|name| name == "id") {
                self.report(
                    ARGUMENT,
                    at,
                    format!("{role} names `{path}`, and nothing may depend on `id`."),
                    "Depend on the relational field itself, or on nothing.",
                );
            } else if model.kind != Some(ModelKind::Abstract)
                && !matches!(
                    self.follow(model, path),
                    crate::addons::registry::PathEnd::Reached(_)
                )
            {
                // Odoo reads the decorator only where a field is computed by the method.
                let names_it = |field: &FieldDefinition| matches!(field.get("compute"), Some(Literal::Text(name) | Literal::Name(name)) if **name == *method);
                let computes = model
                    .classes
                    .iter()
                    .flat_map(|class| class.fields.values())
                    .any(names_it)
                    || method == "_compute_display_name";
                // A transient model's path is not followed into other models.
                let is_followed = model.kind != Some(ModelKind::Transient)
                    || self
                        .field(model, path.split('.').next().unwrap_or_default())
                        .is_missing();
                self.need_path(
                    model,
                    path,
                    at.soft_unless(is_depends && computes && is_followed),
                    &role,
                );
            }
        }
    }

    fn related(
        &self,
        &Declared {
            name,
            own,
            model,
            at,
            ..
        }: &Declared<'_, 'a>,
        path: &Literal,
    ) {
        let Some(path) = path.text() else { return };
        let Some((_, source)) = self
            .need_path(model, path, at, &format!("The related field `{name}`"))
            .and_then(|mut steps| steps.pop())
        else {
            return;
        };
        if let (Some(kind), Some(theirs)) = (own.kind, source.kind())
            && kind != theirs
        {
            self.report(
                RELATED,
                at,
                format!("`{name}` is a {kind} field, and its source `{path}` is a {theirs} field."),
                format!("Declare it as {theirs}."),
            );
        }
    }

    fn currency(
        &self,
        &Declared {
            name,
            ref field,
            model,
            at,
            ..
        }: &Declared<'_, 'a>,
    ) {
        let candidates = match field.get("currency_field") {
            Some(Literal::Text(given)) => vec![&**given],
            None if !field.is_remote() => vec!["currency_id", "x_currency_id"],
            _ => return,
        };
        if self.field(model, candidates[0]).is_missing()
            && candidates[1..]
                .iter()
                .all(|other| self.optional_field(model, other).is_none())
        {
            let message = format!(
                "The Monetary field `{name}` needs the currency field `{}`, which {} does not have.",
                candidates[0], model.name
            );
            self.report(
                CURRENCY,
                at,
                message,
                "Add currency_id = fields.Many2one(\"res.currency\"), or set currency_field.",
            );
        }
    }
}
