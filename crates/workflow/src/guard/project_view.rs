//! What the guard knows of one caller's project, kept for as long as the files behind it are unchanged.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use odoo_source::addons::{
    MANIFEST, {self},
};
use sdd_base::disk;
use sdd_base::disk::Stamp;

use crate::access::{credentials, instances};
use crate::pipeline::Position;
use crate::project::config::{
    Autonomy, {self},
};
use crate::project::{Project, SDD, Whereabouts, setup_state, specs};

/// Covers what no file's stamp shows, such as a pointer growing too old to adopt.
const MAX_AGE: Duration = Duration::from_secs(60);
/// A file changed within a tick of the disk's clock may change again under the same stamp.
const TICK_NANOS: i64 = 20_000_000;
const MAX_FOLDERS_SEARCHED: usize = 500;

pub struct View {
    pub project: Project,
    pub position: Position,
    pub is_odoo: bool,
    pub specs_base: Option<PathBuf>,
    /// Credential files, with links resolved.
    pub credentials: Vec<PathBuf>,
    pub is_autonomous: bool,
    /// The project that the conversation was opened in, if it has moved to this one. Both stay guarded.
    pub left: Option<Arc<View>>,
    /// The projects that it has moved into and out of again. They stay guarded too.
    pub visited: Vec<Arc<View>>,
    stop_files: Vec<PathBuf>,
    sources: Vec<(PathBuf, Option<Stamp>)>,
    expires: Instant,
}

/// Whether the folder is an Odoo project as a whole. A module elsewhere in it is guarded by itself.
pub fn looks_like_odoo(project: &Project) -> bool {
    let folders = |dir: &Path| {
        let entries = fs::read_dir(dir)
            .into_iter()
            .flatten()
            .flatten()
            .take(4 * MAX_FOLDERS_SEARCHED);
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
            .map(|entry| entry.path())
            .take(MAX_FOLDERS_SEARCHED)
    };
    let holds_addons = |dir: &Path| {
        dir.file_name()
            .is_some_and(|name| name.to_string_lossy().contains("addons"))
            && folders(dir).any(|dir| addons::is_module(&dir))
    };
    project.has_plugin_files()
        || addons::is_module(&project.root)
        || folders(&project.root).any(|dir| addons::is_module(&dir) || holds_addons(&dir))
}

/// `path` from `base` on, whatever the letter case: on some disks `.SDD` is `.sdd`.
pub fn inside<'a>(path: &'a Path, base: &Path) -> Option<&'a Path> {
    let mut parts = path.components();
    base.components()
        .all(|step| {
            parts
                .next()
                .is_some_and(|part| part.as_os_str().eq_ignore_ascii_case(step.as_os_str()))
        })
        .then_some(parts.as_path())
}

impl View {
    pub fn build(open: impl FnOnce() -> Project) -> Self {
        let started = jiff::Timestamp::now().as_nanosecond() as i64;
        Self::build_at(started, open())
    }

    fn build_at(started: i64, project: Project) -> Self {
        let position = Position::of(&project);
        let mut sources = position.sources(&project);
        sources.extend([
            project.root.clone(),
            project.root.join(SDD),
            project.sdd(config::FILE),
            project.sdd(instances::DIR),
            project.trust.dir().to_owned(),
        ]);
        let (is_odoo, specs_base) = (looks_like_odoo(&project), specs::separate_base(&project));
        let sources: Vec<_> = sources
            .into_iter()
            .map(|path| (Stamp::at(&path), path))
            .map(|(stamp, path)| (path, stamp))
            .collect();
        let is_settled = sources
            .iter()
            .filter_map(|(_, stamp)| *stamp)
            .all(|stamp| stamp.changed < started - TICK_NANOS);
        Self {
            credentials: credentials::all_files(&project)
                .iter()
                .map(|file| {
                    if file.exists() {
                        disk::resolve(file)
                    } else {
                        file.clone()
                    }
                })
                .collect(),
            left: project
                .left_behind()
                .map(|left| Arc::new(Self::build_at(started, left))),
            visited: project
                .visited()
                .into_iter()
                .map(|other| Arc::new(Self::build_at(started, other)))
                .collect(),
            stop_files: position.stop_places(&project),
            expires: Instant::now() + if is_settled { MAX_AGE } else { Duration::ZERO },
            is_autonomous: setup_state::autonomy(&project) == Autonomy::Autonomous,
            project,
            position,
            is_odoo,
            specs_base,
            sources,
        }
    }

    pub fn is_current(&self) -> bool {
        Instant::now() < self.expires
            && self
                .sources
                .iter()
                .all(|(path, stamp)| Stamp::at(path) == *stamp)
            && self
                .left
                .iter()
                .chain(&self.visited)
                .all(|other| other.is_current())
    }

    /// The project whose run this conversation is on. A look into a folder where the plugin has never worked, such as
    /// Odoo's own source, does not end the run that it came from.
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
        let (project, mut path) = (&self.project, PathBuf::new());
        for part in project
            .caller
            .working_dir
            .as_ref()
            .unwrap_or(&project.typed_root)
            .join(typed)
            .components()
        {
            if part == Component::ParentDir {
                path.pop();
            } else {
                path.push(part);
            }
        }
        path.strip_prefix(&project.typed_root)
            .map_or_else(|_| path.clone(), |rest| project.root.join(rest))
    }

    pub fn follow_links(&self, path: PathBuf) -> PathBuf {
        // The root is resolved already, so most paths need a look at their last few steps only.
        // Windows also has short names, such as `SDD~1`, which only the system can resolve.
        let is_plain = !cfg!(windows)
            && path.strip_prefix(&self.project.root).is_ok_and(|rest| {
                rest.components()
                    .all(|part| matches!(part, Component::Normal(_)))
                    && !path
                        .ancestors()
                        .take(rest.components().count())
                        .any(Path::is_symlink)
            });
        if is_plain { path } else { disk::resolve(&path) }
    }

    pub fn is_source(&self, path: &Path) -> bool {
        let is_in_inner_project = matches!(
            &self.project.whereabouts,
            Whereabouts::MovedTo(other) if other.starts_with(&self.project.root) && inside(path, other).is_some()
        );
        inside(path, &self.project.root).is_some()
            && !is_in_inner_project
            && !self
                .specs_base
                .as_ref()
                .is_some_and(|base| path.starts_with(base))
    }

    /// Whether the path is a module, is in one, or would make one. Never cached, so a module counts from its first moment.
    pub fn is_in_module(&self, path: &Path) -> bool {
        path.file_name()
            .is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST))
            || path
                .ancestors()
                .take_while(|dir| inside(dir, &self.project.root).is_some())
                .any(addons::is_module)
    }
}
