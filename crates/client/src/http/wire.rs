//! One keep-alive HTTP client for one server. No redirects, no proxy, no retries, no cookie jar.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::LazyLock;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, COOKIE};
use reqwest::{ClientBuilder, RequestBuilder};
use sdd_base::Cancel;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use url::Url;

use super::answer::Answer;
use crate::fault::Fault;
use crate::target::Target;
use crate::transport::Session;
use crate::web::{PageAnswer, PageRequest};

const MAX_ANSWER_MIB: usize = 64;
const MAX_ANSWER_BYTES: usize = MAX_ANSWER_MIB * 1024 * 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Odoo builds a bundle of assets when it is first asked for.
const PAGE_TIMEOUT: Duration = Duration::from_secs(120);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(1)
        .thread_name("odoo-sdd-http")
        .enable_all()
        .build()
        .expect("a thread can be started")
});

/// Sends requests to one server, and to no other. Its clones share their open connections.
#[derive(Clone)]
pub struct Http {
    client: reqwest::Client,
    base: String,
}

impl Http {
    pub fn new(target: &Target) -> Result<Self, Fault> {
        install_tls_provider();
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("dsh-odoo-sdd-rs/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_proxy()
            .connect_timeout(CONNECT_TIMEOUT);
        if target.url.starts_with("http:") {
            builder = for_loopback(builder, &target.url);
        }
        let client = builder.build().map_err(|error| {
            Fault::NotRun(format!(
                "No HTTP client could be made: {}.",
                root_cause(&error)
            ))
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

    pub fn fetch_page(
        &self,
        session: &Session,
        page: &PageRequest,
        cancel: &Cancel,
    ) -> Result<PageAnswer, Fault> {
        let method = page.method.parse().unwrap_or_default();
        let mut request = self
            .client
            .request(method, format!("{}{}", self.base, page.path))
            .header(COOKIE, format!("session_id={}", session.cookie.expose()))
            .body(page.body.to_vec());
        if !page.content_type.is_empty() {
            request = request.header(CONTENT_TYPE, page.content_type);
        }
        let answer = self.send(request, PAGE_TIMEOUT, cancel)?;
        let header = |name: &str| {
            let value = answer.headers.get(name)?.to_str().ok()?;
            Some((name.to_owned(), value.to_owned()))
        };
        Ok(PageAnswer {
            status: answer.status.as_u16(),
            headers: PageAnswer::HEADERS.into_iter().filter_map(header).collect(),
            body: answer.body,
        })
    }

    /// Sends the request once, and blocks until the whole answer is there or `cancel` fires.
    pub fn send(
        &self,
        request: RequestBuilder,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Answer, Fault> {
        if cancel.has_fired() {
            let why = "The call was cancelled before its request was sent.";
            return Err(Fault::NotRun(why.to_owned()));
        }
        RUNTIME.block_on(async {
            tokio::select! {
                biased;
                answer = self.exchange(request, timeout) => answer,
                () = cancel.fired() => {
                    let why = "The call was cancelled while Odoo was working on it.";
                    Err(Fault::Unknown(why.to_owned()))
                }
            }
        })
    }

    async fn exchange(&self, request: RequestBuilder, timeout: Duration) -> Result<Answer, Fault> {
        let to_fault = |error| self.fault_for(&error, timeout);
        let mut response = request.timeout(timeout).send().await.map_err(to_fault)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(to_fault)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_ANSWER_BYTES {
                return Err(Fault::Unknown(format!(
                    "The answer is over {MAX_ANSWER_MIB} MiB. Ask for fewer rows or fields."
                )));
            }
        }
        Ok(Answer {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            body,
        })
    }

    /// Only a request that was never built or never connected has provably not run.
    fn fault_for(&self, error: &reqwest::Error, timeout: Duration) -> Fault {
        let base = &self.base;
        if error.is_connect() {
            Fault::NotRun(format!(
                "Instance unreachable: no connection to {base} ({}). \
                 Ask the person to start Odoo or to check ODOO_URL.",
                root_cause(error)
            ))
        } else if error.is_builder() {
            let why = "The API key or database name cannot go in a header. \
                       Ask the person to check them.";
            Fault::NotRun(why.to_owned())
        } else if error.is_timeout() {
            let seconds = timeout.as_secs();
            Fault::Unknown(format!("{base} did not answer within {seconds} s."))
        } else {
            Fault::Unknown(format!(
                "The connection to {base} broke before the answer was complete ({}).",
                root_cause(error)
            ))
        }
    }
}

#[expect(
    deprecated,
    reason = "ring lacks only post-quantum key exchange, and builds everywhere without CMake"
)]
fn install_tls_provider() {
    // This fails only if a provider is installed already, which is as good.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// Plain HTTP needs no certificate, and no name server may send its loopback name elsewhere.
fn for_loopback(builder: ClientBuilder, url: &str) -> ClientBuilder {
    let url = Url::parse(url).ok();
    let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
    let loopback = [
        SocketAddr::from((Ipv4Addr::LOCALHOST, 0)),
        SocketAddr::from((Ipv6Addr::LOCALHOST, 0)),
    ];
    builder.tls_certs_only([]).resolve_to_addrs(host, &loopback)
}

fn root_cause(error: &dyn std::error::Error) -> String {
    match error.source() {
        Some(source) => root_cause(source),
        None => error.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufRead, BufReader, Write};
    use std::net::{TcpListener, TcpStream};
    use std::thread;

    use super::*;

    /// A port on loopback, and a client for it.
    fn listen() -> (TcpListener, Http) {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let target = Target {
            url: format!("http://{}", listener.local_addr().unwrap()),
            db: "shop".to_owned(),
            username: "agent".to_owned(),
            declared: None,
        };
        (listener, Http::new(&target).unwrap())
    }

    fn answer_with(mut stream: &TcpStream, bytes: usize) -> io::Result<()> {
        for line in BufReader::new(stream).lines() {
            if line?.is_empty() {
                break;
            }
        }
        write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: {bytes}\r\n\r\n")?;
        stream.write_all(&vec![0; bytes])
    }

    fn fetch_answer_of(bytes: usize) -> Result<Answer, Fault> {
        let (listener, http) = listen();
        // The server's write may fail, because the client hangs up at its limit.
        thread::spawn(move || answer_with(&listener.accept()?.0, bytes));
        http.send(http.get("/"), Duration::from_secs(600), &Cancel::default())
    }

    #[test]
    fn an_answer_of_over_64_mib_is_an_error() {
        let limit = 64 << 20;
        assert!(fetch_answer_of(limit).is_ok_and(|answer| answer.body.len() == limit));

        let too_long = fetch_answer_of(limit + 1);

        assert!(matches!(too_long, Err(Fault::Unknown(why)) if why.contains("over 64 MiB")));
    }

    /// Linux drops what comes to a port whose queue is full, as a firewall would.
    #[test]
    #[cfg(target_os = "linux")]
    #[ignore = "slow"]
    fn a_connection_is_given_up_after_10_seconds() {
        let (listener, http) = listen();
        let address = listener.local_addr().unwrap();
        let connect = || TcpStream::connect_timeout(&address, Duration::from_millis(500)).ok();
        let _queued: Vec<_> = std::iter::from_fn(connect).collect();

        let late = http.send(http.get("/"), Duration::from_secs(30), &Cancel::default());

        assert!(matches!(late, Err(Fault::NotRun(why)) if why.contains("Instance unreachable")));
    }

    #[test]
    fn a_request_that_runs_out_of_time_has_an_unknown_outcome() {
        let (_silent, http) = listen();

        let late = http.send(http.get("/"), Duration::from_millis(20), &Cancel::default());

        assert!(matches!(late, Err(Fault::Unknown(why)) if why.contains("did not answer within")));
    }
}
