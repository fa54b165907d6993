//! The project's own modules among those that a call names.

use std::collections::BTreeSet;

use odoo_client::{Client, Exception, traceback};
use odoo_source::addons::{
    Library, {self},
};
use odoo_source::checks::{Finding, install};
use sdd_base::disk::slashed;
use sdd_base::text::regex;

use crate::checkpoint::Tree;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::{Position, Spec, change};
use crate::project::Project;
use crate::sources;

/// These modules, which become the spec's own, followed by those in the project on which they depend.
pub fn adopt(cx: &Context, dirs: &[String]) -> Result<Vec<change::Module>> {
    if let Some(id) = Position::of(&cx.project).writing_spec() {
        Spec::update(&cx.project, id, |spec| {
            spec.state.modules.extend(dirs.iter().cloned());
            Ok(())
        })?;
    }
    let base = base(&cx.project)?;
    dirs.iter()
        .chain(&dependencies(cx, dirs))
        .map(|dir| change::Module::read(&cx.project, dir, &base, cx.cancel()))
        .collect()
}

/// The files before this work began.
fn base(project: &Project) -> Result<Tree> {
    let position = Position::of(project);
    Ok(match position.writing_spec() {
        Some(id) => change::base_tree(project, &Spec::load(project, id)?),
        None => position
            .checkpoint(project)
            .and_then(|checkpoint| checkpoint.tree(project).ok())
            .unwrap_or_default(),
    })
}

/// What Odoo would refuse in these modules.
pub fn refusals(cx: &Context, client: &Client, own: &[change::Module]) -> Result<Vec<Finding>> {
    let (version, mut refusals) = (Some(client.version()?.major), Vec::new());
    for module in own {
        let request = sources::Request {
            dir: &cx.project.root.join(&module.dir),
            version,
            spec_version: None,
        };
        refusals.extend(
            sources::validate(cx, &request)?
                .findings
                .into_iter()
                .filter(install::is_refusal)
                .map(|finding| finding.under(&module.dir)),
        );
    }
    Ok(refusals)
}

/// The folders of the project's other modules on which those in `own` depend.
fn dependencies(cx: &Context, own: &[String]) -> Vec<String> {
    let root = &cx.project.root;
    let own: Vec<_> = own.iter().map(|dir| addons::name_of(root, dir)).collect();
    let dirs: Vec<_> = addons::modules_under(root)
        .map(|folder| root.join(folder))
        .collect();
    let library = Library::new(cx.sources(), 0, &dirs, Vec::new(), None);
    let names: BTreeSet<_> = addons::on_workers(|| library.closure(own.iter().map(String::as_str)));
    // A checkout of Odoo inside the project is not what the agent edits.
    let is_edited =
        |dir: &std::path::PathBuf| !dir.parent().is_some_and(|addons| library.is_odoos(addons));
    let others = names
        .into_iter()
        .filter(|name| own.iter().all(|own| own != name))
        .filter_map(|name| library.folder_of(name));
    others
        .filter(is_edited)
        .map(|dir| slashed(dir.strip_prefix(root).unwrap_or(&dir)))
        .collect()
}

/// The text with the project's path for each of the server's paths that is a file of these modules.
pub fn localize(cx: &Context, text: &str, modules: &[change::Module]) -> String {
    let in_project = |path: &str| {
        let path = format!("/{}", path.replace('\\', "/"));
        let mut candidates = modules.iter().flat_map(|module| {
            let marker = format!("/{}/", module.name);
            let starts: Vec<_> = path
                .char_indices()
                .map(|(at, _)| at)
                .filter(|at| path[*at..].starts_with(&marker))
                .collect();
            starts
                .into_iter()
                .map(|at| addons::path_in(&module.dir, &path[at + marker.len()..]))
                .collect::<Vec<_>>()
        });
        candidates.find(|file| cx.project.root.join(file).is_file())
    };
    let paths = regex!(r#"(?<quoted>"[^"\n]+\.(py|xml|csv)")|(\w:)?[\w./\\~@+-]+\.(py|xml|csv)\b"#);
    let replace = |found: &regex::Captures| match (
        in_project(found[0].trim_matches('"')),
        found.name("quoted"),
    ) {
        (Some(file), Some(_)) => format!("\"{file}\""),
        (file, _) => file.unwrap_or_else(|| found[0].to_owned()),
    };
    paths.replace_all(text, replace).into_owned()
}

/// The cause first, with the project's paths.
pub fn explain(
    cx: &Context,
    exception: &Exception,
    names: &[String],
    modules: &[change::Module],
) -> String {
    let names: Vec<_> = names
        .iter()
        .cloned()
        .chain(modules.iter().map(|module| module.name.clone()))
        .collect();
    format!(
        "SERVER ERROR: {}",
        localize(
            cx,
            &cx.redactor.known(&traceback::explain(exception, &names)),
            modules
        )
    )
}
