//! Two specs at work in one project, each in its own modules.

use serde_json::{Value, json};

use crate::support::{Chat, DESIGN, MODEL, PLAN, Reply, SPEC, merged};

const MEMBERS: &str = "addons/members/models.py";

fn step_of_second(chat: &Chat, operation: &str, more: Value) -> Reply {
    chat.step(operation, merged(json!({ "spec_id": "t" }), more))
}

/// Another conversation, with spec `t` in WRITE_CODE.
fn second_spec(first: &Chat) -> Chat {
    let chat = first.other("two");
    let step = |operation, more| step_of_second(&chat, operation, more).ok();
    step("init", json!({}));
    step(
        "clarify",
        json!({ "mode": "create", "licensed": "community" }),
    );
    step("advance", json!({ "next_phase": "READ_SPEC" }));
    chat.put("specs/t/spec.md", SPEC);
    chat.put("specs/t/architecture.md", DESIGN);
    chat.put("specs/t/test-plan.md", PLAN);
    step("mark_spec_loaded", json!({}));
    step("advance", json!({ "next_phase": "ARCHITECTURE" }));
    step("advance", json!({ "next_phase": "WRITE_CODE" }));
    chat
}

fn write_members(chat: &Chat) {
    chat.edit("addons/members/__manifest__.py", "{'name': 'Members'}");
    chat.edit(MEMBERS, "fee = 1\n");
}

/// Spec `s`, with a verdict on its edit of the module `shop`.
fn with_verdict() -> Chat {
    let chat = Chat::new().writing();
    chat.edit(MODEL, "limit = 2\n");
    chat.advance("VERIFY").ok();
    chat.replace("specs/s/test-plan.md", "pending", "pass");
    chat.step("succeed", json!({})).ok();
    chat
}

#[test]
fn the_work_of_another_spec_in_another_module_leaves_a_verdict_standing() {
    let chat = with_verdict();
    write_members(&second_spec(&chat));
    chat.advance("DONE").ok().asked("members (spec t)");
}

#[test]
fn an_edit_that_is_no_specs_work_still_voids_the_verdict() {
    let chat = with_verdict();
    second_spec(&chat);
    chat.put("addons/members/__manifest__.py", "{'name': 'Members'}");
    chat.advance("DONE").refused("verdict");
}

#[test]
fn a_rollback_leaves_the_module_of_another_spec() {
    let chat = Chat::new();
    chat.put("addons/members/__manifest__.py", "{'name': 'Members'}");
    chat.put(MEMBERS, "fee = 0\n");
    let chat = chat.writing();
    chat.edit(MODEL, "limit = 2\n");
    write_members(&second_spec(&chat));

    chat.step("rollback", json!({}))
        .ok()
        .unasked()
        .says("the work of spec t");

    assert_eq!(chat.get(MODEL), "limit = 1\n");
    assert_eq!(chat.get(MEMBERS), "fee = 1\n");
}

#[test]
fn two_specs_in_one_module_are_both_told() {
    let chat = with_verdict();
    let other = second_spec(&chat);
    other.edit(MODEL, "limit = 3\n");

    chat.step("status", json!({}))
        .says("same module: shop (spec t)");
    step_of_second(&other, "status", json!({})).says("same module: shop (spec s)");
    chat.advance("DONE").refused("verdict");
    let rollback = json!({ "operation": "rollback", "spec_id": "s" });
    chat.call_rejecting("sdd_phase", rollback)
        .asked("may hold work of spec t");
    assert_eq!(chat.get(MODEL), "limit = 3\n");
}

#[test]
fn a_second_module_of_the_same_name_is_named() {
    let chat = Chat::new();
    chat.put("_backup/shop/__manifest__.py", "{'name': 'Shop'}");
    let chat = chat.writing();
    chat.edit(MODEL, "limit = 2\n");
    chat.step("status", json!({}))
        .says("another module with the name of a changed one: _backup/shop");
}
