//! A browser session, for what the RPC protocols cannot do.

use reqwest::header::SET_COOKIE;
use serde_json::json;

use crate::{Call, Client, Fault, Secret, SecretKind, jsonrpc};

pub struct Session {
    pub uid: i64,
    pub cookie: Secret,
}

pub fn open_session(client: &Client) -> Result<Session, Fault> {
    let account = client.account();
    if account.kind == SecretKind::ApiKey {
        return Err(Fault::NotRun(format!(
            "Odoo opens no web session for an API key, so nothing was sent. Ask the person to set ODOO_PASSWORD in {}.",
            account.file.display()
        )));
    }
    let params = json!({ "db": account.target.db, "login": account.target.username, "password": account.secret.expose() });
    client.presenting_secret(|| {
        let answer = client.send(
            jsonrpc::post(client.http(), "/web/session/authenticate", params),
            Call::TIMEOUT,
        )?;
        let info = jsonrpc::result(&answer)?;
        let mut cookies = answer
            .headers
            .get_all(SET_COOKIE)
            .iter()
            .filter_map(|header| header.to_str().ok());
        let cookie = cookies
            .find_map(|cookie| cookie.strip_prefix("session_id=")?.split(';').next())
            .or(info["session_id"].as_str());
        match (info["uid"].as_i64(), cookie) {
            (Some(uid), Some(cookie)) => Ok(Session {
                uid,
                cookie: Secret::new(cookie),
            }),
            _ => Err(Fault::NotRun(
                "Odoo opened no session, as happens with two-factor login. Use a user without it."
                    .to_owned(),
            )),
        }
    })
}
