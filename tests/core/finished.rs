//! What is said of a spec that has reached DONE.

use serde_json::json;

use crate::support::Chat;

fn done(settings: serde_json::Value) -> Chat {
    let chat = Chat::new();
    chat.configure(settings);
    let chat = chat.verifying();
    chat.step("succeed", json!({})).ok();
    chat.advance("DONE").ok();
    chat
}

/// The handoff's line on a criterion.
fn line_on(chat: &Chat, criterion: &str) -> String {
    chat.call("sdd_handoff", json!({ "spec_id": "s" })).ok();
    let handoff = chat.get("specs/s/handoff.md");
    let line = handoff.lines().find(|line| line.contains(criterion));
    line.unwrap_or_else(|| panic!("{handoff}")).to_owned()
}

#[test]
fn a_criterion_that_was_reworded_or_added_after_done_is_unchecked() {
    let chat = done(json!({}));
    chat.replace("specs/s/spec.md", "A big order waits", "No order waits");
    chat.replace(
        "specs/s/spec.md",
        "releases it\n",
        "releases it\n- [ ] AC3: It is fast\n",
    );
    let plan = chat.get("specs/s/test-plan.md");
    chat.put(
        "specs/s/test-plan.md",
        plan + "| AC3 | time it | ui | pass |\n",
    );

    for criterion in ["AC1", "AC3"] {
        let line = line_on(&chat, criterion);
        assert!(line.contains("nobody has checked it"), "{line}");
    }
    assert!(!line_on(&chat, "AC2").contains("nobody has checked it"));
}

#[test]
fn a_typed_pass_is_called_typed_where_the_policy_accepts_it() {
    let chat = done(json!({ "evidencePolicy": "declared" }));
    let line = line_on(&chat, "AC1");
    assert!(line.contains("typed") && !line.contains("proven"), "{line}");
}

#[test]
fn a_waiver_leaves_the_logbook_of_a_finished_spec_alone() {
    let chat = done(json!({}));
    let logbook = chat.get("specs/s/kb.json");
    for chat in [chat.other("two"), chat] {
        let waive = json!({ "operation": "waive", "detail": "a typo" });
        chat.call("sdd_phase", waive).ok();
        chat.edit(crate::support::MODEL, "limit = 3\n");
        assert_eq!(chat.get("specs/s/kb.json"), logbook);
    }
}
