//! What an upgrade or an uninstall will do to the target's data, in numbers and in words.
//!
//! The source crate says what happens. `counting` has the server count the rows that it touches,
//! and `census` compares a copy before and after a real upgrade.

pub mod census;
mod counting;

use std::collections::BTreeMap;

use odoo_client::{Client, modules};
use odoo_source::addons::{self, manifest::Manifest};
use odoo_source::upgrade::{self, Effect, Installed, Kind, Offer, Remedy, Weight};
use schemars::JsonSchema;
use sdd_base::text;
use serde::Serialize;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::sources::Server;

/// The folder of each of the project's modules, from its root, by name.
pub type Dirs = BTreeMap<String, String>;

// An effect, once its rows are counted. Doc comments here are part of a tool's schema.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Consequence {
    pub kind: Kind,
    pub weight: Weight,
    pub module: String,
    pub subject: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u64>,
    pub text: String,
    // It would be a loss, but for a script that the plugin has only read.
    #[serde(skip)]
    pub rests_on_script: bool,
    #[serde(skip)]
    remedy: Option<Remedy>,
}

impl Consequence {
    pub fn is_unchecked(&self) -> bool {
        self.kind == Kind::NotChecked && self.weight < Weight::Note
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Script {
    pub file: String,
    pub content: String,
    /// For the manifest.
    pub version: String,
}

#[derive(Default)]
pub struct Preview {
    /// The installed modules that the operation is for, and then those that depend on them.
    pub modules: Vec<String>,
    /// The worst come first.
    pub consequences: Vec<Consequence>,
    pub scripts: Vec<Script>,
}

impl Preview {
    /// Of an upgrade of those of the named modules that are installed.
    pub fn of_upgrade(
        cx: &Context,
        client: &Client,
        names: &[String],
        dirs: &Dirs,
    ) -> Result<Self> {
        let mut rows = modules::read(client, names)?;
        rows.retain(|row| row.latest_version.is_string() && !row.is_absent());
        if rows.is_empty() {
            return Ok(Self::default());
        }
        let installed: Vec<_> = rows.iter().map(|row| row.name.clone()).collect();
        rows.extend(modules::dependants(client, &installed)?);

        let own = rows
            .iter()
            .filter(|row| dirs.contains_key(&row.name))
            .map(|row| Installed {
                name: row.name.clone(),
                version: row.latest_version.as_str().unwrap_or_default().to_owned(),
            });
        let own: Vec<_> = own.collect();
        let folders: Vec<_> = dirs.values().map(|dir| cx.project.root.join(dir)).collect();
        let request = upgrade::Request {
            modules: &own,
            folders: &folders,
            odoo_version: client.version()?.major,
            server: &Server(client),
            cache: cx.sources(),
        };
        let mut effects = upgrade::effects_of_upgrade(&request)
            .unwrap_or_else(|why| vec![Effect::unknown(&installed[0], &why)]);
        let foreign = installed.iter().filter(|name| !dirs.contains_key(*name));
        effects.extend(foreign.map(|name| Effect::without_source(name)));

        let consequences = counting::count(client, effects)?;
        let scripts = own
            .iter()
            .filter_map(|module| offer(cx, module, &dirs[&module.name], &consequences));
        Ok(Self {
            modules: rows.into_iter().map(|row| row.name).collect(),
            scripts: scripts.collect(),
            consequences,
        })
    }

    pub fn of_uninstall(client: &Client, names: &[String]) -> Result<Self> {
        let mut modules = names.to_vec();
        modules.extend(
            modules::dependants(client, names)?
                .into_iter()
                .map(|row| row.name),
        );
        let all: Vec<_> = modules.iter().map(String::as_str).collect();
        let effects = upgrade::effects_of_uninstall(&Server(client), &all).map_err(|why| {
            Error::Refused(format!(
                "What the uninstall would remove could not be read, so nothing was sent: {why}"
            ))
        })?;
        Ok(Self {
            consequences: counting::count(client, effects)?,
            modules,
            scripts: Vec::new(),
        })
    }

    pub fn weighing(&self, weight: Weight) -> impl Iterator<Item = &Consequence> {
        self.consequences
            .iter()
            .filter(move |one| one.weight == weight)
    }

    /// The texts of the losses that only a script prevents.
    pub fn resting_on_scripts(&self) -> Vec<&str> {
        let resting = self.consequences.iter().filter(|one| one.rests_on_script);
        resting.map(|one| one.text.as_str()).collect()
    }

    pub fn has(&self, weight: Weight) -> bool {
        self.weighing(weight).next().is_some()
    }

    /// For the model: one line for each consequence, up to that weight. A loss that only a
    /// script prevents is always among them.
    pub fn lines(&self, lightest: Weight) -> impl Iterator<Item = String> {
        let shown = self
            .consequences
            .iter()
            .filter(move |one| one.weight <= lightest || one.rests_on_script);
        shown.map(|one| format!("- {} {}", text::word(one.weight).to_uppercase(), one.text))
    }

    /// For the model: how to keep the data.
    pub fn advice(&self) -> Vec<String> {
        let advise = |Script {
                          file,
                          content,
                          version,
                      }: &Script| {
            format!(
                "If the comments in this script are true, save it as {file}, and set the \
                 manifest's version to {version}:\n{}",
                content.trim_end()
            )
        };
        self.scripts.iter().map(advise).collect()
    }
}

fn offer(
    cx: &Context,
    module: &Installed,
    dir: &str,
    consequences: &[Consequence],
) -> Option<Script> {
    let open = consequences
        .iter()
        .filter(|one| one.module == module.name && one.weight <= Weight::Loss);
    let remedies: Vec<_> = open.filter_map(|one| one.remedy.as_ref()).collect();
    let folder = cx.project.root.join(dir);
    let cache = cx.sources();
    let manifest = addons::on_workers(|| Manifest::read(&cache.reader(), &folder))?;
    let mut offer = Offer::of(module, manifest.text("version").unwrap_or("1.0"), &remedies)?;
    // An earlier offer may have been saved already.
    while folder.join(&offer.path).exists() {
        offer.path = offer.path.replace(".py", "-more.py");
    }
    Some(Script {
        file: addons::path_in(dir, &offer.path),
        content: offer.content,
        version: offer.version,
    })
}
