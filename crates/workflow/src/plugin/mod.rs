//! The plugin as a host meets it. Each file adds one group of methods to [`Plugin`].
//!
//! For each tool call a host asks `guard`, runs `call` if the tool is the plugin's own, passes the
//! result through `redact`, and reports the end to `observe`.

mod audit_line;
mod call;
mod catalog;
mod display;
mod in_flight;
mod mcp;
mod observe;
mod settings_page;
mod state;
mod terminal;
mod visits;
mod watch;

pub use self::audit_line::Finished;
pub use self::state::Plugin;
