//! The rounds in words: for `security-report.md`, the questions to the person and the handoff.

use sdd_base::text;

use crate::phrase::{Phrase, say};
use crate::pipeline::spec::rounds::{Findings, Outcome, Referral, Risk, Round, Subject};
use crate::question::Question;

/// The headline of every round, and all that the last one found.
pub fn lines(rounds: &[Round]) -> Vec<String> {
    let Some(Round { findings, .. }) = rounds.last() else {
        return Vec::new();
    };
    let mut lines: Vec<_> = rounds.iter().map(Round::headline).collect();
    lines.push(format!("The reviewer's summary: {}", findings.summary));
    lines.extend(findings.objection_lines());
    let minor = findings.risks.iter().filter(|risk| !risk.is_objection());
    lines.extend(minor.map(Risk::headline));
    if !findings.unjudged.is_empty() {
        let ids = text::list(&findings.unjudged, 20);
        lines.push(format!("The reviewer did not judge the check of {ids}."));
    }
    for unknown in &findings.unknowns {
        lines.push(format!("Unknown: {unknown}"));
    }
    lines
}

/// Someone else's lines, as one clause.
pub fn quoted(lines: &[String]) -> Phrase {
    Phrase::list(lines.iter().map(|line| quote(line)), usize::MAX)
}

fn quote(line: &str) -> Phrase {
    Phrase::quote(line, usize::MAX)
}

/// Why a round is left to the person, as a clause.
pub fn referral(referral: &Referral) -> Phrase {
    match referral {
        Referral::StillOpen { round } => say!("review.still_open", round = *round),
        Referral::FindingsReturned { ids } => say!("review.returned", ids = Phrase::list(ids, 6)),
        Referral::LimitReached { rounds } => say!("review.limit", count = *rounds),
        Referral::WorkReturned { round } => say!("review.same_work", round = *round),
        Referral::Disputed { reply } => say!("review.disputed", reply = Phrase::quote(reply, 400)),
    }
}

/// What the reviewer said besides its objections.
fn remarks(findings: &Findings) -> Vec<Phrase> {
    let minor = findings.risks.iter().filter(|risk| !risk.is_objection());
    let minor = minor.map(|risk| say!("review.lesser", finding = quote(&risk.headline())));
    let unknowns = findings.unknowns.iter();
    minor
        .chain(unknowns.map(|what| say!("review.unknown", what = quote(what))))
        .collect()
}

/// The question whether to accept the work over a round that is left to the person.
pub fn question(spec_id: &str, last: &Round) -> Question {
    let mut question = Question::new(say!("review.ask", id = Phrase::quote(spec_id, 200)));
    let why = match &last.referral {
        Some(known) => referral(known),
        None => Phrase::from(&last.reason),
    };
    question.note(say!("review.needs_you", why));
    let objections = last.findings.objection_lines();
    if objections.is_empty() {
        question.note(say!("review.no_objection"));
    }
    for line in objections {
        question.risk(say!("review.objection", objection = quote(&line)));
    }
    question.note(say!("review.if_rejected"));
    let summary = say!("review.summary", summary = quote(&last.findings.summary));
    let said = [summary].into_iter().chain(remarks(&last.findings));
    question.list(say!("review.title"), said);
    question
}

/// Adds what the closing question says of the review. `subject` is the work as it is now. Open
/// objections are among what the person confirms.
pub fn add_to_closing(question: &mut Question, rounds: &[Round], subject: Subject) {
    let Some(last) = rounds.last() else {
        question.note(say!("review.none"));
        return;
    };
    if last.subject != subject {
        question.risk(say!("review.stale"));
    }
    let round = last.round;
    let outcome = match last.outcome {
        _ if last.accepted_by_person => say!("review.accepted_by_you", round),
        Outcome::Accept => say!("review.accepted", round),
        Outcome::Again | Outcome::Person => say!("review.not_accepted", round),
    };
    let said = [outcome].into_iter().chain(remarks(&last.findings));
    question.list(say!("review.title"), said);
}
