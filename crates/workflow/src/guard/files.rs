//! The files that an agent may not read, or not write.

use std::path::Path;

use odoo_client::MASK;
use sdd_base::disk;

use super::Arguments;
use super::project_view::{View, inside};
use crate::access::Redactor;
use crate::access::env_file::EnvFile;
use crate::pipeline::{AUTHORITY_FILES, Document, Position, VERDICT};
use crate::project::{SDD, SESSION_FILE, SESSIONS_DIR, STOP};
use crate::store::files;

#[derive(Clone, Copy)]
pub enum Access<'a> {
    Read,
    /// With what the file's text would become, where that can be told.
    Write(&'a dyn Fn(&str) -> Option<String>),
    /// Deleting or moving it, with all that it holds.
    Remove,
}

pub const BLIND_WRITE: Access = Access::Write(&|_| None);

fn parts(path: &Path) -> Vec<String> {
    // Windows drops dots and spaces from the end of a name.
    path.components()
        .map(|part| {
            part.as_os_str()
                .to_string_lossy()
                .trim_end_matches([' ', '.'])
                .to_ascii_lowercase()
        })
        .collect()
}

fn is_private(view: &View, path: &Path) -> bool {
    if let Some(file) = view
        .credentials
        .iter()
        .find(|file| inside(path, file).is_some())
    {
        return *file != view.project.root.join(".env")
            || EnvFile::read(file).is_ok_and(|file| file.is_some_and(|file| file.is_for_odoo()));
    }
    // Of any project: a conversation may be opened in the folder above.
    let Some(sdd) = path.ancestors().find(|dir| {
        dir.file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(SDD))
    }) else {
        return false;
    };
    let parts = parts(path.strip_prefix(sdd).unwrap_or(path));
    let is_private = match parts
        .iter()
        .map(String::as_str)
        .collect::<Vec<_>>()
        .as_slice()
    {
        [SESSIONS_DIR | "checkpoints" | "functional", .., name] => *name != "manifest.json",
        ["instances", name] => name.contains(".env"),
        [name] => name.starts_with(".env") || name.starts_with(SESSION_FILE),
        _ => false,
    };
    is_private && (view.is_odoo || path.exists())
}

/// Why the access is denied, if it is. `path` has its links resolved.
pub fn check(view: &View, path: &Path, access: Access) -> Option<String> {
    let project = &view.project;
    let blocked = |why: &str| Some(format!("Blocked: {} {why}", project.show(path)));
    if is_private(view, path) {
        return blocked(
            "holds credentials, cookies or saved data, which are for the person alone. odoo_setup mode=check and sdd_checkpoint show what you need.",
        );
    }
    if matches!(access, Access::Read) {
        return None;
    }
    let holds = |place: &Path| {
        matches!(access, Access::Remove) && inside(place, path).is_some() && place.exists()
    };
    let sdd = project.root.join(SDD);
    if inside(path, &project.state_dir).is_some()
        || (view.is_odoo
            && (inside(path, &sdd).is_some() || holds(&sdd) || holds(&project.state_dir)))
    {
        return blocked(
            "is, or holds, the plugin's own state, and changing it grants nothing. Use odoo_setup, odoo_config, sdd_phase or sdd_checkpoint.",
        );
    }
    let base = view.specs_base.as_ref().filter(|_| view.is_odoo)?;
    let in_specs = inside(path, base);
    let spec_dir = in_specs
        .and_then(|rest| rest.components().next())
        .map(|id| base.join(id));
    let has_state = |dir: &Path| AUTHORITY_FILES.iter().any(|name| holds(&dir.join(name)));
    let is_ours = match &spec_dir {
        Some(dir) => has_state(dir),
        None => {
            holds(base)
                && disk::names_in(base)
                    .is_ok_and(|ids| ids.iter().any(|id| has_state(&base.join(id))))
        }
    };
    if is_ours {
        return blocked(
            "holds a spec's state and logbook, which only the person deletes. To give up a spec, advance it to BLOCKED.",
        );
    }
    let [_, name] = <[String; 2]>::try_from(parts(in_specs?)).ok()?;
    if name == STOP {
        return blocked("is the person's brake. To stop by yourself, advance the spec to BLOCKED.");
    }
    if name == VERDICT || AUTHORITY_FILES.contains(&name.as_str()) {
        return blocked(
            "is written by the plugin alone, and changing it grants nothing. Use sdd_phase.",
        );
    }
    let document = Document::ALL
        .into_iter()
        .find(|document| document.file() == name)?;
    let approved = Position::approved_text(project, &disk::resolve(&spec_dir?), document)?;
    let result = match access {
        Access::Write(edit) => edit(&files::read_text(path).ok().flatten().unwrap_or_default()),
        _ => None,
    };
    if result.is_some_and(|text| document.essence(&text) == document.essence(&approved)) {
        return None;
    }
    blocked(
        "is approved, and so the person's. To tick a box or set a status of the plan, use the tool edit. Propose any other change with sdd_phase operation=amend.",
    )
}

/// A file that holds a secret is read with the mask in its place. Writing that back would destroy the secret.
pub fn check_mask(view: &View, path: &Path, new_text: &str) -> Option<String> {
    if !new_text.contains(MASK) {
        return None;
    }
    let old = files::read_text(path).ok()??;
    (Redactor::for_project(&view.project).known(&old) != old).then(|| {
        format!("Blocked: {} holds a secret that you were shown as {MASK}, and this would store the mask. Edit the other lines only.", view.project.show(path))
    })
}

/// The text after one of the host's editing commands.
pub fn edited(text: &str, command: &str, arguments: &dyn Arguments) -> Option<String> {
    let replace = |old: &str, new: &str| {
        let lf = |text: String| text.replace("\r\n", "\n");
        let (text, old, new) = (
            lf(text.to_owned()),
            lf(arguments.text(old)?),
            lf(arguments.text(new).unwrap_or_default()),
        );
        Some(if arguments.is_true("replace_all") {
            text.replace(&old, &new)
        } else {
            text.replacen(&old, &new, 1)
        })
    };
    match command {
        "write" => arguments.text("content"),
        "create" => arguments.text("file_text"),
        "edit" => replace("old_string", "new_string"),
        "str_replace" => replace("old_str", "new_str"),
        _ => None,
    }
}

/// Whether a search of `path` would read a private file.
pub fn check_search(view: &View, path: &Path, include: &str) -> Option<String> {
    check(view, path, Access::Read).or_else(|| {
        let in_sdd = view.is_odoo && inside(path, &view.project.root.join(SDD)).is_some();
        // The search passes over hidden files, unless it starts among them or its pattern asks for them.
        let reaches = |file: &Path| {
            inside(file, path).is_some()
                && (include.contains("env") || path.ends_with("dsh-odoo-sdd"))
                && file.exists()
        };
        let is_private = (in_sdd && path.is_dir())
            || view
                .credentials
                .iter()
                .any(|file| reaches(file) && is_private(view, file));
        is_private.then(|| {
            format!(
                "Blocked: {} holds credential files, which this would read. Use a narrower path.",
                path.display()
            )
        })
    })
}
