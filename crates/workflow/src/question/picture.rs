//! Reading a question's picture for the browser.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sdd_base::{AtPath, refuse};

use crate::error::Result;

const MAX_BYTES: u64 = 8 << 20;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// The file lies where the agent can write, so a link or a file of another kind is refused.
pub fn as_base64(path: &Path) -> Result<String> {
    let metadata = fs::symlink_metadata(path).at("read", path)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        refuse!("{} is a link, or is over 8 MB.", path.display());
    }
    let bytes = fs::read(path).at("read", path)?;
    if !bytes.starts_with(PNG_SIGNATURE) {
        refuse!("{} is not a PNG picture.", path.display());
    }
    Ok(BASE64_STANDARD.encode(bytes))
}
