//! Which files and classes Odoo finds when it looks for tests.

use std::ptr;

use sdd_base::text::regex;

use crate::addons::python::Import;
use crate::addons::suite::{Class, File, Suite};

pub const INIT: &str = "tests/__init__.py";
/// A class that has a longer line of bases in the suite is taken to be a test case.
const MAX_BASE_DEPTH: u32 = 8;

/// The files that importing `tests` imports.
pub struct Imported<'a> {
    files: Vec<&'a File>,
}

impl<'a> Imported<'a> {
    pub fn of(suite: &'a Suite) -> Self {
        let mut files: Vec<_> = suite
            .files
            .iter()
            .filter(|file| file.path == INIT)
            .collect();
        // The list grows while it is read.
        let mut next = 0;
        while let Some(&importer) = files.get(next) {
            for import in &importer.imports {
                for file in loaded_by(suite, import) {
                    if !files.iter().any(|known| known.path == file.path) {
                        files.push(file);
                    }
                }
            }
            next += 1;
        }
        Self { files }
    }

    pub fn lacks_init(&self) -> bool {
        self.files.is_empty()
    }

    /// A missing `__init__.py`, or a broken file, has its own finding. Any file may be imported
    /// once that is repaired.
    pub fn may_include(&self, file: &File) -> bool {
        self.lacks_init()
            || self
                .files
                .iter()
                .any(|known| known.path == file.path || known.broken.is_some())
    }
}

/// The file that an import names, and the packages above it.
fn loaded_by<'a>(suite: &'a Suite, import: &Import) -> impl Iterator<Item = &'a File> + use<'a> {
    let name = import.name.as_deref().unwrap_or_default();
    let path = format!("{}.{name}.", import.module);
    suite
        .files
        .iter()
        .filter(move |file| path.starts_with(&format!("{}.", file.dotted)))
}

/// The file's name without `.py`. For an `__init__.py`, the name of its folder.
pub fn stem(file: &File) -> &str {
    last_name(&file.dotted)
}

/// Odoo runs only the tests in such files.
pub fn has_test_name(file: &File) -> bool {
    stem(file).starts_with("test_")
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or_default()
}

/// Whether Odoo takes the class for a test case. A base in another module is taken to be one.
pub fn is_test_case(suite: &Suite, class: &Class) -> bool {
    is_test_case_within(suite, class, MAX_BASE_DEPTH)
}

fn is_test_case_within(suite: &Suite, class: &Class, depth_left: u32) -> bool {
    class
        .bases
        .iter()
        .any(|base| match own_base(suite, class, base) {
            Some(parent) => {
                depth_left == 0
                    || is_test_case_within(suite, parent, depth_left - 1)
                    || (class.is_tagged && !parent.bases.is_empty())
            }
            // Odoo selects tests by their tags, which a plain `unittest` case lacks.
            None => !base.starts_with("unittest.") || class.is_tagged,
        })
}

/// The class of the suite that is this `base` of the `heir`.
fn own_base<'a>(suite: &'a Suite, heir: &Class, base: &str) -> Option<&'a Class> {
    if base.starts_with("odoo.tests") {
        return None;
    }
    let name = last_name(base);
    let mut classes = suite.classes().map(|(_, class)| class);
    classes.find(|class| class.name == name && !ptr::eq(*class, heir))
}

/// Whether the class is there for others to derive from.
pub fn is_base_class(suite: &Suite, class: &Class) -> bool {
    // Other modules derive from these.
    if regex!("Mixin|Common|Base|Abstract").is_match(&class.name) {
        return true;
    }
    suite.classes().any(|(_, other)| {
        !ptr::eq(other, class) && other.bases.iter().any(|base| last_name(base) == class.name)
    })
}
