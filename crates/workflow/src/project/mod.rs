//! One call's project: its root, its config, and the files under `.sdd/`.

pub mod audit;
pub mod config;
mod environment;
pub mod language;
pub mod pointers;
mod root;
pub mod setup_state;
pub mod specs;
pub mod waivers;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sdd_base::digest::Digest;
use sdd_base::text::regex;
use sdd_base::{disk, refuse};
use serde::Serialize;

pub use self::config::Config;
pub use self::environment::Environment;
use crate::error::Result;
use crate::host::Caller;
use crate::store::{Held, Lock, Trust, files};

pub const SDD: &str = ".sdd";
pub const STOP: &str = "stop.md";

/// Entries of `.sdd/` that only this plugin makes. Other tools use a folder of that name too.
const MARKS: [&str; 10] = [
    ".env",
    "active",
    "active.json",
    "checkpoints",
    "functional",
    "grants.json",
    "instances",
    SESSION_FILE,
    "setup-state.json",
    "waiver.json",
];

/// The latest web cookie, and the folder with one for each target. Both are secret.
pub const SESSION_FILE: &str = "session.json";
pub const SESSIONS_DIR: &str = "sessions";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RootSource {
    Session,
    Config,
    Cwd,
}

/// Where the conversation is, as seen from one project.
#[derive(Clone, Debug, PartialEq)]
pub enum Whereabouts {
    /// It was opened here, and it is here.
    Here,
    /// It is here now, and was opened in this other folder.
    CameFrom(PathBuf),
    /// It was here, and is now in the project with this root.
    MovedTo(PathBuf),
}

/// Whether the plugin, or the one that it replaces, has left its files in this folder.
fn holds_plugin_files(dir: &Path) -> bool {
    disk::names_in(&dir.join(SDD))
        .unwrap_or_default()
        .iter()
        .any(|name| MARKS.contains(&name.as_str()))
}

#[derive(Clone)]
pub struct Project {
    /// With links resolved.
    pub root: PathBuf,
    /// As the host gave it. Central specs folders are named after this form.
    pub typed_root: PathBuf,
    pub root_source: RootSource,
    pub whereabouts: Whereabouts,
    /// The other folders that the conversation has moved into, and out of again.
    pub visited_roots: Vec<PathBuf>,
    pub caller: Caller,
    pub config: Config,
    /// The host's settings alone, without the project's file.
    pub host_config: Arc<Config>,
    pub environment: Arc<Environment>,
    pub state_dir: PathBuf,
    pub trust: Trust,
}

impl Project {
    pub fn open(environment: Arc<Environment>, host_config: Arc<Config>, caller: Caller) -> Self {
        let (typed_root, root_source) = match &caller.cwd {
            Some(cwd) => (cwd.clone(), RootSource::Session),
            None if host_config.project_root.is_empty() => {
                (environment.cwd.clone(), RootSource::Cwd)
            }
            None => (
                environment.expand(&environment.cwd, &host_config.project_root),
                RootSource::Config,
            ),
        };
        let moved_to = caller
            .cwd
            .as_ref()
            .zip(caller.working_dir.as_ref())
            .and_then(|(from, to)| root::moved_to(from, to));
        let (typed_root, whereabouts) = match moved_to {
            Some(root) => (root, Whereabouts::CameFrom(typed_root)),
            None => (typed_root, Whereabouts::Here),
        };
        Self::at(
            typed_root,
            root_source,
            whereabouts,
            environment,
            host_config,
            caller,
        )
    }

    fn at(
        typed_root: PathBuf,
        root_source: RootSource,
        whereabouts: Whereabouts,
        environment: Arc<Environment>,
        host_config: Arc<Config>,
        caller: Caller,
    ) -> Self {
        let root = disk::resolve(&typed_root);
        let state_dir = environment.state_dir(&root);
        let trust = Trust::new(&state_dir);
        let config = Config::clone(&host_config);
        let mut project = Self {
            root,
            typed_root,
            root_source,
            whereabouts,
            visited_roots: Vec::new(),
            caller,
            config,
            host_config,
            environment,
            state_dir,
            trust,
        };
        project.reload_config();
        project
    }

    /// The project that the conversation was opened in, if it has moved here from there.
    pub fn left_behind(&self) -> Option<Self> {
        let Whereabouts::CameFrom(folder) = &self.whereabouts else {
            return None;
        };
        Some(self.seen_from_here(folder))
    }

    /// The projects among `visited_roots`. A folder where the plugin has never worked has nothing to guard.
    pub fn visited(&self) -> Vec<Self> {
        let roots = self
            .visited_roots
            .iter()
            .filter(|root| holds_plugin_files(root));
        roots.map(|root| self.seen_from_here(root)).collect()
    }

    fn seen_from_here(&self, other_root: &Path) -> Self {
        // A relative path still counts from where the conversation is.
        let mut caller = self.caller.clone();
        caller
            .working_dir
            .get_or_insert_with(|| self.typed_root.clone());
        Self::at(
            other_root.to_owned(),
            self.root_source,
            Whereabouts::MovedTo(self.root.clone()),
            Arc::clone(&self.environment),
            Arc::clone(&self.host_config),
            caller,
        )
    }

    pub fn reload_config(&mut self) {
        self.config = match config::File::read(self) {
            Ok(file) => file.effective(),
            Err(_) => Config::clone(&self.host_config).stricter(&Config::default()),
        };
    }

    /// A path under `.sdd/`, to read.
    pub fn sdd(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(SDD).join(relative)
    }

    /// A path under `.sdd/`, to write. Its folder exists, is private, and is ignored by git.
    pub fn sdd_for_writing(&self, relative: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.sdd(relative);
        if !self.root.is_dir() {
            refuse!(
                "The project folder {} does not exist. Open the conversation in one that does.",
                self.root.display()
            );
        }
        files::refuse_links(&self.root, &path)?;
        files::create_private_dir(path.parent().unwrap_or(&self.root))?;
        self.keep_out_of_git()?;
        Ok(path)
    }

    fn keep_out_of_git(&self) -> Result<()> {
        let path = self.sdd(".gitignore");
        let rules = files::read_text(&path)?.unwrap_or_default();
        if rules.lines().any(|line| line.trim() == "*") {
            return Ok(());
        }
        // First, so that a person's own exceptions still apply.
        files::write(
            &path,
            format!("# Credentials, grants and checkpoints stay out of git.\n*\n{rules}"),
            files::ORDINARY,
        )
    }

    /// Keeps a text that is too long for a question, and returns the file's name for the person.
    pub fn keep_proposal(&self, text: &str, extension: &str) -> Result<String> {
        let path = self.sdd_for_writing(format!(
            "proposals/{}.{extension}",
            Digest::of(text).short()
        ))?;
        files::write(&path, text, files::PRIVATE).map(|()| self.show(&path))
    }

    pub fn held(&self, name: &str) -> Result<Held> {
        self.trust.read(&self.sdd(name))
    }

    /// Guards every read-and-write of the project's small files. Never held while the person is asked.
    pub fn lock(&self) -> Result<Lock> {
        self.lock_named("state")
    }

    pub fn lock_named(&self, name: &str) -> Result<Lock> {
        Lock::take(&self.sdd_for_writing(format!("locks/{name}"))?)
    }

    /// Whether the plugin, or the one that it replaces, has worked here.
    pub fn has_plugin_files(&self) -> bool {
        holds_plugin_files(&self.root) || config::File::read(self).is_ok_and(|file| file.sets_any())
    }

    /// The conversation's id as a file name.
    pub fn conversation_key(&self) -> String {
        match self.caller.conversation.as_deref() {
            None | Some("") => "anonymous".to_owned(),
            Some(id) if regex!(r"^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$").is_match(id) => id.to_owned(),
            Some(id) => Digest::of(id).to_string(),
        }
    }

    /// Refuses under the host's read-only mode, which does not bind plugins by itself.
    pub fn require_writable(&self) -> Result<()> {
        if self.caller.read_only {
            refuse!(
                "The host is in read-only mode and this operation writes files. Ask the person to allow workspace writes."
            );
        }
        Ok(())
    }

    /// The path relative to the root where it is inside, for messages.
    pub fn show(&self, path: &Path) -> String {
        path.strip_prefix(&self.root)
            .map_or_else(|_| path.display().to_string(), disk::slashed)
    }

    /// The places of a `stop.md` that holds all work of this conversation.
    pub fn brakes(&self) -> Vec<PathBuf> {
        let mut brakes = vec![self.sdd(STOP)];
        if let Whereabouts::CameFrom(folder) = &self.whereabouts {
            brakes.push(folder.join(SDD).join(STOP));
        }
        brakes
    }

    /// What the model must know once the conversation has moved here from another project.
    pub fn move_notice(&self) -> Option<String> {
        let Whereabouts::CameFrom(folder) = &self.whereabouts else {
            return None;
        };
        Some(format!(
            "This conversation has moved to {}, and the Odoo tools now work there. The specs, credentials and approvals \
             of {} do not count there. To go on with those, move the conversation back.",
            self.root.display(),
            folder.display()
        ))
    }

    pub fn root_line(&self) -> String {
        let origin = match self.root_source {
            RootSource::Session => "session cwd",
            RootSource::Config => "configured fallback",
            RootSource::Cwd => "LAST RESORT: the host's own folder; set projectRoot",
        };
        format!("Project root: {} [{origin}]", self.root.display())
    }
}
