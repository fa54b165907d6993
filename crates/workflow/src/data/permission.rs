//! Which changes are allowed at all, and which need the person's approval each time.

use std::collections::BTreeSet;

use odoo_client::{Call, Stage, Target};
use sdd_base::{refuse, text};

use super::action::Action;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::project::Config;

/// Models that govern access or run code, each with those whose names continue it.
const GOVERNING: [&str; 20] = [
    "res.users",
    "res.groups",
    "res.config",
    "ir.model",
    "ir.access",
    "ir.rule",
    "ir.config_parameter",
    "ir.actions.server",
    "ir.actions.todo",
    "ir.cron",
    "ir.module",
    "base.automation",
    "base.module",
    "base.import.module",
    "base_import.import",
    "change.password",
    "portal.wizard",
    "auth",
    "auth_totp",
    "ir.default",
];

/// Whether the model governs access or runs code, as `ir.model` and `ir.model.access` do.
pub fn governs_access(model: &str) -> bool {
    GOVERNING.iter().any(|name| {
        model
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}

/// Refuses a change to a model that is not in `executeAllowlist`.
pub fn require_allowed(config: &Config, model: &str) -> Result<()> {
    let allowlist = &config.execute_allowlist;
    if !allowlist.iter().any(|allowed| allowed == model) {
        refuse!(
            "This call changes {model}, which is not in executeAllowlist ({}). Nothing was sent. \
             Ask the person to add it, with odoo_config mode=set executeAllowlist=[...].",
            text::list(allowlist, 20)
        );
    }
    Ok(())
}

/// Why a call needs an approval of its own, if it does. `models` are all that it affects.
pub fn reason_to_ask(
    config: &Config,
    target: &Target,
    call: &Call,
    action: &Action,
    models: &BTreeSet<String>,
) -> Option<Phrase> {
    if target.stage() == Stage::Production {
        return Some(say!("reason.production"));
    }
    if let Some(model) = models.iter().find(|model| governs_access(model)) {
        return Some(say!("reason.governs_access", model));
    }
    if action.is_business_method() && config.limits_methods() && !is_listed(config, call) {
        return Some(say!("reason.method_not_listed"));
    }
    None
}

/// Whether the call's method is in `methodAllowlist`, as `model.method` or `model:method`.
pub fn is_listed(config: &Config, call: &Call) -> bool {
    let name = format!("{}.{}", call.model, call.method);
    let names_it = |entry: &String| entry.replace(':', ".") == name;
    config.method_allowlist.iter().any(names_it)
}
