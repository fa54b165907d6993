//! XML as markup: QWeb and Owl templates, and `eval` attributes.

use sdd_base::text::{quote, regex};

use super::file::File;
use super::secrets;
use super::sink_rules::HTML;
use crate::addons::data::Content;
use crate::addons::python;
use crate::addons::xml::Element;
use crate::checks::{Finding, Rule, Severity, rules};

rules! {
    /// `t-raw` writes its value into the page as HTML. If a user can put text into that value, they
    /// can run a script in the browser of whoever opens the page. `t-raw="0"`, the body of a
    /// `t-call`, is not reported.
    ///
    /// # Example
    ///
    /// ```xml
    /// <p t-raw="book.summary"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Write `t-out`, or `t-esc` up to Odoo 14. Make HTML that you trust a `Markup` in Python, and
    /// `t-out` leaves it as it is.
    ///
    /// ```xml
    /// <p t-out="book.summary"/>
    /// ```
    RAW = Warn "qweb-traw": "`t-raw`, which writes a value without escaping it.";

    /// An `eval` attribute is Python that Odoo evaluates while it loads the data, as the superuser.
    /// It is meant for plain values and `ref()`. One that imports, opens files or runs other code
    /// either fails there, or does work where no reviewer looks for it.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="value" eval="__import__('os').environ['CATALOG_URL']"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Do the work in a Python method, and call that from a `<function>` or a `post_init_hook`.
    EVAL = Warn "xml-eval-dangerous":
        "An `eval` attribute that reaches for `__import__`, `os`, `subprocess`, `eval` or `exec`.";
}

const DANGEROUS_NAMES: [&str; 6] = ["__import__", "os", "subprocess", "eval", "exec", "open"];
const MAX_QUOTED_CHARS: usize = 80;

pub fn scan(file: &File, content: &Content) -> Vec<Finding> {
    let Content::Xml(document) = content else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for node in document.root().subtree() {
        if !file.is_test {
            for written in node.attributes() {
                let attribute = Attribute {
                    file,
                    name: written.name,
                    value: written.value,
                    line: written.line,
                };
                findings.extend(attribute.check(node));
            }
        }
        if is_script(node) {
            for inner in node.subtree() {
                findings.extend(check_output_in_script(file, inner));
            }
        }
        if node.is_text() {
            findings.extend(secrets::by_form(file, node.line(), node.text().trim()));
        }
    }
    findings
}

struct Attribute<'a> {
    file: &'a File,
    name: &'a str,
    value: &'a str,
    line: u32,
}

impl Attribute<'_> {
    fn check(&self, element: Element) -> Option<Finding> {
        match self.name {
            "t-raw" => self.check_raw_output(),
            "t-out" | "t-value" | "t-esc" => self.check_markup(),
            "t-att-href" | "t-att-src" | "t-att-action" => self.check_url(),
            "eval" => self.check_eval(element),
            name if regex!(r"^t-attf?-on[a-z]+$").is_match(name) => self.check_event_handler(),
            _ => None,
        }
    }

    fn check_raw_output(&self) -> Option<Finding> {
        // `0` is the body of the `t-call`, which is already rendered.
        if self.value.trim() == "0" {
            return None;
        }
        if is_from_request(self.value) {
            return Some(self.finding(HTML, "writes the request's text as HTML", "Write t-out."));
        }
        let hint = "Write t-out (t-esc up to Odoo 14). Make trusted HTML a Markup in Python.";
        Some(self.finding(RAW, "is written without escaping", hint))
    }

    fn check_markup(&self) -> Option<Finding> {
        let markup_of_value = regex!(r#"\b[Mm]arkup\(\s*([^\s'"]|('[^']*'|"[^"]*")\s*[%+.])"#);
        if !markup_of_value.is_match(self.value) {
            return None;
        }
        let hint = "Output the value itself, or write Markup('<b>%s</b>') % value.";
        let finding = self.finding(HTML, "marks a value as safe HTML", hint);
        Some(finding.at_most(severity_of(self.value)))
    }

    fn check_url(&self) -> Option<Finding> {
        if !is_from_request(self.value) || !self.value.trim_start().starts_with("request.") {
            return None;
        }
        let hint = "Build the URL from a fixed path.";
        let finding = self.finding(HTML, "lets the request choose a URL", hint);
        Some(finding.at_most(Severity::Warn))
    }

    fn check_event_handler(&self) -> Option<Finding> {
        let code = self.value;
        let is_built = code.contains("{{") || code.contains("#{") || code.contains(['%', '+']);
        // An id is a number, which cannot hold code.
        if !is_built || regex!(r"[._]id\s*\}").is_match(code) {
            return None;
        }
        let message = format!("{} builds JavaScript from a value.", self.name);
        let hint = "Put the value in a data- attribute, and read it from a script.";
        let finding = self.file.finding(HTML, self.line, message, hint);
        Some(finding.at_most(Severity::Warn))
    }

    fn check_eval(&self, element: Element) -> Option<Finding> {
        // The arguments of a call such as `set_param`.
        let name_and_value = regex!(r#"^\s*[(\[]\s*['"]([\w.]+)['"]\s*,\s*['"]([^'"]+)['"]"#);
        if element.tag() == "function"
            && let Some(found) = name_and_value.captures(self.value)
        {
            return secrets::by_name(self.file, self.line, &found[1], &found[2]);
        }
        if !uses_dangerous_name(self.value) {
            return None;
        }
        Some(self.finding(
            EVAL,
            "reaches outside the loader",
            "Do this in a Python method.",
        ))
    }

    /// A finding that quotes the attribute, and then says what it `does`.
    fn finding(&self, rule: &Rule, does: &str, hint: &str) -> Finding {
        let message = format!(
            "{}={} {does}.",
            self.name,
            quote(self.value, MAX_QUOTED_CHARS)
        );
        self.file.finding(rule, self.line, message, hint)
    }
}

fn is_from_request(code: &str) -> bool {
    regex!(r"request\.(params|httprequest\.(args|form|values|cookies|headers|referrer))")
        .is_match(code)
}

/// How bad it is that the value of this code is not escaped.
fn severity_of(code: &str) -> Severity {
    if is_from_request(code) {
        Severity::Error
    } else {
        Severity::Warn
    }
}

fn uses_dangerous_name(code: &str) -> bool {
    // Most attributes fail this first test, which saves parsing them.
    if !regex!("__import__|os|subprocess|eval|exec|open").is_match(code) {
        return false;
    }
    let Ok(expr) = python::expression(code) else {
        return false;
    };
    let names = python::free_names(&expr);
    names.iter().any(|name| DANGEROUS_NAMES.contains(name))
}

fn is_script(node: Element) -> bool {
    let is_javascript = |kind: &str| kind.contains("javascript") || kind == "module";
    node.tag() == "script" && node.get("type").is_none_or(is_javascript)
}

fn check_output_in_script(file: &File, node: Element) -> Option<Finding> {
    let code = node.get("t-out").or(node.get("t-esc"))?;
    let is_harmless = regex!(r"json|[._]id$|^int\(|csrf_token|^0$").is_match(code);
    if is_harmless {
        return None;
    }
    let message = format!(
        "{} is written into a script, where HTML escaping does not protect it.",
        quote(code, MAX_QUOTED_CHARS)
    );
    let hint = "Write t-out=\"json.dumps(value)\".";
    let finding = file.finding(HTML, node.line(), message, hint);
    Some(finding.at_most(severity_of(code)))
}
