//! Files that survive a crash, a second process and a forger.

mod crash;
pub mod files;
pub mod lines;
mod lock;
mod trust;

pub use lock::Lock;
pub use trust::{Held, Trust};
