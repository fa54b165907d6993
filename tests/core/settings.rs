//! One set of rules serves the settings page, `odoo_config`, the stored settings and the doctor.

use std::fs;

use odoo_sdd::{Cancel, Decision, Host, Requests, Trials};
use serde_json::{Value, json};

use crate::support::{Chat, Reply, merged};

const FILE: &str = ".sdd/config.json";
const TOKEN: &str = "t0ken0fTheGitServer12345";

/// A host that has every service, and nobody to ask.
#[derive(Default)]
struct WholeHost(Cancel);

impl Host for WholeHost {
    fn approve(&self, question: &str) -> Decision {
        panic!("nothing here may ask: {question}")
    }

    fn requests(&self) -> Result<Requests, String> {
        Ok(Requests::default())
    }

    fn try_features(&self) -> Result<Trials, String> {
        Ok(Trials::default())
    }

    fn cancel(&self) -> &Cancel {
        &self.0
    }
}

fn project() -> Chat {
    let chat = Chat::new();
    chat.put("notes.txt", "A file, and no folder.");
    chat.put("docs/index.md", "A folder, and no module.");
    chat
}

/// What the settings page is told of these changes, while the chat's project is open.
fn remarks(chat: &Chat, changes: &Value, language: &str) -> Vec<Value> {
    let callers = [chat.caller.clone()];
    let remarks = chat
        .plugin
        .check_settings(&callers, changes.as_object().unwrap(), language);
    serde_json::from_value(remarks).unwrap()
}

fn set(chat: &Chat, keys: &Value) -> Reply {
    chat.call(
        "odoo_config",
        merged(json!({ "mode": "set" }), keys.clone()),
    )
}

fn read(chat: &Chat) -> Reply {
    chat.call("odoo_config", json!({ "mode": "read" })).ok()
}

fn type_command(chat: &Chat, name: &str, input: &str) -> Result<String, String> {
    let host = WholeHost::default();
    chat.plugin.command(&chat.caller, name, input, &host)
}

fn doctor(chat: &Chat) -> String {
    type_command(chat, "odoo-sdd-doctor", "").unwrap()
}

#[track_caller]
fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in {text}");
}

/// A key with a value, and the words that say what is wrong with it.
type BadValue = (&'static str, Value, &'static str);

fn bad_values() -> Vec<BadValue> {
    [bad_places(), bad_names(), unusable_values()].concat()
}

fn bad_places() -> Vec<BadValue> {
    vec![
        ("specsDir", json!("."), "holds the project itself"),
        ("specsDir", json!(".."), "holds the project itself"),
        ("specsDir", json!(".git"), "belongs to git or to the plugin"),
        ("specsDir", json!(".sdd"), "belongs to git or to the plugin"),
        ("specsDir", json!("docs/../.sdd/specs"), "belongs to git"),
        ("specsDir", json!("addons"), "holds source of Odoo modules"),
        ("specsDir", json!("notes.txt"), "No file can be written"),
        (
            "specsDir",
            json!("notes.txt/specs"),
            "No file can be written",
        ),
        ("specsDir", json!(7), "Give a text"),
        ("communityRepoPath", json!("nowhere"), "is not a folder"),
        ("enterpriseRepoPath", json!("docs"), "holds no Odoo modules"),
        ("browserPath", json!("docs"), "is not a file"),
        ("projectRoot", json!("nowhere"), "is not a folder"),
    ]
}

fn bad_names() -> Vec<BadValue> {
    vec![
        (
            "documentationLanguage",
            json!("klingon!!"),
            "is not a language",
        ),
        ("documentationLanguage", json!("en!!"), "is not a language"),
        (
            "executeAllowlist",
            json!(["res_partner"]),
            "such as \"res.partner\"",
        ),
        (
            "executeAllowlist",
            json!(["Contact"]),
            "is not a model name",
        ),
        ("executeAllowlist", json!(["a.b", "a.b"]), "is listed twice"),
        ("executeAllowlist", json!("res.partner"), "Give a list"),
        (
            "methodAllowlist",
            json!(["sale.order"]),
            "not a model and a method",
        ),
        (
            "methodAllowlist",
            json!(["action_post"]),
            "not a model and a method",
        ),
        (
            "methodAllowlist",
            json!(["sale_order.action_lock"]),
            "name of a table",
        ),
        (
            "methodAllowlist",
            json!(["sale.order._send"]),
            "private method",
        ),
        (
            "roleModels",
            json!(["reviewer=x"]),
            "is not security-reviewer=",
        ),
        (
            "roleModels",
            json!(["human-proxy=a", "human-proxy=b"]),
            "twice",
        ),
    ]
}

fn unusable_values() -> Vec<BadValue> {
    vec![
        (
            "communityRepoUrl",
            json!("my repository"),
            "address of a repository",
        ),
        (
            "communityRepoUrl",
            json!("https://me:pw@git.example.com/a"),
            "holds a password or a token",
        ),
        (
            "maxCheckpoints",
            json!(0),
            "whole number from 1 to 4294967295",
        ),
        ("maxReviewRounds", json!("3x"), "whole number from 1"),
        (
            "maxDatabaseCopyMb",
            json!(5_000_000_000_u64),
            "whole number from 1",
        ),
        ("auditAllTools", json!("no"), "true or false"),
        ("odooApi", json!("xmlrpc"), "auto, json2, jsonrpc"),
        (
            "finalChecksOff",
            json!(["all"]),
            "code, tests, smoke, source, lines",
        ),
        (
            "auditAlTools",
            json!(false),
            "Did you mean \"auditAllTools\"?",
        ),
    ]
}

#[test]
fn the_page_and_the_tool_refuse_a_bad_value_in_the_same_words() {
    let chat = project();
    for (key, value, words) in bad_values() {
        let keys = json!({ key: value });
        let remarks = remarks(&chat, &keys, "en");
        let [remark] = remarks.as_slice() else {
            panic!("{keys}: {remarks:#?}");
        };
        let text = remark["text"].as_str().unwrap();
        assert_has(text, words);
        assert_eq!(remark["key"], key);
        assert_eq!(remark["preventsSaving"], true, "{keys}");

        set(&chat, &keys).refused(text).unasked();
        assert!(!chat.has(FILE), "{keys}");
    }
}

#[test]
fn a_bad_value_that_is_stored_is_reported_with_the_place_to_correct_it() {
    for (key, value, words) in bad_values() {
        let keys = json!({ key: value });
        let in_file = project();
        in_file.put(FILE, keys.to_string());
        let in_host = project();
        in_host.plugin.configure(&keys);

        for (chat, for_model, for_person) in [
            (in_file, "odoo_config mode=set", "file .sdd/config.json."),
            (in_host, "Ask the person to", "under Settings, Odoo SDD."),
        ] {
            read(&chat).says(words).says(for_model);
            let answer = doctor(&chat);
            let line = answer.lines().find(|line| line.contains(words));
            let line = line.unwrap_or_else(|| panic!("{keys}: {answer}"));
            assert!(line.ends_with(for_person), "{line}");

            // The doctor is not ready for just those values with which no spec can start.
            let starts = chat.step("init", json!({})).value["ok"] == true;
            let grade = if starts { "LIMITED" } else { "PROBLEM" };
            assert!(
                line.starts_with(&format!("{grade} Settings: {key}")),
                "{line}"
            );
            assert_eq!(answer.starts_with("NOT READY: Settings"), !starts);
        }
    }
}

#[test]
fn a_good_value_passes_each_way() {
    for keys in [
        json!({ "specsDir": "docs/specs" }),
        json!({ "specsDir": "../shared-specs" }),
        json!({ "specsDir": ".github/specs" }),
        json!({ "specsMode": "central", "specsRoot": "~/all-specs" }),
        json!({ "communityRepoPath": "addons", "browserPath": "notes.txt" }),
        json!({ "documentationLanguage": "pt_BR" }),
        json!({ "documentationLanguage": "Español" }),
        json!({ "executeAllowlist": ["res.partner", "website", "x_library_book"] }),
        json!({ "methodAllowlist": ["sale.order.action_confirm", "account.move:post"] }),
        json!({ "roleModels": ["human-proxy=small", "security-reviewer=hub/large"] }),
        json!({ "communityRepoUrl": "first.last@git.example.com:odoo.git" }),
        json!({ "communityRepoUrl": "ssh://git@git.example.com:2222/odoo.git" }),
        json!({ "communityRepoUrl": std::env::temp_dir().join("odoo.git") }),
        json!({ "enterpriseRepoUrl": "https://first.last@git.example.com/odoo.git" }),
        json!({ "maxCheckpoints": 1, "finalChecksOff": ["smoke"] }),
    ] {
        let by_tool = project();
        assert_eq!(remarks(&by_tool, &keys, "en"), [Value::Null; 0], "{keys}");
        set(&by_tool, &keys).ok();
        assert_eq!(by_tool.json(FILE), keys);
        let in_host = project();
        in_host.configure(keys.clone());

        for chat in [by_tool, in_host] {
            let config = read(&chat).value["config"].clone();
            assert_eq!(merged(config.clone(), keys.clone()), config);
            assert_has(&doctor(&chat), "OK Settings");
            chat.step("init", json!({})).ok();
        }
    }
}

#[test]
fn a_name_that_may_be_meant_is_saved_with_a_warning() {
    for (keys, words) in [
        (
            json!({ "executeAllowlist": ["library_book"] }),
            "may be \"library.book\"",
        ),
        (
            json!({ "methodAllowlist": ["sale.order.line"] }),
            "a model without a method",
        ),
    ] {
        let chat = project();
        let remark = &remarks(&chat, &keys, "en")[0];
        assert_has(remark["text"].as_str().unwrap(), words);
        assert_eq!(remark["preventsSaving"], false);
        set(&chat, &keys).ok().asked(words).says(words);
        assert_has(&doctor(&chat), "OK Settings");
    }
}

#[test]
fn a_stored_token_never_reaches_the_model() {
    for (key, value) in [
        (
            "communityRepoUrl",
            format!("https://me:{TOKEN}@git.example.com/odoo"),
        ),
        (
            "enterpriseRepoUrl",
            format!("https://{TOKEN}@git.example.com/odoo"),
        ),
        (
            "communityRepoUrl",
            format!("https://example.com/odoo?private_token={TOKEN}"),
        ),
        ("communityRepoUrl", format!("ghp_{TOKEN}")),
        (
            "communityRepoPath",
            format!("https://me:{TOKEN}@git.example.com/odoo"),
        ),
    ] {
        let keys = json!({ key: value });
        let in_file = project();
        in_file.put(FILE, keys.to_string());
        let in_host = project();
        let logged = in_host.plugin.configure(&keys).join("\n");
        assert!(
            logged.starts_with(key) && !logged.contains(TOKEN),
            "{logged}"
        );

        for chat in [in_file, in_host] {
            let replies = [
                read(&chat).says("holds a password or a token"),
                chat.step("init", json!({})),
                chat.step("status", json!({})),
                chat.call("odoo_setup", json!({ "mode": "doctor" })),
            ];
            let shown = format!(
                "{replies:?}{}",
                chat.plugin.settings(std::slice::from_ref(&chat.caller))
            );
            assert!(!shown.contains(TOKEN), "{shown}");
            assert!(
                !replies[0].value["config"]
                    .to_string()
                    .contains("example.com")
            );

            // The agent can also read the file that stores it.
            let read_by_agent = json!({ "content": keys.to_string() }).to_string();
            let masked = chat.plugin.redact(&chat.caller, &read_by_agent).unwrap();
            assert!(!masked.contains(TOKEN), "{masked}");
        }
    }
}

#[test]
fn lists_that_an_earlier_release_accepted_stay_in_force_and_block_no_other_change() {
    let chat = project();
    let keys = json!({
        "executeAllowlist": ["res_partner", "product.template"],
        "methodAllowlist": ["sale.order"],
        "communityRepoPath": "nowhere",
    });
    chat.put(FILE, keys.to_string());
    // Without its one bad entry, the list of methods would let every method run.
    let config = read(&chat).value["config"].clone();
    assert_eq!(merged(config.clone(), keys.clone()), config);
    set(&chat, &json!({ "maxCheckpoints": 9 })).ok();

    chat.plugin.configure(&keys);
    let remarks = remarks(&chat, &json!({ "maxCheckpoints": 9 }), "en");
    assert_eq!(remarks.len(), 2, "{remarks:#?}");
    assert!(
        remarks
            .iter()
            .all(|remark| remark["preventsSaving"] == false)
    );
}

#[test]
fn the_page_checks_folders_with_no_project_open_and_with_several() {
    let chat = project();
    let check = |callers: &[_], changes: Value| {
        let changes = changes.as_object().unwrap();
        chat.plugin.check_settings(callers, changes, "en")
    };
    for folder in [".", "..", ".git", ".sdd"] {
        let remarks = check(&[], json!({ "specsDir": folder }));
        assert_eq!(remarks[0]["preventsSaving"], true, "{folder}");
    }
    assert_eq!(check(&[], json!({ "specsDir": "plans" })), json!([]));

    let other_root = chat.root.with_file_name("other");
    fs::create_dir(&other_root).unwrap();
    let mut other = chat.other("two").caller;
    other.cwd = Some(other_root.clone());
    let both = [chat.caller.clone(), other];
    let remarks = check(&both, json!({ "communityRepoPath": "addons" }));
    assert_eq!(remarks[0]["preventsSaving"], false);
    assert_has(
        remarks[0]["text"].as_str().unwrap(),
        other_root.to_str().unwrap(),
    );
    let source_as_specs = json!({ "specsDir": "addons" });
    assert_eq!(
        check(&both, source_as_specs.clone())[0]["preventsSaving"],
        true
    );

    set(&chat, &json!({ "specsDir": "plans" })).ok();
    assert_eq!(check(&both, source_as_specs), json!([]));
}

#[test]
fn moving_the_specs_warns_of_a_spec_in_progress_and_its_folder_can_follow() {
    let warning = "The spec s is in progress";
    for keys in [
        json!({ "specsMode": "central" }),
        json!({ "specsDir": "plans" }),
    ] {
        let chat = project().writing();
        let remarks = remarks(&chat, &keys, "en");
        assert_has(remarks[0]["text"].as_str().unwrap(), warning);
        assert_eq!(remarks[0]["preventsSaving"], false);
        set(&chat, &keys).ok().asked(warning).says(warning);
        assert_has(&doctor(&chat), "This conversation's spec \"s\" is not in");

        let base = read(&chat).value["resolved"]["specsBase"].clone();
        let base = std::path::Path::new(base.as_str().unwrap());
        fs::create_dir_all(base).unwrap();
        fs::rename(chat.root.join("specs/s"), base.join("s")).unwrap();
        let status = chat.step("status", json!({})).ok();
        assert_eq!(status.value["phase"], "WRITE_CODE");
        assert_has(&doctor(&chat), "OK Settings");
    }
}

#[test]
fn the_question_on_a_file_edited_by_hand_has_the_same_warnings() {
    let chat = project().writing();
    let keys = json!({ "specsDir": "plans", "requireSpecForChanges": false });
    chat.put(FILE, keys.to_string());
    chat.call_rejecting("odoo_config", json!({ "mode": "read" }))
        .asked("The spec s is in progress")
        .asked("without a spec that you approved");
    assert_eq!(
        chat.step("status", json!({})).ok().value["phase"],
        "WRITE_CODE"
    );
}

#[test]
fn the_doctor_is_not_ready_while_the_file_does_not_parse() {
    let chat = project();
    chat.put(FILE, "{\n  \"maxCheckpoints\": 9,\n}");
    let answer = doctor(&chat);
    assert!(
        answer.starts_with("NOT READY: Settings, Credentials."),
        "{answer}"
    );
    assert_has(&answer, "Correct it at line 3");
    chat.call("odoo_setup", json!({ "mode": "doctor" }))
        .says("PROBLEM Settings: .sdd/config.json is not a JSON object");

    chat.put(FILE, r#"{"requireSpecForChanges": false}"#);
    assert_has(&doctor(&chat), "changes that you have not accepted");
}

#[test]
fn the_doctor_tells_the_person_what_they_can_do_themselves() {
    let target = "ODOO_URL=http://127.0.0.1:0\nODOO_DB=shop\nODOO_USERNAME=admin\n";
    let whole = format!("{target}ODOO_PASSWORD=a-long-secret\n");
    for (env_file, words) in [
        (None, "Tell the agent Odoo's address"),
        (
            Some(target.to_owned()),
            "fill in ODOO_PASSWORD or ODOO_API_KEY",
        ),
        (
            Some(whole.replace("ODOO_DB=shop", "")),
            "with values for ODOO_URL",
        ),
        (
            Some(whole.replace("http://", "")),
            "set ODOO_URL to an address",
        ),
        (
            Some(format!("{whole}ODOO_SDD_ENVIRONMENT=live")),
            "to dev, staging or",
        ),
        (Some(whole.clone()), "Tell the agent to connect to Odoo"),
    ] {
        let chat = project();
        if let Some(text) = env_file {
            chat.put(".sdd/.env", text);
        }
        let answer = doctor(&chat);
        assert_has(&answer, words);
        for models_words in ["the person", "odoo_setup", "mode=", "a-long-secret"] {
            assert!(!answer.contains(models_words), "{answer}");
        }
        let page = chat
            .plugin
            .diagnose(&chat.caller, "en", &WholeHost::default());
        assert_has(&page.unwrap().to_string(), words);
    }
}

#[test]
fn the_question_begins_with_what_is_given_up_in_the_hosts_language() {
    let mut chat = project();
    let keys = json!({ "maxReviewRounds": 2, "executeAllowlist": ["res.partner"] });
    let call = merged(json!({ "mode": "set" }), keys);
    let asked = chat.call_rejecting("odoo_config", call.clone()).asked;
    let first_line = asked[0].lines().next().unwrap();
    assert_has(
        first_line,
        "may create, change and delete records of res.partner.",
    );
    assert_has(&asked[0], "maxReviewRounds: from 3 to 2");

    chat.language = Some("es");
    chat.call("odoo_config", call)
        .asked("eliminar registros de res.partner.")
        .says("Saved.");
    let report = chat.command("odoo-sdd-doctor");
    assert!(
        report.starts_with("NO ESTÁ LISTO: Credenciales."),
        "{report}"
    );
    let remarks = remarks(&chat, &json!({ "maxCheckpoints": 0 }), "zh");
    assert_has(remarks[0]["text"].as_str().unwrap(), "之间的整数");
}

#[test]
fn a_try_at_the_release_never_stops_again() {
    let chat = project();
    let stop = |input: &str| type_command(&chat, "odoo-sdd-stop", input);
    for input in [
        "release all",
        "resume",
        "Resume the work!",
        "--release",
        "继续",
    ] {
        assert_eq!(stop(input), Err("Nothing is stopped here.".to_owned()));
        assert!(!chat.has(".sdd/stop.md"));
        stop("wrong database").unwrap();
        assert!(stop(input).unwrap().starts_with("Released."), "{input}");
        assert!(!chat.has(".sdd/stop.md"));
    }

    assert!(
        stop("resume button deletes data")
            .unwrap()
            .starts_with("Stopped.")
    );
    let note = chat.get(".sdd/stop.md");
    for input in ["relase", "let it run", ""] {
        assert_has(&stop(input).unwrap(), "stopped already");
        assert_eq!(chat.get(".sdd/stop.md"), note);
    }
    let status = type_command(&chat, "odoo-sdd", " release").unwrap();
    assert_has(&status, "nothing was changed");
    assert_has(&status, "STOPPED.");
}
