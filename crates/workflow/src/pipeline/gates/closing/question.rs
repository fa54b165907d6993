//! The closing question. What failed comes first, then what rests on the person's word, and then
//! what was not checked.

use super::decision::{Confirmation, Facts};
use super::gather::Basis;
use super::rerun::Recorded;
use crate::access::place::Place;
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::documents::test_plan::Planned;
use crate::pipeline::evidence::words::{self, Labels};
use crate::pipeline::review::{self, Diff};
use crate::pipeline::spec::Spec;
use crate::project::config::FinalCheck;
use crate::question::{Question, Row, Table, Tone};

const MODULES_NAMED: usize = 12;

/// All that the question is made from.
pub struct Closing<'a> {
    pub spec: &'a Spec,
    pub basis: &'a Basis<'a>,
    pub facts: &'a Facts,
    pub confirmations: &'a [Confirmation],
    pub go_live_warnings: &'a [String],
}

impl Closing<'_> {
    pub fn question(&self, cx: &Context) -> Result<Question> {
        let Self { spec, basis, .. } = self;
        let final_checks = &self.facts.final_checks;
        let client = Labels::client_for(cx, spec);
        let labels = Labels::new(client.as_ref(), cx.language());

        let mut question = Question::new(say!("closing.ask", id = Phrase::quote(&spec.id, 200)));
        let modules = basis.change.modules.iter().map(|module| &module.name);
        let modules = Phrase::list(modules, MODULES_NAMED);
        question.note(say!("closing.modules", modules));
        self.add_risks(&mut question);
        review::wording::add_to_closing(&mut question, &spec.evidence.reviews, basis.subject);
        question.list(say!("closing.remarks"), final_checks.remarks());
        if let Some(place) = place_of(&basis.checks) {
            let seen = basis.checks.iter().map(|Recorded { criterion, record }| {
                let evidence = words::passed(record, &labels);
                say!("closing.seen", criterion = criterion.title(), evidence)
            });
            question.list(say!("closing.seen_on", place), seen);
        }
        question.list(say!("closing.passed"), final_checks.passes());

        question.table(self.criteria_table(&labels));
        question.table(final_checks.table());
        self.add_pictures(&mut question);
        let diff = Diff::of(cx, spec, &basis.change)?;
        let others = review::other_changed_files(cx, spec)?;
        question.list(
            say!("closing.not_in_diff"),
            diff.left_out.iter().chain(&others),
        );
        question.diff(say!("closing.diff"), &diff.text);
        Ok(question)
    }

    fn add_risks(&self, question: &mut Question) {
        let final_checks = &self.facts.final_checks;
        for failure in final_checks.failures() {
            question.risk(failure);
        }
        for confirmation in self.confirmations {
            match confirmation {
                // The checks themselves are among the risks.
                Confirmation::DespiteFailedChecks { .. } | Confirmation::WithoutChecks { .. } => {
                    question.note(confirmation.sentence());
                }
                _ => question.risk(confirmation.sentence()),
            }
        }
        let typed = &self.basis.proof.typed;
        if !typed.is_empty() {
            question.risk(say!("closing.typed", ids = Phrase::list(typed, usize::MAX)));
        }
        for gap in final_checks.gaps() {
            question.risk(gap);
        }
        for warning in self.go_live_warnings {
            question.risk(say!("closing.go_live", warning));
        }
        for note in self.basis.change.remarks() {
            question.risk(note);
        }
    }

    /// Those that rest on someone's word come first.
    fn criteria_table(&self, labels: &Labels) -> Table {
        let planned = self.basis.proof.planned.iter();
        let mut rows: Vec<_> = planned.map(|one| self.criterion_row(one, labels)).collect();
        rows.sort_by_key(|row| row.tone == Tone::Good);
        Table {
            title: say!("spec.criteria"),
            columns: vec![
                say!("closing.column.criterion"),
                say!("closing.column.result"),
                say!("closing.column.evidence"),
            ],
            rows,
        }
    }

    fn criterion_row(&self, planned: &Planned, labels: &Labels) -> Row {
        let Planned { criterion, row } = planned;
        let proof = &self.basis.proof;
        let record = self.spec.evidence.record_of(planned);
        let seen = match record.filter(|_| !proof.typed.contains(&criterion.id)) {
            Some(record) => words::passed(record, labels),
            None => say!("closing.planned", scenario = &row.scenario),
        };
        let mut unconfirmed = proof.unconfirmed.iter();
        let (tone, result, evidence) =
            match unconfirmed.find(|one| one.criterion.id == criterion.id) {
                Some(one) => {
                    let evidence = say!("evidence.also", first = &one.why, second = seen);
                    (Tone::Doubtful, say!("closing.on_your_word"), evidence)
                }
                None if proof.typed.contains(&criterion.id) => {
                    (Tone::Doubtful, say!("closing.on_agents_word"), seen)
                }
                None => (Tone::Good, say!("closing.proven"), seen),
            };
        let name = say!(
            "spec.passage",
            title = &criterion.id,
            words = &criterion.text
        );
        let cells = vec![name, result, evidence];
        Row { tone, cells }
    }

    /// Only those of the code as it is now, and those of a fault first.
    fn add_pictures(&self, question: &mut Question) {
        let mut pictures = Vec::new();
        for checks in self.spec.evidence.final_checks.values() {
            let smoke = checks.runs.get(&FinalCheck::Smoke);
            if smoke.is_some_and(|seen| seen.code == self.basis.change.digest) {
                pictures.extend(&checks.pictures);
            }
        }
        pictures.sort_by_key(|picture| !picture.shows_fault);
        for picture in pictures {
            let path = self.spec.dir.join(&picture.file);
            if path.is_file() {
                question.picture(&picture.title, path);
            }
        }
    }
}

/// Where the checks ran: on the server if any did. `None` if there is no check.
fn place_of(checks: &[Recorded]) -> Option<Phrase> {
    let on_server = checks.iter().find(|one| one.record.check.needs_server());
    let record = on_server.or(checks.first())?.record;
    // A check that had no target has the code's digest in its place.
    if record.target == record.code {
        return Some(say!("closing.the_source"));
    }
    let Some(Place {
        db, environment, ..
    }) = Place::named(&record.target_name)
    else {
        return Some(Phrase::from(&record.target_name));
    };
    let db = Phrase::quote(&db, usize::MAX);
    Some(say!("closing.the_database", db, environment))
}
