//! Odoo's source and the other folders of addons, from `--odoo` and from the environment.

use std::env;
use std::path::{Path, PathBuf};

use odoo_source::addons::Library;
use odoo_source::checks::surroundings::holds_modules;
use sdd_base::{Refusal, refuse};

use crate::discovery;

const VARIABLE: &str = "ODOO_SDD_SOURCE";

/// The addons folders, in the order in which they are searched. They are of one version of Odoo.
pub fn addons_folders(sources: &[PathBuf], version: Option<u32>) -> Result<Vec<PathBuf>, Refusal> {
    let mut folders = Vec::new();
    for typed in sources {
        folders.extend(folders_of(typed)?);
    }
    for typed in env::split_paths(&env::var_os(VARIABLE).unwrap_or_default()) {
        if !typed.as_os_str().is_empty() {
            let found = folders_of(&typed);
            folders.extend(found.map_err(|why| Refusal(format!("{VARIABLE} is wrong. {why}")))?);
        }
    }
    require_one_version(&folders, version)?;
    Ok(folders)
}

fn folders_of(typed: &Path) -> Result<Vec<PathBuf>, Refusal> {
    let source = discovery::existing(typed)?;
    let mut folders = Library::folders_of(&source);
    if folders.iter().any(|folder| holds_modules(folder)) {
        return Ok(folders);
    }
    // It may be a folder of repositories.
    folders.clear();
    for module in discovery::search(&source)?.modules {
        if let Some(folder) = module.parent()
            && !folders.iter().any(|known| known == folder)
        {
            folders.push(folder.to_owned());
        }
    }
    if folders.is_empty() {
        refuse!(
            "{} holds no addons. Give a checkout of Odoo, its package folder, or a folder of \
             modules.",
            typed.display()
        );
    }
    Ok(folders)
}

fn require_one_version(folders: &[PathBuf], wanted: Option<u32>) -> Result<(), Refusal> {
    let mut cores = folders
        .iter()
        .filter_map(|folder| Library::core_around(&folder.join("base")));
    let Some(first) = cores.next() else {
        return Ok(());
    };
    let version = first.version;
    if let Some(other) = cores.find(|other| other.version != version) {
        refuse!(
            "{} is Odoo {version}, and {} is Odoo {}. Give only one of them, in --odoo or in \
             {VARIABLE}.",
            first.dir.display(),
            other.dir.display(),
            other.version
        );
    }
    if let Some(wanted) = wanted
        && wanted != version
    {
        refuse!(
            "--odoo-version is {wanted}, but the source is Odoo {version}. Give the source of \
             that version, or leave out one of the two."
        );
    }
    Ok(())
}
