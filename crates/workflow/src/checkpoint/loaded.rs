//! Each module's files as a target last loaded them.
//!
//! When an upgrade is about to lose data, the project has the new code already. A copy of the
//! database from that moment fits only the code from before, which is kept here for that purpose.

use std::collections::BTreeMap;

use odoo_client::Target;
use sdd_base::Cancel;
use sdd_base::digest::Digest;

use super::layout::{DIR, LOADED};
use super::packs::Packs;
use super::tree::Tree;
use super::{catalog, scan};
use crate::error::Result;
use crate::project::Project;
use crate::store::files;

/// A tree that has the module's files, by database and by the module's folder.
type Loaded = BTreeMap<String, BTreeMap<String, Digest>>;

fn key(target: &Target) -> String {
    Digest::of_parts([&target.url, &target.db]).to_string()
}

fn read(project: &Project) -> Loaded {
    files::read_hint(&project.sdd(DIR).join(LOADED)).unwrap_or_default()
}

fn write(project: &Project, loaded: &Loaded) -> Result<()> {
    files::write_json(&project.sdd_for_writing(format!("{DIR}/{LOADED}"))?, loaded)
}

/// Keeps the present files of the modules in these folders.
pub fn keep(project: &Project, target: &Target, dirs: &[String], cancel: &Cancel) -> Result<()> {
    if dirs.is_empty() {
        return Ok(());
    }
    let _lock = catalog::lock(project)?;
    let tree =
        scan::scan_and_store(project, dirs, &Packs::open(project)?, cancel)?.save(project)?;
    let mut loaded = read(project);
    let of_target = loaded.entry(key(target)).or_default();
    of_target.extend(dirs.iter().map(|dir| (dir.clone(), tree)));
    write(project, &loaded)
}

/// For a database that was restored together with the files of this tree.
pub fn reset(project: &Project, target: &Target, tree: Digest) -> Result<()> {
    let _lock = catalog::lock(project)?;
    let mut loaded = read(project);
    for of_module in loaded.entry(key(target)).or_default().values_mut() {
        *of_module = tree;
    }
    write(project, &loaded)
}

pub fn tree_of(project: &Project, target: &Target, dir: &str) -> Option<Tree> {
    let digest = *read(project).get(&key(target))?.get(dir)?;
    Tree::load(project, digest).ok()
}

/// The trees whose content must stay in the store.
pub(super) fn trees(project: &Project) -> impl Iterator<Item = Digest> {
    let all = read(project).into_values().flat_map(BTreeMap::into_values);
    all.filter(|digest| Tree::dir(project).join(digest.to_string()).exists())
}
