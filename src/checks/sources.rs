//! Where a check finds a module's dependencies, and which version of Odoo it is for.

use std::path::{Path, PathBuf};

use super::{Finding, install};
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::odoo::Client;
use crate::odoo::changes::{NEWEST, OLDEST};
use crate::project::Project;
use crate::source::manifest::Manifest;
use crate::source::python::Depth;
use crate::source::{self, Instance, Library, MANIFEST, Place};
use crate::store::files::slashed;
use crate::text;

/// What is assumed when nothing names a version.
const CURRENT: u32 = 19;

#[derive(Default)]
pub struct Validation {
    pub findings: Vec<Finding>,
    pub modules: usize,
    pub version: u32,
    /// What the check went by, and what it could not use.
    pub basis: Vec<String>,
}

pub struct Request<'a> {
    /// A module, or a folder of modules.
    pub dir: &'a Path,
    pub version: Option<u32>,
    pub spec_version: Option<u32>,
}

pub fn parse_version(typed: &str) -> Result<u32> {
    match text::regex!(r"(?i)^\s*(?:odoo\s*|v|saas[~-])?(\d\d)(?:\.\d+)*(?:[+-]\w+|e)?\s*$")
        .captures(typed)
        .and_then(|found| found[1].parse().ok())
    {
        Some(version @ OLDEST..=NEWEST) => Ok(version),
        _ => refuse!(
            "odoo_version is {}. Give a version from {OLDEST} to {NEWEST}, such as \"19.0\", or leave it out.",
            text::quote(typed, 40)
        ),
    }
}

/// The addons folders of the configured source, and what is wrong with the settings.
pub fn configured(project: &Project, basis: &mut Vec<String>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for (key, typed) in [
        ("communityRepoPath", &project.config.community_repo_path),
        ("enterpriseRepoPath", &project.config.enterprise_repo_path),
    ] {
        let found = if typed.trim().is_empty() {
            continue;
        } else {
            Library::folders_of(&project.environment.expand(&project.root, typed))
        };
        let has_modules = |folder: &PathBuf| {
            std::fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .any(|entry| source::is_module(&entry.path()))
        };
        if !found.iter().any(has_modules) {
            basis.push(format!(
                "{key} is {}, which holds no addons. Set it to a checkout of Odoo, or to its package folder.",
                text::quote(typed, 200)
            ));
        }
        folders.extend(found);
    }
    folders
}

/// Where modules are looked for.
struct Places {
    /// Modules of the project.
    own: Vec<PathBuf>,
    /// Addons folders.
    searched: Vec<PathBuf>,
    /// Those of them that are configured.
    source_folders: Vec<PathBuf>,
}

impl Places {
    fn around(project: &Project, dir: &Path, targets: &[PathBuf], basis: &mut Vec<String>) -> Self {
        // A module's neighbours come before the rest of the project, which may hold another copy.
        let (beside, source_folders) = (
            dir.parent().filter(|_| source::is_module(dir)),
            configured(project, basis),
        );
        let is_elsewhere = |module: &PathBuf| {
            source_folders
                .iter()
                .any(|folder| module.parent() == Some(folder))
        };
        let is_shadowed = |module: &PathBuf| {
            beside.is_some_and(|folder| {
                source::is_module(&folder.join(module.file_name().unwrap_or_default()))
                    && module.parent() != Some(folder)
            })
        };
        let others = source::modules_under(&project.root).map(|folder| project.root.join(folder));
        let own = targets
            .iter()
            .cloned()
            .chain(others.filter(|module| !is_elsewhere(module) && !is_shadowed(module)))
            .collect();
        Self {
            own,
            searched: beside
                .map(Path::to_owned)
                .into_iter()
                .chain(source_folders.clone())
                .collect(),
            source_folders,
        }
    }
}

/// Reads one module, with no instance. The library has the source of others, where that is at hand.
pub fn with_module<T>(
    cx: &Context,
    dir: &Path,
    read: impl FnOnce(&Library, &source::Module) -> T,
) -> Result<T> {
    let (Places { own, searched, .. }, cache) = (
        Places::around(&cx.project, dir, &[dir.to_owned()], &mut Vec::new()),
        cx.sources(),
    );
    let series = source::on_workers(|| Manifest::read(&cache.reader(), dir)?.series());
    let (library, name) = (
        Library::new(cache, series.unwrap_or(CURRENT), &own, searched, None),
        source::name_of(dir, ""),
    );
    match source::on_workers(|| library.load(&name, Depth::Outline)) {
        Some(module) => Ok(read(&library, module)),
        None => refuse!(
            "{} cannot be read as a module. Give a folder with a {MANIFEST}, and a name of letters, digits and _.",
            dir.display()
        ),
    }
}

pub fn validate(cx: &Context, request: &Request) -> Result<Validation> {
    let (project, dir, mut basis) = (&cx.project, request.dir, Vec::new());
    let folders: Vec<_> = source::modules_under(dir).collect();
    if folders.is_empty() {
        let (message, hint) = match dir.is_dir() {
            true => (
                format!("There is no {MANIFEST} in this folder or below it."),
                "Give the module's own folder, or add the manifest.",
            ),
            false => (
                "module_dir is not a folder.".to_owned(),
                "Give the module's folder, from the project's root.",
            ),
        };
        return Ok(Validation {
            findings: vec![Finding::new(
                install::NO_MANIFEST,
                MANIFEST,
                0,
                message,
                hint,
            )],
            ..Validation::default()
        });
    }
    let targets: Vec<PathBuf> = folders
        .iter()
        .map(|folder| dir.join(folder).components().collect())
        .collect();
    let Places {
        mut own,
        mut searched,
        source_folders,
    } = Places::around(project, dir, &targets, &mut basis);

    let (client, cache, cancel) = (cx.client().ok(), cx.sources(), cx.cancel());
    let probe = Library::new(cache, CURRENT, &own, searched.clone(), None);
    let name_of = |module: &PathBuf| {
        module
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let of_source = probe
        .folder_of("base")
        .and_then(|base| Library::core_around(&base))
        .map(|(_, version)| version);
    let of_manifest = || {
        if let Place::Source(_, manifest) = probe.place(&name_of(&targets[0])) {
            manifest.series()
        } else {
            None
        }
    };
    let (version, whence) = (request.version.map(|version| (version, "odoo_version")))
        .or(of_source.map(|version| (version, "the source")))
        .or_else(|| {
            Some((
                client.as_ref().map(Client::version)?.ok()?.major,
                "the instance",
            ))
        })
        .or(request.spec_version.map(|version| (version, "the spec")))
        .or_else(|| {
            Some((
                source::on_workers(of_manifest)
                    .filter(|series| (OLDEST..=NEWEST).contains(series))?,
                "the manifest",
            ))
        })
        .unwrap_or((CURRENT, "the default; set odoo_version for another"));
    if let Some(other) = of_source.filter(|other| *other != version) {
        basis.push(format!(
            "The source at hand is Odoo {other}, so it was not used."
        ));
        let base = probe
            .folder_of("base")
            .and_then(|base| Some(base.parent()?.to_owned()));
        searched.retain(|folder| !source_folders.contains(folder) && Some(folder) != base.as_ref());
        own.retain(|module| targets.contains(module) || module.parent() != base.as_deref());
    }
    let instance = client.as_ref().map(|client| Instance::new(client, version));
    let library = Library::new(cache, version, &own, searched, instance.as_ref());

    // Of two modules with one name only one can be on a server.
    let (targets, twins): (Vec<_>, Vec<_>) = targets
        .iter()
        .zip(&folders)
        .partition(|(module, _)| library.folder_of(&name_of(module)).as_ref() == Some(module));
    let names: Vec<_> = targets.iter().map(|(module, _)| name_of(module)).collect();
    let is_odoos = |folder: &Path| {
        source_folders.iter().any(|source| source == folder) || library.is_odoos(folder)
    };
    let results = source::on_workers(|| {
        install::check(
            &library,
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
            &|module| !module.parent().is_some_and(is_odoos),
            cancel,
        )
    });
    cancel.check()?;
    let placed = results
        .into_iter()
        .zip(&targets)
        .flat_map(|(found, (_, folder))| {
            found
                .into_iter()
                .map(|finding| finding.under(&slashed(folder)))
        });
    let twin = |(_, folder): &(_, &PathBuf)| {
        Finding::new(
            super::NOT_READ,
            MANIFEST,
            1,
            "This module was not checked: another here has its name.",
            "Check it by itself.",
        )
        .under(&slashed(folder))
    };
    let mut findings: Vec<_> = placed.chain(twins.iter().map(twin)).collect();
    findings.sort();
    findings.dedup();

    let used = [
        library.core().map(|_| "Odoo's source"),
        instance
            .as_ref()
            .filter(|instance| instance.was_read())
            .map(|_| "the instance"),
    ];
    let used: Vec<_> = std::iter::once("the project")
        .chain(used.into_iter().flatten())
        .collect();
    basis.insert(
        0,
        format!(
            "Odoo {version}, from {whence}. Dependencies from {}.",
            used.join(", ")
        ),
    );
    basis.extend(
        instance
            .iter()
            .flat_map(Instance::problems)
            .map(|problem| format!("The instance could not answer. {problem}")),
    );
    drop((library, probe));
    cache.trim();
    Ok(Validation {
        findings,
        modules: folders.len(),
        version,
        basis,
    })
}
