//! What the guard knows of one caller's project.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use odoo_source::addons::{self, MANIFEST};
use sdd_base::disk::{self, Stamp};

use crate::access::{credentials, instances};
use crate::pipeline::Position;
use crate::project::config::{self, Autonomy};
use crate::project::{Project, SDD, setup_state, specs};

/// Covers what no file's stamp shows, such as a pointer growing too old to adopt.
const MAX_AGE: Duration = Duration::from_secs(60);
/// A file changed within a tick of the disk's clock may change again under the same stamp.
const TICK_NANOS: i64 = 20_000_000;
const MAX_FOLDERS_SEARCHED: usize = 500;

/// A project and the conversation's place in it, read once for many verdicts. It may be used only
/// while [`View::is_current`] says that the files behind it are unchanged.
pub struct View {
    pub project: Project,
    pub position: Position,
    pub is_odoo: bool,
    pub specs_base: Option<PathBuf>,
    /// Credential files, with links resolved.
    pub credentials: Vec<PathBuf>,
    pub is_autonomous: bool,
    /// The project that the conversation was opened in, if it has moved to this one. Both stay
    /// guarded.
    pub left: Option<Arc<View>>,
    /// The projects that it has moved into and out of again. They stay guarded too.
    pub visited: Vec<Arc<View>>,
    /// The projects that its folder lies in. It is under their guard as well.
    pub enclosing: Vec<Arc<View>>,
    /// A folder inside this project that is a project of its own, where the conversation works.
    inner_project: Option<PathBuf>,
    stop_files: Vec<PathBuf>,
    /// The files that it was read from.
    inputs: Vec<Input>,
    expires: Instant,
}

struct Input {
    path: PathBuf,
    stamp: Option<Stamp>,
}

/// Whether the folder is an Odoo project as a whole. A module elsewhere in it is guarded by itself.
pub fn looks_like_odoo(project: &Project) -> bool {
    project.has_plugin_files()
        || addons::is_module(&project.root)
        || folders_in(&project.root).any(|dir| addons::is_module(&dir) || is_addons_folder(&dir))
}

fn is_addons_folder(dir: &Path) -> bool {
    let name = dir.file_name().unwrap_or_default().to_string_lossy();
    name.contains("addons") && folders_in(dir).any(|dir| addons::is_module(&dir))
}

fn folders_in(dir: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries
        .take(4 * MAX_FOLDERS_SEARCHED)
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
        .map(|entry| entry.path())
        .take(MAX_FOLDERS_SEARCHED)
}

/// `path` from `base` on, whatever the letter case: on some disks `.SDD` is `.sdd`.
pub fn inside<'a>(path: &'a Path, base: &Path) -> Option<&'a Path> {
    let mut parts = path.components();
    for step in base.components() {
        if !parts
            .next()?
            .as_os_str()
            .eq_ignore_ascii_case(step.as_os_str())
        {
            return None;
        }
    }
    Some(parts.as_path())
}

fn inputs_of(project: &Project, position: &Position) -> Vec<Input> {
    let mut paths = position.sources(project);
    paths.extend([
        project.root.clone(),
        project.root.join(SDD),
        project.sdd(config::FILE),
        project.sdd(instances::DIR),
        project.trust.dir().to_owned(),
    ]);
    let stamped = |path: PathBuf| Input {
        stamp: Stamp::at(&path),
        path,
    };
    paths.into_iter().map(stamped).collect()
}

fn credential_files(project: &Project) -> Vec<PathBuf> {
    let mut files = credentials::all_files(project);
    for file in &mut files {
        if file.exists() {
            *file = disk::resolve(file);
        }
    }
    files
}

impl View {
    pub fn build(open: impl FnOnce() -> Project) -> Self {
        let started = jiff::Timestamp::now().as_nanosecond() as i64;
        Self::build_at(started, open())
    }

    /// `started` is a time before any file was read, in nanoseconds.
    fn build_at(started: i64, project: Project) -> Self {
        let position = Position::of(&project);
        let is_odoo = looks_like_odoo(&project);
        let specs_base = specs::separate_base(&project);
        let inputs = inputs_of(&project, &position);
        let mut stamps = inputs.iter().filter_map(|input| input.stamp);
        let is_settled = stamps.all(|stamp| stamp.changed < started - TICK_NANOS);
        let lifetime = if is_settled { MAX_AGE } else { Duration::ZERO };
        let view_of = |other| Arc::new(Self::build_at(started, other));
        Self {
            credentials: credential_files(&project),
            left: project.left_behind().map(view_of),
            visited: project.visited().into_iter().map(view_of).collect(),
            enclosing: project.enclosing().into_iter().map(view_of).collect(),
            inner_project: project.inner_project(),
            stop_files: position.stop_places(&project),
            expires: Instant::now() + lifetime,
            is_autonomous: setup_state::autonomy(&project) == Autonomy::Autonomous,
            project,
            position,
            is_odoo,
            specs_base,
            inputs,
        }
    }

    /// The other projects that guard this conversation.
    pub fn others(&self) -> impl Iterator<Item = &Arc<View>> {
        self.left.iter().chain(&self.visited).chain(&self.enclosing)
    }

    pub fn is_current(&self) -> bool {
        Instant::now() < self.expires
            && self
                .inputs
                .iter()
                .all(|input| Stamp::at(&input.path) == input.stamp)
            && self.others().all(|other| other.is_current())
    }

    /// The project whose run this conversation is on. A look into a folder where the plugin has
    /// never worked, such as Odoo's own source, does not end the run that it came from.
    pub fn of_run(self: Arc<Self>) -> Arc<Self> {
        match &self.left {
            Some(left) if left.is_odoo && !self.project.has_plugin_files() => Arc::clone(left),
            _ => self,
        }
    }

    /// Looked for at every call: the brake waits for no cache.
    pub fn stop_file(&self) -> Option<&Path> {
        self.stop_files
            .iter()
            .map(PathBuf::as_path)
            .find(|path| path.exists())
    }

    /// The file that a host tool would reach: `..` goes first, as the host has it, then links.
    pub fn locate(&self, typed: &str) -> PathBuf {
        self.follow_links(self.as_typed(typed))
    }

    /// The absolute path, with its links still in it.
    pub fn as_typed(&self, typed: &str) -> PathBuf {
        let project = &self.project;
        let start = project
            .caller
            .working_dir
            .as_ref()
            .unwrap_or(&project.typed_root);
        let mut path = PathBuf::new();
        for part in start.join(typed).components() {
            if part == Component::ParentDir {
                path.pop();
            } else {
                path.push(part);
            }
        }
        match path.strip_prefix(&project.typed_root) {
            Ok(rest) => project.root.join(rest),
            Err(_) => path,
        }
    }

    pub fn follow_links(&self, path: PathBuf) -> PathBuf {
        if self.is_resolved(&path) {
            path
        } else {
            disk::resolve(&path)
        }
    }

    /// The root is resolved already, so most paths need a look at their last few steps only.
    fn is_resolved(&self, path: &Path) -> bool {
        // Windows also has short names, such as `SDD~1`, which only the system can resolve.
        if cfg!(windows) {
            return false;
        }
        let Ok(rest) = path.strip_prefix(&self.project.root) else {
            return false;
        };
        let is_plain = rest
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        let mut below_root = path.ancestors().take(rest.components().count());
        is_plain && !below_root.any(Path::is_symlink)
    }

    pub fn is_source(&self, path: &Path) -> bool {
        inside(path, &self.project.root).is_some()
            && !self.is_in_inner_project(path)
            && !self.is_in_specs(path)
    }

    pub fn is_in_specs(&self, path: &Path) -> bool {
        let Some(base) = &self.specs_base else {
            return false;
        };
        let Ok(rest) = path.strip_prefix(base) else {
            return false;
        };
        // A specs folder that was set to hold modules frees none of their files.
        let folder = base.join(rest.iter().next().unwrap_or_default());
        let is_spec = specs::is_spec(&folder) && !addons::is_module(&folder);
        let is_document = path.extension().is_some_and(|kind| kind == "md");
        is_spec || is_document || !self.is_in_module(path)
    }

    fn is_in_inner_project(&self, path: &Path) -> bool {
        self.inner_project
            .as_ref()
            .is_some_and(|inner| inside(path, inner).is_some())
    }

    /// Whether the path is a module, is in one, or would make one. It is never cached, so a module
    /// counts from its first moment.
    pub fn is_in_module(&self, path: &Path) -> bool {
        let is_manifest = path
            .file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST));
        let mut folders = path
            .ancestors()
            .take_while(|dir| inside(dir, &self.project.root).is_some());
        is_manifest || folders.any(addons::is_module)
    }
}
