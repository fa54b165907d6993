//! What the plugin knows of the code that a target runs.
//!
//! Odoo reads a module's Python and manifest once for each process, and reports a successful upgrade while it goes on
//! running the old code. The record is kept beside the trust record, for each target.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::change::{Change, Module};
use crate::access::Target;
use crate::digest::Digest;
use crate::error::Result;
use crate::project::Project;
use crate::store::{Lock, files};

#[derive(Default, Serialize, Deserialize)]
struct Known {
    /// The code at the last successful install or upgrade.
    installed: Option<Digest>,
    /// The Python and manifest that the server process holds. `None` once that cannot be known.
    loaded: Option<Digest>,
    /// The Python and manifest that a restart was last asked for.
    #[serde(default)]
    announced: Option<Digest>,
}

type Record = BTreeMap<String, Known>;

fn path(project: &Project, target: &Target) -> PathBuf {
    project.state_dir.join("deployed").join(format!("{}.json", Digest::of_parts([&target.url, &target.db])))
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
            let first_guess = if *is_installed { module.before } else { module.now }.map(|code| code.loaded);
            let known = record.entry(module.name.clone()).or_insert(Known { loaded: first_guess, ..Known::default() });
            known.loaded = known.loaded.filter(|loaded| Some(*loaded) == module.now.map(|code| code.loaded));
            known.installed = None;
        }
    })
}

pub fn note_installed(project: &Project, target: &Target, modules: &[&Module]) -> Result<()> {
    update(project, target, |record| {
        for module in modules {
            record.entry(module.name.clone()).or_default().installed = module.now.map(|code| code.all);
        }
    })
}

/// Notes the person's word that the target runs this code.
pub fn note_confirmed(project: &Project, target: &Target, change: &Change) -> Result<()> {
    update(project, target, |record| {
        for (name, code) in change.modules.iter().filter_map(|module| Some((module.name.clone(), module.now?))) {
            record.insert(name, Known { installed: Some(code.all), loaded: Some(code.loaded), announced: None });
        }
    })
}

/// The modules whose Python or manifest the server may not have read: those for which this is news, and the others.
/// The plugin cannot see a restart, so it asks for one only once for each change.
pub fn take_stale(project: &Project, target: &Target, modules: &[Module]) -> Result<(Vec<String>, Vec<String>)> {
    let (mut news, mut told) = (Vec::new(), Vec::new());
    update(project, target, |record| {
        for module in modules {
            let (known, now) = (record.entry(module.name.clone()).or_default(), module.now.map(|code| code.loaded));
            if known.loaded != now {
                if std::mem::replace(&mut known.announced, now) == now { &mut told } else { &mut news }
                    .push(module.name.clone());
            }
        }
    })?;
    Ok((news, told))
}

/// Why the target may not be running the change, if there is a reason.
pub fn doubt(project: &Project, target: &Target, change: &Change) -> Option<String> {
    let record = read(project, target);
    change.modules.iter().find_map(|module| {
        let (name, code) = (&module.name, module.now?);
        match record.get(name) {
            Some(known) if known.installed == Some(code.all) && known.loaded != Some(code.loaded) => {
                Some(format!("the Python or manifest of {name} changed, which Odoo reads only after a restart"))
            }
            Some(known) if known.installed == Some(code.all) => (!target.is_loopback())
                .then(|| format!("the plugin cannot see which files of {name} a remote server has")),
            _ => Some(format!("{name} was not installed or upgraded there after its last change")),
        }
    })
}
