//! Finding a user, and a user's companies and time zone.

use sdd_base::{refuse, text};
use serde_json::{Value, json};

use crate::answers;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::error::Result;
use crate::fault::Fault;
use crate::fields::Fields;

pub const UTC: &str = "UTC";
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

/// The companies in which the logged-in user may work.
pub fn companies(client: &Client) -> Result<Vec<i64>, Fault> {
    let domain = json!([["user_ids", "in", [client.login()?.uid]]]);
    client.fetch(&Call::search("res.company", domain))
}

/// The time zone in which Odoo's screens show times to the logged-in user.
pub fn time_zone(client: &Client) -> Result<String, Fault> {
    let preferences: Object = client.fetch(&Call::new(MODEL, "context_get"))?;
    let zone = preferences.get("tz").and_then(Value::as_str);
    Ok(zone.unwrap_or(UTC).to_owned())
}

/// Refuses a time zone that Odoo does not know, since its importer would silently use another.
pub fn require_time_zone(client: &Client, zone: &str) -> Result<()> {
    let fields = Fields::fetch(client, MODEL, &Object::new())?;
    let options = &fields.get("tz")?.selection;
    let known: Vec<_> = options.iter().filter_map(|(key, _)| key.as_str()).collect();
    if !known.contains(&zone) {
        refuse!(
            "Odoo knows no time zone {}.{} Give one such as Europe/Madrid or UTC.",
            text::quote(zone, 60),
            text::did_you_mean(zone, &known)
        );
    }
    Ok(())
}
