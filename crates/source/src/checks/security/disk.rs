//! The scan of working files.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use sdd_base::Cancel;
use sdd_base::disk::slashed;

use super::{Scan, decode, is_scanned, scan_files};
use crate::addons;
use crate::addons::file::Broken;

/// A module, a folder of modules, or one file. Run it on the workers.
pub fn scan_path(target: &Path, cancel: &Cancel) -> Scan {
    let name = |dir: &Path| {
        dir.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let from_disk = |dir: &Path, paths: Vec<String>| {
        let is_module = addons::is_module(dir);
        let is_shut = |path: &str| {
            is_module
                && !path.contains('.')
                && !path.starts_with("static/")
                && dir.join(path).is_dir()
        };
        let paths: Vec<_> = paths
            .into_iter()
            .filter(|path| (is_scanned(path) || is_shut(path)) && !cancel.has_fired())
            .collect();
        scan_files(
            &name(dir),
            &paths,
            &|path| match fs::metadata(dir.join(path)) {
                // Opening a named pipe would block for ever.
                Ok(metadata) if metadata.is_file() => {
                    decode(path, metadata.len(), || fs::read(dir.join(path)))
                }
                Ok(metadata) if metadata.is_dir() => Err(Broken::skipped(
                    "it is a linked folder, or one that cannot be listed",
                )),
                _ => Err(Broken::skipped("it is not an ordinary file")),
            },
        )
    };
    if !target.is_dir() {
        return from_disk(target.parent().unwrap_or(target), vec![name(target)]);
    }
    let mut folders: Vec<_> = addons::modules_under(target)
        .map(|folder| slashed(&folder))
        .collect();
    if !addons::is_module(target) {
        folders.push(String::new());
    }
    let unit = |folder: &String| {
        let dir = target.join(folder);
        let is_outside = |inner: &str| {
            !folder.is_empty()
                || !(folders.iter().any(|module| module == inner)
                    || dir.join(inner).join("pyvenv.cfg").exists())
        };
        let scan = from_disk(&dir, addons::files_of(&dir, &is_outside));
        Scan {
            flaws: scan
                .flaws
                .into_iter()
                .map(|flaw| flaw.under(folder))
                .collect(),
            ..scan
        }
    };
    let scans: Vec<_> = folders.par_iter().with_max_len(1).map(unit).collect();
    let mut all = Scan {
        files: scans.iter().map(|scan| scan.files).sum(),
        flaws: scans.into_iter().flat_map(|scan| scan.flaws).collect(),
    };
    all.flaws.sort_by(|a, b| a.finding.cmp(&b.finding));
    all
}
