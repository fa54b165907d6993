//! The core of the plugin. `docs/architecture.md` says how the modules stand on each other.

#[cfg(feature = "node")]
mod node;

mod access;
mod checkpoint;
mod checks;
mod clock;
mod context;
mod data;
mod digest;
mod error;
mod functional;
#[cfg(test)]
mod fuzz;
mod guard;
mod host;
mod manual;
mod odoo;
mod pipeline;
mod plugin;
mod project;
#[cfg(test)]
mod rules_page;
mod source;
mod store;
mod text;
mod tools;
mod translations;

pub use guard::Arguments;
pub use host::{Brief, Caller, Cancel, Decision, Exchange, Host, Requests, Trials};
pub use plugin::{Finished, Plugin};
pub use project::Environment;
