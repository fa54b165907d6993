//! A spec whose files the plugin did not write: a teammate's checkout, the TypeScript plugin's, or a forgery.

use sdd_base::{refuse, text};

use super::advance::documents_to_leave;
use super::spec::{BASELINE, EVIDENCE, STATE};
use super::state::{Base, State};
use super::{Document, Phase, Spec};
use crate::checkpoint::{
    Checkpoint, {self},
};
use crate::error::Result;
use crate::project::Project;
use crate::store::{Held, Lock, files};

pub struct Adoption {
    spec: Spec,
}

/// Repairs the spec's damaged files and says so, and returns what is left for the person to accept.
pub fn inspect(project: &Project, id: &str) -> Result<(Vec<String>, Option<Adoption>)> {
    Spec::existing_dir(project, id)?;
    let mut spec = Spec::load_unchecked(project, &project.lock()?, id)?;
    let recovered = std::mem::take(&mut spec.recovered);
    let is_foreign = spec.foreign().next().is_some();
    Ok((recovered, is_foreign.then_some(Adoption { spec })))
}

impl Adoption {
    pub fn files(&self) -> Vec<Held> {
        self.spec.foreign().cloned().collect()
    }

    fn is_foreign(&self, name: &str) -> bool {
        self.spec.foreign().any(|held| held.path.ends_with(name))
    }

    /// The documents of the gates that the state claims to have passed, if the state or the baseline is in question.
    fn documents(&self) -> Option<Vec<Document>> {
        let state = &self.spec.state;
        let passed = [Phase::ReadSpec, Phase::Architecture]
            .into_iter()
            .filter(|gate| *gate < state.reached());
        (self.is_foreign(STATE) || self.is_foreign(BASELINE)).then(|| {
            passed
                .flat_map(|gate| documents_to_leave(gate, state.mode()))
                .collect()
        })
    }

    pub fn effect(&self) -> String {
        let Spec {
            id,
            state,
            baseline,
            documents,
            ..
        } = &self.spec;
        let mut effects = Vec::new();
        if let Some(approved) = self.documents() {
            let was = self
                .spec
                .foreign()
                .find(|held| held.path.ends_with(STATE))
                .and_then(Held::last::<State>);
            let was = was
                .map(|was| {
                    format!(
                        " (the plugin left it in {}, iteration {})",
                        was.phase, was.iterations_used
                    )
                })
                .unwrap_or_default();
            let allows = if state.phase.is_writing() {
                ", which allows changes to source and Odoo"
            } else {
                ""
            };
            effects.push(format!(
                "put spec {} in phase {}{was}{allows}, at iteration {} of {}, with verdict {}",
                text::quote(id, 200),
                state.phase,
                state.iterations_used,
                state.max_iterations,
                state.verdict_word()
            ));
            if !approved.is_empty() {
                let mut drift = if baseline.has_entries() {
                    baseline.requirement_drift(&documents[&Document::Spec])
                } else {
                    Vec::new()
                };
                drift.extend(
                    baseline
                        .drifted(documents)
                        .iter()
                        .map(|document| format!("{document} differs from its approved text")),
                );
                let drift = if drift.is_empty() {
                    String::new()
                } else {
                    format!(" ({})", text::list(drift, 8))
                };
                effects.push(format!(
                    "count {} as approved by you, as they read now{drift}",
                    text::list(approved, 3)
                ));
            }
        }
        if self.is_foreign(EVIDENCE) {
            effects.push(format!(
                "count as evidence the checks of {}, which this plugin did not see run",
                text::list(self.spec.evidence.ids(), 12)
            ));
            effects.extend(
                self.spec.evidence.reviews.last().map(|last| {
                    format!("count its review ({})", text::quote(&last.headline(), 200))
                }),
            );
        }
        if effects.is_empty() {
            effects.push(format!(
                "replace the logbook of spec {} with one of {} entries",
                text::quote(id, 200),
                self.spec.logbook.nodes().len()
            ));
        }
        effects.join(", and ")
    }

    pub fn require_unchanged(&self, project: &Project, lock: &Lock) -> Result<()> {
        let now = Spec::load_unchecked(project, lock, &self.spec.id)?;
        if (&now.held, &now.documents) != (&self.spec.held, &self.spec.documents) {
            refuse!(
                "The files of spec {} changed while the person was deciding, so the approval is void. Call again.",
                self.spec.id
            );
        }
        Ok(())
    }

    pub fn accept(self, project: &Project, lock: &Lock) -> Result<()> {
        let mut spec = self.spec.clone();
        self.spec
            .foreign()
            .try_for_each(|held| project.trust.accept(lock, held))?;
        if let Some(approved) = self.documents() {
            spec.baseline
                .documents
                .retain(|document, _| approved.contains(document));
            approved.into_iter().for_each(|document| {
                spec.baseline
                    .approve(document, &self.spec.documents[&document])
            });
        }
        // A run of the TypeScript plugin has no base checkpoint, so its oldest one stands in.
        let is_own =
            |checkpoint: &Checkpoint| checkpoint.manifest.spec_id.as_ref() == Some(&spec.id);
        if spec.state.base_checkpoint.is_none()
            && spec.state.reached().is_writing()
            && let Some(oldest) = checkpoint::list(project)?.into_iter().find(is_own)
            && let Ok(tree) = oldest.tree(project)
        {
            checkpoint::mark_base(project, &oldest.id, true)?;
            spec.state.base_checkpoint = Some(Base {
                id: oldest.id,
                tree: tree.digest(),
            });
        }
        spec.note_approval(&format!(
            "Accepted files that the plugin did not write, to {}.",
            self.effect()
        ));
        spec.save(project, lock, &self.spec)
    }

    /// Marks the spec BLOCKED without giving its files any authority.
    pub fn block(mut self, project: &Project) -> Result<()> {
        let (lock, path) = (project.lock()?, self.spec.dir.join(STATE));
        self.require_unchanged(project, &lock)?;
        self.spec.state.block();
        if self.is_foreign(STATE) {
            files::write_json(&path, &self.spec.state)
        } else {
            project.trust.write_json(&lock, &path, &self.spec.state)
        }
    }

    /// Whether the plugin has a state of its own for this spec, to go back to.
    pub fn is_known(&self) -> bool {
        self.spec
            .held
            .iter()
            .any(|held| held.path.ends_with(STATE) && held.last.is_some())
    }

    pub fn phase(&self) -> Phase {
        self.spec.state.phase
    }
}
