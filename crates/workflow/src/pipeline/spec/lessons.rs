//! What other specs have learnt that may bear on this one.

use std::collections::BTreeSet;

use sdd_base::text::{self, regex};

use super::authority::{self, LOGBOOK};
use super::folder::Spec;
use super::logbook::{Kind, Logbook, Node};
use crate::pipeline::documents::{Document, criteria};
use crate::project::{Project, specs};

const NOTES_SHOWN: usize = 5;
/// How many first letters make two words one subject, as in `approval` and `approve`.
const STEM: usize = 5;

/// The order of the fields is the ranking: the most shared subjects, and then the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lesson {
    shared_subjects: usize,
    created_at: String,
    line: String,
}

/// The notes and diagnoses of other specs that share the most words with this one's name and
/// criteria.
pub fn related(project: &Project, spec: &Spec) -> Option<String> {
    let own_subjects = subjects_of(spec);
    let mut lessons = Vec::new();
    for id in specs::ids(project) {
        if id != spec.id {
            lessons.extend(lessons_in(project, &id, &own_subjects));
        }
    }
    if lessons.is_empty() {
        return None;
    }
    lessons.sort();
    let best = lessons.into_iter().rev().take(NOTES_SHOWN);
    let lines: Vec<_> = best.map(|lesson| lesson.line).collect();
    Some(format!(
        "Notes of other specs that may bear on this one:\n{}",
        lines.join("\n")
    ))
}

/// The lessons of spec `id` that are about any of the `wanted` subjects.
fn lessons_in(project: &Project, id: &str, wanted: &BTreeSet<String>) -> Vec<Lesson> {
    let held = authority::peek(project, id, LOGBOOK);
    let logbook: Logbook = held.and_then(|held| held.unchecked()).unwrap_or_default();
    let mut lessons = Vec::new();
    for node in logbook.nodes().iter().filter(|node| is_lesson(node)) {
        let subjects = subjects_in(&format!("{id} {}", node.summary));
        let shared_subjects = subjects.intersection(wanted).count();
        if shared_subjects > 0 {
            let summary = text::quote(&node.summary, 300);
            lessons.push(Lesson {
                shared_subjects,
                created_at: node.created_at.clone(),
                line: format!("- {id}, {}: {summary}", text::word(node.kind)),
            });
        }
    }
    lessons
}

fn is_lesson(node: &Node) -> bool {
    node.is_note
        || matches!(
            node.kind,
            Kind::Learning | Kind::Discarded | Kind::Diagnosis
        )
}

fn subjects_of(spec: &Spec) -> BTreeSet<String> {
    let mut prose = spec.id.clone();
    for criterion in criteria::declared(&spec.documents[&Document::Spec]) {
        prose.push(' ');
        prose.push_str(&criterion.text);
    }
    subjects_in(&prose)
}

/// The beginnings of the longer words, and each pair of Chinese characters.
fn subjects_in(prose: &str) -> BTreeSet<String> {
    let prose = prose.to_lowercase();
    let mut subjects = BTreeSet::new();
    for word in regex!(r"[\p{L}&&\P{Han}]{4,}").find_iter(&prose) {
        if !is_common(word.as_str()) {
            let singular = word.as_str().trim_end_matches('s');
            subjects.insert(singular.chars().take(STEM).collect());
        }
    }
    for run in regex!(r"\p{Han}+").find_iter(&prose) {
        let characters: Vec<_> = run.as_str().chars().collect();
        subjects.extend(characters.windows(2).map(String::from_iter));
    }
    subjects
}

/// Whether the word tells nothing about a subject.
fn is_common(word: &str) -> bool {
    let common = regex!(
        "^(about|after|also|because|before|each|from|have|into|must|only|should|than|that|their|\
         then|there|they|this|when|where|which|will|with|would|odoo)$"
    );
    common.is_match(word)
}
