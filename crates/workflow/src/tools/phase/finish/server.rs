//! Brings the server up to the changed modules, and runs their tests.

use odoo_client::Client;

use super::{MAY_STAY, Stop, Work, criteria};
use crate::access::credentials;
use crate::context::Context;
use crate::error::Error;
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
    for module in &modules {
        test(cx, &client, work, module)?;
    }
    Ok(())
}

fn test(cx: &Context, client: &Client, work: &Work, module: &Module) -> Result<(), Stop> {
    let config = &cx.project.config;
    let spec = Spec::load(&cx.project, &work.id)?;
    let open = criteria::open(cx, &spec, work);
    let has_passed = Summary::state_of(&spec, &work.change, module, FinalCheck::Tests)
        == Some(CheckState::Passed);
    let is_off = config.final_checks_off.contains(&FinalCheck::Tests);
    if open.is_empty() && (has_passed || is_off) {
        return Ok(());
    }
    let of_whole_suite = open
        .iter()
        .filter(|one| one.is_whole_suite_of(&module.name))
        .map(|one| one.id.clone());
    let failure = tests::run_for_finish(cx, client, &module.dir, of_whole_suite.collect())?;
    match failure {
        Some(why) if !work.is_insisted_on => Err(Stop::Failed(format!("{why}\n{MAY_STAY}"))),
        _ => Ok(()),
    }
}
