//! `odoo_session`: a look at a page, or a web session whose cookie a script can use and the model
//! never sees.

mod page;

use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::json;

use super::{findings, foreign};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::{SESSION_FILE, SESSIONS_DIR};
use crate::store::files;
use crate::tools::tool::Tool;

pub struct Session;

const TEXT_CHARS: usize = 5000;
const ERRORS_SHOWN: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    /// A path, or the XML id of a menu, action or record.
    open: Option<String>,
    /// With open: a login.
    as_user: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    minted: bool,
    session_file: Option<String>,
    uid: Option<i64>,
    detail: String,
    screenshot: Option<String>,
    text: Option<String>,
    errors: Option<Vec<String>>,
}

impl Tool for Session {
    const NAME: &str = "odoo_session";
    const DESCRIPTION: &str = "With open: show a page of Odoo in a browser, and give a screenshot, \
        its text and its errors. Without: save a web \
        session's cookie in a private file, which needs a password.";
    type Params = Params;
    type Output = Output;

    fn pictures(result: &Value) -> Vec<&str> {
        Vec::from_iter(result["screenshot"].as_str())
    }

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        foreign::ask_about_access_files(cx)?;
        cx.project.require_writable()?;
        let client = cx.client()?;
        let login = findings::given(params.as_user.as_deref());
        if let Some(typed) = findings::given(params.open.as_deref()) {
            return Ok(Output::of_page(cx, page::open(cx, &client, typed, login)?));
        }
        if login.is_some() {
            refuse!("as_user needs open. No cookie of another user is given out.");
        }
        let session = client.open_session()?;
        let target = client.target();
        let content = json!({
            "url": client.address(),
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
            client.address(),
            cx.project.show(&path)
        );
        Ok(Output {
            minted: true,
            session_file: Some(path.display().to_string()),
            uid: Some(session.uid),
            detail,
            ..Output::default()
        })
    }

    fn refused(_: &Context, _: &Params, error: &Error) -> Output {
        Output {
            detail: error.to_string(),
            ..Output::default()
        }
    }
}

impl Output {
    fn of_page(cx: &Context, page: page::Page) -> Self {
        let screenshot = cx.project.show(&page.screenshot);
        let errors = text::count(page.errors.len(), "error");
        let mut lines = vec![format!("The page has {errors}. Screenshot: {screenshot}")];
        lines.extend(
            page.errors
                .iter()
                .take(ERRORS_SHOWN)
                .map(|error| format!("- {error}")),
        );
        if !page.held_back.is_empty() {
            let calls = text::list(&page.held_back, 5);
            lines.push(format!("Not sent, since it may change something: {calls}."));
        }
        lines.push(format!("Its text:\n{}", text::clip(&page.text, TEXT_CHARS)));
        Self {
            uid: Some(page.uid),
            detail: lines.join("\n"),
            screenshot: Some(screenshot),
            text: Some(page.text),
            errors: Some(page.errors),
            ..Self::default()
        }
    }
}
