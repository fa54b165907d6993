//! A host that has subagents, and a person who never says yes.

use std::cell::RefCell;
use std::time::Duration;

use odoo_sdd::{Brief, Cancel, Decision, Host, Plugin, Requests};
use serde_json::{Value, json};

use crate::support::{Chat, Reply, merged};

/// It remembers what it was asked. The person rejects a question, or lets its time run out.
#[derive(Default)]
pub struct Judges {
    /// What each subagent answers. Without it, the host cannot start one.
    answer: Option<Value>,
    /// The prompt of each subagent.
    pub prompts: RefCell<Vec<String>>,
    /// How long each question that had a time limit was to wait.
    pub waits: RefCell<Vec<Duration>>,
    asked: RefCell<Vec<String>>,
    cancel: Cancel,
}

impl Judges {
    pub fn answering(answer: Value) -> Self {
        Self {
            answer: Some(answer),
            ..Self::default()
        }
    }

    /// Calls `sdd_phase` on spec `s`, with this host.
    pub fn step(&self, chat: &Chat, operation: &str, more: Value) -> Reply {
        let arguments = merged(json!({ "operation": operation, "spec_id": "s" }), more);
        let value = chat
            .plugin
            .call(&chat.caller, "call", "sdd_phase", &arguments, self)
            .unwrap();
        Reply {
            text: Plugin::text("sdd_phase", &value),
            value,
            asked: self.asked.take(),
        }
    }
}

impl Host for Judges {
    fn approve(&self, question: &str) -> Decision {
        self.asked.borrow_mut().push(question.to_owned());
        Decision::Rejected
    }

    fn approve_within(&self, question: &str, patience: Duration) -> Decision {
        self.asked.borrow_mut().push(question.to_owned());
        self.waits.borrow_mut().push(patience);
        Decision::Unanswered
    }

    fn delegate(&self, brief: &Brief) -> Result<Value, String> {
        self.prompts.borrow_mut().push(brief.prompt.clone());
        self.answer.clone().ok_or_else(|| "it has none".to_owned())
    }

    fn requests(&self) -> Result<Requests, String> {
        Ok(Requests {
            typed: vec!["Hold big orders back.".to_owned()],
            interview: Vec::new(),
        })
    }

    fn cancel(&self) -> &Cancel {
        &self.cancel
    }
}

/// An autonomous run, whose spec is ready for its first gate.
pub fn autonomous_run() -> Chat {
    let chat = Chat::new().drafted("create");
    let arguments = json!({ "mode": "autonomy", "decision": "autonomous" });
    chat.call("odoo_setup", arguments).asked("autonomous");
    chat
}
