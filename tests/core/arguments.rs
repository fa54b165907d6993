//! Arbitrary arguments, drawn from each tool's own schema, for every tool and for the guard.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use odoo_sdd::{Cancel, Decision, Host, Plugin};
use serde_json::{Value, json};

use crate::support::{Chat, MODEL};

const INTEGERS: [i64; 9] = [
    0,
    1,
    2,
    19,
    -1,
    1 << 31,
    u32::MAX as i64,
    i64::MAX,
    i64::MIN,
];

const HOST_TOOLS: [&str; 7] = [
    "write",
    "edit",
    "str_replace_editor",
    "read",
    "grep",
    "bash",
    "run_code",
];

/// Draws arguments from a schema. The same seed gives the same arguments.
struct Draw {
    random: Rng,
    texts: Vec<String>,
    /// The only address that a call can be given.
    url: String,
}

impl Draw {
    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }

    fn object(&mut self, properties: &Value, depth: u8) -> Value {
        let mut object = serde_json::Map::new();
        let all = properties.as_object().unwrap();
        for (name, schema) in all {
            let is_common = matches!(name.as_str(), "spec_id" | "module_dir");
            if schema["required"] != true && !is_common && self.random.usize(..all.len() + 2) >= 4 {
                continue;
            }
            let value = match name.as_str() {
                "url" => self.url.clone().into(),
                "spec_id" if self.random.u8(..4) > 0 => "s".into(),
                "module_dir" if self.random.bool() => "addons/shop".into(),
                "module_dir" if self.random.bool() => {
                    self.pick(&["link", "../outside", "addons/outside"]).into()
                }
                _ => self.value(schema, depth + 1),
            };
            object.insert(name.clone(), value);
        }
        object.into()
    }

    fn value(&mut self, schema: &Value, depth: u8) -> Value {
        let kind = self.kind(schema, depth);
        match (kind, schema["enum"].as_array()) {
            ("string", Some(words)) => self.pick(words),
            ("string", None) => {
                let index = self.random.usize(..self.texts.len());
                self.texts[index].clone().into()
            }
            ("integer" | "number", _) => self.pick(&INTEGERS).into(),
            ("boolean", _) => self.random.bool().into(),
            ("array", _) => (0..self.random.usize(..4))
                .map(|_| self.value(&schema["items"], depth + 1))
                .collect(),
            ("object", _) if schema["properties"].is_object() => {
                self.object(&schema["properties"], depth)
            }
            ("object", _) => self.object(
                &json!({ "name": {}, "id": {}, "": {}, "$ref": {}, "lang": {} }),
                depth,
            ),
            _ => Value::Null,
        }
    }

    /// The type that the schema declares, and now and then any other.
    fn kind<'a>(&mut self, schema: &'a Value, depth: u8) -> &'a str {
        if let Some(declared) = schema["type"].as_str()
            && declared != "json"
            && self.random.u8(..40) > 0
        {
            return declared;
        }
        let kinds = ["string", "integer", "boolean", "null", "array", "object"];
        // A deep value holds no array or object, so that the drawing ends.
        let choices = if depth > 4 { 4 } else { 6 };
        self.pick(&kinds[..choices])
    }
}

/// Approves all but a move of the specs folder, which would rightly let the plugin write elsewhere.
struct Agreeable(Cancel);

impl Host for Agreeable {
    fn approve(&self, question: &str) -> Decision {
        let moves = ["specsDir", "specsRoot", "specsMode"]
            .iter()
            .any(|key| question.contains(key));
        if moves {
            Decision::Rejected
        } else {
            Decision::Approved
        }
    }

    fn cancel(&self) -> &Cancel {
        &self.0
    }
}

/// Each file and folder under `dir`, with its content, outside the `own` folders.
fn files_outside(dir: &Path, own: &[PathBuf]) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(dir).unwrap() {
        let path = entry.unwrap().path();
        if own.contains(&path) {
            continue;
        }
        found.insert(path.clone(), fs::read(&path).unwrap_or_default());
        if path.is_dir() {
            found.extend(files_outside(&path, own));
        }
    }
    found
}

/// A project in a phase that depends on the seed, and the texts to draw arguments from.
fn scene(seed: u64, url: &str) -> (Chat, Vec<String>) {
    let chat = match seed % 4 {
        0 => Chat::new(),
        1 => Chat::new().writing(),
        2 => Chat::new().verifying(),
        _ => {
            let chat = Chat::new().drafted("functional");
            chat.step("waive", json!({ "detail": "To configure" })).ok();
            chat
        }
    };
    chat.put("../outside/__manifest__.py", "{'name': 'Outside'}");
    chat.put("../outside/rows.csv", "Name\nAda\n");
    chat.put(
        ".sdd/.env",
        format!(
            "ODOO_URL={url}\nODOO_DB=d\nODOO_USERNAME=u\n\
            ODOO_PASSWORD=a-long-secret\nODOO_SDD_ENVIRONMENT=dev\n"
        ),
    );
    chat.call("odoo_setup", json!({ "mode": "authorize" }))
        .says("granted");
    let outside = chat.environment.home.join("outside");
    #[cfg(unix)]
    for link in ["link", "addons/outside"] {
        std::os::unix::fs::symlink(&outside, chat.root.join(link)).unwrap();
    }
    let words = "s|AC1|shop|addons|addons/shop|res.partner|create|write|search_read|es|19.0|\
        1.0.0|spec.md|.|.sdd|../outside|../outside/rows.csv|../new|link|link/new|~/outside|\
        addons/../../outside|..\\outside|| |\0|a\nb|订单|İß😀|%s{{x}}|'\"`$(|CON|-rf|*";
    let texts = words.split('|').map(str::to_owned).chain([
        MODEL.to_owned(),
        outside.display().to_string(),
        "é".repeat(3000),
    ]);
    (chat, texts.collect())
}

/// Asks the guard, and asserts that the guard itself did not fail.
fn checked_denial(chat: &Chat, seed: u64, name: &str, arguments: &Value) -> Option<String> {
    let denial = chat.denial(name, arguments.clone());
    let has_failed = denial
        .as_ref()
        .is_some_and(|why| why.contains("guard failed"));
    assert!(!has_failed, "seed {seed}: {name} {arguments}: {denial:?}");
    denial
}

/// The parameters of the host's own tools, as one schema.
fn host_parameters() -> Value {
    let text = json!({ "type": "string" });
    json!({
        "file_path": text,
        "path": text,
        "command": text,
        "content": text,
        "old_string": text,
        "new_string": text,
        "code": text,
        "workdir": text,
        "include": text,
    })
}

#[test]
fn no_arguments_make_a_tool_or_the_guard_panic_or_write_outside_its_folders() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", server.local_addr().unwrap());
    std::thread::spawn(move || server.incoming().for_each(drop));
    let catalog = Plugin::catalog();
    let host_parameters = host_parameters();
    let seeds = std::env::var("ARGUMENT_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let mut ran = BTreeMap::<&str, usize>::new();
    for seed in 0..seeds {
        let (chat, texts) = scene(seed, &url);
        let home = &chat.environment.home;
        let own =
            ["project", ".config", ".local", "Library", "AppData"].map(|name| home.join(name));
        let mut draw = Draw {
            random: Rng::with_seed(seed),
            texts,
            url: url.clone(),
        };
        let before = files_outside(home, &own);
        for _ in 0..120 {
            let host_tool = draw.pick(&HOST_TOOLS);
            let host_arguments = draw.object(&host_parameters, 0);
            checked_denial(&chat, seed, host_tool, &host_arguments);

            let tool = &catalog["tools"][draw.random.usize(..17)];
            let name = tool["name"].as_str().unwrap();
            let arguments = draw.object(&tool["parameters"], 0);
            if checked_denial(&chat, seed, name, &arguments).is_some() {
                continue;
            }
            let person = Agreeable(Cancel::default());
            match chat
                .plugin
                .call(&chat.caller, "call", name, &arguments, &person)
            {
                Ok(result) => {
                    if !Plugin::text(name, &result).is_empty() {
                        *ran.entry(name).or_default() += 1;
                    }
                }
                Err(error) => assert!(
                    error.starts_with("Wrong arguments"),
                    "seed {seed}: {name} {arguments}: {error}"
                ),
            }
            let after = files_outside(home, &own);
            assert!(
                after == before,
                "seed {seed}: {name} {arguments} left {:?}",
                after.keys()
            );
        }
    }
    assert_eq!(
        ran.values().filter(|calls| **calls >= 10).count(),
        17,
        "{ran:?}"
    );
}

#[cfg(unix)]
#[test]
fn a_linked_module_is_written_to_only_if_it_lies_in_the_project() {
    let chat = Chat::new().writing();
    chat.put("../outside/__manifest__.py", "{'name': 'Outside'}");
    chat.put("vendor/inner/__manifest__.py", "{'name': 'Inner'}");
    for (link, target) in [
        ("link", "../outside"),
        ("addons/outside", "../../outside"),
        ("alias", "vendor/inner"),
    ] {
        std::os::unix::fs::symlink(target, chat.root.join(link)).unwrap();
    }
    let writers = [
        ("odoo_docs", "scaffold"),
        ("odoo_docs", "build"),
        ("odoo_tests", "scaffold"),
        ("odoo_i18n", "export"),
    ];
    for (tool, operation) in writers {
        for dir in ["link", "addons/outside", "../outside"] {
            chat.call(tool, json!({ "operation": operation, "module_dir": dir }))
                .refused("is outside the project");
        }
    }
    assert_eq!(
        fs::read_dir(chat.root.join("../outside")).unwrap().count(),
        1
    );

    chat.call(
        "odoo_docs",
        json!({ "operation": "scaffold", "module_dir": "alias" }),
    )
    .ok();
    assert!(chat.has("vendor/inner/readme/USAGE.md"));
}
