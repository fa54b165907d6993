//! The browser's half of Odoo: its bundles, and the scripts, templates and styles in them.
//!
//! Each layer uses only those before it in this list.
//!
//! 1. One file, scanned: [`js`], [`style`] and [`templates`].
//! 2. The disk: `glob` matches paths, and `files` finds and reads files for one call.
//! 3. What a module puts into bundles: `directive`.
//! 4. The bundles of a server with certain modules: `server`, which gives a [`Bundle`] in its order
//!    and a [`Page`] with all that one page of the browser holds.
//! 5. The questions that a check asks: [`Client`] and [`inheritance`].
//!
//! A dependency has thousands of these files, so none is read before a question needs it.

mod bundle;
mod directive;
pub(super) mod files;
mod glob;
pub mod inheritance;
pub mod js;
mod page;
mod questions;
mod server;
pub mod style;
mod style_scope;
pub mod templates;

pub use bundle::Bundle;
pub use directive::Directive;
pub use files::{ClientFile, Kind};
pub use page::Page;
pub use questions::{Client, OwnFile};
pub use server::{Server, is_for_tests};
