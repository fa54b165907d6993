//! Running a module's tests on the server, and recording what they show.
//!
//! `options` checks the call. `decision` plans the run and judges its end, without touching
//! anything. `results` reads the job's events, `evidence` records them, and `report` words them.

mod decision;
mod evidence;
pub(super) mod options;
mod report;
mod results;

use std::path::Path;
use std::slice;

use odoo_client::companion::{Companion, Event, Happening, Job, Order};
use odoo_client::databases::Means;
use odoo_client::{Client, Fault};
use odoo_source::addons::suite::Suite;
use odoo_source::upgrade::Weight;
use sdd_base::refuse;

use self::decision::{Decision, Ending, Facts, Plan, Verdict};
use self::evidence::{Seen, SpecUnderTest};
use self::options::Options;
use super::progress::Progress;
use super::types::{Origin, Output, Params, class_and_method};
use crate::access;
use crate::context::Context;
use crate::data;
use crate::databases::Databases;
use crate::error::{Error, Result, refusal};
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::evidence::deployed::{self, Needs};
use crate::pipeline::evidence::{change, freshness};
use crate::tools::module::own::{self, OwnModules};
use crate::tools::module::safeguard::{Deed, Safeguard};
use crate::tools::module::warnings;
use crate::tools::page;

const MAX_REFUSALS_SHOWN: usize = 3;

pub(super) fn run(cx: &Context, params: &Params, dir: &Path, suite: &Suite) -> Result<Output> {
    cx.project.require_writable()?;
    let options = Options::check(cx, params, dir)?;
    let claim = Claim::prepare(
        cx,
        &params.criteria,
        evidence::whole_suite(&options.module, suite),
    )?;
    let client = cx.client()?;
    let run = Run::prepare(cx, &client, options)?;

    let plan = match decision::decide(&run.gather_facts()?) {
        Decision::Run(plan) => plan,
        Decision::NotDeployed { why } => refuse!("No test was run. {why}"),
    };
    let (job, of_database) = if params.rehearse {
        run.on_copy(params, &plan)?
    } else {
        run.on_target(params, &plan)?
    };

    let results = results::read(cx, &job, run.modules.all())?;
    let verdict = Verdict::of(&job, &results);
    let mut summary = vec![report::headline(&verdict)];
    summary.extend(run.explain_ending(&job, &verdict));
    if verdict.is_complete() && !params.rehearse {
        let upgraded = own::with_names(run.modules.all(), &plan.to_upgrade);
        own::note_installed(cx, client.target(), &upgraded)?;
    }
    if let Some(spec) = &run.spec
        && !cx.cancel().has_fired()
    {
        let seen = Seen {
            client: &client,
            module: run.tested(),
            suite,
            job: &job,
            results: &results,
            verdict: &verdict,
        };
        let of_lines = spec.record_final_checks(cx, &seen, &run.options, &summary)?;
        if verdict.is_evidence() && params.origin != Origin::FinalChecks {
            match spec.record(cx, &seen, claim) {
                Ok(lines) => summary.extend(lines),
                Err(error) => summary.push(format!("No evidence was recorded: {error}")),
            }
        }
        summary.extend(of_lines);
    }
    if !params.rehearse {
        summary.extend(report::server_notice(&job, &plan));
    }
    summary.extend(of_database);
    summary.extend(warnings::lines(cx, job.warnings(), run.modules.all()));
    Ok(report::output(cx, params, &verdict, summary, results))
}

/// One run of one module's tests. The modules and the spec's code are as they were before the run,
/// so that an edit meanwhile cannot pass for tested.
struct Run<'a> {
    cx: &'a Context<'a>,
    client: &'a Client<'a>,
    companion: Companion<'a>,
    options: Options,
    /// The one module under test, and its dependencies in the project.
    modules: OwnModules,
    /// `None` if the conversation has no spec that takes evidence.
    spec: Option<SpecUnderTest>,
}

impl<'a> Run<'a> {
    /// Adds the module to the spec. Refuses if the server has no companion.
    fn prepare(cx: &'a Context<'a>, client: &'a Client<'a>, options: Options) -> Result<Self> {
        let companion =
            Companion::find(client)?.map_err(|how| without_companion(&options, &how))?;
        let dirs = slice::from_ref(&options.folder);
        own::add_to_spec(&cx.project, dirs)?;
        let modules = OwnModules::read(cx, dirs)?;
        let spec = SpecUnderTest::open(cx)?;
        Ok(Self {
            cx,
            client,
            companion,
            options,
            modules,
            spec,
        })
    }

    fn tested(&self) -> &change::Module {
        &self.modules.named()[0]
    }

    fn gather_facts(&self) -> Result<Facts> {
        let target = self.client.target();
        let watched = self.modules.all();
        let needed = slice::from_ref(&self.options.module);
        let lags = freshness::observe(self.cx, self.client, &self.companion, watched, needed)?;
        let is_changed = |module: &&change::Module| {
            lags.iter().any(|lagging| lagging.module == module.name)
                || deployed::is_behind(&self.cx.project, target, module, Needs::Files)
        };
        let changed = self.modules.dependencies().iter().filter(is_changed);
        Ok(Facts {
            module: self.options.module.clone(),
            stage: target.stage(),
            changed_dependencies: own::names_of(changed),
            lags,
        })
    }

    /// Gives the lines on what the upgrade has done to the database, too.
    fn on_target(&self, params: &Params, plan: &Plan) -> Result<(Job, Vec<String>)> {
        let safeguard = Safeguard::for_loading(self.cx, self.client, &plan.to_upgrade)?;
        safeguard.require_no_failure()?;
        let mut lines = page::fitting(safeguard.preview.lines(Weight::Warning), page::BUDGET / 4);
        if safeguard.is_lossy() {
            lines.extend(safeguard.approve_and_save(Deed {
                words: upgrade_for_tests(plan),
                besides: vec![say!("module.may_restart")],
                own: self.modules.all(),
            })?);
        } else {
            if plan.needs_approval {
                self.approve(plan)?;
            }
            lines.extend(safeguard.save_if_due(&plan.to_upgrade)?);
        }
        let job = data::around_upgrade(&self.cx.project, self.client, || {
            self.execute(params, plan, None)
        })?;
        Ok((job, lines))
    }

    fn on_copy(&self, params: &Params, plan: &Plan) -> Result<(Job, Vec<String>)> {
        let databases = Databases::open_by(self.cx, self.client, Means::Companion)?;
        let module = &self.options.module;
        databases.approve_interruption(say!("copy.for_tests", module))?;
        let (job, mut lines) =
            databases.with_scratch(|copy| self.execute(params, plan, Some(copy)))?;
        lines.insert(
            0,
            "The tests ran on a copy. The database itself was not upgraded.".to_owned(),
        );
        Ok((job, lines))
    }

    fn approve(&self, plan: &Plan) -> Result<()> {
        let ask = say!("module.ask", deed = upgrade_for_tests(plan));
        let mut question = access::question::about(self.client.target(), ask);
        question.risk(say!("module.may_restart"));
        self.cx.approve_on(self.client, &question)
    }

    /// Has the companion run the tests in a child process, and waits for their end.
    fn execute(&self, params: &Params, plan: &Plan, copy: Option<&str>) -> Result<Job> {
        let order = Order {
            modules: &plan.to_upgrade,
            tags: &self.options.tags,
            restart: false,
            seconds: self.options.seconds,
            copy,
        };
        let mut progress = Progress::start(self.cx, params, &self.options.module);
        match self
            .companion
            .run(&order, &mut |events| show(&mut progress, events))
        {
            Ok(job) => Ok(job),
            Err(Fault::Raised(exception)) => {
                let cause = own::explain(self.cx, &exception, &[], self.modules.all());
                let why = format!("No test was run. {cause}");
                Err(Fault::Raised(exception).explained(why).into())
            }
            Err(fault) => Err(fault.into()),
        }
    }

    /// What went wrong with the run as a whole, if anything did.
    fn explain_ending(&self, job: &Job, verdict: &Verdict) -> Vec<String> {
        let cx = self.cx;
        match &verdict.ending {
            Ending::Crashed(exception) => {
                let mut lines = vec![own::explain(cx, exception, &[], self.modules.all())];
                let refusals = own::refusals(cx, self.client, self.modules.named());
                for finding in refusals.unwrap_or_default().iter().take(MAX_REFUSALS_SHOWN) {
                    lines.push(format!("{} {}", finding.headline(), finding.hint));
                }
                lines
            }
            Ending::Interrupted => {
                let why = cx
                    .redactor
                    .suspected(&job.interruption(self.options.seconds));
                vec![own::with_project_paths(cx, &why, self.modules.all())]
            }
            Ending::Complete if verdict.passed + verdict.failed == 0 => {
                let line = "No test ran to its end, which proves nothing. See operation=check, \
                            and the tags.";
                vec![line.to_owned()]
            }
            Ending::Complete => Vec::new(),
        }
    }
}

fn upgrade_for_tests(plan: &Plan) -> Phrase {
    say!(
        "module.upgrade_for_tests",
        modules = Phrase::list(&plan.to_upgrade, 20)
    )
}

/// Shows each test as it starts or fails.
fn show(progress: &mut Progress, events: &[Event]) {
    for event in events {
        let word = match event.event {
            Happening::Start => "Running",
            Happening::Fail => "FAILED",
            _ => continue,
        };
        progress.say(&format!(
            "{word} {}",
            class_and_method(&results::test_id(event))
        ));
    }
    progress.detach_when_due();
}

fn without_companion(options: &Options, how_to_get_it: &str) -> Error {
    let Options { module, tags, .. } = options;
    let command = format!(
        "odoo -c <its config> -d <a copy of the database> -u {module} --test-enable --test-tags \
         '{tags}' --stop-after-init --http-port <a free one>"
    );
    refusal!("No test was run. {how_to_get_it}\nBy hand, on the server: {command}")
}
