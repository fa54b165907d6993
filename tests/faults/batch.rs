//! Writing batches, and calling `odoo_functional` with them.

use serde_json::{Value, json};

use crate::scene::Scene;
use crate::support::Reply;

/// Makes a record so. It is known by the `code` among its values.
pub fn create(model: &str, values: Value) -> Value {
    json!({
        "intent": format!("Add to {model}"),
        "model": model,
        "method": "create",
        "values": values,
        "identity": [{ "field": "code" }],
        "recovery": { "kind": "unlink_created" },
    })
}

pub fn write(model: &str, code: &str, values: Value) -> Value {
    let mut operation = on_record("write", model, code);
    operation["values"] = values;
    operation
}

pub fn unlink(model: &str, code: &str) -> Value {
    on_record("unlink", model, code)
}

fn on_record(method: &str, model: &str, code: &str) -> Value {
    json!({
        "intent": format!("{method} {code}"),
        "model": model,
        "method": method,
        "identity": [{ "field": "code", "value": code }],
        "recovery": { "kind": "restore_preimage" },
    })
}

/// Calls the tool on the one batch that a test has.
fn functional(scene: &Scene, operation: &str, mut arguments: Value) -> Reply {
    arguments["operation"] = json!(operation);
    arguments["spec_id"] = json!("s");
    arguments["batch_id"] = json!("b");
    scene.call("odoo_functional", arguments)
}

pub fn plan(scene: &Scene, operations: &[Value]) -> Reply {
    plan_as(scene, "b", operations)
}

pub fn plan_as(scene: &Scene, id: &str, operations: &[Value]) -> Reply {
    let batch = json!({
        "id": id,
        "scope": "apply",
        "title": "Set up",
        "acceptance": [],
        "companies": [1],
        "operations": operations,
    });
    let plan = json!({ "operation": "plan", "spec_id": "s", "batch": batch, "environment": "dev" });
    scene.call("odoo_functional", plan)
}

pub fn approve(scene: &Scene) -> Reply {
    functional(scene, "approve", json!({}))
}

pub fn apply(scene: &Scene) -> Reply {
    functional(scene, "apply", json!({}))
}

pub fn reconcile(scene: &Scene) -> Reply {
    functional(scene, "reconcile", json!({}))
}

/// The person says that the doubtful operation did not run.
pub fn decide_failed(scene: &Scene) -> Reply {
    let decision = json!({ "decision": "failed", "resolution": "It is not there." });
    functional(scene, "reconcile", decision)
}

/// A new scene in which the batch is planned.
pub fn planned(operations: &[Value]) -> Scene {
    let scene = Scene::new();
    plan(&scene, operations).has_status("planned");
    scene
}

/// A new scene in which the batch is planned and approved.
pub fn approved(operations: &[Value]) -> Scene {
    let scene = planned(operations);
    approve(&scene).has_status("approved");
    scene
}

impl Reply {
    pub fn status(&self) -> &str {
        self.value["status"].as_str().unwrap_or_default()
    }

    #[track_caller]
    pub fn has_status(self, status: &str) -> Self {
        assert_eq!(self.status(), status, "{self:#?}");
        self
    }
}
