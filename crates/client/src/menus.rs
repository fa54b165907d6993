//! Where a person finds a model in Odoo, and who may change it.

use serde_json::{Value, json};

use crate::{Call, Client, Fault};

/// The menus that open the model, the shortest path first. Only an administrator can read actions.
pub fn paths(client: &Client, model: &str) -> Result<Vec<String>, Fault> {
    let actions: Vec<i64> = client.fetch(
        &Call::new("ir.actions.act_window", "search")
            .arg("domain", json!([["res_model", "=", model]])),
    )?;
    let actions: Vec<_> = actions
        .iter()
        .map(|id| format!("ir.actions.act_window,{id}"))
        .collect();
    let menus: Vec<Value> = client.fetch(&Call::search_read(
        "ir.ui.menu",
        json!([["action", "in", actions]]),
        &["complete_name"],
    ))?;
    let mut paths: Vec<_> = menus
        .iter()
        .filter_map(|menu| menu["complete_name"].as_str())
        .map(|path| path.replace('/', " → "))
        .collect();
    paths.sort_by_key(|path| path.matches('→').count());
    paths.dedup();
    Ok(paths)
}

/// The groups whose members may write to the model.
pub fn writers(client: &Client, model: &str) -> Result<Vec<String>, Fault> {
    let domain = json!([
        ["model_id.model", "=", model],
        ["perm_write", "=", true],
        ["group_id", "!=", false]
    ]);
    let rights: Vec<Value> =
        client.fetch(&Call::search_read("ir.model.access", domain, &["group_id"]))?;
    let mut groups: Vec<_> = rights
        .iter()
        .filter_map(|right| right["group_id"][1].as_str())
        .map(str::to_owned)
        .collect();
    groups.sort();
    groups.dedup();
    Ok(groups)
}
