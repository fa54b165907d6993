//! A purge leaves none of the customer's data, in the project or in the state folder.
#![cfg(unix)]

use serde_json::json;

use crate::batch::{apply, approved, write};
use crate::odoo::ITEM;

#[test]
fn a_purge_takes_the_copies_too_also_after_the_plugins_folder_was_deleted() {
    for command in ["true", "rm -r .sdd"] {
        let scene = approved(&[write(ITEM, "chair", json!({ "name": "Confidential" }))]);
        apply(&scene).has_status("applied");
        scene.chat.shell(command);
        scene.chat.shell("grep -rq Confidential ../.local");

        scene
            .call("odoo_setup", json!({ "mode": "purge" }))
            .has_status("purged");

        scene.chat.shell("! grep -r Confidential ..");
    }
}
