//! What the plugin knows of the code that a target runs.
//!
//! Odoo reads a module's Python and manifest once for each process, and reports a successful
//! upgrade while it goes on running the old code. So the plugin keeps its own record for each
//! target, beside the trust record.

use std::collections::BTreeMap;
use std::path::PathBuf;

use odoo_client::Target;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};

use super::change::{Change, Module};
use crate::error::Result;
use crate::project::Project;
use crate::store::{Lock, files};

const DIR: &str = "deployed";

/// What is known of one module on one target.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Known {
    /// The code at the last successful install or upgrade.
    installed: Option<Digest>,
    /// The Python and manifest that the server process holds. `None` once that cannot be known.
    loaded: Option<Digest>,
    /// The code whose files the server was seen, or said by the person, to have.
    served: Option<Digest>,
    /// Python and a manifest that the server was shown not to run, and what showed it.
    stale: Option<(Digest, String)>,
    /// The version that the server last showed.
    shown_version: Option<String>,
    /// The manifest's version, with the Python and manifest that it first came with.
    version: Option<(String, Digest)>,
}

/// By the name of the module.
type KnownModules = BTreeMap<String, Known>;

/// What a server has of a module.
#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    /// It has the project's files, and has loaded them.
    Running,
    /// It has the project's files, and has not loaded them.
    OnDisk,
    /// It has other files.
    Other,
}

/// How much of the current code a check needs on the target.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    /// The files are enough. A child process of Odoo reads them afresh.
    Files,
    /// The running server must also have loaded their Python and manifest.
    LoadedCode,
}

/// A module that the server is about to install or upgrade.
pub struct Sending<'a> {
    pub module: &'a Module,
    /// Whether it is installed there already.
    pub is_installed: bool,
}

/// A module whose current code the target was shown not to run.
pub struct Stale {
    pub module: String,
    /// What showed it.
    pub proof: String,
}

fn path(project: &Project, target: &Target) -> PathBuf {
    let name = format!("{}.json", Digest::of_parts([&target.url, &target.db]));
    project.state_dir.join(DIR).join(name)
}

fn read(project: &Project, target: &Target) -> KnownModules {
    files::read_hint(&path(project, target)).unwrap_or_default()
}

fn update<T>(
    project: &Project,
    target: &Target,
    change: impl FnOnce(&mut KnownModules) -> T,
) -> Result<T> {
    let path = path(project, target);
    files::create_private_dir(&project.state_dir.join(DIR))?;
    let _lock = Lock::take(&path.with_extension("lock"))?;
    let mut all = read(project, target);
    let answer = change(&mut all);
    files::write_json(&path, &all)?;
    Ok(answer)
}

/// The digest of the module's current code.
fn current_code(module: &Module) -> Option<Digest> {
    module.now.map(|code| code.all)
}

/// The digest of the module's current Python and manifest.
fn current_python(module: &Module) -> Option<Digest> {
    module.now.map(|code| code.loaded)
}

/// Notes that the server is about to import these modules.
pub fn note_sending(project: &Project, target: &Target, modules: &[Sending]) -> Result<()> {
    update(project, target, |all| {
        for &Sending {
            module,
            is_installed,
        } in modules
        {
            // A module that the server has never imported is read afresh. An installed one was
            // imported at some earlier time, at best as the checkpoint has it.
            let first_guess = if is_installed {
                module.before
            } else {
                module.now
            };
            let known = all.entry(module.name.clone()).or_insert(Known {
                loaded: first_guess.map(|code| code.loaded),
                ..Known::default()
            });
            if known.loaded != current_python(module) {
                known.loaded = None;
            }
            known.installed = None;
            known.stale = None;
        }
    })
}

pub fn note_installed(project: &Project, target: &Target, modules: &[&Module]) -> Result<()> {
    update(project, target, |all| {
        for module in modules {
            all.entry(module.name.clone()).or_default().installed = current_code(module);
        }
    })
}

/// The code with which each module was last installed or upgraded there.
pub fn installed(project: &Project, target: &Target) -> BTreeMap<String, Digest> {
    let all = read(project, target).into_iter();
    all.filter_map(|(name, known)| Some((name, known.installed?)))
        .collect()
}

/// Notes that the target now has a database for which [`installed`] gave this.
pub fn note_database_replaced(
    project: &Project,
    target: &Target,
    installed: &BTreeMap<String, Digest>,
) -> Result<()> {
    update(project, target, |all| {
        for known in all.values_mut() {
            known.installed = None;
        }
        for (name, code) in installed {
            all.entry(name.clone()).or_default().installed = Some(*code);
        }
    })
}

pub fn note_uninstalled(project: &Project, target: &Target, names: &[String]) -> Result<()> {
    update(project, target, |all| {
        for (_, known) in all.iter_mut().filter(|(name, _)| names.contains(name)) {
            known.installed = None;
        }
    })
}

pub fn note_seen(project: &Project, target: &Target, modules: &[(&Module, Seen)]) -> Result<()> {
    update(project, target, |all| {
        for (module, seen) in modules {
            let known = all.entry(module.name.clone()).or_default();
            known.served = match seen {
                Seen::Running | Seen::OnDisk => current_code(module),
                Seen::Other => None,
            };
            known.loaded = match seen {
                Seen::Running => current_python(module),
                Seen::OnDisk | Seen::Other => None,
            };
            known.stale = None;
        }
    })
}

/// Notes the person's word that the target runs this code.
pub fn note_confirmed(project: &Project, target: &Target, change: &Change) -> Result<()> {
    let modules: Vec<_> = change.modules.iter().collect();
    let running: Vec<_> = modules
        .iter()
        .map(|module| (*module, Seen::Running))
        .collect();
    note_seen(project, target, &running)?;
    note_installed(project, target, &modules)
}

/// Notes that the target does not run the module's current code, and what showed it.
pub fn note_stale(project: &Project, target: &Target, module: &Module, proof: &str) -> Result<()> {
    update(project, target, |all| {
        let known = all.entry(module.name.clone()).or_default();
        known.loaded = None;
        known.stale = current_python(module).map(|python| (python, proof.to_owned()));
    })
}

/// Notes the module's version in its manifest and on the server. Says whether the server has
/// changed to showing a version that the manifest has only had with the current Python.
pub(super) fn note_version(
    project: &Project,
    target: &Target,
    module: &Module,
    in_manifest: &str,
    on_server: &str,
) -> Result<bool> {
    let python = current_python(module);
    update(project, target, |all| {
        let known = all.entry(module.name.clone()).or_default();
        let is_known_version = known
            .version
            .as_ref()
            .is_some_and(|(version, _)| version == in_manifest);
        if !is_known_version {
            known.version = python.map(|python| (in_manifest.to_owned(), python));
        }
        let shown_before = known.shown_version.replace(on_server.to_owned());
        let has_changed = shown_before.is_some_and(|before| before != on_server);
        let python_of_version = known.version.as_ref().map(|(_, python)| *python);
        has_changed && python_of_version == python
    })
}

/// Those of the modules that the target was shown not to run.
pub fn known_stale(project: &Project, target: &Target, modules: &[Module]) -> Vec<Stale> {
    let mut all = read(project, target);
    let mut stale = Vec::new();
    for module in modules {
        if let Some(known) = all.remove(&module.name)
            && let Some((python, proof)) = known.stale
            && Some(python) == current_python(module)
        {
            stale.push(Stale {
                module: module.name.clone(),
                proof,
            });
        }
    }
    stale
}

/// Whether the target is known to have loaded the module's current Python and manifest.
pub fn is_loaded(project: &Project, target: &Target, module: &Module) -> bool {
    let all = read(project, target);
    all.get(&module.name)
        .is_some_and(|known| known.loaded == current_python(module))
}

/// Whether a module has changed, and the target has not been brought up to it.
pub fn is_behind(project: &Project, target: &Target, module: &Module, needs: Needs) -> bool {
    let Some(now) = module.now else {
        return false;
    };
    let known = read(project, target)
        .remove(&module.name)
        .unwrap_or_default();
    let Some(installed) = known.installed else {
        return module.before != module.now;
    };
    installed != now.all || (needs == Needs::LoadedCode && known.loaded != Some(now.loaded))
}

/// [`is_behind`], but not for a module of which nothing is known.
pub fn is_known_to_be_behind(project: &Project, target: &Target, module: &Module) -> bool {
    let installed = read(project, target)
        .remove(&module.name)
        .and_then(|known| known.installed);
    (installed.is_some() || module.before.is_some())
        && is_behind(project, target, module, Needs::Files)
}

/// Why the target may not be running these modules, if there is a reason.
pub fn doubt(
    project: &Project,
    target: &Target,
    modules: &[Module],
    needs: Needs,
) -> Option<String> {
    let all = read(project, target);
    for module in modules {
        let name = &module.name;
        let Some(code) = module.now else {
            continue;
        };
        let Some(known) = all
            .get(name)
            .filter(|known| known.installed == Some(code.all))
        else {
            return Some(format!(
                "{name} was not installed or upgraded there after its last change"
            ));
        };
        if needs == Needs::LoadedCode && known.loaded != Some(code.loaded) {
            return Some(format!(
                "the Python or manifest of {name} changed, which Odoo reads only after a restart"
            ));
        }
        if !target.is_loopback() && known.served != Some(code.all) {
            return Some(format!(
                "the plugin cannot see which files of {name} a remote server has"
            ));
        }
    }
    None
}
