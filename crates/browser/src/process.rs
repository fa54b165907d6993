//! Finding and starting Chromium.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::error::{Error, Result};

const NAMES: [&str; 5] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
];
const ON_MACOS: &str = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

const TIME_TO_END: Duration = Duration::from_secs(3);

const FLAGS: [&str; 12] = [
    "--headless",
    "--remote-debugging-pipe",
    // What is not intercepted, such as a WebSocket, finds no host.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    // A page that is kept for the Back button may hold storage that the next one waits for.
    "--disable-back-forward-cache",
];

/// Chromium takes its commands on the descriptors 3 and 4, and ends when they close. So it cannot
/// outlive this process, and opens no port.
const WITH_PIPES: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#;

/// The first Chromium on `PATH`.
pub fn find() -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let in_folders = |name| folders.iter().map(move |folder| folder.join(name));
    let mut candidates = NAMES
        .into_iter()
        .flat_map(in_folders)
        .chain([ON_MACOS.into()]);
    candidates.find(|path| path.is_file())
}

/// A running Chromium with an empty profile. Dropping it ends both.
pub struct Process {
    pub child: Child,
    profile: TempDir,
}

impl Process {
    pub fn start(program: &Path) -> Result<Self> {
        if cfg!(windows) {
            let why = "the plugin drives it only on Linux and macOS, and in WSL.";
            return Err(Error::NotStarted(why.to_owned()));
        }
        let not_started = |error: std::io::Error| Error::NotStarted(error.to_string());
        let profile = tempfile::Builder::new()
            .prefix("odoo-sdd-browser-")
            .tempdir();
        let profile = profile.map_err(not_started)?;
        let log = File::create(profile.path().join("log")).map_err(not_started)?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WITH_PIPES]).arg(program).args(FLAGS);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        if is_root(&log) {
            // Chromium refuses to start as root with its sandbox.
            command.arg("--no-sandbox");
        }
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log);
        let child = command.spawn().map_err(not_started)?;
        Ok(Self { child, profile })
    }

    pub fn end_of_log(&self) -> String {
        let log = std::fs::read_to_string(self.profile.path().join("log")).unwrap_or_default();
        sdd_base::text::tail(log.trim(), 400)
    }
}

/// By the owner of a file that this process has just made.
#[cfg(unix)]
fn is_root(own_file: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    own_file.metadata().is_ok_and(|file| file.uid() == 0)
}

#[cfg(not(unix))]
fn is_root(_: &File) -> bool {
    false
}

impl Drop for Process {
    fn drop(&mut self) {
        // Its pipe is closed. Killed at once, it would leave helpers that write to the profile.
        let asked = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && asked.elapsed() < TIME_TO_END {
            thread::sleep(Duration::from_millis(10));
        }
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
