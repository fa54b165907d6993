//! The project's specs, and what each one is to the conversation.

use std::cmp::Reverse;

use sdd_base::text;
use serde::Serialize;

use crate::pipeline::spec::overview;
use crate::pipeline::{Document, Mode, Phase, Position};
use crate::project::{Project, specs};
use crate::store::files;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    Own,
    /// The project's latest spec, which the conversation works under but has never named.
    Adopted,
    Other,
}

impl Relation {
    pub fn of(position: &Position, id: &str) -> Self {
        let pointer = &position.pointer;
        if pointer.spec_id.as_deref() != Some(id) {
            Self::Other
        } else if pointer.is_adopted {
            Self::Adopted
        } else {
            Self::Own
        }
    }
}

/// It has no verdict, because only a look at the code tells whether one still holds.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    id: String,
    title: String,
    relation: Relation,
    /// These three are `None` for a state that carries no authority.
    phase: Option<Phase>,
    mode: Option<Mode>,
    updated_at: Option<String>,
}

/// The spec that moved last comes first.
pub fn list(project: &Project, position: &Position, ids: &[String]) -> Vec<Listed> {
    let mut listed = Vec::new();
    for id in ids {
        let state = overview::trusted_state(project, id);
        listed.push(Listed {
            id: id.clone(),
            title: title(id, &text_of(project, id)),
            relation: Relation::of(position, id),
            phase: state.as_ref().map(|state| state.phase),
            mode: state.as_ref().and_then(|state| state.mode),
            updated_at: state.map(|state| state.updated_at),
        });
    }
    listed.sort_by_cached_key(|spec| Reverse(spec.updated_at.clone()));
    listed
}

/// The text of `spec.md`. It is empty if that cannot be read.
pub fn text_of(project: &Project, id: &str) -> String {
    let read =
        specs::dir(project, id).and_then(|dir| files::read_text(&dir.join(Document::Spec.file())));
    read.ok().flatten().unwrap_or_default()
}

pub fn title(id: &str, spec: &str) -> String {
    let heading = spec.lines().find_map(|line| line.strip_prefix("# "));
    text::clip(heading.unwrap_or(id).trim(), 300)
}
