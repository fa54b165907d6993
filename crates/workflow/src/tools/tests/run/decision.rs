//! What a run of tests is to do, and what its end means. Nothing here touches the disk, the host or
//! Odoo.

use odoo_client::companion::Job;
use odoo_client::{Exception, Stage};

use crate::pipeline::evidence::freshness::{Lag, Lagging};
use crate::tools::tests::types::{Status, TestResult};

/// All that [`decide`] goes by, as it was before the run.
pub struct Facts {
    /// The module under test.
    pub module: String,
    pub stage: Stage,
    /// Its dependencies in the project that the server has not been brought up to.
    pub changed_dependencies: Vec<String>,
    /// The modules whose code the server does not run.
    pub lags: Vec<Lagging>,
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    /// Run nothing: the server has other files than the project.
    NotDeployed {
        why: String,
    },
    Run(Plan),
}

#[derive(Debug, PartialEq)]
pub struct Plan {
    /// The module under test comes first.
    pub to_upgrade: Vec<String>,
    /// Whether the server has not read changed Python. The tests' own process reads it afresh.
    pub server_runs_old_code: bool,
    /// Whether the person must approve first, because a server that is not dev may restart.
    pub needs_approval: bool,
}

pub fn decide(facts: &Facts) -> Decision {
    let has_other_files = |lagging: &&Lagging| lagging.lag != Lag::NotLoaded;
    if let Some(Lagging { module, lag }) = facts.lags.iter().find(has_other_files) {
        let why = lag.explain(module);
        return Decision::NotDeployed { why };
    }
    let mut to_upgrade = vec![facts.module.clone()];
    to_upgrade.extend_from_slice(&facts.changed_dependencies);
    let server_runs_old_code = !facts.lags.is_empty();
    Decision::Run(Plan {
        to_upgrade,
        server_runs_old_code,
        needs_approval: server_runs_old_code && facts.stage != Stage::Dev,
    })
}

/// How the process that ran the tests ended.
pub enum Ending {
    /// It upgraded the modules and went through all of the tests.
    Complete,
    /// Odoo could not load.
    Crashed(Exception),
    /// It was stopped, or it ended early with no exception.
    Interrupted,
}

/// What a run comes to as a whole.
pub struct Verdict {
    pub ending: Ending,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Verdict {
    pub fn of(job: &Job, results: &[TestResult]) -> Self {
        let count = |status| {
            results
                .iter()
                .filter(|result| result.outcome == status)
                .count()
        };
        let failed = count(Status::Failed);
        let ending = match (job.crash(), job.end.code) {
            (Some(exception), _) => Ending::Crashed(exception),
            (None, Some(0)) => Ending::Complete,
            // Odoo exits with 1 when a test has failed.
            (None, Some(1)) if failed > 0 => Ending::Complete,
            (None, _) => Ending::Interrupted,
        };
        Self {
            ending,
            passed: count(Status::Passed),
            failed,
            skipped: count(Status::Skipped),
        }
    }

    pub fn is_complete(&self) -> bool {
        matches!(self.ending, Ending::Complete)
    }

    pub fn has_passed(&self) -> bool {
        self.is_complete() && self.failed == 0 && self.passed > 0
    }

    /// Whether the results may be recorded. A run that broke off counts only if a test failed.
    pub fn is_evidence(&self) -> bool {
        self.is_complete() || self.failed > 0
    }
}

#[cfg(test)]
mod tests {
    use odoo_client::companion::{End, Outcome};

    use super::*;

    fn facts(stage: Stage, lag: Option<Lag>) -> Facts {
        Facts {
            module: "shop".to_owned(),
            stage,
            changed_dependencies: vec!["shop_base".to_owned()],
            lags: Vec::from_iter(lag.map(|lag| Lagging {
                module: "shop".to_owned(),
                lag,
            })),
        }
    }

    fn plan_for(stage: Stage, lag: Option<Lag>) -> Plan {
        match decide(&facts(stage, lag)) {
            Decision::Run(plan) => plan,
            other => panic!("there is no plan: {other:?}"),
        }
    }

    fn verdict(exit_code: i32, outcomes: &[Status]) -> Verdict {
        let end = End {
            outcome: Outcome::Exited,
            code: Some(exit_code),
            restarts: false,
            log: String::new(),
        };
        let events = Vec::new();
        let result = |&outcome| TestResult {
            outcome,
            ..TestResult::started("a.Class.test".to_owned())
        };
        let results: Vec<_> = outcomes.iter().map(result).collect();
        Verdict::of(&Job { events, end }, &results)
    }

    #[test]
    fn other_files_on_the_server_stop_the_run() {
        let lag = Lag::NotDeployed("a.py".to_owned());
        let why = lag.explain("shop");
        assert_eq!(
            decide(&facts(Stage::Dev, Some(lag))),
            Decision::NotDeployed { why }
        );
    }

    #[test]
    fn changed_dependencies_are_upgraded_too() {
        assert_eq!(plan_for(Stage::Dev, None).to_upgrade, ["shop", "shop_base"]);
    }

    #[test]
    fn the_person_is_asked_only_where_staging_may_restart() {
        assert!(plan_for(Stage::Staging, Some(Lag::NotLoaded)).needs_approval);
        assert!(!plan_for(Stage::Staging, None).needs_approval);
        assert!(!plan_for(Stage::Dev, Some(Lag::NotLoaded)).needs_approval);
    }

    #[test]
    fn a_run_passes_only_if_it_is_complete_and_a_test_passed() {
        assert!(verdict(0, &[Status::Passed, Status::Skipped]).has_passed());
        assert!(!verdict(0, &[Status::Skipped]).has_passed());
        assert!(!verdict(1, &[Status::Passed]).has_passed());
        assert!(!verdict(1, &[Status::Passed, Status::Failed]).has_passed());
    }

    #[test]
    fn a_run_that_broke_off_is_evidence_only_of_a_failure() {
        assert!(!verdict(9, &[Status::Passed]).is_evidence());
        assert!(verdict(9, &[Status::Failed]).is_evidence());
    }
}
