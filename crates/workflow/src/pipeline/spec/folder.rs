//! One spec's folder, read whole and saved under the project's lock.

use std::collections::BTreeMap;
use std::path::PathBuf;

use sdd_base::digest::Digest;
use sdd_base::{clock, refuse, text};

use super::authority::{AuthorityFiles, BASELINE, EVIDENCE, LOGBOOK, RepairingReader, STATE};
use super::check::Check;
use super::logbook::{Decider, Kind, Logbook};
use super::records::Evidence;
use super::state::State;
use super::{lost, unwritten};
use crate::error::Result;
use crate::pipeline::documents::requirements::Baseline;
use crate::pipeline::documents::test_plan::{self, Pairing, Planned};
use crate::pipeline::documents::{self, Document, Texts};
use crate::pipeline::phase::{Mode, Phase};
use crate::project::{Project, STOP, copies, pointers, specs};
use crate::store::{Held, Lock, files};

/// For people to read. The verdict that counts is in the state.
pub const VERDICT: &str = "verify-verdict.txt";
const MAX_VERDICT_DETAIL: usize = 20_000;

/// A copy of one spec's folder at one moment.
///
/// Loading refuses a spec whose files carry no authority; only `adoption` ever sees one of those. A
/// copy holds no lock, so another conversation may change the spec meanwhile. To save a change, use
/// [`Spec::update`], or [`Spec::commit`] if it was checked or approved on this copy.
#[derive(Clone)]
pub struct Spec {
    pub id: String,
    pub dir: PathBuf,
    pub state: State,
    pub logbook: Logbook,
    pub baseline: Baseline,
    pub evidence: Evidence,
    /// All three documents, as they are on disk.
    pub documents: Texts,
    /// What was repaired while loading.
    pub recovered: Vec<String>,
    /// The text to write to `verify-verdict.txt` on saving.
    verdict_text: Option<String>,
    /// Whether the logbook has entries that are not in its file yet.
    has_unwritten_entries: bool,
    pub(super) files: AuthorityFiles,
}

/// The result of an operation on a spec.
pub struct Step {
    /// The spec as it was saved.
    pub spec: Spec,
    /// What happened, in words for the agent.
    pub detail: String,
}

impl Step {
    pub fn new(spec: Spec, detail: impl Into<String>) -> Self {
        Self {
            spec,
            detail: detail.into(),
        }
    }
}

// Reading and saving.
impl Spec {
    /// Makes the folder, the templates and the state, as far as they are missing.
    pub fn init(project: &Project, id: &str, mode: Option<Mode>) -> Result<Self> {
        specs::require_no_source(project)?;
        Self::create_missing_dir(project, id)?;
        Self::update(project, id, |spec| {
            if let Some(mode) = mode {
                if spec.state.mode.is_some_and(|stored| stored != mode) {
                    refuse!(
                        "Spec {id} exists in mode {}. Go on with it, or use another spec_id.",
                        text::word(spec.state.mode)
                    );
                }
                spec.state.mode = Some(mode);
            }
            spec.fill_missing_documents(project)
        })
    }

    fn create_missing_dir(project: &Project, id: &str) -> Result<()> {
        if lost::LostSpec::find(project, id).is_some() {
            refuse!(
                "The folder of spec {id} is gone, and a new spec must not take its place before \
                 the person has said whether it is to be put back. Call again when they can \
                 answer, or use another spec_id."
            );
        }
        specs::create_dir(project, id)?;
        Ok(())
    }

    /// A document without a file gets its last text back, or else starts from its template.
    fn fill_missing_documents(&mut self, project: &Project) -> Result<()> {
        let kept = copies::of_spec(project, &self.id);
        for document in Document::ALL {
            if self.dir.join(document.file()).exists() {
                continue;
            }
            let text = files::read_text(&kept.join(document.file()))?
                .or_else(|| self.baseline.documents.get(&document).cloned())
                .unwrap_or_else(|| document.template(self.state.mode(), &self.id));
            self.documents.insert(document, text);
        }
        Ok(())
    }

    pub fn load(project: &Project, id: &str) -> Result<Self> {
        Self::existing_dir(project, id)?;
        Self::load_locked(project, &project.lock()?, id)
    }

    pub(super) fn existing_dir(project: &Project, id: &str) -> Result<PathBuf> {
        let dir = specs::dir(project, id)?;
        if !dir.is_dir() {
            let known = specs::ids(project);
            refuse!(
                "There is no spec {}.{} Specs: {}. sdd_phase operation=start begins a new one.",
                text::quote(id, 200),
                text::did_you_mean(id, &known),
                text::list(&known, 20)
            );
        }
        Ok(dir)
    }

    fn load_locked(project: &Project, lock: &Lock, id: &str) -> Result<Self> {
        let spec = Self::load_unchecked(project, lock, id)?;
        let foreign: Vec<_> = spec
            .files
            .foreign()
            .map(|held| project.show(&held.path))
            .collect();
        if !foreign.is_empty() {
            refuse!(
                "The plugin did not write {} here, and the person has not accepted it, so it \
                 carries no authority. sdd_phase operation=status spec_id={id} asks them.",
                foreign.join(", ")
            );
        }
        Ok(spec)
    }

    /// The spec as the folder has it, whoever wrote that.
    pub(super) fn load_unchecked(project: &Project, lock: &Lock, id: &str) -> Result<Self> {
        let dir = Self::existing_dir(project, id)?;
        let mut reader = RepairingReader::new(project, lock, &dir)?;
        let (baseline, baseline_file) = reader.read(BASELINE)?;
        let (evidence, evidence_file) = reader.read(EVIDENCE)?;
        let (mut logbook, logbook_file) = reader.read(LOGBOOK)?;
        let has_unwritten_entries = unwritten::add_to(project, id, &mut logbook)?;
        let (mut state, state_file) = reader.read::<State>(STATE)?;
        let recovered = reader.recovered;
        // The environment sets the limits of a new spec only.
        if state_file.found.is_none() {
            if let Some(limit) = project.environment.max_iterations {
                state.max_iterations = limit;
            }
            if let Some(limit) = project.environment.max_failures {
                state.max_failures_before_diagnosis = limit;
            }
        }
        Ok(Self {
            id: id.to_owned(),
            documents: documents::read_all(&dir)?,
            dir,
            state,
            logbook,
            baseline,
            evidence,
            recovered,
            verdict_text: None,
            has_unwritten_entries,
            files: AuthorityFiles {
                baseline: baseline_file,
                evidence: evidence_file,
                logbook: logbook_file,
                state: state_file,
            },
        })
    }

    /// Reads, changes and saves in one turn of the lock. If `change` refuses, nothing is saved.
    pub fn update(
        project: &Project,
        id: &str,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Self> {
        project.require_writable()?;
        Self::existing_dir(project, id)?;
        let lock = project.lock()?;
        let before = Self::load_locked(project, &lock, id)?;
        let mut spec = before.clone();
        change(&mut spec)?;
        spec.save(project, &lock, &before)?;
        Ok(spec)
    }

    /// [`Self::update`] for a change that was checked, or approved, on this copy. It is void if the
    /// spec has moved on.
    pub fn commit(
        &self,
        project: &Project,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Self> {
        Self::update(project, &self.id, |spec| {
            // A new line in the logbook changes nothing that a decision rests on.
            let is_unchanged = spec.state == self.state
                && spec.baseline == self.baseline
                && spec.evidence == self.evidence
                && spec.documents == self.documents;
            if !is_unchanged {
                refuse!(
                    "The spec's documents or state changed while this was being decided, so the \
                     decision is void and nothing was saved. Call again."
                );
            }
            change(spec)
        })
    }

    /// Writes the files that differ from `before`.
    pub(super) fn save(&mut self, project: &Project, lock: &Lock, before: &Self) -> Result<()> {
        let texts = self.draft_changed_texts(before)?;
        let has_new_state = self.state != before.state || self.files.state.found.is_none();
        if has_new_state {
            self.state.updated_at = clock::now();
            self.state.spec_dir = project.show(&self.dir);
        }
        // In the order of `AUTHORITY_FILES`.
        let mut changed: Vec<(&Held, String)> = Vec::new();
        if self.baseline != before.baseline {
            changed.push((&self.files.baseline, files::to_json(&self.baseline)));
        }
        if self.evidence != before.evidence {
            changed.push((&self.files.evidence, files::to_json(&self.evidence)));
        }
        let writes_anyway = has_new_state || !changed.is_empty();
        let writes_logbook =
            self.logbook != before.logbook || (self.has_unwritten_entries && writes_anyway);
        if writes_logbook {
            changed.push((&self.files.logbook, files::to_json(&self.logbook)));
        }
        if has_new_state {
            changed.push((&self.files.state, files::to_json(&self.state)));
        }
        // A disk that fills up stops the save here, before any file has changed.
        let mut staged = Vec::new();
        for (held, json) in &changed {
            staged.push(project.trust.stage(lock, &held.path, json)?);
        }
        for text in texts {
            text.draft.publish(&text.path, text.mode)?;
        }
        for file in staged {
            file.publish()?;
        }
        if writes_logbook && self.has_unwritten_entries {
            unwritten::clear(project, lock, &self.id)?;
        }
        lost::keep_documents(project, &self.dir)
    }

    /// Writes each changed document, and a new verdict, beside its place.
    fn draft_changed_texts(&mut self, before: &Self) -> Result<Vec<PendingText>> {
        let mut pending = Vec::new();
        for (document, text) in &self.documents {
            if *text != before.documents[document] {
                let path = self.dir.join(document.file());
                let mode = files::kept_mode(&path);
                pending.push(PendingText::write(path, text, mode)?);
            }
        }
        if let Some(text) = self.verdict_text.take() {
            pending.push(PendingText::write(
                self.dir.join(VERDICT),
                &text,
                files::PRIVATE,
            )?);
        }
        Ok(pending)
    }

    /// Makes this the conversation's spec. A subagent works under its parent's, and cannot change
    /// that.
    pub fn declare(&self, project: &Project) -> Result<()> {
        let is_same = pointers::current(project).spec_id.as_ref() == Some(&self.id);
        if project.caller.subagent.is_some() && !is_same {
            return Ok(());
        }
        pointers::update(project, &project.lock()?, |pointer| {
            if !is_same || self.state.phase == Phase::Done {
                pointer.checkpoint_id = None;
            }
            pointer.spec_id = Some(self.id.clone());
            pointer.is_adopted = false;
            pointer.phase = Some(self.state.phase.to_string());
        })
    }

    /// Saves one line in a spec's logbook, for something that was done without asking the person.
    pub fn log_decision(project: &Project, id: &str, summary: &str) -> Result<()> {
        Self::update(project, id, |spec| {
            spec.note(Kind::Decision, summary);
            Ok(())
        })?;
        Ok(())
    }

    /// Saves one line in a spec's logbook, for something that the person approved.
    pub fn log_approval(project: &Project, id: &str, summary: &str) -> Result<()> {
        Self::update(project, id, |spec| {
            spec.note_approval(summary);
            Ok(())
        })?;
        Ok(())
    }
}

/// A text that is on disk, and not yet in its place.
struct PendingText {
    draft: files::Draft,
    path: PathBuf,
    mode: u32,
}

impl PendingText {
    fn write(path: PathBuf, text: &str, mode: u32) -> Result<Self> {
        let draft = files::Draft::holding(&path, text)?;
        Ok(Self { draft, path, mode })
    }
}

// Changing this copy. Nothing here is saved by itself.
impl Spec {
    pub fn note(&mut self, kind: Kind, summary: &str) {
        self.logbook.add(kind, self.state.phase, summary);
    }

    /// Notes the person's own answer.
    pub fn note_approval(&mut self, summary: &str) {
        self.logbook
            .add_decision_by(Decider::Person, self.state.phase, summary);
    }

    pub fn note_proxy_decision(&mut self, summary: &str) {
        self.logbook
            .add_decision_by(Decider::Proxy, self.state.phase, summary);
    }

    /// Puts the state's verdict in the logbook and in `verify-verdict.txt`.
    pub fn note_verdict(&mut self, detail: &str) {
        let word = self.state.verdict_word();
        let clipped = text::clip(detail, MAX_VERDICT_DETAIL);
        self.verdict_text = Some(format!("{word} at {}\n{clipped}\n", clock::now()));
        let summary = format!("{word}: {detail}");
        self.note(Kind::Verdict, summary.trim_end_matches([':', ' ']));
    }

    /// After an undo, no check has seen the data as it is now.
    pub fn note_undo(&mut self, summary: &str) {
        let mut passed = Vec::new();
        for (id, record) in &mut self.evidence.criteria {
            record.is_undone = true;
            if record.passed {
                passed.push(id.clone());
            }
        }
        // What a finished spec has ended with is history.
        if self.state.phase != Phase::Done {
            self.set_statuses(passed.iter().map(|id| (id.as_str(), "pending (undone)")));
            self.state.withdraw_verdict();
        }
        self.note_approval(summary);
    }

    pub fn note_batch(&mut self, summary: &str) {
        self.note_change_of_odoo();
        self.note_approval(summary);
    }

    /// Whether [`Self::note_change_of_odoo`] would change anything.
    pub fn has_verified_batches(&self) -> bool {
        let mut records = self.evidence.criteria.values();
        records.any(|record| matches!(record.check, Check::Batches { .. }) && !record.is_outdated)
    }

    /// A change may have overwritten what batches delivered.
    pub fn note_change_of_odoo(&mut self) {
        for record in self.evidence.criteria.values_mut() {
            if matches!(record.check, Check::Batches { .. }) && self.state.phase.is_writing() {
                record.is_outdated = true;
            }
        }
    }

    /// Makes the current text of these documents the approved one.
    pub fn approve(&mut self, documents: &[Document]) {
        for document in documents {
            self.baseline.approve(*document, &self.documents[document]);
        }
    }

    /// Writes statuses into the rows of the test plan.
    pub fn set_statuses<'a>(&mut self, status_by_id: impl IntoIterator<Item = (&'a str, &'a str)>) {
        let plan = test_plan::with_statuses(&self.documents[&Document::TestPlan], status_by_id);
        self.documents.insert(Document::TestPlan, plan);
    }
}

// Asking about this copy.
impl Spec {
    pub fn pairing(&self) -> Pairing {
        Pairing::of(
            &self.documents[&Document::Spec],
            &self.documents[&Document::TestPlan],
        )
    }

    /// The criteria that have their row in the test plan.
    pub fn planned_criteria(&self) -> Vec<Planned> {
        self.pairing().planned
    }

    /// Whether a row of the test plan says that its check failed before the fix.
    pub fn has_red_row(&self) -> bool {
        self.planned_criteria()
            .iter()
            .any(|planned| planned.row.reads_red())
    }

    /// Whether a check has failed, or the agent says that it has.
    pub fn has_seen_bug(&self) -> bool {
        self.has_red_row() || self.evidence.has_seen_failure()
    }

    /// The digest of each document's essence, by file name.
    pub fn document_digests(&self) -> BTreeMap<String, String> {
        let mut digests = BTreeMap::new();
        for (document, text) in &self.documents {
            let digest = Digest::of(document.essence(text));
            digests.insert(document.to_string(), digest.to_string());
        }
        digests
    }

    pub fn is_stopped(&self) -> bool {
        self.dir.join(STOP).exists()
    }

    /// Refuses if the person has stopped the spec, or if it has ended.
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
        if let Some(gone) = drifted
            .iter()
            .find(|document| !self.dir.join(document.file()).exists())
        {
            refuse!(
                "DRIFT: {gone} is gone from the spec's folder. sdd_phase operation=init spec_id={} \
                 puts it back.",
                self.id
            );
        }
        let mut details = String::new();
        if drifted.contains(&Document::Spec) {
            let lines = self
                .baseline
                .requirement_drift(&self.documents[&Document::Spec]);
            if !lines.is_empty() {
                details = format!(" {}.", text::list(lines, 20));
            }
        }
        refuse!(
            "DRIFT: {} no longer as the person approved.{details} If they edited it, sdd_phase \
             operation=baseline asks them to accept the new wording. To propose a change, use \
             operation=amend.",
            text::list(&drifted, 3)
        )
    }

    /// What the agent should do now.
    pub fn next_step(&self) -> String {
        if self.state.phase.is_checking()
            && !self.state.needs_diagnosis()
            && let Some(last) = self.evidence.reviews.last()
            && !last.is_accepted()
        {
            return format!(
                "Meet the objections of review round {}, then call operation=finish.",
                last.round
            );
        }
        if self.state.phase == Phase::WriteCode
            && self.state.mode() == Mode::Bug
            && !self.has_seen_bug()
        {
            return "Before the fix, see a criterion's check fail, such as a test named \
                    test_ac1_… with odoo_tests operation=run. Then fix the bug, and call \
                    operation=finish."
                .to_owned();
        }
        self.state.next_step()
    }
}
