//! One keep-alive HTTP client for one server. No redirects, no proxy, no retries, no cookie jar.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::LazyLock;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, LOCATION};
use reqwest::{RequestBuilder, StatusCode};
use sdd_base::Cancel;
use sdd_base::text::{
    regex, {self},
};
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};

use crate::{Fault, Target};

const MAX_ANSWER_BYTES: usize = 64 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(1)
        .thread_name("odoo-sdd-http")
        .enable_all()
        .build()
        .expect("a thread can be started")
});

pub struct Http {
    client: reqwest::Client,
    base: String,
}

pub struct Answer {
    pub status: StatusCode,
    pub headers: HeaderMap,
    body: Vec<u8>,
}

impl Http {
    pub fn new(target: &Target) -> Result<Self, Fault> {
        // Fails only if a provider is installed already, which is as good.
        #[allow(
            deprecated,
            reason = "it lacks only post-quantum key exchange, and builds everywhere without CMake"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("dsh-odoo-sdd-rs/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_proxy()
            .connect_timeout(CONNECT_TIMEOUT);
        if target.url.starts_with("http:") {
            // No certificate is needed, and no name server may send a loopback name elsewhere.
            let host = url::Url::parse(&target.url)
                .ok()
                .and_then(|url| url.host_str().map(str::to_owned))
                .unwrap_or_default();
            let loopback = [
                SocketAddr::from((Ipv4Addr::LOCALHOST, 0)),
                SocketAddr::from((Ipv6Addr::LOCALHOST, 0)),
            ];
            builder = builder
                .tls_certs_only([])
                .resolve_to_addrs(&host, &loopback);
        }
        let client = builder.build().map_err(|error| {
            Fault::NotRun(format!("No HTTP client could be made: {}.", cause(&error)))
        })?;
        Ok(Self {
            client,
            base: target.url.clone(),
        })
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}{path}", self.base))
    }

    pub fn post(&self, path: &str, body: &Value) -> RequestBuilder {
        self.client
            .post(format!("{}{path}", self.base))
            .header(CONTENT_TYPE, "application/json")
            .body(body.to_string())
    }

    pub fn send(
        &self,
        request: RequestBuilder,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Answer, Fault> {
        if cancel.has_fired() {
            return Err(Fault::NotRun(
                "The call was cancelled before its request was sent.".to_owned(),
            ));
        }
        RUNTIME.block_on(async {
            tokio::select! {
                biased;
                answer = self.exchange(request.timeout(timeout), timeout) => answer,
                () = cancel.fired() => Err(Fault::Unknown("The call was cancelled while Odoo was working on it.".to_owned())),
            }
        })
    }

    async fn exchange(&self, request: RequestBuilder, timeout: Duration) -> Result<Answer, Fault> {
        let failed = |error: reqwest::Error| match &self.base {
            base if error.is_connect() => Fault::NotRun(format!(
                "Instance unreachable: no connection to {base} ({}). Ask the person to start Odoo or to check ODOO_URL.",
                cause(&error)
            )),
            _ if error.is_builder() => Fault::NotRun(
                "The API key or database name cannot go in a header. Ask the person to check them."
                    .to_owned(),
            ),
            base if error.is_timeout() => Fault::Unknown(format!(
                "{base} did not answer within {} s.",
                timeout.as_secs()
            )),
            base => Fault::Unknown(format!(
                "The connection to {base} broke before the answer was complete ({}).",
                cause(&error)
            )),
        };
        let mut response = request.send().await.map_err(failed)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_ANSWER_BYTES {
                return Err(Fault::Unknown(format!(
                    "The answer is over {} MiB. Ask for fewer rows or fields.",
                    MAX_ANSWER_BYTES >> 20
                )));
            }
        }
        Ok(Answer {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            body,
        })
    }
}

fn cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}

impl Answer {
    pub fn json(&self) -> Option<Value> {
        serde_json::from_slice(&self.body).ok()
    }

    /// The fault for an answer that is not Odoo's protocol: a proxy's page, a login portal, a database that cannot load.
    pub fn unexpected(&self) -> Fault {
        let status = self.status.as_u16();
        if self.status.is_redirection() {
            let location = self
                .headers
                .get(LOCATION)
                .and_then(|value| value.to_str().ok())
                .unwrap_or_default();
            return Fault::NotRun(format!(
                "HTTP {status}: the server redirects to {}, and redirects are not followed. Ask the person to check ODOO_URL and ODOO_DB.",
                text::quote(location, 200)
            ));
        }
        let page = String::from_utf8_lossy(&self.body[..self.body.len().min(8192)]);
        let what = match regex!(r"(?is)<(?:title|h1)[^>]*>([^<]+)").captures(&page) {
            Some(title) => format!("an HTML page titled {}", text::quote(&title[1], 100)),
            None if page.trim_start().starts_with('<') => "an HTML page".to_owned(),
            None => text::quote(&page, 100),
        };
        let advice = match status {
            500 => {
                "Odoo answers so when its database cannot load, as after a restart with broken Python. Its log has the cause."
            }
            502..=504 => "A proxy in front of Odoo gave up, or Odoo is down.",
            _ => {
                "Ask the person to check that ODOO_URL is Odoo's own address, with no login portal before it."
            }
        };
        let message = format!("HTTP {status}: the answer is {what}, not Odoo's JSON. {advice}");
        if self.status.is_client_error() && self.status != StatusCode::REQUEST_TIMEOUT {
            Fault::NotRun(message)
        } else {
            Fault::Unknown(message)
        }
    }
}
