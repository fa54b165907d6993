//! Where a person finds a model in Odoo, and who may change it.

use serde_json::{Value, json};

use crate::answers;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::fault::Fault;

const ACTIONS: &str = "ir.actions.act_window";

/// The menus that open the model, the shortest path first. Only an administrator can read actions.
pub fn paths(client: &Client, model: &str, context: &Object) -> Result<Vec<String>, Fault> {
    let find_actions = Call::search(ACTIONS, json!([["res_model", "=", model]]));
    let action_ids: Vec<i64> = client.fetch(&find_actions)?;
    let actions: Vec<_> = action_ids
        .iter()
        .map(|id| format!("{ACTIONS},{id}"))
        .collect();
    let domain = json!([["action", "in", actions]]);
    let read_menus = Call::search_read("ir.ui.menu", domain, &["complete_name"]);
    let menus: Vec<Value> = client.fetch(&read_menus.under(context))?;
    let mut paths: Vec<_> = answers::texts(&menus, "complete_name")
        .map(|path| path.replace('/', " → "))
        .collect();
    paths.sort_by_key(|path| path.matches('→').count());
    paths.dedup();
    Ok(paths)
}

/// The groups whose members may write to the model.
pub fn writers(client: &Client, model: &str, context: &Object) -> Result<Vec<String>, Fault> {
    let (table, allows_writing) = if client.version()?.has_merged_access() {
        ("ir.access", json!(["for_write", "=", true]))
    } else {
        ("ir.model.access", json!(["perm_write", "=", true]))
    };
    let domain = json!([
        ["model_id.model", "=", model],
        allows_writing,
        ["group_id", "!=", false]
    ]);
    let rights: Vec<Value> =
        client.fetch(&Call::search_read(table, domain, &["group_id"]).under(context))?;
    // A many2one is read as `[id, name]`.
    let names = rights
        .iter()
        .filter_map(|right| right["group_id"][1].as_str());
    let mut groups: Vec<_> = names.map(str::to_owned).collect();
    groups.sort();
    groups.dedup();
    Ok(groups)
}

/// The id of the action that a menu opens, or that the first menu below it does.
pub fn action_of(client: &Client, menu: i64) -> Result<Option<i64>, Fault> {
    for operator in ["=", "child_of"] {
        let domain = json!([["id", operator, menu], ["action", "!=", false]]);
        let read = Call::search_read("ir.ui.menu", domain, &["action"]).kwarg("limit", 1);
        let full_list = Object::from_iter([("ir.ui.menu.full_list".to_owned(), true.into())]);
        let menus: Vec<Value> = client.fetch(&read.under(&full_list))?;
        if let Some(action) = answers::texts(&menus, "action").next() {
            return Ok(action.split_once(',').and_then(|(_, id)| id.parse().ok()));
        }
    }
    Ok(None)
}
