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

/// One user of one database on one server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// From [`check_url`].
    pub url: String,
    pub db: String,
    pub username: String,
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
        write!(
            f,
            "url={} db={} user={} environment={stage}",
            self.url,
            text::one_line(&self.db),
            text::one_line(&self.username)
        )
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => {
            matches!(name, "localhost" | "ip6-localhost") || name.ends_with(".localhost")
        }
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The canonical form of a server's URL, or the reason word and a sentence. Never quotes the URL: it may hold a secret.
pub fn check_url(typed: &str) -> Result<String, (&'static str, &'static str)> {
    let invalid = (
        "invalid_url",
        "the URL must be like https://odoo.example.com or http://localhost:8069, with no comment after it",
    );
    // The URL parser drops line breaks silently.
    let url = Url::parse(typed.trim())
        .ok()
        .filter(|_| !typed.trim().contains(char::is_control))
        .ok_or(invalid)?;
    match url.scheme() {
        "http" | "https" if !url.username().is_empty() || url.password().is_some() => Err((
            "invalid_url",
            "the URL must not hold a user name or password",
        )),
        "http" if !is_loopback(&url) => Err((
            "insecure_url",
            "plain http would send the secret in clear, so it is for localhost only: use https or an SSH tunnel",
        )),
        "http" | "https" => Ok(format!(
            "{}{}",
            url.origin().ascii_serialization(),
            url.path().trim_end_matches('/')
        )),
        _ => Err(invalid),
    }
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
            assert!(check_url(url).is_ok(), "{url}");
        }
        for url in [
            "http://127.0.0.1.example",
            "http://localhost.example",
            "http://192.0.2.1",
            "http://notlocalhost",
        ] {
            assert_eq!(check_url(url).unwrap_err().0, "insecure_url", "{url}");
        }
        for url in [
            "localhost:8069",
            "ftp://localhost",
            "https://a:b@x.example",
            "http://localhost\n/x",
            "",
        ] {
            assert_eq!(check_url(url).unwrap_err().0, "invalid_url", "{url}");
        }
    }

    #[test]
    fn the_fingerprint_is_over_the_canonical_url() {
        let url = check_url(" HTTPS://Shop.Example:443/odoo//?x=1#y ").unwrap();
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
