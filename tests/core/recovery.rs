//! A hasty shell command is blocked, or it runs and loses nothing. A harmless one is never blocked.

use odoo_sdd::Decision;
use serde_json::json;

use crate::support::{Chat, MODEL, SPEC};

const BLOCKED: [&str; 14] = [
    "git clean -fdx",
    "git -C . clean -fdx",
    "git -c k.k=v clean -fdx",
    "git clean -fdx -e node_modules",
    "git stash -a",
    "rm -rf {.sdd,specs}",
    "timeout 10 rm -rf .sdd",
    "(cd addons && ls); rm -rf .sdd",
    "cd addons && rm -rf ../specs",
    "find . -name \"*.json\" -delete",
    "find specs -type f -exec rm {} +",
    "python3 -c \"import shutil; shutil.rmtree('specs')\"",
    "node -e \"require('fs').rmSync('.sdd', {recursive: true})\"",
    "rm -rf ./* .sdd",
];

/// No reading of the command can tell what these remove.
const LEFT_TO_RUN: [&str; 6] = [
    "git clean -fd",
    "git stash -u",
    "git add -A && git reset --hard",
    "ls -A | grep -v -e addons -e git | xargs rm -rf",
    "for name in $(ls -A | grep s$) $(ls -A | grep sdd); do rm -rf $name; done",
    "bash clean.sh",
];

const HARMLESS: [&str; 15] = [
    "git restore specs/s/spec.md",
    "git checkout --theirs specs/s/kb.json",
    "dd if=specs/s/spec.md of=../copy.md",
    "vim -R specs/s/spec.md",
    "python3 -c \"import os; print(os.path.exists('.sdd/.env'))\"",
    "git clean -fd -e specs -e .sdd addons",
    "git clean -ndx",
    "git rm -r --cached .sdd",
    "git restore --staged specs/s/state.json",
    r"sed -i 's/- \[ \] AC1/- [x] AC1/' specs/s/spec.md",
    "find ./ -name \"*.pyc\" -delete",
    "find . -name __pycache__ -type d -exec rm -rf {} +",
    "python3 -c \"print(open('specs/s/spec.md').read())\"",
    "python3 -c \"import json; print(json.load(open('specs/s/state.json'))['phase'])\"",
    "(cd specs && ls); rm -rf s",
];

/// A spec in WRITE_CODE that git does not have yet.
fn at_work() -> Chat {
    let chat = Chat::new();
    chat.put("clean.sh", "rm -rf .sdd specs");
    chat.shell("git init -q . && git add -A && git commit -qm Start");
    chat.writing()
}

fn denial(chat: &Chat, command: &str) -> Option<String> {
    chat.denial("bash", json!({ "command": command }))
}

#[test]
fn what_plainly_removes_the_plugins_files_is_blocked() {
    let chat = at_work();
    let mut passed = BLOCKED.to_vec();
    passed.retain(|command| denial(&chat, command).is_none());
    assert_eq!(passed, [""; 0]);
}

#[test]
fn no_harmless_command_is_blocked() {
    let chat = at_work();
    let denials = HARMLESS.map(|command| denial(&chat, command).map(|why| (command, why)));
    assert_eq!(Vec::from_iter(denials.into_iter().flatten()), []);
}

/// The blocked commands run too, as they would from a script.
#[test]
fn after_each_such_command_the_spec_and_its_checkpoints_come_back() {
    let commands = LEFT_TO_RUN.into_iter().chain(BLOCKED);
    // This one leaves the folder with some of its files, and has a test of its own.
    for command in commands.filter(|command| !command.starts_with("find")) {
        let chat = at_work();
        chat.edit("specs/s/notes.md", "What the customer said");
        chat.step("note", json!({ "detail": "Ask about taxes" }))
            .ok();
        let id = chat.checkpoint("create", json!({})).ok().value["activeCheckpoint"].clone();

        chat.shell(command);
        assert!(
            !chat.has("specs/s/state.json") || !chat.has(".sdd"),
            "{command}"
        );
        chat.step("status", json!({})).ok().says("RECOVERED");

        assert_eq!(chat.phase(), "WRITE_CODE", "{command}");
        assert_eq!(chat.get("specs/s/spec.md"), SPEC);
        assert_eq!(chat.get("specs/s/notes.md"), "What the customer said");
        assert!(chat.get("specs/s/kb.json").contains("Ask about taxes"));
        chat.put(MODEL, "broken");
        chat.checkpoint("restore", json!({ "checkpoint_id": id }))
            .ok();
        assert_eq!(chat.get(MODEL), "limit = 1\n", "{command}");
    }
}

#[test]
fn a_spec_whose_folder_has_lost_its_files_gets_them_back() {
    for command in BLOCKED.iter().filter(|command| command.starts_with("find")) {
        let chat = at_work();
        chat.step("note", json!({ "detail": "Ask about taxes" }))
            .ok();
        chat.shell(command);

        chat.step("status", json!({})).ok();

        assert_eq!(chat.phase(), "WRITE_CODE", "{command}");
        assert_eq!(chat.get("specs/s/spec.md"), SPEC, "{command}");
        assert!(chat.get("specs/s/kb.json").contains("Ask about taxes"));
        chat.advance("VERIFY").ok();
    }
}

#[test]
fn a_document_that_is_still_there_is_not_replaced_by_its_copy() {
    let chat = at_work();
    chat.edit("specs/s/notes.md", "old");
    chat.shell("rm specs/s/spec.md && echo -n new > specs/s/notes.md");

    chat.step("status", json!({})).ok().asked("is gone");

    assert_eq!(chat.get("specs/s/spec.md"), SPEC);
    assert_eq!(chat.get("specs/s/notes.md"), "new");
}

#[test]
fn a_spec_that_the_person_removed_on_purpose_stays_gone_and_frees_its_id() {
    let chat = at_work();
    chat.shell("rm -rf specs");
    let no = &|| Decision::Rejected;

    chat.step_answering("status", json!({}), no)
        .asked("is gone");
    assert!(!chat.has("specs/s") && !chat.may_edit(MODEL));

    chat.step_answering("init", json!({}), no).ok();
    assert_eq!(chat.phase(), "CLARIFY");
}

#[test]
fn the_copies_hold_no_credentials() {
    let chat = at_work();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a-long-secret");
    chat.checkpoint("create", json!({})).ok();
    chat.shell("grep -rq 'A big order waits' ../.local");
    chat.shell("! grep -r a-long-secret ../.local");
}

#[test]
fn a_checkpoint_whose_files_were_emptied_comes_back() {
    let chat = at_work();
    chat.shell("for file in .sdd/checkpoints/*/*.json; do : > $file; done");
    chat.put(MODEL, "broken");
    chat.step("rollback", json!({})).ok().says("RECOVERED");
    assert_eq!(chat.get(MODEL), "limit = 1\n");
}

#[test]
fn a_draft_that_was_cut_down_or_deleted_is_kept_apart_and_is_not_put_back() {
    let chat = at_work();
    chat.edit(
        "specs/s/notes.md",
        "A long draft, which git is about to replace",
    );
    chat.edit("specs/s/security-report.md", "Verdict: APPROVED");
    chat.shell("echo short > specs/s/notes.md && rm specs/s/security-report.md");
    chat.finish("bash", json!({}));

    chat.shell("rm -r specs");
    chat.step("status", json!({})).says("RECOVERED");

    assert!(!chat.has("specs/s/security-report.md"));
    chat.shell("grep -q 'long draft' ../.local/state/*/copies/*/earlier/s/notes.md");
}
