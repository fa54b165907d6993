//! Files that survive a crash, a second process and a forger.
//!
//! - [`files`] replaces a file in one step, and [`lines`] adds to one. Both return only once the
//!   content is on disk, and `crash` lets the tests end the process before and after each write.
//! - [`Lock`] keeps two processes from changing the same files.
//! - [`mirror`] copies files to a twin folder.
//! - [`Trust`] stands on these, and tells the plugin's own files from forged ones.

mod crash;
pub mod files;
pub mod lines;
mod lock;
pub mod mirror;
mod trust;

pub use lock::{Lock, Presence};
pub use trust::{Held, Trust};
