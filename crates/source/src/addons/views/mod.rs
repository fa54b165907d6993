//! Views, with their inheritance applied as Odoo applies it when it loads one.
//!
//! Each record of a view gives a [`ViewRecord`], and all those with one id add up to a [`View`]. A
//! [`Combined`] is the [`tree::Tree`] of a view after its heirs have changed it. Which views take
//! part, and in which order, is for the scope to say.

mod attribute_spec;
mod combined;
mod failure;
mod record;
mod specs;
pub mod tree;
mod view;
mod xpath;

pub use combined::{Combined, ViewFailure};
pub use failure::{Failure, Problem};
pub use record::ViewRecord;
pub(super) use specs::Patch;
pub(super) use view::Age;
pub use view::{Arch, View};
