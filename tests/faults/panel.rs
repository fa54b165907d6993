//! What the run panel is given of batches.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::batch::{apply, approve, approved, create, plan, planned, reconcile, write};
use crate::odoo::{ITEM, Mishap, TAG};
use crate::scene::Scene;
use crate::support::{Chat, Reply};

fn operations() -> [Value; 2] {
    [
        create(TAG, json!({ "code": "green" })),
        write(ITEM, "chair", json!({ "name": "Throne" })),
    ]
}

/// The scene has a waiver, and no spec.
fn configuration(chat: &Chat) -> Value {
    chat.plugin.panel(&chat.caller).unwrap()["batchesWithoutSpec"][0].take()
}

/// Each target of the first batch, as its database, its state and the operations in effect.
fn targets(chat: &Chat) -> Vec<String> {
    let targets = configuration(chat)["batches"][0]["targets"].take();
    let line = |target: &Value| {
        let db = target["place"]["db"].as_str().unwrap();
        format!(
            "{db} {} {}",
            target["state"].as_str().unwrap(),
            target["applied"]
        )
    };
    targets.as_array().unwrap().iter().map(line).collect()
}

fn call(scene: &Scene, operation: &str) -> Reply {
    scene.call(
        "odoo_functional",
        json!({ "operation": operation, "spec_id": "s" }),
    )
}

#[test]
fn a_batch_is_rejected_then_runs_then_is_applied() {
    let scene = planned(&operations());
    let is_rejected = || configuration(&scene.chat)["batches"][0]["isRejected"].take();
    assert_eq!(targets(&scene.chat), [""; 0]);
    assert_eq!(is_rejected(), false);
    let asking = json!({ "operation": "approve", "spec_id": "s", "batch_id": "b" });
    scene.call_rejecting("odoo_functional", asking);
    assert_eq!(is_rejected(), true);
    approve(&scene).has_status("approved");
    assert_eq!(is_rejected(), false);

    let seen = Arc::new(Mutex::new(Vec::new()));
    let (chat, meanwhile) = (scene.chat.clone(), Arc::clone(&seen));
    scene
        .odoo
        .before_each_change(move || meanwhile.lock().unwrap().extend(targets(&chat)));
    apply(&scene).has_status("applied");
    scene.odoo.before_each_change(|| {});

    assert_eq!(*seen.lock().unwrap(), ["shop running 0", "shop running 1"]);
    let requests = scene
        .odoo
        .requests_during(|| assert_eq!(targets(&scene.chat), ["shop applied 2"]));
    assert_eq!(requests, []);
}

#[test]
fn a_batch_that_odoo_refused_is_failed_and_says_why() {
    let scene = approved(&operations());
    scene
        .odoo
        .inject_at_next("shop.item.write", Mishap::Refusal);
    apply(&scene);

    assert_eq!(targets(&scene.chat), ["shop failed 1"]);
    let error = configuration(&scene.chat)["batches"][0]["targets"][0]["error"].to_string();
    assert!(error.contains("The stand-in refuses."), "{error}");
}

#[test]
fn a_lost_answer_is_unknown_until_it_is_reconciled() {
    let scene = approved(&operations());
    scene.odoo.inject_at_next("shop.tag.create", Mishap::Outage);
    apply(&scene);
    assert_eq!(targets(&scene.chat), ["shop unknown 0"]);

    scene.odoo.recover();
    reconcile(&scene).has_status("idle");
    assert_eq!(targets(&scene.chat), ["shop partial 1"]);
}

#[test]
fn drift_that_a_comparison_found_stays_until_the_batch_runs_again() {
    let scene = approved(&operations());
    apply(&scene).has_status("applied");
    call(&scene, "compare").has_status("same");
    assert_eq!(targets(&scene.chat), ["shop verified 2"]);

    scene.odoo.write(ITEM, "chair", json!({ "name": "Stool" }));
    call(&scene, "compare").has_status("drifted");
    assert_eq!(targets(&scene.chat), ["shop drifted 2"]);
    let found = configuration(&scene.chat)["batches"][0]["targets"][0]["differences"].to_string();
    assert!(found.contains("Stool"), "{found}");

    approve(&scene).has_status("approved");
    apply(&scene).has_status("applied");
    assert_eq!(targets(&scene.chat), ["shop applied 2"]);
}

#[test]
fn a_batch_that_was_planned_anew_is_not_called_applied() {
    let scene = approved(&operations());
    apply(&scene).has_status("applied");
    plan(&scene, &[create(TAG, json!({ "code": "pink" }))]).has_status("planned");
    assert_eq!(targets(&scene.chat), ["shop replanned 0"]);
}

#[test]
fn a_batch_that_was_taken_back_is_undone() {
    let scene = approved(&operations());
    apply(&scene).has_status("applied");
    scene.undo();
    assert_eq!(targets(&scene.chat), ["shop undone 0"]);
}

#[test]
fn a_plan_that_cannot_be_read_is_a_problem_and_no_empty_list() {
    let scene = planned(&operations());
    scene.chat.put(".sdd/functional/s/plan.json", "{");
    let problems = configuration(&scene.chat)["problems"].to_string();
    assert!(problems.contains("plan.json cannot be read"), "{problems}");
}
