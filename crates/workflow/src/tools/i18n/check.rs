//! How far a module is translated, and whether that closes the spec's criterion. Odoo is not asked.

use std::path::Path;

use odoo_source::checks::translations::{self as rules, Counts, Progress, Review};
use odoo_source::checks::{self, Finding};
use sdd_base::text;

use super::types::{Output, Params};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::claim::{self, Claim};
use crate::pipeline::spec::Check;
use crate::sources;
use crate::tools::findings;

/// The languages that a call looks at.
struct Selection {
    /// Those that the call names, else the spec's. If there are none, each that has a file counts.
    languages: Vec<String>,
    /// The id of the spec's criterion for its languages, if all of them are selected.
    spec_criterion: Option<String>,
}

impl Selection {
    fn of(cx: &Context, params: &Params) -> Self {
        let mut languages = params.languages();
        let mut spec_criterion = None;
        if let Some(criterion) = claim::translation_criterion(cx) {
            let required = criterion.languages;
            if languages.is_empty() {
                languages.clone_from(&required);
            }
            if required.iter().all(|language| languages.contains(language)) {
                spec_criterion = Some(criterion.id);
            }
        }
        Self {
            languages,
            spec_criterion,
        }
    }
}

/// Runs the translation rules over the module in `dir`.
pub fn review(cx: &Context, dir: &Path, languages: &[String]) -> Result<Review> {
    let review = sources::with_module(cx, dir, |_, module| rules::review(module, languages))?;
    Ok(review?)
}

pub fn status(cx: &Context, params: &Params, dir: &Path) -> Result<Output> {
    let review = review(cx, dir, &Selection::of(cx, params).languages)?;
    let mut lines = vec![progress_line(&review)];
    for finding in &review.findings {
        if finding.rule == rules::SYNTAX.id {
            lines.push(finding.headline());
        }
    }
    Ok(Output {
        ok: true,
        ..Output::new(params, lines.join("\n"))
    })
}

pub fn check(cx: &Context, params: &Params, dir: &Path) -> Result<Output> {
    let selection = Selection::of(cx, params);
    let claim = prepare_claim(cx, params, dir, &selection)?;
    let review = review(cx, dir, &selection.languages)?;
    let ok = is_clean(&review);
    let verdict = if ok { "OK" } else { "NOT OK" };
    let tally = checks::tally(&review.findings);
    let mut summary = vec![format!("{verdict}: {tally}. {}", progress_line(&review))];

    if let Some(mut claim) = claim {
        let mut failing = Vec::new();
        // Each of the spec's modules must have the spec's languages.
        if selection.spec_criterion.is_some() {
            failing = failing_others(cx, dir, claim.changed(), &selection.languages)?;
            widen_to_changed_modules(&mut claim);
        }
        if !failing.is_empty() {
            let failing = text::list(&failing, 10);
            summary.push(format!(
                "The spec also changes {failing}, whose check fails."
            ));
        }
        let has_passed = ok && failing.is_empty();
        summary.push(claim.record_outcome(cx, None, has_passed.into()));
    }
    let detail = findings::page(cx, &summary.join("\n"), &review.findings, params.offset);
    Ok(Output {
        ok,
        findings: review.findings,
        ..Output::new(params, detail)
    })
}

/// For the criteria that the call names, and for the spec's criterion for its languages.
fn prepare_claim(
    cx: &Context,
    params: &Params,
    dir: &Path,
    selection: &Selection,
) -> Result<Option<Claim>> {
    let mut ids = params.criteria.clone();
    if let Some(id) = &selection.spec_criterion
        && !ids.contains(id)
    {
        ids.push(id.clone());
    }
    let claim = Claim::on_source(cx, &ids, dir, |dir| Check::Translated {
        dirs: vec![dir],
        languages: selection.languages.clone(),
    });
    match claim {
        // Another module than the spec's may be checked too.
        Err(_) if params.criteria.is_empty() => Ok(None),
        claim => claim,
    }
}

/// Those of the `changed` folders, besides `dir`, whose translations have an error.
fn failing_others(
    cx: &Context,
    dir: &Path,
    changed: &[String],
    languages: &[String],
) -> Result<Vec<String>> {
    let mut failing = Vec::new();
    for folder in changed {
        let other = cx.project.root.join(folder);
        if other != dir && !is_clean(&review(cx, &other, languages)?) {
            failing.push(folder.clone());
        }
    }
    Ok(failing)
}

fn widen_to_changed_modules(claim: &mut Claim) {
    let changed = claim.changed().to_vec();
    if let Check::Translated { dirs, .. } = claim.check_mut()
        && !changed.is_empty()
    {
        *dirs = changed;
    }
}

fn is_clean(review: &Review) -> bool {
    !review.findings.iter().any(Finding::is_error)
}

fn progress_line(review: &Review) -> String {
    let describe = |Progress { language, counts }: &Progress| match counts {
        Some(Counts { translated, total }) => format!("{language}: {translated}/{total}"),
        None => format!("{language}: MISSING"),
    };
    let languages = review.languages.iter().map(describe);
    format!("Translated: {}.", text::list(languages, 100))
}
