//! Changing approved documents: the agent's amendment, or the person's own edit.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::Deserialize;

use super::hazard::Hazard;
use super::line_changes::LineChanges;
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::documents::test_plan::Pairing;
use crate::pipeline::documents::{Document, Texts, content};
use crate::pipeline::spec::{Kind, Spec, Step};
use crate::project::Project;
use crate::question::Question;

/// A longer difference goes in a file that the logbook names.
const INLINE_CHARS: usize = 700;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub document: Document,
    /// Must occur once. Omit it to replace the whole document.
    pub old_text: Option<String>,
    pub new_text: String,
}

impl Edit {
    fn applied_to(&self, text: &str) -> Result<String> {
        let Some(old) = &self.old_text else {
            return Ok(self.new_text.clone());
        };
        let old = with_line_ends_of(text, old);
        let times = text.matches(&old).count();
        if times != 1 {
            refuse!(
                "old_text {} occurs {times} times in {}. Give text that occurs exactly once.",
                text::quote(&old, 80),
                self.document
            );
        }
        Ok(text.replacen(&old, &with_line_ends_of(text, &self.new_text), 1))
    }
}

fn with_line_ends_of(document: &str, part: &str) -> String {
    if document.contains("\r\n") {
        part.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        part.to_owned()
    }
}

/// Asks the person to approve the agent's edits.
pub fn amend(cx: &Context, id: &str, edits: &[Edit], why: &str) -> Result<Step> {
    let spec = Spec::load(&cx.project, id)?;
    spec.require_open()?;
    if edits.is_empty() || why.trim().is_empty() {
        refuse!(
            "amend needs changes, as [{{document, old_text, new_text}}], and the reason in detail."
        );
    }
    let mut texts = spec.documents.clone();
    for edit in edits {
        let edited = edit.applied_to(&texts[&edit.document])?;
        texts.insert(edit.document, cx.redactor.known(&edited).into_owned());
    }
    if spec.baseline.drifted(&texts).is_empty() && spec.baseline.drifted(&spec.documents).is_empty()
    {
        refuse!(
            "These changes touch nothing that the person has approved, so they need no amendment. \
             Edit the file directly."
        );
    }
    let opening = say!("amend.by_agent", why = Phrase::quote(why, 300));
    propose(cx, &spec, texts, &opening)
}

/// Asks the person to approve the documents as they are on disk.
pub fn renew_baseline(cx: &Context, id: &str) -> Result<Step> {
    let spec = Spec::load(&cx.project, id)?;
    spec.require_open()?;
    if spec.baseline.drifted(&spec.documents).is_empty() {
        let detail = "Nothing differs from what the person approved. A draft needs no baseline.";
        return Ok(Step::new(spec, detail));
    }
    let opening = say!("amend.by_someone");
    propose(cx, &spec, spec.documents.clone(), &opening)
}

/// Makes `texts` the spec's documents. `opening` is the first sentence of the question.
fn propose(cx: &Context, spec: &Spec, texts: Texts, opening: &Phrase) -> Result<Step> {
    let project = &cx.project;
    project.require_writable()?;
    require_no_new_gaps(project, spec, &texts)?;
    let changed = spec.baseline.drifted(&texts);
    let mut amended = spec.clone();
    amended.documents = texts;
    let lapsed = drop_reworded_evidence(&mut amended);
    if changed.is_empty() {
        return put_back_approved_wording(project, spec, amended);
    }

    let lapses = if lapsed.is_empty() {
        String::new()
    } else {
        format!(" The evidence for {} lapses.", text::list(&lapsed, 12))
    };
    let changes_of = |document: &Document| {
        let approved = &spec.baseline.documents[document];
        LineChanges::between(*document, approved, &amended.documents[document])
    };
    let changes: Vec<_> = changed.iter().map(changes_of).collect();
    let unified: String = changes.iter().map(|one| one.unified("approved")).collect();
    cx.show_diff(&unified);
    cx.approve(question(spec, opening, &changes, &lapsed))?;
    let summary = format!(
        "{opening} {}{lapses}",
        record_of(project, &changes, &unified)?
    );
    let spec = spec.commit(project, |spec| {
        replace_documents(project, spec, amended)?;
        spec.approve(&changed);
        spec.state.withdraw_verdict();
        spec.note_approval(&summary);
        Ok(())
    })?;
    let detail = format!(
        "The person approved the new wording of {}.{lapses}",
        text::list(&changed, 3)
    );
    Ok(Step { spec, detail })
}

/// This needs no approval.
fn put_back_approved_wording(project: &Project, spec: &Spec, amended: Spec) -> Result<Step> {
    let summary = "Put back the approved wording.";
    let spec = spec.commit(project, |spec| {
        replace_documents(project, spec, amended)?;
        let note = format!("{summary} The text that it replaced is in .sdd/proposals/.");
        spec.note(Kind::Decision, &note);
        Ok(())
    })?;
    Ok(Step::new(spec, summary))
}

/// Takes the documents of `amended`, and the evidence that is left with them.
fn replace_documents(project: &Project, spec: &mut Spec, amended: Spec) -> Result<()> {
    for document in spec.baseline.drifted(&spec.documents) {
        let on_disk = &spec.documents[&document];
        if *on_disk != amended.documents[&document] {
            // This may be the person's own edit, which must not be lost.
            project.keep_proposal(on_disk, "md")?;
        }
    }
    spec.documents = amended.documents;
    spec.evidence = amended.evidence;
    Ok(())
}

/// A spec that came from elsewhere may have had gaps all along, so only new ones count.
fn require_no_new_gaps(project: &Project, spec: &Spec, proposed: &Texts) -> Result<()> {
    let mut as_approved = spec.documents.clone();
    as_approved.extend(spec.baseline.documents.clone());
    let old_gaps = gaps_of_approved_documents(project, spec, &as_approved);
    let mut gaps = gaps_of_approved_documents(project, spec, proposed);
    gaps.retain(|gap| !old_gaps.contains(gap));
    if !gaps.is_empty() {
        refuse!(
            "The documents would be incomplete, so the person was not asked. Mend these in the \
             same change:\n- {}",
            gaps.join("\n- ")
        );
    }
    Ok(())
}

fn gaps_of_approved_documents(project: &Project, spec: &Spec, texts: &Texts) -> Vec<String> {
    let approved = spec.baseline.documents.keys();
    approved
        .flat_map(|document| content::gaps(*document, texts, spec.state.mode(), &project.config))
        .collect()
}

/// Drops the evidence of criteria that were reworded or removed, reopens their rows, and returns
/// their ids.
fn drop_reworded_evidence(spec: &mut Spec) -> Vec<String> {
    let approved = |document| {
        spec.baseline
            .documents
            .get(&document)
            .map_or("", String::as_str)
    };
    let before = Pairing::of(approved(Document::Spec), approved(Document::TestPlan)).planned;
    let now = spec.planned_criteria();
    let now: BTreeMap<_, _> = now.iter().map(|new| (&new.criterion.id, new)).collect();
    let mut lapsed = Vec::new();
    for old in &before {
        let id = &old.criterion.id;
        let new = now.get(id);
        if new.is_some_and(|new| new.wording() == old.wording()) {
            continue;
        }
        let had_record = spec.evidence.criteria.remove(id).is_some();
        if had_record || new.is_some_and(|new| new.row.reads_pass()) {
            lapsed.push(id.clone());
        }
    }
    spec.set_statuses(lapsed.iter().map(|id| (id.as_str(), "pending")));
    lapsed
}

/// `opening` says who has changed the wording, and why.
fn question(spec: &Spec, opening: &Phrase, changes: &[LineChanges], lapsed: &[String]) -> Question {
    let mut question = Question::new(say!("amend.ask", id = Phrase::quote(&spec.id, 200)));
    question.risk(opening);
    for each in changes {
        let file = each.document.file();
        for line in &each.added {
            if let Some(hazard) = hazard_of(each.document, line) {
                question.risk(hazard.warning(file, Phrase::quote(line, usize::MAX)));
            }
        }
        let title = say!("amend.changes", file);
        question.list(&title, each.items());
        question.diff(title, &each.unified("approved"));
    }
    if !lapsed.is_empty() {
        question.risk(say!("amend.lapses", ids = Phrase::list(lapsed, usize::MAX)));
    }
    question
}

fn hazard_of(document: Document, line: &str) -> Option<Hazard> {
    match document {
        Document::Spec => Hazard::of_criterion(line),
        Document::Architecture => Hazard::in_prose(line).first().map(|(hazard, _)| *hazard),
        Document::TestPlan => None,
    }
}

/// What the logbook says of the changes: every line, or the name of a file that has them.
fn record_of(project: &Project, changes: &[LineChanges], unified: &str) -> Result<String> {
    let sentences = changes.iter().map(|each| {
        let lines = Phrase::list(each.items(), usize::MAX);
        format!("In {}: {lines}.", each.document)
    });
    let inline = Vec::from_iter(sentences).join(" ");
    if inline.chars().count() <= INLINE_CHARS {
        return Ok(inline);
    }
    let file = project.keep_proposal(unified, "diff")?;
    Ok(format!("The whole difference is in {file}."))
}
