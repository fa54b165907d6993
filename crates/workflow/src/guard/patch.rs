//! The files that a call of `apply_patch` names.

/// One file of a patch.
#[derive(Debug, PartialEq)]
pub struct Target<'a> {
    /// As the model typed it.
    pub path: &'a str,
    /// Whether the file is gone afterwards: it is deleted, or moved to the next target.
    pub is_removed: bool,
}

const WRITES: [&str; 2] = ["*** Add File: ", "*** Update File: "];
const DELETE: &str = "*** Delete File: ";
const MOVE: &str = "*** Move to: ";

/// The host takes an indented header in some places. So any line that could be a header counts as
/// one. As for the host, a further space before a path is a part of it.
pub fn targets(patch: &str) -> Vec<Target<'_>> {
    let mut targets: Vec<Target> = Vec::new();
    for line in patch.lines() {
        let line = line.trim();
        if let Some(path) = WRITES.iter().find_map(|header| line.strip_prefix(header)) {
            targets.push(Target {
                path,
                is_removed: false,
            });
        } else if let Some(path) = line.strip_prefix(DELETE) {
            targets.push(Target {
                path,
                is_removed: true,
            });
        } else if let Some(path) = line.strip_prefix(MOVE) {
            if let Some(moved) = targets.last_mut() {
                moved.is_removed = true;
            }
            targets.push(Target {
                path,
                is_removed: false,
            });
        }
    }
    targets
}

/// The lines that the patch puts into files.
pub fn added_text(patch: &str) -> String {
    patch
        .lines()
        .filter_map(|line| line.strip_prefix('+'))
        .collect::<Vec<_>>()
        .join("\n")
}
