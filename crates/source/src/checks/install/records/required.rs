//! Required fields to which a new record gives no value.

use std::rc::Rc;

use odoo_facts::FieldKind;
use sdd_base::text::regex;

use crate::addons::Demo;
use crate::addons::data::{Given, Record};
use crate::addons::python::Class;
use crate::addons::registry::{Field, Model};
use crate::addons::xml::Element;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// The column of a required field is `NOT NULL`, so PostgreSQL refuses a new record without a
    /// value for it. The rule leaves out a field that has a default, is computed, or is named in
    /// the model's `create`. It is a warning where the model is read from an instance, which does
    /// not show its code.
    ///
    /// # Example
    ///
    /// `title` is `fields.Char(required=True)`:
    ///
    /// ```xml
    /// <record id="book_atlas" model="library.book">
    ///     <field name="pages">320</field>
    /// </record>
    /// ```
    ///
    /// # Fix
    ///
    /// Give the record a value for the field, or give the field a default.
    REQUIRED = Error "required-value": "A new record lacks a required field that has no default.";
}

/// The methods that run when the loader creates a record.
const CREATION_HOOKS: [&str; 6] = [
    "create",
    "default_get",
    "_load_records_create",
    "_load_records",
    "load",
    "_add_missing_default_values",
];

/// The fields that a new record of this model must give.
pub fn required_fields<'a>(check: &Check<'a>, model: &Rc<Model<'a>>) -> Vec<&'a str> {
    let classes = classes_with_delegates(check, model);
    let mut names: Vec<_> = classes
        .iter()
        .flat_map(|class| &class.fields)
        .filter(|(_, field)| field.get("required").is_some())
        .map(|(name, _)| &**name)
        .collect();
    names.sort_unstable();
    names.dedup();
    names.retain(|name| needs_value(check, model, name));
    if names.is_empty() || model.is_open || !model.has_table() {
        return Vec::new();
    }
    // Code that runs on creation may fill any field, often through a helper.
    let code = creation_code(&classes);
    names.retain(|name| {
        // A server action takes its model from its parent action, which a cron never has.
        let is_model_of_cron = model.name == "ir.cron" && *name == "model_id";
        is_model_of_cron || !is_named_in(&code, name)
    });
    names
}

/// The model's classes, and those of the models in its `_inherits`.
fn classes_with_delegates<'a>(check: &Check<'a>, model: &Model<'a>) -> Vec<&'a Class> {
    let mut classes = model.classes.clone();
    for delegate in &model.delegates {
        if let Some(parent) = check.model(delegate.parent).found() {
            classes.extend(&parent.classes);
        }
    }
    classes
}

/// Whether the field's definition leaves its value to the record.
fn needs_value<'a>(check: &Check<'a>, model: &Rc<Model<'a>>, name: &str) -> bool {
    let Some(field) = check.optional_field(model, name) else {
        return false;
    };
    field.flag("required") == Some(true)
        && has_column_that_can_be_null(&field)
        && !field.is_computed()
        && field.get("default").is_none()
        && !(field.delegated_to.is_some() && creates_parent_itself(model))
        && !is_link_on_instance(check, model, &field)
        && model.delegates.iter().all(|one| one.link != name)
}

fn has_column_that_can_be_null(field: &Field) -> bool {
    let has_such_kind = field.kind().is_some_and(|kind| {
        !kind.is_x2many() && !matches!(kind, FieldKind::Boolean | FieldKind::Binary)
    });
    has_such_kind
        && field.is_stored() == Some(true)
        && field.flag("company_dependent") == Some(false)
}

/// A `create` of the model's own often makes the record of its `_inherits` parent itself.
fn creates_parent_itself(model: &Model) -> bool {
    model.methods("create").any(|(class, create)| {
        let source = class.source_of(create);
        let mut parents = model.delegates.iter().map(|delegate| delegate.parent);
        parents.any(|parent| source.contains(&format!("['{parent}']")))
    })
}

/// The instance does not say which fields are links of `_inherits`, but the model has all fields of
/// their models.
fn is_link_on_instance<'a>(check: &Check<'a>, model: &Rc<Model<'a>>, field: &Field<'a>) -> bool {
    let Some(parent) = check.comodel(model, field) else {
        return false;
    };
    if !field.is_remote() || parent.name == model.name {
        return false;
    }
    let names = check.field_names(&parent);
    names
        .iter()
        .all(|name| check.optional_field(model, name).is_some())
}

/// The source of the creation hooks, and of the private methods that they call.
fn creation_code<'a>(classes: &[&'a Class]) -> Vec<&'a str> {
    let mut code = Vec::new();
    for hook in CREATION_HOOKS {
        for source in sources_of(classes, hook) {
            code.push(source);
            for call in regex!(r"self\.(_\w+)\(").captures_iter(source) {
                code.extend(sources_of(classes, &call[1]));
            }
        }
    }
    code
}

fn sources_of<'a>(classes: &[&'a Class], method: &str) -> impl Iterator<Item = &'a str> {
    classes
        .iter()
        .filter_map(move |class| Some(class.source_of(class.methods.get(method)?)))
}

/// Whether the code has the name as a string or as a keyword argument.
fn is_named_in(code: &[&str], name: &str) -> bool {
    let forms = [
        format!("'{name}'"),
        format!("\"{name}\""),
        format!("{name}="),
    ];
    code.iter()
        .any(|source| forms.iter().any(|form| source.contains(form)))
}

/// Checks that a new record has a value for `name`, which is one of the [`required_fields`].
pub fn check_required<'a>(
    check: &Check<'a>,
    model: &Model<'a>,
    name: &str,
    record: Record,
    step: usize,
) {
    let has_value = gives_value(check, model, name, record)
        || links_existing_parent(model, record)
        || has_default_in_context(record, name)
        || updates_parent_record(check, record, step)
        || may_have_default_on_instance(check, model, name)
        || has_default_in_data(check, name);
    if has_value {
        return;
    }
    let at = At::of(record);
    let at = if model.is_remote { at.tolerated() } else { at };
    let message = format!(
        "This new {} has no value for the required field `{name}`.",
        model.name
    );
    let hint = format!("Give it `{name}`, or give the field a default.");
    check.report(REQUIRED, at, message, hint);
}

fn gives_value<'a>(check: &Check<'a>, model: &Model<'a>, name: &str, record: Record) -> bool {
    let Some(value) = record.value(name) else {
        return false;
    };
    if !matches!(value.given, Given::Text("") | Given::Eval("False" | "None")) {
        return true;
    }
    let field = check.optional_field(model, name);
    match field.as_ref().and_then(Field::kind) {
        // An empty number is stored as 0.
        Some(FieldKind::Integer | FieldKind::Float | FieldKind::Monetary) => true,
        // An empty element is stored as an empty string, but an empty cell is not.
        Some(FieldKind::Char | FieldKind::Text | FieldKind::Html) => {
            matches!(value.given, Given::Text("")) && value.element.is_some()
        }
        _ => false,
    }
}

fn links_existing_parent(model: &Model, record: Record) -> bool {
    let mut links = model.delegates.iter().map(|delegate| delegate.link);
    links.any(|link| record.value(link).is_some())
}

/// Whether any `context` in the record's file has a default for the field.
fn has_default_in_context(record: Record, name: &str) -> bool {
    let Some(element) = record.element() else {
        return false;
    };
    let key = format!("default_{name}");
    let elements = element.document().root().subtree();
    let mut contexts = elements.filter_map(|other| other.get("context"));
    contexts.any(|context| context.contains(&key))
}

/// The record of a parent in `_inherits` has an id that no file makes.
fn updates_parent_record(check: &Check, record: Record, step: usize) -> bool {
    let id = record.step.id.as_deref();
    id.is_some_and(|id| !check.find_xml_id(id, step, Demo::Included).is_missing())
}

fn may_have_default_on_instance(check: &Check, model: &Model, name: &str) -> bool {
    if !model.is_remote {
        return false;
    }
    if model.name == "ir.ui.view" {
        return true;
    }
    let has_default = check
        .instance()
        .and_then(|instance| instance.has_default(&model.name, name));
    has_default != Some(false)
}

/// Whether the data of any loaded module seems to set an `ir.default` for the field.
fn has_default_in_data(check: &Check, name: &str) -> bool {
    let records = check.modules().flat_map(|module| module.records());
    let defaults = records
        .filter(|(_, record)| record.model() == "ir.default")
        .filter_map(|(_, record)| record.element());
    let mut attributes = defaults
        .flat_map(Element::subtree)
        .flat_map(Element::attributes);
    attributes.any(|attribute| attribute.value.contains(name))
}
