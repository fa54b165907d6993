//! A project on disk, a conversation in it, and assertions on what the tools reply.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use odoo_sdd::{Caller, Cancel, Decision, Environment, Finished, Host, Plugin};
use serde_json::{Value, json};

pub const SPEC: &str = "\
    ## Context\n\
    Big orders need a second look.\n\n\
    ## Acceptance Criteria\n\
    - [ ] AC1: A big order waits\n\
    - [ ] AC2: A manager releases it\n\n\
    ## Constraints\n\
    - Small orders are unchanged\n\n\
    ## Target Odoo Version\n\
    19.0\n";

pub const DESIGN: &str = "\
    ## Models\n\
    sale.order\n\
    ## Views\n\
    form + list\n\
    ## Security\n\
    The manager group; ir.model.access for read, write and create; no record rules.\n\
    ## Manifest\n\
    sale\n\
    ## Documentation\n\
    English, USAGE.md, how-to.\n";

pub const PLAN: &str = "\
    | AC | Scenario | Layer | Status |\n\
    |---|---|---|---|\n\
    | AC1 | confirm a big order | rpc | pending |\n\
    | AC2 | release it | ui | pending |\n";

pub const MODEL: &str = "addons/shop/models.py";

/// A conversation in a project that has one module.
///
/// The project and the person's home lie in a temporary folder, which lives as long as any clone
/// does. Clones share the plugin, as the conversations of one host do.
#[derive(Clone)]
pub struct Chat {
    pub root: PathBuf,
    pub plugin: Arc<Plugin>,
    pub caller: Caller,
    pub environment: Environment,
    /// The host's language.
    pub language: Option<&'static str>,
    pub _home: Arc<tempfile::TempDir>,
}

/// A scripted person, who remembers each question.
struct Person<'a> {
    answer: &'a dyn Fn() -> Decision,
    asked: RefCell<Vec<String>>,
    language: Option<&'static str>,
    cancel: Cancel,
}

impl Host for Person<'_> {
    fn approve(&self, reason: &str) -> Decision {
        self.asked.borrow_mut().push(reason.to_owned());
        (self.answer)()
    }

    fn language(&self) -> Option<String> {
        self.language.map(str::to_owned)
    }

    fn cancel(&self) -> &Cancel {
        &self.cancel
    }
}

/// A tool's result, its text, and the questions that the person was asked during the call.
///
/// Each assertion returns the reply, so that several can be chained.
#[derive(Debug)]
pub struct Reply {
    pub value: Value,
    pub text: String,
    pub asked: Vec<String>,
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.value["ok"], true, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text.contains(words), "expected {words:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn refused(self, words: &str) -> Self {
        assert_eq!(self.value["ok"], false, "{self:#?}");
        self.says(words)
    }

    #[track_caller]
    pub fn asked(self, words: &str) -> Self {
        assert!(
            matches!(self.asked.as_slice(), [only] if only.contains(words)),
            "expected one question with {words:?} in {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn unasked(self) -> Self {
        assert!(self.asked.is_empty(), "{self:#?}");
        self
    }
}

impl Chat {
    pub fn empty() -> Self {
        let home = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(home.path()).unwrap();
        let root = base.join("project");
        fs::create_dir(&root).unwrap();
        let environment = Environment {
            cwd: base.clone(),
            home: base,
            config_home: None,
            state_home: None,
            env_file: None,
            max_iterations: None,
            max_failures: None,
        };
        let caller = Caller {
            conversation: Some("one".into()),
            cwd: Some(root.clone()),
            ..Caller::default()
        };
        let chat = Self {
            language: None,
            root,
            plugin: Arc::new(Plugin::new(environment.clone())),
            caller,
            environment,
            _home: Arc::new(home),
        };
        chat.configure(json!({}));
        chat
    }

    pub fn new() -> Self {
        let chat = Self::empty();
        chat.put("addons/shop/__manifest__.py", "{'name': 'Shop'}");
        chat.put(MODEL, "limit = 1\n");
        chat
    }

    /// The host's settings. The two reports are off unless `settings` asks for them.
    pub fn configure(&self, settings: Value) {
        let all = merged(
            json!({ "securityReviewRequired": false, "documentationPolicy": "optional" }),
            settings,
        );
        assert_eq!(self.plugin.configure(&all), [""; 0]);
    }

    pub fn other(&self, conversation: &str) -> Self {
        Self {
            caller: Caller {
                conversation: Some(conversation.into()),
                ..self.caller.clone()
            },
            ..self.clone()
        }
    }

    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn get(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.get(path);
        assert!(text.contains(old), "{old:?} is not in {text}");
        self.put(path, text.replace(old, new));
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(path)).unwrap()
    }

    /// The phase on disk.
    pub fn phase(&self) -> Value {
        self.json("specs/s/state.json")["phase"].clone()
    }

    pub fn denial(&self, tool: &str, arguments: Value) -> Option<String> {
        self.plugin.guard(&self.caller, "call", tool, &arguments)
    }

    pub fn may_edit(&self, path: &str) -> bool {
        self.denial("write", json!({ "file_path": path, "content": "x" }))
            .is_none()
    }

    pub fn finish(&self, tool: &str, arguments: Value) {
        self.plugin.observe(
            &self.caller,
            Finished {
                tool: tool.into(),
                call_id: "call".into(),
                arguments,
                error: None,
            },
        );
    }

    pub fn call_answering(
        &self,
        tool: &str,
        arguments: Value,
        answer: &dyn Fn() -> Decision,
    ) -> Reply {
        let person = Person {
            language: self.language,
            answer,
            asked: RefCell::default(),
            cancel: Cancel::default(),
        };
        let value = self
            .plugin
            .call(&self.caller, "call", tool, &arguments, &person)
            .unwrap();
        Reply {
            text: Plugin::text(tool, &value),
            value,
            asked: person.asked.take(),
        }
    }

    /// A call in which the person approves whatever is asked.
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.call_answering(tool, arguments, &|| Decision::Approved)
    }

    /// A call in which the person rejects whatever is asked.
    pub fn call_rejecting(&self, tool: &str, arguments: Value) -> Reply {
        self.call_answering(tool, arguments, &|| Decision::Rejected)
    }

    /// The agent writes a file with the host's tool. [`Chat::put`] is the person, or a script.
    #[track_caller]
    pub fn edit(&self, path: &str, content: &str) {
        let arguments = json!({ "file_path": path, "content": content });
        assert_eq!(self.denial("write", arguments.clone()), None);
        self.put(path, content);
        self.finish("write", arguments);
    }

    /// Runs a command in the project, past the guard. Git gets no settings of this machine.
    #[track_caller]
    pub fn shell(&self, command: &str) {
        let output = Command::new("bash")
            .args(["-c", command])
            .current_dir(&self.root)
            .envs([
                ("GIT_CONFIG_GLOBAL", "/dev/null"),
                ("GIT_CONFIG_NOSYSTEM", "1"),
            ])
            .envs(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"].map(|name| (name, "Test")))
            .env("EMAIL", "test@example.invalid")
            .output()
            .unwrap();
        assert!(output.status.success(), "{command}: {output:#?}");
    }

    /// The answer to a command that the person types.
    pub fn command(&self, name: &str) -> String {
        let person = Person {
            language: self.language,
            answer: &|| Decision::Approved,
            asked: RefCell::default(),
            cancel: Cancel::default(),
        };
        self.plugin
            .command(&self.caller, name, "", &person)
            .unwrap()
    }

    pub fn step_answering(
        &self,
        operation: &str,
        more: Value,
        answer: &dyn Fn() -> Decision,
    ) -> Reply {
        self.call_answering(
            "sdd_phase",
            merged(json!({ "operation": operation, "spec_id": "s" }), more),
            answer,
        )
    }

    pub fn step(&self, operation: &str, more: Value) -> Reply {
        self.step_answering(operation, more, &|| Decision::Approved)
    }

    pub fn advance(&self, phase: &str) -> Reply {
        self.step("advance", json!({ "next_phase": phase }))
    }

    pub fn checkpoint(&self, operation: &str, more: Value) -> Reply {
        self.call(
            "sdd_checkpoint",
            merged(json!({ "operation": operation }), more),
        )
    }

    /// Spec `s` in READ_SPEC, with its documents written and loaded.
    pub fn drafted(self, mode: &str) -> Self {
        self.step("init", json!({})).ok();
        self.step("clarify", json!({ "mode": mode, "licensed": "community" }))
            .ok();
        self.advance("READ_SPEC").ok().unasked();
        for (name, text) in [
            ("spec.md", SPEC),
            ("architecture.md", DESIGN),
            ("test-plan.md", PLAN),
        ] {
            self.put(&format!("specs/s/{name}"), text);
        }
        self.step("mark_spec_loaded", json!({})).ok();
        self
    }

    pub fn writing(self) -> Self {
        let chat = self.drafted("create");
        chat.advance("ARCHITECTURE").ok();
        chat.advance("WRITE_CODE").ok();
        chat
    }

    /// In VERIFY, with changed code and both rows typed as passed.
    pub fn verifying(self) -> Self {
        let chat = self.writing();
        chat.put(MODEL, "limit = 2\n");
        chat.advance("VERIFY").ok();
        chat.replace("specs/s/test-plan.md", "pending", "pass");
        chat
    }
}

/// The object `base`, with the keys of `more` added or replaced.
pub fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    base
}
