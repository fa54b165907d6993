//! The project's own modules among those that a call names.

use std::collections::BTreeSet;

use odoo_client::{Client, Exception, Stage, Target, traceback};
use odoo_source::addons::{self, Library};
use odoo_source::checks::{Finding, install};
use regex::Captures;
use sdd_base::disk::slashed;
use sdd_base::refuse;
use sdd_base::text::regex;

use super::folders::Folders;
use crate::checkpoint::{Tree, loaded};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::{change, deployed};
use crate::pipeline::spec::ownership;
use crate::pipeline::{Position, Spec};
use crate::project::Project;
use crate::sources;

/// The project's modules that a call names, and those in the project on which they depend.
pub struct OwnModules {
    /// The named ones come first.
    all: Vec<change::Module>,
    named_count: usize,
}

impl OwnModules {
    /// `dirs` are the folders of the named modules, from the project's root.
    pub fn read(cx: &Context, dirs: &[String]) -> Result<Self> {
        let base = base_tree(&cx.project)?;
        let folders = Folders::of(&cx.project)?;
        let mut all = Vec::new();
        for dir in dirs.iter().chain(&dependency_dirs(cx, &folders, dirs)) {
            all.push(change::Module::read(&cx.project, dir, &base, cx.cancel())?);
        }
        Ok(Self {
            all,
            named_count: dirs.len(),
        })
    }

    /// A name that no module of the project has is passed over.
    pub fn with_names<'n>(
        cx: &Context,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Result<Self> {
        let folders = Folders::of(&cx.project)?;
        let dirs = names.into_iter().filter_map(|name| folders.chosen(name));
        Self::read(cx, &dirs.cloned().collect::<Vec<_>>())
    }

    pub fn all(&self) -> &[change::Module] {
        &self.all
    }

    pub fn named(&self) -> &[change::Module] {
        &self.all[..self.named_count]
    }

    pub fn dependencies(&self) -> &[change::Module] {
        &self.all[self.named_count..]
    }
}

/// Makes the modules in these folders the spec's own, if a spec is in a writing phase.
pub fn add_to_spec(project: &Project, dirs: &[String]) -> Result<()> {
    if let Some(id) = Position::of(project).writing_spec() {
        Spec::update(project, id, |spec| {
            spec.state.modules.extend(dirs.iter().cloned());
            Ok(())
        })?;
        ownership::claim(project, id, dirs)?;
    }
    Ok(())
}

/// For after a question about these modules.
pub fn require_unchanged(cx: &Context, modules: &[change::Module]) -> Result<()> {
    if !modules.iter().all(|module| is_unchanged(cx, module)) {
        refuse!(
            "The module's files changed while the person was deciding, so the approval is void. \
             Call again."
        );
    }
    Ok(())
}

fn is_unchanged(cx: &Context, module: &change::Module) -> bool {
    let read_again = change::Module::read(&cx.project, &module.dir, &Tree::default(), cx.cancel());
    read_again.is_ok_and(|current| current.now == module.now)
}

/// Notes that the target has loaded these modules, and keeps their files as it has loaded them.
pub fn note_installed(cx: &Context, target: &Target, modules: &[&change::Module]) -> Result<()> {
    deployed::note_installed(&cx.project, target, modules)?;
    if target.stage() != Stage::Production {
        let dirs: Vec<_> = modules.iter().map(|module| module.dir.clone()).collect();
        // A module that no checkpoint can hold has been installed all the same.
        let _ = loaded::keep(&cx.project, target, &dirs, cx.cancel());
    }
    Ok(())
}

/// The files before this work began.
fn base_tree(project: &Project) -> Result<Tree> {
    let position = Position::of(project);
    if let Some(id) = position.writing_spec() {
        return Ok(change::base_tree(project, &Spec::load(project, id)?));
    }
    let Some(checkpoint) = position.checkpoint(project) else {
        return Ok(Tree::default());
    };
    Ok(checkpoint.tree(project).unwrap_or_default())
}

/// The folders of the project's other modules on which those in `dirs` depend.
fn dependency_dirs(cx: &Context, folders: &Folders, dirs: &[String]) -> Vec<String> {
    let root = &cx.project.root;
    let names: Vec<_> = dirs.iter().map(|dir| addons::name_of(root, dir)).collect();
    let chosen = dirs.iter().chain(folders.all_chosen());
    let in_project: Vec<_> = chosen.map(|dir| root.join(dir)).collect();
    let library = Library::new(cx.sources(), 0, &in_project, Vec::new(), None);
    let needed: BTreeSet<_> =
        addons::on_workers(|| library.closure(names.iter().map(String::as_str)));
    let mut dependencies = Vec::new();
    for name in needed {
        if names.iter().any(|named| named == name) {
            continue;
        }
        let Some(dir) = library.folder_of(name) else {
            continue;
        };
        // A checkout of Odoo inside the project is not what the agent edits.
        if !dir.parent().is_some_and(|addons| library.is_odoos(addons)) {
            dependencies.push(slashed(dir.strip_prefix(root).unwrap_or(&dir)));
        }
    }
    dependencies
}

/// Every module of the project, by name and folder alone. Their files are not read.
pub fn locate_all(project: &Project) -> Vec<change::Module> {
    let dirs = addons::modules_under(&project.root).map(|folder| slashed(&folder));
    dirs.map(|dir| change::Module {
        name: addons::name_of(&project.root, &dir),
        dir,
        now: None,
        before: None,
    })
    .collect()
}

pub fn names_of<'m>(modules: impl IntoIterator<Item = &'m change::Module>) -> Vec<String> {
    modules
        .into_iter()
        .map(|module| module.name.clone())
        .collect()
}

/// Those of `modules` that have one of these names.
pub fn with_names<'m>(modules: &'m [change::Module], names: &[String]) -> Vec<&'m change::Module> {
    modules
        .iter()
        .filter(|module| names.contains(&module.name))
        .collect()
}

/// What Odoo would refuse in these modules.
pub fn refusals(cx: &Context, client: &Client, own: &[change::Module]) -> Result<Vec<Finding>> {
    let version = client.version()?.major;
    let mut refusals = Vec::new();
    for module in own {
        let request = sources::Request {
            dir: &cx.project.root.join(&module.dir),
            version: Some(version),
            spec_version: None,
        };
        let findings = sources::validate(cx, &request)?.findings;
        for finding in findings.into_iter().filter(install::is_refusal) {
            refusals.push(finding.under(&module.dir));
        }
    }
    Ok(refusals)
}

/// The text, with the project's path for each of the server's paths that leads into these modules.
pub fn with_project_paths(cx: &Context, text: &str, modules: &[change::Module]) -> String {
    let paths = regex!(r#"(?<quoted>"[^"\n]+\.(py|xml|csv)")|(\w:)?[\w./\\~@+-]+\.(py|xml|csv)\b"#);
    let replaced = paths.replace_all(text, |found: &Captures| {
        let server_path = found[0].trim_matches('"');
        match project_file(&cx.project, server_path, modules) {
            Some(file) if found.name("quoted").is_some() => format!("\"{file}\""),
            Some(file) => file,
            None => found[0].to_owned(),
        }
    });
    replaced.into_owned()
}

/// A module's name may be in a path more than once, so each place is tried until one gives a file.
fn project_file(
    project: &Project,
    server_path: &str,
    modules: &[change::Module],
) -> Option<String> {
    let path = format!("/{}", server_path.replace('\\', "/"));
    for module in modules {
        let folder = format!("/{}/", module.name);
        for (at, _) in path.match_indices('/') {
            let Some(in_module) = path[at..].strip_prefix(&folder) else {
                continue;
            };
            let file = addons::path_in(&module.dir, in_module);
            if project.root.join(&file).is_file() {
                return Some(file);
            }
        }
    }
    None
}

/// An exception for the model: the cause first, with the project's paths. Its place is looked for
/// in the modules that have these `names`, and in the project's `modules`.
pub fn explain(
    cx: &Context,
    exception: &Exception,
    names: &[String],
    modules: &[change::Module],
) -> String {
    let mut all_names = names.to_vec();
    all_names.extend(names_of(modules));
    let explanation = traceback::explain(exception, &all_names);
    let redacted = cx.redactor.known(&explanation);
    // web/cards/InstallFailure.jsx reads this text.
    format!(
        "SERVER ERROR: {}",
        with_project_paths(cx, &redacted, modules)
    )
}
