//! One keep-alive HTTP client for one server. It follows no redirect and keeps no cookie. It sends a
//! request again only if the server has refused it for coming too soon.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use reqwest::header::{CONTENT_TYPE, COOKIE, RETRY_AFTER};
use reqwest::{Method, RequestBuilder, StatusCode};
use sdd_base::Cancel;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};
use url::Url;

use super::address::Address;
use super::answer::{Answer, TIME_LIMIT_ADVICE};
use super::pace::{Pace, pause_after_refusal};
use super::route::{self, root_cause};
use crate::account::HttpAuth;
use crate::fault::Fault;
use crate::transport::Session;
use crate::web::{PageAnswer, PageRequest};

const MAX_ANSWER_MIB: usize = 64;
const MAX_ANSWER_BYTES: usize = MAX_ANSWER_MIB * 1024 * 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Odoo builds a bundle of assets when it is first asked for.
const PAGE_TIMEOUT: Duration = Duration::from_secs(120);
/// How long one request waits in all for a server that asks for fewer requests.
const MAX_WAIT_FOR_TURN: Duration = Duration::from_secs(300);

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
    auth: Option<HttpAuth>,
    pace: Arc<Pace>,
    pub address: Arc<Address>,
}

impl Http {
    pub fn new(base: &str, auth: Option<HttpAuth>) -> Result<Self, Fault> {
        let no_client =
            |why: String| Fault::NotRun(format!("No HTTP client could be made: {why}."));
        let url = Url::parse(base).map_err(|error| no_client(error.to_string()))?;
        let builder = reqwest::Client::builder()
            .user_agent(concat!("dsh-odoo-sdd-rs/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .connect_timeout(CONNECT_TIMEOUT);
        let client = route::configure(builder, &url)?
            .build()
            .map_err(|error| no_client(root_cause(&error)))?;
        Ok(Self {
            client,
            auth,
            pace: Arc::new(Pace::for_host(url.host_str().unwrap_or_default())),
            address: Arc::new(Address::new(base)),
        })
    }

    /// The same client, for looking whether the server is at another of its possible addresses.
    pub fn at(&self, base: &str) -> Self {
        Self {
            address: Arc::new(Address::new(base)),
            ..self.clone()
        }
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("{}{path}", self.address.current());
        let request = self.client.request(method, url);
        match &self.auth {
            Some(auth) => request.basic_auth(&auth.user, Some(auth.password.expose())),
            None => request,
        }
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(Method::GET, path)
    }

    pub fn post(&self, path: &str, body: &Value) -> RequestBuilder {
        self.request(Method::POST, path)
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
            .request(method, page.path)
            .header(COOKIE, format!("session_id={}", session.cookie.expose()))
            .body(page.body.to_vec());
        if !page.content_type.is_empty() {
            request = request.header(CONTENT_TYPE, page.content_type);
        }
        let answer = self.send(request, PAGE_TIMEOUT, cancel)?;
        let header = |name: &str| Some((name.to_owned(), answer.header(name)?.to_owned()));
        Ok(PageAnswer {
            status: answer.status.as_u16(),
            headers: PageAnswer::HEADERS.into_iter().filter_map(header).collect(),
            body: answer.body,
        })
    }

    /// Sends the request so that it runs at most once, and blocks until the whole answer is there or
    /// `cancel` fires. A login page of the web server is a fault, whatever was asked for.
    pub fn send(
        &self,
        request: RequestBuilder,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Answer, Fault> {
        let mut waited = Duration::ZERO;
        loop {
            wait_unless_cancelled(self.pace.take_turn(Instant::now()), cancel)?;
            // Only a request that could not be built cannot be copied.
            let Some(attempt) = request.try_clone() else {
                return self.send_once(request, timeout, cancel);
            };
            let answer = self.send_once(attempt, timeout, cancel)?;
            if answer.wants_basic_auth() {
                return Err(self.refused_by_web_server());
            }
            if answer.status != StatusCode::TOO_MANY_REQUESTS {
                return Ok(answer);
            }
            let pause = pause_after_refusal(answer.header(RETRY_AFTER), waited, Timestamp::now());
            waited = waited.saturating_add(pause);
            if waited > MAX_WAIT_FOR_TURN {
                return Err(Fault::NotRun(format!(
                    "HTTP 429: the server limits the number of requests, and did not run this one. \
                     The plugin waits {} s at most. Try again in {} s.",
                    MAX_WAIT_FOR_TURN.as_secs(),
                    pause.as_secs()
                )));
            }
            wait_unless_cancelled(pause, cancel)?;
        }
    }

    fn refused_by_web_server(&self) -> Fault {
        let what = match self.auth {
            Some(_) => "does not accept ODOO_HTTP_AUTH. Ask the person to correct that line of",
            None => {
                "wants a login of its own (basic authentication). Ask the person to add the line \
                 ODOO_HTTP_AUTH=user:password to"
            }
        };
        Fault::NotRun(format!(
            "HTTP 401: the web server before Odoo {what} the credential file."
        ))
    }

    fn send_once(
        &self,
        request: RequestBuilder,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Answer, Fault> {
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
        let base = self.address.current();
        if error.is_connect() {
            Fault::NotRun(route::explain_no_connection(error, base))
        } else if error.is_builder() {
            let why = "The API key or database name cannot go in a header. \
                       Ask the person to check them.";
            Fault::NotRun(why.to_owned())
        } else if error.is_timeout() {
            let seconds = timeout.as_secs();
            Fault::Unknown(format!("{base} did not answer within {seconds} s."))
        } else {
            Fault::Unknown(format!(
                "The connection to {base} broke before the answer was complete ({}). \
                 {TIME_LIMIT_ADVICE}",
                root_cause(error)
            ))
        }
    }
}

/// Waits before a request, and refuses if `cancel` fires first.
fn wait_unless_cancelled(time: Duration, cancel: &Cancel) -> Result<(), Fault> {
    if !time.is_zero() {
        // Running out of time is the ordinary end of this wait.
        let _ = RUNTIME.block_on(async { tokio::time::timeout(time, cancel.fired()).await });
    }
    if cancel.has_fired() {
        let why = "The call was cancelled before its request was sent.";
        return Err(Fault::NotRun(why.to_owned()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufRead, BufReader, Write};
    use std::net::{Ipv4Addr, TcpListener, TcpStream};
    use std::thread;

    use super::*;

    /// A port on loopback, and a client for it.
    fn listen() -> (TcpListener, Http) {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        (listener, Http::new(&url, None).unwrap())
    }

    fn read_request(stream: &TcpStream) -> io::Result<()> {
        for line in BufReader::new(stream).lines() {
            if line?.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// Asks a server that gives these answers in turn, each a status with its headers.
    fn ask_server_that_says(heads: &'static [&str], cancel: &Cancel) -> Result<Answer, Fault> {
        let (listener, http) = listen();
        thread::spawn(move || -> io::Result<()> {
            for head in heads {
                let (mut stream, _) = listener.accept()?;
                read_request(&stream)?;
                write!(stream, "HTTP/1.1 {head}\r\nconnection: close\r\n\r\n")?;
            }
            Ok(())
        });
        http.send(http.get("/"), Duration::from_secs(30), cancel)
    }

    #[test]
    fn a_rate_limit_is_waited_out_for_300_seconds_at_most() {
        let cancel = Cancel::default();
        let passed = ask_server_that_says(&["429 Slow", "429 Slow", "200 OK"], &cancel);
        assert!(passed.is_ok_and(|answer| answer.status == StatusCode::OK));

        let refused = ask_server_that_says(&["429 Slow\r\nretry-after: 301", "200 OK"], &cancel);
        assert!(matches!(refused, Err(Fault::NotRun(why)) if why.contains("again in 301 s")));
    }

    #[test]
    fn a_call_that_is_cancelled_while_it_waits_has_not_run() {
        let cancel = Cancel::default();
        let signal = cancel.clone();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(20));
            signal.fire();
        });
        let waited = wait_unless_cancelled(Duration::from_secs(3600), &cancel);
        assert!(matches!(waited, Err(Fault::NotRun(_))));
    }

    fn answer_with(mut stream: &TcpStream, bytes: usize) -> io::Result<()> {
        read_request(stream)?;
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
