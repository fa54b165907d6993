//! What happens when the registry sets up the module's fields.

use std::rc::Rc;

use super::models::{IGNORED, is_table_name};
use super::{At, Check};
use crate::checks::rules;
use crate::odoo::changes::{self, Subject};
use crate::source::python::{Decorator, FieldDefinition, Literal};
use crate::source::registry::{Field, Model};
use crate::source::{Definition, ModelKind};
use crate::text::{self, did_you_mean};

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
        for (name, own) in definition.class.fields.iter().filter(|(_, own)| own.kind.is_some()) {
            let Some(field) = self.optional_field(model, name).filter(|field| field.kind() == own.kind) else {
                continue;
            };
            let declared = Declared { name, own, field, model, at: at.line(own.line) };
            self.arguments(&declared);
            self.methods(&declared);
            match (
                declared.field.get("related").filter(|path| path.truth() != Some(false)),
                own.kind.unwrap_or_default(),
            ) {
                (Some(path), _) => self.related(&declared, path),
                // What is missing may stand in a definition that cannot be seen.
                _ if declared.field.is_open()
                    || (model.is_open && definition.parents.iter().any(|parent| parent != "base")) =>
                {
                    own.get("comodel_name").and_then(Literal::text).and_then(|name| self.comodel_of(&declared, name));
                }
                (_, "many2one" | "one2many" | "many2many") => self.relation(&declared),
                (_, "selection") => self.selection(&declared),
                (_, "monetary") => self.currency(&declared),
                _ => {}
            }
        }
    }

    /// A model that copies another under a new name copies the tables of its Many2many fields too.
    fn copied_tables(&self, definition: &Definition, model: &Model<'a>, at: At) {
        let parents = definition
            .parents
            .iter()
            .filter(|parent| **parent != model.name && model.has_table())
            .filter_map(|parent| self.model(parent).found());
        for parent in parents.filter(|parent| parent.has_table()) {
            for (name, _) in parent
                .classes
                .iter()
                .flat_map(|class| &class.fields)
                .filter(|(_, field)| field.kind == Some("many2many"))
            {
                let table = |model| {
                    self.optional_field(model, name).filter(|field| field.is_stored() == Some(true))?.text("relation")
                };
                if let Some(table) = table(&parent).filter(|theirs| table(model) == Some(theirs)) {
                    let message =
                        format!("{} inherits `{name}` from {}, with its table `{table}`.", model.name, parent.name);
                    self.report(
                        RELATION,
                        at,
                        message,
                        format!("Declare `{name}` again, with a `relation` of its own."),
                    );
                }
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
            && records
                .any(|(_, record)| !record.file.is_demo && record.tag() == "record" && record.model() == model.name)
    }

    fn arguments(&self, &Declared { name, own, ref field, model, at }: &Declared<'_, 'a>) {
        if let Some((_, (twice, _))) = own
            .arguments
            .iter()
            .enumerate()
            .find(|(at, (argument, _))| own.arguments[..*at].iter().any(|(earlier, _)| earlier == argument))
        {
            self.report(
                ARGUMENT,
                at,
                format!("`{name}` is given `{twice}` twice: by position and by name."),
                "Give it once.",
            );
        }
        for (argument, value) in own.arguments.iter().filter(|(_, value)| value.truth() != Some(false)) {
            match (changes::instead(Subject::Argument, argument, self.version), &**argument, value) {
                (Some(advice), ..) => self.report(
                    IGNORED,
                    at,
                    format!("Odoo {} ignores `{argument}` on the field `{name}`.", self.version),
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
                        (Some(values), _) if !values.contains(&&**default) && !model.is_open && model.has_table() => {
                            ("none of its values", format!("Write one of: {}.", text::list(values, 12)))
                        }
                        (_, kind)
                            if let Some(form) =
                                super::values::wrong_form(kind, default).filter(|_| !kind.ends_with("2many")) =>
                        {
                            ("of another type", format!("Write {form}."))
                        }
                        _ => continue,
                    };
                    let at = at.soft_unless(field.is_stored() == Some(true) && self.has_rows(model));
                    self.report(
                        ARGUMENT,
                        at,
                        format!("The default {} of `{name}` is {why}.", text::quote(default, 60)),
                        hint,
                    );
                }
                (_, "depends", paths) if model.kind != Some(ModelKind::Abstract) => {
                    paths.texts().for_each(|path| drop(self.need_path(model, path, at, "`depends`")))
                }
                (_, "groups", Literal::Text(groups)) => {
                    let ids = groups.split(',').map(|id| id.trim().trim_start_matches('!')).filter(|id| id.len() > 1);
                    ids.filter(|id| !id.contains('.') || self.xml_id(id, usize::MAX, false).is_missing())
                        .for_each(|id| self.no_group(id, at));
                }
                _ => {}
            }
        }
    }

    fn methods(&self, &Declared { name, own, ref field, model, at }: &Declared<'_, 'a>) {
        for role in ["compute", "inverse", "search"] {
            let Some(method) = own.get(role).and_then(Literal::text).filter(|method| !method.is_empty()) else {
                continue;
            };
            if model.kind != Some(ModelKind::Abstract) && self.method(model, method).is_missing() {
                let at = at.soft_unless(role == "compute" && field.is_stored() == Some(true) && self.has_rows(model));
                let near = did_you_mean(method, model.classes.iter().flat_map(|class| class.methods.keys()));
                self.report(
                    METHOD,
                    at,
                    format!("`{name}` has {role}=\"{method}\", and {} has no such method.", model.name),
                    format!("Define it.{near}"),
                );
            }
        }
    }

    /// The fields that `@api.depends`, `constrains` or `onchange` names.
    pub(super) fn triggers(&self, model: &Rc<Model<'a>>, method: &str, decorator: &Decorator, at: At) {
        let (role, is_depends) = (format!("@api.{} of {method}", decorator.name), &*decorator.name == "depends");
        if is_depends && decorator.arguments.iter().any(|argument| argument.items().is_some()) {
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
                && !matches!(self.follow(model, path), crate::source::registry::PathEnd::Reached(_))
            {
                // Odoo reads the decorator only where a field is computed by the method.
                let names_it = |field: &FieldDefinition| matches!(field.get("compute"), Some(Literal::Text(name) | Literal::Name(name)) if **name == *method);
                let computes = model.classes.iter().flat_map(|class| class.fields.values()).any(names_it)
                    || method == "_compute_display_name";
                // A transient model's path is not followed into other models.
                let is_followed = model.kind != Some(ModelKind::Transient)
                    || self.field(model, path.split('.').next().unwrap_or_default()).is_missing();
                self.need_path(model, path, at.soft_unless(is_depends && computes && is_followed), &role);
            }
        }
    }

    fn related(&self, &Declared { name, own, model, at, .. }: &Declared<'_, 'a>, path: &Literal) {
        let Some(path) = path.text() else { return };
        let Some((_, source)) =
            self.need_path(model, path, at, &format!("The related field `{name}`")).and_then(|mut steps| steps.pop())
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

    fn comodel_of(&self, declared: &Declared<'_, 'a>, comodel: &str) -> Option<Rc<Model<'a>>> {
        let is_refused =
            self.is_strict() || (declared.own.kind == Some("one2many") && declared.own.get("inverse_name").is_some());
        self.need_model(comodel, declared.at.soft_unless(is_refused), &format!("The field `{}`", declared.name))
    }

    fn relation(&self, declared: &Declared<'_, 'a>) {
        let &Declared { name, own, ref field, model, at } = declared;
        let refuse = |message: String, hint: &str| self.report(RELATION, at, message, hint);
        let Some(comodel) = field.get("comodel_name") else {
            return self.report(
                RELATION,
                at.soft_unless(self.is_strict()),
                format!("`{name}` names no model."),
                "Give the model's name as the first argument.",
            );
        };
        let Some(comodel) = comodel.text().and_then(|comodel| self.comodel_of(declared, comodel)) else { return };
        let (ondelete, is_stored) = (field.text("ondelete"), field.is_stored() == Some(true));
        let has_column = is_stored && model.has_table();
        match own.kind {
            Some("many2one") => {
                if ondelete == Some("set null") && field.flag("required") == Some(true) {
                    refuse(
                        format!("`{name}` is required, so its ondelete cannot be \"set null\"."),
                        "Write \"restrict\" or \"cascade\".",
                    );
                }
                if ondelete == Some("restrict") && changes::is_meta_model(&comodel.name) {
                    refuse(
                        format!("`{name}` cannot restrict the deletion of {} records.", comodel.name),
                        "Write ondelete=\"cascade\".",
                    );
                } else if ondelete.is_none()
                    && field.get("ondelete").is_none()
                    && !field.is_remote()
                    && field.flag("required") == Some(true)
                    && changes::is_meta_model(&comodel.name)
                    && model.kind != Some(ModelKind::Transient)
                {
                    refuse(
                        format!(
                            "`{name}` is required, so it restricts the deletion of {} records, which Odoo forbids.",
                            comodel.name
                        ),
                        "Write ondelete=\"cascade\".",
                    );
                }
                if let Some(rule) = ondelete.filter(|rule| {
                    has_column
                        && comodel.has_table()
                        && !["", "cascade", "restrict", "set null", "no action", "set default"]
                            .contains(&&*rule.to_lowercase())
                }) {
                    refuse(
                        format!("`{name}` has ondelete=\"{rule}\"."),
                        "Write \"set null\", \"restrict\" or \"cascade\".",
                    );
                }
                if has_column && model.kind == Some(ModelKind::Regular) && comodel.kind == Some(ModelKind::Transient) {
                    refuse(
                        format!("`{name}` leads from a Model to the TransientModel {}.", comodel.name),
                        "Put the Many2one on the transient side.",
                    );
                }
            }
            Some("one2many") => match field.get("inverse_name") {
                Some(Literal::Text(inverse)) => {
                    let inverse = self.need_field(&comodel, inverse, at, &format!("The One2many `{name}`"));
                    if inverse
                        .and_then(|inverse| inverse.kind())
                        .is_some_and(|kind| !matches!(kind, "many2one" | "many2one_reference" | "integer"))
                        && is_stored
                    {
                        self.report(
                            RELATION,
                            at.soft(),
                            format!("The inverse of `{name}` is no Many2one."),
                            format!("Name the Many2one that leads from {} back here.", comodel.name),
                        );
                    }
                }
                None if has_column && !field.is_computed() => {
                    self.report(
                        RELATION,
                        at.soft_unless(self.is_strict()),
                        format!("The One2many `{name}` names no inverse field."),
                        "Give the Many2one of the other model as the second argument.",
                    );
                }
                _ => {}
            },
            _ => {
                if let Some(rule) = ondelete.filter(|rule| !matches!(*rule, "cascade" | "restrict")) {
                    refuse(
                        format!("The Many2many `{name}` has ondelete=\"{rule}\"."),
                        "Write \"cascade\" or \"restrict\".",
                    );
                }
                if is_stored && !field.is_remote() {
                    self.link_table(declared, &comodel);
                }
            }
        }
    }

    fn link_table(&self, &Declared { name, ref field, model, at, .. }: &Declared<'_, 'a>, comodel: &Model) {
        let refuse = |message: String| {
            self.report(RELATION, at, message, "Give it a short `relation` of its own, and `column1` and `column2`.")
        };
        let (own, theirs) = (model.table(), comodel.table());
        let schema = |field: &Field<'a>| {
            let part = |key, default: String| {
                field
                    .get(key)
                    .filter(|value| value.truth() != Some(false))
                    .map_or(Some(default), |value| value.text().map(str::to_owned))
            };
            let table = format!("{}_{}_rel", (&own).min(&theirs), (&own).max(&theirs));
            Some([
                part("relation", table)?,
                part("column1", format!("{own}_id"))?,
                part("column2", format!("{theirs}_id"))?,
            ])
        };
        let Some(mine) = schema(field) else { return };
        if mine[1] == mine[2] && (model.has_table() || field.get("relation").is_none())
            || (own == theirs && field.get("relation").is_none())
        {
            refuse(format!("`{name}` links {} with itself, so Odoo cannot name its table and columns.", model.name));
        } else if !is_table_name(&mine[0]) {
            refuse(format!("The table `{}` of `{name}` has over 63 characters, or a wrong one.", mine[0]));
        } else if model.has_table() {
            let others = model
                .classes
                .iter()
                .flat_map(|class| &class.fields)
                .filter(|(other, definition)| ***other != *name && definition.kind == Some("many2many"));
            let mut others = others.filter_map(|(other, _)| Some((other, self.optional_field(model, other)?)));
            let is_explicit = |field: &Field| field.get("relation").is_some();
            let shares = |other: &Field<'a>| {
                let is_plain = other.is_stored() == Some(true)
                    && other.flag("related") == Some(false)
                    && !other.is_remote()
                    && !other.is_open();
                is_plain
                    && other.text("comodel_name") == Some(&comodel.name)
                    && schema(other).as_ref() == Some(&mine)
                    && !(is_explicit(field) && is_explicit(other))
            };
            if let Some((other, _)) = others.find(|(_, other)| shares(other)) {
                refuse(format!("`{name}` and `{other}` use the same table `{}` and the same columns.", mine[0]));
            }
        }
    }

    fn selection(&self, &Declared { name, own, ref field, model, at }: &Declared<'_, 'a>) {
        let refuse = |why: &str, hint: &str| self.report(SELECTION, at, format!("The selection `{name}` {why}."), hint);
        let pairs = |key| own.get(key).and_then(Literal::items).unwrap_or_default();
        if pairs("selection").iter().any(|pair| pair.is_known() && pair.items().is_none_or(|parts| parts.len() != 2)) {
            return refuse("has an entry that is no pair", "Write [(\"key\", \"Label\"), …].");
        }
        let keys = |key| pairs(key).iter().filter_map(|pair| pair.items()?.first());
        if keys("selection").chain(keys("selection_add")).any(|key| key.is_known() && key.text().is_none()) {
            return refuse("has a key that is no string", "Put each key in quotes.");
        }
        let earlier = field.definitions.iter().skip_while(|definition| !std::ptr::eq(**definition, own)).skip(1);
        let earlier = Field { definitions: earlier.copied().collect(), delegated_to: None };
        let Some(added) = own.get("selection_add") else {
            if field.get("selection").is_none()
                && field.get("selection_add").is_none()
                && !self.is_delegated(model, name)
            {
                refuse("has no values", "Give the list of (key, label) pairs as the first argument.");
            }
            return;
        };
        match field.get("selection") {
            None if self.is_delegated(model, name) => return,
            None => {
                return refuse(
                    "has `selection_add`, and there is no field to add to",
                    "Write `selection`, or depend on the module that defines the field.",
                );
            }
            Some(Literal::Text(_) | Literal::Lambda) => {
                return refuse(
                    "gets its values from a method, so `selection_add` cannot extend it",
                    "Override that method.",
                );
            }
            Some(_) => {}
        }
        let (Some(old), Some(_)) = (
            Some(&earlier).filter(|earlier| !earlier.definitions.is_empty()).and_then(Field::selection),
            added.items(),
        ) else {
            return;
        };
        if let Some(key) = pairs("selection_add")
            .iter()
            .filter_map(|pair| if let [key] = pair.items()? { key.text() } else { None })
            .find(|key| !old.contains(key))
        {
            return refuse(&format!("adds \"{key}\" without a label"), "Write (\"key\", \"Label\").");
        }
        let policies = own.get("ondelete").unwrap_or(&Literal::None);
        for key in
            keys("selection_add").filter_map(Literal::text).filter(|key| !old.contains(key) && policies.is_known())
        {
            match policies.get(key).map_or(Some("set null"), Literal::text) {
                Some("set null") if field.flag("required") == Some(true) => {
                    refuse(
                        &format!("is required, so the new value \"{key}\" needs an ondelete policy"),
                        &format!("Add ondelete={{\"{key}\": \"set default\"}}, or \"cascade\"."),
                    );
                }
                Some("set default") if field.get("default").is_none() && !field.is_remote() => {
                    refuse("has the policy \"set default\" and no default", "Give it a default, or write \"cascade\".")
                }
                Some("set null" | "set default" | "cascade") | None => {}
                Some(policy)
                    if policy
                        .strip_prefix("set ")
                        .is_some_and(|value| field.selection().is_none_or(|all| all.contains(&value))) => {}
                Some(policy) => refuse(
                    &format!("has the ondelete policy \"{policy}\""),
                    "Write \"set null\", \"set default\", \"set <value>\" or \"cascade\".",
                ),
            }
        }
    }

    fn is_delegated(&self, model: &Model<'a>, name: &str) -> bool {
        model
            .delegates
            .iter()
            .any(|(parent, _)| self.model(parent).found().is_none_or(|parent| !self.field(&parent, name).is_missing()))
    }

    fn currency(&self, &Declared { name, ref field, model, at, .. }: &Declared<'_, 'a>) {
        let candidates = match field.get("currency_field") {
            Some(Literal::Text(given)) => vec![&**given],
            None if !field.is_remote() => vec!["currency_id", "x_currency_id"],
            _ => return,
        };
        if self.field(model, candidates[0]).is_missing()
            && candidates[1..].iter().all(|other| self.optional_field(model, other).is_none())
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
