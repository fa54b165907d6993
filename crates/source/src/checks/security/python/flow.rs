//! A value that reaches a sink, and the finding that this makes.

use ruff_python_ast::Expr;
use sdd_base::text::clip;

use super::harm::{self, Harms};
use super::run::{Frame, Run};
use super::value::{Origin, Value};
use crate::checks::security::sink_rules::{CODE, HTML, PATH, REDIRECT, REQUEST, SQL};
use crate::checks::{Rule, Severity};

const MAX_SOURCE_CHARS: usize = 60;

/// A kind of place at which a value does harm.
#[derive(Clone, Copy)]
pub enum Sink {
    Query,
    Code,
    Shell,
    Html,
    File,
    Redirect,
    Request,
}

impl Sink {
    fn rule(self) -> &'static Rule {
        match self {
            Self::Query => SQL,
            Self::Code | Self::Shell => CODE,
            Self::Html => HTML,
            Self::File => PATH,
            Self::Redirect => REDIRECT,
            Self::Request => REQUEST,
        }
    }

    fn harm(self) -> Harms {
        match self {
            Self::Query => harm::SQL,
            Self::Code => harm::CODE,
            Self::Shell => harm::SHELL,
            Self::Html => harm::HTML,
            Self::File => harm::PATH,
            Self::Redirect | Self::Request => harm::URL,
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Query => {
                "Pass values as parameters: cr.execute(\"… = %s\", [value]). Take a column or an \
                 order from a fixed list."
            }
            Self::Code => {
                "Read data with json.loads or ast.literal_eval, and choose behaviour from a fixed \
                 table."
            }
            Self::Shell => "Pass a list of arguments, with a fixed program and without shell=True.",
            Self::Html => {
                "Write Markup(\"<b>%s</b>\") % value, which escapes it, or render a QWeb template."
            }
            Self::File => {
                "Open it with odoo.tools.file_open, keep only os.path.basename, or use an \
                 attachment."
            }
            Self::Redirect => "Use request.redirect, which stays on this site unless local=False.",
            Self::Request => "Keep the scheme and host fixed, or check the host against a list.",
        }
    }
}

/// A value at a sink, with the origins that are worth a finding there.
///
/// A new flow is an ERROR if the caller sets the value, and is not reported otherwise.
/// [`Flow::warn_from`] and [`Flow::error_from`] widen that.
pub struct Flow<'a> {
    value: Value<'a>,
    sink: Sink,
    /// How the message names the sink.
    place: String,
    least_reported: Origin,
    least_error: Origin,
}

impl<'a> Flow<'a> {
    pub fn new(value: Value<'a>, sink: Sink, place: impl Into<String>) -> Self {
        Self {
            value,
            sink,
            place: place.into(),
            least_reported: Origin::Caller,
            least_error: Origin::Caller,
        }
    }

    /// Also reports a value of this origin, or of a worse one.
    pub fn warn_from(self, origin: Origin) -> Self {
        Self {
            least_reported: origin,
            ..self
        }
    }

    /// Of the values that are reported, one of this origin, or of a worse one, is an ERROR.
    pub fn error_from(self, origin: Origin) -> Self {
        Self {
            least_error: origin,
            ..self
        }
    }

    /// Adds a finding at `node`, if the value can do harm at the sink.
    pub fn check(self, run: &mut Run, frame: &Frame, node: &Expr) {
        let Some(origin) = self.value.origin(self.sink.harm()) else {
            return;
        };
        if origin < self.least_reported {
            return;
        }
        let source = clip(self.value.source, MAX_SOURCE_CHARS);
        let subject = match origin {
            Origin::Caller => format!("`{source}`, which the caller of {} sets,", run.entry),
            Origin::Stored => format!("`{source}`, which users fill,"),
            Origin::Unknown => format!("The argument `{source}` of {}", run.entry),
        };
        let message = format!("{subject} reaches {} unchecked.", self.place);
        let severity = if origin >= self.least_error {
            Severity::Error
        } else {
            Severity::Warn
        };
        let finding = frame
            .unit
            .finding(self.sink.rule(), node, &message, self.sink.hint());
        run.findings.push(finding.at_most(severity));
    }
}
