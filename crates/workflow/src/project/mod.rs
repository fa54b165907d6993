//! One call's project: its root, its config, and the files under `.sdd/`.

pub mod addresses;
pub mod audit;
pub mod config;
pub mod copies;
pub mod edits;
mod environment;
pub mod git;
pub mod language;
mod layout;
pub mod pointers;
mod root;
pub mod setup_state;
pub mod specs;
pub mod waivers;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sdd_base::digest::Digest;
use sdd_base::{disk, refuse, regex};
use serde::Serialize;

pub use self::config::Config;
pub use self::environment::Environment;
use self::layout::holds_plugin_files;
pub use self::layout::{PROPOSALS_DIR, SDD, SESSION_FILE, SESSIONS_DIR, STOP};
use crate::error::Result;
use crate::host::Caller;
use crate::store::{Held, Lock, Trust, files};

/// Where the project's root was taken from.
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
    /// It works in this folder, which lies inside the project.
    Inside(PathBuf),
}

/// A project's root as it was given, and how the conversation stands to it.
struct Location {
    typed_root: PathBuf,
    root_source: RootSource,
    whereabouts: Whereabouts,
}

impl Location {
    fn of(caller: &Caller, environment: &Environment, host_config: &Config) -> Self {
        let Some(opened_in) = &caller.cwd else {
            if host_config.project_root.is_empty() {
                return Self::here(environment.cwd.clone(), RootSource::Cwd);
            }
            let configured = environment.expand(&environment.cwd, &host_config.project_root);
            return Self::here(configured, RootSource::Config);
        };
        if let Some(working_dir) = &caller.working_dir
            && let Some(other_root) = root::moved_to(opened_in, working_dir)
        {
            return Self {
                typed_root: other_root,
                root_source: RootSource::Session,
                whereabouts: Whereabouts::CameFrom(opened_in.clone()),
            };
        }
        Self::here(opened_in.clone(), RootSource::Session)
    }

    fn here(typed_root: PathBuf, root_source: RootSource) -> Self {
        Self {
            typed_root,
            root_source,
            whereabouts: Whereabouts::Here,
        }
    }
}

/// The folder that a call works in, as one caller sees it. Opening it writes nothing.
///
/// `config` is what was in force when the project was opened, so call [`Self::reload_config`]
/// after a change to the config file. Every write under `.sdd/` takes its path from
/// [`Self::sdd_for_writing`].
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
    /// The host's settings as it has stored them, with the values that could not be used.
    pub host_keys: Arc<config::Keys>,
    pub environment: Arc<Environment>,
    pub state_dir: PathBuf,
    pub trust: Trust,
}

impl Project {
    pub fn open(environment: Arc<Environment>, host_config: Arc<Config>, caller: Caller) -> Self {
        let location = Location::of(&caller, &environment, &host_config);
        Self::at(location, environment, host_config, caller)
    }

    fn at(
        location: Location,
        environment: Arc<Environment>,
        host_config: Arc<Config>,
        caller: Caller,
    ) -> Self {
        let root = disk::resolve(&location.typed_root);
        let state_dir = environment.state_dir(&root);
        let trust = Trust::new(&state_dir);
        let config = Config::clone(&host_config);
        let mut project = Self {
            root,
            typed_root: location.typed_root,
            root_source: location.root_source,
            whereabouts: location.whereabouts,
            visited_roots: Vec::new(),
            caller,
            config,
            host_config,
            host_keys: Arc::default(),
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
        Some(self.seen_from_here(folder, Whereabouts::MovedTo))
    }

    /// The projects among `visited_roots`. A folder where the plugin has never worked has nothing
    /// to guard.
    pub fn visited(&self) -> Vec<Self> {
        self.visited_roots
            .iter()
            .filter(|root| holds_plugin_files(root))
            .map(|root| self.seen_from_here(root, Whereabouts::MovedTo))
            .collect()
    }

    /// The projects that hold the conversation's folder, from the inside out.
    pub fn enclosing(&self) -> Vec<Self> {
        self.enclosing_roots()
            .map(|root| self.seen_from_here(root, Whereabouts::Inside))
            .collect()
    }

    fn enclosing_roots(&self) -> impl Iterator<Item = &Path> {
        let left = match &self.whereabouts {
            Whereabouts::CameFrom(folder) => Some(disk::resolve(folder)),
            _ => None,
        };
        self.folders_above()
            .filter(move |dir| Some(*dir) != left.as_deref() && holds_plugin_files(dir))
    }

    /// The folders above the one that the conversation works in. The home folder is no project of
    /// all that it holds, so they end below it.
    fn folders_above(&self) -> impl Iterator<Item = &Path> {
        let is_here = matches!(
            self.whereabouts,
            Whereabouts::Here | Whereabouts::CameFrom(_)
        );
        let above = self.root.ancestors().skip(1);
        above.take_while(move |dir| is_here && !self.environment.home.starts_with(dir))
    }

    /// The folder inside this project where the conversation works, if that is a project of its
    /// own. Its source is then not this project's to guard.
    pub fn inner_project(&self) -> Option<PathBuf> {
        match &self.whereabouts {
            Whereabouts::MovedTo(other) if other.starts_with(&self.root) => Some(other.clone()),
            Whereabouts::Inside(folder) => {
                let mut below_root = folder.ancestors().take_while(|dir| *dir != self.root);
                let is_own = |dir: &&Path| holds_plugin_files(dir) || git::is_checkout(dir);
                below_root.find(is_own).map(Path::to_owned)
            }
            _ => None,
        }
    }

    fn seen_from_here(&self, other_root: &Path, whereabouts: fn(PathBuf) -> Whereabouts) -> Self {
        // A relative path still counts from where the conversation is.
        let mut caller = self.caller.clone();
        caller
            .working_dir
            .get_or_insert_with(|| self.typed_root.clone());
        let location = Location {
            typed_root: other_root.to_owned(),
            root_source: self.root_source,
            whereabouts: whereabouts(self.root.clone()),
        };
        let environment = Arc::clone(&self.environment);
        let host_config = Arc::clone(&self.host_config);
        Self {
            host_keys: Arc::clone(&self.host_keys),
            ..Self::at(location, environment, host_config, caller)
        }
    }

    /// This project as it would be after these changes to the host's settings.
    pub fn with_host_changes(&self, changes: &config::Keys) -> Self {
        let mut keys = config::Keys::clone(&self.host_keys);
        keys.extend(changes.clone());
        let mut changed = self.clone();
        changed.host_config = Arc::new(Config::default().layered(&keys).config);
        changed.host_keys = Arc::new(keys);
        changed.reload_config();
        changed
    }

    /// `.sdd/config.json` as it is now.
    pub fn config_file(&self) -> Result<config::File<'_>> {
        let mut held = self.held(config::FILE)?;
        // With the whole folder gone this is a new project at an old path, unless there is work
        // to put back.
        if !self.root.join(SDD).is_dir() && !copies::has(self, &self.root.join(SDD)) {
            held.last = None;
        }
        Ok(config::File::new(held, &self.host_config))
    }

    /// A config file that cannot be read may hold stricter rules than the host's settings, so then
    /// nothing looser than the defaults applies.
    pub fn reload_config(&mut self) {
        self.config = match self.config_file() {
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
        let rules = format!("# Credentials, grants and checkpoints stay out of git.\n*\n{rules}");
        files::write(&path, rules, files::ORDINARY)
    }

    /// Keeps a text that is too long for a question, and returns the file's name for the person.
    pub fn keep_proposal(&self, text: &str, extension: &str) -> Result<String> {
        let stem = Digest::of(text).short();
        let path = self.sdd_for_writing(format!("{PROPOSALS_DIR}/{stem}.{extension}"))?;
        files::write(&path, text, files::PRIVATE)?;
        Ok(self.show(&path))
    }

    /// A file under `.sdd/`, beside what the trust record knows of it.
    pub fn held(&self, name: &str) -> Result<Held> {
        self.trust.read(&self.sdd(name))
    }

    /// Guards every read-and-write of the project's small files. It is never held while the person
    /// is asked.
    pub fn lock(&self) -> Result<Lock> {
        self.lock_named("state")
    }

    pub fn lock_named(&self, name: &str) -> Result<Lock> {
        Lock::take(&self.sdd_for_writing(format!("locks/{name}"))?)
    }

    /// Whether a call holds that lock now.
    pub fn is_locked(&self, name: &str) -> bool {
        Lock::is_held(&self.sdd(format!("locks/{name}")))
    }

    /// Whether the plugin, or the one that it replaces, has worked here.
    pub fn has_plugin_files(&self) -> bool {
        holds_plugin_files(&self.root) || self.config_file().is_ok_and(|file| file.sets_any())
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
                "The host is in read-only mode and this operation writes files. Ask the person to \
                 allow workspace writes."
            );
        }
        Ok(())
    }

    /// The path of a user's file. A relative one starts where the conversation is.
    pub fn locate(&self, typed_path: &str) -> PathBuf {
        let working_dir = self.caller.working_dir.as_ref().unwrap_or(&self.root);
        self.environment.expand(working_dir, typed_path)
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
        brakes.extend(self.folders_above().map(|dir| dir.join(SDD).join(STOP)));
        brakes
    }

    /// What the model must know if the conversation has moved here from another project, or was
    /// opened inside one.
    pub fn move_notice(&self) -> Option<String> {
        let Whereabouts::CameFrom(folder) = &self.whereabouts else {
            let outer = self.enclosing_roots().next()?;
            return Some(format!(
                "This conversation was opened in {}, which lies inside the project {}. That \
                 project's guard and stop.md hold here, but its specs and credentials are not \
                 used. To work with those, ask the person to open the conversation there.",
                self.root.display(),
                outer.display()
            ));
        };
        Some(format!(
            "This conversation has moved to {}, and the Odoo tools now work there. The specs, \
             credentials and approvals of {} do not count there. To go on with those, move the \
             conversation back.",
            self.root.display(),
            folder.display()
        ))
    }

    /// The line that tells the model where the root is, and why there.
    pub fn root_line(&self) -> String {
        let origin = match self.root_source {
            RootSource::Session => "session cwd",
            RootSource::Config => "configured fallback",
            RootSource::Cwd => "LAST RESORT: the host's own folder; set projectRoot",
        };
        format!("Project root: {} [{origin}]", self.root.display())
    }
}
