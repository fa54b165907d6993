//! An undo brings the records back, spares what others have done, and survives any interruption.

use serde_json::json;

use crate::odoo::{ITEM, LINE, TAG};
use crate::scene::{FILE, Scene, connect, not_restored};
use crate::sweep::{Sweep, Trial};

/// A scene after one call of each kind. The last call deletes the record that the others name, so
/// their undo has to follow it to its new id.
fn after_three_calls() -> Scene {
    let scene = Scene::new();
    let chair = scene.odoo.id_of(ITEM, "chair");
    scene.create(TAG, json!({ "code": "green" })).says("OK");
    let values = json!({
        "name": "Throne",
        "tag_ids": [[6, 0, [scene.odoo.id_of(TAG, "green")]]],
        "line_ids": [[0, 0, { "code": "arm" }]],
    });
    scene.write(ITEM, chair, values).says("OK");
    scene.unlink(ITEM, chair).says("OK");
    scene.chat.put(FILE, "edited");
    scene
}

#[test]
fn values_links_lines_and_xml_ids_come_back() {
    let scene = after_three_calls();
    let left = [
        "shop.item code=stool",
        "shop.tag code=blue",
        "shop.tag code=green",
        "shop.tag code=red",
    ];
    assert_eq!(scene.odoo.contents(), left);

    let undo = scene.undo().ok();

    assert_eq!(not_restored(&undo), [""; 0]);
    scene.assert_at_start();
    assert_eq!(scene.chat.get(FILE), "as saved");
}

#[test]
fn a_deleted_tag_is_linked_again_from_both_kinds_of_field() {
    let scene = Scene::new();
    scene.unlink(TAG, scene.odoo.id_of(TAG, "red")).says("OK");
    assert!(!scene.odoo.contents().concat().contains("red"));
    scene.undo().ok();
    scene.assert_at_start();
}

#[test]
fn data_is_undone_alone_if_the_files_are_to_stay() {
    let scene = after_three_calls();
    let more = json!({ "restore_files": false });
    scene.undo_with(more).ok().says("files were left");
    scene.assert_at_start();
    assert_eq!(scene.chat.get(FILE), "edited");
}

#[test]
fn undo_works_after_the_plugins_folder_was_deleted() {
    let scene = after_three_calls();
    std::fs::remove_dir_all(scene.chat.root.join(".sdd")).unwrap();
    connect(&scene.chat).says("RECOVERED");

    scene.undo().ok();

    scene.assert_at_start();
    assert_eq!(scene.chat.get(FILE), "as saved");
}

/// How many requests undo one call on `count` tags, each of which has a name of its own.
fn requests_to_undo(method: &str, count: usize) -> usize {
    let scene = Scene::new();
    let tag = |n| json!({ "code": format!("t{n}"), "name": format!("Tag {n}") });
    let tags: Vec<_> = (0..count).map(tag).collect();
    let mut call = json!({ "model": TAG, "method": method });
    if method == "create" {
        call["values"] = tags.into();
    } else {
        let create = |tag| scene.odoo.create(TAG, tag);
        call["ids"] = tags.into_iter().map(create).collect();
    }
    if method == "write" {
        call["values"] = json!({ "name": "Same" });
    }
    let start = scene.odoo.contents();
    scene.call("odoo_execute", call).says("OK");
    assert_ne!(scene.odoo.contents(), start);
    let requests = scene.odoo.requests_during(|| {
        scene.undo().ok();
    });
    assert_eq!(scene.odoo.contents(), start);
    requests.len()
}

#[test]
fn an_undo_of_200_records_takes_as_many_requests_as_one_of_20() {
    for method in ["write", "create", "unlink"] {
        let (few, many) = (requests_to_undo(method, 20), requests_to_undo(method, 200));
        assert_eq!(few, many, "{method}");
    }
}

#[test]
fn a_finished_undo_is_not_done_again() {
    let scene = after_three_calls();
    scene.undo().ok();
    let requests = scene.odoo.requests_during(|| {
        scene.undo().ok();
    });
    assert_eq!(requests, []);
}

#[test]
fn a_field_that_someone_has_changed_since_is_left_and_named() {
    let scene = Scene::new();
    let chair = scene.odoo.id_of(ITEM, "chair");
    scene
        .write(ITEM, chair, json!({ "name": "Throne", "size": 2 }))
        .says("OK");
    scene.odoo.write(ITEM, "chair", json!({ "name": "Theirs" }));

    let undo = scene.undo();

    let chair = "shop.item code=chair name=Theirs size=1 tag_ids=red line_ids=leg";
    assert_eq!(scene.odoo.contents()[0], chair);
    let left = "shop.item 1: name was changed since by someone else, and was left";
    assert_eq!(not_restored(&undo), [left]);
}

#[test]
fn a_new_record_stays_if_someone_has_changed_it_or_uses_it() {
    let scene = Scene::new();
    let tags = json!([{ "code": "edited" }, { "code": "used" }, { "code": "untouched" }]);
    scene.create(TAG, tags).says("OK");
    scene.odoo.write(TAG, "edited", json!({ "name": "Theirs" }));
    let used = scene.odoo.id_of(TAG, "used");
    scene.odoo.write(LINE, "leg", json!({ "tag_id": used }));
    let mut expected = scene.odoo.contents();
    expected.retain(|line| line != "shop.tag code=untouched");

    let undo = scene.undo();

    assert_eq!(scene.odoo.contents(), expected);
    assert_eq!(not_restored(&undo).len(), 2, "{undo:#?}");
}

#[test]
fn a_lost_creation_is_not_taken_for_a_like_record_of_someone_else() {
    let sweep = Sweep::new(Scene::new, |scene| {
        scene.create(TAG, json!({ "code": "green" }))
    });
    sweep.at_changes().check(|Trial { scene, .. }| {
        let theirs = scene.odoo.create(TAG, json!({ "code": "green" }));
        scene.undo().ok();
        assert_eq!(scene.odoo.id_of(TAG, "green"), theirs);
    });
}

#[test]
fn after_a_failed_change_a_second_undo_finishes() {
    Sweep::new(after_three_calls, Scene::undo)
        .at_changes()
        .check(assert_second_undo_finishes);
}

#[test]
fn after_a_failed_read_a_second_undo_finishes() {
    Sweep::new(after_three_calls, Scene::undo)
        .at_reads()
        .check(assert_second_undo_finishes);
}

fn assert_second_undo_finishes(Trial { scene, reply, .. }: Trial) {
    // An undo tries a refused step again by itself, and may then get through.
    if reply.value["ok"] == true {
        scene.assert_at_start();
    } else {
        assert_eq!(scene.chat.get(FILE), "edited", "files wait for the data");
    }
    let second = scene.undo().ok();
    assert_eq!(not_restored(&second), [""; 0]);
    scene.assert_at_start();
    assert_eq!(scene.chat.get(FILE), "as saved");
}
