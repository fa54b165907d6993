//! The transports that reach a real Odoo, and the choice between them.

mod address;
mod answer;
mod json2;
mod jsonrpc;
mod pace;
mod route;
mod wire;

use self::json2::{Json2, pinned_but};
use self::jsonrpc::JsonRpc;
pub(crate) use self::jsonrpc::call_as_page;
use self::wire::Http;
use crate::account::Account;
use crate::fault::Fault;
use crate::secret::SecretKind;
use crate::transport::{Api, Connector, Transport};

/// Connects over HTTP with the protocol that the person has pinned. Without a pin the secret
/// decides, because JSON-2 takes only an API key. It takes the key in the header that basic
/// authentication needs too, so the two exclude each other.
pub struct HttpConnector;

impl Connector for HttpConnector {
    fn connect(&self, account: &Account, api: Api) -> Result<Box<dyn Transport>, Fault> {
        let http = Http::new(&account.target.url, account.http_auth.clone())?;
        let is_header_free = account.http_auth.is_none();
        let wants_json2 = match api {
            Api::Auto => account.kind == SecretKind::ApiKey && is_header_free,
            Api::Json2 if is_header_free => true,
            Api::Json2 => return Err(pinned_but("JSON-2 cannot be used with ODOO_HTTP_AUTH")),
            Api::Jsonrpc => false,
        };
        if wants_json2 {
            Ok(Box::new(Json2::new(http, account.clone(), api)))
        } else {
            Ok(Box::new(JsonRpc::new(http, account.clone())))
        }
    }
}
