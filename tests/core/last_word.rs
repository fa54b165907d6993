//! What the person has last decided holds: against an older yes, a project file, or another folder.

use odoo_sdd::{Caller, Decision};
use serde_json::json;

use crate::support::{Chat, MODEL};

#[test]
fn a_no_to_a_second_waiver_withdraws_the_first() {
    let chat = Chat::new();
    let reason = json!({ "detail": "a typo" });
    chat.step("waive", reason.clone()).ok().asked("20 records");
    assert!(chat.may_edit(MODEL));
    chat.step_answering("waive", reason, &|| Decision::Rejected)
        .refused("said no");
    assert!(!chat.may_edit(MODEL));
}

#[test]
fn a_question_that_nobody_answers_withdraws_nothing() {
    let chat = Chat::new();
    let reason = json!({ "detail": "a typo" });
    chat.step("waive", reason.clone()).ok();
    chat.step_answering("waive", reason, &|| Decision::Cancelled);
    assert!(chat.may_edit(MODEL));
}

#[test]
fn the_autonomy_that_is_shown_is_the_one_in_force() {
    let chat = Chat::new();
    let shown = || {
        let read = chat.call("odoo_config", json!({ "mode": "read" }));
        read.value["config"]["autonomy"].clone()
    };
    let delegate = json!({ "mode": "autonomy", "decision": "autonomous" });
    assert_eq!(shown(), "supervised");
    chat.call("odoo_setup", delegate.clone());
    assert_eq!(shown(), "autonomous");
    chat.call_rejecting("odoo_setup", delegate);
    assert_eq!(shown(), "supervised");
}

#[test]
fn the_brake_and_the_guard_hold_for_a_conversation_in_a_subfolder() {
    let chat = Chat::new().writing();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a-long-secret");
    let inside = Chat {
        caller: Caller {
            conversation: Some("two".into()),
            cwd: Some(chat.root.join("addons/shop")),
            ..Caller::default()
        },
        ..chat.clone()
    };
    let denial = |command: &str| inside.denial("bash", json!({ "command": command }));
    for command in [
        "rm -rf ../../.sdd",
        "rm -rf ../../specs",
        "cat ../../.sdd/.env",
    ] {
        assert!(denial(command).is_some(), "{command}");
    }
    assert_eq!(denial("ls"), None);

    chat.put(".sdd/stop.md", "Wait for me.");
    assert!(denial("ls").is_some_and(|why| why.contains("stop.md")));
    inside.step("init", json!({})).refused("stop.md");
}

#[test]
fn a_specs_folder_that_holds_source_opens_none_of_it() {
    let chat = Chat::new();
    let set = json!({ "mode": "set", "specsDir": "addons" });
    chat.call("odoo_config", set).refused("holds source");

    chat.configure(json!({ "specsDir": "addons" }));
    assert!(!chat.may_edit(MODEL));
    chat.step("init", json!({})).refused("holds source");
    chat.call("odoo_config", json!({ "mode": "read" }))
        .says("holds source");
}
