//! With no browser: reads the views of each screen, and the fields that they show.

use odoo_client::companion::sandbox::User;
use odoo_client::fields::Fields;
use odoo_client::{Call, Client, ExceptionKind, Fault, Object};
use sdd_base::regex;
use serde_json::{Value, json};

use super::inventory::{Inventory, View};
use super::problem::{Cause, Problem};
use super::report::Log;
use crate::error::Result;

const RECORDS_READ: usize = 20;

pub fn run(client: &Client, inventory: &Inventory, user: &User, log: &mut Log) -> Result<()> {
    for screen in &inventory.screens {
        let is_reached = screen.menu.is_none_or(|menu| user.menus.contains(&menu));
        let Some(window) = screen.window.as_ref().filter(|_| is_reached) else {
            continue;
        };
        if !log.begin(user, &screen.step) {
            continue;
        }
        for view in &window.views {
            log.tried += 1;
            match read_view(client, &window.model, view) {
                Ok(()) => {}
                // The user may have the menu only in the sandbox.
                Err(fault)
                    if fault.is_access_error() || fault.is_raised(ExceptionKind::UserError) =>
                {
                    log.not_tried
                        .push(format!("{}: Odoo refused to show it.", screen.step));
                }
                Err(Fault::Raised(exception)) => log.problems.push(Problem {
                    user: user.label.clone(),
                    steps: vec![
                        screen.step.clone(),
                        format!("switch to the {} view", view.1),
                    ],
                    cause: Cause::Server(exception),
                    anchor: screen.anchor.clone(),
                    clue: String::new(),
                    share: screen.share,
                }),
                Err(fault) => return Err(fault.into()),
            }
        }
    }
    Ok(())
}

fn read_view(client: &Client, model: &str, (id, kind): &View) -> Result<(), Fault> {
    let id = id.map_or(false.into(), Value::from);
    let arch = if client.version()?.has_get_views() {
        let views =
            client.call(&Call::new(model, "get_views").arg("views", json!([[id, kind]])))?;
        views["views"][kind]["arch"].clone()
    } else {
        let call = Call::new(model, "fields_view_get").arg("view_id", id);
        client.call(&call.arg("view_type", kind.replace("list", "tree")))?["arch"].take()
    };
    let fields = Fields::fetch(client, model, &Object::new())?;
    let shown =
        regex!(r#"<field\b[^>]*?\bname="(\w+)""#).captures_iter(arch.as_str().unwrap_or_default());
    let mut names: Vec<_> = shown.map(|found| found.extract::<1>().1[0]).collect();
    names.retain(|name| fields.by_name.contains_key(*name));
    names.push("display_name");

    let sizes_only = Object::from_iter([("bin_size".to_owned(), true.into())]);
    let read = Call::search_read(model, json!([]), &names).kwarg("limit", RECORDS_READ);
    client.perform(&read.under(&sizes_only))?;
    if kind != "form" {
        return Ok(());
    }
    client.perform(&Call::new(model, "default_get").arg("fields", names.as_slice()))
}
