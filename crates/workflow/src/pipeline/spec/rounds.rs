//! A spec's review rounds, as `evidence.json` keeps them.

use std::collections::BTreeSet;

use sdd_base::digest::Digest;
use sdd_base::text;
use serde::{Deserialize, Serialize};

/// How much the reviewer is asked to read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    Light,
    Standard,
    Heavy,
}

/// From the worst to the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    High,
    Medium,
    Low,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Risk {
    #[serde(default)]
    pub id: String,
    pub severity: Severity,
    #[serde(default)]
    pub file: String,
    pub line: Option<i64>,
    pub text: String,
}

/// A check that passes without testing its criterion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeakCheck {
    pub criterion: String,
    pub why: String,
}

/// What one reviewer reported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub summary: String,
    pub risks: Vec<Risk>,
    pub weak_checks: Vec<WeakCheck>,
    /// The criteria whose checks the reviewer said nothing about.
    pub unjudged: Vec<String>,
    pub unknowns: Vec<String>,
}

/// Stands for all that a review judges. Running the same checks again leaves it as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    /// Of the code, the documents and the batches.
    pub work: Digest,
    pub checks: Digest,
}

/// What follows from a round. The plugin decides it from the findings; the reviewer does not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Accept,
    /// The author must meet the objections, and ask for another round.
    Again,
    /// Only the person can accept the work now.
    Person,
}

/// Why a round is left to the person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Referral {
    /// An earlier round was left to them, and they have not accepted the work.
    StillOpen {
        round: usize,
    },
    FindingsReturned {
        ids: Vec<String>,
    },
    LimitReached {
        rounds: usize,
    },
    /// The work is again as this round sent it back.
    WorkReturned {
        round: usize,
    },
    Disputed {
        reply: String,
    },
}

/// One review of the work. Rounds are only added, so an objection stays on record until a later
/// round or the person accepts the work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Round {
    /// From 1.
    pub round: usize,
    pub at: String,
    pub subject: Subject,
    pub depth: Depth,
    pub outcome: Outcome,
    pub reason: String,
    /// The same as `reason`, for a round that is left to the person. An earlier release stored none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub referral: Option<Referral>,
    /// Whether the person took the change as it was, when the round came to them.
    pub accepted_by_person: bool,
    #[serde(flatten)]
    pub findings: Findings,
}

/// Something that sends the work back.
pub struct Objection<'a> {
    /// The id of the risk or of the criterion, which is the same in every round.
    pub id: &'a str,
    pub line: String,
}

impl Risk {
    pub fn is_objection(&self) -> bool {
        self.severity != Severity::Low
    }

    pub fn headline(&self) -> String {
        let place = match self.line {
            _ if self.file.is_empty() => String::new(),
            Some(line) if line > 0 => format!(" at {}:{line}", self.file),
            _ => format!(" at {}", self.file),
        };
        let severity = text::word(self.severity);
        format!("{} ({severity}){place}: {}", self.id, self.text)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.id == other.id || (self.file == other.file && self.text == other.text)
    }
}

impl Findings {
    pub fn objections(&self) -> impl Iterator<Item = Objection<'_>> {
        let risks = self.risks.iter().filter(|risk| risk.is_objection());
        let to_work = risks.map(|risk| Objection {
            id: &risk.id,
            line: risk.headline(),
        });
        let to_checks = self.weak_checks.iter().map(|weak| Objection {
            id: &weak.criterion,
            line: format!(
                "The check of {} does not test it: {}",
                weak.criterion, weak.why
            ),
        });
        to_work.chain(to_checks)
    }

    pub fn objection_lines(&self) -> Vec<String> {
        self.objections().map(|objection| objection.line).collect()
    }

    /// Gives each risk the id that it had in an earlier round, or the next free one.
    pub fn name_risks(&mut self, earlier: &[Round]) {
        let known: Vec<_> = earlier
            .iter()
            .flat_map(|round| &round.findings.risks)
            .collect();
        let known_ids: BTreeSet<_> = known.iter().map(|risk| &risk.id).collect();
        let mut used = known_ids.len();
        for risk in &mut self.risks {
            if let Some(old) = known.iter().find(|old| old.is_same(risk)) {
                risk.id = old.id.clone();
            } else {
                used += 1;
                risk.id = format!("R{used}");
            }
        }
    }
}

impl Round {
    /// Whether its findings hold for `subject`. A new check meets no objection to the work itself.
    pub fn applies_to(&self, subject: Subject) -> bool {
        let objects_to_work = self.findings.risks.iter().any(Risk::is_objection);
        self.subject == subject || (self.subject.work == subject.work && objects_to_work)
    }

    pub fn is_accepted(&self) -> bool {
        self.outcome == Outcome::Accept || self.accepted_by_person
    }

    pub fn headline(&self) -> String {
        let ending = match self.outcome {
            _ if self.accepted_by_person => "accepted by the person",
            Outcome::Accept => "accepted",
            Outcome::Again => "sent back",
            Outcome::Person => "left to the person",
        };
        format!(
            "Round {} ({}): {ending}, since {}",
            self.round,
            text::word(self.depth),
            self.reason
        )
    }
}
