//! Looking things up by XML id, alike on every version.

use std::collections::{BTreeMap, HashMap};

use sdd_base::{refuse, text};
use serde_json::Value;

use crate::error::Result;
use crate::{Call, Client, Fault, Object};

/// The model and id of the record.
pub fn resolve(client: &Client, xml_id: &str, context: &Object) -> Result<(String, i64)> {
    let shown = text::quote(xml_id, 120);
    let Some((module, name)) = xml_id.trim().split_once('.') else {
        refuse!("{shown} is not an XML id. Give it with its module, such as base.user_admin.")
    };
    let mut call = reference(module, name, context);
    call.context.insert("active_test".to_owned(), false.into());
    match client.fetch::<(String, Value)>(&call) {
        Ok((model, Value::Number(id))) => Ok((model, id.as_i64().unwrap_or_default())),
        Ok((model, _)) => {
            refuse!("{shown} names a record of {model} that is gone, or that this user cannot see.")
        }
        Err(Fault::Raised(exception)) if exception.class() == "ValueError" => {
            let siblings = Call::search_read(
                "ir.model.data",
                serde_json::json!([["module", "=", module]]),
                &["name"],
            );
            let siblings: Vec<Value> = client.fetch(&siblings).unwrap_or_default();
            let hint =
                text::did_you_mean(name, siblings.iter().filter_map(|row| row["name"].as_str()));
            refuse!(
                "The XML id {shown} does not exist on this server.{hint} Its module must be installed."
            )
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

/// The model and id of each XML id that exists. Only an administrator may read them in bulk; others ask one by one.
pub fn find_all(client: &Client, xml_ids: &[String]) -> Result<HashMap<String, (String, i64)>> {
    let mut by_module: BTreeMap<_, Vec<_>> = BTreeMap::new();
    xml_ids
        .iter()
        .filter_map(|xml_id| xml_id.split_once('.'))
        .for_each(|(module, name)| by_module.entry(module).or_default().push(name));
    let (mut found, context) = (
        HashMap::new(),
        Object::from_iter([("active_test".to_owned(), false.into())]),
    );
    for (module, names) in by_module {
        let domain = serde_json::json!([["module", "=", module], ["name", "in", names]]);
        match client.fetch::<Vec<Value>>(&Call::search_read(
            "ir.model.data",
            domain,
            &["name", "model", "res_id"],
        )) {
            Ok(rows) => found.extend(rows.iter().filter_map(|row| {
                Some((
                    format!("{module}.{}", row["name"].as_str()?),
                    (row["model"].as_str()?.to_owned(), row["res_id"].as_i64()?),
                ))
            })),
            Err(Fault::Raised(exception)) if exception.class() == "AccessError" => {
                for name in names {
                    match client.fetch::<(String, Value)>(&reference(module, name, &context)) {
                        Ok((model, id)) => drop(found.insert(
                            format!("{module}.{name}"),
                            (model, id.as_i64().unwrap_or_default()),
                        )),
                        Err(Fault::Raised(exception)) if exception.class() == "ValueError" => {}
                        Err(fault) => return Err(fault.into()),
                    }
                }
            }
            Err(fault) => return Err(fault.into()),
        }
    }
    Ok(found)
}

fn reference(module: &str, name: &str, context: &Object) -> Call {
    Call::new("ir.model.data", "check_object_reference")
        .arg("module", module)
        .arg("xml_id", name)
        .under(context)
}

/// Refuses prefixes under which this user cannot give records XML ids, or should not.
pub fn require_free_prefix(client: &Client, prefix: &str) -> Result<()> {
    if !super::methods::may(client, "ir.model.data", "create")? {
        refuse!(
            "giving a new record an XML id takes the right Administration / Access Rights. Name it by identity instead."
        );
    }
    if !super::modules::read(client, &[prefix.to_owned()])?.is_empty() {
        refuse!(
            "its XML id does not exist, and {prefix} is a module, which would own the record. Check the spelling, or use a prefix such as setup."
        );
    }
    Ok(())
}
