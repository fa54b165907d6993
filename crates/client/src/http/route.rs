//! The way to a server: which proxy and which certificates count, and why a connection failed.

use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;
use std::{env, fs, iter};

use reqwest::{Certificate, ClientBuilder};
use url::Url;

use crate::fault::Fault;
use crate::target::is_loopback;

const EXTRA_CERTIFICATES: &str = "NODE_EXTRA_CA_CERTS";
const PROXIES: [&str; 4] = ["HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"];

/// The HTTP library reads the proxy variables by itself. Loopback never goes through a proxy, and no
/// name server may send a loopback name elsewhere.
pub fn configure(mut builder: ClientBuilder, url: &Url) -> Result<ClientBuilder, Fault> {
    install_tls_provider();
    if is_loopback(url) {
        let loopback = [
            SocketAddr::from((Ipv4Addr::LOCALHOST, 0)),
            SocketAddr::from((Ipv6Addr::LOCALHOST, 0)),
        ];
        let host = url.host_str().unwrap_or_default();
        builder = builder.no_proxy().resolve_to_addrs(host, &loopback);
    }
    if url.scheme() == "http" {
        return Ok(builder.tls_certs_only([]));
    }
    Ok(builder.tls_certs_merge(extra_certificates()?))
}

#[expect(
    deprecated,
    reason = "ring lacks only post-quantum key exchange, and builds everywhere without CMake"
)]
fn install_tls_provider() {
    // This fails only if a provider is installed already, which is as good.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

fn extra_certificates() -> Result<Vec<Certificate>, Fault> {
    let Some(file) = env::var_os(EXTRA_CERTIFICATES).filter(|file| !file.is_empty()) else {
        return Ok(Vec::new());
    };
    let file = PathBuf::from(file);
    let unusable = |why: &str| {
        Fault::NotRun(format!(
            "{EXTRA_CERTIFICATES} names {}, which cannot be used ({why}). Ask the person to set it \
             to a file of certificates in PEM format, and to start the host again.",
            file.display()
        ))
    };
    let bytes = fs::read(&file).map_err(|error| unusable(&error.to_string()))?;
    match Certificate::from_pem_bundle(&bytes) {
        Ok(certificates) if certificates.is_empty() => Err(unusable("it holds no certificate")),
        Ok(certificates) => Ok(certificates),
        Err(error) => Err(unusable(&root_cause(&error))),
    }
}

pub fn root_cause(error: &dyn Error) -> String {
    match error.source() {
        Some(source) => root_cause(source),
        None => error.to_string(),
    }
}

/// Why there is no connection to the server at `base`, and what to do. The libraries below give
/// these causes as text only.
pub fn explain_no_connection(error: &reqwest::Error, base: &str) -> String {
    let cause = root_cause(error);
    let first: &dyn Error = error;
    let has_cause = |words: &str| {
        let mut causes = iter::successors(Some(first), |&cause| cause.source()).skip(1);
        causes.any(|cause| cause.to_string().contains(words))
    };
    let advice = if has_cause("UnknownIssuer") || has_cause("CaUsedAsEndEntity") {
        format!(
            "The server's certificate comes from an authority that this computer does not trust. \
             Ask the person to set {EXTRA_CERTIFICATES} to that authority's PEM file, and to start \
             the host again."
        )
    } else if has_cause("invalid peer certificate") {
        "The server's certificate is not valid. Ask the person to have it renewed, or to put a name \
         in ODOO_URL for which it was made."
            .to_owned()
    } else if has_cause("corrupt message") {
        "That port does not speak https. Ask the person to check ODOO_URL.".to_owned()
    } else if has_cause("proxy authorization required") {
        format!(
            "The network proxy wants a login. Ask the person to put it in {}, as in \
             http://user:password@proxy:3128.",
            proxy_variable()
        )
    } else if has_cause("tunnel error") {
        format!(
            "The network proxy that {} names is down, or does not pass the request on. Ask the \
             person to check it, or to add this server to NO_PROXY.",
            proxy_variable()
        )
    } else if error.is_dns() {
        "That name is not known. Ask the person to check ODOO_URL, and whether their network needs \
         a VPN or HTTPS_PROXY."
            .to_owned()
    } else {
        "Ask the person to start Odoo or to check ODOO_URL.".to_owned()
    };
    format!("Instance unreachable: no connection to {base} ({cause}). {advice}")
}

/// Only its name may be shown, since its value may hold a password.
fn proxy_variable() -> &'static str {
    let is_set = |name: &&str| env::var_os(name).is_some();
    PROXIES.into_iter().find(is_set).unwrap_or(PROXIES[0])
}
