//! Runs those of a spec's final checks that are missing or stale.

use odoo_client::companion::Companion;
use odoo_client::{Client, Stage, modules};
use sdd_base::text;

use super::{module, tests};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::functional;
use crate::pipeline::Spec;
use crate::pipeline::evidence::change::{Change, Module};
use crate::pipeline::evidence::deployed::{self, Needs};
use crate::pipeline::evidence::flaws::Flaws;
use crate::pipeline::evidence::freshness;
use crate::pipeline::final_checks::{self, About, Summary, source};
use crate::pipeline::spec::final_checks::{CheckResult, CheckState};
use crate::project::config::FinalCheck;

/// Gives the failures that were not known before.
pub fn bring_up_to_date(cx: &Context, id: &str) -> Result<Summary> {
    let project = &cx.project;
    project.require_writable()?;
    let spec = Spec::load(project, id)?;
    let change = Change::of(project, &spec, cx.cancel())?;
    let known = Summary::of(&project.config, &spec, &change);
    let client = cx.client().map_err(|why| why_no_server(&why));
    let checks = Checks {
        cx,
        spec: &spec,
        change: &change,
        client: client.as_ref().map_err(String::as_str),
    };
    checks.on_source()?;
    for module in change.existing_modules() {
        checks.on_server(module)?;
    }
    cx.cancel().check()?;

    let now = Summary::of(&project.config, &Spec::load(project, id)?, &change);
    let mut new = now.only(&[CheckState::Failed]);
    let known: Vec<_> = known.failed().iter().map(|old| old.name()).collect();
    new.items.retain(|item| !known.contains(&item.name()));
    Ok(new)
}

/// The person reads it in the closing question, and a refusal's own words are for the model.
fn why_no_server(error: &Error) -> String {
    match error {
        Error::Refused(_) => "The connection to Odoo is not set up, or not granted.".to_owned(),
        Error::Odoo(_) | Error::Io(_) => error.to_string(),
    }
}

struct Checks<'a> {
    cx: &'a Context<'a>,
    spec: &'a Spec,
    change: &'a Change,
    /// The error says why there is none.
    client: std::result::Result<&'a Client<'a>, &'a str>,
}

impl Checks<'_> {
    fn about<'m>(&'m self, module: &'m Module) -> About<'m> {
        About {
            spec: &self.spec.id,
            module: &module.name,
            code: self.change.digest,
            target: self.client.ok().map(Client::target),
        }
    }

    fn is_on(&self, check: FinalCheck) -> bool {
        !self.cx.project.config.final_checks_off.contains(&check)
    }

    fn is_due(&self, module: &Module, check: FinalCheck) -> bool {
        self.is_on(check) && !final_checks::is_settled(self.spec, self.about(module), check)
    }

    fn record(&self, module: &Module, check: FinalCheck, result: CheckResult) -> Result<()> {
        final_checks::record(self.cx, self.about(module), check, result)
    }

    fn record_not_run(&self, module: &Module, checks: &[FinalCheck], why: &str) -> Result<()> {
        self.cx.cancel().check()?;
        for &check in checks.iter().filter(|check| self.is_due(module, **check)) {
            self.record(module, check, CheckResult::new(CheckState::NotRun, why))?;
        }
        Ok(())
    }

    fn on_source(&self) -> Result<()> {
        let mut due: Vec<_> = self.change.existing_modules().collect();
        due.retain(|module| self.is_due(module, FinalCheck::Source));
        if due.is_empty() {
            return Ok(());
        }
        let flaws = Flaws::of(self.cx, self.spec, self.change)?;
        for module in due {
            let result = source::check(self.cx, self.spec, module, &flaws)?;
            self.record(module, FinalCheck::Source, result)?;
        }
        Ok(())
    }

    fn on_server(&self, module: &Module) -> Result<()> {
        use FinalCheck::{Code, Lines, Smoke, Tests};
        let client = match self.client {
            Ok(_) if functional::is_running(&self.cx.project) => Err("A batch is running."),
            client => client,
        };
        let running = client.map_err(str::to_owned).and_then(|client| {
            let result = self.runs_this_code(client, module);
            Ok((client, result.map_err(|why| why.to_string())?))
        });
        let (client, code) = match running {
            Ok(both) => both,
            Err(why) => {
                // What was seen earlier says nothing of what the server runs now.
                self.record(module, Code, CheckResult::new(CheckState::NotRun, &why))?;
                return self.record_not_run(module, &[Tests, Smoke, Lines], &why);
            }
        };
        let has_other_code = code.state == CheckState::Failed;
        if self.is_on(Code) {
            self.record(module, Code, code)?;
        }
        if has_other_code {
            return self.record_not_run(
                module,
                &[Tests, Smoke, Lines],
                "Odoo does not have this code.",
            );
        }
        if self.is_due(module, Tests) || self.is_due(module, Lines) {
            self.cx
                .host()
                .progress(&format!("Running all tests of {}", module.name));
            if let Err(why) = tests::run_for_final_checks(self.cx, client, &module.dir) {
                self.record_not_run(module, &[Tests, Lines], &why.to_string())?;
            }
        }
        if self.is_due(module, Smoke)
            && let Err(why) = tests::smoke_for_final_checks(self.cx, client, &module.dir)
        {
            self.record_not_run(module, &[Smoke], &why.to_string())?;
        }
        Ok(())
    }

    /// Where the companion can see to it, the module is upgraded first if it has to be.
    fn runs_this_code(&self, client: &Client, module: &Module) -> Result<CheckResult> {
        let Module { name, .. } = module;
        let target = client.target();
        let failed = |why: String| Ok(CheckResult::new(CheckState::Failed, why));
        let rows = modules::read(client, std::slice::from_ref(name))?;
        if !rows.iter().any(modules::Module::is_installed) {
            return failed(format!("{name} is not installed on {target}."));
        }
        let project = &self.cx.project;
        let only = std::slice::from_ref(module);
        let has_lag = || Ok::<_, Error>(freshness::known_lags(self.cx, client, only)?.pop());
        let lacks_upgrade = || deployed::is_behind(project, target, module, Needs::Files);
        let may_upgrade = self.is_on(FinalCheck::Code) && target.stage() != Stage::Production;
        if may_upgrade
            && (has_lag()?.is_some() || lacks_upgrade())
            && Companion::find(client)?.is_ok()
        {
            self.cx.host().progress(&format!("Upgrading {name}"));
            if let Some(failure) = module::upgrade(self.cx, client, name)? {
                return failed(format!(
                    "The upgrade has failed. {}",
                    text::clip(&failure, 500)
                ));
            }
        }
        if let Some(lagging) = has_lag()? {
            return failed(lagging.lag.explain(name));
        }
        if lacks_upgrade() {
            return failed(format!(
                "The plugin has not upgraded {name} on {target} since its last change."
            ));
        }
        let is_unchanged = module.before == module.now;
        Ok(
            match deployed::doubt(project, target, only, Needs::LoadedCode) {
                Some(doubt) if !is_unchanged => CheckResult::new(
                    CheckState::NotRun,
                    format!("It is not known, since {doubt}."),
                ),
                _ => CheckResult::new(CheckState::Passed, format!("{target} runs it.")),
            },
        )
    }
}
