//! Where a project's specs are.

use std::path::{Component, Path, PathBuf};

use odoo_source::addons;
use sdd_base::digest::Digest;
use sdd_base::{AtPath, disk, refuse, regex, text};

use super::config::SpecsMode;
use super::{Project, SDD, copies};
use crate::error::Result;
use crate::store::files;

/// The file in a central specs folder that says which project the folder belongs to.
const ROOT_MARKER: &str = ".dsh-project-root";

/// The longest name that the common file systems take.
const MAX_ID_BYTES: usize = 255;

/// The folder that holds the project's specs, with links resolved.
pub fn base(project: &Project) -> PathBuf {
    let config = &project.config;
    let folder = match config.specs_mode {
        SpecsMode::Project => project.environment.expand(&project.root, &config.specs_dir),
        SpecsMode::Central => central(project),
    };
    disk::resolve(&folder)
}

/// It is named after the project's folder. Where another project has that name, a digest is added.
fn central(project: &Project) -> PathBuf {
    let root = match project.config.specs_root.as_str() {
        "" => project.environment.home.join(".dsh-odoo-sdd/specs"),
        typed => project.environment.expand(&project.root, typed),
    };
    let owner = project.typed_root.to_string_lossy();
    let slug = slug(&project.typed_root);
    let plain = root.join(&slug);
    let suffixed = root.join(format!("{slug}-{}", Digest::of(owner.as_bytes()).short()));
    let is_ours = match files::read_text(&plain.join(ROOT_MARKER)) {
        Ok(Some(marker)) => marker.trim() == owner,
        _ => !suffixed.exists() && holds_only_own_specs(project, &plain),
    };
    if is_ours { plain } else { suffixed }
}

/// A folder that nobody has claimed is this project's while it is empty, and also after the person
/// has moved the project's own specs into it.
fn holds_only_own_specs(project: &Project, folder: &Path) -> bool {
    let is_own = |name: &String| copies::of_spec(project, name).is_dir();
    disk::names_in(folder).is_ok_and(|names| names.iter().all(is_own))
}

fn slug(root: &Path) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let dashed = regex!("[^A-Za-z0-9._-]+").replace_all(&name, "-");
    let slug: String = dashed.trim_matches(['-', '.']).chars().take(48).collect();
    if slug.is_empty() {
        "project".to_owned()
    } else {
        slug
    }
}

/// Why no spec may be kept in a folder.
pub enum Unfit {
    HoldsProject,
    /// A link in a cloned repository must not choose where the plugin writes, or what the guard
    /// leaves alone.
    BehindLink,
    /// It belongs to git or to the plugin, and the agent must not write there.
    Reserved,
}

pub fn unfit(project: &Project, base: &Path) -> Option<Unfit> {
    if project.root.starts_with(base) {
        return Some(Unfit::HoldsProject);
    }
    if is_behind_link(project) {
        return Some(Unfit::BehindLink);
    }
    let mut names = base.strip_prefix(&project.root).into_iter().flatten();
    let is_reserved = names.any(|name| {
        [SDD, ".git"]
            .iter()
            .any(|own| name.eq_ignore_ascii_case(own))
    });
    (is_reserved || base.starts_with(&project.state_dir)).then_some(Unfit::Reserved)
}

/// The specs folder, unless it is [`Unfit`].
pub fn separate_base(project: &Project) -> Option<PathBuf> {
    let base = base(project);
    unfit(project, &base).is_none().then_some(base)
}

/// A module inside one spec's folder is only an example.
pub fn holds_source(base: &Path) -> bool {
    let is_example = |module: &Path| {
        let mut parts = module.components();
        let is_in_spec = parts.next().is_some_and(|id| is_spec(&base.join(id)));
        is_in_spec && parts.next().is_some()
    };
    let holds_module = addons::modules_under(base).any(|module| !is_example(&module));
    holds_module || base.join("__init__.py").exists()
}

/// Refuses a specs folder that holds source. No checkpoint covers that folder, so a change to such
/// source would be neither seen nor restored.
pub fn require_no_source(project: &Project) -> Result<()> {
    let base = base(project);
    if holds_source(&base) {
        refuse!(
            "The specs folder {} holds source of Odoo modules, which no checkpoint would cover. \
             Set specsDir to a folder of its own, with odoo_config.",
            base.display()
        );
    }
    Ok(())
}

/// Whether the folder has a spec's own files.
pub fn is_spec(dir: &Path) -> bool {
    dir.join("state.json").exists() || dir.join("spec.md").exists()
}

/// Whether a specs folder that is meant to be inside the project is reached through a link.
fn is_behind_link(project: &Project) -> bool {
    let typed = Path::new(&project.config.specs_dir);
    let is_meant_inside =
        project.config.specs_mode == SpecsMode::Project && typed.components().all(stays_inside);
    is_meant_inside && files::refuse_links(&project.root, &project.root.join(typed)).is_err()
}

fn stays_inside(part: Component) -> bool {
    match part {
        Component::Normal(name) => name != "~",
        Component::CurDir => true,
        _ => false,
    }
}

fn is_valid_id(id: &str) -> bool {
    let is_forbidden =
        |c: char| c.is_control() || matches!(c, '/' | '\\') || (cfg!(windows) && c == ':');
    !id.trim().is_empty()
        && id.chars().count() <= 200
        && id.len() <= MAX_ID_BYTES
        && !id.contains(is_forbidden)
        && !matches!(id, "." | ".." | ROOT_MARKER)
}

/// Where the spec's folder is or would be. Refuses an id that could lead anywhere else.
pub fn dir(project: &Project, id: &str) -> Result<PathBuf> {
    if !is_valid_id(id) {
        refuse!(
            "{} is not a spec id. Use one folder name of 1 to 200 characters and at most \
             {MAX_ID_BYTES} bytes, such as 001-sale-approval.",
            text::quote(id, 60)
        );
    }
    let Some(base) = separate_base(project) else {
        refuse!(
            "The specs folder {} holds the project itself, belongs to git or to the plugin, or is \
             behind a symbolic link. Set specsDir to a folder of its own, by its real path, with \
             odoo_config.",
            base(project).display()
        );
    };
    if disk::is_miscased(&base, id) {
        refuse!(
            "A spec's folder differs from {} only in case. Spell the id as that folder is \
             spelled.",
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
    if project.config.specs_mode == SpecsMode::Central
        && let Some(base) = dir.parent()
    {
        files::create_private_dir(base)?;
        let owner = format!("{}\n", project.typed_root.display());
        files::write_new(&base.join(ROOT_MARKER), &owner, files::PRIVATE)?;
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
