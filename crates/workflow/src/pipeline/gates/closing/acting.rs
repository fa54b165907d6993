//! Carrying out the last gate's decision: asking the person, and the writes that end the spec.

use sdd_base::{refuse, text};

use super::decision::{Confirmation, Facts};
use super::gather::Basis;
use super::question::Closing;
use crate::checkpoint;
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::phrase::Phrase;
use crate::pipeline::evidence::{deployed, manuals};
use crate::pipeline::gates::proxy;
use crate::pipeline::phase::Phase;
use crate::pipeline::spec::{Kind, Spec, Step, ownership};
use crate::project::Project;
use crate::project::config::EvidencePolicy;

/// On whose word the spec ends.
pub enum Acceptance {
    /// With all that they confirmed, in the words that they were shown.
    ByPerson {
        confirmed: Phrase,
    },
    Delegated,
}

/// Refuses unless the person approves, and the work is then still what they were asked about.
pub fn ask(
    cx: &Context,
    spec: &Spec,
    basis: &Basis,
    facts: &Facts,
    confirmations: &[Confirmation],
) -> Result<Acceptance> {
    let closing = Closing {
        spec,
        basis,
        facts,
        confirmations,
        go_live_warnings: &go_live_warnings(&cx.project, spec)?,
    };
    let question = closing.question(cx)?;
    if let Err(error) = proxy::ask_person(cx, spec, &question) {
        let mut lines = Vec::new();
        if !facts.final_checks.failed().is_empty() {
            lines.push(format!(
                "The final checks:\n{}",
                facts.final_checks.lines().join("\n")
            ));
        }
        if !facts.new_findings.is_empty() {
            lines.push(format!(
                "These new security findings block DONE until they are fixed or accepted:\n- {}",
                facts.new_findings.join("\n- ")
            ));
        }
        if lines.is_empty() {
            return Err(error);
        }
        refuse!("{error}\n{}", lines.join("\n"));
    }
    if !basis.is_unchanged(cx, spec)? {
        refuse!(
            "The code or a report changed while the person was deciding, so the approval is void. \
             Check again, then succeed."
        );
    }
    let confirmed = Phrase::sentences(confirmations.iter().map(Confirmation::sentence));
    Ok(Acceptance::ByPerson { confirmed })
}

fn go_live_warnings(project: &Project, spec: &Spec) -> Result<Vec<String>> {
    let verified = Run::load(project, &spec.id)?.verified;
    Ok(verified.map_or_else(Vec::new, |verified| verified.warnings))
}

/// Saves the spec as DONE, and then writes what follows from that.
pub fn close(
    project: &Project,
    spec: &Spec,
    basis: &Basis,
    facts: &Facts,
    acceptance: Acceptance,
) -> Result<Step> {
    let warnings = match go_live_warnings(project, spec)?.as_slice() {
        [] => String::new(),
        all => format!(" Before go-live: {}", text::clip(&all.join(" "), 800)),
    };
    let done = spec.commit(project, |spec| {
        record_persons_word(spec, facts);
        note_acceptance(spec, acceptance, facts.evidence_policy);
        spec.state.gate = None;
        let modules = basis.change.modules.iter();
        let digests = modules.map(|module| (module.dir.clone(), module.digest_now()));
        spec.state.ended_with = Some(digests.collect());
        let criteria = basis.proof.planned.iter();
        let wordings = criteria.map(|planned| (planned.criterion.id.clone(), planned.wording()));
        spec.state.verdict_criteria = Some(wordings.collect());
        spec.state.enter(Phase::Done);
        Ok(())
    })?;
    // The person has just vouched for each doubt that the target runs this code.
    if let Some(target) = &basis.target
        && basis.checks.iter().any(|one| one.record.doubt.is_some())
    {
        deployed::note_confirmed(project, target, &basis.change)?;
    }
    if let Some(findings) = &basis.documentation {
        manuals::save_report(&spec.dir, &manuals::report(&basis.change.names(), findings))?;
    }
    ownership::forget_if_all_are_done(project)?;
    // The base checkpoint is kept only until the spec ends.
    if let Some(base) = &spec.state.base_checkpoint {
        checkpoint::release_base(project, &base.id)?;
    }
    let typed = match basis.proof.typed.len() {
        0 => String::new(),
        count => format!(", and {count} on a typed pass that the plugin did not check"),
    };
    let final_checks = &facts.final_checks;
    let gaps = match (final_checks.failed().len(), final_checks.unfinished().len()) {
        (0, 0) => String::new(),
        (failed, unfinished) => format!(
            " Of the final checks, {failed} FAILED and {unfinished} could not run in full. Say so."
        ),
    };
    let detail = format!(
        "DONE: {} closed, {} of them on the person's word{typed}.{gaps}{warnings}",
        basis.proof.planned.len(),
        basis.proof.unconfirmed.len()
    );
    Ok(Step::new(done, detail))
}

/// Keeps what the person confirmed, for the handoff and for later gates.
fn record_persons_word(spec: &mut Spec, facts: &Facts) {
    spec.evidence.accepted.clone_from(&facts.new_findings);
    spec.evidence.vouched.clear();
    let mut statuses = Vec::new();
    for unconfirmed in &facts.unconfirmed {
        let id = &unconfirmed.criterion.id;
        spec.evidence
            .vouched
            .insert(id.clone(), unconfirmed.why.to_string());
        statuses.push((id.as_str(), "pass (confirmed by the person)"));
    }
    spec.set_statuses(statuses);
    spec.state.beside.extend(facts.unfinished_specs.clone());
}

fn note_acceptance(spec: &mut Spec, acceptance: Acceptance, policy: EvidencePolicy) {
    match acceptance {
        Acceptance::ByPerson { confirmed } if confirmed.is_empty() => {
            spec.note_approval("Accepted the result.");
        }
        Acceptance::ByPerson { confirmed } => {
            spec.note_approval(&format!("Accepted the result, on these terms: {confirmed}"));
        }
        Acceptance::Delegated => {
            let evidence = match policy {
                EvidencePolicy::Recorded => "recorded evidence",
                EvidencePolicy::Declared => "the agent's typed results",
            };
            let summary = format!("Finished on {evidence} alone, as the person delegated.");
            spec.note(Kind::Decision, &summary);
        }
    }
}
