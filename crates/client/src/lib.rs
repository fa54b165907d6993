//! Talking to a real Odoo.

mod account;
mod call;
mod client;
mod command;
pub mod companion;
pub mod condition;
pub mod domain;
mod error;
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
mod secret;
pub mod settings;
mod target;
pub mod traceback;
pub mod translations;
pub mod web;
pub mod xml_ids;

pub use account::Account;
pub use call::{Call, Object};
pub use client::{Api, Client, Pool, Transport};
pub use command::Command;
pub use error::Error;
pub use fault::{Exception, Failure, Fault};
pub use secret::{MASK, Secret, SecretKind, is_secret_name};
pub use target::{Stage, Target, check_url};
