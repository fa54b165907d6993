//! Files that the manifest or a record names, and that Odoo cannot open or load.

use sdd_base::text::did_you_mean;

use crate::addons::data::{DataFile, extension};
use crate::addons::files_of;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo opens each file in `data` and `demo`, and each file that a `<field>` names. The install
    /// stops if one is not there, or if a data file is not XML, CSV or SQL. A path in the manifest
    /// starts in the module's folder, and a Linux server tells upper from lower case. A path in a
    /// record starts with the name of the module.
    ///
    /// # Example
    ///
    /// The file is `views/book_views.xml`:
    ///
    /// ```python
    /// "data": ["views/book_view.xml"],
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the path, create the file, or take it off the list.
    MISSING = Error "file-missing":
        "A file that the manifest or a record names is not there, or is of a kind that Odoo does \
         not load.";
}

pub fn report_missing_file(check: &Check, file: &DataFile) {
    let path = &file.path;
    let message = format!("The manifest lists {path}, which is not there.");
    let present = files_of(&check.module.dir, &|folder| folder != "static");
    let near = did_you_mean(path, present);
    let hint = format!("Create it, or take it off the list.{near}");
    // A demo file is not tolerated here: Odoo opens it for its translations even where it does not
    // load it.
    check.report(MISSING, check.in_manifest(path), message, hint);
}

/// For a listed file that is neither XML nor CSV.
pub fn check_loadable(check: &Check, file: &DataFile) {
    if matches!(&*extension(&file.path), "sql" | "js") {
        return;
    }
    let at = check.in_manifest(&file.path);
    let at = if file.is_demo { at.tolerated() } else { at };
    let message = format!("Odoo cannot load {} as data.", file.path);
    check.report(MISSING, at, message, "List only .xml, .csv and .sql files.");
}

/// For a path in a record, which starts with the name of a module.
pub fn require_file(check: &Check, path: &str, at: At) {
    let (module, inside) = path.split_once('/').unwrap_or_default();
    let is_missing = match check.library().folder_of(module) {
        Some(dir) => !dir.join(inside).exists(),
        // Either the module has no source here, or the path wrongly starts inside this module.
        None => check.module.dir.join(path).exists() || module == "static",
    };
    if is_missing {
        let own = &check.module.name;
        let hint = format!("Give its path from the addons folder, as in {own}/static/….");
        check.report(MISSING, at, format!("The file {path} is not there."), hint);
    }
}
