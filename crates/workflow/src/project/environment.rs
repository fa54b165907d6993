//! The folders and variables of the plugin's process.

use std::path::{Path, PathBuf};

use sdd_base::disk;

/// The folder name under the user's config and state folders, shared with the TypeScript plugin.
const FOLDER: &str = "dsh-odoo-sdd";

/// What the plugin takes from its process, read once.
#[derive(Clone, Debug)]
pub struct Environment {
    pub cwd: PathBuf,
    pub home: PathBuf,
    pub config_home: Option<PathBuf>,
    pub state_home: Option<PathBuf>,
    pub env_file: Option<PathBuf>,
    pub max_iterations: Option<u32>,
    pub max_failures: Option<u32>,
}

impl Environment {
    pub fn of_process() -> Self {
        let cwd = std::env::current_dir().unwrap_or_default();
        Self {
            home: std::env::home_dir().unwrap_or_else(std::env::temp_dir),
            config_home: path_in("XDG_CONFIG_HOME").filter(|path| path.is_absolute()),
            state_home: path_in("XDG_STATE_HOME").filter(|path| path.is_absolute()),
            env_file: path_in("ODOO_SDD_ENV_FILE").map(|path| cwd.join(path)),
            max_iterations: positive_number_in("ODOO_SDD_MAX_ITERATIONS"),
            max_failures: positive_number_in("ODOO_SDD_MAX_FAILURES"),
            cwd,
        }
    }

    /// The credential file that serves all of the user's projects.
    pub(crate) fn user_env_file(&self) -> PathBuf {
        let config_home = match &self.config_home {
            Some(folder) => folder.clone(),
            None => self.home.join(".config"),
        };
        config_home.join(FOLDER).join(".env")
    }

    /// The folder of the trust record, for the project at `root`.
    ///
    /// The host loads the launch folder's `.env` into the process, so a cloned repository can set
    /// `XDG_STATE_HOME`. A value inside the project is ignored: the repository could bring its own
    /// trust record.
    pub(crate) fn state_dir(&self, root: &Path) -> PathBuf {
        if let Some(state_home) = &self.state_home {
            let dir = disk::resolve(&state_home.join(FOLDER));
            if !dir.starts_with(root) {
                return dir;
            }
        }
        let default = match std::env::consts::OS {
            "macos" => "Library/Application Support",
            "windows" => "AppData/Local",
            _ => ".local/state",
        };
        disk::resolve(&self.home.join(default).join(FOLDER))
    }

    /// A typed path made absolute: `~` is the home folder, and a relative path starts at `base`.
    pub(crate) fn expand(&self, base: &Path, typed: &str) -> PathBuf {
        match Path::new(typed).strip_prefix("~") {
            Ok(rest) => self.home.join(rest),
            Err(_) => base.join(typed),
        }
    }
}

fn path_in(variable: &str) -> Option<PathBuf> {
    let value = std::env::var_os(variable)?;
    (!value.is_empty()).then(|| PathBuf::from(value))
}

fn positive_number_in(variable: &str) -> Option<u32> {
    let value = std::env::var(variable).ok()?;
    let number = value.trim().parse().ok()?;
    (number > 0).then_some(number)
}
