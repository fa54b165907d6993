//! A spec's review rounds, and what follows from each. The reviewer reports; these pure functions decide.

use std::collections::BTreeSet;

use sdd_base::digest::Digest;
use sdd_base::text;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    Light,
    Standard,
    Heavy,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Accept,
    Again,
    Person,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Round {
    pub round: usize,
    pub at: String,
    pub subject: Subject,
    pub depth: Depth,
    pub outcome: Outcome,
    pub reason: String,
    /// Whether the person took the change as it was, when the round came to them.
    pub accepted_by_person: bool,
    #[serde(flatten)]
    pub findings: Findings,
}

impl Risk {
    pub fn headline(&self) -> String {
        let line = self
            .line
            .filter(|line| *line > 0)
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        let place = if self.file.is_empty() {
            String::new()
        } else {
            format!(" at {}{line}", self.file)
        };
        format!(
            "{} ({}){place}: {}",
            self.id,
            text::word(self.severity),
            self.text
        )
    }
}

impl Findings {
    /// What sends the work back: each thing's id, and a line about it.
    fn blocking(&self) -> impl Iterator<Item = (&str, String)> {
        let risks = self
            .risks
            .iter()
            .filter(|risk| risk.severity != Severity::Low);
        let checks = self.weak_checks.iter().map(|WeakCheck { criterion, why }| {
            (
                criterion.as_str(),
                format!("The check of {criterion} does not test it: {why}"),
            )
        });
        risks
            .map(|risk| (risk.id.as_str(), risk.headline()))
            .chain(checks)
    }

    pub fn objections(&self) -> Vec<String> {
        self.blocking().map(|(_, line)| line).collect()
    }

    /// Gives each risk the id that it had in an earlier round, or the next free one.
    pub fn name_risks(&mut self, earlier: &[Round]) {
        let known: Vec<_> = earlier
            .iter()
            .flat_map(|round| &round.findings.risks)
            .collect();
        let mut used = known
            .iter()
            .map(|risk| &risk.id)
            .collect::<BTreeSet<_>>()
            .len();
        for risk in &mut self.risks {
            let old = known.iter().find(|old| {
                old.id == risk.id || (&old.file, &old.text) == (&risk.file, &risk.text)
            });
            used += usize::from(old.is_none());
            risk.id = old.map_or_else(|| format!("R{used}"), |old| old.id.clone());
        }
    }
}

impl Round {
    /// Whether its findings stand for `subject`. Another check meets no objection to the work itself.
    pub fn speaks_of(&self, subject: Subject) -> bool {
        let objects_to_work = self
            .findings
            .risks
            .iter()
            .any(|risk| risk.severity != Severity::Low);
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

/// The rounds since the work was last accepted.
pub fn unsettled(rounds: &[Round]) -> &[Round] {
    &rounds[rounds
        .iter()
        .rposition(Round::is_accepted)
        .map_or(0, |last| last + 1)..]
}

/// What follows from `findings`, and why.
pub fn decide(earlier: &[Round], findings: &Findings, limit: usize) -> (Outcome, String) {
    let (open, objections) = (unsettled(earlier), findings.objections().len());
    let was_in = |id: &str, round: &Round| round.findings.blocking().any(|(old, _)| old == id);
    let came_back = |id: &&str| {
        open.split_last().is_some_and(|(last, before)| {
            !was_in(id, last) && before.iter().any(|round| was_in(id, round))
        })
    };
    let returned: Vec<_> = findings
        .blocking()
        .map(|(id, _)| id)
        .filter(came_back)
        .collect();
    // Otherwise the author could make small edits until some reviewer misses the fault.
    if let Some(first) = open.iter().find(|round| round.outcome == Outcome::Person) {
        (
            Outcome::Person,
            format!(
                "round {} was left to the person, who has not accepted the change",
                first.round
            ),
        )
    } else if objections == 0 {
        (Outcome::Accept, "the reviewer has no objection".to_owned())
    } else if !returned.is_empty() {
        (
            Outcome::Person,
            format!(
                "the findings oscillate: {} went and came back",
                text::list(returned, 6)
            ),
        )
    } else if open.len() + 1 >= limit {
        (
            Outcome::Person,
            format!("the limit of {} is reached", text::count(limit, "round")),
        )
    } else {
        (
            Outcome::Again,
            format!("the reviewer has {}", text::count(objections, "objection")),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::*;
    use super::*;

    /// Each round is the texts of its risks. One in lower case is of low severity.
    fn outcomes(limit: usize, script: &[&str]) -> Vec<Outcome> {
        let mut rounds: Vec<Round> = Vec::new();
        for letters in script {
            let risk = |letter: char| Risk {
                id: String::new(),
                severity: if letter.is_lowercase() {
                    Severity::Low
                } else {
                    Severity::Medium
                },
                file: String::new(),
                line: None,
                text: letter.to_string(),
            };
            let mut findings = Findings {
                risks: letters.chars().map(risk).collect(),
                ..Findings::default()
            };
            findings.name_risks(&rounds);
            let (outcome, reason) = decide(&rounds, &findings, limit);
            let subject = Subject {
                work: Digest::of(letters),
                checks: Digest::of(""),
            };
            let (round, at, depth) = (rounds.len() + 1, String::new(), Depth::Light);
            rounds.push(Round {
                round,
                at,
                subject,
                depth,
                outcome,
                reason,
                accepted_by_person: false,
                findings,
            });
        }
        rounds.iter().map(|round| round.outcome).collect()
    }

    #[test]
    fn another_check_meets_an_objection_to_the_check_and_none_to_the_work() {
        let subject = |checks| Subject {
            work: Digest::of("work"),
            checks: Digest::of(checks),
        };
        let sent_back = |findings| Round {
            round: 1,
            at: String::new(),
            subject: subject("old"),
            depth: Depth::Light,
            outcome: Again,
            reason: String::new(),
            accepted_by_person: false,
            findings,
        };
        let risk = Risk {
            id: String::new(),
            severity: Severity::High,
            file: String::new(),
            line: None,
            text: String::new(),
        };
        let weak = WeakCheck {
            criterion: "AC1".to_owned(),
            why: String::new(),
        };
        assert!(
            sent_back(Findings {
                risks: vec![risk],
                ..Findings::default()
            })
            .speaks_of(subject("new"))
        );
        assert!(
            !sent_back(Findings {
                weak_checks: vec![weak],
                ..Findings::default()
            })
            .speaks_of(subject("new"))
        );
    }

    #[test]
    fn only_risks_above_low_send_the_work_back() {
        assert_eq!(outcomes(3, &["Ab", "b"]), [Again, Accept]);
    }

    #[test]
    fn a_risk_that_returns_goes_to_the_person_and_one_that_stays_does_not() {
        assert_eq!(outcomes(9, &["A", "B", "A"]), [Again, Again, Person]);
        assert_eq!(outcomes(9, &["A", "AB", "A"]), [Again, Again, Again]);
    }

    #[test]
    fn the_limit_counts_from_the_last_acceptance() {
        assert_eq!(
            outcomes(2, &["A", "", "B", "C"]),
            [Again, Accept, Again, Person]
        );
    }

    #[test]
    fn a_clean_round_does_not_take_the_decision_back_from_the_person() {
        assert_eq!(outcomes(1, &["A", ""]), [Person, Person]);
    }
}
