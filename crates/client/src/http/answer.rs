//! An HTTP answer, and what to say of one that is not Odoo's.

use reqwest::StatusCode;
use reqwest::header::{AsHeaderName, HeaderMap, LOCATION, SET_COOKIE, WWW_AUTHENTICATE};
use sdd_base::{regex, text};
use serde_json::Value;

use crate::fault::Fault;

/// How much of a foreign page is searched for its title.
const PAGE_START_BYTES: usize = 8192;

pub const TIME_LIMIT_ADVICE: &str = "Odoo may be down or restarting. If the call took long, Odoo may \
    have ended it at its limit_time_real (120 s by default) or limit_time_cpu (60 s). Its log says so.";

pub struct Answer {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn json(&self) -> Option<Value> {
        serde_json::from_slice(&self.body).ok()
    }

    pub fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Odoo itself asks for a bearer token, so this comes from a web server before it.
    pub fn wants_basic_auth(&self) -> bool {
        let scheme = self.header(WWW_AUTHENTICATE).unwrap_or_default();
        self.status == StatusCode::UNAUTHORIZED && regex!(r"(?i)^basic\b").is_match(scheme)
    }

    /// The value of the session cookie that the answer sets.
    pub fn session_cookie(&self) -> Option<&str> {
        let headers = self.headers.get_all(SET_COOKIE).iter();
        let mut cookies = headers.filter_map(|header| header.to_str().ok());
        cookies.find_map(|cookie| cookie.strip_prefix("session_id=")?.split(';').next())
    }

    /// The fault for an answer that is not Odoo's protocol: a proxy's page, a login portal, or a
    /// database that cannot load.
    pub fn unexpected(&self) -> Fault {
        let status = self.status.as_u16();
        if self.status == StatusCode::PAYLOAD_TOO_LARGE {
            return Fault::TooLarge;
        }
        if self.status.is_redirection() {
            return Fault::NotRun(format!(
                "HTTP {status}: the server redirects to {}, and redirects are not followed. \
                 Ask the person to check ODOO_URL and ODOO_DB.",
                text::quote(self.header(LOCATION).unwrap_or_default(), 200)
            ));
        }
        let what = self.describe_body();
        let advice = self.advice();
        let message = format!("HTTP {status}: the answer is {what}, not Odoo's JSON. {advice}");
        if self.status.is_client_error() && self.status != StatusCode::REQUEST_TIMEOUT {
            Fault::NotRun(message)
        } else {
            Fault::Unknown(message)
        }
    }

    fn describe_body(&self) -> String {
        let start = &self.body[..self.body.len().min(PAGE_START_BYTES)];
        let page = String::from_utf8_lossy(start);
        match regex!(r"(?is)<(?:title|h1)[^>]*>([^<]+)").captures(&page) {
            Some(title) => format!("an HTML page titled {}", text::quote(&title[1], 100)),
            None if page.trim_start().starts_with('<') => "an HTML page".to_owned(),
            None => text::quote(&page, 100),
        }
    }

    fn advice(&self) -> &'static str {
        match self.status.as_u16() {
            500 => {
                "Odoo answers so when its database cannot load, as after a restart with broken \
                 Python. Its log has the cause."
            }
            502 => TIME_LIMIT_ADVICE,
            503 => {
                "Odoo is down, or the web server before it limits the number of requests. The \
                 plugin waits for such a limit only if its status is 429 (limit_req_status in \
                 nginx)."
            }
            504 => {
                "The web server before Odoo stopped waiting, and Odoo may still be working. In nginx \
                 that limit is proxy_read_timeout, and 60 s by default."
            }
            _ => {
                "Ask the person to check that ODOO_URL is Odoo's own address, with no login \
                 portal before it."
            }
        }
    }
}
