//! What follows from a round of review. The reviewer only reports; these pure functions decide.

use sdd_base::text;

use super::wording;
use crate::pipeline::spec::rounds::{Findings, Outcome, Referral, Round};

pub struct Decision {
    pub outcome: Outcome,
    /// A clause that can follow "since".
    pub reason: String,
    pub referral: Option<Referral>,
}

/// `limit` is how many rounds in a row may have objections before the person decides.
pub fn decide(earlier: &[Round], findings: &Findings, limit: usize) -> Decision {
    let for_person = |referral| Decision {
        outcome: Outcome::Person,
        reason: wording::referral(&referral).to_string(),
        referral: Some(referral),
    };
    let open = since_last_acceptance(earlier);
    // Otherwise the author could make small edits until some reviewer misses the fault.
    if let Some(first) = open.iter().find(|round| round.outcome == Outcome::Person) {
        return for_person(Referral::StillOpen { round: first.round });
    }
    let objections: Vec<_> = findings
        .objections()
        .map(|objection| objection.id)
        .collect();
    if objections.is_empty() {
        return Decision {
            outcome: Outcome::Accept,
            reason: "the reviewer has no objection".to_owned(),
            referral: None,
        };
    }
    let returned: Vec<_> = objections.iter().filter(|id| had_gone(id, open)).collect();
    if !returned.is_empty() {
        let ids = returned.into_iter().map(ToString::to_string).collect();
        return for_person(Referral::FindingsReturned { ids });
    }
    if open.len() + 1 >= limit {
        return for_person(Referral::LimitReached { rounds: limit });
    }
    Decision {
        outcome: Outcome::Again,
        reason: format!(
            "the reviewer has {}",
            text::count(objections.len(), "objection")
        ),
        referral: None,
    }
}

fn since_last_acceptance(rounds: &[Round]) -> &[Round] {
    match rounds.iter().rposition(Round::is_accepted) {
        Some(accepted) => &rounds[accepted + 1..],
        None => rounds,
    }
}

/// Whether the objection was in one of the rounds, and no longer in the last.
fn had_gone(id: &str, rounds: &[Round]) -> bool {
    let Some((last, before)) = rounds.split_last() else {
        return false;
    };
    let has_it = |round: &Round| round.findings.objections().any(|old| old.id == id);
    !has_it(last) && before.iter().any(has_it)
}

#[cfg(test)]
mod tests {
    use sdd_base::digest::Digest;

    use super::Outcome::*;
    use super::*;
    use crate::pipeline::spec::rounds::{Depth, Risk, Severity, Subject, WeakCheck};

    fn risk(severity: Severity, text: String) -> Risk {
        Risk {
            id: String::new(),
            severity,
            file: String::new(),
            line: None,
            text,
        }
    }

    fn subject(checks: &str) -> Subject {
        Subject {
            work: Digest::of("work"),
            checks: Digest::of(checks),
        }
    }

    fn round(number: usize, outcome: Outcome, findings: Findings) -> Round {
        Round {
            round: number,
            at: String::new(),
            subject: subject("old"),
            depth: Depth::Light,
            outcome,
            reason: String::new(),
            referral: None,
            accepted_by_person: false,
            findings,
        }
    }

    /// Each letter is the text of a risk. One in lower case is of low severity.
    fn findings_of(letters: &str) -> Findings {
        let mut findings = Findings::default();
        for letter in letters.chars() {
            let severity = if letter.is_lowercase() {
                Severity::Low
            } else {
                Severity::Medium
            };
            findings.risks.push(risk(severity, letter.to_string()));
        }
        findings
    }

    /// The script has the letters of each round.
    fn outcomes(limit: usize, script: &[&str]) -> Vec<Outcome> {
        let mut rounds: Vec<Round> = Vec::new();
        for letters in script {
            let mut findings = findings_of(letters);
            findings.name_risks(&rounds);
            let decision = decide(&rounds, &findings, limit);
            rounds.push(round(rounds.len() + 1, decision.outcome, findings));
        }
        rounds.iter().map(|round| round.outcome).collect()
    }

    #[test]
    fn another_check_meets_an_objection_to_the_check_and_none_to_the_work() {
        let to_work = Findings {
            risks: vec![risk(Severity::High, String::new())],
            ..Findings::default()
        };
        assert!(round(1, Again, to_work).applies_to(subject("new")));

        let weak = WeakCheck {
            criterion: "AC1".to_owned(),
            why: String::new(),
        };
        let to_check = Findings {
            weak_checks: vec![weak],
            ..Findings::default()
        };
        assert!(!round(1, Again, to_check).applies_to(subject("new")));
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
