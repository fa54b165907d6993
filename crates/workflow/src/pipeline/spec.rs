//! One spec's folder, read whole and saved under the project's lock.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sdd_base::digest::Digest;
use sdd_base::{clock, refuse, text};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::criteria::{
    Planned, {self},
};
use super::documents::{
    Texts, {self},
};
use super::evidence::Evidence;
use super::logbook::Logbook;
use super::requirements::Baseline;
use super::state::State;
use super::{Document, Kind, Mode};
use crate::error::Result;
use crate::project::{Project, STOP, pointers, specs};
use crate::store::{Held, Lock, files};

pub(super) const STATE: &str = "state.json";
pub(super) const BASELINE: &str = "req-baseline.json";
pub(super) const EVIDENCE: &str = "evidence.json";
pub(super) const LOGBOOK: &str = "kb.json";
/// For people to read. The verdict that counts is in the state.
pub const VERDICT: &str = "verify-verdict.txt";

/// In the order of saving. The state comes last, so a crash never leaves it ahead of what it rests on.
pub const AUTHORITY_FILES: [&str; 4] = [BASELINE, EVIDENCE, LOGBOOK, STATE];

#[derive(Clone)]
pub struct Spec {
    pub id: String,
    pub dir: PathBuf,
    pub state: State,
    pub logbook: Logbook,
    pub baseline: Baseline,
    pub evidence: Evidence,
    pub documents: Texts,
    /// The text to write to `verify-verdict.txt` on saving.
    pub(super) verdict_text: Option<String>,
    /// What was repaired while loading.
    pub recovered: Vec<String>,
    pub(super) held: [Held; 4],
}

/// Reads one of the spec's files, after putting back the plugin's own copy if it is damaged or gone.
fn read_repairing<T: DeserializeOwned + Default>(
    project: &Project,
    lock: &Lock,
    path: &Path,
    recovered: &mut Vec<String>,
) -> Result<(T, Held)> {
    let mut held = project.trust.read(path)?;
    if held
        .unchecked::<Value>()
        .is_some_and(|json| json["version"].as_u64().is_some_and(|version| version > 1))
    {
        refuse!(
            "{} was written by a newer release of the plugin. Update the plugin; the file is untouched.",
            project.show(path)
        );
    }
    if !held.is_ours() && held.unchecked::<T>().is_none() {
        let what = match project.trust.put_back(lock, &held, "corrupt")? {
            Some(aside) => format!("could not be read and is kept as {}", project.show(&aside)),
            None => "was missing".to_owned(),
        };
        let now = if held.last.is_some() {
            "The plugin's last copy is back in place"
        } else {
            "It starts afresh"
        };
        recovered.push(format!(
            "RECOVERED FROM CORRUPTION: {} {what}. {now}.",
            project.show(path)
        ));
        held = project.trust.read(path)?;
    }
    Ok((held.unchecked().unwrap_or_default(), held))
}

impl Spec {
    /// Makes the folder, the templates and the state, as far as they are missing.
    pub fn init(project: &Project, id: &str, mode: Option<Mode>) -> Result<Self> {
        let dir = specs::dir(project, id)?;
        let lock = project.lock()?;
        if !dir.exists() {
            // The person deleted the folder to start over, so nothing of it is to be put back.
            AUTHORITY_FILES
                .iter()
                .try_for_each(|name| project.trust.remove(&lock, &dir.join(name)).map(drop))?;
            specs::create_dir(project, id)?;
        }
        drop(lock);
        let (spec, ()) = Self::update(project, id, |spec| {
            if let Some(mode) = mode {
                if spec.state.mode.is_some_and(|stored| stored != mode) {
                    refuse!(
                        "Spec {id} exists in mode {}. Go on with it, or use another spec_id.",
                        text::word(spec.state.mode)
                    );
                }
                spec.state.mode = Some(mode);
            }
            for document in Document::ALL {
                if !spec.dir.join(document.file()).exists() {
                    let approved = spec.baseline.documents.get(&document).cloned();
                    spec.documents.insert(
                        document,
                        approved.unwrap_or_else(|| document.template(spec.state.mode(), id)),
                    );
                }
            }
            Ok(())
        })?;
        Ok(spec)
    }

    /// The spec as the folder has it, whoever wrote that.
    pub(super) fn load_unchecked(project: &Project, lock: &Lock, id: &str) -> Result<Self> {
        let dir = Self::existing_dir(project, id)?;
        let mut recovered = Vec::new();
        let (baseline, held_baseline) =
            read_repairing(project, lock, &dir.join(BASELINE), &mut recovered)?;
        let (evidence, held_evidence) =
            read_repairing(project, lock, &dir.join(EVIDENCE), &mut recovered)?;
        let (logbook, held_logbook) =
            read_repairing(project, lock, &dir.join(LOGBOOK), &mut recovered)?;
        let (mut state, held_state): (State, _) =
            read_repairing(project, lock, &dir.join(STATE), &mut recovered)?;
        if held_state.found.is_none() {
            state.max_iterations = project
                .environment
                .max_iterations
                .unwrap_or(state.max_iterations);
            state.max_failures_before_diagnosis = project
                .environment
                .max_failures
                .unwrap_or(state.max_failures_before_diagnosis);
        }
        let (documents, held) = (
            documents::read_all(&dir)?,
            [held_baseline, held_evidence, held_logbook, held_state],
        );
        Ok(Self {
            id: id.to_owned(),
            dir,
            state,
            logbook,
            baseline,
            evidence,
            documents,
            verdict_text: None,
            recovered,
            held,
        })
    }

    pub(super) fn existing_dir(project: &Project, id: &str) -> Result<PathBuf> {
        let dir = specs::dir(project, id)?;
        if !dir.is_dir() {
            let known = specs::ids(project);
            let (hint, known) = (text::did_you_mean(id, &known), text::list(&known, 20));
            refuse!(
                "There is no spec {}.{hint} Specs: {known}. sdd_phase operation=init starts a new one.",
                text::quote(id, 200)
            );
        }
        Ok(dir)
    }

    fn load_locked(project: &Project, lock: &Lock, id: &str) -> Result<Self> {
        let spec = Self::load_unchecked(project, lock, id)?;
        let foreign: Vec<_> = spec
            .foreign()
            .map(|held| project.show(&held.path))
            .collect();
        if !foreign.is_empty() {
            refuse!(
                "The plugin did not write {} here, and the person has not accepted it, so it carries no authority. \
                 sdd_phase operation=status spec_id={id} asks them.",
                foreign.join(", ")
            );
        }
        Ok(spec)
    }

    pub(super) fn foreign(&self) -> impl Iterator<Item = &Held> {
        self.held.iter().filter(|held| !held.is_ours())
    }

    pub fn load(project: &Project, id: &str) -> Result<Self> {
        Self::existing_dir(project, id)?;
        Self::load_locked(project, &project.lock()?, id)
    }

    /// Reads, changes and saves in one turn of the lock. If `change` refuses, nothing is saved.
    pub fn update<T>(
        project: &Project,
        id: &str,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        project.require_writable()?;
        Self::existing_dir(project, id)?;
        let lock = project.lock()?;
        let before = Self::load_locked(project, &lock, id)?;
        let mut spec = before.clone();
        let outcome = change(&mut spec)?;
        spec.save(project, &lock, &before)?;
        Ok((spec, outcome))
    }

    /// [`Self::update`] for a change that was checked, or approved, on this copy. It is void if the spec has moved on.
    pub fn commit(
        &self,
        project: &Project,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Self> {
        let (spec, ()) = Self::update(project, &self.id, |spec| {
            if (&spec.state, &spec.baseline, &spec.evidence, &spec.documents)
                != (&self.state, &self.baseline, &self.evidence, &self.documents)
            {
                refuse!(
                    "The spec's documents or state changed while this was being decided, so the decision is void and nothing was saved. Call again."
                );
            }
            change(spec)
        })?;
        Ok(spec)
    }

    pub(super) fn save(&mut self, project: &Project, lock: &Lock, before: &Self) -> Result<()> {
        let verdict = self.verdict_text.take();
        let changed = self
            .documents
            .iter()
            .filter(|(document, text)| before.documents[document] != **text);
        let mut drafts = Vec::new();
        for (name, text) in changed
            .map(|(document, text)| (document.file(), text))
            .chain(verdict.iter().map(|text| (VERDICT, text)))
        {
            let path = self.dir.join(name);
            let mode = if name == VERDICT {
                files::PRIVATE
            } else {
                files::kept_mode(&path)
            };
            drafts.push((files::Draft::holding(&path, text)?, path, mode));
        }
        let state_changed = self.state != before.state || self.held[3].found.is_none();
        if state_changed {
            (self.state.updated_at, self.state.spec_dir) = (clock::now(), project.show(&self.dir));
        }
        let texts = [
            (self.baseline != before.baseline).then(|| files::to_json(&self.baseline)),
            (self.evidence != before.evidence).then(|| files::to_json(&self.evidence)),
            (self.logbook != before.logbook).then(|| files::to_json(&self.logbook)),
            state_changed.then(|| files::to_json(&self.state)),
        ];
        let stage =
            self.held.iter().zip(&texts).filter_map(|(held, text)| {
                Some(project.trust.stage(lock, &held.path, text.as_ref()?))
            });
        // A disk that fills up stops the save here, before any file has changed.
        let staged = stage.collect::<Result<Vec<_>>>()?;
        drafts
            .into_iter()
            .try_for_each(|(draft, path, mode)| draft.publish(&path, mode))?;
        staged.into_iter().try_for_each(|file| file.publish())
    }

    /// Makes this the conversation's spec. A subagent works under its parent's, and cannot change that.
    pub fn declare(&self, project: &Project) -> Result<()> {
        let (current, phase) = (
            pointers::current(project),
            Some(self.state.phase.to_string()),
        );
        let is_same = current.spec_id.as_ref() == Some(&self.id);
        if project.caller.subagent.is_some() && !is_same {
            return Ok(());
        }
        pointers::update(project, &project.lock()?, |pointer| {
            if !is_same || self.state.phase == super::Phase::Done {
                pointer.checkpoint_id = None;
            }
            (pointer.spec_id, pointer.phase) = (Some(self.id.clone()), phase);
        })
    }

    /// Adds one decision to a spec's logbook.
    pub fn log(project: &Project, id: &str, summary: &str, by_person: bool) -> Result<()> {
        let add = |spec: &mut Self| {
            spec.logbook
                .add(Kind::Decision, spec.state.phase, summary, by_person);
            Ok(())
        };
        Self::update(project, id, add).map(drop)
    }

    pub fn note(&mut self, kind: Kind, summary: &str) {
        self.logbook.add(kind, self.state.phase, summary, false);
    }

    pub fn note_approval(&mut self, summary: &str) {
        self.logbook
            .add(Kind::Decision, self.state.phase, summary, true);
    }

    pub fn planned(&self) -> (Vec<Planned>, Vec<String>) {
        criteria::pair(
            &self.documents[&Document::Spec],
            &self.documents[&Document::TestPlan],
        )
    }

    pub(super) fn set_statuses<'a>(
        &mut self,
        statuses: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) {
        let plan = criteria::with_statuses(&self.documents[&Document::TestPlan], statuses);
        self.documents.insert(Document::TestPlan, plan);
    }

    pub(super) fn document_digests(&self) -> BTreeMap<String, String> {
        self.documents
            .iter()
            .map(|(document, text)| {
                (
                    document.to_string(),
                    Digest::of(document.essence(text)).to_string(),
                )
            })
            .collect()
    }

    pub fn is_stopped(&self) -> bool {
        self.dir.join(STOP).exists()
    }

    pub fn require_open(&self) -> Result<()> {
        if self.is_stopped() {
            refuse!(
                "stop.md present at {}. Stop and wait: only the person removes it.",
                self.dir.join(STOP).display()
            );
        }
        if self.state.phase.has_ended() {
            refuse!(
                "Spec {} is {}. {}",
                self.id,
                self.state.phase,
                self.next_step()
            );
        }
        Ok(())
    }

    pub fn require_approved_wording(&self) -> Result<()> {
        let drifted = self.baseline.drifted(&self.documents);
        if drifted.is_empty() {
            return Ok(());
        }
        let requirements = drifted.contains(&Document::Spec).then(|| {
            self.baseline
                .requirement_drift(&self.documents[&Document::Spec])
        });
        let details = requirements
            .filter(|lines| !lines.is_empty())
            .map(|lines| format!(" {}.", text::list(lines, 20)))
            .unwrap_or_default();
        refuse!(
            "DRIFT: {} no longer as the person approved.{details} If they edited it, sdd_phase operation=baseline asks them to \
             accept the new wording. To propose a change, use operation=amend.",
            text::list(&drifted, 3)
        )
    }

    pub fn next_step(&self) -> String {
        let is_checking = matches!(
            self.state.phase,
            super::Phase::Verify | super::Phase::FixLoop
        ) && !self.state.owes_diagnosis();
        match self
            .evidence
            .reviews
            .last()
            .filter(|last| is_checking && !last.is_accepted())
        {
            Some(last) => {
                format!(
                    "Meet the objections of review round {}, run the checks, then operation=review.",
                    last.round
                )
            }
            None => self.state.next_step(),
        }
    }
}
