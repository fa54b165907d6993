//! The guard, through `apply_patch` and through tools that it does not know.

use serde_json::json;

use crate::support::{Chat, MODEL};

const NEEDS_SPEC: &str = "Change blocked by policy";

fn patch_denial(chat: &Chat, body: &str) -> Option<String> {
    chat.denial(
        "apply_patch",
        json!({ "input": format!("*** Begin Patch\n{body}\n*** End Patch") }),
    )
}

#[test]
fn a_patch_names_source_however_its_header_is_written() {
    let chat = Chat::new().drafted("create");
    for body in [
        format!("*** Update File: {MODEL}\r\n@@\r\n+x"),
        format!("  *** Update File: {MODEL}  \n@@\n+x"),
        format!("*** Delete File: {}", chat.root.join(MODEL).display()),
        format!("*** Add File: specs/s/notes.md\n+x\n*** Add File: specs/../{MODEL}\n+x"),
        "*** Add File: addons/shop/a name with spaces.py\n+x".to_owned(),
    ] {
        assert!(
            patch_denial(&chat, &body).is_some_and(|denial| denial.contains(NEEDS_SPEC)),
            "{body}"
        );
    }
}

#[test]
fn a_header_that_a_patch_only_adds_as_text_names_no_file() {
    let chat = Chat::new().drafted("create");
    assert_eq!(
        patch_denial(
            &chat,
            &format!("*** Add File: specs/s/notes.md\n+*** Update File: {MODEL}")
        ),
        None
    );
}

#[test]
fn a_patch_under_another_parameter_or_tool_name_is_judged_too() {
    let chat = Chat::new().drafted("create");
    let patch = format!("*** Begin Patch\n*** Update File: {MODEL}\n@@\n+x\n*** End Patch");
    for tool in ["apply_patch", "mcp__editor__run"] {
        assert!(
            chat.denial(tool, json!({ "patch": patch }))
                .is_some_and(|denial| denial.contains(NEEDS_SPEC)),
            "{tool}"
        );
    }
}

#[test]
fn a_patch_may_not_store_the_mask_in_place_of_a_secret() {
    let chat = Chat::new().writing();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a-long-secret");
    chat.put("odoo.conf", "password = a-long-secret\nport = 1\n");
    let update =
        |line: &str| patch_denial(&chat, &format!("*** Update File: odoo.conf\n@@\n+{line}"));
    assert!(
        update("password = ***REDACTED***")
            .is_some_and(|denial| denial.contains("would store the mask"))
    );
    assert_eq!(update("port = 2"), None);
}

#[test]
fn only_a_name_that_says_nothing_but_reading_lets_an_unknown_tool_name_source() {
    let chat = Chat::new().drafted("create");
    let is_denied = |tool: &str| chat.denial(tool, json!({ "target": MODEL })).is_some();
    for reader in [
        "mcp__files__read_file",
        "getFileInfo",
        "mcp__write_server__list",
        "git_blame",
        "open_file",
    ] {
        assert!(!is_denied(reader), "{reader}");
    }
    for other in [
        "search_and_replace",
        "checkAndFix",
        "mcp__read_server__touch",
        "spread",
    ] {
        assert!(is_denied(other), "{other}");
    }
}

#[test]
fn an_unknown_tool_may_not_take_away_a_folder_that_is_closed() {
    let chat = Chat::new().drafted("create");
    for (folder, reason) in [
        (".sdd", "own state"),
        (".", "own state"),
        ("specs", "logbook"),
        ("specs/s", "logbook"),
        ("addons", NEEDS_SPEC),
        ("addons/shop", NEEDS_SPEC),
    ] {
        for tool in ["mcp__files__delete_directory", "moveFile"] {
            let denial = chat.denial(tool, json!({ "source": folder }));
            assert!(
                denial.is_some_and(|denial| denial.contains(reason)),
                "{tool} {folder}"
            );
        }
    }
    assert_eq!(
        chat.denial(
            "run_tests",
            json!({ "folder": "addons/shop", "filter": "" })
        ),
        None
    );
    assert_eq!(
        chat.denial("remove_label", json!({ "label": "bug", "reason": "" })),
        None
    );
    assert_eq!(
        Chat::new()
            .writing()
            .denial("delete_directory", json!({ "path": "addons/shop" })),
        None
    );
}

#[test]
fn an_unknown_tool_may_not_store_the_mask_in_place_of_a_secret() {
    let chat = Chat::new().writing();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a-long-secret");
    chat.put("odoo.conf", "password = a-long-secret\n");
    let save = |text: &str| {
        chat.denial(
            "mcp__files__save",
            json!({ "path": "odoo.conf", "text": text }),
        )
    };
    assert!(
        save("password = ***REDACTED***")
            .is_some_and(|denial| denial.contains("would store the mask"))
    );
    assert_eq!(save("port = 2"), None);
}
