//! The rules for settings. The settings page, `odoo_config` and the doctor all ask here.
//!
//! A new value that breaks a rule is refused: see [`Change`]. A value that is stored already is
//! reported, and stays in force unless the config cannot use it: see [`stored`].

mod change;
mod names;
pub mod page;
mod places;
mod problem;
pub mod risks;
pub mod stored;
mod unusable;

pub use self::change::Change;
pub use self::problem::{Problem, Weight};
