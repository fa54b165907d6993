//! Menus, actions, reports and crons.

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::regex;

use super::domains::DOMAIN;
use super::values::{REFERENCE, VALUE};
use super::{At, Check};
use crate::addons::data::{Given, Record};
use crate::addons::xml::Element;
use crate::checks::rules;

rules! {
    VIEW_MODE = Error "view-mode": "A `view_mode` with blanks or repeats, or with a type of view that this version lacks.";
    REPORT = Warn "report-template": "A report whose template does not exist.";
}

impl<'a> Check<'a> {
    /// What a record of one of Odoo's own models must also hold to.
    pub(super) fn meaning(&self, record: Record<'a>, at: At) {
        let text = |field| {
            record.value(field).and_then(|value| {
                Some((
                    record.text(field).filter(|text| !text.trim().is_empty())?,
                    at.line(value.line),
                ))
            })
        };
        let is_path = |path: &str| {
            regex!(r"^[a-z][a-z0-9_-]*$").is_match(path)
                && !regex!(r"^(m-|action-|new$)").is_match(path)
        };
        if let Some((path, at)) = record
            .model()
            .starts_with("ir.actions.")
            .then(|| text("path"))
            .flatten()
            .filter(|(path, _)| !is_path(path))
        {
            self.report(
                VALUE,
                at,
                format!("\"{path}\" is no `path` for an action."),
                "Use lower-case letters, digits and dashes. It cannot be new, nor start with m- or action-.",
            );
        }
        match record.model() {
            "ir.rule" => self.record_rule(record, at),
            "ir.actions.server" | "ir.cron" => {
                self.action_code(record, at);
                if let Some((line, Given::Text("0") | Given::Eval("0"))) = record
                    .value("interval_number")
                    .map(|value| (value.line, value.given))
                {
                    self.report(
                        VALUE,
                        at.line(line)
                            .soft_unless(changes::STRICT_FIELDS.has(self.version)),
                        "A cron's `interval_number` must be above 0.",
                        "Write 1 or more.",
                    );
                }
            }
            "ir.actions.act_window" => {
                let model = text("res_model")
                    .and_then(|(name, at)| self.need_model(name, at, "The action"));
                text("view_mode")
                    .into_iter()
                    .for_each(|(modes, at)| self.view_mode(modes, at));
                text("context").and_then(|(code, at)| {
                    self.expression(VALUE, code, at.soft(), "The action's context")
                });
                if let Some((domain, at)) = text("domain").and_then(|(code, at)| {
                    Some((
                        self.expression(DOMAIN, code, at.soft(), "The action's domain")?,
                        at,
                    ))
                }) {
                    model.into_iter().for_each(|model| {
                        self.domain(&domain, &model, at.soft(), "The action's domain", true)
                    });
                }
            }
            "ir.actions.report" => {
                text("model").and_then(|(name, at)| self.need_model(name, at.soft(), "The report"));
                let is_qweb = record
                    .text("report_type")
                    .is_none_or(|kind| kind.starts_with("qweb"));
                if let Some((name, at)) = text("report_name").filter(|(name, _)| {
                    is_qweb
                        && (!name.contains('.')
                            || self.xml_id(name, usize::MAX, false).is_missing())
                }) {
                    let near = sdd_base::text::did_you_mean(name, self.ids_of(&self.module.name));
                    self.report(
                        REPORT,
                        at,
                        format!("The report's template {name} does not exist."),
                        format!("Write module.template_id.{near}"),
                    );
                }
            }
            "mail.template" if self.version > 14 => {
                self.mail_fields(record, at);
                let old = record.values().find(|value| {
                    value.element.is_some_and(|field| {
                        field
                            .subtree()
                            .any(|node| regex!(r"\$\{\s*\(?object\.").is_match(node.text()))
                    })
                });
                old.into_iter().for_each(|value| {
                    self.report(
                        VALUE,
                        at.line(value.line).soft(),
                        "`${…}` is sent as it stands from Odoo 15 on.",
                        "Write {{ … }}, and <t t-out=\"…\"/> in the body.",
                    )
                });
            }
            _ => {}
        }
    }

    /// The fields that a mail template prints with no condition around them.
    fn mail_fields(&self, record: Record<'a>, at: At) {
        let Some(model) = record
            .reference("model_id")
            .and_then(|id| self.model_behind(&id))
        else {
            return;
        };
        for value in record.values().filter(|value| value.field != "body_html") {
            let Given::Text(text) = value.given else {
                continue;
            };
            let names = regex!(r"\{\{\s*object\.(\w+)[\w.]*\s*\}\}")
                .captures_iter(text)
                .filter_map(|found| found.get(1));
            for name in names
                .map(|name| name.as_str())
                .filter(|name| !matches!(*name, "env" | "ids"))
            {
                if self.optional_field(&model, name).is_none()
                    && self.method(&model, name).is_missing()
                {
                    // Odoo tries the template on a record, if there is one.
                    let is_tried = self.version >= 19 && self.has_rows(&model);
                    self.need_field(
                        &model,
                        name,
                        at.line(value.line).soft_unless(is_tried),
                        "The mail template",
                    );
                }
            }
        }
    }

    fn view_mode(&self, modes: &str, at: At) {
        let modes: Vec<_> = modes.split(',').collect();
        for (index, mode) in modes.iter().enumerate() {
            if modes[..index].contains(mode) {
                self.report(
                    VIEW_MODE,
                    at,
                    format!("`view_mode` has {mode} twice."),
                    "Name each type once.",
                );
            } else if let Some(advice) = changes::instead(
                Subject::Value,
                &format!("ir.ui.view.type={}", mode.trim()),
                self.version,
            ) {
                self.report(
                    VIEW_MODE,
                    at.soft(),
                    format!(
                        "`view_mode` asks for a {} view, so the action fails to open.",
                        mode.trim()
                    ),
                    advice,
                );
            } else if mode.trim() != *mode {
                self.report(
                    VIEW_MODE,
                    at.soft_unless(*mode == " "),
                    "`view_mode` has a blank.",
                    "Separate the types with commas alone.",
                );
            } else if self.view_types().is_some_and(|known| !known.contains(mode)) {
                self.report(
                    VIEW_MODE,
                    at.soft(),
                    format!("`view_mode` asks for a {mode} view, which no dependency provides."),
                    "Remove it, or depend on its module.",
                );
            }
        }
    }

    pub(super) fn menu(&self, menu: Element<'a>, step: usize, at: At) {
        if let Some(id) = self.module.record(step).step.id.as_deref() {
            match self
                .xml_id(id, step, at.is_soft)
                .found()
                .and_then(|target| target.model)
            {
                Some(other) if other != "ir.ui.menu" => self.report(
                    REFERENCE,
                    at,
                    format!("The id {id} already belongs to a record of {other}."),
                    "Give the menu an id of its own.",
                ),
                None if self
                    .has_module(id.split('.').next().unwrap_or_default())
                    .is_missing() =>
                {
                    self.no_id(id, at)
                }
                _ => {}
            }
        }
        self.groups(menu, step, at);
        for (attribute, wanted) in [("parent", "ir.ui.menu"), ("action", "ir.actions.")] {
            let Some(id) = menu.given(attribute) else {
                continue;
            };
            if let Some(model) = self
                .need_id(id, step, at)
                .and_then(|target| target.model)
                .filter(|model| !model.starts_with(wanted))
            {
                let what = if attribute == "parent" {
                    "a menu"
                } else {
                    "an action"
                };
                self.report(
                    REFERENCE,
                    at.soft_unless(attribute == "action"),
                    format!("The menu's {attribute} {id} is a {model}."),
                    format!("Name {what}."),
                );
            }
        }
    }
}
