//! What came of an install or upgrade: the result for the model, and the evidence for the spec.
//!
//! `web/cards/InstallFailure.jsx` reads the text of a failure.

use odoo_client::{Exception, ExceptionKind, modules};
use sdd_base::text;

use super::decision::{Facts, Plan};
use super::request::Request;
use super::running::Running;
use super::send::Answer;
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::evidence::freshness::Code;
use crate::tools::module::types::{Operation, Output};
use crate::tools::module::warnings;
use crate::tools::module::{own, server};

/// How an operation ended that Odoo has answered.
#[derive(Clone, Copy)]
enum Verdict<'a> {
    Succeeded,
    Raised(&'a Exception),
    /// Odoo raised nothing, but a module is not installed.
    NotInstalled,
    /// Odoo reports success, but it runs other code than the project's.
    StaleCode,
}

impl<'a> Verdict<'a> {
    fn of(answer: &'a Answer, code: Code) -> Self {
        match &answer.exception {
            Some(exception) => Self::Raised(exception),
            None if !answer.is_loaded => Self::NotInstalled,
            None if code == Code::Stale => Self::StaleCode,
            None => Self::Succeeded,
        }
    }

    /// Whether it says anything about the project's code. A missing right does not, and nor does
    /// another transaction that was in the way.
    fn is_evidence(self) -> bool {
        match self {
            Self::Succeeded | Self::NotInstalled => true,
            Self::Raised(exception) => {
                exception.kind() != ExceptionKind::AccessError && !exception.is_conflict()
            }
            Self::StaleCode => false,
        }
    }

    fn headline(self, request: &Request) -> String {
        let operation = text::word(request.operation);
        match self {
            Self::Succeeded => format!("{operation} OK"),
            Self::Raised(exception) => {
                own::explain(request.cx, exception, &request.names, &request.watched)
            }
            Self::NotInstalled => format!(
                "{operation} FAILED: Odoo raised nothing, but did not end with every module \
                 installed. Its log has the cause."
            ),
            Self::StaleCode => format!(
                "STALE CODE: Odoo reports no error, but it does not run the project's code, so \
                 the {operation} does not count."
            ),
        }
    }
}

pub fn not_deployed(facts: &Facts) -> Output {
    let text = format!("The {} was not sent.", text::word(facts.operation));
    let mut output = Output::failure(facts.operation, text);
    Running::from_lags(&facts.lags).add_to(&mut output);
    output
}

pub fn indeterminate(operation: Operation, why: &str) -> Output {
    let text = format!(
        "INDETERMINATE: the outcome of the {} is unknown. {why} It may have run, or still be \
         running. Do not send it again: look first, with operation=info. Odoo ends a request \
         that takes longer than its limit_time_real, 120 seconds by default. If that is the cause, \
         ask the person to raise it.",
        text::word(operation)
    );
    Output {
        indeterminate: Some(true),
        ..Output::failure(operation, text)
    }
}

/// Finds out which code the server runs now, and records the claim's evidence.
pub fn answered(request: &Request, plan: &Plan, answer: Answer, claim: Option<Claim>) -> Output {
    let is_just_loaded =
        |row: &&modules::Module| answer.is_loaded && plan.to_send.contains(&row.name);
    let loaded: Vec<_> = answer.rows.iter().filter(is_just_loaded).collect();
    let mut running = Running::find_out(request, &loaded);
    if plan.restarts() && answer.exception.is_some() {
        let line = "The server was NOT restarted, and goes on running the old code. Fix this, and \
                    try again.";
        running.lines = vec![line.to_owned()];
    }
    let verdict = Verdict::of(&answer, running.code);
    let success = matches!(verdict, Verdict::Succeeded);

    let mut lines = vec![verdict.headline(request)];
    lines.extend(state_lines(request, plan, &answer));
    if let Some(claim) = claim {
        if verdict.is_evidence() && !plan.to_send.is_empty() {
            lines.push(claim.record_outcome(request.cx, Some(request.client), success.into()));
        } else {
            lines.push("No evidence was recorded.".to_owned());
        }
    }

    lines.extend(warnings::lines(
        request.cx,
        &answer.warnings,
        &request.watched,
    ));

    let mut output = Output {
        success,
        modules: answer.rows,
        traceback: answer.exception.map(|exception| exception.traceback),
        ..Output::failure(request.operation, lines.join("\n"))
    };
    if !request.own.is_empty() {
        running.add_to(&mut output);
    }
    output
}

/// The state in which the modules and the server are left.
fn state_lines(request: &Request, plan: &Plan, answer: &Answer) -> Vec<String> {
    let mut lines: Vec<_> = answer.rows.iter().map(modules::Module::line).collect();
    if !plan.already_installed.is_empty() {
        lines.push(format!(
            "Installed already, so nothing was loaded: {}. To load changed files, use \
             operation=upgrade.",
            text::list(&plan.already_installed, 20)
        ));
    }
    if plan.restarts() && answer.exception.is_none() {
        lines.push("The server was restarted, for the changed Python or manifest.".to_owned());
    }
    if !answer.is_loaded {
        let pending = modules::pending(request.client).unwrap_or_default();
        lines.extend(server::stuck_notice(&pending));
    }
    lines
}
