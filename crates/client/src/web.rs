//! A browser session, for what the RPC protocols cannot do.

use crate::client::Client;
use crate::fault::Fault;
pub use crate::transport::Session;

// OLD: use Client::open_session, and delete this file
pub fn open_session(client: &Client) -> Result<Session, Fault> {
    client.open_session()
}
