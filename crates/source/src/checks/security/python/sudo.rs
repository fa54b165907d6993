//! What code does with superuser rights, and how much of that its caller decides.

use sdd_base::text::regex;

use super::access_rules::{MASS, ROUTE_SUDO, SUDO};
use super::call::Call;
use super::route::Route;
use super::run::{Frame, Run};
use super::traits;
use super::value::Value;
use crate::checks::Severity;

/// Checks that a `sudo()` has a comment that says why. In a route the other checks say more.
pub fn check_comment(run: &mut Run, frame: &Frame, call: &Call) {
    if call.name != "sudo" || run.route.is_some() || is_on_settings(frame, call) {
        return;
    }
    let file = frame.unit.file();
    let line = line_of_method(frame, call);
    let near_lines = [line, line - 1, frame.unit.line(call.node) - 1];
    let reason = regex!(r"(?i)#.*(justif|reason|bypass|acl|sudo)");
    if near_lines
        .iter()
        .any(|&near| near > 0 && reason.is_match(file.text.on_line(near)))
    {
        return;
    }
    let message = "sudo() skips all access checks, and no comment says why that is safe.";
    let hint = "Drop it, or add a comment: # sudo: <reason>.";
    run.findings.push(file.finding(SUDO, line, message, hint));
}

/// Whether it is called on one of the models that all code reads with `sudo`.
fn is_on_settings(frame: &Frame, call: &Call) -> bool {
    let settings = regex!(r"ir\.(config_parameter|sequence|model|default)");
    call.holder()
        .is_some_and(|holder| settings.is_match(frame.code(holder)))
}

/// Checks a call in which a route takes records with `sudo`, by the caller's `choice`.
pub fn check_choice(run: &mut Run, frame: &Frame, call: &Call, choice: Value) {
    let is_public = is_public_route(run);
    // A user's search is reported only if they give the whole domain, or the model.
    let is_search = matches!(call.name.as_str(), "search" | "search_read");
    if !is_public && is_search && !choice.is(traits::OPEN_KEYS) {
        return;
    }
    let who = if is_public {
        "Anyone"
    } else {
        "Any user, a portal user too,"
    };
    let message = format!(
        "{who} can choose records through `{}` of {}, and they are taken with sudo.",
        choice.source, run.entry
    );
    let hint = "Drop sudo, keep the search to the user's own records, or check an access token \
                with consteq.";
    let line = line_of_method(frame, call);
    let finding = frame.unit.file().finding(ROUTE_SUDO, line, message, hint);
    run.unless_checked.push(finding.at_most(Severity::Warn));
}

/// Checks a call that creates, changes or deletes records.
pub fn check_change(run: &mut Run, frame: &Frame, call: &Call) {
    let file = frame.unit.file();
    let line = line_of_method(frame, call);
    let is_public = is_public_route(run);
    let is_sudo = call.receiver.is(traits::SUDO);
    let values = call.any_given();
    let caller_chooses_fields =
        call.name != "unlink" && values.is(traits::OPEN_KEYS) && values.is_callers_text();

    if caller_chooses_fields && (is_sudo || is_public) && !is_in_override(run, frame) {
        let message = format!(
            "The caller of {} chooses which fields {}() sets, through `{}`.",
            run.entry, call.name, values.source
        );
        let hint = "Build the values from a fixed list of field names.";
        let severity = if is_sudo && run.route.is_some() {
            Severity::Error
        } else {
            Severity::Warn
        };
        run.findings
            .push(file.finding(MASS, line, message, hint).at_most(severity));
    } else if is_public && call.receiver.is(traits::PICKED) && call.name != "create" {
        let message = format!(
            "Anyone can {} records of their choice through {}, with sudo.",
            call.name, run.entry
        );
        let hint = "Require a login, or check an access token with consteq.";
        run.unless_checked
            .push(file.finding(ROUTE_SUDO, line, message, hint));
    }
}

/// An override of `create`, `write` or `copy` has to pass on whatever fields it is given.
fn is_in_override(run: &Run, frame: &Frame) -> bool {
    let takes_any_fields = |name: &str| matches!(name, "create" | "write" | "copy");
    takes_any_fields(&run.entry)
        || frame
            .function
            .is_some_and(|function| takes_any_fields(&function.definition.name))
}

fn is_public_route(run: &Run) -> bool {
    run.route.as_ref().is_some_and(Route::is_public)
}

/// Where the method's name stands, which in a long chain is not where the call starts.
fn line_of_method(frame: &Frame, call: &Call) -> u32 {
    match call.node.func.as_attribute_expr() {
        Some(method) => frame.unit.line(&method.attr),
        None => frame.unit.line(call.node),
    }
}
