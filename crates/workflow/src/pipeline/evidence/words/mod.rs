//! A criterion's evidence in words for a person, with the labels of Odoo's screens.

mod domain;
mod labels;

use odoo_client::condition::{Condition, Expect};

pub use self::labels::Labels;
use crate::phrase::{Phrase, say};
use crate::pipeline::documents::test_plan::{Layer, Row};
use crate::pipeline::spec::check::WHOLE_SUITE;
use crate::pipeline::spec::{Check, Record};

const NAMES_SHOWN: usize = 12;
const TESTS_SHOWN: usize = 6;

/// What is true if the check passes, as a clause.
pub fn check(check: &Check, labels: &Labels) -> Phrase {
    let names = |names| Phrase::list(names, NAMES_SHOWN);
    match check {
        Check::Postcondition {
            model, condition, ..
        } => records(model, condition, labels),
        Check::Installs { modules } => say!("evidence.installs", modules = names(modules)),
        Check::FinalChecks { modules, failed } if failed.is_empty() => {
            say!("evidence.final_checks", modules = names(modules))
        }
        Check::FinalChecks { failed, .. } => final_failures(failed),
        Check::Tests { module, tests, .. } if tests == &[WHOLE_SUITE] => {
            say!("evidence.all_tests", module)
        }
        Check::Tests { module, tests, .. } => {
            let tests = Phrase::list(tests, TESTS_SHOWN);
            say!("evidence.tests", module, tests)
        }
        Check::Validates {
            dir,
            version,
            is_complete: true,
        } => say!("evidence.validates", dir = folder(dir), version = *version),
        Check::Validates { dir, version, .. } => {
            say!(
                "evidence.validates_in_part",
                dir = folder(dir),
                version = *version
            )
        }
        Check::ScansClean { dir } => say!("evidence.scans_clean", dir = folder(dir)),
        Check::Documented { dir } => say!("evidence.documented", dir = folder(dir)),
        Check::Translated { dirs, languages } => say!(
            "evidence.translated",
            dirs = Phrase::list(dirs.iter().map(|dir| folder(dir)), NAMES_SHOWN),
            languages = names(languages)
        ),
        Check::Batches {
            batches, replaced, ..
        } => {
            let count = batches.len();
            let ids = Phrase::list(batches.iter().map(|(id, _)| id), NAMES_SHOWN);
            let holds = say!("evidence.batches", ids, count);
            if replaced.is_empty() {
                return holds;
            }
            say!("evidence.but_replaced", holds)
        }
    }
}

fn final_failures(failed: &[String]) -> Phrase {
    say!("evidence.final_failures", count = failed.len())
}

/// The project's root is an empty path.
fn folder(dir: &str) -> &str {
    if dir.is_empty() { "." } else { dir }
}

fn records(model: &str, condition: &Condition, labels: &Labels) -> Phrase {
    let kind = labels.model(model);
    let found = match (condition.expect, condition.count) {
        (Expect::Missing, _) | (Expect::Count, None | Some(0)) => say!("evidence.no_record", kind),
        (Expect::Exists, _) => say!("evidence.some_record", kind),
        (Expect::Count, Some(count)) => say!("evidence.record_count", kind, count),
    };
    match domain::in_words(model, &condition.domain, labels) {
        Some(conditions) => say!("evidence.where", found, conditions),
        None => found,
    }
}

/// What the plugin saw of a check that passed.
pub fn passed(record: &Record, labels: &Labels) -> Phrase {
    let clause = check(&record.check, labels);
    if record.failed_first() {
        return say!("evidence.failed_first", clause);
    }
    clause
}

/// Why a check that passed does not prove its criterion by itself. `None` if it does.
pub fn doubts(record: &Record) -> Option<Phrase> {
    let mut doubts = Vec::new();
    if let Some(doubt) = &record.doubt {
        doubts.push(say!("evidence.other_code", doubt));
    }
    if record.replaced_a_failure() {
        doubts.push(match &record.replaced {
            Some(earlier) => say!("evidence.replaced_known", earlier),
            None => say!("evidence.replaced"),
        });
    }
    if let Check::Batches { replaced, .. } = &record.check
        && !replaced.is_empty()
    {
        doubts.push(say!("evidence.gone", what = Phrase::list(replaced, 3)));
    }
    if let Check::FinalChecks { failed, .. } = &record.check
        && !failed.is_empty()
    {
        doubts.push(final_failures(failed));
    }
    let join = |first, second| say!("evidence.also", first, second);
    doubts.into_iter().reduce(join)
}

/// Why a criterion that no recorded check covers waits for the person's word. `None` if it is not
/// ready for that.
pub fn without_check(row: &Row) -> Option<Phrase> {
    if row.layer() == Some(Layer::Manual) && !row.reads_failed() {
        return Some(say!("evidence.manual"));
    }
    let status = Phrase::quote(&row.status, 80);
    row.reads_pass().then(|| say!("evidence.typed", status))
}
