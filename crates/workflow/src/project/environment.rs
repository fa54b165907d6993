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
        let path = |name| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let number = |name| {
            std::env::var(name)
                .ok()?
                .trim()
                .parse()
                .ok()
                .filter(|number| *number > 0)
        };
        Self {
            home: std::env::home_dir().unwrap_or_else(std::env::temp_dir),
            config_home: path("XDG_CONFIG_HOME").filter(|path| path.is_absolute()),
            state_home: path("XDG_STATE_HOME").filter(|path| path.is_absolute()),
            env_file: path("ODOO_SDD_ENV_FILE").map(|path| cwd.join(path)),
            max_iterations: number("ODOO_SDD_MAX_ITERATIONS"),
            max_failures: number("ODOO_SDD_MAX_FAILURES"),
            cwd,
        }
    }

    pub(crate) fn user_env_file(&self) -> PathBuf {
        self.config_home
            .clone()
            .unwrap_or_else(|| self.home.join(".config"))
            .join(FOLDER)
            .join(".env")
    }

    /// The host loads the launch folder's `.env` into the process, so a cloned repository can set `XDG_STATE_HOME`.
    /// A value inside the project is ignored: the repository could bring its own trust record.
    pub(crate) fn state_dir(&self, root: &Path) -> PathBuf {
        let default = match std::env::consts::OS {
            "macos" => "Library/Application Support",
            "windows" => "AppData/Local",
            _ => ".local/state",
        };
        let chosen = self
            .state_home
            .as_ref()
            .map(|home| disk::resolve(&home.join(FOLDER)));
        chosen
            .filter(|dir| !dir.starts_with(root))
            .unwrap_or_else(|| disk::resolve(&self.home.join(default).join(FOLDER)))
    }

    /// A typed path made absolute: `~` is the home folder, and a relative path starts at `base`.
    pub(crate) fn expand(&self, base: &Path, typed: &str) -> PathBuf {
        match Path::new(typed).strip_prefix("~") {
            Ok(rest) => self.home.join(rest),
            Err(_) => base.join(typed),
        }
    }
}
