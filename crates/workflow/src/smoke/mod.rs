//! Smoke: trying an installed module as its users would, with no test written.
//!
//! - `inventory` finds the module's screens, reports and scheduled actions.
//! - `venue` is where they are tried: the companion's sandbox, or else the target itself.
//! - `trials` has the sandbox save records, press buttons and run the rest.
//! - `walk` opens the screens in the `browser`, whose requests `relay` passes on. With no browser,
//!   `reading` reads what they would show.
//! - `report` collects each `problem`. `blame` says whether the module is the cause, and where.

mod blame;
pub mod browser;
mod inventory;
pub mod problem;
mod reading;
mod relay;
pub mod report;
mod trials;
pub mod venue;
mod walk;

use odoo_client::Client;
use sdd_base::refuse;

use self::blame::Source;
use self::inventory::Inventory;
use self::report::{Log, Report};
use self::trials::After;
use self::venue::Venue;
use crate::context::Context;
use crate::error::Result;

pub struct Subject<'a> {
    pub module: &'a str,
    /// From the project's root.
    pub dir: &'a str,
    /// After this time it stops, and names what is left.
    pub seconds: u64,
    /// The copy of the database in which it is installed, if that is not the target's own.
    pub copy: Option<&'a str>,
}

/// `on_step` is told of each screen or trial as it begins.
pub fn run(
    cx: &Context,
    client: &Client,
    subject: &Subject,
    on_step: &mut dyn FnMut(&str),
) -> Result<Report> {
    let mut log = Log::new(subject.seconds, cx.cancel(), on_step);
    // The sandbox loads while the inventory is read and the browser starts.
    let venue = Venue::open(client, subject.seconds, subject.copy)?;
    let of_copy = match (&venue, subject.copy) {
        (_, None) => None,
        (Venue::Sandbox(sandbox), Some(_)) => Some(sandbox.client()),
        (Venue::Target { why_no_sandbox, .. }, Some(_)) => refuse!("{why_no_sandbox}"),
    };
    let reader = of_copy.as_ref().unwrap_or(client);
    let inventory = Inventory::read(reader, subject.module)?;
    if !inventory.unreached.is_empty() {
        let views = sdd_base::text::list(&inventory.unreached, 8);
        log.not_tried
            .push(format!("The views to which no menu leads: {views}."));
    }
    if inventory.screens.is_empty() {
        log.not_tried
            .push("Any screen: the module adds or changes none that has a menu.".to_owned());
    }
    let source = Source::read(&cx.project.root, subject.module, subject.dir);
    let browser = browser::open(cx, client, &venue);
    let users = venue.users(&inventory, &mut log)?;

    let after_trials = match &venue {
        Venue::Sandbox(sandbox) => trials::run(sandbox, &inventory, &users, &mut log)?,
        Venue::Target { .. } => After::Whole,
    };
    match browser {
        _ if after_trials == After::Broken => {}
        Ok(mut browser) => walk::run(&mut browser, &inventory, &source, &users, &mut log),
        Err(why) => {
            log.leave_out(format!(
                "All that needs a browser: scripts, templates, styles, widgets and filters. {why}"
            ));
            reading::run(reader, &inventory, &users[0], &mut log)?;
        }
    }
    if cx.cancel().has_fired() {
        refuse!("Smoke was cancelled, and has left nothing behind.");
    }
    Ok(log.finish(&source, &inventory, &users))
}
