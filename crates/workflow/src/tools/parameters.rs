//! Which operations each parameter is for. A parameter that is silently dropped leaves the caller
//! believing something that did not happen, so it is refused.

use sdd_base::{refuse, text};
use serde_json::Value;

use crate::error::Result;

/// What becomes of a parameter in an operation that it is not for.
#[derive(Clone, Copy, PartialEq)]
enum Elsewhere {
    Refused,
    /// It only describes or repeats something, and callers of the TypeScript plugin pass it with
    /// every call. The result says that it had no effect. docs/migrating.md lists these.
    Noted,
}

use Elsewhere::{Noted, Refused};

/// A tool's parameters that only some of its operations take, and those operations.
struct Restriction {
    tool: &'static str,
    parameters: &'static [&'static str],
    operations: &'static [&'static str],
    elsewhere: Elsewhere,
}

const fn only(
    tool: &'static str,
    parameters: &'static [&'static str],
    operations: &'static [&'static str],
    elsewhere: Elsewhere,
) -> Restriction {
    Restriction {
        tool,
        parameters,
        operations,
        elsewhere,
    }
}

/// `odoo_execute` has methods and no operations, so it checks its own, in `execute/check.rs`.
#[rustfmt::skip]
const RESTRICTIONS: &[Restriction] = &[
    only("odoo_setup", &["url", "db", "username"], &["interactive", "instance"], Refused),
    only("odoo_setup", &["scope"], &["interactive"], Refused),
    only("odoo_setup", &["decision"], &["autonomy"], Refused),
    only("odoo_setup", &["instance"], &["instance"], Refused),
    only("odoo_setup", &["name"], &["instance", "authorize", "revoke"], Refused),
    only("odoo_setup", &["hours"], &["authorize"], Refused),
    only("odoo_module", &["modules"], &["info", "install", "upgrade", "preview", "uninstall"],
        Refused),
    only("odoo_module", &["skip_checks", "rehearse"], &["install", "upgrade"], Refused),
    only("odoo_validate", &["spec_dir", "criteria"], &["check"], Refused),
    only("odoo_validate", &["odoo_version"], &["check", "port"], Refused),
    only("odoo_validate", &["offset"], &["check", "inspect"], Refused),
    only("odoo_validate", &["name", "with"], &["inspect"], Refused),
    only("odoo_tests", &["tags", "criteria", "rehearse"], &["run"], Refused),
    only("odoo_tests", &["timeout_seconds", "background"], &["run", "smoke"], Refused),
    only("odoo_tests", &["spec_id", "spec_dir"], &["plan", "scaffold"], Noted),
    only("odoo_docs", &["spec_id"], &["report"], Noted),
    only("odoo_i18n", &["langs"], &["status", "check"], Refused),
    only("odoo_functional", &["batch"], &["plan"], Refused),
    only("odoo_functional", &["decision", "resolution"], &["reconcile"], Refused),
    only("odoo_functional", &["undo"], &["compensate"], Refused),
    only("odoo_functional", &["server_version"], &["plan"], Noted),
    only("odoo_functional", &["scope"], &["approve", "rehearse", "apply", "inspect"], Noted),
    only("odoo_functional", &["batch_id"],
        &["approve", "rehearse", "apply", "inspect", "compensate"], Noted),
    only("odoo_import", &["sheet", "options"], &["prepare", "preview", "map"], Refused),
    only("odoo_import", &["columns"], &["map"], Refused),
    only("odoo_import", &["batch"], &["plan"], Refused),
    only("sdd_phase", &["licensed", "translations"], &["start", "clarify"], Noted),
    only("sdd_phase", &["mode"], &["start", "init", "clarify"], Noted),
    only("sdd_phase", &["detail"],
        &["start", "finish", "advance", "amend", "fail", "diagnose", "succeed", "waive", "note",
            "review"], Noted),
    only("sdd_phase", &["acceptance", "module_dir"], &["start"], Refused),
    only("sdd_phase", &["next_phase"], &["advance"], Refused),
    only("sdd_phase", &["checkpoint_id"], &["rollback"], Refused),
    only("sdd_phase", &["revoke", "max_records"], &["waive"], Refused),
    only("sdd_phase", &["kind"], &["note"], Refused),
    only("sdd_phase", &["changes"], &["amend"], Refused),
    only("sdd_checkpoint", &["label"], &["create"], Noted),
    only("sdd_checkpoint", &["spec_id"], &["create", "list"], Noted),
    only("sdd_checkpoint", &["dirs"], &["create", "restore", "diff"], Refused),
    only("sdd_checkpoint", &["checkpoint_id"], &["restore", "drop", "journal", "diff"], Refused),
    only("sdd_checkpoint", &["restore_data", "restore_files", "remove_created"], &["restore"],
        Refused),
    only("sdd_checkpoint", &["database"], &["create"], Refused),
    only("sdd_checkpoint", &["restore_database"], &["restore"], Refused),
    only("sdd_checkpoint", &["offset"], &["journal", "diff"], Refused),
];

/// The word that says what the call is to do, whichever key the tool has for it.
fn operation_of<'a>(tool: &str, arguments: &'a Value) -> Option<&'a str> {
    let keys = ["operation", "use", "mode"];
    let given = keys.into_iter().find_map(|key| arguments[key].as_str());
    given.or((tool == "odoo_validate").then_some("check"))
}

/// Some models fill every parameter, those that they do not mean with an empty value.
fn is_given(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_set) => *is_set,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(keys) => !keys.is_empty(),
    }
}

/// Refuses a parameter that the operation would drop. Gives a note for each that it may.
pub fn check(tool: &str, arguments: &Value) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    let Some(operation) = operation_of(tool, arguments) else {
        return Ok(notes);
    };
    for restriction in RESTRICTIONS {
        if restriction.tool != tool || restriction.operations.contains(&operation) {
            continue;
        }
        for name in restriction.parameters {
            if !is_given(&arguments[name]) {
                continue;
            }
            let takers = text::list(restriction.operations, 10);
            if restriction.elsewhere == Refused {
                refuse!(
                    "{operation} does not take {name}, which is for {takers}. Nothing was done."
                );
            }
            notes.push(format!(
                "{name} has no effect on {operation}. It is for {takers}."
            ));
        }
    }
    Ok(notes)
}
