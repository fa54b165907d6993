//! Odoo's source: a model of it, the checks on it, a module's manual and translations, and what
//! its upgrade does.
//!
//! This crate knows no project, host or network, and it writes no file. A live instance reaches
//! it through [`addons::LiveOdoo`].

pub mod addons;
pub mod checks;
pub mod inspect;
pub mod manual;
pub mod port;
pub mod translations;
pub mod upgrade;
