//! Odoo's web client in a browser, driven through `resources/browser/driver.js`.

use std::mem;
use std::path::PathBuf;

use odoo_client::Client;
use sdd_browser::{Error, Page};
use serde_json::{Value, json};
use url::Url;

use super::problem::Cause;
use super::relay::{Relay, Way};
use super::venue::Venue;
use crate::context::Context;
use crate::project::Project;

const DRIVER: &str = include_str!("../../../../resources/browser/driver.js");

pub struct Browser<'a> {
    page: Page<Relay<'a>>,
    pub has_get_views: bool,
}

/// What one step has shown.
#[derive(Default)]
pub struct Seen {
    pub causes: Vec<Cause>,
    /// The calls that the step needed, and that were not sent.
    pub held_back: Vec<String>,
    /// The paths that the server does not have.
    pub missing: Vec<String>,
    /// What the driver's function has given.
    pub value: Value,
}

fn program(project: &Project) -> Result<PathBuf, String> {
    let typed = project.config.browser_path.trim();
    if typed.is_empty() {
        let why = "No Chromium is on PATH. Ask the person to install it, or to set browserPath.";
        return sdd_browser::find().ok_or(why.to_owned());
    }
    let path = project.environment.expand(&project.root, typed);
    if !path.is_file() {
        return Err(format!(
            "browserPath is {}, which is no file.",
            path.display()
        ));
    }
    Ok(path)
}

/// The error is a sentence that says why there is no browser.
pub fn open<'a>(
    cx: &Context,
    client: &Client,
    venue: &'a Venue<'a>,
) -> Result<Browser<'a>, String> {
    let program = program(&cx.project)?;
    let login = client.login().map_err(|fault| fault.to_string())?;
    if !login.version.has_known_web_client() {
        return Err(format!(
            "The plugin cannot drive the web client of Odoo {}.",
            login.version.name
        ));
    }
    let way = match venue {
        Venue::Sandbox(sandbox) => Way::Sandbox(sandbox, login.uid),
        Venue::Target { client, .. } => Way::Session(
            client,
            client.open_session().map_err(|fault| fault.to_string())?,
        ),
    };
    let origin = Url::parse(client.address()).map_err(|error| error.to_string())?;
    let page = Page::open(&program, origin, Relay::new(way), DRIVER, cx.cancel());
    Ok(Browser {
        page: page.map_err(|error| error.to_string())?,
        has_get_views: login.version.has_get_views(),
    })
}

impl Browser<'_> {
    pub fn is_in_sandbox(&self) -> bool {
        matches!(self.page.site.way, Way::Sandbox(..))
    }

    /// Only a sandbox has other users.
    pub fn become_user(&mut self, id: i64) -> Result<(), Error> {
        self.page.start_afresh()?;
        if let Way::Sandbox(_, user) = &mut self.page.site.way {
            *user = id;
        }
        Ok(())
    }

    /// Loads the web client. The value says whether it `isReady`.
    pub fn start(&mut self, path: &str) -> Result<Seen, Error> {
        self.page.go_to(path)?;
        self.drive("start", json!({}))
    }

    /// Loads any other page.
    pub fn visit(&mut self, path: &str) -> Result<Seen, Error> {
        self.page.go_to(path)?;
        self.drive("look", json!({}))
    }

    /// Calls one of the driver's functions.
    pub fn drive(&mut self, function: &str, order: Value) -> Result<Seen, Error> {
        let mut value = self
            .page
            .evaluate(&format!("sddDriver.{function}({order})"))?;
        let relay = &mut self.page.site;
        let mut causes = mem::take(&mut relay.failures);
        // What the page says of a request that has failed adds nothing.
        let has_failed_request = causes.iter().any(|cause| matches!(cause, Cause::Server(_)));
        let errors: Vec<String> =
            serde_json::from_value(value["errors"].take()).unwrap_or_default();
        if !has_failed_request && relay.held_back.is_empty() {
            causes.extend(errors.into_iter().map(Cause::from_page));
        }
        Ok(Seen {
            causes,
            held_back: mem::take(&mut relay.held_back),
            missing: mem::take(&mut relay.missing),
            value,
        })
    }

    pub fn screenshot(&mut self) -> Result<Vec<u8>, Error> {
        self.page.screenshot()
    }

    /// The hosts from which pages have wanted something since the last call.
    pub fn foreign_hosts(&mut self) -> Vec<String> {
        mem::take(&mut self.page.foreign_hosts)
    }
}
