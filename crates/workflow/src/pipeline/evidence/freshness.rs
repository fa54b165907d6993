//! Whether a server runs the project's code, as the companion addon sees it. `inference.rs` does
//! what can be done without the companion.

use std::collections::BTreeMap;
use std::fs;

use odoo_client::Client;
use odoo_client::companion::{Companion, SUFFIXES, Served};
use odoo_source::addons::{self, FileKind};
use schemars::JsonSchema;
use sdd_base::digest::Digest;
use sdd_base::{refuse, text};
use serde::Serialize;

use super::change::{Change, Module};
use super::deployed::{self, Needs, Seen};
use crate::context::Context;
use crate::error::Result;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Code {
    Fresh,
    Unknown,
    Stale,
}

/// In which way a server is behind the project's code of a module.
#[derive(Clone, PartialEq)]
pub enum Lag {
    /// It has other files. With the files that differ.
    NotDeployed(String),
    /// It has the files, and runs their older Python or manifest.
    NotLoaded,
    /// One or the other, with what shows it.
    Either(String),
}

impl Lag {
    pub fn explain(&self, module: &str) -> String {
        match self {
            Self::NotDeployed(files) => format!(
                "NOT DEPLOYED: the server has other files of {module} than the project ({files}). \
                 Ask the person to deploy them."
            ),
            Self::NotLoaded => format!(
                "RESTART NEEDED: the server has the files of {module}, and has not loaded their \
                 Python or manifest. odoo_module operation=upgrade does that."
            ),
            Self::Either(proof) => format!(
                "RESTART NEEDED: the server does not run the current code of {module}: {proof}. \
                 Ask the person to see that the files are deployed and to restart Odoo, then \
                 upgrade."
            ),
        }
    }
}

/// A module whose current code the server does not run.
pub struct Lagging {
    pub module: String,
    pub lag: Lag,
}

/// Refuses where the target is known to run other code than the change.
pub fn require(cx: &Context, client: &Client, change: &Change, needs: Needs) -> Result<()> {
    for Lagging { module, lag } in known_lags(cx, client, &change.modules)? {
        if needs == Needs::LoadedCode || lag != Lag::NotLoaded {
            refuse!("{}", lag.explain(&module));
        }
    }
    Ok(())
}

/// What the companion sees, or without one, what was found out earlier.
pub fn known_lags(cx: &Context, client: &Client, modules: &[Module]) -> Result<Vec<Lagging>> {
    if modules.is_empty() {
        return Ok(Vec::new());
    }
    if let Ok(companion) = Companion::find(client)? {
        return observe(cx, client, &companion, modules, &[]);
    }
    let lags = deployed::known_stale(&cx.project, client.target(), modules)
        .into_iter()
        .map(|stale| Lagging {
            module: stale.module,
            lag: Lag::Either(stale.proof),
        });
    Ok(lags.collect())
}

/// Asks the companion which modules lag, and notes what it saw. A module that is not on the server
/// at all counts only if it is in `needed`.
pub fn observe(
    cx: &Context,
    client: &Client,
    companion: &Companion,
    modules: &[Module],
    needed: &[String],
) -> Result<Vec<Lagging>> {
    let names: Vec<_> = modules.iter().map(|module| module.name.clone()).collect();
    let mut status = companion.status(&names)?;
    let mut lags = Vec::new();
    let mut seen = Vec::new();
    for module in modules.iter().filter(|module| module.now.is_some()) {
        let Some(served) = status.modules.remove(&module.name).flatten() else {
            if needed.contains(&module.name) {
                lags.push(Lagging {
                    module: module.name.clone(),
                    lag: Lag::NotDeployed("none is on its addons path".to_owned()),
                });
            }
            continue;
        };
        let lag = compare(&own_files(cx, module), served);
        let on_server = match lag {
            None => Seen::Running,
            Some(Lag::NotLoaded) => Seen::OnDisk,
            Some(_) => Seen::Other,
        };
        seen.push((module, on_server));
        if let Some(lag) = lag {
            lags.push(Lagging {
                module: module.name.clone(),
                lag,
            });
        }
    }
    deployed::note_seen(&cx.project, client.target(), &seen)?;
    Ok(lags)
}

fn compare(own: &BTreeMap<String, String>, mut served: Served) -> Option<Lag> {
    served.files.retain(|path, _| is_compared(path));
    let changed = own
        .keys()
        .filter(|path| served.files.get(*path) != own.get(*path));
    let only_served = served.files.keys().filter(|path| !own.contains_key(*path));
    let differing: Vec<_> = changed.chain(only_served).collect();
    if !differing.is_empty() {
        return Some(Lag::NotDeployed(text::list(differing, 4)));
    }
    (!served.loaded).then_some(Lag::NotLoaded)
}

fn is_compared(path: &str) -> bool {
    SUFFIXES.iter().any(|suffix| path.ends_with(suffix)) && addons::kind_of(path) != FileKind::Prose
}

/// The digest of each of the module's files, by path, in the form that the companion gives.
fn own_files(cx: &Context, module: &Module) -> BTreeMap<String, String> {
    let dir = cx.project.root.join(&module.dir);
    let mut digests = BTreeMap::new();
    for path in addons::files_of(&dir, &|folder| !folder.ends_with("i18n")) {
        if is_compared(&path)
            && let Ok(bytes) = fs::read(dir.join(&path))
        {
            digests.insert(path, Digest::of(with_lf_line_ends(&bytes)).to_string());
        }
    }
    digests
}

fn with_lf_line_ends(bytes: &[u8]) -> Vec<u8> {
    let kept = (0..bytes.len()).filter(|at| !bytes[*at..].starts_with(b"\r\n"));
    kept.map(|at| bytes[at]).collect()
}
