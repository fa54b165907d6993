//! `ir.module.module`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Call, Client, Fault};

const MODEL: &str = "ir.module.module";
const OPERATION_TIMEOUT: Duration = Duration::from_secs(300);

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

    pub fn line(&self) -> String {
        let version = self.latest_version.as_str().map(|version| format!(" (v{version})")).unwrap_or_default();
        format!("{}: {}{version}", self.name, self.state)
    }
}

pub fn read(client: &Client, names: &[String]) -> Result<Vec<Module>, Fault> {
    client.fetch(
        &Call::search_read(MODEL, json!([["name", "in", names]]), &["name", "state", "latest_version"])
            .kwarg("order", "name"),
    )
}

pub fn all_names(client: &Client) -> Result<Vec<String>, Fault> {
    let rows: Vec<Value> = client.fetch(&Call::search_read(MODEL, json!([]), &["name"]))?;
    Ok(rows.iter().filter_map(|row| row["name"].as_str()).map(str::to_owned).collect())
}

/// Makes the server look for new module folders and changed dependencies.
pub fn update_list(client: &Client) -> Result<(), Fault> {
    client.call(&Call::new(MODEL, "update_list").within(OPERATION_TIMEOUT)).map(drop)
}

pub fn press(client: &Client, button: &str, modules: &[Module]) -> Result<(), Fault> {
    let ids: Vec<_> = modules.iter().map(|module| module.id).collect();
    client.call(&Call::new(MODEL, button).on(&ids).within(OPERATION_TIMEOUT)).map(drop)
}
