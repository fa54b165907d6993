//! The manifest, its dependencies and its hooks.

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::{
    did_you_mean, quote, regex, {self},
};

use super::{At, Check};
use crate::addons::python::{Binding, Function, Literal};
use crate::addons::{MANIFEST, Place};
use crate::checks::{Finding, rules};

rules! {
    SYNTAX = Error "manifest-syntax": "The manifest is not one dictionary of plain literals.";
    VALUE = Error "manifest-value": "A version, licence or other value that Odoo does not take.";
    pub(super) DEPENDENCY = Error "dependency": "A dependency that does not exist, cannot be installed, is excluded or leads back to the module.";
    HOOK = Error "hook": "A hook that `__init__.py` does not have, or that takes the wrong arguments.";
    KEY = Warn "manifest-key": "No `depends`, a misspelt key, or a key that this version ignores.";
}

const KEYS: [&str; 10] = [
    "depends",
    "data",
    "demo",
    "assets",
    "installable",
    "auto_install",
    "external_dependencies",
    "pre_init_hook",
    "post_init_hook",
    "uninstall_hook",
];

impl<'a> Check<'a> {
    pub(super) fn in_manifest(&self, string: &str) -> At<'static> {
        At::new(MANIFEST, self.module.manifest.line_of(string))
    }

    pub(super) fn manifest(&self) {
        let manifest = &self.module.manifest;
        match &manifest.broken {
            Some(broken) if broken.is_refused => {
                let hint = "Write one dictionary of strings, numbers, lists, True and False, and save it as UTF-8 without a BOM.";
                self.report(
                    SYNTAX,
                    At::new(MANIFEST, broken.line),
                    format!("Odoo cannot read {MANIFEST}: {}.", broken.why),
                    hint,
                );
            }
            Some(broken) => self
                .findings
                .borrow_mut()
                .push(Finding::not_read(MANIFEST, broken)),
            None => {}
        }
        if manifest.is_readable() {
            self.keys();
            self.manifest_values();
            self.manifest_version();
            self.dependencies();
            self.hooks();
        }
    }

    fn keys(&self) {
        let manifest = &self.module.manifest;
        if manifest.get("depends").is_none() && self.module.name != "base" {
            self.report(
                KEY,
                At::new(MANIFEST, 1),
                "The manifest has no `depends`.",
                "Write \"depends\": [\"base\"], and each other module that it uses.",
            );
        }
        for key in manifest.keys() {
            let meant = KEYS.iter().find(|known| {
                strsim::damerau_levenshtein(key, known) == 1 && manifest.get(known).is_none()
            });
            let advice = changes::instead(Subject::ManifestKey, key, self.version)
                .filter(|_| manifest.get(key).and_then(Literal::truth) == Some(true));
            if let Some(hint) = advice.or(meant.map(|known| format!("Write `{known}`."))) {
                self.report(
                    KEY,
                    self.in_manifest(key),
                    format!("Odoo {} ignores the key `{key}`.", self.version),
                    hint,
                );
            }
        }
    }

    fn manifest_values(&self) {
        let manifest = &self.module.manifest;
        let refuse = |key: &str, message: String, hint: &str| {
            self.report(VALUE, self.in_manifest(key), message, hint)
        };
        if !regex!(r"^\w+$").is_match(&self.module.name) {
            let message = format!("{} is no module name.", quote(&self.module.name, 80));
            self.report(
                VALUE,
                At::new(MANIFEST, 1).soft(),
                message,
                "Name the folder with letters, digits and underscores.",
            );
        }
        if !manifest.is_installable() {
            refuse(
                "installable",
                "`installable` is False.".into(),
                "Remove the key, or write True.",
            );
        }
        for key in ["depends", "data", "demo"] {
            let is_wrong = |value: &Literal| {
                value.items().map_or(value.truth() != Some(false), |items| {
                    items.iter().any(|item| item.text().is_none())
                })
            };
            if manifest.get(key).is_some_and(is_wrong) {
                let at = self.in_manifest(key).soft_unless(key != "demo");
                self.report(
                    VALUE,
                    at,
                    format!("`{key}` is not a list of strings."),
                    format!("Write \"{key}\": [\"…\"]."),
                );
            }
        }
        for key in ["assets", "external_dependencies"] {
            if manifest
                .get(key)
                .is_some_and(|value| value.truth() == Some(true) && value.pairs().is_empty())
            {
                refuse(
                    key,
                    format!("`{key}` is not a dictionary."),
                    "Write a dictionary whose values are lists.",
                );
            }
        }
        if let Some(key) = ["category", "description"].into_iter().find(|key| {
            manifest
                .get(key)
                .is_some_and(|value| value.truth() == Some(true) && value.text().is_none())
        }) {
            refuse(
                key,
                format!("`{key}` is not a string."),
                "Write one string.",
            );
        }
        let mut triggers = manifest
            .get("auto_install")
            .and_then(Literal::items)
            .unwrap_or_default()
            .iter()
            .filter_map(Literal::text);
        if let Some(stray) =
            triggers.find(|name| manifest.list("depends").all(|listed| listed != *name))
        {
            refuse(
                "auto_install",
                format!("`auto_install` names {stray}, which is not in `depends`."),
                "Add it to `depends`, or take it out.",
            );
        }
        let licenses = || {
            self.optional_field(&*self.model("ir.module.module").found()?, "license")?
                .selection()
        };
        if let Some((license, known)) = manifest
            .text("license")
            .filter(|name| !name.is_empty() && !matches!(*name, "LGPL-3" | "AGPL-3"))
            .and_then(|name| Some((name, licenses()?)))
            && !known.contains(&license)
        {
            refuse(
                "license",
                format!("Odoo knows no license {}.", quote(license, 60)),
                &format!("Write one of: {}.", known.join(", ")),
            );
        }
        for (kind, names) in manifest
            .get("external_dependencies")
            .map_or(&[][..], Literal::pairs)
        {
            names.texts().for_each(|name| {
                self.leave_open(format!(
                    "the server's {} dependency {name}",
                    kind.text().unwrap_or_default()
                ))
            });
        }
    }

    fn manifest_version(&self) {
        let (manifest, series) = (&self.module.manifest, format!("{}.0", self.version));
        let Some(value) = manifest.get("version") else {
            return;
        };
        let (at, hint) = (
            self.in_manifest("version")
                .soft_unless(changes::STRICT_MANIFEST_VERSION.has(self.version)),
            format!("Write \"{series}.1.0.0\"."),
        );
        let Some(version) = value.text() else {
            return self.report(VALUE, at.soft(), "`version` is not a string.", hint);
        };
        let own = version.strip_prefix("saas~").unwrap_or(version);
        if !regex!(r"^[0-9]+(\.[0-9]+){1,4}$").is_match(own) {
            self.report(
                VALUE,
                at,
                format!(
                    "The version {} is not two to five numbers with dots.",
                    quote(version, 40)
                ),
                hint,
            );
        } else if own == version
            && version.split('.').count() > 3
            && !version.starts_with(&format!("{}.", self.version))
        {
            self.report(
                VALUE,
                at,
                format!("The version {version} is not one for Odoo {series}."),
                hint,
            );
        }
    }

    fn dependencies(&self) {
        let (library, own) = (self.library(), self.module.name.as_str());
        for name in self
            .module
            .manifest
            .get("depends")
            .and_then(Literal::items)
            .unwrap_or_default()
            .iter()
            .filter_map(Literal::text)
        {
            let (at, all) = (self.in_manifest(name), library.closure([name]));
            if all.contains(own) {
                self.report(
                    DEPENDENCY,
                    at,
                    format!("{own} depends on {name}, which leads back to {own}."),
                    "Move what both need into a third module.",
                );
                continue;
            }
            for needed in all {
                let subject = if needed == name {
                    format!("The dependency {name}")
                } else {
                    format!("{needed}, which {name} needs,")
                };
                match library.place(needed) {
                    Place::Source(_, manifest) if !manifest.is_installable() => {
                        self.report(
                            DEPENDENCY,
                            at,
                            format!("{subject} is not installable."),
                            "Port that module first, or do without it.",
                        );
                    }
                    Place::Source(_, manifest)
                        if let Some(series) =
                            manifest.series().filter(|series| *series != self.version) =>
                    {
                        let at = at.soft_unless(changes::STRICT_MANIFEST_VERSION.has(self.version));
                        self.report(
                            DEPENDENCY,
                            at,
                            format!("{subject} is for Odoo {series}.0."),
                            "Port that module first, or do without it.",
                        );
                    }
                    Place::Absent => self.no_module(needed, at, &subject, true),
                    Place::Unknown => self.no_module(needed, at, &subject, false),
                    _ => {}
                }
            }
        }
        for name in self
            .module
            .manifest
            .list("excludes")
            .filter(|name| self.is_loaded(name))
        {
            self.report(
                DEPENDENCY,
                self.in_manifest("excludes"),
                format!("The module excludes {name}, which is installed with it."),
                "Take it out of `excludes`.",
            );
        }
    }

    fn no_module(&self, name: &str, at: At, subject: &str, is_absent: bool) {
        let library = self.library();
        if let Some(advice) = changes::instead(Subject::Module, name, self.version) {
            return self.report(
                DEPENDENCY,
                at,
                format!("{subject} is not a module of Odoo {}.", self.version),
                advice,
            );
        }
        if !is_absent && library.core().is_none() {
            return;
        }
        let mut known = library.names();
        known.extend(
            library
                .instance
                .into_iter()
                .flat_map(|instance| instance.module_names(false))
                .map(str::to_owned),
        );
        // Source alone cannot tell a module of Enterprise or of a third party from one that does not exist.
        let is_typo = known.iter().any(|other| {
            strsim::damerau_levenshtein(name, other) == 1 && !name.starts_with("l10n_")
        });
        let place = if is_absent {
            "neither in the source nor on the instance"
        } else {
            "in none of the addons folders at hand"
        };
        let hint = format!(
            "Correct the name, or put the module in the project and on the server.{}",
            did_you_mean(name, &known)
        );
        self.report(
            DEPENDENCY,
            at.soft_unless(is_absent || is_typo),
            format!("{subject} is {place}."),
            hint,
        );
    }

    /// A function by the name that a file gives it, through imports.
    fn with_function(&self, module: &str, name: &str, hops: u32, then: &dyn Fn(&Function)) {
        let Some(file) = self
            .library()
            .package(module)
            .found()
            .flatten()
            .filter(|_| hops > 0)
        else {
            return;
        };
        match file.names.get(name) {
            Some(Binding::Function(function)) if function.decorators.is_empty() => then(function),
            Some(Binding::Import(path)) => path
                .rsplit_once('.')
                .into_iter()
                .for_each(|(module, name)| self.with_function(module, name, hops - 1, then)),
            Some(_) => {}
            None => {
                let stars = file
                    .imports
                    .iter()
                    .filter(|import| import.name.as_deref() == Some("*"));
                stars.for_each(|star| self.with_function(&star.module, name, hops - 1, then));
            }
        }
    }

    fn hooks(&self) {
        let package = format!("odoo.addons.{}", self.module.name);
        for key in [
            "post_load",
            "pre_init_hook",
            "post_init_hook",
            "uninstall_hook",
        ] {
            let Some(name) = self
                .module
                .manifest
                .text(key)
                .filter(|name| !name.is_empty())
            else {
                continue;
            };
            let at = self.in_manifest(key).soft_unless(key != "uninstall_hook");
            if self.library().exports(&package, name).is_missing() {
                let hint = format!(
                    "Define it in __init__.py, or import it there: from .hooks import {name}.{}",
                    did_you_mean(name, self.library().names_in(&package))
                );
                self.report(
                    HOOK,
                    at,
                    format!("`{key}` names {name}, which __init__.py does not have."),
                    hint,
                );
            }
            let passed: &[&str] = match key {
                "post_load" => &[],
                _ if changes::HOOKS_TAKE_ENV.has(self.version) => &["env"],
                "pre_init_hook" => &["cr"],
                _ => &["cr", "registry"],
            };
            self.with_function(&package, name, 4, &|function| {
                if !(function.needs..=function.takes).contains(&passed.len()) {
                    let message = format!(
                        "Odoo {} calls the {key} {name} with {}, which it does not take.",
                        self.version,
                        text::count(passed.len(), "argument")
                    );
                    self.report(
                        HOOK,
                        at,
                        message,
                        format!("Write def {name}({}).", passed.join(", ")),
                    );
                }
            });
        }
    }
}
