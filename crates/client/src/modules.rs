//! `ir.module.module`.

use std::collections::BTreeSet;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Call, Client, Fault};

pub const MODEL: &str = "ir.module.module";
pub const INSTALL: &str = "button_immediate_install";
const OPERATION_TIMEOUT: Duration = Duration::from_secs(300);

/// An app such as Accounting brings dozens of modules.
pub const APP_TIMEOUT: Duration = Duration::from_secs(900);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Module {
    pub id: i64,
    pub name: String,
    pub state: String,
    /// The version in the database, or false.
    pub latest_version: Value,
}

impl Module {
    pub fn is_installed(&self) -> bool {
        self.state == "installed"
    }

    pub fn is_pending(&self) -> bool {
        self.state.starts_with("to ")
    }

    pub fn line(&self) -> String {
        let version = self
            .latest_version
            .as_str()
            .map(|version| format!(" (v{version})"))
            .unwrap_or_default();
        format!("{}: {}{version}", self.name, self.state)
    }
}

pub fn read(client: &Client, names: &[String]) -> Result<Vec<Module>, Fault> {
    client.fetch(
        &Call::search_read(
            MODEL,
            json!([["name", "in", names]]),
            &["name", "state", "latest_version"],
        )
        .kwarg("order", "name"),
    )
}

/// The modules that are not installed and that this one needs, directly or not.
pub fn missing_dependencies(client: &Client, name: &str) -> Result<Vec<String>, Fault> {
    let (mut missing, mut wave) = (Vec::new(), vec![name.to_owned()]);
    while !wave.is_empty() {
        let domain = json!([["module_id.name", "in", wave]]);
        let rows: Vec<Value> = client.fetch(&Call::search_read(
            "ir.module.module.dependency",
            domain,
            &["name", "state"],
        ))?;
        let names = rows
            .iter()
            .filter(|row| row["state"] != "installed")
            .filter_map(|row| row["name"].as_str());
        let new: BTreeSet<_> = names
            .map(str::to_owned)
            .filter(|name| !missing.contains(name))
            .collect();
        wave = new.into_iter().collect();
        missing.extend(wave.clone());
    }
    Ok(missing)
}

pub fn pending(client: &Client) -> Result<Vec<Module>, Fault> {
    let domain = json!([["state", "in", ["to install", "to upgrade", "to remove"]]]);
    client.fetch(&Call::search_read(
        MODEL,
        domain,
        &["name", "state", "latest_version"],
    ))
}

/// Puts modules whose operation is pending back as they were.
pub fn give_up(client: &Client, pending: &[Module]) -> Result<(), Fault> {
    if client.version()?.has_reset_state() {
        return client
            .call(&Call::new(MODEL, "button_reset_state"))
            .map(drop);
    }
    pending
        .iter()
        .try_for_each(|module| match module.state.as_str() {
            "to install" => press(client, "button_install_cancel", [module]),
            _ => press(client, "button_upgrade_cancel", [module]),
        })
}

pub fn all_names(client: &Client) -> Result<Vec<String>, Fault> {
    let rows: Vec<Value> = client.fetch(&Call::search_read(MODEL, json!([]), &["name"]))?;
    Ok(rows
        .iter()
        .filter_map(|row| row["name"].as_str())
        .map(str::to_owned)
        .collect())
}

/// Makes the server look for new module folders and changed dependencies.
pub fn update_list(client: &Client) -> Result<(), Fault> {
    client
        .call(&Call::new(MODEL, "update_list").within(OPERATION_TIMEOUT))
        .map(drop)
}

pub fn press<'m>(
    client: &Client,
    button: &str,
    modules: impl IntoIterator<Item = &'m Module>,
) -> Result<(), Fault> {
    let ids: Vec<_> = modules.into_iter().map(|module| module.id).collect();
    client
        .call(&Call::new(MODEL, button).on(&ids).within(OPERATION_TIMEOUT))
        .map(drop)
}
