//! Odoo's languages, and its wizards that activate one and export a module's terms.

use std::time::Duration;

use base64::Engine;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Call, Client, Fault};

/// Activating a language loads its terms of every installed module.
const TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Deserialize)]
pub struct Language {
    id: i64,
    pub code: String,
    pub iso_code: Value,
    pub active: bool,
}

pub fn all(client: &Client) -> Result<Vec<Language>, Fault> {
    client.fetch(&Call::search_read(
        "res.lang",
        json!([["active", "in", [true, false]]]),
        &["code", "iso_code", "active"],
    ))
}

fn wizard(client: &Client, model: &str, values: Value, button: &str) -> Result<Vec<i64>, Fault> {
    let ids: Vec<i64> =
        client.fetch(&Call::new(model, "create").arg("vals_list", json!([values])))?;
    client
        .call(&Call::new(model, button).on(&ids).within(TIMEOUT))
        .map(|_| ids)
}

/// Translations that the database has already stay as they are.
pub fn activate(client: &Client, language: &Language) -> Result<(), Fault> {
    let values = match client.version()?.has_translation_table() {
        true => json!({ "lang": language.code, "overwrite": false }),
        false => json!({ "lang_ids": [[6, 0, [language.id]]], "overwrite": false }),
    };
    wizard(client, "base.language.install", values, "lang_install").map(drop)
}

/// The PO file of a module, or without a language its template. It is empty for a module that has no terms.
pub fn export(client: &Client, module: i64, language: Option<&str>) -> Result<Vec<u8>, Fault> {
    const MODEL: &str = "base.language.export";
    let values = json!({ "lang": language.unwrap_or("__new__"), "format": "po", "modules": [[6, 0, [module]]] });
    let ids = wizard(client, MODEL, values, "act_getfile")?;
    let rows: Vec<Value> = client.fetch(&Call::search_read(
        MODEL,
        json!([["id", "in", ids]]),
        &["data"],
    ))?;
    let data = rows
        .first()
        .map(|row| row["data"].as_str().unwrap_or_default().replace('\n', ""));
    data.and_then(|data| base64::engine::general_purpose::STANDARD.decode(data).ok())
        .ok_or_else(|| Fault::NotRun("Odoo's export wizard gave no file.".to_owned()))
}
