//! A bug must cost one call or one file, and never the host's process.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs `work`, and turns a panic into its message.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let literal = panic.downcast_ref::<&str>().copied();
        formatted.or(literal).unwrap_or("no message").to_owned()
    })
}
