//! The arguments of `@route`.

use odoo_facts::changes;

use crate::addons::Script;
use crate::addons::python::{Decorator, Literal};
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::{has_unread_modules, is_in_any_script};
use crate::checks::rules;

rules! {
    /// From version 16 on, Odoo checks the `type` of a route when it imports the controller. It
    /// knows `http` and `json`, and from 19 on also `jsonrpc` and `json2`. Where another addon may
    /// add a type of its own, an unknown type is a warning. Odoo 20 is reported to need
    /// `bearer_scope` on a route with `auth="bearer"`, which is a warning too.
    ///
    /// # Example
    ///
    /// ```python
    /// class Library(http.Controller):
    ///     @http.route("/library/books", type="rest", auth="user")
    ///     def books(self):
    ///         return []
    /// ```
    ///
    /// # Fix
    ///
    /// Write `type="http"`, or for JSON `type="jsonrpc"` (before Odoo 19, `type="json"`).
    ROUTE = Error "route": "Arguments of `@route` that this version does not take.";
}

pub fn check_routes(check: &Check, script: &Script) {
    let classes = &script.file.classes;
    let methods = classes.iter().flat_map(|class| class.methods.values());
    for route in methods.filter_map(|method| method.decorator("route")) {
        let at = At::new(&script.path, route.line);
        check_bearer_scope(check, route, at);
        check_type(check, route, at);
    }
}

fn keyword<'d>(route: &'d Decorator, name: &str) -> Option<&'d Literal> {
    let (_, value) = route.keywords.iter().find(|(own, _)| **own == *name)?;
    Some(value)
}

fn check_bearer_scope(check: &Check, route: &Decorator, at: At) {
    if keyword(route, "auth").and_then(Literal::text) == Some("bearer")
        && keyword(route, "bearer_scope").is_none()
        && changes::BEARER_SCOPE.has(check.version)
    {
        let message = "A route with auth='bearer' needs `bearer_scope`.";
        let hint = "Add bearer_scope with the scope of the keys that may call it.";
        let at = check.by_version(changes::BEARER_SCOPE, at);
        check.report(ROUTE, at, message, hint);
    }
}

fn check_type(check: &Check, route: &Decorator, at: At) {
    let Some(kind) = keyword(route, "type").and_then(Literal::text) else {
        return;
    };
    let has_jsonrpc = changes::JSONRPC_ROUTES.has(check.version);
    match kind {
        "http" | "json" => return,
        "jsonrpc" | "json2" if has_jsonrpc => return,
        _ => {}
    }
    // An addon can add a type of its own.
    let may_be_added = has_unread_modules(check) || is_in_any_script(check, "routing_type");
    let at = if may_be_added {
        at.tolerated()
    } else {
        check.refused_in(changes::ROUTE_TYPES_ARE_CHECKED, at)
    };
    let message = format!("Odoo {} has no route type \"{kind}\".", check.version);
    let json = if has_jsonrpc { "jsonrpc" } else { "json" };
    check.report(ROUTE, at, message, format!("Write \"http\" or \"{json}\"."));
}
