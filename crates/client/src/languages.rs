//! Odoo's languages, and its wizards that activate one and export a module's terms.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::binary;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::command::Command;
use crate::fault::Fault;

pub const MODEL: &str = "res.lang";
const INSTALL_WIZARD: &str = "base.language.install";
const EXPORT_WIZARD: &str = "base.language.export";
/// What the export wizard takes in place of a language to give a template.
const TEMPLATE: &str = "__new__";
/// Activating a language loads its terms of every installed module.
const TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Deserialize)]
pub struct Language {
    pub id: i64,
    pub code: String,
    /// The name of its PO files, or false.
    pub iso_code: Value,
    pub active: bool,
}

/// Every language that the server knows, active or not.
pub fn all(client: &Client) -> Result<Vec<Language>, Fault> {
    let domain = json!([["active", "in", [true, false]]]);
    client.fetch(&Call::search_read(
        MODEL,
        domain,
        &["code", "iso_code", "active"],
    ))
}

/// The context that asks for texts in a language such as `es`. It is empty if the instance has no
/// such language, or does not tell.
pub fn context_for(client: &Client, code: &str) -> Object {
    let mut active = all(client).unwrap_or_default();
    active.retain(|language| language.active && language.code.split('_').next() == Some(code));
    let first = active.into_iter().next();
    Object::from_iter(first.map(|found| ("lang".to_owned(), found.code.into())))
}

/// Translations that the database has already stay as they are.
pub fn activate(client: &Client, language: &Language) -> Result<(), Fault> {
    let values = if client.version()?.has_translation_table() {
        json!({ "lang": language.code, "overwrite": false })
    } else {
        json!({ "lang_ids": only(language.id), "overwrite": false })
    };
    run_wizard(client, INSTALL_WIZARD, values, "lang_install")?;
    Ok(())
}

/// The PO file of a module, or without a language its template. It is empty for a module that has
/// no terms.
pub fn export(client: &Client, module: i64, language: Option<&str>) -> Result<Vec<u8>, Fault> {
    let language = language.unwrap_or(TEMPLATE);
    let values = json!({ "lang": language, "format": "po", "modules": only(module) });
    let ids = run_wizard(client, EXPORT_WIZARD, values, "act_getfile")?;
    let read_file = Call::search_read(EXPORT_WIZARD, json!([["id", "in", ids]]), &["data"]);
    let wizards: Vec<Value> = client.fetch(&read_file)?;
    let file = wizards.first().and_then(|wizard| decode(&wizard["data"]));
    file.ok_or_else(|| Fault::unknown_shape("the exported file"))
}

/// Fills a wizard and presses its button. Gives the wizard's id, in a list.
fn run_wizard(
    client: &Client,
    model: &str,
    values: Value,
    button: &str,
) -> Result<Vec<i64>, Fault> {
    let create = Call::new(model, "create").arg("vals_list", json!([values]));
    let ids: Vec<i64> = client.fetch(&create)?;
    client.perform(&Call::new(model, button).on(&ids).within(TIMEOUT))?;
    Ok(ids)
}

/// The value that makes a many2many field hold this one record.
fn only(id: i64) -> Value {
    let set = Command::Set { ids: &json!([id]) }.to_json();
    json!([set])
}

/// The bytes of a binary field. One that is not set has none. `None` for an unknown shape.
fn decode(value: &Value) -> Option<Vec<u8>> {
    let base64 = binary::content(value)?;
    STANDARD.decode(base64.replace('\n', "")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_export_of_an_unknown_shape_is_not_taken_for_an_empty_one() {
        let text = Some(b"msgid".to_vec());
        assert_eq!(decode(&json!("bXNn\naWQ=")), text);
        assert_eq!(decode(&json!({ "content": "bXNnaWQ=", "size": 5 })), text);
        assert_eq!(decode(&json!(false)), Some(Vec::new()));
        for unknown in [json!({ "url": "/file" }), json!(5), json!(null)] {
            assert_eq!(decode(&unknown), None);
        }
    }
}
