//! The Node addon. `docs/architecture.md` says how the crates beneath it stand on each other.

#[cfg(all(feature = "node", not(test)))]
mod node;

pub use sdd_workflow::{
    Arguments, Asking, Brief, Caller, Cancel, Decision, Environment, Exchange, Finished, Host,
    McpClient, PanelRequest, Plugin, Program, Requests, Trials,
};
