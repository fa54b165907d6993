//! `odoo_execute` changes nothing that is not in the journal, and sends no change twice.

use std::fs;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::odoo::{ITEM, Mishap};
use crate::scene::{AT_START, Scene, not_restored};
use crate::support::Reply;
use crate::sweep::{Sweep, Trial};

// The ids that `Scene::new` gives.
const CHAIR: i64 = 1;
const BLUE: i64 = 2;

const CALLS: [fn(&Scene) -> Reply; 3] = [create_table, rename_chair, delete_chair];

fn create_table(scene: &Scene) -> Reply {
    let values = json!({
        "code": "table",
        "tag_ids": [[4, BLUE]],
        "line_ids": [[0, 0, { "code": "top" }]],
    });
    scene.create(ITEM, values)
}

fn rename_chair(scene: &Scene) -> Reply {
    let values = json!({
        "name": "Throne",
        "tag_ids": [[6, 0, [BLUE]]],
        "line_ids": [[5], [0, 0, { "code": "arm" }]],
    });
    scene.write(ITEM, CHAIR, values)
}

fn delete_chair(scene: &Scene) -> Reply {
    scene.unlink(ITEM, CHAIR)
}

/// The state in each `outcome` line of the journal.
fn outcomes(scene: &Scene) -> Vec<Value> {
    let journal = scene.journal();
    let lines = journal.iter().filter_map(|line| line.get("outcome"));
    lines.map(|outcome| outcome[1]["state"].clone()).collect()
}

#[track_caller]
fn assert_undone_whole(scene: &Scene) {
    let undo = scene.undo().ok();
    assert_eq!(not_restored(&undo), [""; 0]);
    scene.assert_at_start();
}

#[test]
fn the_old_values_are_on_disk_before_the_change_arrives() {
    let scene = Scene::new();
    let path = scene.chat.root.join(scene.journal_path());
    let (sender, journals) = mpsc::channel();
    scene
        .odoo
        .before_each_change(move || sender.send(fs::read_to_string(&path)).unwrap());

    rename_chair(&scene).says("OK");

    let journal = journals.try_recv().unwrap().expect("the journal exists");
    let only_line: Value = serde_json::from_str(&journal).unwrap();
    assert_eq!(only_line["intent"]["watched"][0]["before"]["name"], "Chair");
    assert_eq!(outcomes(&scene), ["done"]);
}

/// A refusal is not tried, because the call goes on without what Odoo will not let it search.
#[test]
fn no_change_is_sent_if_the_old_values_cannot_be_read() {
    for call in CALLS {
        let sweep = Sweep::new(Scene::new, call);
        sweep
            .before_first_change(&[Mishap::LostAnswer])
            .check(|trial| {
                assert_eq!(trial.changes, [""; 0]);
                assert_eq!(trial.scene.journal(), [Value::Null; 0]);
                trial.reply.says("The stand-in");
            });
    }
}

#[test]
fn no_change_is_sent_if_the_journal_cannot_be_written() {
    let scene = Scene::new();
    fs::create_dir(scene.chat.root.join(scene.journal_path())).unwrap();
    let changes = scene.odoo.changes_during(|| {
        rename_chair(&scene).says("journal.jsonl");
    });
    assert_eq!(changes, [""; 0]);
}

#[test]
fn a_failed_change_is_sent_once_and_journaled_as_far_as_it_is_known() {
    for call in CALLS {
        Sweep::new(Scene::new, call).at_changes().check(|trial| {
            let Trial {
                scene,
                mishap,
                reply,
                ..
            } = &trial;
            assert_eq!(trial.changes, [trial.request.to_string()]);
            let has_changed = scene.odoo.contents() != AT_START;
            assert_eq!(has_changed, mishap.lets_it_run());
            assert_eq!(
                reply.text.contains("INDETERMINATE"),
                mishap.leaves_doubt(),
                "{reply:#?}"
            );
            let state = if mishap.leaves_doubt() {
                "unknown"
            } else {
                "refused"
            };
            assert_eq!(outcomes(scene), [state]);
            assert_undone_whole(scene);
        });
    }
}

#[test]
fn the_same_call_goes_again_only_if_it_is_known_not_to_have_run() {
    for call in [create_table, rename_chair] {
        Sweep::new(Scene::new, call).at_changes().check(|trial| {
            let Trial {
                scene,
                mishap,
                request,
                ..
            } = trial;
            let expected_words = if mishap.leaves_doubt() {
                "not sent again"
            } else {
                "OK"
            };
            let changes = scene.odoo.changes_during(|| {
                call(&scene).says(expected_words);
            });
            if mishap.leaves_doubt() {
                assert_eq!(changes, [""; 0]);
            } else {
                assert_eq!(changes, [request.to_string()]);
            }
        });
    }
}

#[test]
fn with_a_precondition_a_doubtful_creation_ends_up_there_once() {
    Sweep::new(Scene::new, create_plain_table)
        .at_changes()
        .check(|Trial { scene, .. }| {
            let mut again = plain_table();
            again["precondition"] =
                json!({ "domain": [["code", "=", "table"]], "expect": "missing" });
            scene.call("odoo_execute", again);
            let mut tables = scene.odoo.contents();
            tables.retain(|line| line.contains("table"));
            assert_eq!(tables, ["shop.item code=table"]);
        });
}

fn plain_table() -> Value {
    json!({ "model": ITEM, "method": "create", "values": { "code": "table" } })
}

fn create_plain_table(scene: &Scene) -> Reply {
    scene.call("odoo_execute", plain_table())
}

#[test]
fn a_change_that_cannot_be_read_back_is_done_and_can_be_undone() {
    for call in CALLS {
        Sweep::new(Scene::new, call)
            .after_last_change()
            .check(|trial| {
                assert_eq!(trial.changes.len(), 1);
                assert_eq!(outcomes(&trial.scene), ["done"]);
                trial.reply.says("OK");
                assert_undone_whole(&trial.scene);
            });
    }
}
