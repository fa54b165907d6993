//! The limits under "Time", but for those of modules.

use odoo_client::Fault;
use sdd_base::clock;
use serde_json::json;

use super::script::{scripted, timed_out};
use super::stored_time::backdate;
use crate::odoo::TAG;
use crate::scene::Scene;
use crate::support::merged;

#[test]
fn a_grant_lasts_12_hours_or_up_to_72() {
    let chat = Scene::new().chat;
    let authorize = |more| chat.call("odoo_setup", merged(json!({ "mode": "authorize" }), more));
    for (more, hours) in [(json!({}), 12), (json!({ "hours": 72 }), 72)] {
        authorize(more).has_status("authorized");

        let grants = chat.json(".sdd/grants.json");
        let end = grants["grants"][0]["expiresAt"].as_str().unwrap();
        assert!(clock::is_after(end, hours * 60 - 10), "{end}");
        assert!(!clock::is_after(end, hours * 60), "{end}");
    }
    authorize(json!({ "hours": 73 }))
        .says("from 1 to 72 hours")
        .unasked();
}

#[test]
fn an_expired_grant_lets_nothing_through_until_it_is_given_again() {
    let scene = Scene::new();
    let count = || {
        let arguments = json!({ "model": TAG, "method": "search_count" });
        scene.call("odoo_execute", arguments)
    };
    backdate(&scene.chat, "expiresAt", 1);

    let requests = scene.odoo.requests_during(|| {
        count().says("the grant expired");
    });

    assert_eq!(requests, []);
    let authorize = json!({ "mode": "authorize" });
    scene.chat.call("odoo_setup", authorize).asked("12 hours");
    assert_eq!(count().value["result"], "2");
}

#[test]
fn a_request_gets_30_seconds_and_is_not_repeated() {
    let (scene, script) = scripted(|call| match call.method.as_str() {
        "create" => timed_out(),
        _ => None,
    });

    scene
        .create(TAG, json!({ "code": "green" }))
        .says("INDETERMINATE");

    assert_eq!(script.deadlines_of("create"), [30]);
}

#[test]
fn a_refused_secret_rests_and_a_corrected_one_is_tried_at_once() {
    let (scene, script) = scripted(|_| Some(Err(Fault::Login("Wrong key.".to_owned()))));
    let attempts_after_a_call = || {
        let arguments = json!({ "model": TAG, "method": "search_count" });
        scene.call("odoo_execute", arguments).says("Wrong key.");
        script.calls_of("search_count").len()
    };
    assert_eq!(attempts_after_a_call(), 1);
    assert_eq!(attempts_after_a_call(), 1);

    scene
        .chat
        .replace(".sdd/.env", "a-long-secret", "another-secret");

    assert_eq!(attempts_after_a_call(), 2);
}

#[test]
#[ignore = "slow"]
fn a_lock_that_is_held_for_120_seconds_refuses_the_call() {
    let scene = Scene::new();
    let lock = std::fs::File::open(scene.chat.root.join(".sdd/locks/state")).unwrap();
    lock.lock().unwrap();

    scene
        .chat
        .step("init", json!({}))
        .refused("for two minutes");
}
