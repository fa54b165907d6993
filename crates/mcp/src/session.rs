//! What all calls of one server process share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use sdd_base::{Cancel, locked};
use sdd_workflow::{Environment, Plugin};

use crate::options::Options;

pub struct Session {
    pub plugin: Plugin,
    pub options: Options,
    pub environment: Environment,
    /// The conversation of each call whose client names none.
    pub conversation: String,
    /// The project among the client's roots, once the client has listed them.
    pub root: Mutex<Option<PathBuf>>,
    threads: Mutex<Vec<(Cancel, JoinHandle<()>)>>,
}

impl Session {
    pub fn new(options: Options) -> Self {
        let environment = Environment::of_process();
        Self {
            plugin: Plugin::new(environment.clone()),
            options,
            environment,
            conversation: format!("mcp-{}", new_id()),
            root: Mutex::default(),
            threads: Mutex::default(),
        }
    }

    /// Runs work that may block. `cancel` fires if the server ends before the work does.
    pub fn spawn(self: &Arc<Self>, cancel: Cancel, work: impl FnOnce(&Self) + Send + 'static) {
        let session = Arc::clone(self);
        let mut threads = locked(&self.threads);
        threads.retain(|(_, thread)| !thread.is_finished());
        threads.push((cancel, thread::spawn(move || work(&session))));
    }

    pub fn cancel_calls(&self) {
        for (cancel, _) in locked(&self.threads).iter() {
            cancel.fire();
        }
    }

    /// A cancelled call still records what it has sent to Odoo, so it is waited for.
    pub fn end_calls(&self) {
        self.cancel_calls();
        let threads = std::mem::take(&mut *locked(&self.threads));
        for (_, thread) in threads {
            // A panic has been written to the error stream already.
            let _ = thread.join();
        }
    }
}

pub fn new_id() -> String {
    format!("{:016x}", fastrand::u64(..))
}
