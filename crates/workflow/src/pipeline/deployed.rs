//! What the plugin knows of the code that a target runs.
//!
//! Odoo reads a module's Python and manifest once for each process, and reports a successful upgrade while it goes on
//! running the old code. The record is kept beside the trust record, for each target.

use std::collections::BTreeMap;
use std::path::PathBuf;

use odoo_client::Target;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};

use super::change::{Change, Module};
use crate::error::Result;
use crate::project::Project;
use crate::store::{Lock, files};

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

/// What a server has of a module.
#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    Running,
    OnDisk,
    Other,
}

type Record = BTreeMap<String, Known>;

fn path(project: &Project, target: &Target) -> PathBuf {
    project.state_dir.join("deployed").join(format!(
        "{}.json",
        Digest::of_parts([&target.url, &target.db])
    ))
}

fn read(project: &Project, target: &Target) -> Record {
    files::read_hint(&path(project, target)).unwrap_or_default()
}

fn update(project: &Project, target: &Target, change: impl FnOnce(&mut Record)) -> Result<()> {
    let path = path(project, target);
    files::create_private_dir(&project.state_dir.join("deployed"))?;
    let _lock = Lock::take(&path.with_extension("lock"))?;
    let mut record = read(project, target);
    change(&mut record);
    files::write_json(&path, &record)
}

/// Notes that the server is about to import these modules. Each comes with whether it is installed there already.
pub fn note_sending(project: &Project, target: &Target, modules: &[(&Module, bool)]) -> Result<()> {
    update(project, target, |record| {
        for (module, is_installed) in modules {
            // A module that the server has never imported is read afresh. An installed one was imported at some earlier
            // time, at best as the checkpoint has it.
            let first_guess = if *is_installed {
                module.before
            } else {
                module.now
            }
            .map(|code| code.loaded);
            let known = record.entry(module.name.clone()).or_insert(Known {
                loaded: first_guess,
                ..Known::default()
            });
            known.loaded = known
                .loaded
                .filter(|loaded| Some(*loaded) == module.now.map(|code| code.loaded));
            (known.installed, known.stale) = (None, None);
        }
    })
}

pub fn note_installed(project: &Project, target: &Target, modules: &[&Module]) -> Result<()> {
    update(project, target, |record| {
        for module in modules {
            record.entry(module.name.clone()).or_default().installed =
                module.now.map(|code| code.all);
        }
    })
}

pub fn note_seen(project: &Project, target: &Target, modules: &[(&Module, Seen)]) -> Result<()> {
    update(project, target, |record| {
        for (module, seen) in modules {
            let known = record.entry(module.name.clone()).or_default();
            known.served = module
                .now
                .filter(|_| *seen != Seen::Other)
                .map(|code| code.all);
            (known.loaded, known.stale) = (
                module
                    .now
                    .filter(|_| *seen == Seen::Running)
                    .map(|code| code.loaded),
                None,
            );
        }
    })
}

/// Notes the person's word that the target runs this code.
pub fn note_confirmed(project: &Project, target: &Target, change: &Change) -> Result<()> {
    note_seen(
        project,
        target,
        &change
            .modules
            .iter()
            .map(|module| (module, Seen::Running))
            .collect::<Vec<_>>(),
    )?;
    note_installed(project, target, &change.modules.iter().collect::<Vec<_>>())
}

pub fn note_stale(project: &Project, target: &Target, module: &Module, proof: &str) -> Result<()> {
    update(project, target, |record| {
        let known = record.entry(module.name.clone()).or_default();
        (known.loaded, known.stale) =
            (None, module.now.map(|code| (code.loaded, proof.to_owned())));
    })
}

/// Whether the server has changed to showing a version that the manifest has only had with the current Python.
pub fn note_version(
    project: &Project,
    target: &Target,
    module: &Module,
    own: &str,
    shown: &str,
) -> Result<bool> {
    let (mut is_news, now) = (false, module.now.map(|code| code.loaded));
    update(project, target, |record| {
        let known = record.entry(module.name.clone()).or_default();
        if known
            .version
            .as_ref()
            .is_none_or(|(version, _)| version != own)
        {
            known.version = now.map(|now| (own.to_owned(), now));
        }
        let before = known.shown_version.replace(shown.to_owned());
        is_news = before.is_some_and(|before| before != shown)
            && known.version.as_ref().map(|(_, code)| *code) == now;
    })?;
    Ok(is_news)
}

/// The modules that the target was shown not to run, each with what showed it.
pub fn known_stale(
    project: &Project,
    target: &Target,
    modules: &[Module],
) -> Vec<(String, String)> {
    let mut record = read(project, target);
    let stale = |module: &Module| {
        let (code, proof) = record.remove(&module.name)?.stale?;
        (code == module.now?.loaded).then(|| (module.name.clone(), proof))
    };
    modules.iter().filter_map(stale).collect()
}

/// Whether the target is known to have loaded the module's current Python and manifest.
pub fn is_loaded(project: &Project, target: &Target, module: &Module) -> bool {
    read(project, target)
        .get(&module.name)
        .is_some_and(|known| known.loaded == module.now.map(|code| code.loaded))
}

/// Whether a module has changed, and the target has not been brought up to it. A child process needs no loading.
pub fn is_behind(project: &Project, target: &Target, module: &Module, needs_loading: bool) -> bool {
    let (known, Some(now)) = (
        read(project, target)
            .remove(&module.name)
            .unwrap_or_default(),
        module.now,
    ) else {
        return false;
    };
    match known.installed {
        Some(installed) => {
            installed != now.all || (needs_loading && known.loaded != Some(now.loaded))
        }
        None => module.before != module.now,
    }
}

/// Why the target may not be running these modules, if there is a reason. A child process needs no loading.
pub fn doubt(
    project: &Project,
    target: &Target,
    modules: &[Module],
    needs_loading: bool,
) -> Option<String> {
    let record = read(project, target);
    modules.iter().find_map(|module| {
        let (name, code) = (&module.name, module.now?);
        match record
            .get(name)
            .filter(|known| known.installed == Some(code.all))
        {
            Some(known) if needs_loading && known.loaded != Some(code.loaded) => Some(format!(
                "the Python or manifest of {name} changed, which Odoo reads only after a restart"
            )),
            Some(known) => (!target.is_loopback() && known.served != Some(code.all)).then(|| {
                format!("the plugin cannot see which files of {name} a remote server has")
            }),
            None => Some(format!(
                "{name} was not installed or upgraded there after its last change"
            )),
        }
    })
}
