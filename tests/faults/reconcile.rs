//! Whichever request of a batch fails, each of its records ends up in Odoo exactly once.

use serde_json::{Value, json};

use crate::batch::{apply, approve, approved, create, decide_failed, reconcile, unlink, write};
use crate::odoo::{ITEM, Mishap, TAG};
use crate::scene::{Scene, not_restored};
use crate::sweep::{Sweep, Trial};

/// What [`approved_batch`] makes of the shop.
const AT_END: [&str; 11] = [
    "shop.item code=bench parent_id=chair",
    "shop.item code=chair name=Throne size=1 tag_ids=green,red line_ids=arm,leg",
    "shop.item code=stool parent_id=chair",
    "shop.item code=table tag_ids=green line_ids=top",
    "shop.line code=arm item_id=chair",
    "shop.line code=leg item_id=chair tag_id=red",
    "shop.line code=top item_id=table",
    "shop.tag code=green",
    "shop.tag code=red",
    "xml_id setup.green=green",
    "xml_id shop.chair=chair",
];

/// Every kind of change, with links from later operations to the record of the first.
fn approved_batch() -> Scene {
    let mut green = create(TAG, json!({ "code": "green" }));
    green["label"] = json!("green");
    green["xmlId"] = json!("setup.green");
    let table = json!({
        "code": "table",
        "tag_ids": [[4, { "$op": "green" }]],
        "line_ids": [[0, 0, { "code": "top" }]],
    });
    let bench = json!({ "code": "bench", "parent_id": { "$ref": "shop.chair" } });
    let chair = json!({
        "name": "Throne",
        "tag_ids": [[4, { "$ref": "setup.green" }]],
        "line_ids": [[0, 0, { "code": "arm" }]],
    });
    approved(&[
        green,
        create(ITEM, json!([table, bench])),
        write(ITEM, "chair", chair),
        unlink(TAG, "blue"),
    ])
}

/// The state of each operation in `run.json`.
fn states(scene: &Scene) -> Vec<Value> {
    let run = scene.chat.json(".sdd/functional/s/run.json");
    let operations = run["ops"].as_array().unwrap();
    operations
        .iter()
        .map(|operation| operation["state"].clone())
        .collect()
}

/// Applies what is left of the batch. A run that has failed takes its approval with it.
fn resume(scene: &Scene) {
    let reply = apply(scene);
    if reply.status() == "not-approved" {
        approve(scene).has_status("approved");
        apply(scene).has_status("applied");
    } else {
        reply.has_status("applied");
    }
}

/// Odoo holds the batch's result, the run says so, and the journal can take all of it back.
#[track_caller]
fn assert_applied_once(scene: &Scene) {
    assert_eq!(scene.odoo.contents(), AT_END);
    assert_eq!(states(scene), ["applied"; 4]);
    let undo = scene.undo().ok();
    assert_eq!(not_restored(&undo), [""; 0]);
    scene.assert_at_start();
}

#[test]
fn without_a_fault_each_change_is_sent_once() {
    let scene = approved_batch();
    let changes = scene.odoo.changes_during(|| {
        apply(&scene).has_status("applied");
    });
    let expected = [
        "shop.tag.create",
        "ir.model.data.create",
        "shop.item.create",
        "shop.item.write",
        "shop.tag.unlink",
    ];
    assert_eq!(changes, expected);
    assert_applied_once(&scene);
}

#[test]
fn after_a_failed_change_the_batch_is_finished_and_nothing_is_made_twice() {
    Sweep::new(approved_batch, apply)
        .at_changes()
        .check(|trial| {
            let Trial {
                scene,
                mishap,
                request,
                reply,
                changes,
            } = trial;
            assert_eq!(
                changes.last(),
                Some(&request.to_string()),
                "nothing follows a failure"
            );
            let reply = reply.has_status("stopped");
            assert_eq!(
                reply.text.contains("OUTCOME UNKNOWN"),
                mishap.leaves_doubt(),
                "{reply:#?}"
            );
            if mishap.leaves_doubt() {
                let changes = scene.odoo.changes_during(|| remove_doubt(&scene, mishap));
                assert_eq!(changes, [""; 0]);
            }
            resume(&scene);
            assert_applied_once(&scene);
        });
}

/// Reconciles. Only a call that has left no trace may be put to the person.
fn remove_doubt(scene: &Scene, mishap: Mishap) {
    apply(scene).has_status("needs-reconcile");
    let reply = reconcile(scene);
    if reply.status() == "blocked" && !mishap.lets_it_run() {
        reply.says("Odoo shows no trace");
        apply(scene).has_status("needs-reconcile");
        decide_failed(scene).asked("as failed").has_status("idle");
    } else {
        reply.has_status("idle").unasked();
    }
}

#[test]
fn a_creation_without_a_trace_waits_for_the_person() {
    let scene = approved(&[create(TAG, json!({ "code": "green" }))]);
    scene
        .odoo
        .inject_at_next("shop.tag.create", Mishap::LostRequest);
    apply(&scene).has_status("stopped");

    reconcile(&scene)
        .has_status("blocked")
        .says("may still be on its way");

    apply(&scene).has_status("needs-reconcile");
    assert_eq!(states(&scene), ["indeterminate"]);
    scene.assert_at_start();
}

#[test]
fn after_a_failed_read_the_batch_is_finished_and_nothing_is_made_twice() {
    Sweep::new(approved_batch, apply)
        .at_reads()
        .sampled()
        .check(|Trial { scene, .. }| {
            let reply = reconcile(&scene);
            assert!(
                matches!(reply.status(), "idle" | "nothing-to-reconcile"),
                "{reply:#?}"
            );
            resume(&scene);
            assert_applied_once(&scene);
        });
}

#[test]
fn a_reconcile_that_fails_can_be_called_again() {
    let sweep = Sweep::new(after_lost_creation, reconcile);
    sweep.at_reads().sampled().check(|trial| {
        let Trial { scene, changes, .. } = trial;
        assert_eq!(changes, [""; 0]);
        let reply = reconcile(&scene);
        assert!(
            matches!(reply.status(), "idle" | "nothing-to-reconcile"),
            "{reply:#?}"
        );
        resume(&scene);
        assert_applied_once(&scene);
    });
}

/// The batch has created its items, and the answer to that was lost.
fn after_lost_creation() -> Scene {
    let scene = approved_batch();
    scene
        .odoo
        .inject_at_next("shop.item.create", Mishap::LostAnswer);
    apply(&scene).has_status("stopped");
    scene.odoo.recover();
    scene
}
