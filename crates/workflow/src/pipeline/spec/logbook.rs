//! `kb.json`: what was decided, by whom, and what went wrong. It only grows.

use sdd_base::{clock, text};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::pipeline::phase::Phase;

const MAX_SUMMARY: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Decision,
    Blocker,
    Learning,
    Verdict,
    Diagnosis,
    Discarded,
}

/// Who gave an answer that the host brought.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Decider {
    Person,
    Proxy,
}

/// One entry of the logbook.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub id: u64,
    pub kind: Kind,
    pub phase: Phase,
    pub summary: String,
    #[serde(default)]
    pub created_at: String,
    /// `person` where the host brought a person's approval, `proxy` for their stand-in's answer.
    /// No argument can set it. It is a string, because a file from elsewhere may have any word.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<String>,
    /// The agent wrote it down for later, where other decisions record a step of the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_note: bool,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// A spec's history, oldest first. No entry is ever changed or removed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Logbook(Vec<Node>);

impl Logbook {
    pub fn nodes(&self) -> &[Node] {
        &self.0
    }

    /// Records a step of the run.
    pub fn add(&mut self, kind: Kind, phase: Phase, summary: &str) {
        let node = self.next_node(kind, phase, summary);
        self.0.push(node);
    }

    /// Records what the agent wants to keep for later.
    pub fn add_note(&mut self, kind: Kind, phase: Phase, summary: &str) {
        let mut node = self.next_node(kind, phase, summary);
        node.is_note = true;
        self.0.push(node);
    }

    pub(super) fn add_decision_by(&mut self, decider: Decider, phase: Phase, summary: &str) {
        let mut node = self.next_node(Kind::Decision, phase, summary);
        node.decided_by = Some(text::word(decider));
        self.0.push(node);
    }

    /// For an entry that was made earlier, and kept elsewhere.
    pub(super) fn add_unless_present(&mut self, mut entry: Node) {
        let is_same =
            |node: &Node| node.created_at == entry.created_at && node.summary == entry.summary;
        if !self.0.iter().any(is_same) {
            entry.id = self.next_id();
            self.0.push(entry);
        }
    }

    fn next_id(&self) -> u64 {
        let highest_id = self.0.iter().map(|node| node.id).max().unwrap_or(0);
        highest_id.saturating_add(1)
    }

    fn next_node(&self, kind: Kind, phase: Phase, summary: &str) -> Node {
        Node {
            id: self.next_id(),
            kind,
            phase,
            summary: text::clip(summary, MAX_SUMMARY),
            created_at: clock::now(),
            decided_by: None,
            is_note: false,
            rest: Map::new(),
        }
    }

    /// The last `limit` nodes that `wanted` accepts, oldest first.
    pub fn last(&self, limit: usize, wanted: impl Fn(Kind) -> bool) -> Vec<&Node> {
        let newest_first = self.0.iter().rev().filter(|node| wanted(node.kind));
        let mut nodes: Vec<_> = newest_first.take(limit).collect();
        nodes.reverse();
        nodes
    }
}

impl Node {
    /// The entry on one line, with at most `limit` characters of its summary.
    pub fn line(&self, limit: usize) -> String {
        let by = match &self.decided_by {
            Some(who) => format!(" by the {who}"),
            None => String::new(),
        };
        let summary = text::clip(&text::one_line(&self.summary), limit);
        format!("#{} {}{by}: {summary}", self.id, text::word(self.kind))
    }
}
