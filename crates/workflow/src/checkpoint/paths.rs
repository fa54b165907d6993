//! Paths inside a project. They start at its root and are written with `/`. The root itself is the
//! empty path.

use std::path::Path;

use sdd_base::{disk, refuse, text};

use crate::error::Result;

/// Whether `path` is `dir` or inside it.
pub fn is_under(path: &str, dir: &str) -> bool {
    dir.is_empty()
        || path
            .strip_prefix(dir)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Typed folders as paths from the root, without those that another one holds. None at all means
/// the root.
pub fn clean_dirs(typed: &[String]) -> Result<Vec<String>> {
    let mut dirs: Vec<String> = Vec::new();
    for dir in typed {
        let Some(dir) = disk::relative(Path::new(dir)) else {
            refuse!(
                "{} is not a path inside the project. Give it from the project root, without \
                 \"..\".",
                text::quote(dir, 200)
            );
        };
        if !dirs.iter().any(|other| is_under(&dir, other)) {
            dirs.retain(|other| !is_under(other, &dir));
            dirs.push(dir);
        }
    }
    if dirs.is_empty() {
        dirs.push(String::new());
    }
    Ok(dirs)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(dirs: &[&str]) -> Result<Vec<String>> {
        let typed: Vec<_> = dirs.iter().map(|dir| (*dir).to_owned()).collect();
        clean_dirs(&typed)
    }

    #[test]
    fn dirs_stay_inside_the_project() {
        assert_eq!(clean(&["./a/b/", "a", "ab"]).unwrap(), ["a", "ab"]);
        assert_eq!(clean(&["a", "."]).unwrap(), [""]);
        assert!(clean(&["a/../.."]).is_err());
        assert!(clean(&["/etc"]).is_err());
    }
}
