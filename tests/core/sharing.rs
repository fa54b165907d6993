//! Several conversations and processes in one project.

use odoo_sdd::Plugin;
use serde_json::json;

use crate::support::{Chat, MODEL};

#[test]
fn racing_plugins_lose_no_update() {
    let chat = Chat::new().verifying();
    std::thread::scope(|scope| {
        for racer in 0..6 {
            // A plugin of its own shares nothing but the disk, like another process.
            let chat = Chat {
                plugin: Plugin::new(chat.environment.clone()).into(),
                ..chat.other(&format!("racer-{racer}"))
            };
            scope.spawn(move || {
                chat.step("waive", json!({ "detail": "racing" }))
                    .ok()
                    .asked("without a spec");
                for round in 0..5 {
                    chat.step(
                        "diagnose",
                        json!({ "detail": format!("cause {racer}.{round}") }),
                    )
                    .ok()
                    .unasked();
                }
            });
        }
    });
    assert_eq!(chat.get("specs/s/kb.json").matches("\"cause ").count(), 30);
    assert_eq!(chat.get(".sdd/waiver.json").matches("racer-").count(), 6);
}

#[test]
fn an_adopted_spec_stays_when_the_other_conversation_moves_on() {
    let first = Chat::new().writing();
    let second = first.other("two");
    second.call("odoo_config", json!({ "mode": "read" })).ok();
    first.step("init", json!({ "spec_id": "next" })).ok();
    assert!(second.may_edit(MODEL));
    assert!(!first.may_edit(MODEL));
    first.step("status", json!({})).ok();
    second.step("status", json!({ "spec_id": "next" })).ok();
    assert!(first.may_edit(MODEL));
    assert!(!second.may_edit(MODEL));
}

#[test]
fn unusual_conversation_ids_share_no_pointer() {
    let chat = Chat::new();
    chat.configure(json!({ "adoptProjectPointerHint": false }));
    let first = chat.other("../a").writing();
    let second = chat.other("../b");
    assert!(first.may_edit(MODEL));
    assert!(!second.may_edit(MODEL));
}
