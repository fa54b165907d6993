//! Small parts that every other crate uses. Nothing here knows Odoo, and nothing writes a file.

mod cancel;
pub mod clock;
pub mod digest;
pub mod disk;
mod error;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod mutex;
pub mod panic;
pub mod text;

pub use cancel::Cancel;
pub use error::{AtPath, FileError, Refusal};
pub use mutex::locked;
