//! The server's list of modules, `ir.module.module`, and its buttons.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use schemars::JsonSchema;
use sdd_base::text;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::answers;
use crate::call::Call;
use crate::client::Client;
use crate::fault::{Failure, Fault};

pub const MODEL: &str = "ir.module.module";
pub const INSTALL: &str = "button_immediate_install";
const FIELDS: [&str; 3] = ["name", "state", "latest_version"];
const OPERATION_TIMEOUT: Duration = Duration::from_secs(300);
const TRIES_WHILE_BUSY: u32 = 10;
const PAUSE_WHILE_BUSY: Duration = Duration::from_secs(1);

/// An app such as Accounting brings dozens of modules.
pub const APP_TIMEOUT: Duration = Duration::from_secs(900);

// A module as the server lists it. Doc comments here are part of a tool's schema.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Module {
    pub id: i64,
    pub name: String,
    #[schemars(with = "String")]
    pub state: State,
    /// The version in the database, or false.
    pub latest_version: Value,
}

/// Where a module stands in one database. It is shown and serialized as Odoo's own word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// Its manifest forbids the installation, or its folder is gone.
    Uninstallable,
    Uninstalled,
    Installed,
    #[serde(rename = "to install")]
    ToInstall,
    #[serde(rename = "to upgrade")]
    ToUpgrade,
    #[serde(rename = "to remove")]
    ToRemove,
    /// A state that an addon has added.
    #[serde(untagged)]
    Other(String),
}

/// The states of a module whose operation was asked for and has not ended.
const PENDING: [State; 3] = [State::ToInstall, State::ToUpgrade, State::ToRemove];

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::word(self))
    }
}

impl Module {
    pub fn is_installed(&self) -> bool {
        self.state == State::Installed
    }

    pub fn is_pending(&self) -> bool {
        PENDING.contains(&self.state)
    }

    /// Whether it is neither installed nor on its way in or out.
    pub fn is_absent(&self) -> bool {
        matches!(self.state, State::Uninstalled | State::Uninstallable)
    }

    /// Its name, state and version, for a report.
    pub fn line(&self) -> String {
        let Self { name, state, .. } = self;
        match self.latest_version.as_str() {
            Some(version) => format!("{name}: {state} (v{version})"),
            None => format!("{name}: {state}"),
        }
    }
}

/// Those of the named modules that the server knows, by name.
pub fn read(client: &Client, names: &[String]) -> Result<Vec<Module>, Fault> {
    let domain = json!([["name", "in", names]]);
    client.fetch(&Call::search_read(MODEL, domain, &FIELDS).kwarg("order", "name"))
}

pub fn pending(client: &Client) -> Result<Vec<Module>, Fault> {
    let domain = json!([["state", "in", PENDING]]);
    client.fetch(&Call::search_read(MODEL, domain, &FIELDS))
}

pub fn all_names(client: &Client) -> Result<Vec<String>, Fault> {
    let rows: Vec<Value> = client.fetch(&Call::search_read(MODEL, json!([]), &["name"]))?;
    Ok(answers::texts(&rows, "name").map(str::to_owned).collect())
}

/// The modules that are not installed and that this one needs, directly or not.
pub fn missing_dependencies(client: &Client, name: &str) -> Result<Vec<String>, Fault> {
    let mut missing = Vec::new();
    let mut to_ask = vec![name.to_owned()];
    while !to_ask.is_empty() {
        let needed = missing_direct_dependencies(client, &to_ask)?;
        to_ask = needed
            .into_iter()
            .filter(|name| !missing.contains(name))
            .collect();
        missing.extend_from_slice(&to_ask);
    }
    Ok(missing)
}

fn missing_direct_dependencies(
    client: &Client,
    names: &[String],
) -> Result<BTreeSet<String>, Fault> {
    let domain = json!([["module_id.name", "in", names]]);
    let call = Call::search_read("ir.module.module.dependency", domain, &["name", "state"]);
    let mut rows: Vec<Value> = client.fetch(&call)?;
    let installed = json!(State::Installed);
    rows.retain(|row| row["state"] != installed);
    Ok(answers::texts(&rows, "name").map(str::to_owned).collect())
}

/// The installed modules that depend on these, directly or not. Odoo upgrades them too, and
/// uninstalls them too.
pub fn dependants(client: &Client, names: &[String]) -> Result<Vec<Module>, Fault> {
    let mut known = names.to_vec();
    let mut found = Vec::new();
    loop {
        let domain = json!([
            ["dependencies_id.name", "in", known],
            ["state", "in", [State::Installed, State::ToUpgrade]]
        ]);
        let mut next: Vec<Module> = client.fetch(&Call::search_read(MODEL, domain, &FIELDS))?;
        next.retain(|module| !known.contains(&module.name));
        if next.is_empty() {
            return Ok(found);
        }
        known.extend(next.iter().map(|module| module.name.clone()));
        found.extend(next);
    }
}

/// Puts modules whose operation is pending back as they were.
pub fn give_up(client: &Client, pending: &[Module]) -> Result<(), Fault> {
    if client.version()?.has_reset_state() {
        return client.perform(&Call::new(MODEL, "button_reset_state"));
    }
    for module in pending {
        let button = match module.state {
            State::ToInstall => "button_install_cancel",
            _ => "button_upgrade_cancel",
        };
        press(client, button, [module])?;
    }
    Ok(())
}

/// Makes the server look for new module folders and changed dependencies.
pub fn update_list(client: &Client) -> Result<(), Fault> {
    client.perform(&Call::new(MODEL, "update_list").within(OPERATION_TIMEOUT))
}

/// Calls one of the buttons of the Apps page on all these modules at once.
pub fn press<'m>(
    client: &Client,
    button: &str,
    modules: impl IntoIterator<Item = &'m Module>,
) -> Result<(), Fault> {
    let ids: Vec<_> = modules.into_iter().map(|module| module.id).collect();
    let call = Call::new(MODEL, button).on(&ids).within(OPERATION_TIMEOUT);
    when_not_busy(client, || client.perform(&call))
}

/// Tries a module operation again while a scheduled action, or another module operation, keeps Odoo
/// from starting it.
pub fn when_not_busy<T>(client: &Client, send: impl Fn() -> Result<T, Fault>) -> Result<T, Fault> {
    for _ in 1..TRIES_WHILE_BUSY {
        match send() {
            Err(fault) if fault.is_busy_with_modules() && !client.is_cancelled() => {
                std::thread::sleep(PAUSE_WHILE_BUSY);
            }
            answer => return answer,
        }
    }
    send()
}

/// For a fault that [is busy with modules](Fault::is_busy_with_modules).
pub fn explain_busy(fault: Fault) -> Failure {
    let words = format!(
        "BUSY: Odoo did not start the operation, because a scheduled action or another module \
         operation is running. This says nothing about the module. Wait a minute, and try again. \
         Odoo says: {}",
        text::one_line(&fault.to_string())
    );
    fault.explained(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_keeps_the_word_that_odoo_gave() {
        for word in ["installed", "uninstallable", "to upgrade", "frozen"] {
            let state: State = serde_json::from_value(json!(word)).unwrap();
            assert_eq!(state.to_string(), word);
            assert_eq!(matches!(state, State::Other(_)), word == "frozen");
        }
    }
}
