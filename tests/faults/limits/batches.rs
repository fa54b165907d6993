//! The limits of batches, under "Batches and imports".

use serde_json::{Value, json};

use super::data::tags;
use super::script::{answer, scripted, timed_out};
use super::stored_time::backdate;
use crate::batch::{apply, approve, approved, create, plan, reconcile};
use crate::odoo::{Mishap, TAG};
use crate::scene::Scene;

fn green_tag() -> Value {
    create(TAG, json!({ "code": "green" }))
}

/// A rejection names each fault of a batch. So one more fault shows which sizes are accepted, and
/// spares the diff of thousands of records.
fn faults_of(operations: &[Value]) -> String {
    let mut operations = operations.to_vec();
    operations[0]["intent"] = json!("");
    plan(&Scene::new(), &operations).has_status("rejected").text
}

#[test]
fn a_batch_of_over_5000_records_is_rejected() {
    for (records, is_too_many) in [(5000, false), (5001, true)] {
        let faults = faults_of(&[green_tag(), create(TAG, tags(records - 1))]);
        assert_eq!(faults.contains("over 5000 records"), is_too_many);
    }
}

#[test]
fn a_batch_of_over_500_operations_is_rejected() {
    for (operations, is_too_many) in [(500, false), (501, true)] {
        let faults = faults_of(&vec![green_tag(); operations]);
        assert_eq!(faults.contains("over 500 operations"), is_too_many);
    }
}

#[test]
fn a_call_of_a_batch_gets_600_seconds_or_900_for_an_app_or_settings() {
    let app = json!({
        "intent": "Install Sales",
        "model": "ir.module.module",
        "method": "install",
        "identity": [{ "field": "name", "value": "sale" }],
        "recovery": { "kind": "manual", "note": "Uninstall it." },
    });
    let settings = json!({
        "intent": "Hold big orders back",
        "model": "res.config.settings",
        "method": "execute",
        "values": { "order_limit": 500 },
        "recovery": { "kind": "restore_preimage" },
    });
    for (operation, method, seconds) in [
        (green_tag(), "create", 600),
        (app, "button_immediate_install", 900),
        (settings, "execute", 900),
    ] {
        let (scene, script) =
            scripted(
                move |call| match (call.model.as_str(), call.method.as_str()) {
                    (_, called) if called == method => timed_out(),
                    ("ir.module.module.dependency", _) => answer(json!([])),
                    ("res.config.settings", "fields_get") => {
                        answer(json!({ "order_limit": { "type": "integer", "string": "Limit" } }))
                    }
                    ("res.config.settings", "onchange") => {
                        answer(json!({ "value": { "order_limit": 0 } }))
                    }
                    ("res.config.settings", _) => answer(json!([1])),
                    _ => None,
                },
            );
        let sale = json!({ "name": "sale", "state": "uninstalled" });
        scene.odoo.create("ir.module.module", sale);
        plan(&scene, &[operation]).has_status("planned");
        approve(&scene).has_status("approved");

        apply(&scene).has_status("stopped").says("OUTCOME UNKNOWN");

        assert_eq!(script.deadlines_of(method), [seconds]);
    }
}

#[test]
fn an_approval_of_over_12_hours_ago_must_be_given_again() {
    let scene = approved(&[green_tag()]);
    backdate(&scene.chat, "at", 12 * 60 + 1);

    apply(&scene)
        .has_status("not-approved")
        .says("over 12 hours old");

    scene.assert_at_start();
    approve(&scene).has_status("approved");
    backdate(&scene.chat, "at", 12 * 60 - 10);
    apply(&scene).has_status("applied");
}

#[test]
fn a_call_without_a_trace_counts_as_not_run_after_15_minutes() {
    let scene = approved(&[green_tag()]);
    scene
        .odoo
        .inject_at_next("shop.tag.create", Mishap::LostRequest);
    apply(&scene).has_status("stopped");
    let reconcile_after = |minutes| {
        backdate(&scene.chat, "attemptedAt", minutes + 1);
        backdate(&scene.chat, "ts", minutes);
        reconcile(&scene)
    };

    reconcile_after(13)
        .has_status("blocked")
        .says("may still be on its way");

    reconcile_after(16).has_status("idle").unasked();
}

#[test]
fn the_runbook_has_20_changes_of_an_operation_or_all_that_bear_on_access() {
    let records: Value = (0..22)
        .map(|number| json!({ "name": format!("New {number}") }))
        .collect();
    for (model, listed) in [(TAG, 20), ("res.company", 22)] {
        let (scene, _) = scripted(|call| match call.model.as_str() {
            TAG | "res.company" => None,
            _ if call.method.starts_with("search") => answer(json!([])),
            _ => None,
        });
        scene.chat.step("init", json!({})).ok();
        scene.chat.checkpoint("create", json!({})).ok();
        let mut operation = create(model, records.clone());
        operation["identity"] = json!([{ "field": "name" }]);
        plan(&scene, &[operation]).has_status("planned");
        approve(&scene).has_status("approved");
        apply(&scene).has_status("applied");

        let spec = json!({ "spec_id": "s" });
        scene.chat.call("sdd_handoff", spec).ok();

        let runbook = scene.chat.get("specs/s/functional-runbook.md");
        let (_, runbook) = runbook.split_once("# Appendix").unwrap();
        let changes = runbook.matches(&format!("Create {model}:")).count();
        assert_eq!(changes, listed, "{runbook}");
        assert_eq!(runbook.contains("And 2 more like these"), listed == 20);
    }
}
