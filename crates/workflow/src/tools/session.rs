//! `odoo_session`: a web session whose cookie a script can use, and the model never sees.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::connect::NoParams;
use super::foreign;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::{SESSION_FILE, SESSIONS_DIR};
use crate::store::files;
use crate::tools::tool::Tool;

pub struct Session;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    minted: bool,
    session_file: Option<String>,
    uid: Option<i64>,
    detail: String,
}

impl Tool for Session {
    const NAME: &str = "odoo_session";
    const DESCRIPTION: &str = "Open an Odoo web session and save its cookie in a private file, for \
        a browser script. Needs a password, not an API key.";
    type Params = NoParams;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, _: &NoParams) -> Result<Output> {
        foreign::ask_about_access_files(cx)?;
        cx.project.require_writable()?;
        let client = cx.client()?;
        let session = client.open_session()?;
        let target = client.target();
        let content = json!({
            "url": target.url,
            "db": target.db,
            "session_id": session.cookie.expose(),
        });
        let own_file = format!("{SESSIONS_DIR}/{}.json", target.fingerprint());
        let path = cx.project.sdd_for_writing(own_file)?;
        files::write_json(&path, &content)?;
        // The latest session of any target, where scripts written for the TypeScript plugin look.
        files::write_json(&cx.project.sdd_for_writing(SESSION_FILE)?, &content)?;
        let detail = format!(
            "Opened a web session as uid={} on {}. {} holds url, db and session_id. Let a script \
             file open it by itself, send the cookie to that url only, and never print it.",
            session.uid,
            target.url,
            cx.project.show(&path)
        );
        Ok(Output {
            minted: true,
            session_file: Some(path.display().to_string()),
            uid: Some(session.uid),
            detail,
        })
    }

    fn refused(_: &Context, _: &NoParams, error: &Error) -> Output {
        Output {
            minted: false,
            session_file: None,
            uid: None,
            detail: error.to_string(),
        }
    }
}
