//! The limits under "What the model reads", but for those of a failed install.

use sdd_base::clock;
use serde_json::{Value, json};

use super::script::{Script, answer, argument, raised, scripted};
use super::shared::{assert_cut_at, between, length};
use crate::odoo::TAG;
use crate::scene::Scene;
use crate::support::{Reply, merged};

/// A scene whose Odoo has so many rows in each model, all like this one. Their ids start at 1.
fn with_rows(count: u64, row: Value) -> (Scene, Script) {
    scripted(move |call| match call.method.as_str() {
        "search_count" => answer(json!(count)),
        "search_read" => {
            let offset = argument(call, "offset").as_u64().unwrap_or(0);
            let limit = argument(call, "limit").as_u64().unwrap_or(count);
            let ids = (offset + 1..=count).take(limit as usize);
            let rows = ids.map(|id| merged(json!({ "id": id }), row.clone()));
            answer(rows.collect())
        }
        _ => None,
    })
}

fn search_read(scene: &Scene, more: Value) -> Reply {
    let arguments = json!({ "model": TAG, "method": "search_read", "fields": ["name"] });
    scene.chat.call("odoo_execute", merged(arguments, more))
}

fn rows_in_value(reply: &Reply) -> Vec<Value> {
    serde_json::from_str(reply.value["result"].as_str().unwrap()).unwrap()
}

#[test]
fn rows_past_6800_characters_are_left_out_of_the_text_whole() {
    let name = "z".repeat(950);
    let (scene, _) = with_rows(8, json!({ "name": name }));

    let reply = search_read(&scene, json!({}))
        .says("7 of these 8 rows are shown")
        .says("offset=7");

    assert_eq!(reply.text.matches(&name).count(), 7);
    assert!(!reply.text.contains("\"id\":8"));
    assert_eq!(rows_in_value(&reply).len(), 8);
    search_read(&scene, json!({ "offset": 7 })).says("\"id\":8");
}

#[test]
fn rows_past_500000_characters_are_left_out_of_the_value() {
    let (scene, _) = with_rows(5, json!({ "name": "z".repeat(100_000) }));

    let first = search_read(&scene, json!({})).says("More rows exist: call again with offset=4");
    let rest = search_read(&scene, json!({ "offset": 4 }));

    assert_eq!(rows_in_value(&first).len(), 4);
    assert_eq!(rows_in_value(&rest)[0]["id"], 5);
}

#[test]
fn search_read_gives_ten_rows_or_its_limit_with_the_total_and_the_next_offset() {
    let (scene, _) = with_rows(12, json!({ "name": "Red" }));
    for (more, rows) in [
        (json!({}), 10),
        (json!({ "limit": 11 }), 11),
        (json!({ "limit": 0 }), 12),
    ] {
        let reply = search_read(&scene, more);

        assert_eq!(rows_in_value(&reply).len(), rows);
        assert_eq!(reply.value["total"], 12);
        let has_more = reply.text.contains(&format!("offset={rows}"));
        assert_eq!(has_more, rows < 12, "{}", reply.text);
    }
}

#[test]
fn an_exceptions_message_is_cut_at_2000_characters() {
    let (scene, _) = scripted(|_| raised("odoo.exceptions.UserError", &"é".repeat(2001), ""));
    assert_cut_at(&search_read(&scene, json!({})).text, "é", 2000);
}

#[test]
fn odoo_errors_gives_20_entries_or_up_to_200() {
    let (scene, _) = with_rows(201, json!({ "message": "Wrong." }));
    for (arguments, entries) in [(json!({}), 20), (json!({ "limit": 200 }), 200)] {
        let reply = scene.chat.call("odoo_errors", arguments).says("older ones");
        assert_eq!(length(&reply.value["logs"]), entries);
    }
    scene
        .chat
        .call("odoo_errors", json!({ "limit": 201 }))
        .says("limit must be from 1 to 200");
}

#[test]
fn odoo_errors_asks_for_the_last_30_minutes() {
    let (scene, script) = with_rows(1, json!({ "message": "Wrong." }));
    let earliest = clock::in_minutes(-30);

    scene.chat.call("odoo_errors", json!({}));

    let latest = clock::in_minutes(-30);
    let domain = argument(&script.calls_of("search_read")[0], "domain").to_string();
    let since = between(&domain, r#""create_date",">=",""#, "\"").replace(' ', "T");
    let to_the_second = ..since.len();
    let expected = &earliest[to_the_second]..=&latest[to_the_second];
    assert!(expected.contains(&since.as_str()), "{domain}");
}

#[test]
fn a_long_entry_of_odoo_errors_loses_its_middle() {
    for (characters, is_whole_in_text, is_whole_in_value) in [
        (1500, true, true),
        (1501, false, true),
        (4000, false, true),
        (4001, false, false),
    ] {
        let message = format!("<{}>", "z".repeat(characters - 2));
        let (scene, _) = with_rows(1, json!({ "message": message }));

        let reply = scene.chat.call("odoo_errors", json!({}));

        let in_value = reply.value["logs"][0]["message"].as_str().unwrap();
        for (shown, is_whole, limit) in [
            (reply.text.as_str(), is_whole_in_text, 1500),
            (in_value, is_whole_in_value, 4000),
        ] {
            assert_eq!(shown.contains(&message), is_whole, "{characters}");
            assert_eq!(shown.contains("characters left out"), !is_whole);
            assert!(shown.contains("<z") && shown.contains("z>"), "{shown}");
            assert!(shown.matches('z').count() <= limit);
        }
    }
}
