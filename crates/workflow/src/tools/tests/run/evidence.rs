//! Recording the results of tests as the evidence of the criteria that they name.

use odoo_client::Client;
use odoo_client::companion::{Event, Happening, Job};
use odoo_source::addons::suite::Suite;
use sdd_base::digest::Digest;

use super::decision::Verdict;
use super::options::Options;
use super::report;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::change::{self, Change};
use crate::pipeline::evidence::claim::{self, Claim};
use crate::pipeline::evidence::naming::{self, Test};
use crate::pipeline::evidence::recording::{self, CheckRun, Outcome};
use crate::pipeline::final_checks::lines::Changed;
use crate::pipeline::final_checks::{self, About};
use crate::pipeline::spec::Check;
use crate::pipeline::spec::check::WHOLE_SUITE;
use crate::pipeline::spec::final_checks::{CheckResult, CheckState};
use crate::pipeline::{Mode, Spec};
use crate::project::config::FinalCheck;
use crate::tools::tests::types::{Status, TestResult};

/// How many classes may stand between a test's class and a subclass that runs it. The limit also
/// ends a circle of bases.
const MAX_CLASSES_BETWEEN: u32 = 6;

/// The conversation's spec, with the digest that its change had before the run. No evidence is
/// recorded if the code is another by the end.
pub struct SpecUnderTest {
    spec: Spec,
    code: Digest,
}

impl SpecUnderTest {
    /// `None` if no spec can take evidence. The tests are run all the same.
    pub fn open(cx: &Context) -> Result<Option<Self>> {
        let Ok(spec) = claim::open_spec(cx) else {
            return Ok(None);
        };
        let code = Change::of(&cx.project, &spec, cx.cancel())?.digest;
        Ok(Some(Self { spec, code }))
    }

    /// Records the run among the final checks, if it shows how the whole suite stands. `summary` is
    /// what the model is told of its end. Returns what it is told of the changed lines.
    pub fn record_final_checks(
        &self,
        cx: &Context,
        seen: &Seen,
        options: &Options,
        summary: &[String],
    ) -> Result<Vec<String>> {
        let about = About {
            spec: &self.spec.id,
            module: &seen.module.name,
            code: self.code,
            target: Some(seen.client.target()),
        };
        let verdict = seen.verdict;
        if !options.is_whole_suite() && verdict.failed == 0 {
            return Ok(Vec::new());
        }
        let state = if verdict.has_passed() {
            CheckState::Passed
        } else if verdict.is_complete() && verdict.failed == 0 {
            CheckState::NotRun
        } else {
            CheckState::Failed
        };
        let failed = seen
            .results
            .iter()
            .filter(|result| result.outcome == Status::Failed);
        let mut lines: Vec<_> = failed.map(report::one_line).collect();
        lines.push(summary.join(" "));
        final_checks::record(cx, about, FinalCheck::Tests, CheckResult { state, lines })?;
        if !options.is_whole_suite() {
            return Ok(Vec::new());
        }
        let result = self.judge_lines(cx, seen)?;
        let is_worth_telling = result.state == CheckState::Noted && verdict.has_passed();
        let told = result
            .lines
            .iter()
            .filter(|_| is_worth_telling)
            .cloned()
            .collect();
        final_checks::record(cx, about, FinalCheck::Lines, result)?;
        Ok(told)
    }

    fn judge_lines(&self, cx: &Context, seen: &Seen) -> Result<CheckResult> {
        let is_statements = |event: &&Event| event.event == Happening::Statements;
        let Some(all) = seen.job.events.iter().find(is_statements) else {
            let why =
                "The tests did not run to their end, or the companion is of an earlier release.";
            return Ok(CheckResult::new(CheckState::Partial, why));
        };
        let spec = &self.spec;
        let run = SuiteRun {
            suite: seen.suite,
            results: seen.results,
        };
        let mut by_criterion = Vec::new();
        for named in naming::pair(
            &cx.project,
            &spec.dir,
            Some(spec),
            &seen.module.dir,
            seen.suite,
        )? {
            if !named.tests.is_empty() {
                let results = named.tests.iter().flat_map(|test| run.results_of(test));
                let executed = results.flat_map(|result| result.executed.clone()).collect();
                by_criterion.push((named.criterion.id.clone(), executed));
            }
        }
        let executed = seen
            .results
            .iter()
            .flat_map(|result| result.executed.clone())
            .collect();
        let changed = Changed::of(&cx.project, spec, seen.module, &all.statements)?;
        Ok(changed.judge(&executed, &by_criterion))
    }

    /// Returns the lines that say what was recorded, and what was not. `claim` is on the whole suite.
    pub fn record(&self, cx: &Context, seen: &Seen, claim: Option<Claim>) -> Result<Vec<String>> {
        let Seen {
            client,
            module,
            suite,
            results,
            verdict,
            ..
        } = *seen;
        let spec = &self.spec;
        let all_planned = spec.planned_criteria();
        let run = SuiteRun { suite, results };
        let mut check_runs = Vec::new();
        let mut lines = Vec::new();
        for named in naming::pair(&cx.project, &spec.dir, Some(spec), &module.dir, suite)? {
            if named.tests.is_empty() {
                continue;
            }
            let id = &named.criterion.id;
            let Some(planned) = all_planned
                .iter()
                .find(|planned| planned.criterion.id == *id)
            else {
                continue;
            };
            let check = run.check_of(module, &named.tests);
            let outcome = match claim::require_layer(planned, &check) {
                Ok(()) => run.joint_outcome(&named.tests),
                Err(wrong_layer) => Err(wrong_layer.to_string()),
            };
            match outcome {
                Ok(outcome) => check_runs.push(CheckRun {
                    planned: planned.clone(),
                    check,
                    outcome,
                }),
                Err(why) => lines.push(format!("No evidence for {id}: {why}")),
            }
        }
        if !check_runs.is_empty() {
            let recorded =
                recording::record(cx, &spec.id, Some(client), Some(self.code), &check_runs);
            lines.insert(0, recorded);
        } else if lines.is_empty() && claim.is_none() && spec.state.mode() != Mode::Port {
            lines.push(format!(
                "No test names a criterion of spec {0}, so no evidence was recorded. A test that \
                 is older than the spec counts only if its docstring also says \"Spec: {0}\".",
                spec.id
            ));
        }
        if let Some(claim) = claim {
            lines.push(if verdict.passed + verdict.failed == 0 {
                "No evidence was recorded for criteria, since no test ran.".to_owned()
            } else {
                let outcome = verdict.has_passed().into();
                claim
                    .on_code(self.code)
                    .record_outcome(cx, Some(client), outcome)
            });
        }
        Ok(lines)
    }
}

/// The check that a call's `criteria` stand for.
pub fn whole_suite(module: &str, suite: &Suite) -> Check {
    let methods = suite.classes().flat_map(|(_, class)| &class.methods);
    Check::Tests {
        module: module.to_owned(),
        tests: vec![WHOLE_SUITE.to_owned()],
        code: Digest::of_parts(methods.map(|method| &method.source)),
        has_tour: false,
    }
}

/// A run that has ended.
#[derive(Clone, Copy)]
pub struct Seen<'a> {
    pub client: &'a Client<'a>,
    pub module: &'a change::Module,
    pub suite: &'a Suite,
    pub job: &'a Job,
    pub results: &'a [TestResult],
    pub verdict: &'a Verdict,
}

/// A module's tests as the source has them, beside the results that Odoo gave.
struct SuiteRun<'a> {
    suite: &'a Suite,
    results: &'a [TestResult],
}

impl SuiteRun<'_> {
    /// What the evidence says was checked.
    fn check_of(&self, module: &change::Module, tests: &[Test]) -> Check {
        let reached: Vec<_> = tests
            .iter()
            .flat_map(|test| self.suite.reached_from(test.method))
            .collect();
        let names = tests
            .iter()
            .map(|test| format!("{}.{}", test.class.name, test.method.name));
        let mut results = tests.iter().flat_map(|test| self.results_of(test));
        // A tour that fails may never have reached its browser.
        let has_tour = reached.iter().any(|method| method.has_tour)
            && results.any(|result| result.had_browser || result.outcome != Status::Passed);
        Check::Tests {
            module: module.name.clone(),
            tests: names.collect(),
            code: Digest::of_parts(reached.iter().map(|method| &method.source)),
            has_tour,
        }
    }

    /// Whether a criterion's tests passed. The error says why they show nothing.
    fn joint_outcome(&self, tests: &[Test]) -> Result<Outcome, String> {
        for test in tests {
            if !test.method.is_stub && self.outcomes_of(test).contains(&Status::Failed) {
                return Ok(Outcome::Failed);
            }
        }
        for test in tests {
            if let Some(why) = self.why_no_proof(test) {
                return Err(format!("{} {why}", test.method.name));
            }
        }
        Ok(Outcome::Passed)
    }

    fn why_no_proof(&self, test: &Test) -> Option<&'static str> {
        let outcomes = self.outcomes_of(test);
        if test.method.is_stub {
            Some("is a stub")
        } else if outcomes.is_empty() {
            Some("did not run")
        } else if outcomes.contains(&Status::Skipped) {
            Some("was skipped")
        } else if !self.suite.may_assert(test.method) {
            Some("asserts nothing")
        } else {
            None
        }
    }

    fn outcomes_of(&self, test: &Test) -> Vec<Status> {
        self.results_of(test)
            .iter()
            .map(|result| result.outcome)
            .collect()
    }

    /// A test also runs in each subclass of its class, and fails with the set-up of any of them.
    fn results_of(&self, test: &Test) -> Vec<&TestResult> {
        let Test {
            file,
            class,
            method,
        } = test;
        let is_of_test = |result: &&TestResult| {
            let (ran_in, name) = result.name.split_once('.').unwrap_or_default();
            if name != method.name && name != "setUpClass" {
                return false;
            }
            result.id == format!("{}.{}.{name}", file.dotted, class.name)
                || self.inherits(ran_in, &class.name, MAX_CLASSES_BETWEEN)
        };
        self.results.iter().filter(is_of_test).collect()
    }

    fn inherits(&self, subclass: &str, ancestor: &str, max_between: u32) -> bool {
        let mut bases = self
            .suite
            .classes()
            .filter(|(_, class)| class.name == subclass)
            .flat_map(|(_, class)| &class.bases)
            .filter_map(|dotted| dotted.rsplit('.').next());
        bases.any(|base| {
            base == ancestor || (max_between > 0 && self.inherits(base, ancestor, max_between - 1))
        })
    }
}
