//! XML as markup: QWeb and Owl templates, and `eval` attributes.

use sdd_base::text::{quote, regex};

use super::python::sinks::HTML;
use super::{File, secrets};
use crate::addons::data::Content;
use crate::addons::python;
use crate::addons::xml::Element;
use crate::checks::{Finding, Severity, rules};

rules! {
    RAW = Warn "qweb-traw": "`t-raw`, which writes a value without escaping it.";
    EVAL = Warn "xml-eval-dangerous": "An `eval` attribute that reaches for `__import__`, `os`, `subprocess`, `eval` or `exec`.";
}

fn is_from_request(code: &str) -> bool {
    regex!(r"request\.(params|httprequest\.(args|form|values|cookies|headers|referrer))")
        .is_match(code)
}

fn is_dangerous(code: &str) -> bool {
    let is_one = |name: &&str| {
        matches!(
            *name,
            "__import__" | "os" | "subprocess" | "eval" | "exec" | "open"
        )
    };
    regex!("__import__|os|subprocess|eval|exec|open").is_match(code)
        && python::expression(code).is_ok_and(|expr| python::free_names(&expr).iter().any(is_one))
}

pub(super) fn scan(file: &File, content: &Content) -> Vec<Finding> {
    let (Content::Xml(document), mut findings) = (content, Vec::new()) else {
        return Vec::new();
    };
    for node in document.root().subtree() {
        for (name, value, line) in node.attributes().filter(|_| !file.is_test) {
            let shown = || format!("{name}={}", quote(value, 80));
            let wraps =
                || regex!(r#"\b[Mm]arkup\(\s*([^\s'"]|('[^']*'|"[^"]*")\s*[%+.])"#).is_match(value);
            findings.extend(match name {
                "t-raw" if value.trim() == "0" => None,
                "t-raw" if is_from_request(value) => Some(file.finding(
                    HTML,
                    line,
                    format!("{} writes the request's text as HTML.", shown()),
                    "Write t-out.",
                )),
                "t-raw" => Some(file.finding(
                    RAW,
                    line,
                    format!("{} is written without escaping.", shown()),
                    "Write t-out (t-esc up to Odoo 14). Make trusted HTML a Markup in Python.",
                )),
                "t-out" | "t-value" | "t-esc" if wraps() => {
                    let severity = if is_from_request(value) {
                        Severity::Error
                    } else {
                        Severity::Warn
                    };
                    Some(
                        file.finding(
                            HTML,
                            line,
                            format!("{} marks a value as safe HTML.", shown()),
                            "Output the value itself, or write Markup('<b>%s</b>') % value.",
                        )
                        .at_most(severity),
                    )
                }
                "t-att-href" | "t-att-src" | "t-att-action"
                    if is_from_request(value) && value.trim_start().starts_with("request.") =>
                {
                    Some(
                        file.finding(
                            HTML,
                            line,
                            format!("{} lets the request choose a URL.", shown()),
                            "Build the URL from a fixed path.",
                        )
                        .at_most(Severity::Warn),
                    )
                }
                _ if regex!(r"^t-attf?-on[a-z]+$").is_match(name)
                    && (value.contains("{{")
                        || value.contains("#{")
                        || value.contains(['%', '+']))
                    && !regex!(r"[._]id\s*\}").is_match(value) =>
                {
                    Some(
                        file.finding(
                            HTML,
                            line,
                            format!("{name} builds JavaScript from a value."),
                            "Put the value in a data- attribute, and read it from a script.",
                        )
                        .at_most(Severity::Warn),
                    )
                }
                "eval"
                    if let Some(found) =
                        regex!(r#"^\s*[(\[]\s*['"]([\w.]+)['"]\s*,\s*['"]([^'"]+)['"]"#)
                            .captures(value)
                            .filter(|_| node.tag() == "function") =>
                {
                    secrets::named(file, line, &found[1], &found[2])
                }
                "eval" if is_dangerous(value) => Some(file.finding(
                    EVAL,
                    line,
                    format!("{} reaches outside the loader.", shown()),
                    "Do this in a Python method.",
                )),
                _ => None,
            });
        }
        if node.tag() == "script"
            && node
                .get("type")
                .is_none_or(|kind| kind.contains("javascript") || kind == "module")
        {
            findings.extend(node.subtree().filter_map(|inner| in_script(file, inner)));
        }
        findings.extend(
            node.is_text()
                .then(|| secrets::by_form(file, node.line(), node.text().trim()))
                .flatten(),
        );
    }
    findings
}

fn in_script(file: &File, node: Element) -> Option<Finding> {
    let code = node
        .get("t-out")
        .or(node.get("t-esc"))
        .filter(|code| !regex!(r"json|[._]id$|^int\(|csrf_token|^0$").is_match(code))?;
    let finding = file.finding(
        HTML,
        node.line(),
        format!(
            "{} is written into a script, where HTML escaping does not protect it.",
            quote(code, 80)
        ),
        "Write t-out=\"json.dumps(value)\".",
    );
    Some(finding.at_most(if is_from_request(code) {
        Severity::Error
    } else {
        Severity::Warn
    }))
}
