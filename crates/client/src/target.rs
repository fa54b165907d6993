//! Which Odoo is meant, and which URLs may be given for one.

use std::fmt;

use sdd_base::digest::Digest;
use sdd_base::text;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// The target's declared environment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Dev,
    Staging,
    Production,
}

impl Stage {
    pub fn parse(word: &str) -> Option<Self> {
        match word.trim().to_lowercase().as_str() {
            "dev" | "development" | "local" => Some(Self::Dev),
            "staging" | "stage" | "preprod" | "pre-production" => Some(Self::Staging),
            "production" | "prod" => Some(Self::Production),
            _ => None,
        }
    }
}

/// One user of one database on one server. A grant, a journal and a batch each belong to one
/// target, which they know by its [`fingerprint`](Self::fingerprint). It holds no secret, so
/// it may be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// From [`canonical_url`].
    pub url: String,
    pub db: String,
    pub username: String,
    /// What the credential file says of the environment.
    pub declared: Option<Stage>,
}

impl Target {
    pub fn fingerprint(&self) -> Digest {
        Digest::of_parts([&self.url, &self.db, &self.username])
    }

    /// An undeclared environment counts as production.
    pub fn stage(&self) -> Stage {
        self.declared.unwrap_or(Stage::Production)
    }

    pub fn is_loopback(&self) -> bool {
        Url::parse(&self.url).is_ok_and(|url| is_loopback(&url))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = match self.declared {
            Some(Stage::Production) => "PRODUCTION".to_owned(),
            Some(stage) => text::word(stage),
            None => "UNDECLARED (treated as PRODUCTION)".to_owned(),
        };
        let url = &self.url;
        let db = text::one_line(&self.db);
        let user = text::one_line(&self.username);
        write!(f, "url={url} db={db} user={user} environment={stage}")
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            matches!(name, "localhost" | "ip6-localhost") || name.ends_with(".localhost")
        }
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Why a URL cannot be a server's. It never quotes the URL, which may hold a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadUrl {
    Malformed,
    HoldsLogin,
    Insecure,
}

impl BadUrl {
    /// The word by which results name the problem.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Malformed | Self::HoldsLogin => "invalid_url",
            Self::Insecure => "insecure_url",
        }
    }

    /// The problem as part of a sentence.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Malformed => {
                "the URL must be like https://odoo.example.com or http://localhost:8069, \
                 with no comment after it"
            }
            Self::HoldsLogin => {
                "the URL must not hold a user name or password, and the login of a web server goes in \
                 ODOO_HTTP_AUTH"
            }
            Self::Insecure => {
                "plain http would send the secret in clear, so it is for localhost only: \
                 use https or an SSH tunnel"
            }
        }
    }
}

/// A server's URL without its query, fragment and last slash, so that one server has one spelling.
pub fn canonical_url(typed: &str) -> Result<String, BadUrl> {
    let typed = typed.trim();
    // The URL parser drops line breaks silently.
    if typed.contains(char::is_control) {
        return Err(BadUrl::Malformed);
    }
    let url = Url::parse(typed).map_err(|_| BadUrl::Malformed)?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(BadUrl::Malformed);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(BadUrl::HoldsLogin);
    }
    if url.scheme() == "http" && !is_loopback(&url) {
        return Err(BadUrl::Insecure);
    }
    let origin = url.origin().ascii_serialization();
    let path = url.path().trim_end_matches('/');
    Ok(format!("{origin}{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for url in [
            "http://localhost:8069",
            "http://a.localhost",
            "http://127.8.0.1",
            "http://[::1]:1",
            "https://x.example",
        ] {
            assert!(canonical_url(url).is_ok(), "{url}");
        }
        for url in [
            "http://127.0.0.1.example",
            "http://localhost.example",
            "http://192.0.2.1",
            "http://notlocalhost",
        ] {
            assert_eq!(
                canonical_url(url).unwrap_err().reason(),
                "insecure_url",
                "{url}"
            );
        }
        for url in [
            "localhost:8069",
            "ftp://localhost",
            "https://a:b@x.example",
            "http://localhost\n/x",
            "",
        ] {
            assert_eq!(
                canonical_url(url).unwrap_err().reason(),
                "invalid_url",
                "{url}"
            );
        }
    }

    #[test]
    fn the_fingerprint_is_over_the_canonical_url() {
        let url = canonical_url(" HTTPS://Shop.Example:443/odoo//?x=1#y ").unwrap();
        assert_eq!(url, "https://shop.example/odoo");
        let target = Target {
            url,
            db: "d".into(),
            username: "u".into(),
            declared: None,
        };
        assert_eq!(
            target.fingerprint(),
            Digest::of("https://shop.example/odoo\0d\0u")
        );
    }
}
