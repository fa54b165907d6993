//! The browser's half of Odoo: its bundles, and the scripts, templates and styles in them.
//!
//! Each layer uses only those before it in this list.
//!
//! 1. One file, scanned: [`js`], [`style`] and [`templates`].
//! 2. The disk: `glob` matches paths, and `files` finds and reads files for one call.
//! 3. What a module puts into bundles: `directive`.
//! 4. Files that are loaded together: a `bundle` in its order, all that one `page` of the browser
//!    holds, and what they offer: `exports`, `registries` and `style_scope`.
//! 5. All these for a [`Server`] with certain modules.
//! 6. The questions that a check asks: [`Client`] and [`inheritance`].
//!
//! A dependency has thousands of these files, so none is read before a question needs it.

mod bundle;
mod directive;
mod exports;
pub(super) mod files;
mod glob;
pub mod inheritance;
pub mod js;
mod page;
mod questions;
mod registries;
mod server;
pub mod style;
mod style_scope;
pub mod templates;

pub use directive::Directive;
pub use exports::exports_of;
pub use files::{ClientFile, Kind};
pub use questions::{Client, OwnFile};
pub use registries::Registries;
pub use server::{Server, is_for_tests};
