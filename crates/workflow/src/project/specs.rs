//! Where a project's specs are.

use std::path::{Component, Path, PathBuf};

use sdd_base::digest::Digest;
use sdd_base::text::{
    regex, {self},
};
use sdd_base::{AtPath, disk, refuse};

use super::Project;
use super::config::SpecsMode;
use crate::error::Result;
use crate::store::files;

const ROOT_MARKER: &str = ".dsh-project-root";

/// The folder that holds the project's specs, with links resolved.
pub fn base(project: &Project) -> PathBuf {
    disk::resolve(&match project.config.specs_mode {
        SpecsMode::Project => project
            .environment
            .expand(&project.root, &project.config.specs_dir),
        SpecsMode::Central => central(project),
    })
}

fn central(project: &Project) -> PathBuf {
    let root = match project.config.specs_root.as_str() {
        "" => project.environment.home.join(".dsh-odoo-sdd/specs"),
        typed => project.environment.expand(&project.root, typed),
    };
    let (owner, slug) = (
        project.typed_root.to_string_lossy(),
        slug(&project.typed_root),
    );
    let (plain, suffixed) = (
        root.join(&slug),
        root.join(format!("{slug}-{}", Digest::of(owner.as_bytes()).short())),
    );
    let is_ours = match files::read_text(&plain.join(ROOT_MARKER)) {
        Ok(Some(marker)) => marker.trim() == owner,
        _ => !suffixed.exists() && disk::names_in(&plain).is_ok_and(|names| names.is_empty()),
    };
    if is_ours { plain } else { suffixed }
}

fn slug(root: &Path) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let slug: String = regex!("[^A-Za-z0-9._-]+")
        .replace_all(&name, "-")
        .trim_matches(['-', '.'])
        .chars()
        .take(48)
        .collect();
    if slug.is_empty() {
        "project".to_owned()
    } else {
        slug
    }
}

/// The specs folder, unless it is configured so that it would swallow the project's source.
pub fn separate_base(project: &Project) -> Option<PathBuf> {
    let base = base(project);
    let typed = Path::new(&project.config.specs_dir);
    let meant_inside = project.config.specs_mode == SpecsMode::Project
        && typed.components().all(|part| {
            matches!(part, Component::Normal(name) if name != "~") || part == Component::CurDir
        });
    // A link in a cloned repository must not choose where the plugin writes, or what the guard leaves alone.
    let linked =
        meant_inside && files::refuse_links(&project.root, &project.root.join(typed)).is_err();
    (!linked && !project.root.starts_with(&base)).then_some(base)
}

pub fn dir(project: &Project, id: &str) -> Result<PathBuf> {
    let forbidden =
        |c: char| c.is_control() || matches!(c, '/' | '\\') || (cfg!(windows) && c == ':');
    if id.trim().is_empty()
        || id.chars().count() > 200
        || id.contains(forbidden)
        || matches!(id, "." | ".." | ROOT_MARKER)
    {
        refuse!(
            "{} is not a spec id. Use one folder name of 1 to 200 characters, such as 001-sale-approval.",
            text::quote(id, 60)
        );
    }
    let Some(base) = separate_base(project) else {
        refuse!(
            "The specs folder {} holds the project itself or is behind a symbolic link. Set specsDir to a folder of its own, \
             by its real path, with odoo_config.",
            base(project).display()
        );
    };
    if disk::is_miscased(&base, id) {
        refuse!(
            "A spec's folder differs from {} only in case. Spell the id as that folder is spelled.",
            text::quote(id, 60)
        );
    }
    let dir = base.join(id);
    files::refuse_links(&base, &dir)?;
    Ok(dir)
}

/// Makes the spec's folder, and claims a central specs folder for this project.
pub fn create_dir(project: &Project, id: &str) -> Result<PathBuf> {
    let dir = dir(project, id)?;
    if let (SpecsMode::Central, Some(base)) = (project.config.specs_mode, dir.parent()) {
        files::create_private_dir(base)?;
        files::write_new(
            &base.join(ROOT_MARKER),
            &format!("{}\n", project.typed_root.display()),
            files::PRIVATE,
        )?;
    }
    std::fs::create_dir_all(&dir).at("create", &dir)?;
    Ok(dir)
}

pub fn ids(project: &Project) -> Vec<String> {
    let base = base(project);
    disk::names_in(&base)
        .unwrap_or_default()
        .into_iter()
        .filter(|name| base.join(name).is_dir())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_follow_the_typescript_plugin() {
        assert_eq!(slug(Path::new("/p/.My shop (2026)")), "My-shop-2026");
        assert_eq!(slug(Path::new("/p/项目")), "project");
        assert_eq!(slug(&Path::new("/p").join("a".repeat(60))).len(), 48);
    }
}
