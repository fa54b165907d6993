//! `records.name`, where the model has no such field or method.

use odoo_facts::changes::Subject;
use ruff_python_ast::{Expr, Stmt};
use sdd_base::text::did_you_mean;

use super::site::Site;
use crate::addons::python::{self, Binding};
use crate::addons::typing::{Access, Manner};
use crate::addons::{Lookup, Member, Script};
use crate::checks::rules;

rules! {
    /// Python looks up a field or a method only when the line runs. So the module installs, and
    /// the user gets an AttributeError. The checker follows records through `self`, `env[…]`,
    /// relational fields, variables, loops, `super()` and the ORM's methods, in Python, in a
    /// module's tests, in the code of actions, and in report and mail templates. It says nothing
    /// where it cannot tell the model, in a mixin, or after the code has asked what exists.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```python
    /// for loan in self:
    ///     loan.phone = loan.partner_id.mobile
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the name (here, `phone`), define it, or depend on the module that does.
    pub UNKNOWN_MEMBER = Warn "unknown-member":
        "Code or a template uses a field or a method that the model lacks.";
}

/// What the access leads to. It is reported if that is certainly nothing.
pub fn require_member<'a>(site: &Site<'_, 'a>, access: &Access<'a, '_>) -> Option<Member<'a>> {
    let model = &access.records.model;
    let member = match (access.is_super, site.class) {
        (false, _) => site.member(model, access.name()),
        (true, Some(class)) => site.member_after(model, class, access.name()),
        (true, None) => Lookup::Unknown,
    };
    if member.is_missing() && !access.records.may_be_of_heir() {
        report_missing(site, access);
    }
    member.found()
}

fn report_missing<'a>(site: &Site<'_, 'a>, access: &Access<'a, '_>) {
    let model = &access.records.model;
    let name = access.name();
    let message = match access.manner {
        _ if access.is_super => format!("No parent of this class has `{name}`, so super() fails."),
        Manner::Call(_) => format!("{} has no method `{name}`.", model.name),
        Manner::Read | Manner::Assign(_) => format!("{} has no field `{name}`.", model.name),
    };
    let advice = site
        .advice(Subject::Field, &format!("{}.{name}", model.name))
        .or_else(|| site.advice(Subject::Method, name));
    let hint = advice.unwrap_or_else(|| {
        let methods = site
            .lookup_order(model)
            .flat_map(|class| class.methods.keys());
        let others = methods.map(|other| &**other).filter(|other| *other != name);
        let near = match access.manner {
            Manner::Call(_) => did_you_mean(name, others),
            _ => did_you_mean(name, site.field_names(model)),
        };
        format!("Correct the name, define it, or depend on the module that does.{near}").into()
    });
    site.report(
        UNKNOWN_MEMBER,
        site.at(&access.attribute.attr),
        message,
        hint,
    );
}

/// The module `datetime` has a class of the same name, and each is often taken for the other.
pub fn check_datetime(site: &Site, script: &Script, body: &[Stmt]) {
    let Some(Binding::Import(path)) = script.file.names.get("datetime") else {
        return;
    };
    let (lacking, what, import) = match path.as_str() {
        "datetime" => (
            "now today utcnow strptime combine fromisoformat",
            "module",
            "datetime.datetime",
        ),
        "datetime.datetime" => ("timedelta datetime timezone", "class", "import datetime"),
        _ => return,
    };
    // A function may import the other one for itself.
    if script
        .file
        .uses
        .late_imports
        .iter()
        .any(|import| import.module == "datetime")
    {
        return;
    }
    python::each_in_body(body, |expr| {
        if let Expr::Attribute(attribute) = expr
            && attribute
                .value
                .as_name_expr()
                .is_some_and(|name| name.id == "datetime")
            && python::has_word(lacking, &attribute.attr)
        {
            let message = format!(
                "Here `datetime` is the {what}, which has no `{}`.",
                attribute.attr
            );
            site.report(
                UNKNOWN_MEMBER,
                site.at(expr),
                message,
                format!("Write `{import}`."),
            );
        }
    });
}
