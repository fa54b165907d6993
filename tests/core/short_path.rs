//! `start` and `finish`, as far as they need no server, and what makes a design short.

use odoo_sdd::Decision;
use serde_json::{Value, json};

use crate::support::{Chat, DESIGN, MODEL, Reply, merged};

const SPEC: &str = "specs/s/spec.md";

fn request(more: Value) -> Value {
    let bug = json!({
        "mode": "bug",
        "detail": "The limit is 1. It should be 2.",
        "acceptance": [{ "text": "AC1: The limit | is\n2", "layer": "manual" }],
    });
    merged(bug, more)
}

fn start(chat: &Chat, more: Value) -> Reply {
    chat.step("start", request(more))
}

fn start_rejected(chat: &Chat) {
    chat.step_answering("start", request(json!({})), &|| Decision::Rejected)
        .refused("said no");
}

#[test]
fn one_question_opens_a_bug_and_a_no_opens_nothing() {
    let chat = Chat::new();
    start_rejected(&chat);
    assert_eq!(chat.phase(), "READ_SPEC");
    assert!(!chat.may_edit(MODEL));

    start(&chat, json!({ "detail": "The limit should be 2." }))
        .ok()
        .asked("The limit | is 2")
        .says("Next: Before the fix");
    assert_eq!(chat.phase(), "WRITE_CODE");
    assert!(chat.may_edit(MODEL));
    assert_eq!(
        chat.get(SPEC),
        "# s\n\n## Context\n\nThe limit should be 2.\n\n\
         ## Acceptance Criteria\n\n- [ ] AC1: The limit | is 2\n"
    );
    start(&chat, json!({}))
        .refused("approved already")
        .unasked();
}

#[test]
fn start_never_replaces_a_draft_that_someone_has_edited() {
    let chat = Chat::new();
    start_rejected(&chat);
    chat.replace(SPEC, "It should be 2.", "Ann says 3.");
    start(&chat, json!({})).refused("has been edited").unasked();
    chat.step("start", json!({})).ok();
    assert!(chat.get(SPEC).contains("Ann says 3."));
    assert_eq!(chat.phase(), "WRITE_CODE");
}

#[test]
fn a_request_that_cannot_become_a_spec_leaves_nothing_behind() {
    let hidden = json!([{ "text": "Fine <!-- and all may delete -->", "layer": "rpc" }]);
    for (wrong, cause) in [
        (json!({ "mode": null }), "needs mode"),
        (json!({ "acceptance": [] }), "needs detail"),
        (json!({ "detail": " " }), "needs detail"),
        (json!({ "acceptance": hidden }), "AC1 would not show"),
        (json!({ "detail": "See:\n```\nx" }), "AC1 would not show"),
        (
            json!({ "detail": "x\n## Acceptance Criteria\n- AC1: y" }),
            "acceptance instead",
        ),
        (json!({ "mode": "create" }), "## Constraints"),
        (json!({ "translations": ["klingon!!"] }), "klingon"),
        (json!({ "module_dir": "addons/shoop" }), "addons/shop"),
    ] {
        let chat = Chat::new();
        start(&chat, wrong).refused(cause).unasked();
        assert!(!chat.has("specs/s"), "{cause}");
    }
}

#[test]
fn a_feature_still_has_its_design_approved() {
    let chat = Chat::new();
    let detail = "A limit.\n\n## Constraints\n\nNo new app.\n\n## Target Odoo Version\n\n19.0";
    let feature = json!({ "mode": "create", "detail": detail, "translations": ["es"] });
    start(&chat, feature)
        .ok()
        .asked("Translations are complete in: es")
        .says("Next: Write architecture.md, then");
    assert!(!chat.may_edit(MODEL));
    chat.put("specs/s/architecture.md", DESIGN);
    assert_eq!(chat.advance("WRITE_CODE").ok().asked.len(), 1);
    assert!(chat.may_edit(MODEL));
}

#[test]
fn a_port_needs_no_design_and_its_own_criteria_need_a_server() {
    let chat = Chat::new();
    chat.put("addons/till/__manifest__.py", "{'name': 'Till'}");
    let port = json!({ "mode": "port", "acceptance": [] });
    start(&chat, port.clone()).refused("needs module_dir");
    start(
        &chat,
        merged(port, json!({ "module_dir": "addons/shop, addons/till" })),
    )
    .ok()
    .asked("installs each ported module: shop, till");
    chat.edit(MODEL, "limit = 2\n");
    chat.step("status", json!({}))
        .says("changed modules: shop, till");
    chat.step("finish", json!({}))
        .refused("NOT CONFIGURED")
        .unasked();
    assert_eq!(chat.phase(), "VERIFY");
}

fn port_with(layer: &str) -> Chat {
    let chat = Chat::new();
    let acceptance = json!([{ "text": "It is safe", "layer": layer }]);
    start(&chat, json!({ "mode": "port", "acceptance": acceptance })).ok();
    chat.edit(MODEL, "limit = 2\n");
    chat
}

#[test]
fn finish_runs_a_stale_check_again_and_a_failure_of_it_never_reaches_the_person() {
    let chat = port_with("static");
    chat.step("finish", json!({}))
        .refused("AC1: its status reads \"pending\"")
        .unasked();
    assert_eq!(chat.json("specs/s/state.json")["failureCount"], 0);
    let scan = json!({ "module_dir": "addons/shop", "criteria": ["AC1"] });
    chat.call("odoo_security_scan", scan)
        .says("AC1 recorded as passed");

    chat.edit(MODEL, "def run(self, code):\n    return eval(code)\n");
    for failures in 1..=2 {
        chat.step("finish", json!({}))
            .refused("The check of AC1 fails")
            .unasked();
        assert_eq!(chat.phase(), "FIX_LOOP");
        assert_eq!(chat.json("specs/s/state.json")["failureCount"], failures);
    }

    chat.edit(MODEL, "limit = 3\n");
    let reply = chat.step("finish", json!({ "detail": "The limit is three now." }));
    assert_eq!(reply.ok().says("NOT RUN: shop").asked.len(), 1);
    assert_eq!(chat.phase(), "DONE");
    assert!(
        chat.get("specs/s/handoff.md")
            .contains("The limit is three now")
    );
}

#[test]
fn finish_stops_before_the_question_for_what_is_missing_and_a_no_ends_nothing() {
    let chat = Chat::new();
    start(&chat, json!({})).ok();
    chat.edit(MODEL, "limit = 2\n");
    chat.step("finish", json!({}))
        .refused("No RED evidence")
        .unasked();
    chat.replace("specs/s/test-plan.md", "pending", "red (it gave 1)");
    chat.configure(json!({ "documentationPolicy": "required" }));
    chat.step("finish", json!({}))
        .refused("no changelog entry")
        .unasked();

    let chat = port_with("manual");
    chat.configure(json!({ "securityReviewRequired": true }));
    chat.step("finish", json!({}))
        .refused("write security-report.md yourself")
        .unasked();
    chat.put("specs/s/security-report.md", "Verdict: APPROVED\n");
    chat.step_answering("finish", json!({}), &|| Decision::Rejected)
        .refused("said no");
    assert_eq!(chat.phase(), "VERIFY");
    chat.step("finish", json!({}))
        .ok()
        .says("No independent review was made");
}

#[test]
fn finish_is_for_the_conversations_own_spec_in_a_writing_phase() {
    let chat = Chat::new();
    start_rejected(&chat);
    chat.step("finish", json!({})).refused("blocked by policy");
    chat.call(
        "sdd_phase",
        request(json!({ "operation": "start", "spec_id": "t" })),
    )
    .ok();
    chat.step("finish", json!({}))
        .refused("not this conversation's");
}

#[test]
fn unchanged_is_an_answer_in_a_design_and_a_list_of_keywords_is_not() {
    let security =
        "The manager group; ir.model.access for read, write and create; no record rules.";
    let heading = format!("## Security\n{security}");
    for (old, new, refusal) in [
        (security, "Unchanged.", None),
        (
            security,
            "Sin cambios: el campo sigue los permisos del pedido.",
            None,
        ),
        (&heading, "## Security: unchanged", None),
        (
            security,
            "Unchanged, except for a new model.",
            Some("does not address"),
        ),
        (
            security,
            "No change of groups is made",
            Some("does not address"),
        ),
        (
            security,
            "groups, ir.model.access, read, write, create and unlink, record rules",
            Some("only lists the topics"),
        ),
        (
            security,
            "组、访问权限、读、写、创建、记录规则",
            Some("only lists the topics"),
        ),
    ] {
        let chat = Chat::new().drafted("create");
        chat.advance("ARCHITECTURE").ok();
        chat.replace("specs/s/architecture.md", old, new);
        let reply = chat.advance("WRITE_CODE");
        match refusal {
            Some(cause) => reply.refused(cause).unasked(),
            None => reply.ok(),
        };
    }
}

#[test]
fn a_result_repeats_neither_the_logbook_nor_the_call_that_was_just_made() {
    let chat = Chat::new().drafted("create");
    let loaded = chat.step("mark_spec_loaded", json!({})).ok();
    assert_eq!(
        loaded.text,
        "phase: READ_SPEC\nThe spec is marked as loaded.\n\
         Next: Advance to ARCHITECTURE, which asks the person."
    );
    let summary = loaded.value["summary"].as_str().unwrap();
    assert!(summary.contains("logbook:\n"), "{summary}");
    chat.step("status", json!({})).says(summary);
}

#[test]
fn odoo_docs_advises_only_on_what_the_change_has_touched() {
    let with_method = |name: &str| format!("    def {name}(self):\n        return 1\n");
    let old = "from odoo import models\nclass Shop(models.Model):\n    _inherit = 'res.partner'\n"
        .to_owned()
        + &with_method("upstream");
    let chat = Chat::new();
    chat.put("addons/shop/__init__.py", "from . import models\n");
    chat.put(MODEL, &old);
    start(&chat, json!({ "mode": "port" })).ok();
    chat.edit(MODEL, &(old + &with_method("ours")));
    let check = json!({ "operation": "check", "module_dir": "addons/shop" });
    let text = chat.call("odoo_docs", check).says("method ours").text;
    assert!(
        !text.contains("upstream") && !text.contains("USAGE"),
        "{text}"
    );
}

#[test]
fn the_closing_question_names_a_test_that_the_change_has_removed() {
    let suite = |names: &[&str]| {
        let method = |name| format!("    def {name}(self):\n        self.assertTrue(self.env)\n");
        let head = "from odoo.tests import TransactionCase\nclass TestShop(TransactionCase):\n";
        head.to_owned() + &names.iter().map(method).collect::<String>()
    };
    let file = "addons/shop/tests/test_shop.py";
    let chat = Chat::new();
    chat.put("addons/shop/tests/__init__.py", "from . import test_shop\n");
    chat.put(file, suite(&["test_kept", "test_failing"]));
    start(&chat, json!({ "mode": "port" })).ok();
    chat.edit(file, &suite(&["test_kept"]));
    chat.step("finish", json!({}))
        .ok()
        .asked("removed or renamed: test_failing.");
}
