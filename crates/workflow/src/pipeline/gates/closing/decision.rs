//! Whether a spec ends, and on whose word. All here is pure: no disk, no host and no Odoo.

use std::collections::BTreeMap;

use super::obstacles::{Obstacle, ReviewFacts};
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::Unconfirmed;
use crate::pipeline::final_checks::{Item, Summary};
use crate::pipeline::phase::Mode;
use crate::pipeline::review::wording;
use crate::project::config::EvidencePolicy;

/// The person cannot weigh more new security findings than this in one question.
const MAX_FINDINGS_TO_ACCEPT: usize = 20;

/// All that the decision goes by, for a spec that has met no [`Obstacle`] so far.
pub struct Facts {
    pub mode: Mode,
    pub evidence_policy: EvidencePolicy,
    pub is_security_review_required: bool,
    pub is_autonomous: bool,
    /// Whether an earlier answer at this gate, such as a no from the person, is on record.
    pub was_declined: bool,
    /// The names of the changed modules, or `None` if there are none.
    pub changed_modules: Option<String>,
    /// Whether a module has changed or a batch was applied.
    pub has_work: bool,
    pub unconfirmed: Vec<Unconfirmed>,
    /// Whether some check that passes now was seen to fail before.
    pub has_check_that_failed_first: bool,
    pub review: ReviewFacts,
    /// In an autonomous run, the unfinished specs that the person has not been told of. Each has
    /// the time of its last move.
    pub unfinished_specs: BTreeMap<String, String>,
    /// The reports that DONE rests on, and that the plugin did not write.
    pub reports_by_agent: Vec<&'static str>,
    /// The headline of each serious security finding that the change has brought.
    pub new_findings: Vec<String>,
    pub final_checks: Summary,
    /// Whether a final check that could not run needs the person, as one that failed does.
    pub must_final_checks_run: bool,
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    Refuse(Obstacle),
    /// The person accepts the result, and with it each of these. There may be none.
    Ask(Vec<Confirmation>),
    /// The person has delegated the run, and nothing rests on their word.
    Close,
}

/// Something that the plugin could not establish, so that the spec ends only on the person's word.
/// No setting, report or proxy gets one past them.
#[derive(Debug, PartialEq)]
pub enum Confirmation {
    DespiteFailedChecks { names: Vec<Phrase> },
    WithoutChecks { names: Vec<Phrase> },
    CriterionHolds { title: String, why: Phrase },
    BugShowed,
    OverObjections { objections: Vec<String> },
    UnjudgedChecksAreFair { ids: Vec<String> },
    UnreviewedCode { modules: String },
    BesideUnfinishedSpec { id: String },
    ReportsByAgent { files: Vec<&'static str> },
    SecurityFinding { headline: String },
}

impl Confirmation {
    /// What the person agrees to, addressed to them.
    pub fn sentence(&self) -> Phrase {
        match self {
            Self::DespiteFailedChecks { names } => {
                say!("closing.confirm.failed", names = Phrase::clauses(names))
            }
            Self::WithoutChecks { names } => {
                say!(
                    "closing.confirm.not_checked",
                    names = Phrase::clauses(names)
                )
            }
            Self::CriterionHolds { title, why } => say!("closing.confirm.criterion", title, why),
            Self::BugShowed => say!("closing.confirm.bug"),
            Self::OverObjections { objections } => {
                say!(
                    "closing.confirm.objections",
                    objections = wording::quoted(objections)
                )
            }
            Self::UnjudgedChecksAreFair { ids } => {
                say!(
                    "closing.confirm.unjudged",
                    ids = Phrase::list(ids, usize::MAX)
                )
            }
            Self::UnreviewedCode { modules } => say!("closing.confirm.unreviewed", modules),
            Self::BesideUnfinishedSpec { id } => {
                say!("closing.confirm.beside", id = Phrase::quote(id, 200))
            }
            Self::ReportsByAgent { files } => {
                say!(
                    "closing.confirm.reports",
                    files = Phrase::list(files.iter().copied(), 3)
                )
            }
            Self::SecurityFinding { headline } => say!("closing.confirm.finding", headline),
        }
    }
}

pub fn decide(facts: &Facts) -> Decision {
    if facts.new_findings.len() > MAX_FINDINGS_TO_ACCEPT {
        return Decision::Refuse(Obstacle::TooManyFindings(facts.new_findings.len()));
    }
    let mut confirmations = about_final_checks(facts);
    confirmations.extend(about_evidence(facts));
    confirmations.extend(about_review(facts));
    confirmations.extend(about_other_specs(facts));
    confirmations.extend(about_reports_and_findings(facts));
    // With nothing changed since the gate, whatever meets the criteria has passed no review.
    let may_end_unasked = facts.is_autonomous && !facts.was_declined && facts.has_work;
    if may_end_unasked && confirmations.is_empty() {
        return Decision::Close;
    }
    Decision::Ask(confirmations)
}

fn about_final_checks(facts: &Facts) -> Vec<Confirmation> {
    let names_of = |items: Vec<&Item>| Vec::from_iter(items.into_iter().map(Item::name));
    let mut needed = Vec::new();
    let names = names_of(facts.final_checks.failed());
    if !names.is_empty() {
        needed.push(Confirmation::DespiteFailedChecks { names });
    }
    let names = names_of(facts.final_checks.unfinished());
    if facts.must_final_checks_run && !names.is_empty() {
        needed.push(Confirmation::WithoutChecks { names });
    }
    needed
}

fn about_evidence(facts: &Facts) -> Vec<Confirmation> {
    let mut needed = Vec::new();
    for Unconfirmed { criterion, why } in &facts.unconfirmed {
        needed.push(Confirmation::CriterionHolds {
            title: criterion.title(),
            why: why.clone(),
        });
    }
    if facts.evidence_policy == EvidencePolicy::Recorded
        && facts.mode == Mode::Bug
        && !facts.has_check_that_failed_first
    {
        needed.push(Confirmation::BugShowed);
    }
    needed
}

fn about_review(facts: &Facts) -> Vec<Confirmation> {
    let review = &facts.review;
    let mut needed = Vec::new();
    if let Some(objections) = &review.open_objections {
        needed.push(Confirmation::OverObjections {
            objections: objections.clone(),
        });
    } else if !review.unjudged.is_empty() {
        needed.push(Confirmation::UnjudgedChecksAreFair {
            ids: review.unjudged.clone(),
        });
    }
    // A functional spec's security report is about its batches, and says nothing of code.
    if facts.is_security_review_required
        && facts.mode == Mode::Functional
        && !review.accepts_current_work
        && let Some(modules) = &facts.changed_modules
    {
        needed.push(Confirmation::UnreviewedCode {
            modules: modules.clone(),
        });
    }
    needed
}

fn about_other_specs(facts: &Facts) -> Vec<Confirmation> {
    let ids = facts.unfinished_specs.keys().cloned();
    ids.map(|id| Confirmation::BesideUnfinishedSpec { id })
        .collect()
}

fn about_reports_and_findings(facts: &Facts) -> Vec<Confirmation> {
    let mut needed = Vec::new();
    if !facts.reports_by_agent.is_empty() {
        needed.push(Confirmation::ReportsByAgent {
            files: facts.reports_by_agent.clone(),
        });
    }
    for headline in &facts.new_findings {
        needed.push(Confirmation::SecurityFinding {
            headline: headline.clone(),
        });
    }
    needed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::documents::criteria::Criterion;
    use crate::pipeline::spec::final_checks::{CheckResult, CheckState};
    use crate::project::config::FinalCheck;

    /// An autonomous run in which all is proven and reviewed.
    fn flawless() -> Facts {
        Facts {
            mode: Mode::Create,
            evidence_policy: EvidencePolicy::Recorded,
            is_security_review_required: true,
            is_autonomous: true,
            was_declined: false,
            changed_modules: Some("sale_limit".to_owned()),
            has_work: true,
            unconfirmed: Vec::new(),
            has_check_that_failed_first: false,
            review: ReviewFacts {
                accepts_current_work: true,
                ..ReviewFacts::default()
            },
            unfinished_specs: BTreeMap::new(),
            reports_by_agent: Vec::new(),
            new_findings: Vec::new(),
            final_checks: Summary::default(),
            must_final_checks_run: false,
        }
    }

    fn decide_with(change: impl FnOnce(&mut Facts)) -> Decision {
        let mut facts = flawless();
        change(&mut facts);
        decide(&facts)
    }

    #[test]
    fn only_delegated_work_that_was_never_declined_ends_unasked() {
        assert_eq!(decide(&flawless()), Decision::Close);
        let ask = Decision::Ask(Vec::new());
        assert_eq!(decide_with(|facts| facts.is_autonomous = false), ask);
        assert_eq!(decide_with(|facts| facts.was_declined = true), ask);
        assert_eq!(decide_with(|facts| facts.has_work = false), ask);
    }

    #[test]
    fn a_failed_final_check_always_needs_the_person_and_an_unfinished_one_if_so_set() {
        let ends_unasked = |state, must_run| {
            let decision = decide_with(|facts| {
                facts.must_final_checks_run = must_run;
                facts.final_checks.items.push(Item {
                    module: "shop".to_owned(),
                    check: FinalCheck::Smoke,
                    result: CheckResult::new(state, "Why."),
                });
            });
            decision == Decision::Close
        };
        assert!(!ends_unasked(CheckState::Failed, false));
        for state in [CheckState::NotRun, CheckState::Partial] {
            assert!(ends_unasked(state, false) && !ends_unasked(state, true));
        }
        assert!(ends_unasked(CheckState::Noted, true) && ends_unasked(CheckState::Passed, true));
    }

    #[test]
    fn a_bug_that_no_check_showed_needs_the_persons_word() {
        let mut facts = Facts {
            mode: Mode::Bug,
            ..flawless()
        };
        assert_eq!(decide(&facts), Decision::Ask(vec![Confirmation::BugShowed]));
        facts.has_check_that_failed_first = true;
        assert_eq!(decide(&facts), Decision::Close);
        facts.has_check_that_failed_first = false;
        facts.evidence_policy = EvidencePolicy::Declared;
        assert_eq!(decide(&facts), Decision::Close);
    }

    #[test]
    fn code_in_a_functional_spec_needs_a_review_or_the_persons_word() {
        let mut facts = Facts {
            mode: Mode::Functional,
            ..flawless()
        };
        assert_eq!(decide(&facts), Decision::Close);
        facts.review.accepts_current_work = false;
        let unreviewed = Confirmation::UnreviewedCode {
            modules: "sale_limit".to_owned(),
        };
        assert_eq!(decide(&facts), Decision::Ask(vec![unreviewed]));
        facts.changed_modules = None;
        assert_eq!(decide(&facts), Decision::Close);
    }

    #[test]
    fn too_many_findings_are_not_put_to_the_person() {
        let with_findings =
            |count| decide_with(|facts| facts.new_findings = vec![String::new(); count]);
        assert!(matches!(with_findings(20), Decision::Ask(all) if all.len() == 20));
        assert_eq!(
            with_findings(21),
            Decision::Refuse(Obstacle::TooManyFindings(21))
        );
    }

    #[test]
    fn one_question_holds_all_that_needs_the_persons_word() {
        let decision = decide_with(|facts| {
            let criterion = Criterion {
                id: "AC1".to_owned(),
                text: "It prints".to_owned(),
            };
            facts.unconfirmed.push(Unconfirmed {
                criterion,
                why: "a manual check".into(),
            });
            facts.review.unjudged.push("AC3".to_owned());
            facts
                .unfinished_specs
                .insert("002".to_owned(), String::new());
            facts.reports_by_agent.push("security-report.md");
            facts.new_findings.push("raw SQL".to_owned());
        });
        let Decision::Ask(confirmations) = decision else {
            panic!("{decision:?}");
        };
        let sentences = confirmations.iter().map(|one| one.sentence().to_string());
        assert_eq!(
            Vec::from_iter(sentences),
            [
                "You confirm that AC1 \"It prints\" holds (a manual check).",
                "You confirm that the check of AC3 is a fair one (the reviewer did not judge it).",
                "You agree that it may end beside the unfinished spec \"002\".",
                "You accept security-report.md, which the agent wrote.",
                "You accept the new security finding [raw SQL].",
            ]
        );
    }
}
