//! The Node addon. `docs/architecture.md` says how the crates beneath it stand on each other.

#[cfg(all(feature = "node", not(test)))]
mod node;

pub use sdd_workflow::{
    Arguments, Brief, Caller, Cancel, Decision, Environment, Exchange, Finished, Host,
    PanelRequest, Plugin, Requests, Trials,
};
