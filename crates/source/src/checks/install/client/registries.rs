//! The services and other registry entries that a script needs.

use odoo_facts::changes::FORMER_SERVICES;
use sdd_base::text::{did_you_mean, quote};

use crate::addons::client::js::Script;
use crate::addons::client::{Client, OwnFile};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// `useService` throws for a service that no script has registered, and a service never starts
    /// if one of its `dependencies` is missing. `get` on a registry throws for a key that nothing
    /// has added, unless it is given a default.
    ///
    /// There is no finding if the file first asks whether the entry exists, or if some script adds
    /// keys that it computes to that registry.
    ///
    /// # Example
    ///
    /// On Odoo 18 and later:
    ///
    /// ```js
    /// this.rpc = useService("rpc");
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the name, or depend on the module that registers it. Here, the service has become a
    /// function: import `rpc` from `@web/core/network/rpc`.
    ENTRY = Warn "js-registry":
        "A service or a registry entry that is used, and that nothing adds.";
}

pub fn check_needed_entries(check: &Check, client: &Client, own: &OwnFile, script: &Script) {
    if own.live_bundles().next().is_none() {
        return;
    }
    for entry in &script.needed {
        let category = &*entry.category;
        let key = &*entry.key.name;
        // A file that many pages load may use the entry on only one of them.
        if !client.lacks(|server| server.registries().entry(category, key)) {
            continue;
        }
        let quoted = quote(key, 80);
        let message = match category {
            "services" => format!("No script registers the service {quoted}."),
            _ => format!("No script adds {quoted} to the registry `{category}`."),
        };
        let at = At::new(own.file.path_in_addon(), entry.key.line);
        check.report(ENTRY, at, message, hint_for(client, category, key));
    }
}

/// The way forward for a key that a registry lacks.
pub fn hint_for(client: &Client, category: &str, key: &str) -> String {
    for (service, versions, advice) in FORMER_SERVICES {
        if category == "services" && key == service && versions.has(client.disk.library.version) {
            return advice.to_owned();
        }
    }
    let guess = did_you_mean(key, client.declared.registries().keys(category));
    format!(
        "Correct the name, list the script that registers it in `assets`, or add its module to \
         `depends`.{guess}"
    )
}
