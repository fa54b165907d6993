//! The source checks as a project runs them: with its settings, and with its granted instance.

use std::path::{Path, PathBuf};

use odoo_client::{Call, Client};
use odoo_facts::Version;
use odoo_facts::changes::{
    CURRENT, NEWEST, OLDEST, {self},
};
use odoo_source::addons::{
    Library, LiveOdoo, MANIFEST, Module, NoAnswer, {self},
};
use odoo_source::checks::surroundings::{Precedence, Surroundings, holds_modules};
use odoo_source::checks::validation::{
    VersionOrigin, {self},
};
use odoo_source::checks::{Finding, install};
use sdd_base::{refuse, text};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::context::Context;
use crate::error::Result;
use crate::project::Project;

/// What the install checks found in a folder.
#[derive(Default)]
pub struct Validation {
    pub findings: Vec<Finding>,
    pub modules: usize,
    pub version: u32,
    /// Sentences on what the check went by, and on what it could not use.
    pub basis: Vec<String>,
}

pub struct Request<'a> {
    /// A module, or a folder of modules.
    pub dir: &'a Path,
    pub version: Option<u32>,
    pub spec_version: Option<u32>,
}

pub fn parse_version(typed: &str) -> Result<u32> {
    let Some(version) = changes::parse_major(typed) else {
        refuse!(
            "odoo_version is {}. Give a version from {OLDEST} to {NEWEST}, such as \
             \"{CURRENT}.0\", or leave it out.",
            text::quote(typed, 40)
        );
    };
    Ok(version)
}

/// The addons folders of the configured source. What is wrong with a setting goes to `problems`.
pub fn configured(project: &Project, problems: &mut Vec<String>) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for (key, typed) in [
        ("communityRepoPath", &project.config.community_repo_path),
        ("enterpriseRepoPath", &project.config.enterprise_repo_path),
    ] {
        if typed.trim().is_empty() {
            continue;
        }
        let found = Library::folders_of(&project.environment.expand(&project.root, typed));
        if !found.iter().any(|folder| holds_modules(folder)) {
            problems.push(format!(
                "{key} is {}, which holds no addons. Set it to a checkout of Odoo, or to its \
                 package folder.",
                text::quote(typed, 200)
            ));
        }
        folders.extend(found);
    }
    folders
}

/// What is wrong with a setting goes to `problems`.
pub fn surroundings<'a>(cx: &'a Context, problems: &mut Vec<String>) -> Surroundings<'a> {
    Surroundings {
        root: &cx.project.root,
        odoo_folders: configured(&cx.project, problems),
        precedence: Precedence::Project,
        cache: cx.sources(),
    }
}

/// See [`Surroundings::with_module`].
pub fn with_module<T>(
    cx: &Context,
    dir: &Path,
    read: impl FnOnce(&Library, &Module) -> T,
) -> Result<T> {
    Ok(surroundings(cx, &mut Vec::new()).with_module(dir, read)?)
}

pub fn validate(cx: &Context, request: &Request) -> Result<Validation> {
    let dir = request.dir;
    let modules: Vec<_> = addons::modules_under(dir).collect();
    if modules.is_empty() {
        return Ok(Validation {
            findings: vec![no_module(dir)],
            ..Validation::default()
        });
    }
    let mut wrong_settings = Vec::new();
    let surroundings = surroundings(cx, &mut wrong_settings);
    // With no grant the check goes by the source alone, and its basis says so.
    let client = cx.client().ok();
    let server = client.as_ref().map(Server);
    let request = validation::Request {
        dir,
        modules: &modules,
        neighbours: dir.parent().filter(|_| addons::is_module(dir)),
        version: request.version,
        spec_version: request.spec_version,
        server: server.as_ref().map(|server| server as &dyn LiveOdoo),
    };
    let checked = validation::validate(&surroundings, &request, cx.cancel())?;
    Ok(Validation {
        basis: basis(&checked, wrong_settings),
        findings: checked.findings,
        modules: modules.len(),
        version: checked.version,
    })
}

fn no_module(dir: &Path) -> Finding {
    if dir.is_dir() {
        let message = format!("There is no {MANIFEST} in this folder or below it.");
        let hint = "Give the module's own folder, or add the manifest.";
        Finding::new(install::NO_MANIFEST, MANIFEST, 0, message, hint)
    } else {
        let message = "module_dir is not a folder.";
        let hint = "Give the module's folder, from the project's root.";
        Finding::new(install::NO_MANIFEST, MANIFEST, 0, message, hint)
    }
}

fn basis(checked: &validation::Validation, wrong_settings: Vec<String>) -> Vec<String> {
    let origin = match checked.version_origin {
        VersionOrigin::Request => "odoo_version",
        VersionOrigin::Source => "the source",
        VersionOrigin::Instance => "the instance",
        VersionOrigin::Spec => "the spec",
        VersionOrigin::Manifest => "the manifest",
        VersionOrigin::Default => "the default; set odoo_version for another",
    };
    let mut used = vec!["the project"];
    if checked.used_source {
        used.push("Odoo's source");
    }
    if checked.used_instance {
        used.push("the instance");
    }
    let version = checked.version;
    let used = used.join(", ");
    let mut lines = vec![format!(
        "Odoo {version}, from {origin}. Dependencies from {used}."
    )];
    lines.extend(wrong_settings);
    if let Some(other) = checked.other_source {
        lines.push(format!(
            "The source at hand is Odoo {other}, so it was not used."
        ));
    }
    for problem in &checked.instance_problems {
        lines.push(format!("The instance could not answer. {problem}"));
    }
    lines
}

/// The granted instance, as the checks read it.
pub struct Server<'a>(pub &'a Client<'a>);

impl Server<'_> {
    fn fetch<T: DeserializeOwned>(&self, mut call: Call) -> Result<T, NoAnswer> {
        call.context.insert("active_test".to_owned(), false.into());
        call.context.insert("lang".to_owned(), "en_US".into());
        Ok(self.0.fetch(&call)?)
    }
}

impl LiveOdoo for Server<'_> {
    fn version(&self) -> Result<Version, NoAnswer> {
        Ok(self.0.version()?)
    }

    fn search_read(
        &self,
        model: &str,
        domain: Value,
        fields: &[&str],
    ) -> Result<Vec<Value>, NoAnswer> {
        self.fetch(Call::search_read(model, domain, fields))
    }

    fn fields_get(&self, model: &str, attributes: &[&str]) -> Result<Value, NoAnswer> {
        self.fetch(Call::new(model, "fields_get").kwarg("attributes", attributes))
    }

    fn default_get(&self, model: &str, fields: &[&str]) -> Result<Value, NoAnswer> {
        self.fetch(Call::new(model, "default_get").arg("fields", fields))
    }
}
