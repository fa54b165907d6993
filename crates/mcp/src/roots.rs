//! Which folder is the project.

use std::path::{Path, PathBuf};

use rmcp::model::{InputRequest, ListRootsRequest, ListRootsResult};
use sdd_base::{Refusal, disk, locked, refuse};
use sdd_workflow::Environment;
use url::Url;

use crate::link::{Link, NoAnswer};
use crate::session::Session;

const NAME_IT: &str = "Ask the person to start the server as: odoo-sdd mcp --project FOLDER";

/// The project of a client that has no roots.
pub fn default_project(session: &Session) -> PathBuf {
    if let Some(project) = &session.options.project {
        return project.clone();
    }
    session.plugin.project_around(&session.environment.cwd)
}

/// The project of a client that has roots. It asks for them unless they are known.
pub fn project_of_client(session: &Session, link: &Link) -> Result<PathBuf, Refusal> {
    if let Some(known) = locked(&session.root).clone() {
        return Ok(known);
    }
    let request = InputRequest::ListRoots(ListRootsRequest::default());
    let listed = link.ask(request, Link::PATIENCE).and_then(|answer| {
        serde_json::from_value(answer).map_err(|error| NoAnswer::Failed(error.to_string()))
    });
    match listed {
        Ok(listed) => Ok(choose(session, &listed)),
        Err(why) => refuse!("The client did not say which folder is open: {why}. {NAME_IT}"),
    }
}

/// Among several roots, it is the one in which the client has started the server, or else the first.
pub fn choose(session: &Session, listed: &ListRootsResult) -> PathBuf {
    let as_folder = |uri: &str| Url::parse(uri).ok()?.to_file_path().ok();
    let roots = listed.roots.iter();
    let folders: Vec<_> = roots.filter_map(|root| as_folder(&root.uri)).collect();
    let cwd = disk::resolve(&session.environment.cwd);
    let around_cwd = folders
        .iter()
        .filter(|folder| cwd.starts_with(disk::resolve(folder)))
        .max_by_key(|folder| folder.components().count());
    let project = match around_cwd.or(folders.first()) {
        Some(folder) => session.plugin.project_around(folder),
        None => default_project(session),
    };
    *locked(&session.root) = Some(project.clone());
    project
}

/// Some clients start a server in the home folder, and a checkpoint would then copy all of it.
pub fn require_project(folder: &Path, environment: &Environment) -> Result<(), Refusal> {
    let home = disk::resolve(&environment.home);
    if home.starts_with(disk::resolve(folder)) {
        refuse!(
            "The server does not know the project: it runs in {}, which holds all of the person's \
             files. {NAME_IT}",
            folder.display()
        );
    }
    Ok(())
}
