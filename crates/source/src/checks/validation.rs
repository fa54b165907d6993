//! One run of the install checks: it chooses the version of Odoo, and says what it went by.

use std::path::{Path, PathBuf};

use odoo_facts::changes::{CURRENT, NEWEST, OLDEST};
use sdd_base::disk::slashed;
use sdd_base::{Cancel, Refusal};

use super::surroundings::{SearchPath, Surroundings};
use super::{Finding, NOT_READ, install};
use crate::addons::{
    Instance, Library, LiveOdoo, MANIFEST, Place, {self},
};

/// Which modules to check, and what is known of their version.
pub struct Request<'a> {
    /// The paths of the findings start here.
    pub dir: &'a Path,
    /// The modules' folders, from `dir`. There is at least one. An empty path is `dir` itself.
    /// With an empty `dir` they may be absolute.
    pub modules: &'a [PathBuf],
    /// A folder whose modules come before all others as dependencies.
    pub neighbours: Option<&'a Path>,
    pub version: Option<u32>,
    pub spec_version: Option<u32>,
    /// Asked for the dependencies that have no source.
    pub server: Option<&'a dyn LiveOdoo>,
}

/// What named the version, in the order in which they are asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionOrigin {
    Request,
    Source,
    Instance,
    Spec,
    Manifest,
    Default,
}

/// The findings, and what they rest on. A reader needs both to know how much silence is worth.
pub struct Validation {
    /// Sorted, the worst first.
    pub findings: Vec<Finding>,
    pub version: u32,
    pub version_origin: VersionOrigin,
    /// The version of Odoo's source, if that was left out because it is another one.
    pub other_source: Option<u32>,
    pub used_source: bool,
    pub used_instance: bool,
    /// Why the instance left questions unanswered.
    pub instance_problems: Vec<String>,
}

/// A module under check.
struct Target<'a> {
    /// From the request's `dir`.
    folder: &'a Path,
    dir: &'a Path,
    name: String,
}

pub fn validate(
    surroundings: &Surroundings,
    request: &Request,
    cancel: &Cancel,
) -> Result<Validation, Refusal> {
    let cache = surroundings.cache;
    // Collecting the components drops the `/` that an empty path leaves at the end.
    let dir_of = |folder| request.dir.join(folder).components().collect();
    let dirs: Vec<PathBuf> = request.modules.iter().map(dir_of).collect();
    let targets: Vec<_> = request.modules.iter().zip(&dirs).map(Target::new).collect();
    let mut path = surroundings.search_path(&dirs, request.neighbours);

    let probe = Library::new(cache, CURRENT, &path.own, path.searched.clone(), None);
    let base = probe.folder_of("base");
    let core = base.as_deref().and_then(Library::core_around);
    let source_version = core.map(|core| core.version);
    let (version, version_origin) = choose_version(request, source_version, &probe, &targets);
    let other_source = source_version.filter(|other| *other != version);
    if other_source.is_some() {
        let core_addons = base.as_deref().and_then(Path::parent);
        leave_out_odoo(&mut path, surroundings, core_addons, &dirs);
    }

    let instance = request.server.map(|server| Instance::new(server, version));
    let library = Library::new(cache, version, &path.own, path.searched, instance.as_ref());
    let findings = check(&library, surroundings, targets, cancel);
    cancel.check()?;
    Ok(Validation {
        findings,
        version,
        version_origin,
        other_source,
        used_source: library.core().is_some(),
        used_instance: instance.as_ref().is_some_and(Instance::was_read),
        instance_problems: instance.iter().flat_map(Instance::problems).collect(),
    })
}

impl<'a> Target<'a> {
    fn new((folder, dir): (&'a PathBuf, &'a PathBuf)) -> Self {
        let name = addons::name_of(dir, "");
        Self { folder, dir, name }
    }
}

fn choose_version(
    request: &Request,
    source_version: Option<u32>,
    probe: &Library,
    targets: &[Target],
) -> (u32, VersionOrigin) {
    if let Some(version) = request.version {
        return (version, VersionOrigin::Request);
    }
    if let Some(version) = source_version {
        return (version, VersionOrigin::Source);
    }
    if let Some(Ok(version)) = request.server.map(LiveOdoo::version) {
        return (version.major, VersionOrigin::Instance);
    }
    if let Some(version) = request.spec_version {
        return (version, VersionOrigin::Spec);
    }
    let series_of = |target: &Target| match probe.place(&target.name) {
        Place::Source(_, manifest) => manifest.series(),
        _ => None,
    };
    let is_known = |series: &u32| (OLDEST..=NEWEST).contains(series);
    match addons::on_workers(|| targets.iter().filter_map(series_of).find(is_known)) {
        Some(version) => (version, VersionOrigin::Manifest),
        None => (CURRENT, VersionOrigin::Default),
    }
}

/// Takes Odoo's own modules off the path, but for those under check. `core_addons` holds `base`.
fn leave_out_odoo(
    path: &mut SearchPath,
    surroundings: &Surroundings,
    core_addons: Option<&Path>,
    checked: &[PathBuf],
) {
    let is_odoos =
        |folder: &Path| surroundings.is_odoo_folder(folder) || Some(folder) == core_addons;
    path.searched.retain(|folder| !is_odoos(folder));
    path.own
        .retain(|module| checked.contains(module) || module.parent() != core_addons);
}

fn check(
    library: &Library,
    surroundings: &Surroundings,
    targets: Vec<Target>,
    cancel: &Cancel,
) -> Vec<Finding> {
    // Of two modules with one name only one can be on a server.
    let is_found = |target: &Target| library.folder_of(&target.name).as_deref() == Some(target.dir);
    let (targets, namesakes): (Vec<_>, Vec<_>) = targets.into_iter().partition(is_found);

    let names: Vec<_> = targets.iter().map(|target| target.name.as_str()).collect();
    let is_odoos = |folder: &Path| surroundings.is_odoo_folder(folder) || library.is_odoos(folder);
    let is_unproven = |module: &Path| !module.parent().is_some_and(is_odoos);
    let results = addons::on_workers(|| install::check(library, &names, &is_unproven, cancel));

    let mut findings = Vec::new();
    for (target, found) in targets.iter().zip(results) {
        let folder = slashed(target.folder);
        findings.extend(found.into_iter().map(|finding| finding.under(&folder)));
    }
    for namesake in namesakes {
        let message = "This module was not checked: another here has its name.";
        let finding = Finding::new(NOT_READ, MANIFEST, 1, message, "Check it by itself.");
        findings.push(finding.under(&slashed(namesake.folder)));
    }
    findings.sort();
    findings.dedup();
    findings
}
