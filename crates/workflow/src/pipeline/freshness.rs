//! Whether a server runs the project's code: seen through the companion, or inferred from what stock Odoo shows.

use std::collections::BTreeMap;
use std::fs;

use odoo_client::companion::{Companion, SUFFIXES};
use odoo_client::{Call, Client, modules};
use odoo_source::addons::python::Depth;
use odoo_source::addons::{
    FileKind, Library, MANIFEST, {self},
};
use schemars::JsonSchema;
use sdd_base::digest::Digest;
use sdd_base::{refuse, text};
use serde::Serialize;
use serde_json::{Value, json};

use super::change::{Change, Module};
use super::deployed::{
    Seen, {self},
};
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

#[derive(Clone, PartialEq)]
pub enum Lag {
    /// With the files that differ.
    NotDeployed(String),
    NotLoaded,
    /// One or the other, with what shows it.
    Either(String),
}

impl Lag {
    pub fn explain(&self, module: &str) -> String {
        match self {
            Self::NotDeployed(files) => format!(
                "NOT DEPLOYED: the server has other files of {module} than the project ({files}). Ask the person to deploy them."
            ),
            Self::NotLoaded => format!(
                "RESTART NEEDED: the server has the files of {module}, and has not loaded their Python or manifest. odoo_module operation=upgrade does that."
            ),
            Self::Either(proof) => format!(
                "RESTART NEEDED: the server does not run the current code of {module}: {proof}. Ask the person to see that the files are \
                 deployed and to restart Odoo, then upgrade."
            ),
        }
    }
}

fn is_compared(path: &str) -> bool {
    SUFFIXES.iter().any(|suffix| path.ends_with(suffix)) && addons::kind_of(path) != FileKind::Prose
}

fn own_files(cx: &Context, module: &Module) -> BTreeMap<String, String> {
    let dir = cx.project.root.join(&module.dir);
    let digest = |path: String| {
        let bytes = fs::read(dir.join(&path)).ok()?;
        let kept = bytes
            .iter()
            .enumerate()
            .filter(|(at, _)| !bytes[*at..].starts_with(b"\r\n"));
        Some((
            path,
            Digest::of(kept.map(|(_, byte)| *byte).collect::<Vec<_>>()).to_string(),
        ))
    };
    addons::files_of(&dir, &|folder| !folder.ends_with("i18n"))
        .into_iter()
        .filter(|path| is_compared(path))
        .filter_map(digest)
        .collect()
}

/// Each module that lags, as the companion sees it. One that is not on the server at all counts if it is in `needed`.
pub fn observe(
    cx: &Context,
    client: &Client,
    companion: &Companion,
    modules: &[Module],
    needed: &[String],
) -> Result<Vec<(String, Lag)>> {
    let mut status = companion.status(
        &modules
            .iter()
            .map(|module| module.name.clone())
            .collect::<Vec<_>>(),
    )?;
    let (mut lags, mut seen) = (Vec::new(), Vec::new());
    for module in modules.iter().filter(|module| module.now.is_some()) {
        let Some(mut served) = status.modules.remove(&module.name).flatten() else {
            lags.extend(needed.contains(&module.name).then(|| {
                (
                    module.name.clone(),
                    Lag::NotDeployed("none is on its addons path".to_owned()),
                )
            }));
            continue;
        };
        served.files.retain(|path, _| is_compared(path));
        let own = own_files(cx, module);
        let differing: Vec<_> = own
            .keys()
            .filter(|path| served.files.get(*path) != own.get(*path))
            .chain(served.files.keys().filter(|path| !own.contains_key(*path)))
            .collect();
        let lag = if differing.is_empty() {
            (!served.loaded).then_some(Lag::NotLoaded)
        } else {
            Some(Lag::NotDeployed(text::list(differing, 4)))
        };
        seen.push((
            module,
            lag.as_ref().map_or(Seen::Running, |lag| {
                if *lag == Lag::NotLoaded {
                    Seen::OnDisk
                } else {
                    Seen::Other
                }
            }),
        ));
        lags.extend(lag.map(|lag| (module.name.clone(), lag)));
    }
    deployed::note_seen(&cx.project, client.target(), &seen)?;
    Ok(lags)
}

/// Refuses where the target is known to run other code than the change. A child process needs only the files.
pub fn require(cx: &Context, client: &Client, change: &Change, needs_loading: bool) -> Result<()> {
    let lags = match Some(client)
        .filter(|_| !change.modules.is_empty())
        .and_then(|client| Companion::find(client).ok())
    {
        Some(companion) => observe(cx, client, &companion, &change.modules, &[])?,
        None => deployed::known_stale(&cx.project, client.target(), &change.modules)
            .into_iter()
            .map(|(name, proof)| (name, Lag::Either(proof)))
            .collect(),
    };
    if let Some((name, lag)) = lags
        .iter()
        .find(|(_, lag)| needs_loading || *lag != Lag::NotLoaded)
    {
        refuse!("{}", lag.explain(name));
    }
    Ok(())
}

/// What an upgrade that has just succeeded shows without the companion: a lag, or that the code is loaded.
pub fn infer(
    cx: &Context,
    client: &Client,
    module: &Module,
    row: &modules::Module,
) -> Result<Option<Lag>> {
    let (version, dir) = (client.version()?, cx.project.root.join(&module.dir));
    let library = Library::new(
        cx.sources(),
        version.major,
        std::slice::from_ref(&dir),
        Vec::new(),
        None,
    );
    let Some(source) = addons::on_workers(|| library.load(&module.name, Depth::Outline)) else {
        return Ok(None);
    };
    let (own, theirs) = (
        source.manifest.text("version").unwrap_or_default(),
        row.latest_version.as_str().unwrap_or_default(),
    );
    let lag = if !theirs.ends_with(own) {
        let proof = format!("its version is {theirs}, and the manifest says {own}");
        Some(if version.keeps_manifests() {
            Lag::Either(proof)
        } else {
            Lag::NotDeployed(proof)
        })
    } else {
        other_field(client, source)?
            .or(other_signature(client, source))
            .map(Lag::Either)
    };
    // A server that keeps manifests has restarted if it shows a new version, which proves the Python that is no newer.
    let modified = |path: &str| {
        fs::metadata(dir.join(path))
            .and_then(|file| file.modified())
            .ok()
    };
    let is_manifest_last = source
        .scripts
        .iter()
        .all(|script| modified(&script.path) <= modified(MANIFEST));
    let is_new_version = deployed::note_version(&cx.project, client.target(), module, own, theirs)?;
    match &lag {
        Some(Lag::Either(proof) | Lag::NotDeployed(proof)) => {
            deployed::note_stale(&cx.project, client.target(), module, proof)?
        }
        _ if is_new_version && is_manifest_last && version.keeps_manifests() => {
            deployed::note_seen(&cx.project, client.target(), &[(module, Seen::Running)])?
        }
        _ => {}
    }
    Ok(lag)
}

/// After an upgrade, `ir.model.fields` has the fields of the Python that the server runs.
fn other_field(client: &Client, source: &addons::Module) -> Result<Option<String>> {
    let mut declared = BTreeMap::new();
    for definition in source
        .definitions
        .iter()
        .filter(|definition| !definition.class.is_conditional)
    {
        declared.extend(
            definition.class.fields.iter().filter_map(|(name, field)| {
                Some(((definition.model.as_str(), &**name), field.kind?))
            }),
        );
    }
    if declared.is_empty() {
        return Ok(None);
    }
    let (models, names): (Vec<_>, Vec<_>) = declared.keys().copied().unzip();
    let rows: Vec<Value> = client.fetch(&Call::search_read(
        "ir.model.fields",
        json!([["model", "in", models], ["name", "in", names]]),
        &["model", "name", "ttype", "modules"],
    ))?;
    Ok(declared.iter().find_map(|((model, name), kind)| {
        match rows
            .iter()
            .find(|row| row["model"] == *model && row["name"] == *name)
        {
            None => Some(format!("{model} has no field {name} there")),
            // Another module may give the field another type.
            Some(row) if row["ttype"] != *kind && row["modules"] == source.name => {
                Some(format!("{name} of {model} is no {kind} field there"))
            }
            Some(_) => None,
        }
    }))
}

/// Odoo 19 publishes the public methods of the Python that it runs.
fn other_signature(client: &Client, source: &addons::Module) -> Option<String> {
    let is_plain = |name: &str, method: &addons::python::Function| {
        !name.starts_with('_')
            && method
                .decorators
                .iter()
                .all(|decorator| &*decorator.name == "model")
    };
    let concrete = source.definitions.iter().filter(|definition| {
        definition.kind != Some(addons::ModelKind::Abstract) && !definition.class.is_conditional
    });
    concrete
        .filter(|definition| {
            definition
                .class
                .methods
                .iter()
                .any(|(name, method)| is_plain(name, method))
        })
        .find_map(|definition| {
            let described = client.describe(&definition.model).ok()?;
            let (methods, model) = (described["methods"].as_object()?, &definition.model);
            definition
                .class
                .methods
                .iter()
                .filter(|(name, method)| is_plain(name, method))
                .find_map(|(name, method)| match methods.get(&**name) {
                    // An override of a private method is not published.
                    None => (!definition.class.source_of(method).contains("super("))
                        .then(|| format!("{model} has no method {name} there")),
                    Some(theirs) => {
                        let is_only_ours = theirs["module"] == source.name
                            && source
                                .definitions
                                .iter()
                                .filter(|other| other.class.methods.contains_key(name))
                                .count()
                                == 1;
                        let count = theirs["parameters"]
                            .as_object()?
                            .values()
                            .filter(|parameter| parameter["kind"].is_null())
                            .count();
                        (is_only_ours && method.takes != usize::MAX && method.takes != count + 1)
                            .then(|| format!("{name} of {model} takes other arguments there"))
                    }
                })
        })
}
