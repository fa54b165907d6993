//! The PO format. An entry keeps the lines that it was read from, so that writing it changes
//! nothing.

mod catalog;
mod entry;
mod loadable;
mod parser;

pub use self::catalog::{Catalog, HeaderField};
pub use self::entry::{Entry, Key};
pub use self::loadable::{Loadable, loadable};
