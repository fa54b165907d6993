//! Where a module is tried, and as whom.

use odoo_client::companion::Companion;
use odoo_client::companion::sandbox::{Sandbox, User};
use odoo_client::{Call, Client, Fault};
use sdd_base::text;
use serde_json::Value;

use super::inventory::Inventory;
use super::problem::Problem;
use super::report::Log;
use crate::error::Result;

pub enum Venue<'a> {
    /// Anything may be done here, since nothing lasts.
    Sandbox(Sandbox<'a>),
    /// The target itself, where the plugin only reads.
    Target {
        client: &'a Client<'a>,
        why_no_sandbox: String,
    },
}

impl<'a> Venue<'a> {
    pub fn open(client: &'a Client<'a>, seconds: u64, copy: Option<&str>) -> Result<Self, Fault> {
        // A sandbox that ends by itself would cut the last step short.
        const GRACE_SECONDS: u64 = 120;
        let sandbox = match Companion::find(client)? {
            Ok(companion) => companion.start_sandbox(seconds + GRACE_SECONDS, copy)?,
            Err(why) => Err(why),
        };
        Ok(match sandbox {
            Ok(sandbox) => Self::Sandbox(sandbox),
            Err(why_no_sandbox) => Self::Target {
                client,
                why_no_sandbox,
            },
        })
    }

    /// There is at least one, and the first is the plugin's own user.
    pub(super) fn users(&self, inventory: &Inventory, log: &mut Log) -> Result<Vec<User>> {
        match self {
            Self::Sandbox(sandbox) => {
                let made = sandbox.users(&inventory.module, &inventory.menus())?;
                if !made.left_out.is_empty() {
                    let groups = text::list(&made.left_out, 10);
                    log.not_tried
                        .push(format!("The members of these further groups: {groups}."));
                }
                if let Some(why) = made.making.not_tried.first() {
                    log.leave_out(format!("Other users than the administrator. {why}"));
                }
                let problems = made.making.faults.into_iter();
                log.problems
                    .extend(problems.map(|raised| Problem::of(raised, &made.users[0], "")));
                Ok(made.users)
            }
            Self::Target {
                client,
                why_no_sandbox,
            } => {
                log.leave_out(format!(
                    "Saving, buttons, scheduled actions, other users, and models that have no \
                     record. {why_no_sandbox}"
                ));
                let tree = client.call(&Call::new("ir.ui.menu", "load_menus").arg("debug", "1"))?;
                let mut menus = Vec::new();
                collect_ids(&tree, &mut menus);
                Ok(vec![User {
                    id: client.login()?.uid,
                    label: client.target().username.clone(),
                    menus,
                }])
            }
        }
    }
}

/// The menus are a tree in older versions, and a table in newer ones.
fn collect_ids(menus: &Value, ids: &mut Vec<i64>) {
    ids.extend(menus["id"].as_i64());
    let in_table = menus
        .as_object()
        .into_iter()
        .flat_map(|table| table.values());
    for part in in_table.chain(menus.as_array().into_iter().flatten()) {
        collect_ids(part, ids);
    }
}
