//! `open`: one page of Odoo as a user sees it.

use std::path::PathBuf;

use odoo_client::xml_ids::{self, Record};
use odoo_client::{Client, Object, users};
use sdd_base::{refuse, regex, text};
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{Result, refusal};
use crate::smoke::browser::{self, Browser, Seen};
use crate::smoke::venue::Venue;
use crate::tools::pictures::Album;

const SECONDS: u64 = 120;

pub struct Page {
    pub uid: i64,
    pub screenshot: PathBuf,
    pub text: String,
    pub errors: Vec<String>,
    /// The calls that the page made, and that were not sent.
    pub held_back: Vec<String>,
}

enum Destination {
    Path(String),
    /// What the driver's `open` takes.
    Action(Value),
}

pub fn open(cx: &Context, client: &Client, typed: &str, login: Option<&str>) -> Result<Page> {
    let destination = destination(client, typed.trim())?;
    let uid = match login {
        Some(login) => users::id_of(client, login)?,
        None => client.login()?.uid,
    };
    let venue = Venue::open(client, SECONDS, None)?;
    if let Venue::Target { why_no_sandbox, .. } = &venue
        && uid != client.login()?.uid
    {
        refuse!("Opening a page as another user takes the companion addon. {why_no_sandbox}");
    }
    let mut browser =
        browser::open(cx, client, &venue).map_err(|why| refusal!("No page was opened. {why}"))?;
    let shown = show(&mut browser, uid, destination)
        .map_err(|why| refusal!("The page could not be shown. {why}"))?;

    let mut errors: Vec<_> = shown
        .seen
        .causes
        .iter()
        .map(|cause| cx.redactor.suspected(&cause.message()))
        .collect();
    errors.dedup();
    if shown.seen.missing.iter().any(|path| typed.ends_with(path)) {
        errors.insert(0, "HTTP 404: the server has no such page.".to_owned());
    }
    let name = format!("page {typed} {}", login.unwrap_or_default());
    Ok(Page {
        uid,
        screenshot: Album::start(&cx.project, &name)?.add(typed, &shown.png)?,
        text: regex!(r"\s*\n\s*")
            .replace_all(shown.text.trim(), "\n")
            .into_owned(),
        errors,
        held_back: shown.seen.held_back,
    })
}

fn destination(client: &Client, typed: &str) -> Result<Destination> {
    // The login finds the server's address.
    client.login()?;
    let path = typed.strip_prefix(client.address()).unwrap_or(typed);
    if path.starts_with('/') {
        return Ok(Destination::Path(path.to_owned()));
    }
    if path.contains('/') {
        refuse!(
            "open takes a path of {}, such as /odoo/contacts, or an XML id. {} is neither.",
            client.address(),
            text::quote(typed, 200)
        );
    }
    let Record { model, id } = xml_ids::record_of(client, typed, &Object::new())?;
    let action = if model == "ir.ui.menu" {
        let Some(action) = odoo_client::menus::action_of(client, id)? else {
            refuse!("The menu {typed} opens nothing, and nor does any below it.");
        };
        json!(action)
    } else if model.starts_with("ir.actions.") && model != "ir.actions.report" {
        json!(id)
    } else {
        json!({
            "type": "ir.actions.act_window",
            "res_model": model,
            "res_id": id,
            "views": [[false, "form"]],
        })
    };
    Ok(Destination::Action(json!({ "action": action })))
}

struct Shown {
    seen: Seen,
    text: String,
    png: Vec<u8>,
}

fn show(browser: &mut Browser, uid: i64, destination: Destination) -> sdd_browser::Result<Shown> {
    browser.become_user(uid)?;
    let seen = match destination {
        Destination::Path(path) if regex!(r"^/(web|odoo(/[^?#]*)?)([?#]|$)").is_match(&path) => {
            browser.start(&path)?
        }
        Destination::Path(path) => browser.visit(&path)?,
        Destination::Action(order) => {
            let mut seen = browser.start("/web")?;
            if seen.value["isReady"] == true {
                let opened = browser.drive("open", order)?;
                seen.causes.extend(opened.causes);
                seen.held_back = opened.held_back;
            }
            seen
        }
    };
    let text = browser.drive("text", json!({}))?.value["text"].take();
    Ok(Shown {
        seen,
        text: text.as_str().unwrap_or_default().to_owned(),
        png: browser.screenshot()?,
    })
}
