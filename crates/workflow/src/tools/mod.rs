//! The tools. Each has its parameters and its result as Rust types, from which its definition
//! is derived.

mod batches;
mod checkpoint;
pub mod commands;
mod config;
mod connect;
mod docs;
pub mod doctor;
mod errors;
mod execute;
mod final_checks;
mod findings;
mod foreign;
mod functional;
mod handoff;
mod i18n;
mod import;
mod module;
pub mod overrides;
mod page;
pub mod panel;
mod parameters;
mod phase;
mod pictures;
mod planned;
mod recovery;
pub mod reminder;
pub mod schema;
mod security;
mod session;
mod setup;
mod status;
mod tests;
mod tool;
mod validate;

pub use self::tool::{Answer, Entry, Policy};

pub const ALL: [Entry; 17] = [
    Entry::of::<setup::Setup>(),
    Entry::of::<config::Config>(),
    Entry::of::<connect::Connect>(),
    Entry::of::<session::Session>(),
    Entry::of::<errors::Errors>(),
    Entry::of::<module::Module>(),
    Entry::of::<execute::Execute>(),
    Entry::of::<validate::Validate>(),
    Entry::of::<security::SecurityScan>(),
    Entry::of::<tests::Tests>(),
    Entry::of::<docs::Docs>(),
    Entry::of::<i18n::I18n>(),
    Entry::of::<functional::Functional>(),
    Entry::of::<import::Import>(),
    Entry::of::<phase::Phase>(),
    Entry::of::<checkpoint::Checkpoint>(),
    Entry::of::<handoff::Handoff>(),
];

pub fn find(name: &str) -> Option<&'static Entry> {
    ALL.iter().find(|entry| entry.name == name)
}
