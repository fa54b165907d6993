//! Finding out what the last gate decides on. The steps go from the cheap to the costly, so that an
//! obstacle spares those after it.

use std::collections::BTreeMap;

use odoo_client::Target;
use odoo_source::checks::Finding;
use odoo_source::checks::security::Flaw;

use super::decision::Facts;
use super::obstacles::{self, Obstacle, ReviewFacts};
use super::reports::{self, Report};
use super::rerun::{self, Recorded};
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::flaws::{self, Flaws};
use crate::pipeline::evidence::{Proof, manuals};
use crate::pipeline::final_checks::Summary;
use crate::pipeline::review::{self, access_report};
use crate::pipeline::spec::rounds::Subject;
use crate::pipeline::spec::{Spec, overview};

/// The work that DONE is about, once it has a current verdict, its evidence, its reports and its
/// documentation, and its checks have passed once more. The person's approval is of exactly this.
pub struct Basis<'s> {
    pub change: Change,
    pub proof: Proof,
    pub reports: Vec<Report>,
    /// `None` if the documentation is not checked.
    pub documentation: Option<Vec<Finding>>,
    pub checks: Vec<Recorded<'s>>,
    /// Where the checks ran again. `None` if none of them needs a server.
    pub target: Option<Target>,
    /// What a review of this work would judge.
    pub subject: Subject,
}

impl Basis<'_> {
    /// Reads the files again. The spec's own files are compared when it is saved.
    pub fn is_unchanged(&self, cx: &Context, spec: &Spec) -> Result<bool> {
        let project = &cx.project;
        Ok(
            Change::of(project, spec, cx.cancel())?.digest == self.change.digest
                && reports::read(cx, spec)? == self.reports
                && manuals::of_change(cx, spec, &self.change)? == self.documentation
                && Proof::of(project, spec, &self.change).is_ok(),
        )
    }
}

/// Whether no obstacle that is quick to see stands in the way, so that the final checks are worth
/// their time.
pub fn is_within_reach(cx: &Context, spec: &Spec) -> Result<bool> {
    if !spec.state.phase.is_checking() || !spec.state.has_passed() {
        return Ok(false);
    }
    let change = Change::of(&cx.project, spec, cx.cancel())?;
    let verdict =
        obstacles::require_current_verdict(&spec.state, change.digest, &spec.document_digests());
    Ok(verdict.is_ok())
}

/// Two steps write: a functional spec's security report is brought up to date, and a check that
/// fails now is recorded.
pub fn basis<'s>(cx: &Context, spec: &'s Spec) -> Result<Basis<'s>> {
    let project = &cx.project;
    obstacles::require_passed_verdict(&spec.state)?;

    let change = Change::of(project, spec, cx.cancel())?;
    obstacles::require_current_verdict(&spec.state, change.digest, &spec.document_digests())?;
    let proof = Proof::of(project, spec, &change).map_err(Obstacle::OpenCriteria)?;

    access_report::refresh(project, &spec.id)?;
    let reports = reports::read(cx, spec)?;

    let documentation = manuals::of_change(cx, spec, &change)?;
    if let Some(findings) = &documentation {
        obstacles::require_documentation(project.config.documentation_policy, findings)?;
    }

    let checks = rerun::recorded_checks(project, spec, &proof);
    let target = rerun::run_again(cx, spec, &change, &checks)?;
    let subject = review::subject(project, spec, &change)?;
    Ok(Basis {
        change,
        proof,
        reports,
        documentation,
        checks,
        target,
        subject,
    })
}

pub fn facts(cx: &Context, spec: &Spec, basis: &Basis) -> Result<Facts> {
    let project = &cx.project;
    let Basis { change, checks, .. } = basis;
    let (by_plugin, by_agent): (Vec<_>, Vec<_>) = basis
        .reports
        .iter()
        .partition(|report| report.is_by_plugin(project, spec));
    let review = review_facts(spec, basis.subject, &by_plugin);
    obstacles::require_current_review(&review)?;

    let unfinished_specs = if cx.is_autonomous() {
        overview::unfinished_others(project, &spec.id)
    } else {
        BTreeMap::new()
    };
    let new_findings = new_security_findings(cx, spec, change)?;
    let has_changed_code = !change.modules.is_empty();
    let has_work = has_changed_code || Run::load(project, &spec.id)?.has_batches();
    Ok(Facts {
        mode: spec.state.mode(),
        evidence_policy: project.config.evidence_policy,
        is_security_review_required: project.config.security_review_required,
        is_autonomous: cx.is_autonomous(),
        was_declined: spec.state.gate.is_some(),
        changed_modules: has_changed_code.then(|| change.names()),
        has_work,
        unconfirmed: basis.proof.unconfirmed.clone(),
        has_check_that_failed_first: checks.iter().any(|check| check.record.failed_first()),
        review,
        unfinished_specs,
        reports_by_agent: by_agent.iter().map(|report| report.file).collect(),
        new_findings,
        final_checks: Summary::of(&project.config, spec, change),
        must_final_checks_run: project.config.final_checks_must_run,
    })
}

fn review_facts(spec: &Spec, subject: Subject, reports_by_plugin: &[&Report]) -> ReviewFacts {
    let is_from_review = |report: &&Report| review::report::is_from_review(&report.text);
    let mut facts = ReviewFacts {
        wrote_report: reports_by_plugin.iter().any(is_from_review),
        ..ReviewFacts::default()
    };
    let Some(last) = spec.evidence.reviews.last() else {
        return facts;
    };
    if last.is_accepted() {
        facts.accepts_current_work = last.subject == subject;
    } else {
        facts.open_objections = Some(last.findings.objection_lines());
    }
    facts.unjudged.clone_from(&last.findings.unjudged);
    facts
}

fn new_security_findings(cx: &Context, spec: &Spec, change: &Change) -> Result<Vec<String>> {
    if !cx.project.config.security_review_required {
        return Ok(Vec::new());
    }
    let new = Flaws::of(cx, spec, change)?.new;
    Ok(new
        .iter()
        .filter(|flaw| flaws::is_serious(flaw))
        .map(Flaw::headline)
        .collect())
}
