//! What an install or upgrade is to do. Nothing here touches the disk, the host or Odoo.

use odoo_client::{Stage, modules};

use crate::pipeline::evidence::freshness::{Lag, Lagging};
use crate::tools::module::types::Operation;

/// All that [`decide`] goes by, as it was before anything was sent.
pub struct Facts {
    /// An install or an upgrade.
    pub operation: Operation,
    pub stage: Stage,
    /// The modules that the operation is for.
    pub names: Vec<String>,
    /// The project's modules whose code the server does not run. Only the companion sees that, so
    /// without it there are none.
    pub lags: Vec<Lagging>,
    /// The server's rows for `names`. They are not read if [`Self::has_other_files`].
    pub rows: Vec<modules::Module>,
    /// Whether the server reads a column that only the upgrade will make. A server that reloads
    /// its Python by itself can do that. This too is set only where there is a companion.
    pub lacks_column: bool,
}

impl Facts {
    /// Whether the server has other files than the project, which no restart can put right.
    pub fn has_other_files(&self) -> bool {
        self.lags
            .iter()
            .any(|lagging| lagging.lag != Lag::NotLoaded)
    }

    /// Whether the module is in the database: it is installed, or an operation on it is pending.
    pub fn is_in_database(&self, name: &str) -> bool {
        self.rows
            .iter()
            .any(|row| row.name == name && !row.is_absent())
    }

    fn is_installed(&self, name: &str) -> bool {
        self.rows
            .iter()
            .any(|row| row.name == name && row.is_installed())
    }
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    /// Send nothing: the server has other files than the project.
    NotDeployed,
    /// Send nothing: this module cannot be upgraded before it is installed.
    NotInstalled {
        name: String,
    },
    Send(Plan),
}

/// What is sent, and how. Each name of the facts is either in `to_send` or in `already_installed`.
#[derive(Debug, PartialEq)]
pub struct Plan {
    pub to_send: Vec<String>,
    /// Odoo answers an install of an installed module with success and loads nothing, so these are
    /// not sent.
    pub already_installed: Vec<String>,
    /// Whether the person must approve first, because this changes production.
    pub needs_approval: bool,
    pub route: Route,
}

#[derive(Debug, PartialEq)]
pub enum Route {
    /// There is nothing to send.
    Nothing,
    /// The running server does it, as if the button in Apps were pressed.
    Button,
    /// The running server cannot do it. The companion loads the modules in a child process, and
    /// then restarts the server.
    ChildProcess(RestartCause),
}

#[derive(Debug, PartialEq)]
pub enum RestartCause {
    /// The server has not read changed Python or a changed manifest.
    CodeNotLoaded {
        /// The modules with such a change that the operation is not for. The restart brings in
        /// their code too, so they are upgraded with the rest.
        others: Vec<String>,
    },
    /// See [`Facts::lacks_column`].
    MissingColumn,
}

impl Plan {
    /// Every module that Odoo is told to load.
    pub fn to_load(&self) -> Vec<String> {
        let mut names = self.to_send.clone();
        if let Route::ChildProcess(RestartCause::CodeNotLoaded { others }) = &self.route {
            names.extend_from_slice(others);
        }
        names
    }

    pub fn restarts(&self) -> bool {
        matches!(self.route, Route::ChildProcess(_))
    }
}

pub fn decide(facts: &Facts) -> Decision {
    if facts.has_other_files() {
        return Decision::NotDeployed;
    }
    let mut to_send = Vec::new();
    let mut already_installed = Vec::new();
    for name in facts.names.iter().cloned() {
        match facts.operation {
            Operation::Upgrade if !facts.is_in_database(&name) => {
                return Decision::NotInstalled { name };
            }
            Operation::Install if facts.is_installed(&name) => already_installed.push(name),
            _ => to_send.push(name),
        }
    }
    Decision::Send(Plan {
        needs_approval: facts.stage == Stage::Production && !to_send.is_empty(),
        route: choose_route(facts, &to_send),
        to_send,
        already_installed,
    })
}

fn choose_route(facts: &Facts, to_send: &[String]) -> Route {
    if to_send.is_empty() {
        return Route::Nothing;
    }
    if !facts.lags.is_empty() {
        let lagging = facts.lags.iter().map(|lagging| &lagging.module);
        let others = lagging
            .filter(|name| !facts.names.contains(name))
            .cloned()
            .collect();
        return Route::ChildProcess(RestartCause::CodeNotLoaded { others });
    }
    if facts.lacks_column {
        return Route::ChildProcess(RestartCause::MissingColumn);
    }
    Route::Button
}

#[cfg(test)]
mod tests {
    use odoo_client::modules::State;

    use super::*;

    /// A dev server that runs the project's code, with each module's name and state.
    fn facts(operation: Operation, states: &[(&str, State)]) -> Facts {
        let row = |(name, state): &(&str, State)| modules::Module {
            id: 1,
            name: (*name).to_owned(),
            state: state.clone(),
            latest_version: false.into(),
        };
        Facts {
            operation,
            stage: Stage::Dev,
            names: states.iter().map(|&(name, _)| name.to_owned()).collect(),
            lags: Vec::new(),
            rows: states.iter().map(row).collect(),
            lacks_column: false,
        }
    }

    fn lagging(module: &str, lag: Lag) -> Lagging {
        Lagging {
            module: module.to_owned(),
            lag,
        }
    }

    fn plan_for(facts: &Facts) -> Plan {
        match decide(facts) {
            Decision::Send(plan) => plan,
            other => panic!("there is no plan: {other:?}"),
        }
    }

    #[test]
    fn an_install_leaves_out_what_is_installed() {
        let states = [("old", State::Installed), ("new", State::Uninstalled)];
        let plan = plan_for(&facts(Operation::Install, &states));
        assert_eq!(plan.to_send, ["new"]);
        assert_eq!(plan.already_installed, ["old"]);
        assert_eq!(plan.route, Route::Button);
        assert!(!plan.needs_approval);
    }

    #[test]
    fn an_upgrade_needs_each_module_in_the_database() {
        let states = [("stuck", State::ToUpgrade), ("new", State::Uninstalled)];
        let name = "new".to_owned();
        let decision = decide(&facts(Operation::Upgrade, &states));
        assert_eq!(decision, Decision::NotInstalled { name });
    }

    #[test]
    fn other_files_on_the_server_stop_it_before_anything_else() {
        let mut facts = facts(Operation::Upgrade, &[("shop", State::Uninstalled)]);
        facts.lags = vec![lagging("shop", Lag::NotDeployed("a.py".to_owned()))];
        assert_eq!(decide(&facts), Decision::NotDeployed);
    }

    #[test]
    fn a_restart_also_loads_the_other_modules_that_changed() {
        let mut facts = facts(Operation::Upgrade, &[("shop", State::Installed)]);
        facts.lags = vec![
            lagging("shop", Lag::NotLoaded),
            lagging("shop_base", Lag::NotLoaded),
        ];
        let plan = plan_for(&facts);
        assert!(plan.restarts());
        assert_eq!(plan.to_send, ["shop"]);
        assert_eq!(plan.to_load(), ["shop", "shop_base"]);
    }

    #[test]
    fn a_missing_column_takes_a_child_process() {
        let mut facts = facts(Operation::Upgrade, &[("shop", State::Installed)]);
        facts.lacks_column = true;
        let route = plan_for(&facts).route;
        assert_eq!(route, Route::ChildProcess(RestartCause::MissingColumn));
    }

    #[test]
    fn nothing_to_send_restarts_nothing() {
        let mut facts = facts(Operation::Install, &[("shop", State::Installed)]);
        facts.lags = vec![lagging("shop", Lag::NotLoaded)];
        assert_eq!(plan_for(&facts).route, Route::Nothing);
    }

    #[test]
    fn production_asks_only_if_something_is_sent() {
        let mut facts = facts(Operation::Upgrade, &[("shop", State::Installed)]);
        facts.stage = Stage::Production;
        assert!(plan_for(&facts).needs_approval);
        facts.operation = Operation::Install;
        assert!(!plan_for(&facts).needs_approval);
    }
}
