//! The manifest's asset bundles, and files that the module has but never loads.

use std::path::Path;

use odoo_facts::changes;
use sdd_base::text::{quote, regex};

use super::{At, Check};
use crate::addons::files_of;
use crate::addons::python::Literal;
use crate::checks::rules;

rules! {
    ASSET = Warn "asset": "An entry of `assets` that is malformed or matches no file.";
    NOT_LOADED = Warn "file-not-loaded": "Models that no `__init__.py` imports, data that the manifest does not list, or JavaScript in no bundle.";
}

impl Check<'_> {
    pub(super) fn assets(&self) {
        let bundles = self
            .module
            .manifest
            .get("assets")
            .map_or(&[][..], Literal::pairs);
        for (bundle, entries) in bundles {
            let at = self.in_manifest(bundle.text().unwrap_or_default());
            let Some(entries) = entries.items() else {
                self.report(
                    ASSET,
                    at,
                    "This bundle's value is not a list.",
                    "Write a list of paths, also for one file.",
                );
                continue;
            };
            for entry in entries {
                match entry.texts().collect::<Vec<_>>().as_slice() {
                    ["include" | "remove", _] => {}
                    [path]
                    | ["append" | "prepend", path]
                    | ["before" | "after" | "replace", _, path] => self.asset_path(path),
                    _ => {
                        let hint = "Write a path, (\"include\" | \"remove\" | \"prepend\", path) or (\"before\" | \"after\" | \"replace\", target, path).";
                        self.report(
                            ASSET,
                            at,
                            "This bundle has an entry that is no path and no directive.",
                            hint,
                        );
                    }
                }
            }
        }
        self.unloaded_files(!bundles.is_empty());
    }

    fn asset_path(&self, path: &str) {
        let (module, rest) = path
            .trim_start_matches('/')
            .split_once('/')
            .unwrap_or_default();
        let (dir, hint) = match self.library().folder_of(module) {
            _ if module == "static" => (
                None,
                format!(
                    "Start the path with the module's name: {}/{path}.",
                    self.module.name
                ),
            ),
            Some(dir) if rest.starts_with("static/") => (
                Some(dir),
                "Correct the path, or remove the entry.".to_owned(),
            ),
            _ => return,
        };
        let fixed = rest.find(['*', '?', '[']).map_or(rest, |at| {
            rest[..at].rsplit_once('/').map_or("", |(folder, _)| folder)
        });
        if !dir.is_some_and(|dir| dir.join(fixed).exists()) {
            self.report(
                ASSET,
                self.in_manifest(path),
                format!("The asset {} matches no file.", quote(path, 160)),
                hint,
            );
        }
    }

    fn unloaded_files(&self, has_assets: bool) {
        let module = self.module;
        let wants_bundle = !has_assets
            && changes::ASSETS_IN_MANIFEST.has(self.version)
            && module
                .records()
                .all(|(_, record)| record.model() != "ir.asset");
        let enters = |folder: &str| match folder.split('/').collect::<Vec<_>>().as_slice() {
            ["static"] | ["static", "src" | "tests", ..] => wants_bundle,
            [top, ..] => matches!(
                *top,
                "models"
                    | "wizard"
                    | "wizards"
                    | "report"
                    | "reports"
                    | "controllers"
                    | "demo"
                    | "views"
                    | "security"
            ),
            [] => false,
        };
        let is_listed = |path: &str| {
            module
                .data
                .iter()
                .any(|file| Path::new(file.path.trim_start_matches("./")) == Path::new(path))
        };
        let mut has_told_of_js = false;
        for path in files_of(&module.dir, &enters) {
            let (at, top) = (
                At::new(&path, 1),
                path.split('/').next().unwrap_or_default(),
            );
            match path.rsplit('.').next().unwrap_or_default() {
                "js" if top == "static" && !std::mem::replace(&mut has_told_of_js, true) => {
                    self.report(
                        NOT_LOADED,
                        at,
                        "The module has JavaScript, and its manifest has no `assets`.",
                        "List the files in a bundle such as web.assets_backend.",
                    );
                }
                "xml" | "csv"
                    if matches!(top, "demo" | "views" | "security") && !is_listed(&path) =>
                {
                    let key = if top == "demo" { "demo" } else { "data" };
                    self.report(
                        NOT_LOADED,
                        at,
                        format!("The manifest does not list {path}, so Odoo never loads it."),
                        format!("Add it to `{key}`, or delete it."),
                    );
                }
                "py" if !module.lacks_code
                    && module.scripts.iter().all(|script| script.path != path)
                    && defines_model(&module.dir.join(&path)) =>
                {
                    let hint = "Import it in the __init__.py of its folder, and that folder in the module's __init__.py.";
                    self.report(
                        NOT_LOADED,
                        at,
                        format!("Nothing imports {path}, so Odoo never sees its classes."),
                        hint,
                    );
                }
                _ => {}
            }
        }
    }
}

fn defines_model(path: &Path) -> bool {
    let text = crate::addons::file::Text::read(path, crate::addons::file::Language::Python);
    text.is_ok_and(|text| {
        regex!(r"(?m)^class \w+\((\w+\.)*(\w*Model|Controller)\)").is_match(&text.content)
    })
}
