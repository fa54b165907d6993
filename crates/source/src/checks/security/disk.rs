//! The scan of working files.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use sdd_base::Cancel;
use sdd_base::disk::slashed;

use super::file::{decode, is_scanned};
use super::scan::{Scan, scan_files};
use crate::addons;
use crate::addons::file::{Broken, Text};

/// Scans a module, a folder of modules, or one file. Run it on the workers.
pub fn scan_path(target: &Path, cancel: &Cancel) -> Scan {
    if !target.is_dir() {
        let dir = target.parent().unwrap_or(target);
        return scan_in(dir, vec![file_name(target)], cancel);
    }
    let modules = addons::modules_under(target);
    let mut folders: Vec<_> = modules.map(|folder| slashed(&folder)).collect();
    if !addons::is_module(target) {
        // The empty path stands for the files that are in no module.
        folders.push(String::new());
    }
    let scans: Vec<_> = folders
        .par_iter()
        .with_max_len(1)
        .map(|folder| scan_folder(target, folder, &folders, cancel))
        .collect();

    let mut total = Scan::default();
    for (folder, scan) in folders.iter().zip(scans) {
        total.files += scan.files;
        for flaw in scan.flaws {
            total.flaws.push(flaw.under(folder));
        }
    }
    total.flaws.sort_by(|a, b| a.finding.cmp(&b.finding));
    total
}

/// Scans one of the `folders` under `target`.
fn scan_folder(target: &Path, folder: &str, folders: &[String], cancel: &Cancel) -> Scan {
    let dir = target.join(folder);
    // The walk from the top leaves out the modules, which have their own scans, and Python's
    // virtual environments.
    let enters = |inner: &str| {
        if !folder.is_empty() {
            return true;
        }
        let is_module = folders.iter().any(|module| module == inner);
        !is_module && !dir.join(inner).join("pyvenv.cfg").exists()
    };
    scan_in(&dir, addons::files_of(&dir, &enters), cancel)
}

/// Scans those of the `paths` in `dir` that matter.
fn scan_in(dir: &Path, mut paths: Vec<String>, cancel: &Cancel) -> Scan {
    let is_module = addons::is_module(dir);
    paths.retain(|path| {
        let matters = is_scanned(path) || (is_module && is_unread_package(dir, path));
        matters && !cancel.has_fired()
    });
    scan_files(&file_name(dir), &paths, &|path| read(dir, path))
}

/// Whether it is a folder that the walk could not enter, and from which Python could import.
fn is_unread_package(dir: &Path, path: &str) -> bool {
    !path.contains('.') && !path.starts_with("static/") && dir.join(path).is_dir()
}

fn read(dir: &Path, path: &str) -> Result<Text, Broken> {
    let place = dir.join(path);
    match fs::metadata(&place) {
        Ok(metadata) if metadata.is_file() => decode(path, metadata.len(), || fs::read(&place)),
        Ok(metadata) if metadata.is_dir() => Err(Broken::skipped(
            "it is a linked folder, or one that cannot be listed",
        )),
        // Opening a named pipe would block for ever.
        _ => Err(Broken::skipped("it is not an ordinary file")),
    }
}

fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}
