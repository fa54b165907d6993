//! `operation=preview`: what an upgrade would do to the database. It changes nothing.

use odoo_client::Client;
use odoo_source::upgrade::Weight;
use sdd_base::{refuse, text};

use super::folders::Folders;
use super::install::needing_upgrade;
use super::own::{self, OwnModules};
use super::safeguard::{self, Safeguard};
use super::types::{Operation, Output};
use crate::context::Context;
use crate::error::Result;

pub fn run(cx: &Context, client: &Client, names: &[String]) -> Result<Output> {
    let folders = Folders::of(&cx.project)?;
    if let Some(name) = names.iter().find(|name| folders.chosen(name).is_none()) {
        refuse!(
            "A preview needs the module's source, and the project has no module {}.{}",
            text::quote(name, 80),
            text::did_you_mean(name, folders.by_name().keys())
        );
    }
    let in_project = OwnModules::with_names(cx, names)?;
    let dependencies = own::names_of(needing_upgrade(cx, client, in_project.dependencies())?);
    let preview = Safeguard::for_loading(cx, client, &[names, &dependencies].concat())?.preview;
    if let Some(name) = names.iter().find(|name| !preview.modules.contains(name)) {
        refuse!(
            "{name} is not installed, so there is no upgrade to preview. Use operation=install."
        );
    }

    let verdict = if preview.has(Weight::Failure) {
        "WILL FAIL"
    } else if preview.has(Weight::Loss) {
        "WILL LOSE DATA, so the person will be asked"
    } else if preview.consequences.iter().any(|one| one.is_unchecked()) {
        "could not be previewed in full"
    } else {
        "will lose no data, as far as the source shows"
    };
    let headline = format!(
        "The upgrade of {} {verdict}.",
        text::list(&preview.modules, 20)
    );
    let text = format!("{headline}\n{}", safeguard::account(&preview, Weight::Note));
    Ok(Output::success(Operation::Preview, text.trim_end()).with_preview(preview))
}
