//! The attributes of a view's elements, and the expressions in them.

use std::rc::Rc;

use odoo_facts::changes::{
    Subject, {self},
};
use ruff_python_ast::Expr;
use sdd_base::text::{quote, regex};

use super::super::domains::{DOMAIN, items};
use super::super::{At, Check};
use super::arch::{Level, Use, Walk};
use crate::addons::python;
use crate::addons::registry::Model;
use crate::addons::views::tree::Id;
use crate::checks::rules;

rules! {
    ATTRS = Error "view-attrs": "`attrs` or `states` from Odoo 17 on, and a condition that needs them before.";
    EXPRESSION = Error "view-expression": "A condition or context that does not compile, or that the web client cannot evaluate.";
    ATTRIBUTE = Error "view-attribute": "A `col` or `colspan` that is no number, a tooltip attribute, or a `t-` directive that views cannot use.";
}

/// What the web client gives to every expression.
const CLIENT_NAMES: &str = "id self uid context context_today allowed_company_ids current_company_id time datetime relativedelta \
    current_date today now abs len bool float str unicode set true false parent";
const KANBAN_DIRECTIVES: &str =
    "t-name t-esc t-out t-set t-value t-if t-else t-elif t-foreach t-as t-key t-att t-call t-debug";

impl Check<'_> {
    pub(super) fn old_attribute(&self, name: &str, at: At) {
        if let Some(advice) = changes::instead(Subject::Markup, &format!("@{name}"), self.version) {
            self.report(
                ATTRS,
                at,
                format!("Odoo {} refuses `{name}` in views.", self.version),
                advice,
            );
        }
    }
}

impl<'w, 'a> Walk<'w, 'a> {
    pub(super) fn attributes(&self, node: Id, level: &mut Level<'w, 'a>, at_node: At<'a>) {
        let (check, has_attrs) = (self.check, changes::ATTRS.has(self.check.version));
        for (name, value, origin) in self.tree.attributes(node) {
            let at = if origin.step == Some(self.step) {
                check.place(origin, self.at)
            } else {
                at_node
            };
            match name {
                "attrs" | "states" if !has_attrs => check.old_attribute(name, at),
                _ if value.is_empty() && !matches!(name, "col" | "colspan") => {}
                "attrs" => self.attrs(value, level, at),
                "states" => level.uses.push(Use {
                    name: "state".to_owned(),
                    role: "`states`".to_owned(),
                    at,
                }),
                "invisible" | "readonly" | "required" | "column_invisible" => {
                    self.modifier(name, value, level, at)
                }
                "context" => self.context(value, level, at),
                "groups" => check.shown_to(value, at),
                "col" | "colspan"
                    if value.is_empty() || !value.bytes().all(|byte| byte.is_ascii_digit()) =>
                {
                    check.report(
                        ATTRIBUTE,
                        at,
                        format!("{name}={} is not a whole number.", quote(value, 30)),
                        "Write digits only.",
                    );
                }
                "options" if !value.contains("%(") && !regex!(r"^\s*\{").is_match(value) => {
                    check.report(
                        EXPRESSION,
                        at.soft(),
                        format!("options={} is not a dictionary.", quote(value, 60)),
                        "Write {'key': value}.",
                    );
                }
                _ if name.starts_with("decoration-") => {
                    drop(self.names_in(value, level, at, &format!("`{name}`")))
                }
                _ if !changes::OWL_VIEWS.has(check.version) => {}
                _ if name.contains("data-tooltip")
                    && regex!(r"^(t-attf?-)?data-tooltip(-template|-info)?$").is_match(name) =>
                {
                    check.report(
                        ATTRIBUTE,
                        at,
                        format!("A view cannot use `{name}`."),
                        "Write `title` or `help`.",
                    );
                }
                _ if name.starts_with("t-") && name != "t-translation" => {
                    self.directive(name, value, level, at)
                }
                _ => {}
            }
        }
    }

    fn directive(&self, name: &str, value: &str, level: &Level, at: At) {
        let has_templates = !matches!(
            level.kind,
            "form" | "list" | "tree" | "search" | "graph" | "pivot" | "calendar"
        );
        let at = at.soft_unless(!changes::ATTRS.has(self.check.version));
        if !has_templates
            || !KANBAN_DIRECTIVES
                .split(' ')
                .any(|known| name.starts_with(known))
        {
            let hint = if has_templates {
                format!("It can use: {KANBAN_DIRECTIVES}.")
            } else {
                "Write invisible=\"…\" for a condition, and <field> for a value.".to_owned()
            };
            self.check.report(
                ATTRIBUTE,
                at,
                format!("A {} view cannot use `{name}`.", level.kind),
                hint,
            );
        } else if value.contains("__comp__") {
            self.check.report(
                ATTRIBUTE,
                at,
                "A view cannot use `__comp__`.",
                "Write a widget.",
            );
        }
    }

    fn modifier(&self, name: &str, value: &str, level: &mut Level<'w, 'a>, at: At<'a>) {
        if ["0", "1", "true", "false"]
            .iter()
            .any(|constant| value.eq_ignore_ascii_case(constant))
        {
            return;
        }
        let role = format!("{name}={}", quote(value, 80));
        if !changes::ATTRS.has(self.check.version) {
            return drop(self.names_in(value, level, at, &role));
        }
        let Some(expr) = self
            .check
            .expression(EXPRESSION, value, at, &format!("`{name}`"))
            .filter(|_| name != "column_invisible")
        else {
            return;
        };
        if let Some(field) = python::free_names(&expr)
            .into_iter()
            .find(|name| *name != "context" && !super::super::code::is_safe_builtin(name))
        {
            let hint = format!("Write attrs=\"{{'{name}': [('{field}', '=', …)]}}\".");
            self.check.report(
                ATTRS,
                at,
                format!("{role} uses `{field}`, and before Odoo 17 it is given only `context`."),
                hint,
            );
        }
    }

    fn attrs(&self, value: &str, level: &mut Level<'w, 'a>, at: At<'a>) {
        let Some(expr) = self
            .check
            .expression(EXPRESSION, &numbered(value), at, "`attrs`")
        else {
            return;
        };
        let Expr::Dict(attrs) = &expr else {
            return self.check.report(
                EXPRESSION,
                at,
                "`attrs` is not a dictionary.",
                "Write {'invisible': [domain]}.",
            );
        };
        let terms = attrs
            .items
            .iter()
            .filter_map(|item| items(&item.value))
            .flatten()
            .filter_map(items);
        let names = terms
            .filter_map(|term| term.first()?.as_string_literal_expr())
            .map(|name| name.value.to_str())
            .filter(|name| !matches!(*name, "id" | "parent.id"));
        level.uses.extend(names.map(|name| Use {
            name: name.to_owned(),
            role: "`attrs`".to_owned(),
            at,
        }));
    }

    fn context(&self, value: &str, level: &mut Level<'w, 'a>, at: At<'a>) {
        let Some(expr) = self.names_in(value, level, at, "The context") else {
            return;
        };
        let refuse = |message: &str, hint: &str| self.check.report(EXPRESSION, at, message, hint);
        let Expr::Dict(context) = &expr else {
            return refuse("The context is not a dictionary.", "Write {'key': value}.");
        };
        for item in &context.items {
            match (
                item.key
                    .as_ref()
                    .and_then(Expr::as_string_literal_expr)
                    .map(|key| key.value.to_str()),
                &item.value,
            ) {
                (None, _) => refuse(
                    "A key of the context is not a string.",
                    "Put each key in quotes.",
                ),
                (Some("group_by"), Expr::StringLiteral(group)) => {
                    let name = group.value.to_str().split(':').next().unwrap_or_default();
                    level
                        .model
                        .as_ref()
                        .and_then(|model| self.check.need_field(model, name, at, "`group_by`"));
                }
                (Some("group_by"), _) => {
                    refuse("`group_by` is not a string.", "Name one field in quotes.")
                }
                _ => {}
            }
        }
    }

    pub(super) fn domain(
        &self,
        code: &str,
        target: Option<Rc<Model<'a>>>,
        level: &mut Level<'w, 'a>,
        at: At<'a>,
        role: &str,
    ) {
        let Some(expr) = self.check.expression(DOMAIN, &numbered(code), at, role) else {
            return;
        };
        self.collect(&expr, level, at, role);
        target
            .into_iter()
            .for_each(|target| self.check.domain(&expr, &target, at, role, false));
    }

    fn names_in(
        &self,
        code: &str,
        level: &mut Level<'w, 'a>,
        at: At<'a>,
        role: &str,
    ) -> Option<Expr> {
        let expr = self.check.expression(
            EXPRESSION,
            &numbered(code),
            at,
            role.split('=').next().unwrap_or(role),
        )?;
        self.collect(&expr, level, at, role);
        Some(expr)
    }

    /// Notes the fields that an expression takes from the record.
    fn collect(&self, expr: &Expr, level: &mut Level<'w, 'a>, at: At<'a>, role: &str) {
        let (version, mut names, mut is_supported) = (self.check.version, Vec::new(), true);
        python::each_in(expr, |inner| match (inner, python::chain(inner)) {
            (Expr::Name(name), _) => names.push(name.id.to_string()),
            (_, Some(("parent", rest)))
                if rest.len() == 1 && rest[0] != "parent" && rest[0] != "id" =>
            {
                names.push(format!("parent.{}", rest[0]))
            }
            (
                Expr::ListComp(_)
                | Expr::SetComp(_)
                | Expr::DictComp(_)
                | Expr::Generator(_)
                | Expr::Lambda(_)
                | Expr::FString(_),
                _,
            ) => is_supported = false,
            _ => {}
        });
        if !is_supported {
            let at = at.soft_unless(!changes::ATTRS.has(version));
            return self.check.report(
                EXPRESSION,
                at,
                format!("{role} uses a comprehension, a lambda or an f-string."),
                "Compute the value in a field, and use that.",
            );
        }
        for name in names.into_iter().filter(|name| {
            CLIENT_NAMES
                .split_ascii_whitespace()
                .all(|known| known != name)
        }) {
            match name.as_str() {
                "active_id" | "active_ids" | "active_model"
                    if changes::ACTIVE_ID_IN_VIEWS.has(version) => {}
                "active_id" | "active_ids" | "active_model"
                    if level
                        .model
                        .as_ref()
                        .is_none_or(|model| self.check.optional_field(model, &name).is_none()) =>
                {
                    self.check.report(
                        EXPRESSION,
                        at,
                        format!("{role} uses `{name}`, which views lost in Odoo 18."),
                        format!("Write `id` for this record, or context.get('{name}')."),
                    );
                }
                _ => level.uses.push(Use {
                    name,
                    role: role.to_owned(),
                    at,
                }),
            }
        }
    }
}

/// As the loader leaves it: with a number for each `%(xml_id)d`.
fn numbered(code: &str) -> String {
    if code.contains('%') {
        regex!(r"%\([\w.]+\)[ds]")
            .replace_all(code, "1")
            .replace("%%", "%")
    } else {
        code.to_owned()
    }
}
