//! What the run panel is given in each state of a spec. Batches are in `tests/faults/panel.rs`.

use odoo_sdd::{Decision, PanelRequest};
use serde_json::{Value, json};

use crate::support::{Chat, MODEL, PLAN, SPEC};

const MANIFEST: &str = "addons/shop/__manifest__.py";

fn panel(chat: &Chat) -> Value {
    chat.plugin.panel(&chat.caller).unwrap()
}

fn panel_of(chat: &Chat, id: &str) -> Value {
    let request = PanelRequest {
        spec_id: Some(id.to_owned()),
        ..PanelRequest::default()
    };
    chat.plugin.panel_for(&chat.caller, &request).unwrap()
}

fn spec(chat: &Chat) -> Value {
    panel(chat)["spec"].take()
}

/// The values of one key in a list of objects.
fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| &item[key])
        .collect()
}

/// The states of the steps Verify, Fix and Done, and what comes next.
fn ending(chat: &Chat) -> String {
    let spec = spec(chat);
    let states = each(&spec["steps"], "state");
    let words = states[states.len() - 3..]
        .iter()
        .copied()
        .chain([&spec["next"]]);
    let words: Vec<_> = words.map(|word| word.as_str().unwrap()).collect();
    words.join(" ")
}

fn fail(chat: &Chat) {
    chat.step("fail", json!({ "detail": "A big order goes through" }))
        .ok();
}

fn succeed(chat: &Chat) {
    chat.step("succeed", json!({})).ok();
}

/// In WRITE_CODE, where `odoo_validate` is the check of AC1.
fn with_static_check(mode: &str) -> Chat {
    let chat = Chat::new().drafted(mode);
    chat.put(
        "specs/s/test-plan.md",
        PLAN.replace("rpc", "static").replace("ui", "manual"),
    );
    chat.advance("ARCHITECTURE").ok();
    chat.advance("WRITE_CODE").ok();
    chat
}

fn validate(chat: &Chat) {
    chat.call(
        "odoo_validate",
        json!({ "module_dir": "addons/shop", "criteria": ["AC1"] }),
    );
}

fn first_criterion(chat: &Chat) -> Value {
    let shown = spec(chat)["criteria"][0].take();
    json!([shown["standing"], shown["why"], shown["check"]["passed"]])
}

#[test]
fn a_draft_shows_all_its_criteria_before_it_has_a_test_plan() {
    let chat = Chat::new().drafted("create");
    chat.put("specs/s/test-plan.md", "");

    let spec = spec(&chat);

    assert_eq!(
        each(&spec["criteria"], "text"),
        ["A big order waits", "A manager releases it"]
    );
    assert_eq!(each(&spec["criteria"], "standing"), ["planned", "planned"]);
    assert_eq!(spec["next"], "draftSpec");
}

#[test]
fn the_stepper_follows_a_failure_and_its_fix() {
    let chat = Chat::new().verifying();
    assert_eq!(ending(&chat), "current ahead ahead verify");
    fail(&chat);
    assert_eq!(ending(&chat), "failed ahead ahead fix");
    assert_eq!(spec(&chat)["failure"]["detail"], "A big order goes through");
    chat.advance("FIX_LOOP").ok();
    assert_eq!(ending(&chat), "failed current ahead fix");
    chat.advance("VERIFY").ok();
    assert_eq!(ending(&chat), "current passed ahead verify");
    fail(&chat);
    assert_eq!(ending(&chat), "failed ahead ahead fix");
    succeed(&chat);
    assert_eq!(ending(&chat), "passed passed ahead close");
    assert_eq!(spec(&chat)["failure"], Value::Null);
    chat.advance("DONE").ok();
    assert_eq!(ending(&chat), "passed passed passed nothing");
}

#[test]
fn fix_is_skipped_only_by_a_spec_that_never_failed() {
    let chat = Chat::new().verifying();
    succeed(&chat);
    chat.advance("DONE").ok();
    chat.put(MODEL, "limit = 3\n");

    assert_eq!(ending(&chat), "passed skipped passed nothing");
    let spec = spec(&chat);
    assert_eq!(spec["verdict"], "PASSED");
    assert_eq!(each(&spec["criteria"], "standing"), ["vouched", "vouched"]);
}

#[test]
fn a_bug_has_no_design_step() {
    let chat = Chat::new().drafted("bug");
    chat.advance("ARCHITECTURE").ok();

    let steps = spec(&chat)["steps"].take();

    assert_eq!(
        each(&steps, "phase"),
        [
            "CLARIFY",
            "READ_SPEC",
            "WRITE_CODE",
            "VERIFY",
            "FIX_LOOP",
            "DONE"
        ]
    );
    assert_eq!(
        each(&steps, "isReached"),
        [false, true, false, false, false, false]
    );
}

#[test]
fn a_port_that_was_started_has_its_criteria_and_no_design_step() {
    let chat = Chat::new();
    let detail = "Port the shop.\n\n## Target Odoo Version\n19.0";
    let port = json!({ "mode": "port", "detail": detail, "module_dir": "addons/shop" });
    chat.step_answering("start", port.clone(), &|| Decision::Rejected);
    assert_eq!(spec(&chat)["next"], "sayWhatToChange");
    chat.step("start", port).ok();

    let spec = spec(&chat);

    assert_eq!(
        each(&spec["steps"], "state")[..4],
        ["passed", "passed", "current", "ahead"]
    );
    assert_eq!(each(&spec["criteria"], "standing"), ["untried", "untried"]);
    assert_eq!(spec["next"], "writeCode");
}

#[test]
fn a_verdict_is_stale_while_the_code_is_another() {
    let chat = Chat::new().verifying();
    succeed(&chat);
    chat.put(MODEL, "limit = 30\n");
    assert_eq!(spec(&chat)["verdict"], "STALE");
    assert_eq!(ending(&chat), "stale ahead ahead verifyAgain");
    chat.advance("DONE").refused("STALE");

    chat.put(MODEL, "limit = 2\n");
    assert_eq!(spec(&chat)["verdict"], "PASSED");
}

#[test]
fn an_edit_of_an_approved_document_shows_as_drift() {
    let chat = Chat::new().verifying();
    succeed(&chat);
    chat.replace("specs/s/spec.md", "waits", "may wait");

    let drifted = spec(&chat);
    assert_eq!(drifted["drifted"], json!(["spec.md"]));
    assert_eq!(drifted["verdict"], "STALE");
    assert_eq!(drifted["next"], "settleDrift");
    assert_eq!(
        each(&drifted["steps"], "state")[..3],
        ["passed", "stale", "passed"]
    );

    chat.step("baseline", json!({})).ok();
    assert_eq!(spec(&chat)["drifted"], json!([]));
}

#[test]
fn a_criterion_is_untried_then_failed_then_proven_then_stale() {
    let chat = with_static_check("create");
    assert_eq!(first_criterion(&chat), json!(["untried", [], null]));
    assert_eq!(spec(&chat)["criteria"][1]["why"], json!(["manual"]));

    chat.put(MANIFEST, "{'name': 'Shop', 'data': ['gone.xml']}");
    validate(&chat);
    assert_eq!(first_criterion(&chat), json!(["failed", [], false]));
    chat.advance("VERIFY").ok();
    assert_eq!(ending(&chat), "failed ahead ahead fix");

    chat.put(MANIFEST, "{'name': 'The shop'}");
    assert_eq!(
        first_criterion(&chat),
        json!(["failed", ["changedSinceFailure"], false])
    );
    validate(&chat);
    assert_eq!(first_criterion(&chat), json!(["proven", [], true]));

    chat.put(MODEL, "limit = 30\n");
    assert_eq!(
        first_criterion(&chat),
        json!(["stale", ["codeChanged"], true])
    );
    chat.replace("specs/s/spec.md", "waits", "may wait");
    assert_eq!(first_criterion(&chat), json!(["stale", ["reworded"], null]));
}

#[test]
fn a_bugs_first_failure_is_called_expected() {
    let chat = with_static_check("bug");
    assert_eq!(spec(&chat)["next"], "reproduce");
    chat.put(MANIFEST, "{'name': 'Shop', 'data': ['gone.xml']}");
    validate(&chat);
    assert_eq!(
        first_criterion(&chat),
        json!(["failed", ["showsTheBug"], false])
    );
    assert_eq!(spec(&chat)["next"], "writeCode");
}

#[test]
fn a_spec_that_the_agent_blocked_shows_its_reason() {
    let chat = Chat::new().writing();
    let reason = "The Sales app is not installed.";
    chat.step(
        "advance",
        json!({ "next_phase": "BLOCKED", "detail": reason }),
    )
    .ok();

    let blocked = spec(&chat);
    assert_eq!(
        blocked["block"],
        json!({ "kind": "byAgent", "reason": reason })
    );
    assert_eq!(blocked["next"], "reopen");
    assert_eq!(blocked["steps"][3]["state"], "blocked");

    chat.advance("WRITE_CODE").ok();
    assert_eq!(spec(&chat)["block"], Value::Null);
}

#[test]
fn six_failures_use_five_of_five_attempts_and_block() {
    let chat = Chat::new().verifying();
    for _ in 0..3 {
        fail(&chat);
    }
    assert_eq!(spec(&chat)["next"], "diagnose");
    for _ in 0..3 {
        fail(&chat);
    }

    let spec = spec(&chat);
    assert_eq!(spec["block"], json!({ "kind": "outOfAttempts" }));
    assert_eq!(spec["attempts"], json!({ "used": 5, "max": 5 }));
    assert_eq!(spec["failures"], 6);
}

#[test]
fn a_parked_spec_shows_its_question_and_no_rejection() {
    let chat = Chat::new().drafted("create");
    chat.configure(json!({ "autonomy": "autonomous" }));
    let to_design = json!({ "next_phase": "ARCHITECTURE" });
    chat.step_answering("advance", to_design, &|| Decision::Unanswered);

    let panel = panel(&chat);

    let question = chat.json("specs/s/state.json")["parkedQuestion"].take();
    assert!(question.as_str().unwrap().contains("A big order waits"));
    assert_eq!(
        panel["spec"]["block"],
        json!({ "kind": "parked", "question": question })
    );
    assert_eq!(panel["rejections"], json!([]));
}

#[test]
fn a_rejection_is_listed_and_says_when_the_step_was_approved_after_all() {
    let chat = Chat::new().drafted("create");
    let to_design = json!({ "next_phase": "ARCHITECTURE" });
    let reply = chat.step_answering("advance", to_design, &|| Decision::Rejected);

    let rejected = panel(&chat);
    assert_eq!(
        each(&rejected["rejections"], "question"),
        [&reply.asked[0]].map(String::as_str)
    );
    assert_eq!(rejected["rejections"][0]["approvedAt"], Value::Null);
    assert_eq!(rejected["spec"]["next"], "sayWhatToChange");

    chat.advance("ARCHITECTURE").ok();
    let approved = panel(&chat);
    assert!(approved["rejections"][0]["approvedAt"].is_string());
    assert_eq!(approved["spec"]["next"], "draftDesign");
}

#[test]
fn a_rejection_without_a_spec_is_only_its_conversations_and_has_no_secret() {
    let chat = Chat::new();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a-long-secret");
    let waive = json!({ "operation": "waive", "detail": "Log in with a-long-secret" });
    chat.call_rejecting("sdd_phase", waive);

    let rejections = panel(&chat)["rejections"].to_string();
    assert!(
        rejections.contains("Log in with") && !rejections.contains("a-long-secret"),
        "{rejections}"
    );
    assert_eq!(panel(&chat.other("two"))["rejections"], json!([]));

    let purge = json!({ "mode": "purge", "confirm_destructive": true });
    assert_eq!(chat.call("odoo_setup", purge).value["status"], "purged");
    assert_eq!(panel(&chat)["rejections"], json!([]));
}

#[test]
fn the_last_50_rejections_are_kept() {
    let chat = Chat::new();
    for number in 0..=50 {
        let waive = json!({ "operation": "waive", "detail": format!("Typo {number}.") });
        chat.call_rejecting("sdd_phase", waive);
    }
    let rejections = panel(&chat)["rejections"].take();
    let questions = each(&rejections, "question");
    assert_eq!(questions.len(), 50);
    assert!(questions[49].as_str().unwrap().contains("Typo 1."));
}

#[test]
fn a_new_conversation_marks_the_projects_latest_spec_until_it_names_it() {
    let chat = Chat::new().writing();
    let newcomer = chat.other("two");
    assert_eq!(panel(&chat)["relation"], "own");
    assert_eq!(panel(&newcomer)["relation"], "adopted");
    newcomer.call("odoo_config", json!({ "mode": "read" }));
    assert_eq!(panel(&newcomer)["relation"], "adopted");
    newcomer.step("status", json!({})).ok();
    assert_eq!(panel(&newcomer)["relation"], "own");
}

#[test]
fn each_spec_is_listed_and_looking_at_one_chooses_nothing() {
    let chat = Chat::new().writing();
    chat.call_rejecting(
        "sdd_phase",
        json!({ "operation": "waive", "detail": "A typo" }),
    );
    chat.step("init", json!({ "spec_id": "later" })).ok();
    let pointer = chat.get(".sdd/active/one.json");

    let other = panel_of(&chat, "s");

    assert_eq!(each(&other["specs"], "id"), ["later", "s"]);
    assert_eq!(each(&other["specs"], "phase"), ["CLARIFY", "WRITE_CODE"]);
    assert_eq!(each(&other["specs"], "relation"), ["own", "other"]);
    assert_eq!(other["relation"], "other");
    assert_eq!(each(&other["rejections"], "spec"), ["s"]);
    assert_eq!(panel(&chat)["rejections"], json!([]));
    assert_eq!(other["spec"]["phase"], "WRITE_CODE");
    assert_eq!(chat.get(".sdd/active/one.json"), pointer);
    for no_spec in ["gone", "../addons", ""] {
        assert_eq!(panel_of(&chat, no_spec)["spec"]["id"], "later");
    }
}

#[test]
fn a_spec_from_a_clone_shows_its_criteria_and_no_verdict() {
    let chat = Chat::new();
    let state = r#"{ "phase": "DONE", "lastVerdictPassed": true }"#;
    chat.put("specs/cloned/spec.md", format!("# Big orders\n{SPEC}"));
    chat.put("specs/cloned/state.json", state);

    let panel = panel_of(&chat, "cloned");

    assert_eq!(panel["spec"], Value::Null);
    assert_eq!(panel["specs"][0]["phase"], Value::Null);
    let cloned = &panel["unreadableSpec"];
    assert_eq!(
        [&cloned["title"], &cloned["claimedPhase"]],
        ["Big orders", "DONE"]
    );
    assert_eq!(
        each(&cloned["criteria"], "standing"),
        ["planned", "planned"]
    );
    assert_eq!(chat.get("specs/cloned/state.json"), state);
    assert!(!chat.has(".sdd"));
}

#[test]
fn a_project_without_odoo_has_no_specs_and_the_brief_answer_says_so() {
    let chat = Chat::empty();
    chat.put("specs/api/spec.md", "# Another tool's spec");
    assert_eq!(panel(&chat)["specs"], json!([]));

    let brief = PanelRequest {
        is_brief: true,
        ..PanelRequest::default()
    };
    let ask = |chat: &Chat| chat.plugin.panel_for(&chat.caller, &brief).unwrap();
    assert_eq!(ask(&chat), json!({ "isOdoo": false, "jobs": [] }));
    assert_eq!(ask(&Chat::new()), json!({ "isOdoo": true, "jobs": [] }));
}

#[test]
fn a_missing_secret_names_its_file_and_has_no_words_for_the_model() {
    let chat = Chat::new();
    assert_eq!(panel(&chat)["instanceProblem"]["kind"], "notSetUp");
    chat.put(
        ".sdd/.env",
        "ODOO_URL=https://odoo.invalid\nODOO_DB=shop\nODOO_USERNAME=agent\n",
    );
    assert_eq!(
        panel(&chat)["instanceProblem"],
        json!({ "kind": "noSecret", "file": ".sdd/.env" })
    );
}
