//! The diff of a batch says what will change, and only that is sent.

use serde_json::{Value, json};

use crate::batch::{apply, approve, approved, create, planned, write};
use crate::odoo::{ITEM, Mishap, TAG};
use crate::scene::{AT_START, Scene};
use crate::sweep::{Sweep, Trial};

/// Applies the batch, and gives the changes that this sent.
fn changes_of_apply(scene: &Scene, status: &str) -> Vec<String> {
    scene.odoo.changes_during(|| {
        apply(scene).has_status(status);
    })
}

#[test]
fn a_batch_that_is_already_so_asks_nothing_and_sends_nothing() {
    let chair = json!({
        "code": "chair",
        "size": 1,
        "tag_ids": [[4, { "$find": TAG, "domain": [["code", "=", "red"]] }]],
        "line_ids": [[0, 0, { "code": "leg" }]],
    });
    let stool = json!({ "parent_id": { "$ref": "shop.chair" } });
    let scene = planned(&[create(ITEM, chair), write(ITEM, "stool", stool)]);

    approve(&scene).unasked();

    assert_eq!(changes_of_apply(&scene, "applied"), [""; 0]);
    assert_eq!(scene.journal(), [Value::Null; 0]);
}

#[test]
fn a_create_of_a_record_that_exists_writes_what_differs() {
    let scene = planned(&[create(
        ITEM,
        json!({ "code": "chair", "name": "Chair", "size": 3 }),
    )]);

    let approval = approve(&scene).asked("1 to change").asked("from 1 to 3");

    assert!(
        approval.asked[0].contains("): size from 1 to 3.\n"),
        "{approval:#?}"
    );
    scene.assert_at_start();
    assert_eq!(changes_of_apply(&scene, "applied"), ["shop.item.write"]);
    let chair = "shop.item code=chair name=Chair size=3 tag_ids=red line_ids=leg";
    assert_eq!(scene.odoo.contents()[0], chair);
}

#[test]
fn of_a_list_only_the_missing_records_are_created() {
    let scene = planned(&[create(TAG, json!([{ "code": "red" }, { "code": "green" }]))]);

    approve(&scene).asked("1 to create");

    assert_eq!(changes_of_apply(&scene, "applied"), ["shop.tag.create"]);
    let mut new = scene.odoo.contents();
    new.retain(|line| !AT_START.contains(&line.as_str()));
    assert_eq!(new, ["shop.tag code=green"]);
    assert_eq!(scene.odoo.contents().len(), AT_START.len() + 1);
    assert_eq!(changes_of_apply(&scene, "applied"), [""; 0]);
}

#[test]
fn an_identity_that_fits_two_records_is_refused() {
    let as_create = create(TAG, json!({ "code": "red", "name": "Red" }));
    let as_write = write(TAG, "red", json!({ "name": "Red" }));
    for operation in [as_create, as_write] {
        let scene = planned(&[operation]);
        scene.odoo.create(TAG, json!({ "code": "red" }));

        approve(&scene)
            .has_status("not-approved")
            .says("fits several records (1, 3)")
            .unasked();

        assert_eq!(changes_of_apply(&scene, "not-approved"), [""; 0]);
    }
}

#[test]
fn an_approval_is_void_once_the_diff_is_another() {
    let scene = approved(&[write(ITEM, "chair", json!({ "name": "Throne" }))]);
    scene.odoo.write(ITEM, "chair", json!({ "name": "Theirs" }));
    assert_eq!(changes_of_apply(&scene, "not-approved"), [""; 0]);
}

/// One record to make, one to change and one that is already so, found in each way that there is.
fn mixed_batch() -> Vec<Value> {
    let mut by_xml_id = create(ITEM, json!({ "code": "chair", "size": 3 }));
    by_xml_id["xmlId"] = json!("shop.chair");
    let blue = json!({ "$find": TAG, "domain": [["code", "=", "blue"]] });
    vec![
        create(TAG, json!({ "code": "red" })),
        by_xml_id,
        create(ITEM, json!({ "code": "table", "tag_ids": [[4, blue]] })),
    ]
}

/// The danger is that a failed search is taken for "no such record", which would make a second one.
#[test]
fn a_failed_read_never_gives_a_wrong_diff() {
    let sweep = Sweep::new(|| planned(&mixed_batch()), approve);
    let mishaps = [Mishap::Refusal, Mishap::LostAnswer];
    sweep.before_first_change(&mishaps).check(|trial| {
        let Trial {
            scene,
            reply,
            changes,
            ..
        } = trial;
        assert_eq!(changes, [""; 0]);
        if reply.status() == "approved" {
            reply.asked("1 to create, 1 to change, 1 already so");
        } else {
            reply.unasked();
            assert_eq!(changes_of_apply(&scene, "not-approved"), [""; 0]);
        }
    });
}
