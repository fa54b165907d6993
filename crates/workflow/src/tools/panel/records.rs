//! What a spec has on record: its final checks, reviews, checkpoints and logbook.

use serde_json::{Value, json};

use super::verdict::Review;
use crate::checkpoint;
use crate::error::Result;
use crate::pipeline::Spec;
use crate::pipeline::evidence::change::Change;
use crate::project::Project;

/// Of older entries, only the decisions are shown.
const LOGBOOK_SHOWN: usize = 100;

pub fn final_checks(spec: &Spec, change: Option<&Change>) -> Vec<Value> {
    let code = change
        .map(|change| change.digest)
        .or(spec.state.verdict_code);
    let mut shown = Vec::new();
    for (module, checks) in &spec.evidence.final_checks {
        for (check, seen) in &checks.runs {
            shown.push(json!({
                "module": module,
                "check": check,
                "state": seen.result.state,
                "lines": seen.result.lines,
                "at": seen.at,
                "isCurrent": Some(seen.code) == code,
            }));
        }
    }
    shown
}

/// A round is current if it is the last, and what it reviewed has not changed since.
pub fn reviews(spec: &Spec, last: Review) -> Vec<Value> {
    let rounds = &spec.evidence.reviews;
    let mut reviews = Vec::new();
    for round in rounds {
        let mut shown = json!(round);
        shown["isCurrent"] = (round.round == rounds.len() && last == Review::Current).into();
        reviews.push(shown);
    }
    reviews
}

pub fn checkpoints(project: &Project, spec: &Spec) -> Result<Vec<Value>> {
    let base = spec.state.base_checkpoint.as_ref();
    let mut shown = Vec::new();
    for checkpoint in checkpoint::list(project)? {
        if checkpoint.manifest.spec_id.as_ref() == Some(&spec.id) {
            shown.push(json!({
                "id": checkpoint.id,
                "files": checkpoint.file_count(),
                "createdAt": checkpoint.manifest.created_at,
                "isBase": base.is_some_and(|base| base.id == checkpoint.id),
            }));
        }
    }
    Ok(shown)
}

pub struct Logbook {
    pub entries: Vec<Value>,
    /// With those that are not shown.
    pub total: usize,
}

impl Logbook {
    pub fn of(spec: &Spec) -> Self {
        let all = spec.logbook.nodes();
        let first_recent = all.len().saturating_sub(LOGBOOK_SHOWN);
        let mut entries = Vec::new();
        for (index, entry) in all.iter().enumerate() {
            if index >= first_recent || entry.decided_by.is_some() {
                entries.push(json!({
                    "id": entry.id,
                    "kind": entry.kind,
                    "phase": entry.phase,
                    "summary": entry.summary,
                    "createdAt": entry.created_at,
                    "decidedBy": entry.decided_by,
                }));
            }
        }
        Self {
            entries,
            total: all.len(),
        }
    }
}
