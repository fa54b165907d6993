//! What keeps a spec from DONE, whatever the person would say. All here is pure.

use std::collections::BTreeMap;
use std::fmt;

use odoo_source::checks::{Finding, manual};
use sdd_base::digest::Digest;
use sdd_base::text;

use crate::error::Error;
use crate::pipeline::spec::State;
use crate::project::config::DocumentationPolicy;

const DOCUMENTATION_GAPS_SHOWN: usize = 12;

/// A reason to refuse DONE without asking the person, in the order in which they are looked for.
/// Its text names the way forward.
#[derive(Debug, PartialEq)]
pub enum Obstacle {
    NoPassedVerdict {
        verdict: &'static str,
    },
    StaleVerdict,
    OpenCriteria(Vec<String>),
    ReportGaps(Vec<String>),
    DocumentationGaps(Vec<String>),
    /// A criterion was checked on another target than the conversation's.
    OtherTarget {
        id: String,
        checked_on: String,
        target: String,
    },
    CheckCouldNotRun {
        id: String,
        cause: String,
    },
    ChecksFailedAgain(Vec<String>),
    StaleReview,
    TooManyFindings(usize),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPassedVerdict { verdict } => write!(
                f,
                "DONE needs a PASSED verdict, and the verdict is {verdict}. Close each criterion, \
                 then call operation=succeed."
            ),
            Self::StaleVerdict => f.write_str(
                "STALE verdict: the code or the documents are not those that it was given for. \
                 Run the checks again, then operation=succeed.",
            ),
            Self::OpenCriteria(open) => {
                write!(
                    f,
                    "Not ready for DONE: the evidence is not complete.{}",
                    bullets(open)
                )
            }
            Self::ReportGaps(gaps) => {
                write!(
                    f,
                    "Not ready for DONE, so the person was not asked:{}",
                    bullets(gaps)
                )
            }
            Self::DocumentationGaps(gaps) => write!(
                f,
                "Not ready for DONE: the documentation NEEDS_CONTENT in {}, so the person was not \
                 asked. See odoo_docs operation=check.{}",
                text::count(gaps.len(), "place"),
                bullets(gaps.iter().take(DOCUMENTATION_GAPS_SHOWN))
            ),
            Self::OtherTarget {
                id,
                checked_on,
                target,
            } => write!(
                f,
                "{id} was checked on {checked_on}, but this conversation's target is {target}. \
                 Choose that instance again, or run the check here."
            ),
            Self::CheckCouldNotRun { id, cause } => write!(
                f,
                "The stored checks run again for a verdict and for DONE, and that of {id} could \
                 not run. Nothing was recorded. {cause}"
            ),
            Self::ChecksFailedAgain(failures) => write!(
                f,
                "The stored checks ran again, and the verdict is FAILED. Fix the cause, check \
                 again, then succeed.{}",
                bullets(failures)
            ),
            Self::StaleReview => f.write_str(
                "STALE review: the code, a document or a check has changed since it was accepted. \
                 Call operation=review again.",
            ),
            Self::TooManyFindings(count) => write!(
                f,
                "Not ready for DONE: the change has {count} new security findings, too many to \
                 put to the person. Run odoo_security_scan, and fix them."
            ),
        }
    }
}

/// Each item on a new line of its own.
fn bullets<'a>(items: impl IntoIterator<Item = &'a String>) -> String {
    items
        .into_iter()
        .map(|item| format!("\n- {item}"))
        .collect()
}

impl From<Obstacle> for Error {
    fn from(obstacle: Obstacle) -> Self {
        Self::Refused(obstacle.to_string())
    }
}

pub fn require_passed_verdict(state: &State) -> Result<(), Obstacle> {
    if !state.has_passed() {
        return Err(Obstacle::NoPassedVerdict {
            verdict: state.verdict_word(),
        });
    }
    Ok(())
}

/// `code` and `documents` are the digests of the work as it is now.
pub fn require_current_verdict(
    state: &State,
    code: Digest,
    documents: &BTreeMap<String, String>,
) -> Result<(), Obstacle> {
    if state.verdict_code != Some(code) || state.verdict_artifacts.as_ref() != Some(documents) {
        return Err(Obstacle::StaleVerdict);
    }
    Ok(())
}

pub fn require_documentation(
    policy: DocumentationPolicy,
    findings: &[Finding],
) -> Result<(), Obstacle> {
    if policy != DocumentationPolicy::Required {
        return Ok(());
    }
    let gaps: Vec<_> = findings
        .iter()
        .filter(|finding| manual::is_blocking(finding))
        .map(|finding| format!("{} {}", finding.headline(), finding.hint))
        .collect();
    if !gaps.is_empty() {
        return Err(Obstacle::DocumentationGaps(gaps));
    }
    Ok(())
}

/// What is known of the independent review.
#[derive(Default)]
pub struct ReviewFacts {
    /// Whether the last round accepted the work as it is now.
    pub accepts_current_work: bool,
    /// Whether a report that DONE rests on is the one that the plugin wrote from the review.
    pub wrote_report: bool,
    /// The objections of the last round, if neither it nor the person has accepted the work.
    pub open_objections: Option<Vec<String>>,
    /// The criteria whose checks the last reviewer said nothing about.
    pub unjudged: Vec<String>,
}

/// The plugin's report of a review approves only the work that was reviewed.
pub fn require_current_review(review: &ReviewFacts) -> Result<(), Obstacle> {
    if review.wrote_report && !review.accepts_current_work {
        return Err(Obstacle::StaleReview);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_holds_only_for_the_code_and_the_documents_that_it_was_given_for() {
        let code = Digest::of("code");
        let documents = BTreeMap::from([("spec.md".to_owned(), "1".to_owned())]);
        let mut state = State::default();
        let none_yet = Obstacle::NoPassedVerdict {
            verdict: "none yet",
        };
        assert_eq!(require_passed_verdict(&state), Err(none_yet));

        state.pass(documents.clone(), code);
        assert_eq!(require_passed_verdict(&state), Ok(()));
        assert_eq!(require_current_verdict(&state, code, &documents), Ok(()));
        let stale = Err(Obstacle::StaleVerdict);
        assert_eq!(
            require_current_verdict(&state, Digest::of("edited"), &documents),
            stale
        );
        assert_eq!(
            require_current_verdict(&state, code, &BTreeMap::new()),
            stale
        );
    }

    #[test]
    fn a_review_is_stale_only_where_its_report_is_relied_on() {
        let mut review = ReviewFacts::default();
        assert_eq!(require_current_review(&review), Ok(()));
        review.wrote_report = true;
        assert_eq!(require_current_review(&review), Err(Obstacle::StaleReview));
        review.accepts_current_work = true;
        assert_eq!(require_current_review(&review), Ok(()));
    }
}
