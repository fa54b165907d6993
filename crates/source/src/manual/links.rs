//! Where the links and images of a fragment lead.

use std::path::Path;

use percent_encoding::percent_decode_str;
use sdd_base::disk;
use sdd_base::text::regex;

pub fn is_remote(url: &str) -> bool {
    regex!(r"(?i)^(https?://|mailto:)").is_match(url)
}

/// The file of the module that a fragment's link means. People write it from `readme/`, from the
/// module, or from a folder above.
pub fn local_file(module: &Path, url: &str) -> Option<String> {
    let without_query = url.split(['?', '#']).next()?;
    let path = percent_decode_str(without_query).decode_utf8_lossy();
    let from_readme = format!("readme/{path}");
    let mut candidates = vec![from_readme.as_str(), path.trim_start_matches('/')];
    if let Some(slash) = path.rfind("/static/") {
        candidates.push(&path[slash + 1..]);
    }
    candidates
        .into_iter()
        .map(|candidate| candidate.trim_start_matches("readme/../"))
        .filter_map(|candidate| disk::relative(Path::new(candidate)))
        .find(|inside| module.join(inside).is_file())
}
