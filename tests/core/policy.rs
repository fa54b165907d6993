//! The policy holds inside the call itself. No test here asks the guard first.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use odoo_client::{Account, Api, Connector, Fault, Transport};
use odoo_sdd::{Cancel, Decision, Host, Plugin};
use serde_json::{Value, json};

use crate::support::Chat;

const NEEDS_SPEC: &str = "needs an approved spec in a writing phase";
const CREDENTIALS: &str = "ODOO_URL=http://localhost:1\nODOO_DB=d\nODOO_USERNAME=u\n\
    ODOO_PASSWORD=a-long-secret\nODOO_SDD_ENVIRONMENT=dev\n";

/// The operations that change source or Odoo, as `tool operation`.
const CHANGING: &[&str] = &[
    "odoo_module install",
    "odoo_module upgrade",
    "odoo_module uninstall",
    "odoo_module restart",
    "odoo_module reset",
    "odoo_execute create",
    "odoo_execute write",
    "odoo_execute unlink",
    "odoo_execute action_confirm",
    "odoo_execute try",
    "odoo_validate port",
    "odoo_tests scaffold",
    "odoo_tests run",
    "odoo_docs scaffold",
    "odoo_docs build",
    "odoo_docs pictures",
    "odoo_i18n export",
    "odoo_functional apply",
    "odoo_functional rehearse",
    "odoo_import prepare",
    "sdd_phase finish",
];
const METHODS: [&str; 7] = [
    "try",
    "create",
    "write",
    "unlink",
    "action_confirm",
    "search_read",
    "read",
];

/// Counts each try to reach Odoo, and lets none through.
#[derive(Default)]
struct Doorbell(AtomicUsize);

impl Connector for Doorbell {
    fn connect(&self, _: &Account, _: Api) -> Result<Box<dyn Transport>, Fault> {
        self.0.fetch_add(1, Ordering::SeqCst);
        Err(Fault::NotRun("This test has no Odoo.".to_owned()))
    }
}

/// A project with a granted instance.
struct Scene {
    chat: Chat,
    doorbell: Arc<Doorbell>,
}

impl Scene {
    fn new() -> Self {
        let doorbell = Arc::new(Doorbell::default());
        let mut chat = Chat::new();
        chat.plugin = Plugin::with_connector(chat.environment.clone(), doorbell.clone()).into();
        chat.configure(json!({}));
        chat.put(".sdd/.env", CREDENTIALS);
        chat.call("odoo_setup", json!({ "mode": "authorize" }))
            .says("granted");
        Self { chat, doorbell }
    }

    fn writing() -> Self {
        let Self { chat, doorbell } = Self::new();
        Self {
            chat: chat.writing(),
            doorbell,
        }
    }

    fn tries(&self) -> usize {
        self.doorbell.0.load(Ordering::SeqCst)
    }

    /// Makes the call, and shows that it is refused with these words and that nothing came of it.
    #[track_caller]
    fn assert_refused(&self, call: &Call, words: &str) {
        let files = files_under(&self.chat.root);
        let tries = self.tries();
        let reply = self.chat.call(&call.tool, call.arguments.clone());
        assert!(reply.text.contains(words), "{}: {}", call.name, reply.text);
        reply.unasked();
        assert_eq!(self.tries(), tries, "{} reached for Odoo", call.name);
        assert!(
            files_under(&self.chat.root) == files,
            "{} changed a file",
            call.name
        );
    }
}

/// The content of each file, but for the audit log, which notes a refusal too.
fn files_under(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(dir).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else if !path.ends_with("audit.jsonl") {
            files.insert(path.clone(), fs::read(&path).unwrap());
        }
    }
    files
}

struct Call {
    /// As in [`CHANGING`].
    name: String,
    tool: String,
    arguments: Value,
}

impl Call {
    fn is_changing(&self) -> bool {
        CHANGING.contains(&self.name.as_str())
    }
}

/// One call of each operation of each tool in the catalog, so that a new one is tried by itself.
fn every_call() -> Vec<Call> {
    let samples = json!({
        "module_dir": "addons/shop",
        "modules": ["shop"],
        "model": "res.partner",
        "spec_id": "s",
        "batch_id": "b",
        "confirm_destructive": true,
    });
    let mut calls = Vec::new();
    for tool in Plugin::catalog()["tools"].as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let parameters = &tool["parameters"];
        let mut common = samples.as_object().unwrap().clone();
        common.retain(|key, _| parameters[key].is_object());
        let keys = ["operation", "mode", "use", "method"];
        let key = keys
            .into_iter()
            .find(|key| parameters[key]["required"] == true)
            .or((name == "odoo_validate").then_some("operation"));
        let operations = match key {
            Some("method") => json!(METHODS),
            Some(key) => parameters[key]["enum"].clone(),
            None => json!([""]),
        };
        for operation in operations.as_array().unwrap() {
            let mut arguments = Value::from(common.clone());
            if let Some(key) = key {
                arguments[key] = operation.clone();
            }
            let operation = operation.as_str().unwrap();
            calls.push(Call {
                name: format!("{name} {operation}"),
                tool: name.to_owned(),
                arguments,
            });
        }
    }
    calls
}

#[test]
fn without_a_spec_each_changing_operation_is_refused() {
    let scene = Scene::new();
    let changing: Vec<_> = every_call().into_iter().filter(Call::is_changing).collect();
    assert_eq!(changing.len(), CHANGING.len());
    for call in changing {
        scene.assert_refused(&call, NEEDS_SPEC);
    }
}

#[test]
fn without_a_spec_each_other_operation_runs_and_leaves_the_source_alone() {
    for call in every_call().iter().filter(|call| !call.is_changing()) {
        let Scene { chat, .. } = Scene::new();
        let source = files_under(&chat.root.join("addons"));
        let reply = chat.call(&call.tool, call.arguments.clone());
        assert!(!reply.text.contains(NEEDS_SPEC), "{}", call.name);
        assert!(
            files_under(&chat.root.join("addons")) == source,
            "{}",
            call.name
        );
    }
}

#[test]
fn in_a_writing_phase_the_same_calls_get_through() {
    let scene = Scene::writing();
    for call in every_call().into_iter().filter(Call::is_changing) {
        let reply = scene.chat.call(&call.tool, call.arguments);
        assert!(
            !reply.text.contains("blocked by policy"),
            "{}: {}",
            call.name,
            reply.text
        );
    }
    assert!(scene.tries() > 0);
    assert!(scene.chat.has("addons/shop/readme/USAGE.md"));
}

#[test]
fn under_stop_md_every_operation_is_refused_but_the_step_to_blocked() {
    for brake in [".sdd/stop.md", "specs/s/stop.md"] {
        let scene = Scene::writing();
        scene.chat.put(brake, "Stop.");
        for call in every_call() {
            scene.assert_refused(&call, "stop.md present");
        }
        scene.chat.advance("BLOCKED").ok();
        assert_eq!(scene.chat.phase(), "BLOCKED");
    }
}

#[test]
fn under_a_waiver_a_change_of_odoo_still_needs_a_checkpoint_and_is_logged() {
    let Scene { chat, doorbell } = Scene::new();
    let scene = Scene {
        chat: chat.drafted("create"),
        doorbell,
    };
    scene.chat.step("waive", json!({ "detail": "A typo" })).ok();
    let mut calls = every_call().into_iter();
    let install = calls
        .find(|call| call.name == "odoo_module install")
        .unwrap();
    scene.assert_refused(&install, "there is no checkpoint");

    let scaffold = json!({ "operation": "scaffold", "module_dir": "addons/shop" });
    scene.chat.call("odoo_docs", scaffold).ok();
    let logbook = scene.chat.get("specs/s/kb.json");
    assert!(
        logbook.contains("Under a waiver: odoo_docs scaffold in addons/shop"),
        "{logbook}"
    );
}

struct Nobody(Cancel);

impl Host for Nobody {
    fn approve(&self, _: &str) -> Decision {
        Decision::Unavailable
    }

    fn cancel(&self) -> &Cancel {
        &self.0
    }
}

#[test]
fn another_spelling_of_the_arguments_does_not_pass_by_the_policy() {
    let Scene { chat, .. } = Scene::new();
    for arguments in [
        json!({ "operation": { "scaffold": null }, "module_dir": "addons/shop" }),
        json!([
            "scaffold",
            "addons/shop",
            null,
            null,
            null,
            null,
            null,
            null
        ]),
    ] {
        let host = Nobody(Cancel::default());
        let answer = chat
            .plugin
            .call(&chat.caller, "call", "odoo_docs", &arguments, &host);
        assert!(answer.unwrap_err().starts_with("Wrong arguments"));
        assert!(!chat.has("addons/shop/readme"));
    }
}
