//! The project's specs side by side: where each stands, and what earlier ones learnt.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::text;

use super::logbook::{Kind, Logbook, Node};
use super::spec::{LOGBOOK, STATE};
use super::state::State;
use super::{Document, Phase, Spec};
use crate::project::{Project, specs};

const SPECS_SHOWN: usize = 60;
const NOTES_SHOWN: usize = 5;
/// How many first letters make two words one subject, as in `approval` and `approve`.
const STEM: usize = 5;

fn read<T: serde::de::DeserializeOwned>(project: &Project, id: &str, file: &str) -> Option<T> {
    project
        .trust
        .read(&specs::dir(project, id).ok()?.join(file))
        .ok()?
        .unchecked()
}

/// A line for each spec, the last ones if there are many.
pub fn specs(project: &Project) -> String {
    let ids = specs::ids(project);
    let line = |id: &String| match read::<State>(project, id, STATE) {
        Some(state) => {
            format!(
                "- {id}: {} ({}, verdict {})",
                state.phase,
                text::word(state.mode()),
                state.verdict_word()
            )
        }
        None => format!("- {id}: no state"),
    };
    let shown = ids[ids.len().saturating_sub(SPECS_SHOWN)..]
        .iter()
        .map(line);
    [format!(
        "{} in this project.",
        text::count(ids.len(), "spec")
    )]
    .into_iter()
    .chain(shown)
    .collect::<Vec<_>>()
    .join("\n")
}

/// The other specs that hold an open objection or unreviewed work, each with the time of its last move, unless the person
/// has been told since. A new spec would take their code as its base, and ask a new proxy and a new reviewer.
pub(super) fn loose_ends(project: &Project, own: &str) -> BTreeMap<String, String> {
    let trusted = |id: &str| {
        project
            .trust
            .read(&specs::dir(project, id).ok()?.join(STATE))
            .ok()?
            .last::<State>()
    };
    let states: Vec<_> = specs::ids(project)
        .into_iter()
        .filter_map(|id| Some((trusted(&id)?, id)))
        .collect();
    let told: BTreeSet<_> = states.iter().flat_map(|(state, _)| &state.beside).collect();
    let is_loose = |state: &State| {
        state.phase != Phase::Done
            && (state.phase == Phase::Blocked || state.phase.is_writing() || state.gate.is_some())
    };
    states
        .iter()
        .filter(|(state, id)| {
            id != own && is_loose(state) && !told.contains(&(id, &state.updated_at))
        })
        .map(|(state, id)| (id.clone(), state.updated_at.clone()))
        .collect()
}

/// The beginnings of the longer words, and each pair of Chinese characters.
fn subjects(prose: &str) -> BTreeSet<String> {
    let prose = prose.to_lowercase();
    let words = text::regex!(r"[\p{L}&&\P{Han}]{4,}")
        .find_iter(&prose)
        .map(|word| word.as_str());
    let is_telling = |word: &&str| {
        !text::regex!("^(about|after|also|because|before|each|from|have|into|must|only|should|than|that|their|then|there|they|this|when|where|which|will|with|would|odoo)$").is_match(word)
    };
    let runs = text::regex!(r"\p{Han}+")
        .find_iter(&prose)
        .map(|run| run.as_str().chars().collect::<Vec<_>>());
    let pairs = runs.flat_map(|run| run.windows(2).map(String::from_iter).collect::<Vec<_>>());
    words
        .filter(is_telling)
        .map(|word| word.trim_end_matches('s').chars().take(STEM).collect())
        .chain(pairs)
        .collect()
}

/// The notes and diagnoses of other specs that share the most words with this one's name and criteria.
pub fn related(project: &Project, spec: &Spec) -> Option<String> {
    let criteria = super::criteria::declared(&spec.documents[&Document::Spec]);
    let own = subjects(&criteria.iter().fold(spec.id.clone(), |all, criterion| {
        all + " " + &criterion.text
    }));
    let mut found = Vec::new();
    for id in specs::ids(project).into_iter().filter(|id| *id != spec.id) {
        let Some(logbook) = read::<Logbook>(project, &id, LOGBOOK) else {
            continue;
        };
        let is_lesson = |node: &&Node| {
            node.is_note
                || matches!(
                    node.kind,
                    Kind::Learning | Kind::Discarded | Kind::Diagnosis
                )
        };
        for node in logbook.nodes().iter().filter(is_lesson) {
            let shared = subjects(&format!("{id} {}", node.summary))
                .intersection(&own)
                .count();
            found.extend((shared > 0).then(|| {
                (
                    shared,
                    node.created_at.clone(),
                    format!(
                        "- {id}, {}: {}",
                        text::word(node.kind),
                        text::quote(&node.summary, 300)
                    ),
                )
            }));
        }
    }
    found.sort();
    let lines: Vec<_> = found
        .into_iter()
        .rev()
        .take(NOTES_SHOWN)
        .map(|(.., line)| line)
        .collect();
    (!lines.is_empty()).then(|| {
        format!(
            "Notes of other specs that may bear on this one:\n{}",
            lines.join("\n")
        )
    })
}
