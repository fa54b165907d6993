//! A parameter works, or is refused, or the result says that it had no effect.

use serde_json::json;

use crate::support::Chat;

#[test]
fn a_parameter_of_another_operation_is_refused_and_nothing_is_done() {
    let chat = Chat::new().writing();
    let checkpoints = || chat.checkpoint("list", json!({})).text;
    let before = checkpoints();
    chat.checkpoint("create", json!({ "restore_data": true }))
        .refused("create does not take restore_data, which is for restore");
    assert_eq!(checkpoints(), before);

    chat.step("note", json!({ "detail": "Done", "next_phase": "VERIFY" }))
        .refused("note does not take next_phase");
    assert_eq!(chat.phase(), "WRITE_CODE");
}

#[test]
fn an_empty_value_is_no_parameter() {
    let chat = Chat::new().writing();
    let unmeant = json!({ "restore_data": false, "checkpoint_id": "", "offset": 0 });
    chat.checkpoint("create", unmeant).ok();
}

#[test]
fn what_old_callers_repeat_with_every_call_is_accepted_with_a_note() {
    let chat = Chat::new().writing();
    chat.step("status", json!({ "licensed": "enterprise" }))
        .ok()
        .says("licensed has no effect on status");
}

#[test]
fn a_limit_on_a_change_is_refused() {
    let chat = Chat::new().writing();
    chat.configure(json!({ "executeAllowlist": ["res.partner"] }));
    for method in ["unlink", "action_archive"] {
        let call = json!({
            "model": "res.partner",
            "method": method,
            "ids": [1, 2, 3],
            "limit": 1,
            "confirm_destructive": true,
        });
        chat.call("odoo_execute", call)
            .says("[DENIED]")
            .says("limit");
    }
}
