//! Finding a user.

use sdd_base::{refuse, text};
use serde_json::{Value, json};

use crate::answers;
use crate::call::Call;
use crate::client::Client;
use crate::error::Result;

const MODEL: &str = "res.users";
const LOGINS_COMPARED: usize = 2000;

/// The id of the active user who has this login.
pub fn id_of(client: &Client, login: &str) -> Result<i64> {
    let ids: Vec<i64> =
        client.fetch(&Call::search(MODEL, json!([["login", "=", login.trim()]])))?;
    if let Some(id) = ids.first() {
        return Ok(*id);
    }
    let all = Call::search_read(MODEL, json!([]), &["login"]).kwarg("limit", LOGINS_COMPARED);
    let users: Vec<Value> = client.fetch(&all)?;
    let hint = text::did_you_mean(login, answers::texts(&users, "login"));
    refuse!(
        "No active user has the login {}.{hint}",
        text::quote(login, 80)
    )
}
