//! The limits under "Files".

use std::fs;

use serde_json::{Value, json};

use super::shared::{assert_cut_at, grow};
use crate::support::Chat;

const AUDIT_LOG: &str = ".sdd/audit.jsonl";

/// The arguments of a call, as its line in the audit log has them.
fn logged(chat: &Chat, arguments: Value) -> String {
    chat.finish("search", arguments);
    let log = chat.get(AUDIT_LOG);
    let line: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
    line["args"].as_str().unwrap().to_owned()
}

#[test]
fn a_document_state_settings_or_credential_file_of_over_8_mib_is_refused() {
    let status = json!({ "operation": "status", "spec_id": "s" });
    for (path, tool, arguments) in [
        ("specs/s/spec.md", "sdd_phase", status.clone()),
        ("specs/s/state.json", "sdd_phase", status),
        (".sdd/config.json", "odoo_config", json!({ "mode": "read" })),
        (".sdd/.env", "odoo_setup", json!({ "mode": "authorize" })),
    ] {
        let chat = Chat::new().drafted("create");
        let bytes = (8 << 20) + 1;
        grow(&chat, path, bytes);

        chat.call(tool, arguments)
            .says("is over the limit of 8 MiB")
            .unasked();

        let left = fs::metadata(chat.root.join(path)).unwrap();
        assert_eq!(left.len(), bytes, "{path}");
    }
}

#[test]
fn a_project_of_over_250000_files_gets_no_checkpoint() {
    let chat = Chat::empty();
    // A hard link is the cheapest file to make. Some disks allow a file only 1,024 of them.
    for folder in 0..250 {
        let first = format!("{folder}/0");
        chat.put(&first, "");
        let first = chat.root.join(first);
        for name in 1..1000 {
            fs::hard_link(&first, first.with_file_name(name.to_string())).unwrap();
        }
    }
    chat.put("one-more", "");

    chat.checkpoint("create", json!({}))
        .refused("limit of 250000 files");
}

#[test]
fn the_oldest_checkpoint_goes_and_the_last_five_stay() {
    let chat = Chat::new();
    let mut ids = Vec::new();
    for number in 0..7 {
        let created = chat.checkpoint("create", json!({ "label": format!("n{number}") }));
        ids.push(created.value["activeCheckpoint"].clone());
    }

    let is_kept = |id: &Value| chat.has(&format!(".sdd/checkpoints/{}", id.as_str().unwrap()));
    assert!(!is_kept(&ids[0]));
    assert!(ids[2..].iter().all(is_kept));
}

#[test]
fn an_instances_name_of_over_64_characters_is_refused() {
    let chat = Chat::new();
    for (length, words, is_added) in [
        (64, "Added instance", true),
        (65, "is not an instance name", false),
    ] {
        let name = "x".repeat(length);
        let arguments = json!({
            "mode": "instance",
            "instance": "add",
            "name": name,
            "url": "https://odoo.invalid",
        });

        chat.call("odoo_setup", arguments).says(words);

        assert_eq!(chat.has(&format!(".sdd/instances/{name}.env")), is_added);
    }
}

#[test]
fn an_audit_log_of_16_mib_replaces_the_one_before() {
    let chat = Chat::new();
    let rotated = ".sdd/audit.jsonl.1";
    chat.put(rotated, "the one before");
    grow(&chat, AUDIT_LOG, (16 << 20) - 1);
    chat.finish("search", json!({}));
    assert_eq!(chat.get(rotated), "the one before");

    chat.finish("search", json!({}));

    let set_aside = fs::metadata(chat.root.join(rotated)).unwrap();
    assert!(set_aside.len() > 16 << 20);
    assert_eq!(chat.get(AUDIT_LOG).lines().count(), 1);
}

#[test]
fn an_audit_line_cuts_each_argument_and_has_a_digest_of_too_many() {
    let chat = Chat::new();
    let long_arguments = |count: usize| -> Value {
        (0..count)
            .map(|number| (format!("a{number}"), json!("z".repeat(501))))
            .collect()
    };

    let fitting = logged(&chat, long_arguments(15));
    let too_many = logged(&chat, long_arguments(16));

    assert_cut_at(&fitting, "z", 500);
    assert!(too_many.contains(" bytes, sha256 "), "{too_many}");
    assert!(!too_many.contains("zz"), "{too_many}");
}

#[test]
fn a_file_of_a_spec_of_over_8_mib_has_no_copy() {
    let chat = Chat::new().writing();
    grow(&chat, "specs/s/fits.csv", 8 << 20);
    grow(&chat, "specs/s/large.csv", (8 << 20) + 1);
    chat.step("note", json!({ "detail": "The files" })).ok();
    fs::remove_dir_all(chat.root.join("specs")).unwrap();

    chat.step("status", json!({})).says("RECOVERED");

    assert!(chat.has("specs/s/fits.csv") && !chat.has("specs/s/large.csv"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_copies_of_a_project_that_is_gone_stay_for_90_days() {
    let chat = Chat::new().writing();
    let copies = "../.local/state/dsh-odoo-sdd/copies";
    for (name, root, days) in [
        ("old", "gone", 91),
        ("new", "gone", 89),
        ("used", "addons", 91),
    ] {
        let file = format!("{copies}/{name}/root");
        chat.put(&file, chat.root.join(root).to_str().unwrap());
        chat.shell(&format!("touch -d '{days} days ago' {file}"));
    }

    chat.checkpoint("create", json!({})).ok();

    let is_kept = ["old", "new", "used"].map(|name| chat.has(&format!("{copies}/{name}")));
    assert_eq!(is_kept, [false, true, true]);
}
