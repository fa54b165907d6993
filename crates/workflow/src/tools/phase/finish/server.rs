//! Brings the server up to the changed modules, and runs their tests.

use odoo_client::Client;

use super::{Stop, Work, criteria};
use crate::access::credentials;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::pipeline::Spec;
use crate::pipeline::evidence::change::Module;
use crate::pipeline::final_checks::Summary;
use crate::pipeline::spec::final_checks::CheckState;
use crate::project::config::FinalCheck;
use crate::tools::module::{self, Loading};
use crate::tools::tests;

/// A project without credentials has no server, and the final checks then say so to the person.
pub fn load_and_test(cx: &Context, work: &Work) -> Result<(), Stop> {
    let modules: Vec<_> = work.change.existing_modules().cloned().collect();
    if modules.is_empty() || credentials::locate(&cx.project, None).is_err() {
        return Ok(());
    }
    let client = cx.client()?;
    match module::bring_up_to_date(cx, &client, &modules)? {
        Loading::Loaded => {}
        Loading::Failed(why) => return Err(Stop::Failed(why)),
        Loading::Unfinished(why) => return Err(Error::Refused(why).into()),
    }
    let mut failures = Vec::new();
    for module in &modules {
        failures.extend(test(cx, &client, work, module)?);
    }
    if failures.is_empty() {
        return Ok(());
    }
    let why = failures.join("\n");
    if criteria::has_failed_test(&Spec::load(&cx.project, &work.id)?, work) {
        return Err(Stop::Failed(why));
    }
    if work.is_insisted_on {
        return Ok(());
    }
    Err(Stop::Acceptable(why))
}

/// Gives the result's text if the run has failed.
fn test(cx: &Context, client: &Client, work: &Work, module: &Module) -> Result<Option<String>> {
    let config = &cx.project.config;
    let spec = Spec::load(&cx.project, &work.id)?;
    let open = criteria::open(cx, &spec, work);
    let has_passed = Summary::state_of(&spec, &work.change, module, FinalCheck::Tests)
        == Some(CheckState::Passed);
    let is_off = config.final_checks_off.contains(&FinalCheck::Tests);
    if open.is_empty() && (has_passed || is_off) {
        return Ok(None);
    }
    let of_whole_suite = open
        .iter()
        .filter(|one| one.is_whole_suite_of(&module.name))
        .map(|one| one.id.clone());
    tests::run_for_finish(cx, client, &module.dir, of_whole_suite.collect())
}
