//! Verdicts, and the last gate.

use odoo_client::Target;
use sdd_base::{clock, refuse, text};

use super::advance::{note_ceiling, owed_diagnosis};
use super::change::Change;
use super::criteria::Planned;
use super::evidence::{Record, Standing};
use super::{
    Kind, Mode, Phase, Spec, content, deployed, flaws, freshness, manuals, overview, proxy, review,
};
use crate::checkpoint;
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::project::Project;
use crate::project::config::{DocumentationPolicy, EvidencePolicy};
use crate::store::files;

const MAX_VERDICT_DETAIL: usize = 20_000;
pub const SECURITY_REPORT: &str = "security-report.md";
pub(super) const RUNBOOK: &str = "functional-runbook.md";

impl Spec {
    fn note_verdict(&mut self, detail: &str) {
        let word = self.state.verdict_word();
        self.verdict_text = Some(format!(
            "{word} at {}\n{}\n",
            clock::now(),
            text::clip(detail, MAX_VERDICT_DETAIL)
        ));
        self.note(
            Kind::Verdict,
            format!("{word}: {detail}").trim_end_matches([':', ' ']),
        );
    }
}

pub fn fail(project: &Project, id: &str, detail: &str) -> Result<Spec> {
    let (spec, ()) = Spec::update(project, id, |spec| {
        spec.require_open()?;
        spec.state.fail();
        spec.note_verdict(detail);
        note_ceiling(spec);
        Ok(())
    })?;
    Ok(spec)
}

pub fn diagnose(project: &Project, id: &str, detail: &str) -> Result<Spec> {
    if super::markdown::is_placeholder(detail) {
        refuse!(
            "An empty diagnosis settles nothing. Put the root cause, and what shows it, in detail."
        );
    }
    let (spec, ()) = Spec::update(project, id, |spec| {
        spec.require_open()?;
        spec.state.diagnose();
        spec.note(Kind::Diagnosis, detail);
        Ok(())
    })?;
    Ok(spec)
}

/// Every criterion is proven, or waits only for the person's word.
pub(super) struct Proof {
    planned: Vec<Planned>,
    /// Criterion ids, each with the reason.
    unconfirmed: Vec<(String, String)>,
}

pub(super) fn proof(project: &Project, spec: &Spec, change: &Change) -> Result<Proof, Vec<String>> {
    let (planned, mut open) = spec.planned();
    let mut unconfirmed = Vec::new();
    for item in &planned {
        match spec.standing(item, change, project) {
            Standing::Proven => {}
            Standing::Unconfirmed(why) => unconfirmed.push((item.criterion.id.clone(), why)),
            Standing::Open(why) => open.push(format!("{}: {why}", item.criterion.id)),
        }
    }
    if open.is_empty() {
        Ok(Proof {
            planned,
            unconfirmed,
        })
    } else {
        Err(open)
    }
}

pub fn succeed(cx: &Context, id: &str, detail: &str) -> Result<(Spec, String)> {
    let spec = Spec::load(&cx.project, id)?;
    spec.require_open()?;
    if !matches!(spec.state.phase, Phase::Verify | Phase::FixLoop) {
        refuse!(
            "PASSED verdict REFUSED: a verdict is given in VERIFY or FIX_LOOP, and the spec is in {}. {}",
            spec.state.phase,
            spec.next_step()
        );
    }
    if spec.state.owes_diagnosis() {
        refuse!("PASSED verdict REFUSED. {}", owed_diagnosis(&spec));
    }
    spec.require_approved_wording()?;
    let change = Change::of(&cx.project, &spec, cx.cancel())?;
    let proof = match proof(&cx.project, &spec, &change) {
        Ok(proof) => proof,
        Err(open) => refuse!(
            "PASSED verdict REFUSED: the evidence is not complete.\n- {}",
            open.join("\n- ")
        ),
    };
    let unconfirmed: String = proof
        .unconfirmed
        .iter()
        .map(|(id, why)| format!("\nUnconfirmed until the person vouches at DONE: {id} ({why})"))
        .collect();
    let spec = spec.commit(&cx.project, |spec| {
        spec.state.pass(spec.document_digests(), change.digest);
        spec.note_verdict(&format!("{detail}{unconfirmed}"));
        Ok(())
    })?;
    Ok((
        spec,
        format!(
            "PASSED verdict recorded for this code (changed modules: {}).{unconfirmed}",
            change.names()
        ),
    ))
}

/// The reports that DONE rests on, with their text, so that a change during the closing prompt shows.
fn reports(project: &Project, spec: &Spec) -> Result<Vec<(&'static str, String)>> {
    let is_functional = spec.state.mode() == Mode::Functional;
    let (mut reports, mut gaps) = (Vec::new(), Vec::new());
    let says = |name: &str, verdict: &str| {
        format!(
            "{name} says Verdict: {}; resolve its findings and review again",
            text::clip(verdict, 60)
        )
    };
    if project.config.security_review_required || is_functional {
        let report = files::read_text(&spec.dir.join(SECURITY_REPORT))?;
        match (
            report.as_deref().and_then(content::verdict_of).as_deref(),
            report,
        ) {
            (Some("APPROVED" | "PASSED"), Some(report)) => reports.push((SECURITY_REPORT, report)),
            (Some(other), _) => gaps.push(says(SECURITY_REPORT, other)),
            (None, Some(_)) => gaps.push(format!(
                "{SECURITY_REPORT} has no line \"Verdict: APPROVED\" or \"Verdict: REJECTED\""
            )),
            (None, None) => gaps.push(format!(
                "{} is missing: operation=review has the change reviewed, and writes it",
                project.show(&spec.dir.join(SECURITY_REPORT))
            )),
        }
    }
    // The plugin checks the documentation itself. A reviewer's report can only add an objection.
    if project.config.documentation_policy != DocumentationPolicy::Off && !is_functional {
        let verdict = manuals::authored_report(&spec.dir)?
            .as_deref()
            .and_then(content::verdict_of);
        gaps.extend(
            verdict
                .filter(|word| !matches!(word.as_str(), "APPROVED" | "PASSED"))
                .map(|word| says(manuals::REPORT, &word)),
        );
    }
    if is_functional {
        let runbook = files::read_text(&spec.dir.join(RUNBOOK))?.unwrap_or_default();
        gaps.extend(super::runbook::gaps(project, spec, &runbook)?);
        gaps.extend(content::runbook_gaps(&runbook));
        reports.push((RUNBOOK, runbook));
    }
    if !gaps.is_empty() {
        refuse!(
            "Not ready for DONE, so the person was not asked:\n- {}",
            gaps.join("\n- ")
        );
    }
    Ok(reports)
}

/// Runs the stored checks again. A failure is recorded, and withdraws the verdict.
fn run_again(
    cx: &Context,
    spec: &Spec,
    change: &Change,
    records: &[(&str, &Record)],
) -> Result<Option<Target>> {
    let records: Vec<_> = records
        .iter()
        .filter(|(_, record)| record.check.needs_server())
        .collect();
    if records.is_empty() {
        return Ok(None);
    }
    let client = cx.client()?;
    if let Some((id, record)) = records
        .iter()
        .find(|(_, record)| record.target != client.target().fingerprint())
    {
        refuse!(
            "{id} was checked on {}, but this conversation's target is {}. Choose that instance again, or run the check here.",
            record.target_name,
            client.target()
        );
    }
    freshness::require(cx, &client, change, true)?;
    let mut failed = Vec::new();
    for (id, record) in records {
        match record.check.still_holds(cx, &client) {
            Ok(true) => {}
            Ok(false) => failed.push((*id, &record.check)),
            Err(fault) => refuse!(
                "DONE runs the stored checks again, and that of {id} could not run: {fault}"
            ),
        }
    }
    if failed.is_empty() {
        return Ok(Some(client.target().clone()));
    }
    let lines: Vec<_> = failed
        .iter()
        .map(|(id, check)| format!("{id}: it is no longer true that {check}"))
        .collect();
    spec.commit(&cx.project, |spec| {
        failed.iter().for_each(|(id, _)| spec.note_failed_rerun(id));
        spec.state.withdraw_verdict();
        spec.state.last_verdict_passed = Some(false);
        spec.note_verdict(&lines.join("\n"));
        Ok(())
    })?;
    refuse!(
        "DONE ran the stored checks again, and the verdict is withdrawn. Fix the cause, check again, then succeed.\n- {}",
        lines.join("\n- ")
    )
}

pub(super) fn finish(cx: &Context, spec: &Spec) -> Result<(Spec, String)> {
    let (project, state) = (&cx.project, &spec.state);
    if state.last_verdict_passed != Some(true) {
        refuse!(
            "DONE needs a PASSED verdict, and the verdict is {}. Close each criterion, then call operation=succeed.",
            state.verdict_word()
        );
    }
    let change = Change::of(project, spec, cx.cancel())?;
    if state.verdict_code != Some(change.digest)
        || state.verdict_artifacts != Some(spec.document_digests())
    {
        refuse!(
            "STALE verdict: the code or the documents are not those that it was given for. Run the checks again, then operation=succeed."
        );
    }
    let proof = match proof(project, spec, &change) {
        Ok(proof) => proof,
        Err(open) => refuse!(
            "Not ready for DONE: the evidence is not complete.\n- {}",
            open.join("\n- ")
        ),
    };
    super::access_report::refresh(project, &spec.id)?;
    let written = reports(project, spec)?;
    let documentation = manuals::of_change(cx, spec, &change)?;
    documentation
        .iter()
        .try_for_each(|findings| manuals::require(cx, findings))?;
    let is_recorded = project.config.evidence_policy == EvidencePolicy::Recorded;
    let record = |planned: &'_ Planned| spec.evidence.record_of(planned).filter(|_| is_recorded);
    let records: Vec<_> = proof
        .planned
        .iter()
        .filter_map(|planned| Some((planned.criterion.id.as_str(), record(planned)?)))
        .collect();
    let target = run_again(cx, spec, &change, &records)?;

    let mut vouching: Vec<_> = proof
        .unconfirmed
        .iter()
        .map(|(id, why)| format!("{} holds ({why})", titled(&proof, id)))
        .collect();
    if is_recorded
        && state.mode() == Mode::Bug
        && !records.iter().any(|(_, record)| record.failed_first())
    {
        vouching.push(
            "the bug showed before the fix (no check that passes now was seen to fail first)"
                .to_owned(),
        );
    }
    let swapped = records
        .iter()
        .filter(|(_, record)| record.replaced_a_failure());
    vouching.extend(swapped.map(|(id, _)| {
        format!("the check of {id} is a fair one (it replaced a check that failed)")
    }));
    let is_the_plugins = |name: &&str| {
        project
            .trust
            .read(&spec.dir.join(name))
            .is_ok_and(|held| held.is_ours())
    };
    let (rounds, subject) = (
        &spec.evidence.reviews,
        review::subject(project, spec, &change)?,
    );
    let is_reviewed = rounds
        .last()
        .is_some_and(|last| last.is_accepted() && last.subject == subject);
    if !is_reviewed
        && written.iter().any(|(name, text)| {
            is_the_plugins(name) && text.contains(&format!("<!-- {} -->", review::report::MARKER))
        })
    {
        refuse!(
            "STALE review: the code, a document or a check has changed since it was accepted. Call operation=review again."
        );
    }
    vouching.extend(review::report::doubts(rounds));
    if project.config.security_review_required
        && state.mode() == Mode::Functional
        && !change.modules.is_empty()
        && !is_reviewed
    {
        vouching.push(format!(
            "you accept the changed code of {}, which no review has accepted",
            change.names()
        ));
    }
    let others = if cx.is_autonomous() {
        overview::loose_ends(project, &spec.id)
    } else {
        Default::default()
    };
    vouching.extend(others.keys().map(|id| {
        format!(
            "it may end beside the unfinished spec {}",
            text::quote(id, 200)
        )
    }));
    let authored: Vec<_> = written
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| !is_the_plugins(name))
        .collect();
    if !authored.is_empty() {
        vouching.push(format!(
            "you accept {}, which the agent wrote",
            text::list(authored, 3)
        ));
    }
    let flaws = flaws::blocking(cx, spec, &change)?;
    vouching.extend(
        flaws
            .iter()
            .map(|flaw| format!("you accept the new security finding [{flaw}]")),
    );
    // With nothing changed since the gate, whatever meets the criteria has passed no review.
    let has_work = !change.modules.is_empty() || Run::load(project, &spec.id)?.has_batches();
    let asks = !vouching.is_empty() || !cx.is_autonomous() || state.gate.is_some() || !has_work;
    if asks {
        let reviewed = review::report::for_closing(rounds, subject);
        match proxy::ask_person(
            cx,
            spec,
            &closing_question(spec, &change, &proof, &records, &reviewed, &vouching),
        ) {
            Err(error) if !flaws.is_empty() => refuse!(
                "{error}\nThese new security findings block DONE until they are fixed or accepted:\n- {}",
                flaws.join("\n- ")
            ),
            answer => answer?,
        }
        if Change::of(project, spec, cx.cancel())?.digest != change.digest
            || reports(project, spec)? != written
            || manuals::of_change(cx, spec, &change)? != documentation
            || self::proof(project, spec, &change).is_err()
        {
            refuse!(
                "The code or a report changed while the person was deciding, so the approval is void. Check again, then succeed."
            );
        }
    }
    let done = spec.commit(project, |spec| {
        spec.evidence.accepted.clone_from(&flaws);
        spec.evidence.vouched = proof.unconfirmed.iter().cloned().collect();
        spec.set_statuses(
            proof
                .unconfirmed
                .iter()
                .map(|(id, _)| (id.as_str(), "pass (confirmed by the person)")),
        );
        match (asks, vouching.is_empty()) {
            (false, _) => {
                let evidence = if is_recorded {
                    "recorded evidence"
                } else {
                    "the agent's typed results"
                };
                spec.note(
                    Kind::Decision,
                    &format!("Finished on {evidence} alone, as the person delegated."),
                )
            }
            (true, true) => spec.note_approval("Accepted the result."),
            (true, false) => spec.note_approval(&format!(
                "Accepted the result, confirming that {}.",
                vouching.join("; ")
            )),
        }
        spec.state.gate = None;
        spec.state.beside.extend(others);
        spec.state.enter(Phase::Done);
        Ok(())
    })?;
    if let Some(target) =
        target.filter(|_| records.iter().any(|(_, record)| record.doubt.is_some()))
    {
        deployed::note_confirmed(project, &target, &change)?;
    }
    if let Some(findings) = documentation {
        manuals::save_report(&spec.dir, &manuals::report(&change.names(), &findings))?;
    }
    state
        .base_checkpoint
        .iter()
        .try_for_each(|base| checkpoint::mark_base(project, &base.id, false))?;
    let detail = format!(
        "DONE: {} closed, {} of them on the person's word. Write the handoff with sdd_handoff.",
        proof.planned.len(),
        proof.unconfirmed.len()
    );
    Ok((done, detail))
}

fn titled(proof: &Proof, id: &str) -> String {
    let wording = proof
        .planned
        .iter()
        .find(|planned| planned.criterion.id == id)
        .map(|planned| text::quote(&planned.criterion.text, 120));
    format!("{id} {}", wording.unwrap_or_default())
}

fn closing_question(
    spec: &Spec,
    change: &Change,
    proof: &Proof,
    records: &[(&str, &Record)],
    reviewed: &str,
    vouching: &[String],
) -> String {
    let mut question = format!(
        "Accept spec {} as DONE? Changed modules: {}.",
        text::quote(&spec.id, 200),
        change.names()
    );
    if let Some((_, first)) = records
        .iter()
        .find(|(_, record)| record.check.needs_server())
        .or(records.first())
    {
        let check = |(id, record): &(&str, &Record)| {
            format!(
                "{} (check: {})",
                titled(proof, id),
                text::clip(&record.check.to_string(), 160)
            )
        };
        question += &format!(
            " The plugin saw these pass on {}: {}.",
            first.target_name,
            text::list(records.iter().map(check), 8)
        );
    } else if proof.unconfirmed.is_empty() {
        question += &format!(
            " The agent typed pass for all {} criteria, which evidencePolicy=declared accepts.",
            proof.planned.len()
        );
    }
    question += reviewed;
    if !vouching.is_empty() {
        question += &format!(" By approving you confirm that: {}.", vouching.join("; "));
    }
    question
}
