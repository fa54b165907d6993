//! Server-side templates. Odoo compiles them only to render them, so none of this stops an install.

use sdd_base::text::{did_you_mean, quote};

use super::super::{At, Check};
use crate::addons::python;
use crate::addons::xml::Element;
use crate::checks::rules;

rules! {
    QWEB = Warn "qweb": "A template that fails to render: a `t-call` of nothing, a wrong expression, or a directive without its partner.";
}

impl Check<'_> {
    pub(super) fn template(&self, arch: Element, at: At) {
        for node in arch.subtree() {
            for (name, value, line) in node.attributes() {
                let at = at.line(line);
                match name {
                    "t-call"
                        if !value.contains(['{', '%'])
                            && (!value.contains('.')
                                || self.xml_id(value, usize::MAX, true).is_missing()) =>
                    {
                        let module = value
                            .split_once('.')
                            .map_or(self.module.name.as_str(), |(module, _)| module);
                        let hint = format!(
                            "Write module.template_id, of this module or a dependency.{}",
                            did_you_mean(value, self.ids_of(module))
                        );
                        self.report(
                            QWEB,
                            at,
                            format!(
                                "t-call names the template {value}, which does not exist here."
                            ),
                            hint,
                        );
                    }
                    "t-foreach" if node.get("t-as").is_none() && node.get("position").is_none() => {
                        self.report(
                            QWEB,
                            at,
                            "t-foreach has no t-as.",
                            "Name the loop's variable with t-as.",
                        )
                    }
                    "t-field" if !value.contains('.') => self.report(
                        QWEB,
                        at,
                        format!("t-field={} is not record.field.", quote(value, 60)),
                        "Write t-out for a plain value.",
                    ),
                    "t-if" | "t-elif" | "t-esc" | "t-out" | "t-value" | "t-foreach"
                        if !is_plain(value) && !value.contains("%(") =>
                    {
                        if let Err(broken) = python::expression(&format!("({value}\n)")) {
                            self.report(
                                QWEB,
                                at,
                                format!(
                                    "{name}={} is not Python: {}.",
                                    quote(value, 80),
                                    broken.why
                                ),
                                "Server-side templates take Python: and, or, not.",
                            );
                        }
                    }
                    "groups" | "t-groups" if node.index != arch.index => self.shown_to(value, at),
                    _ => {}
                }
            }
        }
    }
}

/// Most expressions are a dotted name, which needs no parser.
fn is_plain(code: &str) -> bool {
    code.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.')
}
