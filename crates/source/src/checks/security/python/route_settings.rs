//! Settings of a route that let too many call it.

use super::access_rules::{CSRF, NO_AUTH};
use super::route::{Auth, Route};
use super::run::Run;
use crate::checks::Finding;
use crate::checks::security::file::File;

/// Call it when the route's function has been followed, since what that does decides some of it.
pub fn check(run: &mut Run, file: &File) {
    let Some(route) = &run.route else { return };
    if route.auth == Auth::None {
        let message = "With auth='none' the route has no user and no access rights at all.";
        let hint = "Write auth='public' or auth='user', unless it must run without a database.";
        run.findings
            .push(file.finding(NO_AUTH, route.line, message, hint));
    }
    if let Some(line) = route.any_origin_line
        && route.auth == Auth::User
    {
        let message = "With cors='*' any site may call this route of logged-in users.";
        let hint = "Name the one origin that needs it.";
        run.findings
            .push(file.finding(NO_AUTH, line, message, hint));
    }
    if let Some(finding) = check_csrf(run, route, file) {
        run.findings.push(finding);
    }
}

fn check_csrf(run: &Run, route: &Route, file: &File) -> Option<Finding> {
    if !route.is_http || route.auth == Auth::Bearer {
        return None;
    }
    let has_session = route.auth == Auth::User;
    if let Some(line) = route.csrf_off_line
        && !takes_only_safe_methods(route)
        && (has_session || !run.has_checked_caller)
    {
        let message = "With csrf=False another site can send this request in a user's name.";
        let hint = "Remove it, and put csrf_token in the form. A webhook must check a signature.";
        return Some(file.finding(CSRF, line, message, hint));
    }
    let takes_only_get = matches!(route.methods.as_deref(), Some([method]) if method == "GET");
    if has_session && takes_only_get && run.has_written {
        let message = "This route changes records on a GET, which no CSRF token protects.";
        return Some(file.finding(CSRF, route.line, message, "Write methods=['POST']."));
    }
    None
}

/// Odoo asks for no CSRF token with these methods.
fn takes_only_safe_methods(route: &Route) -> bool {
    let Some(methods) = &route.methods else {
        return false;
    };
    methods
        .iter()
        .all(|method| matches!(method.as_str(), "GET" | "HEAD" | "OPTIONS"))
}
