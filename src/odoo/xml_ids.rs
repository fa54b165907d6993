//! Looking things up by XML id, alike on every version.

use serde_json::Value;

use super::{Call, Client, Fault, Object};
use crate::error::{Result, refuse};
use crate::text;

/// The model and id of the record.
pub fn resolve(client: &Client, xml_id: &str, context: &Object) -> Result<(String, i64)> {
    let shown = text::quote(xml_id, 120);
    let Some((module, name)) = xml_id.trim().split_once('.') else {
        refuse!("{shown} is not an XML id. Give it with its module, such as base.user_admin.")
    };
    let mut call =
        Call::new("ir.model.data", "check_object_reference").arg("module", module).arg("xml_id", name).under(context);
    call.context.insert("active_test".to_owned(), false.into());
    match client.fetch::<(String, Value)>(&call) {
        Ok((model, Value::Number(id))) => Ok((model, id.as_i64().unwrap_or_default())),
        Ok((model, _)) => refuse!("{shown} names a record of {model} that is gone, or that this user cannot see."),
        Err(Fault::Raised(exception)) if exception.class() == "ValueError" => {
            let siblings = Call::search_read("ir.model.data", serde_json::json!([["module", "=", module]]), &["name"]);
            let siblings: Vec<Value> = client.fetch(&siblings).unwrap_or_default();
            let hint = text::did_you_mean(name, siblings.iter().filter_map(|row| row["name"].as_str()));
            refuse!("The XML id {shown} does not exist on this server.{hint} Its module must be installed.")
        }
        Err(fault) => Err(fault.into()),
    }
}

/// The view with all its inheritance applied.
pub fn combined_arch(client: &Client, id: i64, context: &Object) -> Result<String, Fault> {
    let call = |method| Call::new("ir.ui.view", method).on(&[id]).under(context);
    if client.version()?.has_get_combined_arch() {
        return client.fetch(&call("get_combined_arch"));
    }
    let view = client.call(&call("read_combined").arg("fields", ["arch"].as_slice()))?;
    Ok(view["arch"].as_str().unwrap_or_default().to_owned())
}
