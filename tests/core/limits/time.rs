//! The limits under "Time".

use std::time::Duration;

use odoo_sdd::Finished;
use sdd_base::clock;
use serde_json::{Value, json};

use super::host::{Judges, autonomous_run};
use crate::support::Chat;

#[test]
fn a_prompt_that_runs_out_of_time_parks_the_spec() {
    for (settings, seconds) in [(json!({}), 600), (json!({ "promptTimeoutSeconds": 7 }), 7)] {
        let chat = autonomous_run();
        chat.configure(settings);
        let host = Judges::default();

        host.step(&chat, "advance", json!({ "next_phase": "ARCHITECTURE" }))
            .refused("parked at BLOCKED");

        assert_eq!(host.waits.take(), [Duration::from_secs(seconds)]);
        assert_eq!(chat.phase(), "BLOCKED");
    }
}

/// It is DSH that counts the rounds.
#[test]
fn the_host_is_told_to_drive_a_run_for_40_rounds() {
    let chat = autonomous_run();
    let arguments = json!({ "operation": "advance", "spec_id": "s", "next_phase": "ARCHITECTURE" });
    assert_eq!(chat.denial("sdd_phase", arguments.clone()), None);
    chat.call("sdd_phase", arguments.clone()).ok();
    let finished = Finished {
        tool: "sdd_phase".into(),
        call_id: "call".into(),
        arguments,
        error: None,
    };

    let goal = chat.plugin.goal(&chat.caller, &finished).unwrap();

    assert_eq!(goal["wish"], "drive");
    assert_eq!(goal["rounds"], 40);
}

#[test]
fn a_new_conversation_takes_over_no_spec_that_has_rested_for_12_hours() {
    let chat = Chat::new().drafted("create");
    for (minutes, spec) in [(12 * 60 - 10, json!("s")), (12 * 60 + 1, Value::Null)] {
        let mut latest = chat.json(".sdd/active.json");
        latest["updatedAt"] = json!(clock::in_minutes(-minutes));
        chat.put(".sdd/active.json", latest.to_string());
        let newcomer = chat.other(&format!("after-{minutes}"));

        let panel = newcomer.plugin.panel(&newcomer.caller).unwrap();

        assert_eq!(panel["spec"]["id"], spec, "after {minutes} minutes");
    }
}
