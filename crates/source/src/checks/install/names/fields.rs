//! Fields that are named and are not there.

use std::fmt::Display;
use std::rc::Rc;

use odoo_facts::changes::Subject;
use sdd_base::text::{self, did_you_mean};

use crate::addons::Lookup;
use crate::addons::registry::{Field, Model, PathEnd, PathStep};
use crate::checks::install::check::{At, Check, Hint};
use crate::checks::rules;

rules! {
    /// Odoo looks up each field that a record, a CSV header, a view, a domain, a `related` path or
    /// `@api.depends` names. Only the fields of the module and its dependencies count: a field that
    /// another installed module adds works on your database and fails on a new one. The rule also
    /// reports a dotted path that goes on after a field that is no relation.
    ///
    /// # Example
    ///
    /// ```xml
    /// <record id="partner_library" model="res.partner">
    ///     <field name="name">City Library</field>
    ///     <field name="telephone">555 0100</field>
    /// </record>
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the name (here, `phone`), define the field, or depend on the module that does.
    pub UNKNOWN_FIELD = Error "unknown-field":
        "A field that the model lacks, in a record, a view, a domain or a path.";
}

pub fn require_field<'a>(
    check: &Check<'a>,
    model: &Model<'a>,
    name: &str,
    at: At,
    role: impl Display,
) -> Option<Field<'a>> {
    let field = check.field(model, name);
    if field.is_missing() {
        report_unknown_field(check, model, name, at, role);
    }
    field.found()
}

/// Gives each field of a dotted path, with its model.
pub fn require_path<'a>(
    check: &Check<'a>,
    model: &Rc<Model<'a>>,
    path: &str,
    at: At,
    role: impl Display,
) -> Option<Vec<PathStep<'a>>> {
    match check.follow(model, path) {
        PathEnd::Reached(steps) => return Some(steps),
        PathEnd::NoField(model, name) => report_unknown_field(check, &model, name, at, role),
        PathEnd::NotRelational(name) => {
            let message =
                format!("{role} has the path `{path}`, but `{name}` leads to no other model.");
            let hint = format!("End the path at `{name}`.");
            check.report(UNKNOWN_FIELD, at, message, hint);
        }
        PathEnd::Unknown => {}
    }
    None
}

fn report_unknown_field<'a>(
    check: &Check<'a>,
    model: &Model<'a>,
    name: &str,
    at: At,
    role: impl Display,
) {
    let message = format!(
        "{role} names the field `{name}`, which {} does not have.",
        model.name
    );
    check.report(UNKNOWN_FIELD, at, message, hint_for(check, model, name));
}

fn hint_for<'a>(check: &Check<'a>, model: &Model<'a>, name: &str) -> Hint {
    let of_model = check.advice(Subject::Field, &format!("{}.{name}", model.name));
    if let Some(advice) = of_model.or_else(|| check.advice(Subject::Member, name)) {
        return advice;
    }
    if let Some(instance) = check.library().instance
        && let Lookup::Found(remote) = instance.model(&model.name)
        && let Some(field) = remote.class.fields.get(name)
        && !field.owners.is_empty()
    {
        let owners = text::list(&field.owners, 3);
        return format!("On the instance it comes from {owners}. Add that to `depends`.").into();
    }
    let near = did_you_mean(name, check.field_names(model));
    format!("Define the field, or depend on the module that does.{near}").into()
}
