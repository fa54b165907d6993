//! A module's manual in OCA's layout: fragments in `readme/`, compiled into `README.rst` and the
//! page for Odoo's Apps.

pub mod build;
mod fragment;
mod html;
mod links;
mod markdown;
mod prose;
mod rst;
pub mod scaffold;
mod section;

pub use self::build::INDEX;
pub use self::fragment::{EXPECTED, Expected, Fragment, NEWS, SCAFFOLD};
pub use self::links::{is_remote, local_file};
