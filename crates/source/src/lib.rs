//! Odoo's source: a model of it, the checks on it, and a module's manual and translations.
//!
//! This crate knows no project, host or network, and it writes no file. A live instance reaches
//! it through [`addons::LiveOdoo`].

pub mod addons;
pub mod checks;
pub mod manual;
pub mod translations;
