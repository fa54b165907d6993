//! Records of `ir.rule`.

use odoo_facts::changes;
use ruff_python_ast::Expr;

use crate::addons::data::{Given, Record};
use crate::addons::python;
use crate::addons::registry::Model;
use crate::checks::install::check::{At, Check, Located};
use crate::checks::install::domains::{DOMAIN, DomainSite, Usage, check_domain};
use crate::checks::install::expressions::{is_safe_builtin, require_expression};
use crate::checks::install::names::require_field;
use crate::checks::install::queries::referenced_model;
use crate::checks::rules;

rules! {
    /// Odoo refuses a record rule whose four `perm_` fields are all false, and a rule on `ir.rule`
    /// itself. It evaluates the domain with few names: `user`, `company_id`, `company_ids` and
    /// `time`, and `website` if that module is loaded. From Odoo 16 on it tries the domain when it
    /// saves the rule. Before that, the error comes when a user reads the model.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="domain_force">[('reader_id', '=', uid)]</field>
    /// ```
    ///
    /// # Fix
    ///
    /// ```xml
    /// <field name="domain_force">[('reader_id', '=', user.id)]</field>
    /// ```
    RULE = Error "record-rule":
        "A record rule that applies to no operation, is on `ir.rule`, or uses a name that rules \
         are not given.";
}

const OPERATIONS: [&str; 4] = ["perm_read", "perm_write", "perm_create", "perm_unlink"];
const ROLE: &str = "The rule's domain";

pub fn check_record_rule(check: &Check, record: Record, at: At) {
    let model = referenced_model(check, record);
    if OPERATIONS
        .iter()
        .all(|field| record.flag(field) == Some(false))
    {
        let message = "The rule applies to no operation: perm_read, perm_write, perm_create and \
                       perm_unlink are all false.";
        check.report(RULE, at, message, "Set one of them, or archive the rule.");
    }
    if model.as_ref().is_some_and(|model| model.name == "ir.rule") {
        let message = "A rule cannot apply to ir.rule itself.";
        check.report(RULE, at, message, "Restrict it with access rights.");
    }
    let Some(Located { value: domain, at }) = parse_domain(check, record, at) else {
        return;
    };
    check_names(check, &domain, at);
    if let Some(model) = &model {
        let site = DomainSite {
            model,
            role: &ROLE,
            usage: Usage::Run,
            at,
        };
        check_domain(check, &domain, site);
        check_fields_of_user(check, &domain, at);
    }
}

fn parse_domain<'p>(check: &Check, record: Record, at: At<'p>) -> Option<Located<'p, Expr>> {
    let domain = record.value("domain_force")?;
    let Given::Text(code) = domain.given else {
        return None;
    };
    if code.trim().is_empty() {
        return None;
    }
    let mut at = check.refused_in(changes::RULES_ARE_TRIED, at.line(domain.line));
    if record.flag("active") == Some(false) {
        at = at.tolerated();
    }
    let value = require_expression(check, DOMAIN, code, at, ROLE)?;
    Some(Located { value, at })
}

fn check_names(check: &Check, domain: &Expr, at: At) {
    for name in python::free_names(domain) {
        if is_given(check, name) {
            continue;
        }
        // These come from other kinds of code, and no addon gives them to rules.
        let is_common_mistake = matches!(name, "uid" | "context" | "self" | "ref" | "env");
        let may_be_given = may_have_more_names(check) && !is_common_mistake;
        let at = if may_be_given { at.tolerated() } else { at };
        let message = format!("A rule's domain cannot use the name `{name}`.");
        let hint = "It is given user, company_id and company_ids: write user.id for the user.";
        check.report(RULE, at, message, hint);
    }
}

fn is_given(check: &Check, name: &str) -> bool {
    match name {
        "user" | "time" | "company_id" | "company_ids" => true,
        "website" => check.is_loaded("website"),
        _ => is_safe_builtin(name),
    }
}

/// An addon gives rules more names by overriding `_eval_context`.
fn may_have_more_names(check: &Check) -> bool {
    let Some(rules) = check.model("ir.rule").found() else {
        return true;
    };
    rules.is_open || rules.is_remote || rules.methods("_eval_context").count() > 1
}

/// The `name` in each `user.name`.
fn check_fields_of_user(check: &Check, domain: &Expr, at: At) {
    let Some(users) = check.model("res.users").found() else {
        return;
    };
    python::each_in(domain, |expr| {
        if let Some(("user", members)) = python::chain(expr)
            && let [name] = members.as_slice()
            && is_meant_as_field(check, &users, name)
        {
            require_field(check, &users, name, at, ROLE);
        }
    });
}

/// Whether a member of the user, of which no field is known, can be nothing but a field.
fn is_meant_as_field<'a>(check: &Check<'a>, users: &Model<'a>, name: &str) -> bool {
    if matches!(name, "env" | "ids" | "sudo" | "mapped")
        || check.optional_field(users, name).is_some()
        || name.starts_with('_')
    {
        return false;
    }
    // An instance does not show methods, so there only the name can tell.
    (users.is_remote && name.ends_with("_id")) || check.method(users, name).is_missing()
}
