//! The files that an agent may not read, or not write.

use std::path::Path;

use odoo_client::MASK;
use sdd_base::disk;

use super::project_view::{View, inside};
use crate::access::Redactor;
use crate::access::env_file::EnvFile;
use crate::pipeline::{AUTHORITY_FILES, Document, Position, VERDICT};
use crate::project::{SDD, SESSION_FILE, SESSIONS_DIR, STOP, copies};
use crate::store::files;

// Each of these follows the file's path in a denial.
const PRIVATE: &str = "holds credentials, cookies or saved data, which are for the person alone. \
    odoo_setup mode=check and sdd_checkpoint show what you need.";
const PLUGIN_STATE: &str = "is, or holds, the plugin's own state, and changing it grants nothing. \
    Use odoo_setup, odoo_config, sdd_phase or sdd_checkpoint.";
const SPEC_FOLDER: &str = "holds a spec's state and logbook, which only the person deletes. To \
    give up a spec, advance it to BLOCKED.";
const BRAKE: &str =
    "is how the person stops a run. To stop by yourself, advance the spec to BLOCKED.";
const SPEC_STATE: &str = "is written by the plugin alone, and changing it grants nothing. Use \
    sdd_phase.";
const APPROVED: &str = "is approved, and so the person's. To tick a box or set a status of the \
    plan, use the tool edit. Propose any other change with sdd_phase operation=amend.";

/// What a call would do to a file.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    Read,
    /// With what the file's text would become, where that can be told.
    Write(&'a dyn Fn(&str) -> Option<String>),
    /// Deleting or moving it, with all that it holds.
    Remove,
}

/// A write whose result cannot be told.
pub const BLIND_WRITE: Access = Access::Write(&|_| None);

/// Why the access is denied, if it is. `path` has its links resolved.
pub fn check(view: &View, path: &Path, access: Access) -> Option<String> {
    let why = match access {
        _ if is_private(view, path) => PRIVATE,
        Access::Read => return None,
        Access::Write(_) | Access::Remove => Change { view, path, access }.why_denied()?,
    };
    let mut shown = view.project.show(path);
    if shown.is_empty() {
        shown = "The project's folder".to_owned();
    }
    Some(format!("Blocked: {shown} {why}"))
}

/// A file that holds a secret is read with the mask in its place. Writing that back would destroy
/// the secret.
pub fn check_mask(view: &View, path: &Path, new_text: &str) -> Option<String> {
    if !new_text.contains(MASK) {
        return None;
    }
    let old = files::read_text(path).ok()??;
    if Redactor::for_project(&view.project).known(&old) == old {
        return None;
    }
    Some(format!(
        "Blocked: {} holds a secret that you were shown as {MASK}, and this would store the mask. \
         Edit the other lines only.",
        view.project.show(path)
    ))
}

/// Why a search of `path` is denied, if it would read a private file.
pub fn check_search(view: &View, path: &Path, include: &str) -> Option<String> {
    if let Some(denial) = check(view, path, Access::Read) {
        return Some(denial);
    }
    let is_in_sdd = view.is_odoo && inside(path, &view.project.root.join(SDD)).is_some();
    // The search passes over hidden files, unless it starts among them or its pattern asks for
    // them.
    let reads_hidden = include.contains("env") || path.ends_with("dsh-odoo-sdd");
    let is_reached = |file: &Path| reads_hidden && inside(file, path).is_some() && file.exists();
    let reads_private = (is_in_sdd && path.is_dir())
        || view
            .credentials
            .iter()
            .any(|file| is_reached(file) && is_private(view, file));
    reads_private.then(|| {
        format!(
            "Blocked: {} holds credential files, which this would read. Use a narrower path.",
            path.display()
        )
    })
}

fn is_private(view: &View, path: &Path) -> bool {
    let mut credentials = view.credentials.iter();
    if let Some(file) = credentials.find(|file| inside(path, file).is_some()) {
        // The `.env` in the project's root may be another program's.
        let is_in_root = *file == view.project.root.join(".env");
        return !is_in_root || matches!(EnvFile::read(file), Ok(Some(file)) if file.is_for_odoo());
    }
    let copies = view.project.state_dir.join(copies::DIR);
    if inside(path, &copies).is_some() {
        return true;
    }
    // It may be that of any project: a conversation may be opened in the folder above.
    let is_sdd = |dir: &&Path| {
        dir.file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(SDD))
    };
    let Some(sdd) = path.ancestors().find(is_sdd) else {
        return false;
    };
    is_private_in_sdd(path.strip_prefix(sdd).unwrap_or(path)) && (view.is_odoo || path.exists())
}

fn is_private_in_sdd(path: &Path) -> bool {
    let parts = plain_parts(path);
    let parts: Vec<_> = parts.iter().map(String::as_str).collect();
    match parts.as_slice() {
        [SESSIONS_DIR | "checkpoints" | "functional", .., name] => *name != "manifest.json",
        ["instances", name] => name.contains(".env"),
        [name] => name.starts_with(".env") || name.starts_with(SESSION_FILE),
        _ => false,
    }
}

/// The names in a path, in lower case. Windows drops dots and spaces from the end of a name.
fn plain_parts(path: &Path) -> Vec<String> {
    let names = path
        .components()
        .map(|part| part.as_os_str().to_string_lossy());
    names
        .map(|name| name.trim_end_matches([' ', '.']).to_ascii_lowercase())
        .collect()
}

/// A write or a removal of one path.
struct Change<'a> {
    view: &'a View,
    path: &'a Path,
    access: Access<'a>,
}

impl Change<'_> {
    fn why_denied(&self) -> Option<&'static str> {
        if self.touches_plugin_state() {
            return Some(PLUGIN_STATE);
        }
        if !self.view.is_odoo {
            return None;
        }
        let specs = self.view.specs_base.as_deref()?;
        let in_specs = inside(self.path, specs);
        let Some(id) = in_specs.and_then(|rest| rest.components().next()) else {
            return self.removes_any_spec(specs).then_some(SPEC_FOLDER);
        };
        let spec_dir = specs.join(id);
        if self.removes_state_of(&spec_dir) {
            return Some(SPEC_FOLDER);
        }
        match plain_parts(in_specs?).as_slice() {
            [_, name] => self.why_spec_file_is_denied(&spec_dir, name),
            _ => None,
        }
    }

    /// Whether the change takes `place` away with a folder that holds it.
    fn removes(&self, place: &Path) -> bool {
        matches!(self.access, Access::Remove)
            && inside(place, self.path).is_some()
            && place.exists()
    }

    fn touches_plugin_state(&self) -> bool {
        let state_dir = &self.view.project.state_dir;
        if inside(self.path, state_dir).is_some() {
            return true;
        }
        let sdd = self.view.project.root.join(SDD);
        self.view.is_odoo
            && (inside(self.path, &sdd).is_some() || self.removes(&sdd) || self.removes(state_dir))
    }

    fn removes_state_of(&self, spec_dir: &Path) -> bool {
        AUTHORITY_FILES
            .iter()
            .any(|name| self.removes(&spec_dir.join(name)))
    }

    fn removes_any_spec(&self, specs: &Path) -> bool {
        if !self.removes(specs) {
            return false;
        }
        let has_state = |id: &String| self.removes_state_of(&specs.join(id));
        disk::names_in(specs).is_ok_and(|ids| ids.iter().any(has_state))
    }

    fn why_spec_file_is_denied(&self, spec_dir: &Path, name: &str) -> Option<&'static str> {
        if name == STOP {
            return Some(BRAKE);
        }
        if name == VERDICT || AUTHORITY_FILES.contains(&name) {
            return Some(SPEC_STATE);
        }
        let document = Document::ALL
            .into_iter()
            .find(|document| document.file() == name)?;
        let approved =
            Position::approved_text(&self.view.project, &disk::resolve(spec_dir), document)?;
        match self.text_afterwards() {
            Some(text) if document.essence(&text) == document.essence(&approved) => None,
            _ => Some(APPROVED),
        }
    }

    fn text_afterwards(&self) -> Option<String> {
        let Access::Write(edit) = self.access else {
            return None;
        };
        let present = files::read_text(self.path).ok().flatten();
        edit(&present.unwrap_or_default())
    }
}
