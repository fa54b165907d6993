//! A bug in a check costs the findings of one file, not those of the whole call.

use sdd_base::panic;

use super::finding::Finding;
use super::gaps::CHECK_FAILED;

/// Runs `check`, and turns a panic into a finding on `file`.
pub(super) fn guarded<T>(file: &str, check: impl FnOnce() -> T) -> Result<T, Finding> {
    panic::contain(check).map_err(|cause| {
        let message = format!("The checker failed here, so this was not checked: {cause}");
        let hint = "This is a fault of the plugin. Please report it.";
        Finding::new(CHECK_FAILED, file, 1, message, hint)
    })
}
