//! Which modules an install or upgrade is for, and what the server shows of them beforehand.

use odoo_client::companion::Companion;
use odoo_client::modules::{self, State};
use odoo_client::{Client, Failure, Fault, traceback};
use sdd_base::{refuse, text};

use super::decision::Facts;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::pipeline::evidence::change;
use crate::pipeline::evidence::deployed::{self, Needs};
use crate::pipeline::evidence::freshness::{self, Lagging};
use crate::tools::findings;
use crate::tools::module::folders::Folders;
use crate::tools::module::own::{self, OwnModules};
use crate::tools::module::server;
use crate::tools::module::types::{Operation, Params};

const MAX_REFUSALS_SHOWN: usize = 10;

/// One install or upgrade whose source has passed the checks, or was excused from them. Its modules
/// are as they were when it was prepared, and all that is recorded later is about that code.
pub struct Request<'a> {
    pub cx: &'a Context<'a>,
    pub client: &'a Client<'a>,
    pub operation: Operation,
    /// The modules that the call names. An upgrade adds their dependencies that have changed.
    pub names: Vec<String>,
    /// Those of `names` that are in the project.
    pub own: Vec<change::Module>,
    /// The modules whose code on the server matters: `own`, and with a companion all of their
    /// dependencies in the project.
    pub watched: Vec<change::Module>,
    /// It is looked for only if `own` has a module.
    pub companion: Option<Companion<'a>>,
}

impl<'a> Request<'a> {
    /// Adds the project's modules among `names` to the spec. Refuses source that Odoo would refuse.
    pub fn prepare(
        cx: &'a Context<'a>,
        client: &'a Client<'a>,
        params: &Params,
        names: &[String],
    ) -> Result<Self> {
        let folders = Folders::of(&cx.project)?;
        let chosen = names.iter().filter_map(|name| folders.chosen(name));
        let dirs: Vec<_> = chosen.cloned().collect();
        own::add_to_spec(&cx.project, &dirs)?;
        let in_project = OwnModules::read(cx, &dirs)?;

        let mut names = names.to_vec();
        let mut own = in_project.named().to_vec();
        // Odoo upgrades what depends on a module, and not what the module depends on.
        if params.operation == Operation::Upgrade {
            for module in needing_upgrade(cx, client, in_project.dependencies())? {
                names.push(module.name.clone());
                own.push(module.clone());
            }
        }
        if !params.skip_checks {
            check_source(cx, client, &own)?;
        }

        let companion = if own.is_empty() {
            None
        } else {
            Companion::find(client)?.ok()
        };
        let watched = match companion {
            Some(_) => in_project.all().to_vec(),
            None => own.clone(),
        };
        Ok(Self {
            cx,
            client,
            operation: params.operation,
            names,
            own,
            watched,
            companion,
        })
    }

    /// The watched modules whose code the server does not run now. `None` without a companion.
    pub fn observe_lags(&self) -> Result<Option<Vec<Lagging>>> {
        let Some(companion) = &self.companion else {
            return Ok(None);
        };
        let lags = freshness::observe(self.cx, self.client, companion, &self.watched, &self.names)?;
        Ok(Some(lags))
    }

    /// The server's rows for the modules, as they are now.
    pub fn read_rows(&self) -> Result<Vec<modules::Module>, Fault> {
        modules::read(self.client, &self.names)
    }

    /// Asks the server for what the decision needs. Refuses a module that it cannot have.
    pub fn gather_facts(&self) -> Result<Facts> {
        let mut facts = Facts {
            operation: self.operation,
            stage: self.client.target().stage(),
            names: self.names.clone(),
            lags: self.observe_lags()?.unwrap_or_default(),
            rows: Vec::new(),
            lacks_column: false,
        };
        if facts.has_other_files() {
            return Ok(facts);
        }
        if !facts.lags.is_empty() {
            // A server that has not read the manifest cannot list the module by it. The child
            // process will.
            facts.rows = self.read_rows()?;
            return Ok(facts);
        }
        match self.read_refreshed_rows() {
            Ok(rows) => facts.rows = rows,
            Err(Error::Odoo(failure))
                if self.companion.is_some() && failure.fault.is_missing_column() =>
            {
                facts.lacks_column = true;
                facts.rows = self.read_rows()?;
            }
            Err(error) => return Err(error),
        }
        Ok(facts)
    }

    /// The rows once the server has looked for new modules. Refuses if the operation cannot apply.
    fn read_refreshed_rows(&self) -> Result<Vec<modules::Module>> {
        modules::update_list(self.client).map_err(|fault| self.explain_refresh(fault))?;
        let rows = self.read_rows()?;
        if let Some(name) = server::unlisted(&self.names, &rows).next() {
            let hint = text::did_you_mean(name, modules::all_names(self.client)?);
            refuse!(
                "The server knows no module {}, even after refreshing its list.{hint} Its folder \
                 must be on the server's addons path, with a valid __manifest__.py.",
                text::quote(name, 80)
            );
        }
        if let Some(row) = rows.iter().find(|row| row.state == State::Uninstallable) {
            refuse!(
                "{}. Its manifest says installable: False, or has a version of another Odoo \
                 series.",
                row.line()
            );
        }
        Ok(rows)
    }

    fn explain_refresh(&self, fault: Fault) -> Failure {
        let why = match fault.exception() {
            Some(exception) => format!(
                "SERVER ERROR: while refreshing the module list, {}",
                traceback::explain(exception, &self.names)
            ),
            None => format!(
                "{fault} The {} was not started.",
                text::word(self.operation)
            ),
        };
        fault.explained(why)
    }
}

/// Those of the modules that are installed, and have changed since the server last loaded them.
pub fn needing_upgrade<'m>(
    cx: &Context,
    client: &Client,
    own: &'m [change::Module],
) -> Result<Vec<&'m change::Module>> {
    if own.is_empty() {
        return Ok(Vec::new());
    }
    let mut behind: Vec<_> = own
        .iter()
        .filter(|module| {
            deployed::is_behind(&cx.project, client.target(), module, Needs::LoadedCode)
        })
        .collect();
    let rows = modules::read(client, &own::names_of(behind.iter().copied()))?;
    behind.retain(|module| {
        rows.iter()
            .any(|row| row.name == module.name && row.is_installed())
    });
    Ok(behind)
}

/// Refuses with what Odoo would refuse.
fn check_source(cx: &Context, client: &Client, own: &[change::Module]) -> Result<()> {
    let mut refusals = own::refusals(cx, client, own)?;
    if refusals.is_empty() {
        return Ok(());
    }
    let summary = format!(
        "NOT SENT: Odoo would refuse this, with {}. Fix them. If they are wrong, call \
         odoo_module with skip_checks=true.",
        text::count(refusals.len(), "ERROR")
    );
    refusals.truncate(MAX_REFUSALS_SHOWN);
    Err(Error::Refused(findings::page(cx, &summary, &refusals, 0)))
}
