//! Files that survive a crash, a second process and a forger.

pub mod files;
mod lock;
mod trust;

pub use lock::Lock;
pub use trust::{Held, Trust};
