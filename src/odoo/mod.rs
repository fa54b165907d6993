//! Talking to a real Odoo.

mod call;
pub mod changes;
mod client;
pub mod companion;
pub mod condition;
pub mod domain;
mod fault;
pub mod fields;
mod groups;
mod http;
pub mod importer;
mod json2;
mod jsonrpc;
pub mod languages;
pub mod logs;
pub mod menus;
pub mod methods;
pub mod modules;
pub mod reads;
pub mod settings;
pub mod traceback;
pub mod translations;
mod version;
pub mod web;
pub mod xml_ids;

pub use call::{Call, Object};
pub use client::{Client, Pool, Transport};
pub use fault::{Exception, Fault};
pub use version::Version;
