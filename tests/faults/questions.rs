//! What the person reads before a batch or a single call, and what the cards get afterwards.

use serde_json::{Value, json};

use crate::batch::{apply, approve, approved, create, plan, planned, unlink, write};
use crate::odoo::{ITEM, TAG};
use crate::scene::Scene;
use crate::support::Reply;

const WHERE: &str = "Where: the database \"shop\" (environment: dev) at https://odoo.invalid, as the user \"agent\".";

/// Without the last line, which names the file.
fn prompt_lines(reply: &Reply) -> Vec<&str> {
    let mut lines: Vec<_> = reply.asked[0].lines().collect();
    lines.pop();
    lines
}

fn whole_question(scene: &Scene, reply: &Reply) -> String {
    let (_, file) = reply.asked[0].rsplit_once(".sdd/").unwrap();
    let (name, _) = file.split_once(".md").unwrap();
    scene.chat.get(&format!(".sdd/{name}.md"))
}

fn five_operations() -> Vec<Value> {
    vec![
        create(TAG, json!({ "code": "green", "name": "Green" })),
        create(TAG, json!({ "code": "red" })),
        create(ITEM, json!({ "code": "desk", "size": 2 })),
        write(ITEM, "stool", json!({ "name": "Stool", "size": 4 })),
        unlink(TAG, "blue"),
    ]
}

#[test]
fn a_batch_begins_with_its_risks_and_shows_each_operation() {
    let scene = planned(&five_operations());

    let reply = approve(&scene);

    assert_eq!(
        prompt_lines(&reply),
        [
            "⚠ It DELETES 1 record of shop.tag: \"blue\" (id 2).",
            "⚠ It changes 1 existing record of Furniture (shop.item).",
            "Apply batch b (\"Set up\")?",
            WHERE,
            "Companies: \"Shop\".",
            "The operations run one by one. If one fails, those before it stay.",
            "What it does (2 to create, 1 to change, 1 to delete, 1 already so):",
            "• Delete shop.tag \"blue\" (id 2).",
            "• Change Furniture \"stool\" (id 2): name from empty to \"Stool\", size from 0 to 4.",
            "• Create shop.tag: name \"Green\", code \"green\".",
            "• Create Furniture: code \"desk\", size 2.",
            "• Already so: \"Add to shop.tag\".",
        ]
    );
    let table = whole_question(&scene, &reply);
    assert!(
        table.contains("| Change | Furniture: \"stool\" (id 2) | size (size) | 0 | 4 |"),
        "{table}"
    );
}

#[test]
fn five_long_operations_are_all_shown() {
    let long = "a long text ".repeat(20);
    let operation = |number: usize| {
        let line = json!([0, 0, { "code": long }]);
        let values = json!({ "code": format!("item{number}"), "name": long, "line_ids": [line, line, line, line] });
        create(ITEM, values)
    };
    let scene = planned(&Vec::from_iter((1..=5).map(operation)));

    let reply = approve(&scene);

    for number in 1..=5 {
        assert!(
            reply.asked[0].contains(&format!("code \"item{number}\"")),
            "{reply:#?}"
        );
    }
}

#[test]
fn the_only_change_to_an_existing_record_comes_before_sixty_creations() {
    let tag = |number| {
        create(
            TAG,
            json!({ "code": format!("tag{number}"), "name": "A new tag" }),
        )
    };
    let mut operations = Vec::from_iter((1..=60).map(tag));
    operations.push(write(ITEM, "chair", json!({ "size": 9 })));
    let scene = planned(&operations);

    let reply = approve(&scene);

    let lines = prompt_lines(&reply);
    assert_eq!(
        lines[0],
        "⚠ It changes 1 existing record of Furniture (shop.item)."
    );
    let items: Vec<_> = lines.iter().filter(|line| line.starts_with('•')).collect();
    let (last, shown) = items.split_last().unwrap();
    assert!(shown[0].ends_with("size from 1 to 9."), "{shown:#?}");
    assert_eq!(**last, format!("• And {} more.", 61 - shown.len()));
    assert!(whole_question(&scene, &reply).contains("| code (code) |  | tag60 |"));
}

#[test]
fn a_deletion_of_lines_is_a_risk() {
    let scene = planned(&[write(ITEM, "chair", json!({ "line_ids": [[5]] }))]);
    approve(&scene).asked("⚠ It deletes or takes out lines in these fields: line_ids.");
}

#[test]
fn the_question_follows_the_host_and_the_stored_diff_stays_english() {
    let mut scene = planned(&[write(
        ITEM,
        "chair",
        json!({ "name": "A  throne", "size": 3 }),
    )]);
    scene.chat.language = Some("es");

    approve(&scene)
        .asked("⚠ Cambia 1 registro existente de Furniture (shop.item).\n¿Aplicar el lote b")
        .asked("size de 1 a 3")
        .says("1 to change");

    apply(&scene).has_status("applied");
    let run = scene.chat.json(".sdd/functional/s/run.json");
    let line = "Change shop.item \"chair\" (id 1): name (name) from \"Chair\" to \"A  throne\", size (size) from 1 to 3.";
    assert_eq!(run["ops"][0]["lines"], json!([line]));
}

#[test]
fn a_single_call_names_its_records_and_what_goes_with_them() {
    let scene = Scene::new();
    let chair = scene.odoo.id_of(ITEM, "chair");
    let call = json!({ "model": ITEM, "method": "unlink", "ids": [chair], "ask": "It is broken" });

    let reply = scene.call_rejecting("odoo_execute", call);

    assert_eq!(
        prompt_lines(&reply),
        [
            "⚠ It DELETES 1 record of Furniture (shop.item): \"chair\" (id 1).",
            "⚠ Odoo also deletes what belongs to the deleted records: 1 record of shop.line.",
            "⚠ Links to the deleted records are emptied: shop.item.parent_id in 1 record.",
            "Make this change in Odoo?",
            WHERE,
            "You are asked because the agent wants this change, and says: \"It is broken\".",
            "What it does:",
            "• Delete Furniture \"chair\" (id 1).",
        ]
    );
    assert_eq!(reply.value["status"], "denied");
    scene.assert_at_start();
}

#[test]
fn a_secret_is_masked_before_a_value_is_cut() {
    let scene = Scene::new();
    let name = format!("{}a-long-secret", "x".repeat(52));
    let call =
        json!({ "model": TAG, "method": "create", "values": { "name": name }, "ask": "New" });

    let reply = scene.call_rejecting("odoo_execute", call).asked("xxx");

    assert!(!reply.asked[0].contains("a-long"), "{reply:#?}");
}

#[test]
fn a_plan_gives_its_card_a_table_or_the_obstacle() {
    let scene = Scene::new();

    let planned = plan(&scene, &[write(ITEM, "chair", json!({ "size": 3 }))]);
    let cells = [
        "Change",
        "Furniture: \"chair\" (id 1)",
        "size (size)",
        "1",
        "3",
    ];
    let rows = json!([{ "tone": "changed", "cells": cells }]);
    assert_eq!(planned.value["changes"]["tables"][0]["rows"], rows);
    assert_eq!(planned.value.get("obstacle"), None);

    let stuck = plan(&scene, &[write(ITEM, "chair", json!({ "colour": 3 }))]);
    assert!(stuck.value["obstacle"].as_str().unwrap().contains("colour"));
    assert_eq!(stuck.value.get("changes"), None);
}

#[test]
fn compare_gives_each_batch_its_standing() {
    let scene = approved(&[write(ITEM, "chair", json!({ "size": 3 }))]);
    let standing = || {
        let call = json!({ "operation": "compare", "spec_id": "s" });
        scene.call("odoo_functional", call).value["verdicts"][0]["standing"].clone()
    };
    apply(&scene).has_status("applied");
    assert_eq!(standing(), "holds");

    scene.odoo.write(ITEM, "chair", json!({ "size": 7 }));
    assert_eq!(standing(), "differs");
}
