//! `sdd_phase operation=review`: one more round, and the person's decision where it needs one.

use sdd_base::{clock, refuse, text};

use super::decision::{self, Decision};
use super::reviewer::{self, Review};
use super::{Diff, material, report, wording};
use crate::context::Context;
use crate::error::Result;
use crate::phrase::say;
use crate::pipeline::documents::report::SECURITY_REPORT;
use crate::pipeline::evidence::Proof;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::spec::rounds::{Outcome, Referral, Round, Subject};
use crate::pipeline::spec::{Kind, Spec, Step};

/// `reply` is what the author says to the last round.
pub fn review(cx: &Context, id: &str, reply: &str) -> Result<Step> {
    let project = &cx.project;
    project.require_writable()?;
    let mut spec = Spec::load(project, id)?;
    let change = reviewable_change(cx, &spec)?;
    if let Some(round) = next_round(cx, &spec, &change, reply.trim())? {
        spec = spec.commit(project, |spec| {
            spec.note(Kind::Verdict, &format!("Review. {}.", round.headline()));
            spec.evidence.reviews.push(round);
            Ok(())
        })?;
    }
    report::write(project, &spec)?;
    if let Some(last) = spec.evidence.reviews.last()
        && last.outcome == Outcome::Person
        && !last.is_accepted()
    {
        spec = put_to_person(cx, &spec, &change, last)?;
    }

    let rounds = &spec.evidence.reviews;
    let last_round = wording::lines(&rounds[rounds.len() - 1..]).join("\n");
    let ending = if spec.evidence.is_review_accepted() {
        "The review holds until the code, a document or a check changes."
    } else {
        "Meet each objection, run the checks again, then review again. To dispute them, review \
         again with your reason in detail."
    };
    Ok(Step::new(spec, format!("{last_round}\n{ending}")))
}

/// Refuses unless the spec is ready for a review.
pub fn reviewable_change(cx: &Context, spec: &Spec) -> Result<Change> {
    spec.require_open()?;
    if !spec.state.phase.is_checking() {
        refuse!(
            "A review is made in VERIFY or FIX_LOOP, and the spec is in {}. {}",
            spec.state.phase,
            spec.next_step()
        );
    }
    spec.require_approved_wording()?;
    let change = Change::of(&cx.project, spec, cx.cancel())?;
    if let Err(open) = Proof::of(&cx.project, spec, &change) {
        refuse!(
            "The reviewer judges the checks too, so run them first.\n- {}",
            open.join("\n- ")
        );
    }
    Ok(change)
}

/// The next round, or `None` if the last one stands. Work that a reviewer has sent back never gets
/// a second reviewer.
fn next_round(cx: &Context, spec: &Spec, change: &Change, reply: &str) -> Result<Option<Round>> {
    let subject = material::subject(&cx.project, spec, change)?;
    let rounds = &spec.evidence.reviews;
    if let Some(last) = rounds.last()
        && last.subject == subject
        && last.outcome != Outcome::Again
    {
        return Ok(None);
    }
    let round = match rounds.iter().rfind(|round| round.applies_to(subject)) {
        Some(sent_back) if !sent_back.is_accepted() => {
            let referral = why_to_person(cx, rounds, sent_back, reply)?;
            Round {
                round: rounds.len() + 1,
                subject,
                outcome: Outcome::Person,
                reason: wording::referral(&referral).to_string(),
                referral: Some(referral),
                at: clock::now(),
                ..sent_back.clone()
            }
        }
        _ => fresh_round(cx, spec, change, subject, reply)?,
    };
    Ok(Some(round))
}

/// Why work that was sent back, and is the same again, goes to the person. Refuses if the author
/// has neither changed anything nor disputed the findings.
fn why_to_person(
    cx: &Context,
    rounds: &[Round],
    sent_back: &Round,
    reply: &str,
) -> Result<Referral> {
    let number = sent_back.round;
    if number != rounds.len() {
        return Ok(Referral::WorkReturned { round: number });
    }
    if reply.is_empty() {
        refuse!(
            "Nothing has changed in the work since round {number} sent it back. Meet its \
             objections and run the checks again, or dispute them: say why in detail, and the \
             person decides.\n- {}",
            sent_back.findings.objection_lines().join("\n- ")
        );
    }
    let reply = text::clip(&cx.redactor.for_record(reply), 400);
    Ok(Referral::Disputed { reply })
}

fn fresh_round(
    cx: &Context,
    spec: &Spec,
    change: &Change,
    subject: Subject,
    reply: &str,
) -> Result<Round> {
    let Review { depth, findings } = reviewer::consult(cx, spec, change, reply)?;
    require_unchanged(cx, spec, subject)?;
    let earlier = &spec.evidence.reviews;
    let limit = cx.project.config.max_review_rounds as usize;
    let Decision {
        outcome,
        reason,
        referral,
    } = decision::decide(earlier, &findings, limit);
    Ok(Round {
        round: earlier.len() + 1,
        at: clock::now(),
        subject,
        depth,
        outcome,
        reason,
        referral,
        accepted_by_person: false,
        findings,
    })
}

fn require_unchanged(cx: &Context, spec: &Spec, reviewed: Subject) -> Result<()> {
    let change = Change::of(&cx.project, spec, cx.cancel())?;
    if material::subject(&cx.project, spec, &change)? != reviewed {
        refuse!(
            "The work changed meanwhile, so this review is void. Run the checks again, then review."
        );
    }
    Ok(())
}

/// Refuses unless the person accepts the work as the last round found it.
fn put_to_person(cx: &Context, spec: &Spec, change: &Change, last: &Round) -> Result<Spec> {
    let project = &cx.project;
    let objections = last.findings.objection_lines();
    let open = if objections.is_empty() {
        "The last reviewer has no objection".to_owned()
    } else {
        format!("Open objections: {}", wording::quoted(&objections))
    };
    let mut question = wording::question(&spec.id, last);
    let file = project.show(&spec.dir.join(SECURITY_REPORT));
    let rounds = wording::lines(&spec.evidence.reviews).join("\n");
    question.code(say!("review.rounds", file), &rounds);
    question.diff(say!("closing.diff"), &Diff::of(cx, spec, change)?.text);
    if let Err(error) = cx.approve(question) {
        refuse!("{}. {error}\n{}", last.headline(), objections.join("\n"));
    }
    require_unchanged(cx, spec, last.subject)?;
    let accepted = spec.commit(project, |spec| {
        if let Some(last) = spec.evidence.reviews.last_mut() {
            last.accepted_by_person = true;
        }
        spec.note_approval(&format!("Accepted the change. {open}."));
        Ok(())
    })?;
    report::write(project, &accepted)?;
    Ok(accepted)
}
