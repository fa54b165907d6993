//! Which code the server runs after an install or upgrade.

use odoo_client::modules;
use sdd_base::text;

use super::request::Request;
use crate::access;
use crate::error::Result;
use crate::host::Decision;
use crate::phrase::say;
use crate::pipeline::evidence::deployed::{self, Needs, Seen};
use crate::pipeline::evidence::freshness::{Code, Lag, Lagging};
use crate::pipeline::evidence::{change, inference};
use crate::tools::module::own;
use crate::tools::module::types::Output;

/// What is known of the code that the server runs. Odoo's own answer does not tell: it reports
/// success while it goes on running the Python that it read at its start.
pub struct Running {
    pub code: Code,
    /// What the model is told about it.
    pub lines: Vec<String>,
    restart_needed: Vec<String>,
}

impl Running {
    pub fn from_lags(lags: &[Lagging]) -> Self {
        let mut running = Self {
            code: Code::Fresh,
            lines: Vec::new(),
            restart_needed: Vec::new(),
        };
        for Lagging { module, lag } in lags {
            running.code = Code::Stale;
            running.lines.push(lag.explain(module));
            if !matches!(lag, Lag::NotDeployed(_)) {
                running.restart_needed.push(module.clone());
            }
        }
        running
    }

    /// `loaded` are the rows of the modules that have just been loaded with success. The operation
    /// has happened by now, so an error here only makes the code unknown.
    pub fn find_out(request: &Request, loaded: &[&modules::Module]) -> Self {
        let found = match request.observe_lags() {
            Ok(Some(lags)) => Ok(Self::from_lags(&lags)),
            Ok(None) => Self::infer(request, loaded),
            Err(error) => Err(error),
        };
        found.unwrap_or_else(|error| Self {
            code: Code::Unknown,
            lines: vec![format!(
                "Which code the server runs could not be told: {error}"
            )],
            restart_needed: Vec::new(),
        })
    }

    /// Without the companion: from what stock Odoo shows, else from the record, else by asking.
    fn infer(request: &Request, loaded: &[&modules::Module]) -> Result<Self> {
        let project = &request.cx.project;
        let target = request.client.target();
        let mut lags = shown_lags(request, loaded)?;
        let mut unconfirmed = Vec::new();
        if lags.is_empty() {
            for stale in deployed::known_stale(project, target, &request.own) {
                lags.push(Lagging {
                    module: stale.module,
                    lag: Lag::Either(stale.proof),
                });
            }
            unconfirmed.extend(&request.own);
            unconfirmed.retain(|module| !deployed::is_loaded(project, target, module));
        }

        let mut running = Self::from_lags(&lags);
        if unconfirmed.is_empty() {
            if deployed::doubt(project, target, &request.own, Needs::LoadedCode).is_some() {
                running.code = running.code.max(Code::Unknown);
            }
            return Ok(running);
        }
        running.code = running.code.max(Code::Unknown);
        if loaded.is_empty() {
            return Ok(running.needing_restart(&unconfirmed));
        }
        running.ask_person(request, &unconfirmed)
    }

    fn ask_person(mut self, request: &Request, unconfirmed: &[&change::Module]) -> Result<Self> {
        let project = &request.cx.project;
        let target = request.client.target();
        let names = listed(unconfirmed);
        let mut question = access::question::about(target, say!("module.ask_if_loaded"));
        question.risk(say!("module.cannot_see_code", modules = &names));
        match request.cx.decide(&question) {
            Decision::Approved => {
                let seen: Vec<_> = unconfirmed
                    .iter()
                    .map(|module| (*module, Seen::Running))
                    .collect();
                deployed::note_seen(project, target, &seen)?;
                // The person's word is newer than what was known of these modules.
                self = Self::from_lags(&[]);
                self.code = Code::Unknown;
                self.lines.push(format!(
                    "The person confirms that Odoo has loaded the current Python of {names}."
                ));
                Ok(self)
            }
            Decision::Rejected => {
                let proof = "the person says that it is not loaded";
                let mut lags = Vec::new();
                for module in unconfirmed {
                    deployed::note_stale(project, target, module, proof)?;
                    lags.push(Lagging {
                        module: module.name.clone(),
                        lag: Lag::Either(proof.to_owned()),
                    });
                }
                Ok(Self::from_lags(&lags))
            }
            Decision::Cancelled | Decision::Unavailable | Decision::Unanswered => {
                Ok(self.needing_restart(unconfirmed))
            }
        }
    }

    fn needing_restart(mut self, unconfirmed: &[&change::Module]) -> Self {
        self.restart_needed
            .extend(own::names_of(unconfirmed.iter().copied()));
        self.lines.push(format!(
            "RESTART NEEDED: the Python or manifest of {} changed, and Odoo goes on running the \
             old code whatever it reports. Unless the server was restarted after that change, ask \
             the person to restart it, then try again.",
            listed(unconfirmed)
        ));
        self
    }

    pub fn add_to(self, output: &mut Output) {
        output.add_lines(self.lines);
        output.code = Some(self.code);
        if !self.restart_needed.is_empty() {
            output.restart_needed = Some(self.restart_needed);
        }
    }
}

/// The lags that stock Odoo shows of the project's modules that it has just loaded.
fn shown_lags(request: &Request, loaded: &[&modules::Module]) -> Result<Vec<Lagging>> {
    let mut lags = Vec::new();
    for module in &request.own {
        let Some(row) = loaded.iter().find(|row| row.name == module.name) else {
            continue;
        };
        if let Some(lag) = inference::infer(request.cx, request.client, module, row)? {
            lags.push(Lagging {
                module: module.name.clone(),
                lag,
            });
        }
    }
    Ok(lags)
}

fn listed(modules: &[&change::Module]) -> String {
    text::list(modules.iter().map(|module| &module.name), 20)
}
