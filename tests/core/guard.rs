//! The guard, through the host's shell and file tools, and the audit log.

use serde_json::json;

use crate::support::{Chat, MODEL};

fn guarded() -> Chat {
    let chat = Chat::new().writing();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a-long-secret");
    chat.put(".sdd/instances/qa.env", "ODOO_PASSWORD=another-secret");
    chat.put(".env", "ODOO_PASSWORD=third-secret");
    chat
}

#[test]
fn shell_commands_that_name_guarded_files_are_denied() {
    let chat = guarded();
    for command in [
        "cat .sdd/.env",
        "cd .sdd && head -1 \".e\"nv",
        "grep PASS < .env",
        "cat .sdd/instances/*",
        "cat .sdd/*/qa.*",
        "echo \"$(cat .sdd/.env)\"",
        "X=1 sudo bash -c 'base64 addons/../.sdd/.env'",
        "cp $PWD/.sdd/.env /tmp/x",
        "source .env",
        "echo '{}' > .sdd/grants.json",
        "cat > specs/s/state.json <<'EOF'\n{}\nEOF",
        "echo x | tee -a specs/s/kb.json",
        "sed -i s/a/b/ specs/s/spec.md",
        "cp /tmp/state.json specs/s/",
        "mv specs/s /tmp/",
        "rm -rf specs",
        "rm -r .sdd",
        "touch specs/s/stop.md",
        "git checkout -- specs/s/state.json",
        "python3 -c \"open('.sdd/waiver.json', 'w')\"",
        "python3 - <<EOF\nprint(open('.sdd/.env').read())\nEOF",
        "dd if=/tmp/x of=.sdd/config.json",
    ] {
        assert!(
            chat.denial("bash", json!({ "command": command })).is_some(),
            "{command}"
        );
    }
}

#[test]
fn powershell_paths_and_commands_are_read() {
    let is_denied = |command: &str| {
        guarded()
            .denial("pwsh", json!({ "command": command }))
            .is_some()
    };
    for command in [
        r"Get-Content .sdd\.env",
        r"Set-Location .sdd; type .env",
        r"Copy-Item a.json .sdd\config.json",
    ] {
        assert!(is_denied(command), "{command}");
    }
    assert!(!is_denied(
        r"Get-Content addons\shop\__manifest__.py; Test-Path .sdd\.env"
    ));
}

#[test]
fn ordinary_shell_commands_are_left_alone() {
    let chat = guarded();
    for command in [
        "ls -la .sdd .sdd/instances",
        "cat specs/s/state.json .sdd/audit.jsonl | jq .phase 2>/dev/null",
        "git add specs addons && git commit -m 'Ignore .env'",
        "git diff specs/s/spec.md",
        "echo .sdd >> .gitignore",
        "grep -rn .env . --exclude-dir .sdd",
        "find . -name .sdd -prune -o -print",
        "rm -rf addons/shop/__pycache__ *.pyc specs/s/notes.md",
        "mv addons/shop/a.py .",
        "ruff check . && python3 -m compileall .",
        "cat > README.md <<'EOF'\nRun `cat .env` and\ncat .sdd/.env\nEOF",
        "cat *",
        "echo 'unclosed",
    ] {
        assert_eq!(
            chat.denial("bash", json!({ "command": command })),
            None,
            "{command}"
        );
    }
}

#[test]
fn no_command_makes_the_guard_fail() {
    let chat = guarded();
    let pieces = [
        "$(", ")", "`", "'", "\"", "<<", "<<-", "EOF", "\n", " ", "${", "}", "$((", "\\", "é", "*",
        "[", "cd", "cp", ">", "|", "&", ";", "a", "#", "(", "$[",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let scripts = (0..20_000).map(|_| {
        (0..random.usize(1..14))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect::<String>()
    });
    for command in scripts.chain(pieces.map(|piece| piece.repeat(20_000))) {
        let denial = chat
            .denial("bash", json!({ "command": command }))
            .unwrap_or_default();
        assert!(!denial.contains("guard failed"), "{command:?}: {denial}");
    }
}

#[test]
fn letter_case_hides_no_guarded_file() {
    let chat = guarded();
    for path in [".SDD/Grants.json", "Specs/s/STATE.JSON", "specs/s/Stop.md"] {
        assert!(!chat.may_edit(path), "{path}");
    }
    assert!(
        chat.denial("read", json!({ "file_path": ".Sdd/Instances/QA.ENV" }))
            .is_some()
    );
}

#[cfg(unix)]
#[test]
fn a_link_hides_neither_a_guarded_file_nor_source() {
    let chat = Chat::new().drafted("create");
    for (link, target) in [
        ("specs/s/a", "../../addons/shop"),
        ("specs/s/b", "stop.md"),
        ("specs/s/c", "../../.sdd"),
    ] {
        std::os::unix::fs::symlink(target, chat.root.join(link)).unwrap();
    }
    for path in [
        "specs/s/a/new.py",
        "specs/s/b",
        "specs/s/c/waiver.json",
        "specs/../addons/shop/x.py",
    ] {
        assert!(!chat.may_edit(path), "{path}");
    }
    assert!(chat.may_edit("specs/s/notes.md"));
}

#[test]
fn a_module_is_guarded_from_its_first_moment_and_nothing_else_is() {
    let chat = Chat::empty();
    chat.put("a/b/c/x.py", "");
    chat.put(".env", "DATABASE_URL=x");
    chat.put(".sdd/config.json", r#"{"anotherTool": true}"#);
    for path in [
        "a/b/c/x.py",
        ".env",
        ".sdd/config.json",
        "specs/s/state.json",
    ] {
        assert!(chat.may_edit(path), "{path}");
        chat.finish("write", json!({ "file_path": path }));
    }
    assert!(!chat.has(".sdd/audit.jsonl"));
    assert!(!chat.may_edit("a/b/d/__manifest__.py"));
    chat.put("a/b/c/__manifest__.py", "{}");
    assert!(!chat.may_edit("a/b/c/x.py"));
    assert!(chat.may_edit("a/other.py"));
    chat.configure(json!({ "specPolicyScope": "everywhere" }));
    assert!(!chat.may_edit("a/other.py"));
}

#[test]
fn a_kept_view_notices_each_change_behind_it() {
    let changes: [(&str, &str); 4] = [
        ("specs/s/state.json", "{}"),
        (".sdd/active/one.json", "{}"),
        (".sdd/stop.md", ""),
        ("specs/s/stop.md", ""),
    ];
    for (path, content) in changes {
        let chat = Chat::new().writing();
        // Long enough for the view to be kept.
        std::thread::sleep(std::time::Duration::from_millis(50));
        assert!(chat.may_edit(MODEL));
        chat.put(path, content);
        assert!(!chat.may_edit(MODEL), "{path}");
    }
}

#[test]
fn the_audit_log_holds_no_body_and_no_secret_and_is_bounded() {
    let chat = guarded();
    chat.put(".sdd/audit.jsonl", vec![b'\n'; 16 << 20]);
    let arguments = json!({
        "content": "a body",
        "command": "psql a-long-secret <<E\nanother body",
        "values": { "password": "typed" },
    });
    chat.denial("write", arguments.clone());
    chat.finish("write", arguments);
    let log = chat.get(".sdd/audit.jsonl");
    assert!(chat.has(".sdd/audit.jsonl.1"));
    assert!(log.lines().count() == 1);
    assert!(log.contains("psql"));
    assert!(
        !["body", "a-long-secret", "typed"]
            .iter()
            .any(|word| log.contains(word)),
        "{log}"
    );
    chat.configure(json!({ "auditAllTools": false }));
    chat.finish("read", json!({}));
    assert_eq!(chat.get(".sdd/audit.jsonl"), log);
}

#[test]
fn a_change_under_a_waiver_is_logged() {
    let chat = Chat::new().drafted("create");
    chat.step("waive", json!({ "detail": "a typo" }))
        .ok()
        .asked("\"a typo\"");
    assert!(chat.may_edit(MODEL));
    assert!(!chat.other("two").may_edit(MODEL));
    chat.finish("write", json!({}));
    assert!(
        chat.get("specs/s/kb.json")
            .contains("Under a waiver: edit of addons/shop/models.py")
    );
    chat.step("waive", json!({ "revoke": true })).ok().unasked();
    assert!(!chat.may_edit(MODEL));
}

#[test]
fn a_project_cannot_bring_its_own_trust_record() {
    let mut chat = Chat::new();
    chat.environment.state_home = Some(chat.root.join("state"));
    chat.plugin = odoo_sdd::Plugin::new(chat.environment.clone()).into();
    chat.step("init", json!({})).ok();
    assert!(!chat.has("state"));
    assert!(chat.environment.home.read_dir().unwrap().count() == 2);
}
