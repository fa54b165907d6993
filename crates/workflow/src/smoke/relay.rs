//! Passes the browser's requests to the sandbox or to the target, and notes those that fail.

use std::collections::HashMap;

use odoo_client::companion::sandbox::Sandbox;
use odoo_client::web::{PageAnswer, PageRequest};
use odoo_client::{Client, Exception, ExceptionKind, Fault, Session, reads};
use sdd_base::{regex, text};
use sdd_browser::{Reply, Request, Site};
use serde_json::{Value, json};

use super::problem::Cause;

/// Where Odoo puts the compiler's message in a bundle of styles.
const STYLE_ERROR: &str = "css_error_message {";

pub enum Way<'a> {
    /// With the id of the user.
    Sandbox(&'a Sandbox<'a>, i64),
    Session(&'a Client<'a>, Session),
}

pub struct Relay<'a> {
    pub way: Way<'a>,
    /// The answers that are the same for each user, by path.
    assets: HashMap<String, PageAnswer>,
    pub failures: Vec<Cause>,
    /// The calls that were not sent to the target, because they may change something.
    pub held_back: Vec<String>,
    /// The paths that the server does not have.
    pub missing: Vec<String>,
}

impl<'a> Relay<'a> {
    pub fn new(way: Way<'a>) -> Self {
        Self {
            way,
            assets: HashMap::new(),
            failures: Vec::new(),
            held_back: Vec::new(),
            missing: Vec::new(),
        }
    }

    fn fetch(&mut self, request: &Request) -> Result<PageAnswer, Fault> {
        if let Some(known) = self.assets.get(&request.path) {
            return Ok(known.clone());
        }
        let page = PageRequest {
            method: &request.method,
            path: &request.path,
            content_type: &request.content_type,
            body: &request.body,
        };
        let answer = match &self.way {
            Way::Sandbox(sandbox, user) => sandbox.fetch_page(*user, &page)?,
            Way::Session(client, session) => match possible_change(request) {
                Some(call) => return Ok(self.hold_back(call)),
                None => client.fetch_page(session, &page)?,
            },
        };
        self.failures.extend(failure_in(&request.path, &answer));
        if answer.status == 404 {
            self.missing.push(request.path.clone());
        }
        if regex!(r"^/web/(assets|content)/|^/\w+/static/").is_match(&request.path) {
            self.assets.insert(request.path.clone(), answer.clone());
        }
        Ok(answer)
    }

    fn hold_back(&mut self, call: String) -> PageAnswer {
        let message = format!("The plugin has not sent {call}, which may change something.");
        let data = json!({
            "name": "odoo.exceptions.UserError",
            "message": message,
            "arguments": [message],
        });
        self.held_back.push(call);
        PageAnswer {
            status: 200,
            headers: vec![("Content-Type".to_owned(), "application/json".to_owned())],
            body: json!({ "error": { "code": 200, "message": message, "data": data } })
                .to_string()
                .into(),
        }
    }
}

impl Site for Relay<'_> {
    fn answer(&mut self, request: &Request) -> Result<Reply, String> {
        // These wait for news, or would start a worker that does.
        if regex!(r"^/(longpolling|bus|websocket)\b|service-worker").is_match(&request.path) {
            return Ok(Reply::Silence);
        }
        let answer = self.fetch(request).map_err(|fault| fault.to_string())?;
        Ok(Reply::Answer {
            status: answer.status,
            headers: answer.headers,
            body: answer.body,
        })
    }
}

/// The call's name, unless it is one that a screen makes to show itself.
fn possible_change(request: &Request) -> Option<String> {
    let path = &request.path;
    if regex!(
        r"^/web/(dataset/(call_button|resequence)|action/run|database|session/(logout|destroy))"
    )
    .is_match(path)
    {
        return Some(path.clone());
    }
    if !path.starts_with("/web/dataset/call") {
        return None;
    }
    let call: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let model = call["params"]["model"].as_str().unwrap_or_default();
    let method = call["params"]["method"].as_str().unwrap_or_default();
    let shows = regex!(
        r"^(get|has|is|check|search|read|web_read|load|systray|retrieve|lazy|formatted)_|^onchange$"
    );
    let is_read = reads::is_read(method) || shows.is_match(method);
    (!is_read).then(|| format!("{model}.{method}"))
}

fn failure_in(path: &str, answer: &PageAnswer) -> Option<Cause> {
    let body = String::from_utf8_lossy(&answer.body);
    if answer.status >= 500 {
        let words = regex!(r"(?s)<(script|style|head)\b.*?</(script|style|head)>|<[^>]*>")
            .replace_all(&body, " ");
        let words = text::clip(&text::one_line(&words), 400);
        return Some(Cause::Client(format!(
            "HTTP {} for {path}: {words}",
            answer.status
        )));
    }
    if path.contains(".css") {
        let (_, message) = body.split_once(STYLE_ERROR)?;
        let message = message.split_once('"')?.1.rsplit_once('"')?.0;
        return Some(Cause::Style(message.replace("\\A", "\n").replace('\\', "")));
    }
    let start = &body[..body.floor_char_boundary(80)];
    if !start.starts_with('{') || !start.contains("\"error\"") {
        return None;
    }
    let reply: Value = serde_json::from_str(&body).ok()?;
    let data = reply["error"].get("data")?;
    let part = |name: &str| data[name].as_str().unwrap_or_default().to_owned();
    let exception = Exception {
        name: part("name"),
        message: part("message"),
        traceback: part("debug"),
    };
    let is_on_purpose = matches!(
        exception.kind(),
        ExceptionKind::UserError | ExceptionKind::ValidationError
    ) || exception.class() == "RedirectWarning";
    // No module means an action to ask for a view that does not exist.
    let loads_views = path.ends_with("/get_views") || path.ends_with("/load_views");
    (loads_views || !is_on_purpose).then_some(Cause::Server(exception))
}
