//! Talking to a real Odoo.
//!
//! A [`Pool`] gives a [`Client`] for an [`Account`]. The client sends each [`Call`] through a
//! [`Transport`], and gets a value or a [`Fault`]. The public modules build on the client: each
//! does one of Odoo's jobs in the same way on every version.

mod account;
mod answers;
pub mod binary;
mod call;
mod client;
mod command;
pub mod companion;
pub mod condition;
mod connection;
mod database;
pub mod databases;
pub mod domain;
mod error;
mod exception;
mod fault;
pub mod fields;
mod http;
pub mod importer;
pub mod languages;
pub mod logs;
pub mod menus;
pub mod methods;
pub mod modules;
pub mod pieces;
mod pool;
pub mod reads;
pub mod rights;
pub mod rolled_back;
mod secret;
mod server_action;
pub mod settings;
mod target;
pub mod traceback;
pub mod translations;
mod transport;
pub mod users;
pub mod views;
pub mod web;
pub mod writes;
pub mod xml_ids;

pub use account::{Account, HttpAuth};
pub use call::{Call, Object};
pub use client::Client;
pub use command::Command;
pub use error::Error;
pub use exception::{Exception, ExceptionKind};
pub use fault::{Failure, Fault};
pub use pool::Pool;
pub use secret::{MASK, Secret, SecretKind, is_secret_name};
pub use target::{BadUrl, Stage, Target, canonical_url};
pub use transport::{Api, Connector, DatabaseBy, Login, Protocol, Session, Transport};
