//! A restore takes back the agent's work. About anything else the person is asked.

use serde_json::{Value, json};

use crate::support::{Chat, MODEL, Reply};

/// A spec in WRITE_CODE in a git repository, after the agent has edited its module.
fn after_an_edit(set_up: &str) -> (Chat, Value) {
    let chat = Chat::new();
    chat.put("NOTES.md", "old notes");
    chat.shell("git init -q -b main . && git add -A && git commit -qm Start");
    chat.shell(set_up);
    let chat = chat.writing();
    let id = chat.checkpoint("create", json!({})).ok().value["activeCheckpoint"].clone();
    chat.edit(MODEL, "limit = 2\n");
    let restore = json!({ "operation": "restore", "checkpoint_id": id, "remove_created": true });
    (chat, restore)
}

fn rejected_rollback(chat: &Chat) -> Reply {
    let rollback = json!({ "operation": "rollback", "spec_id": "s" });
    chat.call_rejecting("sdd_phase", rollback)
}

#[test]
fn the_agents_own_work_is_taken_back_without_a_question() {
    let (chat, restore) = after_an_edit("true");
    chat.edit("NOTES.md", "the agent's notes");
    chat.edit("tools/new.py", "new");
    chat.put("addons/shop/made_by_a_script.py", "new");

    chat.call("sdd_checkpoint", restore).ok().unasked();

    assert_eq!(chat.get("NOTES.md"), "old notes");
    assert!(!chat.has("tools") && !chat.has("addons/shop/made_by_a_script.py"));
}

#[test]
fn the_persons_files_are_listed_and_stay_if_they_say_no() {
    let (chat, restore) = after_an_edit("true");
    chat.edit("NOTES.md", "the agent's notes");
    chat.put("NOTES.md", "my notes");
    chat.put("ideas.txt", "my ideas");

    chat.call_rejecting("sdd_checkpoint", restore)
        .refused("Nothing was restored")
        .asked("may be yours: NOTES.md, ideas.txt");
    rejected_rollback(&chat).asked("may be yours: NOTES.md");

    assert_eq!(chat.get("NOTES.md"), "my notes");
    assert_eq!(chat.get("ideas.txt"), "my ideas");
    assert_eq!(chat.get(MODEL), "limit = 2\n");
}

#[test]
fn what_a_restore_replaced_is_kept_until_the_person_drops_it() {
    let (chat, restore) = after_an_edit("true");
    chat.put("ideas.txt", "my ideas");
    chat.call("sdd_checkpoint", restore).ok();
    assert!(!chat.has("ideas.txt"));
    let folders = std::fs::read_dir(chat.root.join(".sdd/checkpoints")).unwrap();
    let kept = folders
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .find(|id| id.ends_with("before-restore"));

    for round in 0..8 {
        chat.edit(MODEL, &format!("limit = {round}\n"));
        chat.checkpoint("create", json!({})).ok();
    }
    let drop = json!({ "operation": "drop", "checkpoint_id": kept });
    chat.call_rejecting("sdd_checkpoint", drop)
        .refused("said no");

    chat.checkpoint("restore", json!({ "checkpoint_id": kept }))
        .ok();
    assert_eq!(chat.get("ideas.txt"), "my ideas");
}

#[test]
fn a_clone_or_a_worktree_in_the_project_is_named() {
    for command in ["git clone -q . other", "git worktree add -q other"] {
        let (chat, restore) = after_an_edit("true");
        chat.shell(command);
        chat.put("other/NOTES.md", "not committed");

        chat.call_rejecting("sdd_checkpoint", restore)
            .asked("a git repository inside the project");

        assert_eq!(chat.get("other/NOTES.md"), "not committed");
    }
}

#[test]
fn the_code_of_one_branch_is_not_written_into_another_unasked() {
    let v18 = "git checkout -qb v18 && echo 'limit = 18' > addons/shop/models.py \
               && git commit -qam Port && git checkout -q main";
    let (chat, _) = after_an_edit(v18);
    chat.shell("git checkout -qf v18");

    rejected_rollback(&chat).asked("git branch \"main\", and the project is now on \"v18\"");

    assert_eq!(chat.get(MODEL), "limit = 18\n");
}

#[test]
fn git_stash_pop_works_after_the_person_has_accepted_the_older_files() {
    let chat = Chat::new().writing();
    chat.shell("git init -q . && git add -A && git commit -qm Start");
    chat.edit(MODEL, "limit = 2\n");
    chat.advance("VERIFY").ok();
    chat.shell("git stash -q");

    chat.step("status", json!({})).ok().asked("not written by");

    chat.shell("git stash pop -q");
    assert_eq!(chat.phase(), "VERIFY");
}

#[test]
fn a_file_stays_the_persons_after_the_agent_has_added_to_it() {
    let (chat, restore) = after_an_edit("true");
    chat.shell("sleep 0.05 && echo mine > todo.md && sleep 0.05");
    chat.edit("todo.md", "mine, and the agent's");
    chat.edit("todo.md", "mine, and more of the agent's");

    chat.call_rejecting("sdd_checkpoint", restore)
        .asked("may be yours: todo.md");
}

#[test]
fn a_module_that_the_agent_has_not_touched_is_not_its_own_for_being_named() {
    // The design has the word "sale".
    for module in ["payroll", "sale"] {
        let chat = Chat::new();
        let manifest = format!("addons/{module}/__manifest__.py");
        chat.put(&manifest, "{}");
        let chat = chat.writing();
        chat.put(&manifest, "{'name': 'Mine'}");

        rejected_rollback(&chat).asked(&format!("may be yours: {manifest}"));
    }
}

#[test]
fn a_new_branch_on_the_same_commit_needs_no_question() {
    let (chat, restore) = after_an_edit("true");
    chat.shell("git checkout -qb feature");
    chat.call("sdd_checkpoint", restore).ok().unasked();
}

#[test]
fn a_mistyped_folder_is_no_successful_restore() {
    let (chat, mut restore) = after_an_edit("true");
    restore["dirs"] = json!(["addons/shopp"]);
    chat.call("sdd_checkpoint", restore)
        .refused("addons/shopp is neither");
}

#[test]
fn a_purge_names_the_only_copy_of_what_a_restore_replaced() {
    let (chat, restore) = after_an_edit("true");
    chat.call("sdd_checkpoint", restore).ok();
    let purge = json!({ "mode": "purge", "confirm_destructive": true });
    chat.call_rejecting("odoo_setup", purge)
        .asked("may be their only copy");
}
