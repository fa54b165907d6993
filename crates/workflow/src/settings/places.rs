//! The rules for settings that name a folder or a program, as one project sees them.

use std::path::Path;

use odoo_source::addons::Library;
use odoo_source::checks::surroundings::holds_modules;

use super::problem::{Problem, Weight, quoted};
use crate::phrase::{Phrase, say};
use crate::project::config::SpecsMode;
use crate::project::{Project, specs};

/// The keys that together say where the specs are.
pub const SPECS_KEYS: [&str; 3] = ["specsMode", "specsDir", "specsRoot"];

/// The keys whose values these rules look at.
pub fn has_rule(key: &str) -> bool {
    let others = [
        "communityRepoPath",
        "enterpriseRepoPath",
        "browserPath",
        "projectRoot",
    ];
    SPECS_KEYS.contains(&key) || others.contains(&key)
}

pub fn problems(project: &Project) -> Vec<Problem> {
    let config = &project.config;
    let environment = &project.environment;
    let mut problems = Vec::from_iter(check_specs_folder(project));
    let mut check = |key, typed: &str, base, rule: fn(&Path, Phrase) -> Option<Phrase>| {
        if !typed.is_empty()
            && let Some(words) = rule(&environment.expand(base, typed), quoted(typed))
        {
            problems.push(Problem::new(key, Weight::Mistake, words));
        }
    };
    let root = &project.root;
    let community = &config.community_repo_path;
    let enterprise = &config.enterprise_repo_path;
    check("communityRepoPath", community, root, check_source);
    check("enterpriseRepoPath", enterprise, root, check_source);
    check(
        "browserPath",
        config.browser_path.trim(),
        root,
        check_program,
    );
    check(
        "projectRoot",
        &config.project_root,
        &environment.cwd,
        check_folder,
    );
    problems
}

fn check_folder(place: &Path, path: Phrase) -> Option<Phrase> {
    (!place.is_dir()).then(|| say!("settings.no_folder", path))
}

fn check_source(place: &Path, path: Phrase) -> Option<Phrase> {
    if !place.is_dir() {
        return check_folder(place, path);
    }
    let folders = Library::folders_of(place);
    let has_modules = folders.iter().any(|folder| holds_modules(folder));
    (!has_modules).then(|| say!("settings.no_addons", path))
}

fn check_program(place: &Path, path: Phrase) -> Option<Phrase> {
    (!place.is_file()).then(|| say!("settings.no_program", path))
}

fn check_specs_folder(project: &Project) -> Option<Problem> {
    let base = specs::base(project);
    let (key, shown) = match project.config.specs_mode {
        SpecsMode::Project => ("specsDir", project.config.specs_dir.clone()),
        SpecsMode::Central => ("specsRoot", base.display().to_string()),
    };
    let path = quoted(&shown);
    let words = match specs::unfit(project, &base) {
        Some(specs::Unfit::HoldsProject) => say!("settings.specs_hold_project", path),
        Some(specs::Unfit::BehindLink) => say!("settings.specs_behind_link", path),
        Some(specs::Unfit::Reserved) => say!("settings.specs_reserved", path),
        None if specs::holds_source(&base) => say!("settings.specs_hold_source", path),
        None => {
            let why = try_writing(project, &base).err()?.kind().to_string();
            say!("settings.specs_not_writable", path, why)
        }
    };
    Some(Problem::new(key, Weight::Fatal, words))
}

/// Fails if the folder could not be made, or takes no file. The trial's file has no name, so nothing
/// is left of it.
fn try_writing(project: &Project, folder: &Path) -> std::io::Result<()> {
    for place in folder.ancestors() {
        if !place.try_exists()? {
            continue;
        }
        if !place.is_dir() {
            return Err(std::io::ErrorKind::NotADirectory.into());
        }
        if !project.caller.read_only {
            tempfile::tempfile_in(place)?;
        }
        break;
    }
    Ok(())
}
