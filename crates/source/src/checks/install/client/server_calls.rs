//! The methods that a script calls on the server.

use crate::addons::client::ClientFile;
use crate::addons::client::js::Script;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// A script reaches a model's method by its name, with `orm.call`. The server refuses a name
    /// that starts with `_`, and one that the model lacks. The user gets an error dialog.
    ///
    /// # Example
    ///
    /// ```js
    /// await this.orm.call("library.book", "_count_loans", []);
    /// ```
    ///
    /// # Fix
    ///
    /// Call a public method, which checks what the user may do.
    SERVER_CALL = Warn "js-server-call": "A script calls a method that is private or does not exist.";
}

pub fn check_server_calls(check: &Check, file: &ClientFile, script: &Script) {
    // A test answers such calls by itself.
    if file.path_in_addon().starts_with("static/tests/") {
        return;
    }
    for (model, method) in &script.server_calls {
        let at = At::new(file.path_in_addon(), method.line);
        let name = &*method.name;
        if name.starts_with('_') {
            let message = format!("`{name}` is private, so the browser cannot call it.");
            check.report(
                SERVER_CALL,
                at,
                message,
                "Call a method whose name does not start with _.",
            );
        } else if check
            .module
            .definitions
            .iter()
            .any(|one| *one.model == **model && !one.is_extension())
            && let Some(found) = check.model(model).found()
            && check.has_source_of("web")
            && check.member(&found, name).is_missing()
        {
            let message = format!("{model} has no method `{name}`.");
            check.report(SERVER_CALL, at, message, "Define it, or correct the name.");
        }
    }
}
