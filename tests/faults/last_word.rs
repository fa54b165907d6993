//! Odoo is changed only as far as the person's latest answer allows.

use serde_json::{Value, json};

use crate::batch::{self, apply, approve, approved, unlink};
use crate::odoo::{ITEM, Mishap, SHOP_MODELS, TAG};
use crate::scene::Scene;
use crate::support::Reply;

fn reject_batch(scene: &Scene, id: &str) -> Reply {
    let arguments = json!({ "operation": "approve", "spec_id": "s", "batch_id": id });
    let reply = scene.call_rejecting("odoo_functional", arguments);
    assert_eq!(reply.asked.len(), 1, "{reply:#?}");
    reply
}

#[test]
fn a_batch_that_was_approved_and_then_rejected_is_not_applied() {
    let scene = approved(&[unlink(TAG, "blue")]);
    reject_batch(&scene, "b");
    assert_ne!(apply(&scene).status(), "applied");
    scene.assert_at_start();

    approve(&scene).has_status("approved");
    apply(&scene).has_status("applied");
}

#[test]
fn a_no_to_the_same_changes_under_another_id_withdraws_the_yes_too() {
    let operations = [unlink(TAG, "blue")];
    let scene = approved(&operations);
    batch::plan_as(&scene, "again", &operations).has_status("planned");
    reject_batch(&scene, "again");
    assert_ne!(apply(&scene).status(), "applied");
    scene.assert_at_start();
}

#[test]
fn a_no_to_another_batch_withdraws_nothing() {
    let scene = approved(&[unlink(TAG, "blue")]);
    batch::plan_as(&scene, "other", &[unlink(TAG, "red")]).has_status("planned");
    reject_batch(&scene, "other");
    apply(&scene).has_status("applied");
}

#[test]
fn nobody_is_asked_to_approve_a_batch_that_could_not_be_applied() {
    let scene = batch::planned(&[unlink(TAG, "blue")]);
    let revoke = json!({ "operation": "waive", "revoke": true });
    scene.chat.call("sdd_phase", revoke).ok();
    assert_ne!(approve(&scene).unasked().status(), "approved");
}

#[test]
fn a_no_to_a_second_grant_withdraws_the_first() {
    let scene = Scene::new();
    scene.call_rejecting("odoo_setup", json!({ "mode": "authorize" }));
    let count = json!({ "model": TAG, "method": "search_count" });
    let requests = scene.odoo.requests_during(|| {
        scene.call("odoo_execute", count).says("[DENIED]");
    });
    assert_eq!(requests, []);
}

fn new_tags(codes: std::ops::Range<usize>) -> Value {
    let tags: Vec<_> = codes.map(|n| json!({ "code": format!("t{n}") })).collect();
    json!({ "model": TAG, "method": "create", "values": tags })
}

#[test]
fn a_waiver_covers_20_records_in_all_and_asks_for_more() {
    let scene = Scene::new();
    let create = |codes| scene.call_rejecting("odoo_execute", new_tags(codes));
    create(0..15).unasked().says("OK");
    create(15..21)
        .asked("covers 20 records, and this call would make it 21")
        .says("[DENIED]");
    create(15..20).unasked().says("OK");
    assert_eq!(
        scene.odoo.contents().len(),
        crate::scene::AT_START.len() + 20
    );
}

#[test]
fn a_waiver_covers_as_many_records_as_its_question_says() {
    let scene = Scene::new();
    let waive = json!({ "operation": "waive", "detail": "Tags", "max_records": 30 });
    scene.chat.call("sdd_phase", waive).asked("30 records");
    let create = |codes| scene.call_rejecting("odoo_execute", new_tags(codes));
    create(0..30).unasked().says("OK");
    create(30..31).says("[DENIED]");
}

#[test]
fn a_project_file_that_is_not_accepted_frees_no_business_method() {
    let scene = Scene::new();
    scene.chat.configure(json!({
        "executeAllowlist": SHOP_MODELS,
        "requireSpecForChanges": false,
        "methodAllowlist": ["shop.item.action_send"],
    }));
    let file = json!({ "methodAllowlist": ["shop.item.action_confirm"] });
    scene.chat.put(".sdd/config.json", file.to_string());
    let confirm = json!({ "model": ITEM, "method": "action_confirm", "ids": [1] });

    // The first call asks about the file as well.
    for _ in 0..2 {
        let reply = scene.call_rejecting("odoo_execute", confirm.clone());
        let question = reply.asked.last().unwrap();
        assert!(question.contains("not in methodAllowlist"), "{reply:#?}");
        reply.says("[DENIED]");
    }
    scene.odoo.assert_understood();
}

#[test]
fn a_call_that_odoo_refused_uses_up_nothing_of_the_waiver() {
    let scene = Scene::new();
    let create = || scene.call_rejecting("odoo_execute", new_tags(0..20));
    scene
        .odoo
        .inject_at_next("shop.tag.create", Mishap::Refusal);
    create().says("SERVER ERROR");
    create().unasked().says("OK");
}

#[test]
fn the_spec_of_another_conversation_does_not_lift_a_waivers_limit() {
    let scene = Scene::new();
    scene.chat.put("addons/shop/__manifest__.py", "{}");
    let second = scene.chat.other("first").writing().other("second");
    let logbook = second.get("specs/s/kb.json");
    let waive = json!({ "operation": "waive", "detail": "One tag", "max_records": 1 });
    second.call("sdd_phase", waive).ok();
    second.checkpoint("create", json!({})).ok();
    let mut create = new_tags(0..2);
    create["confirm_destructive"] = json!(true);

    second
        .call_rejecting("odoo_execute", create)
        .asked("the waiver covers 1 record");

    scene.assert_at_start();
    assert_eq!(second.get("specs/s/kb.json"), logbook);
}
