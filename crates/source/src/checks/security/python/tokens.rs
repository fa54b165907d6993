//! Tokens that can be guessed, or that are checked badly.

use ruff_python_ast::{Expr, ExprBoolOp};
use sdd_base::text::regex;

use super::harm;
use super::run::{Frame, Run};
use super::syntax::name_of;
use super::value::{Origin, Value};
use crate::addons::python::last_name;
use crate::checks::security::secrets::is_secret_name;
use crate::checks::security::sink_rules::{RANDOM, TOKEN};

/// Checks a value that is given to a name.
pub fn check_guessable(run: &mut Run, frame: &Frame, name: &str, value: Value) {
    let Some(line) = value.guessable_at else {
        return;
    };
    let one_time_code = regex!(concat!(
        r"(^|_)(otp|nonce|pin|salt",
        r"|(access|reset|verification|confirmation|login|security|auth)_code)$",
    ));
    if is_secret_name(name) || one_time_code.is_match(name) {
        let message = format!("`{name}` is made by a generator that can be predicted.");
        let hint = "Use secrets.token_urlsafe() or uuid.uuid4().";
        run.findings
            .push(frame.unit.file().finding(RANDOM, line, message, hint));
    }
}

/// `token and not consteq(token, secret)` refuses a wrong token, and lets a missing one through.
pub fn check_optional(run: &mut Run, frame: &Frame, test: &ExprBoolOp) {
    let [Expr::Name(token), Expr::UnaryOp(not)] = &test.values[..] else {
        return;
    };
    let name = token.id.as_str();
    let is_from_caller = || {
        frame
            .variables
            .get(name)
            .is_some_and(|value| value.is_callers_text())
    };
    if test.op.is_and() && is_from_caller() && is_safe_comparison_of(name, &not.operand) {
        let message = format!("A request without `{name}` skips this check.");
        let hint = "Write: if not token or not consteq(…).";
        run.findings
            .push(frame.unit.finding(TOKEN, token, &message, hint));
    }
}

fn is_safe_comparison_of(name: &str, expr: &Expr) -> bool {
    let Expr::Call(call) = expr else {
        return false;
    };
    matches!(last_name(&call.func), "consteq" | "compare_digest")
        && call
            .arguments
            .args
            .iter()
            .any(|side| last_name(side) == name)
}

/// Checks the two sides of `==` or `!=`.
pub fn check_comparison(run: &mut Run, frame: &Frame, sides: [&Expr; 2], values: [Value; 2]) {
    let is_given = |value: &Value| {
        matches!(
            value.origin(harm::SQL),
            Some(Origin::Caller | Origin::Unknown)
        )
    };
    let compares_given_token = values.iter().any(is_given)
        && !sides.iter().any(|side| side.is_literal_expr())
        && sides.iter().any(|side| holds_token(frame, side));
    if !compares_given_token {
        return;
    }
    // It is a weak check, but it is one.
    run.has_checked_caller = true;
    let message =
        "A secret is compared with == or !=, whose timing tells how much of it was right.";
    let hint = "Use odoo.tools.consteq, and refuse an empty token.";
    run.findings
        .push(frame.unit.finding(TOKEN, sides[0], message, hint));
}

/// Whether the expression, or what was assigned to it, is named like a token.
fn holds_token(frame: &Frame, expr: &Expr) -> bool {
    let assigned = frame.assigned.get(frame.code(expr));
    is_named_like_token(expr) || assigned.is_some_and(|source| is_named_like_token(source))
}

fn is_named_like_token(expr: &Expr) -> bool {
    let name = match expr {
        // As in `headers.get("X-Signature")`, or in `mac.hexdigest()`.
        Expr::Call(call) => call
            .arguments
            .args
            .first()
            .map_or(last_name(&call.func), name_of),
        _ => name_of(expr),
    };
    is_secret_name(name) || regex!(r"(?i)(signature|hmac|digest|(^|_)sig|otp)$").is_match(name)
}
