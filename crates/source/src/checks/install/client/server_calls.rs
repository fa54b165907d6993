//! The methods that a script calls on the server.

use crate::addons::client::ClientFile;
use crate::addons::client::js::{Script, ServerCall};
use crate::addons::{Lookup, Member};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// A script reaches a model's method by its name, with `orm.call`. The server refuses a name
    /// that starts with `_`, and one that the model lacks. A method without `@api.model` takes
    /// record ids as its first argument. In each case the user gets an error dialog.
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
    SERVER_CALL = Warn "js-server-call":
        "A script calls a method that is private, is missing, or needs more arguments.";
}

pub fn check_server_calls(check: &Check, file: &ClientFile, script: &Script) {
    // A test answers such calls by itself.
    if file.path_in_addon().starts_with("static/tests/") {
        return;
    }
    for call in &script.server_calls {
        check_call(check, call, At::new(file.path_in_addon(), call.method.line));
    }
}

fn check_call(check: &Check, call: &ServerCall, at: At) {
    let name = &*call.method.name;
    if name.starts_with('_') {
        let message = format!("`{name}` is private, so the browser cannot call it.");
        let hint = "Call a method whose name does not start with _.";
        return check.report(SERVER_CALL, at, message, hint);
    }
    // Any installed module may add to another module's model.
    let mut definitions = check.module.definitions.iter();
    let is_own = definitions.any(|one| *one.model == *call.model && !one.is_extension());
    if !is_own || !check.has_source_of("web") {
        return;
    }
    match check
        .model(&call.model)
        .and_then(|model| check.member(&model, name))
    {
        Lookup::Missing => {
            let message = format!("{} has no method `{name}`.", call.model);
            check.report(SERVER_CALL, at, message, "Define it, or correct the name.");
        }
        // Without a decorator, the first argument stands for `self`.
        Lookup::Found(Member::Method(method))
            if method.decorators.is_empty()
                && call.arguments.is_some_and(|given| given < method.needs) =>
        {
            let message = format!(
                "`{name}` takes the ids of its records first, so this call lacks an argument."
            );
            let hint = "Give a list of ids first, or put @api.model on the method.";
            check.report(SERVER_CALL, at, message, hint);
        }
        _ => {}
    }
}
