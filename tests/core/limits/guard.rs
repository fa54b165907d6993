//! The limits under "The guard".

use std::fs;

use serde_json::json;

use crate::support::{Chat, MODEL};

const READS_SECRET: &str = "cat .sdd/.env";

fn with_secret() -> Chat {
    let chat = Chat::new();
    chat.put(".sdd/.env", "ODOO_PASSWORD=a-long-secret");
    chat
}

fn is_denied(chat: &Chat, command: &str) -> bool {
    chat.denial("bash", json!({ "command": command })).is_some()
}

/// The names in a folder of the project, in the order in which the disk gives them.
fn names_in(chat: &Chat, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(chat.root.join(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn a_command_or_a_program_is_checked_in_its_first_64_kib() {
    let chat = with_secret();
    let program = "python3 -c \"open('.sdd/.env')\"";
    for command in [READS_SECRET, program] {
        let ending_at = |bytes: usize| " ".repeat(bytes - command.len()) + command;
        assert!(is_denied(&chat, &ending_at(64 << 10)));
        assert!(!is_denied(&chat, &ending_at((64 << 10) + 8)));
    }
}

#[test]
fn the_first_300_paths_of_a_command_are_checked() {
    let chat = with_secret();
    let secret_at = |place: usize| format!("cat {}.sdd/.env", "notes.txt ".repeat(place - 1));
    assert!(is_denied(&chat, &secret_at(300)));
    assert!(!is_denied(&chat, &secret_at(301)));
}

#[test]
fn a_wildcard_is_tried_on_the_first_1200_entries_of_a_folder() {
    let chat = Chat::new();
    let private = ".sdd/functional";
    for number in 0..1201 {
        chat.put(&format!("{private}/{number:04}"), "");
    }
    let names = names_in(&chat, private);
    let reads = |place: usize| format!("cat {private}/{}*", names[place - 1]);
    assert!(is_denied(&chat, &reads(1200)));
    assert!(!is_denied(&chat, &reads(1201)));
}

#[test]
fn nested_commands_are_checked_three_levels_deep() {
    let chat = with_secret();
    let quoted = |command: &str| format!("'{}'", command.replace('\'', r"'\''"));
    let wrappers: [&dyn Fn(&str) -> String; 3] = [
        &|command| format!("sh -c {}", quoted(command)),
        &|command| format!("eval {}", quoted(command)),
        &|command| format!("echo $({command})"),
    ];
    for wrap in wrappers {
        let three_deep = wrap(&wrap(&wrap(READS_SECRET)));
        assert!(is_denied(&chat, &three_deep), "{three_deep}");
        assert!(!is_denied(&chat, &wrap(&three_deep)), "{three_deep}");
    }
}

#[test]
fn the_first_300_texts_of_an_unknown_tool_are_checked() {
    let chat = Chat::new();
    for (place, is_checked) in [(300, true), (301, false)] {
        let mut texts = vec!["word"; place - 1];
        texts.push(MODEL);
        let denial = chat.denial("mcp__files__write", json!({ "texts": texts }));
        assert_eq!(denial.is_some(), is_checked, "text {place}");
    }
}

/// Whether a module in this folder makes the whole project guarded.
fn finds_module_in(chat: &Chat, folder: &str) -> bool {
    let manifest = format!("{folder}/__manifest__.py");
    chat.put(&manifest, "{}");
    // A new conversation has no earlier view of the project.
    let is_guarded = !chat.other(folder).may_edit("notes.txt");
    fs::remove_file(chat.root.join(manifest)).unwrap();
    is_guarded
}

#[test]
fn a_module_is_looked_for_in_500_child_folders() {
    let chat = Chat::empty();
    for number in 0..501 {
        fs::create_dir(chat.root.join(number.to_string())).unwrap();
    }
    let folders = names_in(&chat, "");
    assert!(finds_module_in(&chat, &folders[499]));
    assert!(!finds_module_in(&chat, &folders[500]));
}

#[test]
fn a_module_is_looked_for_among_the_first_2000_entries() {
    let chat = Chat::empty();
    // The folders are spread among the files, so that any order has some on each side of the limit.
    for number in 0..2400 {
        let ending = if number % 8 == 0 { "/file" } else { "" };
        chat.put(&format!("{number:04}{ending}"), "");
    }
    let names = names_in(&chat, "");
    let (first, rest) = names.split_at(2000);
    let is_folder = |name: &&String| chat.root.join(name).is_dir();
    let last_within = first.iter().rfind(is_folder).unwrap();
    let first_beyond = rest.iter().find(is_folder).unwrap();
    assert!(finds_module_in(&chat, last_within));
    assert!(!finds_module_in(&chat, first_beyond));
}
