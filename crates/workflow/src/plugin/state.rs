//! What the plugin keeps between calls.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use odoo_client::Connector;
use sdd_base::locked;
use serde_json::Value;

use super::in_flight::{InFlight, PerCall, Watched};
use super::visits::Visits;
use crate::access::grants::Connections;
use crate::context::Shared;
use crate::guard::{SpecScope, View, Views};
use crate::host::Caller;
use crate::project::config::Keys;
use crate::project::{Config, Environment, Project};
use crate::settings::stored;
use crate::store::Presence;

/// The host's settings as it has stored them, and the config that they give.
#[derive(Clone, Default)]
struct HostSettings {
    keys: Arc<Keys>,
    config: Arc<Config>,
}

/// One for each host process, shared by all of its conversations and threads.
///
/// It holds the host's settings, caches, and notes on the calls in progress. All that must outlive
/// the process is in the projects' files and in the trust record. None of its methods may panic.
pub struct Plugin {
    environment: Arc<Environment>,
    host_settings: Mutex<HostSettings>,
    visits: Visits,
    pub(super) shared: Shared,
    pub(super) views: Views,
    pub(super) scope: SpecScope,
    pub(super) in_flight: PerCall<InFlight>,
    pub(super) watches: PerCall<Vec<Watched>>,
    /// The projects in which this process watches for edits before an approval.
    pub(super) watched_roots: Mutex<HashMap<PathBuf, Presence>>,
}

impl Plugin {
    pub fn new(environment: Environment) -> Self {
        Self::with_connections(environment, Connections::default())
    }

    /// A plugin that reaches Odoo through `connector`, and not over HTTP.
    pub fn with_connector(environment: Environment, connector: Arc<dyn Connector>) -> Self {
        Self::with_connections(environment, Connections::with_connector(connector))
    }

    fn with_connections(environment: Environment, connections: Connections) -> Self {
        Self {
            environment: Arc::new(environment),
            host_settings: Mutex::default(),
            visits: Visits::default(),
            shared: Shared::with_connections(connections),
            views: Views::default(),
            scope: SpecScope::default(),
            in_flight: PerCall::new(),
            watches: PerCall::new(),
            watched_roots: Mutex::default(),
        }
    }

    /// Takes the host's settings, and returns a sentence for each value that breaks a rule.
    pub fn configure(&self, settings: &Value) -> Vec<String> {
        let keys = settings.as_object().cloned().unwrap_or_default();
        let problems = stored::of_values(&keys);
        *locked(&self.host_settings) = HostSettings {
            config: Arc::new(Config::default().layered(&keys).config),
            keys: Arc::new(keys),
        };
        self.views.forget_all();
        let sentences = problems
            .iter()
            .map(|problem| problem.with_key().to_string());
        sentences.collect()
    }

    /// The caller's project, read from the disk now.
    pub(super) fn project(&self, caller: &Caller) -> Project {
        let mut project = self.open(caller.clone());
        if self.visits.note(&project) {
            self.views.forget_all();
        }
        project.visited_roots = self.visits.before(&project);
        project
    }

    /// A project that does not exist, and so has nothing but the host's settings.
    pub(super) fn unknown_project(&self) -> Project {
        self.open(Caller {
            cwd: Some(self.environment.home.join("<project>")),
            ..Caller::default()
        })
    }

    pub(super) fn open(&self, caller: Caller) -> Project {
        let HostSettings { keys, config } = locked(&self.host_settings).clone();
        Project {
            host_keys: keys,
            ..Project::open(Arc::clone(&self.environment), config, caller)
        }
    }

    pub(super) fn view(&self, caller: &Caller) -> Arc<View> {
        self.views.get(caller, || self.project(caller))
    }
}
