//! `kb.json`: what was decided, by whom, and what went wrong. It only grows.

use sdd_base::{clock, text};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Phase;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub id: u64,
    pub kind: Kind,
    pub phase: Phase,
    pub summary: String,
    #[serde(default)]
    pub created_at: String,
    /// `person` where the host brought a person's approval, `proxy` for their stand-in's answer. No argument can set it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<String>,
    /// The agent wrote it down for later, where other decisions record a step of the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_note: bool,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Logbook(Vec<Node>);

impl Logbook {
    pub fn nodes(&self) -> &[Node] {
        &self.0
    }

    pub fn add(&mut self, kind: Kind, phase: Phase, summary: &str, by_person: bool) {
        self.0.push(Node {
            id: self
                .0
                .iter()
                .map(|node| node.id)
                .max()
                .unwrap_or(0)
                .saturating_add(1),
            kind,
            phase,
            summary: text::clip(summary, MAX_SUMMARY),
            created_at: clock::now(),
            decided_by: by_person.then(|| "person".to_owned()),
            is_note: false,
            rest: Map::new(),
        });
    }

    pub fn add_note(&mut self, kind: Kind, phase: Phase, summary: &str) {
        self.add(kind, phase, summary, false);
        self.0
            .last_mut()
            .into_iter()
            .for_each(|node| node.is_note = true);
    }

    pub fn add_by_proxy(&mut self, kind: Kind, phase: Phase, summary: &str) {
        self.add(kind, phase, summary, false);
        self.0
            .last_mut()
            .into_iter()
            .for_each(|node| node.decided_by = Some("proxy".to_owned()));
    }

    /// The last `limit` nodes that `wanted` accepts, oldest first.
    pub fn last(&self, limit: usize, wanted: impl Fn(Kind) -> bool) -> Vec<&Node> {
        let mut nodes: Vec<_> = self
            .0
            .iter()
            .rev()
            .filter(|node| wanted(node.kind))
            .take(limit)
            .collect();
        nodes.reverse();
        nodes
    }
}

impl Node {
    pub fn line(&self, limit: usize) -> String {
        let by = self
            .decided_by
            .as_ref()
            .map(|who| format!(" by the {who}"))
            .unwrap_or_default();
        format!(
            "#{} {}{by}: {}",
            self.id,
            text::word(self.kind),
            text::clip(&text::one_line(&self.summary), limit)
        )
    }
}
