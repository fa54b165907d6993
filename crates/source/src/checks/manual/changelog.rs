//! Whether a change has its entry in the changelog: a news fragment, or new lines in a history.

use std::path::Path;

use sdd_base::disk;
use sdd_base::text::regex;

use super::files::read_or_empty;
use super::fragments::is_placeholder;
use super::occasion::{Before, Occasion};
use super::rules::{CHANGELOG, NEWS_TYPE};
use crate::addons::Module;
use crate::checks::Finding;
use crate::manual::NEWS;

const NEWS_TYPES: [&str; 9] = [
    "feature", "bugfix", "doc", "removal", "misc", "security", "breaking", "rst", "md",
];
const HISTORIES: [&str; 3] = ["readme/HISTORY.md", "readme/HISTORY.rst", "HISTORY.rst"];

/// The files that make up a module's changelog. Their paths start at `dir`.
struct Changelog<'a> {
    dir: &'a Path,
    news: Vec<String>,
    histories: Vec<&'static str>,
}

pub fn check(module: &Module, occasion: &Occasion, findings: &mut Vec<Finding>) {
    let changelog = Changelog::find(&module.dir);
    for path in &changelog.news {
        if !has_known_type(path) {
            let hint = format!("End it in one of: {}.", NEWS_TYPES.join(", "));
            findings.push(Finding::new(
                NEWS_TYPE,
                path,
                0,
                "Its name gives no known type.",
                hint,
            ));
        }
    }

    let version = module.manifest.text("version");
    let has_readers = version.is_some_and(is_released) || !changelog.histories.is_empty();
    let is_due = !occasion.is_new_module && (occasion.is_bug || has_readers);
    let has_entry = match occasion.before {
        Some(before) => changelog.has_new_entry(before),
        None => changelog.has_entry_for(version),
    };
    if is_due && !has_entry {
        let kind = if occasion.is_bug { "bugfix" } else { "feature" };
        let message = "This change has no changelog entry of its own.";
        let hint = format!("Say what changed for users, in a new file {NEWS}/+<name>.{kind}.");
        findings.push(Finding::new(CHANGELOG, NEWS, 0, message, hint));
    }
}

/// The type is the last part of the name, or the one before a counter.
fn has_known_type(path: &str) -> bool {
    path.rsplit('.')
        .take(2)
        .any(|part| NEWS_TYPES.contains(&part))
}

/// The first version is x.y.1.0.0, and a module with a short version counts in the same way.
fn is_released(version: &str) -> bool {
    let numbers: Vec<u64> = version
        .split('.')
        .filter_map(|part| part.parse().ok())
        .collect();
    let has_series = numbers.len() > 3;
    let own = if has_series {
        &numbers[2..]
    } else {
        &numbers[..]
    };
    own > [1, 0, 0].as_slice()
}

impl<'a> Changelog<'a> {
    fn find(dir: &'a Path) -> Self {
        let names = disk::names_in(&dir.join(NEWS)).unwrap_or_default();
        let news = names
            .iter()
            .filter(|name| !name.starts_with('.') && *name != "TEMPFILE.rst")
            .map(|name| format!("{NEWS}/{name}"))
            .collect();
        let histories = HISTORIES
            .into_iter()
            .filter(|path| dir.join(path).is_file())
            .collect();
        Self {
            dir,
            news,
            histories,
        }
    }

    fn has_new_entry(&self, before: Before) -> bool {
        // A fragment is compared with its whole folder, so that to rename one adds no entry.
        self.news
            .iter()
            .any(|path| self.has_new_line(path, &before(NEWS)))
            || self
                .histories
                .iter()
                .any(|path| self.has_new_line(path, &before(path)))
    }

    /// Whether the file says something that the `old` text does not.
    fn has_new_line(&self, path: &str, old: &str) -> bool {
        let heading = regex!(r"^\s*(#+ |\d+\.\d+\.)");
        read_or_empty(self.dir, path)
            .lines()
            .filter(|line| !is_placeholder(line) && !heading.is_match(line))
            .any(|line| !old.lines().any(|known| known.trim() == line.trim()))
    }

    /// With nothing to compare with, any news counts, and so does a history that names the version.
    fn has_entry_for(&self, version: Option<&str>) -> bool {
        if self
            .news
            .iter()
            .any(|path| !is_placeholder(&read_or_empty(self.dir, path)))
        {
            return true;
        }
        let Some(version) = version else { return false };
        self.histories
            .iter()
            .any(|path| read_or_empty(self.dir, path).contains(version))
    }
}
