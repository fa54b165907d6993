//! The Python expressions in a view, which the web client evaluates.

use std::borrow::Cow;
use std::fmt::Display;
use std::rc::Rc;

use odoo_facts::changes;
use ruff_python_ast::Expr;
use sdd_base::text::{quote, regex};

use super::level::Level;
use crate::addons::python;
use crate::addons::registry::Model;
use crate::checks::install::check::{At, Check};
use crate::checks::install::domains::{DOMAIN, DomainSite, Usage, check_domain};
use crate::checks::install::expressions::{has_word, require_expression, string};
use crate::checks::install::names::require_field;
use crate::checks::rules;

rules! {
    /// The web client evaluates a small part of Python, and Odoo parses each expression when it
    /// saves the view. This rule reports:
    ///
    /// - a condition, a decoration, a `context` or an `attrs` that is not Python;
    /// - a comprehension, a lambda or an f-string;
    /// - a `context` or an `attrs` that is no dictionary, and as a warning such `options`;
    /// - a key of a `context`, or its `group_by`, that is not a string;
    /// - from Odoo 18 on, `active_id`, `active_ids` and `active_model`.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```xml
    /// <field name="loan_ids" invisible="state = 'new'" context="{'default_book_id': active_id}"/>
    /// ```
    ///
    /// # Fix
    ///
    /// ```xml
    /// <field name="loan_ids" invisible="state == 'new'" context="{'default_book_id': id}"/>
    /// ```
    pub EXPRESSION = Error "view-expression":
        "A condition or context that does not compile, or that the web client cannot evaluate.";
}

/// What the web client gives to every expression.
const CLIENT_NAMES: &str = "id self uid context context_today allowed_company_ids \
                            current_company_id time datetime relativedelta current_date today now \
                            abs len bool float str unicode set true false parent";

/// Parses code as the loader leaves it, and reports it if it is no expression.
pub fn parse_view_code(check: &Check, code: &str, at: At, role: impl Display) -> Option<Expr> {
    require_expression(check, EXPRESSION, &as_loaded(code), at, role)
}

/// The loader puts a number in the place of each `%(xml_id)d`.
fn as_loaded(code: &str) -> Cow<'_, str> {
    if !code.contains('%') {
        return code.into();
    }
    let numbered = regex!(r"%\([\w.]+\)[ds]").replace_all(code, "1");
    numbered.replace("%%", "%").into()
}

/// A domain in a view. It searches `target`, and takes its values from the record of the level.
pub fn check_view_domain<'a>(
    check: &Check<'a>,
    code: &str,
    target: Option<Rc<Model<'a>>>,
    level: &mut Level<'_, 'a>,
    at: At<'a>,
    role: &dyn Display,
) {
    let Some(domain) = require_expression(check, DOMAIN, &as_loaded(code), at, role) else {
        return;
    };
    note_used_fields(check, &domain, level, at, role);
    if let Some(model) = &target {
        let site = DomainSite {
            model,
            role,
            usage: Usage::Read,
            at,
        };
        check_domain(check, &domain, site);
    }
}

pub fn check_decoration<'a>(
    check: &Check<'a>,
    name: &str,
    code: &str,
    level: &mut Level<'_, 'a>,
    at: At<'a>,
) {
    let role = format_args!("`{name}`");
    if let Some(expr) = parse_view_code(check, code, at, role) {
        note_used_fields(check, &expr, level, at, &role);
    }
}

pub fn check_options(check: &Check, code: &str, at: At) {
    if !code.contains("%(") && !regex!(r"^\s*\{").is_match(code) {
        let message = format!("options={} is not a dictionary.", quote(code, 60));
        check.report(EXPRESSION, at.tolerated(), message, "Write {'key': value}.");
    }
}

pub fn check_context<'a>(check: &Check<'a>, code: &str, level: &mut Level<'_, 'a>, at: At<'a>) {
    let role = "The context";
    let Some(expr) = parse_view_code(check, code, at, role) else {
        return;
    };
    note_used_fields(check, &expr, level, at, &role);
    let Expr::Dict(context) = &expr else {
        let message = "The context is not a dictionary.";
        check.report(EXPRESSION, at, message, "Write {'key': value}.");
        return;
    };
    for item in &context.items {
        match item.key.as_ref().and_then(string) {
            Some("group_by") => check_group_by(check, &item.value, level, at),
            Some(_) => {}
            None => {
                let message = "A key of the context is not a string.";
                check.report(EXPRESSION, at, message, "Put each key in quotes.");
            }
        }
    }
}

fn check_group_by<'a>(check: &Check<'a>, value: &Expr, level: &Level<'_, 'a>, at: At) {
    let Some(group) = string(value) else {
        let message = "`group_by` is not a string.";
        check.report(EXPRESSION, at, message, "Name one field in quotes.");
        return;
    };
    // A date is grouped as in `date:month`.
    let name = group.split(':').next().unwrap_or_default();
    if let Some(model) = &level.model {
        require_field(check, model, name, at, "`group_by`");
    }
}

/// Notes the fields that an expression takes from the record, and reports what the web client
/// cannot evaluate.
pub fn note_used_fields<'a>(
    check: &Check<'a>,
    expr: &Expr,
    level: &mut Level<'_, 'a>,
    at: At<'a>,
    role: &dyn Display,
) {
    let Some(names) = names_in(expr) else {
        let at = check.tolerated_in(changes::ATTRS, at);
        let message = format!("{role} uses a comprehension, a lambda or an f-string.");
        let hint = "Compute the value in a field, and use that.";
        check.report(EXPRESSION, at, message, hint);
        return;
    };
    for name in names {
        let is_active_record = matches!(&*name, "active_id" | "active_ids" | "active_model");
        let is_given = has_word(CLIENT_NAMES, &name)
            || (is_active_record && changes::ACTIVE_ID_IN_VIEWS.has(check.version));
        if is_given {
            continue;
        }
        if is_active_record && !has_field(check, level, &name) {
            let message = format!("{role} uses `{name}`, which views lost in Odoo 18.");
            let hint = format!("Write `id` for this record, or context.get('{name}').");
            let at = check.by_version(changes::ACTIVE_ID_IN_VIEWS, at);
            check.report(EXPRESSION, at, message, hint);
        } else {
            level.note_use(name, role, at);
        }
    }
}

fn has_field<'a>(check: &Check<'a>, level: &Level<'_, 'a>, name: &str) -> bool {
    let model = level.model.as_ref();
    model.is_some_and(|model| check.optional_field(model, name).is_some())
}

/// Each name, and each `parent.field`. `None` if the web client cannot evaluate the expression.
fn names_in(expr: &Expr) -> Option<Vec<String>> {
    let mut names = Vec::new();
    let mut is_supported = true;
    python::each_in(expr, |inner| match inner {
        Expr::Name(name) => names.push(name.id.to_string()),
        Expr::ListComp(_)
        | Expr::SetComp(_)
        | Expr::DictComp(_)
        | Expr::Generator(_)
        | Expr::Lambda(_)
        | Expr::FString(_) => is_supported = false,
        _ => {
            if let Some(("parent", members)) = python::chain(inner)
                && let [field] = members.as_slice()
                && !matches!(*field, "parent" | "id")
            {
                names.push(format!("parent.{field}"));
            }
        }
    });
    is_supported.then_some(names)
}
