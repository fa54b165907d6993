//! Which project a conversation works in after it has moved to another folder.

use odoo_sdd::Caller;
use serde_json::json;

use crate::support::{Chat, MODEL};

/// The same conversation, after a move to `folder`.
fn moved_to(chat: &Chat, folder: &str) -> Chat {
    let working_dir = chat.root.join(folder);
    std::fs::create_dir_all(&working_dir).unwrap();
    Chat {
        caller: Caller {
            working_dir: Some(working_dir),
            ..chat.caller.clone()
        },
        ..chat.clone()
    }
}

/// Moves to `folder`, starts a spec, and asserts that it lies in the project at `root`.
/// Both paths are relative to the first project.
#[track_caller]
fn assert_works_in(chat: &Chat, folder: &str, root: &str) {
    moved_to(chat, folder).step("init", json!({})).ok();
    let spec = chat.root.join(root).join("specs/s/spec.md");
    assert!(spec.is_file(), "{} is missing", spec.display());
}

#[test]
fn a_folder_above_the_project_is_no_new_project() {
    assert_works_in(&Chat::new(), "..", ".");
}

#[test]
fn a_clone_or_a_submodule_inside_the_project_belongs_to_it() {
    let with_clone = Chat::new();
    with_clone.put("vendor/oca/.git/HEAD", "");
    assert_works_in(&with_clone, "vendor/oca", ".");

    let with_submodule = Chat::new();
    with_submodule.put(".git/modules/oca/HEAD", "");
    with_submodule.put("vendor/oca/.git", "gitdir: ../../.git/modules/oca\n");
    assert_works_in(&with_submodule, "vendor/oca", ".");
}

#[test]
fn a_worktree_inside_the_project_is_a_project_of_its_own() {
    let chat = Chat::new();
    chat.put(".git/worktrees/second/commondir", "../..\n");
    chat.put(
        "trees/second/.git",
        "gitdir: ../../.git/worktrees/second\r\n",
    );
    assert_works_in(&chat, "trees/second/addons", "trees/second");
}

#[test]
fn elsewhere_the_project_is_the_checkout_or_else_the_folder_itself() {
    let chat = Chat::new();
    chat.put("../other/.git/HEAD", "");
    assert_works_in(&chat, "../other/addons/shop", "../other");
    assert_works_in(&chat, "../plain/folder", "../plain/folder");
}

#[test]
fn a_project_stays_guarded_after_the_conversation_has_moved_back() {
    let chat = Chat::new().writing();
    chat.put("../other/addons/shop/__manifest__.py", "{}");
    chat.put("../other/.sdd/.env", "ODOO_PASSWORD=the-other-secret");
    assert!(chat.may_edit(MODEL));
    moved_to(&chat, "../other").step("init", json!({})).ok();

    for path in [MODEL, ".sdd/grants.json", "specs/s/state.json"] {
        let denial = chat.denial(
            "write",
            json!({ "file_path": format!("../other/{path}"), "content": "x" }),
        );
        assert!(
            denial.is_some_and(|denial| denial.contains("Move there to work in it")),
            "{path}"
        );
    }
    assert_eq!(
        chat.plugin
            .redact(&chat.caller, "\"the-other-secret\"")
            .unwrap(),
        "\"***REDACTED***\""
    );
    assert!(chat.may_edit(MODEL));
}

#[test]
fn the_commands_stay_with_the_run_during_a_look_into_other_source() {
    let chat = Chat::new().writing();
    let away = moved_to(&chat, "../odoo");
    assert!(away.command("odoo-sdd").contains("Spec s is in WRITE_CODE"));

    away.command("odoo-sdd-stop");
    assert!(
        away.denial("read", json!({ "file_path": "README" }))
            .is_some_and(|denial| denial.contains("stop.md"))
    );
    assert!(!chat.has("../odoo/.sdd"));
}
