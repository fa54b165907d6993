//! What the plugin keeps between calls.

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
use crate::project::config::Layered;
use crate::project::{Config, Environment, Project};

/// One for each host process, shared by all of its conversations and threads.
///
/// It holds the host's settings, caches, and notes on the calls in progress. All that must outlive
/// the process is in the projects' files and in the trust record. None of its methods may panic.
pub struct Plugin {
    environment: Arc<Environment>,
    host_config: Mutex<Arc<Config>>,
    visits: Visits,
    pub(super) shared: Shared,
    pub(super) views: Views,
    pub(super) scope: SpecScope,
    pub(super) in_flight: PerCall<InFlight>,
    pub(super) watches: PerCall<Vec<Watched>>,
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
            host_config: Mutex::default(),
            visits: Visits::default(),
            shared: Shared::with_connections(connections),
            views: Views::default(),
            scope: SpecScope::default(),
            in_flight: PerCall::new(),
            watches: PerCall::new(),
        }
    }

    /// Takes the host's settings, and returns a sentence for each key that could not be used.
    pub fn configure(&self, settings: &Value) -> Vec<String> {
        let keys = settings.as_object().cloned().unwrap_or_default();
        let Layered { config, problems } = Config::default().layered(&keys);
        *locked(&self.host_config) = Arc::new(config);
        self.views.forget_all();
        problems
    }

    /// The caller's project, read from the disk now.
    pub(super) fn project(&self, caller: &Caller) -> Project {
        let host_config = Arc::clone(&locked(&self.host_config));
        let mut project = Project::open(Arc::clone(&self.environment), host_config, caller.clone());
        if self.visits.note(&project) {
            self.views.forget_all();
        }
        project.visited_roots = self.visits.before(&project);
        project
    }

    pub(super) fn view(&self, caller: &Caller) -> Arc<View> {
        self.views.get(caller, || self.project(caller))
    }
}
