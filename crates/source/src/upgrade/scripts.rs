//! A module's migration scripts: which of them Odoo will run, and what they deal with.

use std::path::Path;

use odoo_facts::changes;
use sdd_base::disk;

use super::effect::{Effect, Kind, Weight};
use super::script_code::{Code, Subject};
use super::version::ModuleVersion;
use crate::addons::Module;
use crate::addons::file::{Language, Text};

const FOLDERS: [&str; 2] = ["migrations", "upgrades"];
const STAGES: [&str; 3] = ["pre-", "post-", "end-"];
/// The scripts in this folder run whenever the version rises.
const ANY_VERSION: &str = "0.0.0";

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Runs,
    /// The database is beyond its version.
    Old,
    /// The database has its very version, so it was either run or added too late.
    AtInstalledVersion,
    AboveManifest,
    Misnamed,
    /// This Odoo takes a folder such as `1.0.1` for a version of Odoo 1.0.
    LacksSeries,
}

struct Script {
    /// From the module's folder.
    path: String,
    is_pre: bool,
    fate: Fate,
    code: Code,
}

pub struct Scripts {
    module: String,
    installed: ModuleVersion,
    in_manifest: ModuleVersion,
    all: Vec<Script>,
}

impl Scripts {
    pub fn of(module: &Module, installed: &str, odoo_version: u32) -> Self {
        let installed = ModuleVersion::installed(installed);
        let mut scripts = Self {
            module: module.name.clone(),
            in_manifest: installed.in_same_series(module.manifest.text("version").unwrap_or("1.0")),
            installed,
            all: Vec::new(),
        };
        let names_in = |path: &str| disk::names_in(&module.dir.join(path)).unwrap_or_default();
        for folder in FOLDERS {
            for version in names_in(folder) {
                let fate = scripts.fate_of_folder(&version, odoo_version);
                for file in names_in(&format!("{folder}/{version}")) {
                    if file.ends_with(".py") && file != "__init__.py" && version != "tests" {
                        let path = format!("{folder}/{version}/{file}");
                        scripts
                            .all
                            .push(Script::read(&module.dir, path, &file, fate));
                    }
                }
            }
        }
        scripts
    }

    fn fate_of_folder(&self, name: &str, odoo_version: u32) -> Fate {
        let (installed, in_manifest) = (self.installed.key(), self.in_manifest.key());
        if name == ANY_VERSION {
            return if installed < in_manifest {
                Fate::Runs
            } else {
                Fate::Old
            };
        }
        let version = match name.split('.').count() {
            3 if !changes::THREE_PART_MIGRATIONS.has(odoo_version) => return Fate::LacksSeries,
            ..=3 => self.installed.in_same_series(name),
            _ => ModuleVersion::installed(name),
        };
        match version.key() {
            key if key < installed => Fate::Old,
            key if key == installed => Fate::AtInstalledVersion,
            key if key > in_manifest => Fate::AboveManifest,
            _ => Fate::Runs,
        }
    }

    fn running(&self) -> impl Iterator<Item = &Script> {
        self.all.iter().filter(|script| script.fate == Fate::Runs)
    }

    /// The path of a script that will run, and that appears to keep this.
    pub fn keeping(&self, subject: Subject) -> Option<String> {
        let script = self.running().find(|script| script.code.keeps(subject))?;
        Some(script.path.clone())
    }

    /// The same for a view, which must be dealt with before the module's data is loaded.
    pub fn clearing_view(&self, name: &str) -> Option<String> {
        let mut early = self.running().filter(|script| script.is_pre);
        let script = early.find(|script| script.code.names(name))?;
        Some(script.path.clone())
    }

    pub fn effects(&self) -> Vec<Effect> {
        self.all
            .iter()
            .filter_map(|script| self.effect_of(script))
            .collect()
    }

    fn effect_of(&self, script: &Script) -> Option<Effect> {
        let Self {
            installed,
            in_manifest,
            ..
        } = self;
        let path = &script.path;
        let skipped = |why: String| {
            let words = format!("The script {path} will NOT run, because {why}.");
            Effect::new(&self.module, Kind::ScriptSkipped, path, words)
        };
        Some(match script.fate {
            Fate::Old => return None,
            Fate::Runs => {
                let words = format!("The script {path} will run.");
                Effect::new(&self.module, Kind::ScriptRuns, path, words)
            }
            Fate::AtInstalledVersion => {
                skipped(format!("the database is at {installed} already")).weighing(Weight::Note)
            }
            Fate::AboveManifest => skipped(format!("the manifest's version is only {in_manifest}")),
            Fate::Misnamed => {
                skipped("its name does not start with pre-, post- or end-".to_owned())
            }
            Fate::LacksSeries => skipped(format!(
                "this Odoo needs its series in the folder's name, as in {in_manifest}"
            )),
        })
    }
}

impl Script {
    fn read(dir: &Path, path: String, file: &str, fate_of_folder: Fate) -> Self {
        let has_stage = STAGES.iter().any(|stage| file.starts_with(stage));
        let fate = match fate_of_folder {
            Fate::Runs if !has_stage => Fate::Misnamed,
            fate => fate,
        };
        let code = match fate {
            Fate::Runs => {
                Text::read(&dir.join(&path), Language::Python).map(|text| Code::of(&text))
            }
            _ => Ok(Code::default()),
        };
        // A script that cannot be read deals with nothing.
        Self {
            is_pre: file.starts_with("pre-"),
            code: code.unwrap_or_default(),
            path,
            fate,
        }
    }
}
