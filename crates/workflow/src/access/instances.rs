//! Named credential files, and which of them a conversation has chosen.

use std::path::{Path, PathBuf};

use sdd_base::{clock, disk, refuse, regex, text};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::project::Project;
use crate::store::files;

pub const DIR: &str = "instances";
/// The name under which `.sdd/.env` is listed.
pub const DEFAULT: &str = "default";
const PROJECT_CHOICE: &str = "instances/active.json";

/// The content of a file that says which instance was chosen. It grants nothing.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Choice {
    name: String,
    #[serde(default)]
    updated_at: String,
}

/// Refuses a name that is not safe as a file name.
pub fn check_name(name: &str) -> Result<()> {
    if !regex!("^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$").is_match(name) || name.contains("..") {
        refuse!(
            "{} is not an instance name. Use 1 to 64 letters, digits, dots, dashes or \
             underscores.",
            text::quote(name, 70)
        );
    }
    Ok(())
}

/// The path of an instance's own file, below `.sdd/`.
pub fn named_file(name: &str) -> String {
    format!("{DIR}/{name}.env")
}

/// Where the instance's file is or would be. The name must have passed [`check_name`].
pub fn path(project: &Project, name: &str) -> PathBuf {
    let named = project.sdd(named_file(name));
    if name == DEFAULT && !named.exists() {
        project.sdd(".env")
    } else {
        named
    }
}

/// The instances that have a file of their own.
pub fn named(project: &Project) -> Vec<String> {
    let names = disk::names_in(&project.sdd(DIR)).unwrap_or_default();
    names
        .iter()
        .filter_map(|file| file.strip_suffix(".env"))
        .filter(|name| check_name(name).is_ok())
        .map(str::to_owned)
        .collect()
}

/// The named instances, and `default` if there is one.
pub fn all(project: &Project) -> Vec<String> {
    let mut names = named(project);
    if !names.iter().any(|name| name == DEFAULT) && path(project, DEFAULT).exists() {
        names.push(DEFAULT.to_owned());
    }
    names
}

fn own_choice_file(project: &Project) -> String {
    format!("{DIR}/active-{}.json", project.conversation_key())
}

/// This conversation's choice. One that cannot be read is still a choice: it gives an empty name,
/// which matches no instance.
pub fn chosen(project: &Project) -> Option<String> {
    let path = project.sdd(own_choice_file(project));
    if !path.exists() {
        return None;
    }
    Some(read_choice(&path).unwrap_or_default())
}

/// The latest choice of any conversation.
pub fn project_default(project: &Project) -> Option<String> {
    read_choice(&project.sdd(PROJECT_CHOICE))
}

fn read_choice(path: &Path) -> Option<String> {
    files::read_hint::<Choice>(path).map(|choice| choice.name)
}

fn write_choice(project: &Project, file: &str, name: &str) -> Result<()> {
    let path = project.sdd_for_writing(file)?;
    let choice = Choice {
        name: name.to_owned(),
        updated_at: clock::now(),
    };
    files::write_json(&path, &choice)
}

/// Makes the instance this conversation's, and nobody else's.
pub fn pin(project: &Project, name: &str) -> Result<()> {
    write_choice(project, &own_choice_file(project), name)
}

/// Makes the instance this conversation's, and the one that new conversations may inherit.
pub fn choose(project: &Project, name: &str) -> Result<()> {
    pin(project, name)?;
    write_choice(project, PROJECT_CHOICE, name)
}
