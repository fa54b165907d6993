//! The limits under "Data", and that of the data changes in a handoff.

use serde_json::{Value, json};

use super::script::{answer, scripted};
use super::shared::between;
use crate::odoo::{ITEM, LINE, TAG};
use crate::scene::Scene;

/// The values of so many new tags.
pub fn tags(count: usize) -> Value {
    (0..count)
        .map(|number| json!({ "code": format!("t{number}") }))
        .collect()
}

#[test]
fn a_call_on_over_5000_records_is_refused_before_it_is_sent() {
    let scene = Scene::new();
    let ids: Vec<_> = (1..=5001).collect();
    for arguments in [
        json!({ "model": TAG, "method": "create", "values": tags(5001) }),
        json!({ "model": TAG, "method": "write", "ids": ids, "values": { "name": "New" } }),
        json!({ "model": TAG, "method": "unlink", "ids": ids }),
    ] {
        let changes = scene.odoo.changes_during(|| {
            scene.call("odoo_execute", arguments).says("5000 records");
        });
        assert_eq!(changes, [""; 0]);
    }
}

#[test]
fn records_that_a_deletion_takes_with_it_count_towards_the_5000() {
    let scene = Scene::new();
    let stool = scene.odoo.id_of(ITEM, "stool");
    for _ in 0..5000 {
        scene.odoo.create(LINE, json!({ "item_id": stool }));
    }

    let changes = scene.odoo.changes_during(|| {
        scene.unlink(ITEM, stool).says("over 5000 records");
    });

    assert_eq!(changes, [""; 0]);
}

/// The question has the first 900 characters of the account. The file that it names has the rest.
#[track_caller]
fn assert_account_is_in_a_file(scene: &Scene, question: &str, last_words: &str) {
    let (_, file) = question.split_once("All of it is in ").unwrap();
    let account = scene.chat.get(file.trim_end_matches('.'));
    assert!(!question.contains(last_words), "{question}");
    assert!(account.contains(last_words), "{account}");
}

#[test]
fn a_long_account_of_a_change_goes_in_a_file() {
    let scene = Scene::new();
    scene.chat.replace(".sdd/.env", "=dev", "=production");
    let authorize = json!({ "mode": "authorize" });
    scene.chat.call("odoo_setup", authorize);
    let name = format!("{}the end", "a long name ".repeat(80));

    let reply = scene.create(TAG, json!({ "name": name }));

    assert_account_is_in_a_file(&scene, &reply.asked[0], "the end");
    reply.asked(&format!("name \"{}…\"", &name[..60]));
}

#[test]
fn a_long_account_of_an_undo_goes_in_a_file() {
    let scene = Scene::new();
    scene.create(TAG, json!({ "name": "The oldest" }));
    for number in 0..24 {
        scene.create(
            TAG,
            json!({ "name": format!("A newer tag, number {number}") }),
        );
    }

    let reply = scene.undo().ok();

    assert_account_is_in_a_file(&scene, &reply.asked[0], "The oldest");
}

#[test]
fn a_handoff_lists_50_data_changes_and_counts_the_rest() {
    let scene = Scene::new();
    scene.chat.step("init", json!({})).ok();
    scene.chat.checkpoint("create", json!({})).ok();
    for number in 0..51 {
        scene.create(TAG, json!({ "code": format!("t{number}") }));
    }

    let spec = json!({ "spec_id": "s" });
    scene.chat.call("sdd_handoff", spec).ok();

    let handoff = scene.chat.get("specs/s/handoff.md");
    let listed = between(&handoff, "## Data changes", "##");
    assert_eq!(listed.matches("shop.tag.create").count(), 50, "{listed}");
    assert!(listed.contains("51 in all"), "{listed}");
    let last_page = json!({ "offset": 50 });
    let journal = scene.chat.checkpoint("journal", last_page).ok();
    assert!(journal.text.contains("shop.tag.create"), "{journal:#?}");
}

/// This limit is in `docs/data.md`.
#[test]
fn after_a_creation_of_over_50_records_undo_misses_an_edit_of_a_translated_field() {
    for (records, stays) in [(50, true), (51, false)] {
        let (scene, _) = scripted(|call| match (call.model.as_str(), call.method.as_str()) {
            (TAG, "fields_get") => answer(json!({
                "code": { "type": "char", "string": "Code", "store": true },
                "name": { "type": "char", "string": "Name", "store": true, "translate": true },
                "create_date": { "type": "datetime", "store": true, "readonly": true },
                "write_date": { "type": "datetime", "store": true, "readonly": true },
            })),
            (TAG, "get_field_translations") => answer(json!([[], {}])),
            ("res.lang", _) => answer(json!([{ "id": 1, "code": "en_US" }])),
            _ => None,
        });
        scene.create(TAG, tags(records));
        scene.odoo.write(TAG, "t0", json!({ "name": "Edited" }));

        let undo = scene.undo();

        let is_left = scene.odoo.contents().concat().contains("Edited");
        assert_eq!(is_left, stays, "{undo:#?}");
    }
}
