//! What happens when Odoo imports the module.
//!
//! A fault in code that runs during the import stops the install. One inside a function fails only
//! when the function is called, so it is tolerated.

pub mod imports;
pub mod routes;
pub mod syntax;
pub mod undeclared_imports;
pub mod undefined_names;

use sdd_base::text::regex;

use super::check::{At, Check};
use super::{names, queries};
use crate::addons::Script;

pub fn check_python(check: &Check) {
    for script in &check.module.scripts {
        if let Some(broken) = &script.file.broken {
            syntax::report_broken(check, script, broken);
            if broken.is_refused {
                continue;
            }
        }
        imports::check_imports(check, script);
        undefined_names::check_undefined_names(check, script);
        imports::check_attributes(check, script);
        imports::check_calls_without_record(check, script);
        check_named_models(check, script);
        check_named_ids(check, script);
        syntax::check_new_syntax(check, script);
        routes::check_routes(check, script);
    }
}

/// The models in code such as `env["res.partner"]`.
fn check_named_models(check: &Check, script: &Script) {
    for used in &script.file.uses.models {
        if check.model(&used.name).is_missing() && !tests_for_model(script, &used.name) {
            let at = At::new(&script.path, used.line).tolerated();
            names::report_unknown_model(check, &used.name, at, "This code");
        }
    }
}

/// Whether the file has a test such as `"sale.order" in self.env`.
fn tests_for_model(script: &Script, model: &str) -> bool {
    let source = &script.file.text.content;
    let mut tests = regex!(r#"['"]([\w.]+)['"] (not )?in "#).captures_iter(source);
    let mut lookups = regex!(r#"env\.get\(['"]([\w.]+)"#).captures_iter(source);
    tests.any(|test| test[1] == *model) || lookups.any(|lookup| lookup[1] == *model)
}

/// The XML ids in code such as `env.ref("base.group_user")`.
fn check_named_ids(check: &Check, script: &Script) {
    for used in &script.file.uses.xml_ids {
        let id = &used.name;
        if id.contains('.') && queries::installed_or_demo_id(check, id).is_missing() {
            let at = At::new(&script.path, used.line).tolerated();
            names::report_unknown_id(check, id, at);
        }
    }
}
