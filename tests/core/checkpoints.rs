//! `sdd_checkpoint`: what is stored, what a restore brings back, and what is kept.

use std::fs;

use odoo_sdd::Decision;
use serde_json::{Value, json};

use crate::support::{Chat, MODEL};

const PACKS: &str = ".sdd/checkpoints/.store/packs";

fn waived() -> Chat {
    let chat = Chat::new();
    chat.step("waive", json!({ "detail": "trying things" }))
        .ok();
    chat
}

fn create(chat: &Chat) -> Value {
    chat.checkpoint("create", json!({})).ok().value["activeCheckpoint"].clone()
}

fn stored_bytes(chat: &Chat) -> Vec<u8> {
    let packs = fs::read_dir(chat.root.join(PACKS)).unwrap();
    packs
        .flat_map(|pack| fs::read(pack.unwrap().path()).unwrap())
        .collect()
}

fn ids(chat: &Chat) -> Vec<String> {
    let names = fs::read_dir(chat.root.join(".sdd/checkpoints"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".store").collect()
}

/// The checkpoint that a restore took of the files that it was about to overwrite.
fn id_before_restore(chat: &Chat) -> String {
    ids(chat)
        .into_iter()
        .find(|id| id.ends_with("before-restore"))
        .unwrap()
}

#[test]
fn a_restore_is_whole_and_can_itself_be_undone() {
    let chat = waived();
    let big: Vec<u8> = (0..30_000_000_u32)
        .map(|number| (number % 251) as u8)
        .collect();
    chat.put("data/big.bin", &big);
    chat.put("数据/empty", "");
    let id = create(&chat);
    fs::remove_dir_all(chat.root.join("data")).unwrap();
    chat.put(MODEL, "edited");
    chat.put("addons/new/file.py", "new");
    chat.checkpoint("restore", json!({ "checkpoint_id": id }))
        .ok()
        .asked("the work may be yours: addons/shop/models.py, data/big.bin")
        .says("kept: 1 file (addons/new/file.py)");
    assert!(fs::read(chat.root.join("data/big.bin")).unwrap() == big);
    assert_eq!(chat.get(MODEL), "limit = 1\n");
    let safety = id_before_restore(&chat);
    chat.checkpoint(
        "restore",
        json!({ "checkpoint_id": id, "remove_created": true }),
    )
    .ok();
    assert!(!chat.has("addons/new"));
    assert!(chat.has("数据/empty"));
    chat.checkpoint("restore", json!({ "checkpoint_id": safety }))
        .ok();
    assert_eq!(chat.get(MODEL), "edited");
    assert_eq!(chat.get("addons/new/file.py"), "new");
}

#[test]
fn what_is_left_out_is_named_never_stored_and_never_deleted() {
    let chat = waived();
    let left_out = [
        "odoo.conf",
        "deploy/staging.env",
        "venv/pyvenv.cfg",
        "venv/lib.py",
        "node_modules/a.js",
        "logs/odoo.log",
    ];
    for path in left_out {
        chat.put(path, "private-content");
    }
    chat.put(".gitignore", "logs/\r\n*.py\r\n");
    let reply = chat
        .checkpoint("create", json!({}))
        .ok()
        .says("(secret): deploy/staging.env, odoo.conf")
        .says("(bulk): node_modules, venv")
        .says("(ignored): logs");
    let stored = String::from_utf8_lossy(&stored_bytes(&chat)).into_owned();
    assert!(!stored.contains("private-content"));
    assert!(stored.contains("limit = 1"));
    chat.put(".gitignore", "");
    chat.put("later.env", "x");
    chat.checkpoint(
        "restore",
        json!({ "checkpoint_id": reply.value["activeCheckpoint"], "remove_created": true }),
    )
    .ok();
    assert!(left_out.iter().all(|path| chat.has(path)));
    assert!(chat.has("later.env"));
}

#[test]
fn a_file_that_is_ignored_by_now_is_saved_before_it_is_overwritten() {
    let chat = waived();
    chat.put("notes.txt", "old");
    let id = create(&chat);
    chat.put(".gitignore", "notes.txt");
    chat.put("notes.txt", "new");
    chat.checkpoint("restore", json!({ "checkpoint_id": id }))
        .ok();
    let safety = id_before_restore(&chat);
    chat.checkpoint("restore", json!({ "checkpoint_id": safety }))
        .ok();
    assert_eq!(chat.get("notes.txt"), "new");
}

#[cfg(unix)]
#[test]
fn a_restore_keeps_modes_and_follows_no_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let chat = waived();
    chat.put("bin/run", "1");
    fs::set_permissions(chat.root.join("bin/run"), fs::Permissions::from_mode(0o750)).unwrap();
    let id = create(&chat);
    chat.put(MODEL, "edited");
    fs::remove_dir_all(chat.root.join("bin")).unwrap();
    symlink(&chat.environment.home, chat.root.join("bin")).unwrap();
    chat.checkpoint("restore", json!({ "checkpoint_id": id }))
        .refused("symbolic link");
    assert!(chat.get(MODEL) == "edited");
    assert!(!chat.environment.home.join("run").exists());
    fs::remove_file(chat.root.join("bin")).unwrap();
    chat.checkpoint("restore", json!({ "checkpoint_id": id }))
        .ok();
    let restored = fs::metadata(chat.root.join("bin/run")).unwrap();
    assert_eq!(restored.permissions().mode() & 0o777, 0o750);
}

#[test]
fn a_damaged_store_restores_nothing() {
    let chat = waived();
    let id = create(&chat);
    chat.put("addons/shop/__manifest__.py", "edited");
    chat.put(MODEL, "edited");
    let mut packs = fs::read_dir(chat.root.join(PACKS)).unwrap();
    let pack = packs.next().unwrap().unwrap().path();
    let mut bytes = fs::read(&pack).unwrap();
    let at = bytes
        .windows(5)
        .position(|window| window == b"limit")
        .unwrap();
    bytes[at] = b'X';
    fs::write(pack, bytes).unwrap();
    chat.checkpoint("restore", json!({ "checkpoint_id": id }))
        .refused("missing or damaged");
    assert_eq!(chat.get("addons/shop/__manifest__.py"), "edited");
}

#[test]
fn diff_names_each_kind_of_change_and_pages() {
    let chat = waived();
    chat.put("gone.txt", "");
    create(&chat);
    fs::remove_file(chat.root.join("gone.txt")).unwrap();
    chat.put(MODEL, "edited");
    for number in 0..400 {
        chat.put(&format!("new/file-number-{number:03}.txt"), "");
    }
    let first = chat
        .checkpoint("diff", json!({}))
        .ok()
        .says("1 file changed, 400 added, 1 deleted")
        .says(&format!("changed {MODEL}"));
    let (_, ending) = first.text.rsplit_once("offset=").unwrap();
    let offset: usize = ending.trim_end_matches(".]").parse().unwrap();
    let second = chat
        .checkpoint("diff", json!({ "offset": offset }))
        .ok()
        .says("deleted gone.txt");
    assert_eq!(
        (first.text + &second.text).matches("added new/").count(),
        400
    );
}

#[cfg(unix)]
#[test]
fn a_project_past_the_size_limit_is_refused_before_anything_is_read() {
    let chat = Chat::new().drafted("create");
    chat.advance("ARCHITECTURE").ok();
    // Sparse: it takes no room.
    fs::File::create(chat.root.join("dump.sql"))
        .unwrap()
        .set_len(9 << 30)
        .unwrap();
    chat.advance("WRITE_CODE")
        .refused("8 GiB (reached at dump.sql)")
        .unasked();
    chat.checkpoint("create", json!({})).refused(".gitignore");
    chat.put(".gitignore", "*.sql");
    chat.advance("WRITE_CODE").ok();
}

#[test]
fn the_stat_cache_misses_no_edit_that_keeps_size_and_time() {
    let chat = waived();
    // Long enough for the file to be cached.
    std::thread::sleep(std::time::Duration::from_millis(2100));
    create(&chat);
    let path = chat.root.join(MODEL);
    let modified = path.metadata().unwrap().modified().unwrap();
    chat.put(MODEL, "limit = 7\n");
    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(modified)
        .unwrap();
    chat.checkpoint("diff", json!({}))
        .ok()
        .says("1 file changed");
}

#[test]
fn a_rollback_beside_another_spec_in_progress_is_put_to_the_person() {
    let chat = Chat::new().writing();
    for name in ["state.json", "spec.md"] {
        let content = chat.get(&format!("specs/s/{name}"));
        chat.put(&format!("specs/other/{name}"), content);
    }
    chat.other("two")
        .step("status", json!({ "spec_id": "other" }))
        .ok();
    chat.put(MODEL, "the other spec's work");
    chat.step_answering("rollback", json!({}), &|| Decision::Rejected)
        .refused("NOT APPROVED")
        .asked("in progress beside this one: other");
    assert_eq!(chat.get(MODEL), "the other spec's work");
}

#[test]
fn bad_requests_are_not_ok() {
    let chat = waived();
    for operation in ["restore", "drop"] {
        chat.checkpoint(operation, json!({}))
            .refused("needs checkpoint_id");
        chat.checkpoint(operation, json!({ "checkpoint_id": "../../addons" }))
            .refused("There is no checkpoint");
    }
    chat.checkpoint("create", json!({ "dirs": ["../"] }))
        .refused("not a path inside the project");
    chat.checkpoint("create", json!({ "dirs": ["adons"] }))
        .refused("would be empty");
    let id = create(&chat);
    chat.put(MODEL, "edited");
    chat.checkpoint(
        "restore",
        json!({ "checkpoint_id": id, "restore_data": true }),
    )
    .refused("confirm_destructive");
    assert_eq!(chat.get(MODEL), "edited");
}

#[test]
fn an_old_style_checkpoint_writes_only_source() {
    let chat = Chat::new().writing();
    let put_manifest = |files: Value, truncated: bool| {
        let manifest = json!({
            "id": "old",
            "label": "x",
            "specId": "s",
            "dirs": ["."],
            "files": files,
            "truncated": truncated,
        });
        chat.put(".sdd/checkpoints/old/manifest.json", manifest.to_string());
    };
    let paths = [
        MODEL,
        "specs/s/state.json",
        ".sdd/grants.json",
        ".git/hooks/pre-commit",
    ];
    for path in paths {
        chat.put(&format!(".sdd/checkpoints/old/files/{path}"), "old");
    }
    put_manifest(json!([{ "path": "../escape", "bytes": 3 }]), false);
    chat.checkpoint("restore", json!({ "checkpoint_id": "old" }))
        .refused("outside the project");
    let files = paths
        .iter()
        .map(|path| json!({ "path": format!("./{path}"), "bytes": 3 }))
        .collect();
    put_manifest(files, true);
    chat.checkpoint(
        "restore",
        json!({ "checkpoint_id": "old", "remove_created": true }),
    )
    .refused("incomplete");
    let reply = chat
        .checkpoint("restore", json!({ "checkpoint_id": "old" }))
        .ok();
    assert_eq!(reply.value["restored"], json!([MODEL]));
    assert!(chat.phase() == "WRITE_CODE");
    assert!(!chat.has(".sdd/grants.json"));
    assert!(!chat.has(".git"));
}

#[test]
fn retention_spares_what_is_in_use_and_frees_the_rest() {
    let chat = Chat::new().writing();
    chat.configure(json!({ "maxCheckpoints": 2, "adoptProjectPointerHint": false }));
    let theirs = create(&chat.other("two"));
    chat.put(".sdd/checkpoints/1-old/manifest.json", r#"{"id":"1-old"}"#);
    chat.put(
        ".sdd/checkpoints/1-old/journal.json",
        r#"[{"model":"res.partner","method":"create","createdIds":[7]}]"#,
    );
    for round in 0..6 {
        chat.put("big.txt", format!("round-{round} ").repeat(10_000));
        create(&chat);
    }
    let ids = ids(&chat);
    assert_eq!(ids.len(), 5, "{ids:?}");
    assert!(ids.iter().any(|id| id.ends_with("base-s")));
    assert!(ids.iter().any(|id| theirs == **id));
    assert!(ids.contains(&"1-old".to_owned()));
    let stored = String::from_utf8_lossy(&stored_bytes(&chat)).into_owned();
    let stored_rounds: Vec<_> = (0..6)
        .filter(|round| stored.contains(&format!("round-{round}")))
        .collect();
    assert_eq!(stored_rounds, [4, 5]);
    assert_eq!(stored.matches("limit = 1").count(), 1);
    let base = ids.iter().find(|id| id.ends_with("base-s")).unwrap();
    chat.checkpoint("drop", json!({ "checkpoint_id": base }))
        .refused("kept until the spec ends");
    chat.call_answering(
        "sdd_checkpoint",
        json!({ "operation": "drop", "checkpoint_id": "1-old" }),
        &|| Decision::Rejected,
    )
    .asked("never be undone");
}

#[test]
fn many_small_snapshots_are_merged_and_stay_whole() {
    let chat = waived();
    let mut id = Value::Null;
    for round in 0..40 {
        chat.put(&format!("notes/{round}"), format!("note {round}"));
        id = create(&chat);
    }
    let packs = fs::read_dir(chat.root.join(PACKS)).unwrap();
    assert!(packs.count() < 10);
    fs::remove_dir_all(chat.root.join("notes")).unwrap();
    chat.checkpoint("restore", json!({ "checkpoint_id": id }))
        .ok();
    assert!((0..40).all(|round| chat.get(&format!("notes/{round}")) == format!("note {round}")));
}

#[test]
fn only_an_existing_checkpoint_of_this_spec_allows_a_mutation() {
    let chat = waived();
    let install = || chat.denial("odoo_module", json!({ "operation": "install" }));
    assert!(
        install()
            .unwrap()
            .starts_with("Mutation blocked by policy:")
    );
    let id = create(&chat);
    assert_eq!(install(), None);
    chat.step("init", json!({})).ok();
    for borrowed in [id, json!("invented")] {
        chat.put(
            ".sdd/active/one.json",
            json!({ "specId": "s", "checkpointId": borrowed }).to_string(),
        );
        assert!(install().is_some());
    }
    let id = create(&chat);
    assert_eq!(install(), None);
    chat.checkpoint("drop", json!({ "checkpoint_id": id })).ok();
    assert!(install().is_some());
}

#[test]
fn a_restore_that_no_spec_covers_is_put_to_the_person() {
    let chat = Chat::new();
    let id = create(&chat);
    chat.put(MODEL, "the person's edit");
    chat.call_answering(
        "sdd_checkpoint",
        json!({ "operation": "restore", "checkpoint_id": id }),
        &|| Decision::Rejected,
    )
    .refused("NOT APPROVED")
    .asked(MODEL);
    assert_eq!(chat.get(MODEL), "the person's edit");
}
