//! One tab, whose requests a [`Site`] answers.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use sdd_base::Cancel;
use serde_json::{Value, json};
use url::{Position, Url};

use crate::error::{Error, Result};
use crate::pipe::Pipe;

const WIDTH: u32 = 1366;
const HEIGHT: u32 = 768;

/// A request to the page's origin.
pub struct Request {
    pub method: String,
    /// With its query.
    pub path: String,
    pub content_type: String,
    pub body: Vec<u8>,
}

pub enum Reply {
    Answer {
        status: u16,
        headers: Vec<(String, String)>,
        body: Vec<u8>,
    },
    /// The request stays open for good, as a long poll to which nothing happens.
    Silence,
}

/// What stands behind the origin.
pub trait Site {
    /// An error ends the command that is under way.
    fn answer(&mut self, request: &Request) -> std::result::Result<Reply, String>;
}

/// A browser with one tab. Requests are answered only while one of its methods runs.
pub struct Page<S> {
    pub site: S,
    origin: Url,
    pipe: Pipe,
    session: Option<String>,
    has_loaded: bool,
    /// What could not be loaded because it is on another host.
    pub foreign_hosts: Vec<String>,
}

impl<S: Site> Page<S> {
    /// `script` runs first in each document.
    pub fn open(
        program: &Path,
        origin: Url,
        site: S,
        script: &str,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut page = Self {
            site,
            origin,
            pipe: Pipe::open(program, cancel)?,
            session: None,
            has_loaded: false,
            foreign_hosts: Vec::new(),
        };
        // Sent to the browser itself, this covers workers and new windows too.
        page.command("Fetch.enable", json!({}))?;
        let target = page.command("Target.createTarget", json!({ "url": "about:blank" }))?;
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        let attached = page.command("Target.attachToTarget", attach)?;
        page.session = attached["sessionId"].as_str().map(str::to_owned);
        page.command("Page.enable", json!({}))?;
        page.command(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": script }),
        )?;
        let screen =
            json!({ "width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": false });
        page.command("Emulation.setDeviceMetricsOverride", screen)?;
        Ok(page)
    }

    /// Forgets all that the site has stored in the browser, as for another user.
    pub fn start_afresh(&mut self) -> Result<()> {
        self.navigate("about:blank")?;
        let origin = self.origin.origin().ascii_serialization();
        let all = json!({ "origin": origin, "storageTypes": "all" });
        self.command("Storage.clearDataForOrigin", all)?;
        Ok(())
    }

    /// Waits until the document has loaded. `path` starts with a slash.
    pub fn go_to(&mut self, path: &str) -> Result<()> {
        let origin = self.origin.origin().ascii_serialization();
        self.navigate(&format!("{origin}{path}"))
    }

    fn navigate(&mut self, url: &str) -> Result<()> {
        self.has_loaded = false;
        let navigation = self.command("Page.navigate", json!({ "url": url }))?;
        if let Some(why) = navigation["errorText"].as_str() {
            return Err(Error::Refused(format!(
                "{url} could not be opened ({why})."
            )));
        }
        // A move within the document has no loader.
        while !self.has_loaded && navigation["loaderId"].is_string() {
            let message = self.pipe.receive()?;
            self.handle(&message)?;
        }
        Ok(())
    }

    /// The value of a JavaScript expression, once its promise has settled.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value> {
        let params =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut answer = self.command("Runtime.evaluate", params)?;
        if let Some(details) = answer.get("exceptionDetails") {
            return Err(Error::Refused(
                details["exception"]["description"].to_string(),
            ));
        }
        Ok(answer["result"]["value"].take())
    }

    /// As PNG.
    pub fn screenshot(&mut self) -> Result<Vec<u8>> {
        let answer = self.command(
            "Page.captureScreenshot",
            json!({ "optimizeForSpeed": true }),
        )?;
        Ok(decode(&answer["data"]))
    }

    fn command(&mut self, method: &str, params: Value) -> Result<Value> {
        let id = self.pipe.send(self.session.as_deref(), method, params)?;
        loop {
            let mut message = self.pipe.receive()?;
            if message["id"] != id {
                self.handle(&message)?;
            } else if let Some(why) = message["error"]["message"].as_str() {
                return Err(Error::Refused(why.to_owned()));
            } else {
                return Ok(message["result"].take());
            }
        }
    }

    fn handle(&mut self, event: &Value) -> Result<()> {
        match event["method"].as_str() {
            Some("Page.loadEventFired") => self.has_loaded = true,
            Some("Page.javascriptDialogOpening") => {
                let accept = json!({ "accept": true });
                self.pipe.send(
                    self.session.as_deref(),
                    "Page.handleJavaScriptDialog",
                    accept,
                )?;
            }
            Some("Fetch.requestPaused") => self.serve(&event["params"])?,
            _ => {}
        }
        Ok(())
    }

    fn serve(&mut self, paused: &Value) -> Result<()> {
        let id = &paused["requestId"];
        let url = Url::parse(paused["request"]["url"].as_str().unwrap_or_default()).ok();
        let Some(own) = url
            .as_ref()
            .filter(|url| url.origin() == self.origin.origin())
        else {
            self.foreign_hosts
                .extend(url.as_ref().and_then(Url::host_str).map(str::to_owned));
            let failure = json!({ "requestId": id, "errorReason": "BlockedByClient" });
            self.pipe.send(None, "Fetch.failRequest", failure)?;
            return Ok(());
        };
        let request = request_of(own, &paused["request"]);
        let reply = self.site.answer(&request).map_err(Error::Site)?;
        if let Reply::Answer {
            status,
            headers,
            body,
        } = reply
        {
            let header = |(name, value)| json!({ "name": name, "value": value });
            let answer = json!({
                "requestId": id,
                "responseCode": status,
                "responseHeaders": Vec::from_iter(headers.into_iter().map(header)),
                "body": BASE64_STANDARD.encode(body),
            });
            self.pipe.send(None, "Fetch.fulfillRequest", answer)?;
        }
        Ok(())
    }
}

fn request_of(url: &Url, request: &Value) -> Request {
    let mut headers = request["headers"].as_object().into_iter().flatten();
    let content_type = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let parts = request["postDataEntries"].as_array().into_iter().flatten();
    Request {
        method: request["method"].as_str().unwrap_or("GET").to_owned(),
        path: url[Position::BeforePath..Position::AfterQuery].to_owned(),
        content_type: content_type
            .and_then(|(_, value)| value.as_str())
            .unwrap_or_default()
            .to_owned(),
        body: parts.flat_map(|part| decode(&part["bytes"])).collect(),
    }
}

fn decode(encoded: &Value) -> Vec<u8> {
    BASE64_STANDARD
        .decode(encoded.as_str().unwrap_or_default())
        .unwrap_or_default()
}
