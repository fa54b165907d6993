//! A spec whose files the plugin did not write: a teammate's checkout, the TypeScript plugin's, or
//! a forgery.

use sdd_base::{refuse, text};

use super::authority::STATE;
use super::folder::Spec;
use super::state::{Base, State};
use super::unwritten;
use crate::checkpoint::{self, Checkpoint};
use crate::error::Result;
use crate::pipeline::documents::Document;
use crate::pipeline::phase::Phase;
use crate::project::Project;
use crate::store::{Held, Lock, files};

/// A spec that waits for the person to accept its files. It does not hand out its [`Spec`], because
/// nothing may act on those files before that.
pub struct Adoption {
    spec: Spec,
}

pub struct Inspection {
    /// A sentence for each damaged file that was repaired.
    pub recovered: Vec<String>,
    /// `None` if all files of the spec carry authority.
    pub adoption: Option<Adoption>,
}

/// Repairs the spec's damaged files, and finds what is left for the person to accept.
pub fn inspect(project: &Project, id: &str) -> Result<Inspection> {
    Spec::existing_dir(project, id)?;
    let mut spec = Spec::load_unchecked(project, &project.lock()?, id)?;
    let recovered = std::mem::take(&mut spec.recovered);
    let is_foreign = spec.files.foreign().next().is_some();
    Ok(Inspection {
        recovered,
        adoption: is_foreign.then_some(Adoption { spec }),
    })
}

impl Adoption {
    /// The files that the person is to accept.
    pub fn files(&self) -> Vec<Held> {
        self.spec.files.foreign().cloned().collect()
    }

    /// Whether the plugin has a state of its own for this spec, to go back to.
    pub fn is_known(&self) -> bool {
        self.spec.files.state.last.is_some()
    }

    /// The phase that the files claim.
    pub fn phase(&self) -> Phase {
        self.spec.state.phase
    }

    /// The documents of the gates that the state claims to have passed. `None` if neither the state
    /// nor the baseline is in question.
    fn claimed_approvals(&self) -> Option<Vec<Document>> {
        let Spec { state, files, .. } = &self.spec;
        if files.state.is_ours() && files.baseline.is_ours() {
            return None;
        }
        let gates = [Phase::ReadSpec, Phase::Architecture].into_iter();
        let passed = gates.filter(|gate| *gate < state.reached());
        Some(
            passed
                .flat_map(|gate| Document::needed_to_leave(gate, state.mode()))
                .collect(),
        )
    }

    /// What accepting the files would do, as a clause for the question to the person.
    pub fn effect(&self) -> String {
        let spec = &self.spec;
        let mut effects = Vec::new();
        if let Some(approved) = self.claimed_approvals() {
            effects.push(self.effect_on_state());
            if !approved.is_empty() {
                effects.push(self.effect_on_documents(&approved));
            }
        }
        if !spec.files.evidence.is_ours() {
            effects.push(format!(
                "count as evidence the checks of {}, which this plugin did not see run",
                text::list(spec.evidence.ids(), 12)
            ));
            if let Some(last) = spec.evidence.reviews.last() {
                effects.push(format!(
                    "count its review ({})",
                    text::quote(&last.headline(), 200)
                ));
            }
        }
        if effects.is_empty() {
            effects.push(format!(
                "replace the logbook of spec {} with one of {} entries",
                text::quote(&spec.id, 200),
                spec.logbook.nodes().len()
            ));
        }
        effects.join(", and ")
    }

    fn effect_on_state(&self) -> String {
        let Spec {
            id, state, files, ..
        } = &self.spec;
        let mut was = String::new();
        if !files.state.is_ours()
            && let Some(own) = files.state.last::<State>()
        {
            was = format!(
                " (the plugin left it in {}, iteration {})",
                own.phase, own.iterations_used
            );
        }
        let allows = if state.phase.is_writing() {
            ", which allows changes to source and Odoo"
        } else {
            ""
        };
        format!(
            "put spec {} in phase {}{was}{allows}, at iteration {} of {}, with verdict {}",
            text::quote(id, 200),
            state.phase,
            state.iterations_used,
            state.max_iterations,
            state.verdict_word()
        )
    }

    fn effect_on_documents(&self, approved: &[Document]) -> String {
        let Spec {
            baseline,
            documents,
            ..
        } = &self.spec;
        let mut drift = Vec::new();
        if baseline.has_entries() {
            drift.extend(baseline.requirement_drift(&documents[&Document::Spec]));
        }
        for document in baseline.drifted(documents) {
            drift.push(format!("{document} differs from its approved text"));
        }
        let mut effect = format!(
            "count {} as approved by you, as they read now",
            text::list(approved, 3)
        );
        if !drift.is_empty() {
            effect += &format!(" ({})", text::list(drift, 8));
        }
        effect
    }

    pub fn require_unchanged(&self, project: &Project, lock: &Lock) -> Result<()> {
        let now = Spec::load_unchecked(project, lock, &self.spec.id)?;
        if now.files != self.spec.files || now.documents != self.spec.documents {
            refuse!(
                "The files of spec {} changed while the person was deciding, so the approval is \
                 void. Call again.",
                self.spec.id
            );
        }
        Ok(())
    }

    /// Gives the files authority. Only the person's approval of [`Self::effect`] leads here.
    pub fn accept(self, project: &Project, lock: &Lock) -> Result<()> {
        let mut spec = self.spec.clone();
        for held in self.spec.files.foreign() {
            project.trust.accept(lock, held)?;
        }
        if let Some(approved) = self.claimed_approvals() {
            spec.baseline
                .documents
                .retain(|document, _| approved.contains(document));
            spec.approve(&approved);
        }
        if spec.state.base_checkpoint.is_none() && spec.state.reached().is_writing() {
            spec.state.base_checkpoint = make_oldest_checkpoint_the_base(project, &spec.id)?;
        }
        let is_unchanged = spec.state == self.spec.state && spec.baseline == self.spec.baseline;
        spec.note_approval(&format!(
            "Accepted files that the plugin did not write, to {}.",
            self.effect()
        ));
        if is_unchanged && let Some(entry) = spec.logbook.nodes().last() {
            return unwritten::add(project, lock, &spec.id, entry);
        }
        spec.save(project, lock, &self.spec)
    }

    /// Marks the spec BLOCKED without giving its files any authority.
    pub fn block(mut self, project: &Project) -> Result<()> {
        let lock = project.lock()?;
        self.require_unchanged(project, &lock)?;
        self.spec.state.block();
        let path = self.spec.dir.join(STATE);
        if self.spec.files.state.is_ours() {
            project.trust.write_json(&lock, &path, &self.spec.state)
        } else {
            files::write_json(&path, &self.spec.state)
        }
    }
}

/// A run of the TypeScript plugin has no base checkpoint, so its oldest one stands in.
fn make_oldest_checkpoint_the_base(project: &Project, spec_id: &str) -> Result<Option<Base>> {
    let is_own = |checkpoint: &Checkpoint| checkpoint.manifest.spec_id.as_deref() == Some(spec_id);
    let Some(oldest) = checkpoint::list(project)?.into_iter().find(is_own) else {
        return Ok(None);
    };
    let Ok(tree) = oldest.tree(project) else {
        return Ok(None);
    };
    checkpoint::keep_as_base(project, &oldest.id)?;
    Ok(Some(Base {
        id: oldest.id,
        tree: tree.digest(),
    }))
}
