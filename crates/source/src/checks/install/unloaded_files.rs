//! Files that the module has, and that Odoo never loads.

use std::path::Path;

use odoo_facts::changes;
use sdd_base::text::regex;

use super::check::{At, Check};
use crate::addons::file::{Language, Text};
use crate::addons::files_of;
use crate::checks::rules;

rules! {
    /// Odoo does not search a module's folders. It loads the Python that `__init__.py` imports, and
    /// the data and assets that the manifest lists. The module installs without any other file, and
    /// nothing says that a part is missing. This rule reports:
    ///
    /// - a Python file with a model or a controller that nothing imports;
    /// - an XML or CSV file in `views`, `security` or `demo` that the manifest does not list;
    /// - from Odoo 15 on, JavaScript in a module that has no `assets`.
    ///
    /// # Example
    ///
    /// `models/shelf.py` defines a model, and `models/__init__.py` holds only:
    ///
    /// ```python
    /// from . import book
    /// ```
    ///
    /// # Fix
    ///
    /// Import or list the file, or delete it. Here, add `from . import shelf`.
    NOT_LOADED = Warn "file-not-loaded":
        "Models that no `__init__.py` imports, data that the manifest does not list, or JavaScript \
         in no bundle.";
}

const CODE_FOLDERS: [&str; 6] = [
    "models",
    "wizard",
    "wizards",
    "report",
    "reports",
    "controllers",
];
const DATA_FOLDERS: [&str; 3] = ["demo", "views", "security"];

pub fn check_unloaded_files(check: &Check) {
    let lacks_bundles = lacks_bundles(check);
    let enters = |folder: &str| {
        let top = top_folder(folder);
        CODE_FOLDERS.contains(&top)
            || DATA_FOLDERS.contains(&top)
            || (lacks_bundles && may_hold_own_scripts(folder))
    };
    let mut has_reported_javascript = false;
    for path in files_of(&check.module.dir, &enters) {
        let top = top_folder(&path);
        match path.rsplit('.').next().unwrap_or_default() {
            "js" if top == "static" && !has_reported_javascript => {
                has_reported_javascript = true;
                let message = "The module has JavaScript, and its manifest has no `assets`.";
                let hint = "List the files in a bundle such as web.assets_backend.";
                check.report(NOT_LOADED, At::new(&path, 1), message, hint);
            }
            "xml" | "csv" if DATA_FOLDERS.contains(&top) => check_listed(check, &path),
            "py" => check_imported(check, &path),
            _ => {}
        }
    }
}

fn top_folder(path: &str) -> &str {
    path.split('/').next().unwrap_or_default()
}

/// Whether it is `static`, or a folder at or under `static/src` or `static/tests`.
fn may_hold_own_scripts(folder: &str) -> bool {
    let mut parts = folder.split('/');
    parts.next() == Some("static") && matches!(parts.next(), None | Some("src" | "tests"))
}

/// Whether the module puts no file into any bundle.
fn lacks_bundles(check: &Check) -> bool {
    let assets = check.module.manifest.get("assets");
    assets.is_none_or(|bundles| bundles.pairs().is_empty())
        && changes::ASSETS_IN_MANIFEST.has(check.version)
        && check
            .module
            .records()
            .all(|(_, record)| record.model() != "ir.asset")
}

fn check_listed(check: &Check, path: &str) {
    let mut listed = check
        .module
        .data
        .iter()
        .map(|file| Path::new(file.path.trim_start_matches("./")));
    if listed.any(|listed| listed == Path::new(path)) {
        return;
    }
    let key = if top_folder(path) == "demo" {
        "demo"
    } else {
        "data"
    };
    let message = format!("The manifest does not list {path}, so Odoo never loads it.");
    let hint = format!("Add it to `{key}`, or delete it.");
    check.report(NOT_LOADED, At::new(path, 1), message, hint);
}

fn check_imported(check: &Check, path: &str) {
    let module = check.module;
    let may_be_imported =
        module.lacks_code || module.scripts.iter().any(|script| script.path == path);
    if !may_be_imported && defines_model_or_controller(&module.dir.join(path)) {
        let message = format!("Nothing imports {path}, so Odoo never sees its classes.");
        let hint = "Import it in the __init__.py of its folder, and that folder in the module's \
                    __init__.py.";
        check.report(NOT_LOADED, At::new(path, 1), message, hint);
    }
}

fn defines_model_or_controller(path: &Path) -> bool {
    let class = regex!(r"(?m)^class \w+\((\w+\.)*(\w*Model|Controller)\)");
    Text::read(path, Language::Python).is_ok_and(|text| class.is_match(&text.content))
}
