//! `odoo-sdd mcp`: the plugin as an MCP server on standard input and output. It is one more
//! [`sdd_workflow::Host`], and decides nothing by itself.
//!
//! `server` takes the client's requests. A tool's `call` runs on a thread of its own, and reaches
//! the client through its `host`. `relay` passes its messages on. A call that needs an answer which
//! the present request cannot bring is `parked` until a later one does.

#![expect(
    deprecated,
    reason = "MCP 2026-07-28 deprecates roots and sampling, and clients still offer them"
)]

mod call;
mod definitions;
mod form;
mod host;
mod input;
mod library;
mod link;
mod options;
mod parked;
mod relay;
mod results;
mod roots;
mod sampling;
mod server;
mod session;

use std::io;
use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use sdd_base::{Refusal, refuse};

use self::input::Input;
pub use self::options::{Options, Results};
use self::server::Server;
use self::session::Session;

/// Serves until the client closes the input or sends a signal, and then ends the calls that still run.
pub fn serve(options: Options) -> Result<(), Refusal> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Refusal(format!("The MCP server could not start: {error}.")))?;
    let session = Arc::new(Session::new(options));
    let served = runtime.block_on(async {
        tokio::select! {
            biased;
            Ok(()) = signal_to_end() => Ok(()),
            served = serve_client(Arc::clone(&session)) => served,
        }
    });
    // Its thread that reads the input cannot be woken, so it is not waited for.
    runtime.shutdown_background();
    session.end_calls();
    served
}

async fn serve_client(session: Arc<Session>) -> Result<(), Refusal> {
    let server = Server::new(Arc::clone(&session));
    let (stdin, stdout) = rmcp::transport::stdio();
    let running = match server.serve((Input { stdin, session }, stdout)).await {
        Ok(running) => running,
        // A client may start the server only to learn which protocol it speaks.
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(error) => refuse!("The client did not start an MCP session: {error}."),
    };
    match running.waiting().await {
        Ok(_) => Ok(()),
        Err(error) => refuse!("The MCP server stopped on a bug of its own: {error}."),
    }
}

/// Claude Code ends a server with SIGINT and then SIGTERM, and does not wait for the input's end.
#[cfg(unix)]
async fn signal_to_end() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn signal_to_end() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}
