//! The workflow: everything that knows of a project, a conversation or a person.
//! `docs/architecture.md` says how the modules stand on each other.

mod access;
mod checkpoint;
mod context;
mod data;
mod databases;
mod error;
mod functional;
mod guard;
mod history;
mod host;
mod mailbox;
mod markdown_events;
mod phrase;
mod pipeline;
mod plugin;
mod project;
mod question;
mod settings;
mod smoke;
mod sources;
mod store;
mod tools;
mod upgrades;
mod waits;

pub use guard::Arguments;
pub use host::{
    Asking, Brief, Caller, Decision, Exchange, Host, McpClient, Program, Requests, Trials,
};
pub use mailbox::questions::PostedQuestion;
pub use phrase::answers::AnswerWords;
pub use plugin::{Finished, Plugin};
pub use project::Environment;
pub use sdd_base::Cancel;
pub use tools::panel::PanelRequest;
