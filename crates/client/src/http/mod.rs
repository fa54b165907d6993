//! The transports that reach a real Odoo, and the choice between them.

mod answer;
mod json2;
mod jsonrpc;
mod wire;

use self::json2::Json2;
use self::jsonrpc::JsonRpc;
pub(crate) use self::jsonrpc::call_as_page;
use self::wire::Http;
use crate::account::Account;
use crate::fault::Fault;
use crate::secret::SecretKind;
use crate::transport::{Api, Connector, Transport};

/// Connects over HTTP with the protocol that the person has pinned. Without a pin the secret
/// decides, because JSON-2 takes only an API key.
pub struct HttpConnector;

impl Connector for HttpConnector {
    fn connect(&self, account: &Account, api: Api) -> Result<Box<dyn Transport>, Fault> {
        let http = Http::new(&account.target)?;
        let wants_json2 = match api {
            Api::Auto => account.kind == SecretKind::ApiKey,
            Api::Json2 => true,
            Api::Jsonrpc => false,
        };
        if wants_json2 {
            Ok(Box::new(Json2::new(http, account.clone(), api)))
        } else {
            Ok(Box::new(JsonRpc::new(http, account.clone())))
        }
    }
}
