//! Which SCSS variables and mixins exist at each place of a bundle.

use rustc_hash::FxHashMap;

use super::bundle::{Bundle, FileSet};
use super::files::{ClientFile, ClientFiles, Kind};
use super::style::Need;
use crate::addons::lookup::Lookup;

/// Where Odoo's compiler looks for an `@import`.
const BOOTSTRAP: &str = "web/static/lib/bootstrap/scss";

/// Odoo joins the SCSS files of a bundle and compiles them as one, so each sees those before it.
/// A place here is the index of a file among them.
#[derive(Default)]
pub struct StyleScope<'a> {
    places: FxHashMap<&'a str, usize>,
    first_definitions: FxHashMap<&'a str, (usize, &'a ClientFile)>,
    /// From here on, a file that could not be read may have defined anything.
    first_unread: Option<usize>,
}

impl<'a> StyleScope<'a> {
    pub fn of(bundle: &Bundle<'a>, disk: &'a ClientFiles) -> Self {
        let mut files = bundle.files.clone();
        files.retain(|file| file.kind == Kind::Scss);
        disk.read_all(files.iter().copied());
        let mut scope = Self::default();
        let mut imported = FileSet::default();
        for (place, file) in files.into_iter().enumerate() {
            scope.places.insert(&file.path, place);
            scope.add(file, place, &mut imported, disk);
        }
        scope
    }

    fn add(
        &mut self,
        file: &'a ClientFile,
        place: usize,
        imported: &mut FileSet,
        disk: &'a ClientFiles,
    ) {
        let mut waiting = vec![file];
        while let Some(file) = waiting.pop() {
            let Some(style) = disk.style(file) else {
                // Some copies of Odoo's source come without its libraries.
                if file.is_library() || disk.broken(file).is_some() {
                    self.first_unread.get_or_insert(place);
                }
                continue;
            };
            for name in &style.defined {
                self.first_definitions.entry(name).or_insert((place, file));
            }
            for written in &style.imports {
                match find_import(file, written, disk) {
                    Some(other) if imported.insert(other) => waiting.push(other),
                    Some(_) => {}
                    None => drop(self.first_unread.get_or_insert(place)),
                }
            }
        }
    }

    /// Whether the name exists when the file needs it. `None` if the bundle lacks the file.
    pub fn look_up(&self, file: &ClientFile, need: &Need) -> Option<Lookup<()>> {
        let own_place = *self.places.get(file.path.as_str())?;
        let is_in_time = |place| need.is_deferred || place <= own_place;
        let is_defined = match self.first_definitions.get(&*need.name) {
            // The file's own definition comes after the need, or there would be no need.
            Some((_, definer)) if definer.path == file.path => need.is_deferred,
            Some((place, _)) => is_in_time(*place),
            None => false,
        };
        Some(if is_defined {
            Lookup::Found(())
        } else if self.first_unread.is_some_and(is_in_time) {
            Lookup::Unknown
        } else {
            Lookup::Missing
        })
    }

    /// The first file that defines a name.
    pub fn definer(&self, name: &str) -> Option<&'a ClientFile> {
        self.first_definitions.get(name).map(|(_, file)| *file)
    }

    /// Sorted.
    pub fn names(&self) -> Vec<&'a str> {
        let mut names: Vec<_> = self.first_definitions.keys().copied().collect();
        names.sort_unstable();
        names
    }
}

fn find_import<'a>(
    importer: &ClientFile,
    written: &str,
    disk: &'a ClientFiles,
) -> Option<&'a ClientFile> {
    let (own_folder, _) = importer.path.rsplit_once('/')?;
    let (folder, name) = written.rsplit_once('/').unwrap_or(("", written));
    let name = name.trim_end_matches(".scss");
    for base in [own_folder, BOOTSTRAP, ""] {
        for prefix in ["_", ""] {
            if let Some(file) = disk.existing(&format!("{base}/{folder}/{prefix}{name}.scss")) {
                return Some(file);
            }
        }
    }
    None
}
