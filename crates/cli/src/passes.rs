//! Which modules the install checks can take together.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use odoo_source::addons::Cache;
use odoo_source::addons::manifest::Manifest;

use crate::selection::Selection;

/// Modules that could be on one server: they are for one version of Odoo, and their names differ.
pub struct Pass<'a> {
    /// The modules in it come before all others as dependencies.
    pub folder: &'a Path,
    pub modules: Vec<PathBuf>,
}

/// Each selected module is in one pass. Run it on the workers, since it reads manifests.
pub fn passes<'a>(selection: &'a Selection, cache: &Cache) -> Vec<Pass<'a>> {
    let mut by_folder: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for (module, folder) in &selection.modules {
        by_folder.entry(folder).or_default().push(module);
    }
    let mut passes = Vec::new();
    for (folder, modules) in by_folder {
        for of_one_version in by_version(modules, cache) {
            let groups = with_unique_names(of_one_version);
            passes.extend(groups.into_iter().map(|modules| Pass { folder, modules }));
        }
    }
    passes
}

/// A module whose manifest names no version goes with the version that most others have.
fn by_version<'a>(modules: Vec<&'a Path>, cache: &Cache) -> Vec<Vec<&'a Path>> {
    let mut groups: BTreeMap<Option<u32>, Vec<&Path>> = BTreeMap::new();
    for module in modules {
        let manifest = Manifest::read(&cache.reader(), module);
        let series = manifest.and_then(|manifest| manifest.series());
        groups.entry(series).or_default().push(module);
    }
    let without_version = groups.remove(&None).unwrap_or_default();
    let mut groups: Vec<_> = groups.into_values().collect();
    match groups.iter_mut().max_by_key(|group| group.len()) {
        Some(largest) => largest.extend(without_version),
        None => groups.push(without_version),
    }
    groups
}

/// The first module of each name is in the first group, the second in the second, and so on.
fn with_unique_names(modules: Vec<&Path>) -> Vec<Vec<PathBuf>> {
    let mut seen: BTreeMap<Option<&OsStr>, usize> = BTreeMap::new();
    let mut groups: BTreeMap<usize, Vec<PathBuf>> = BTreeMap::new();
    for module in modules {
        let earlier = seen.entry(module.file_name()).or_default();
        groups.entry(*earlier).or_default().push(module.to_owned());
        *earlier += 1;
    }
    groups.into_values().collect()
}
