//! Changing approved documents: the agent's amendment, or the person's own edit.

use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::Deserialize;
use similar::{ChangeTag, TextDiff};

use super::documents::Texts;
use super::{Document, Spec, content};
use crate::context::Context;
use crate::error::Result;

/// A longer difference goes in a file that the question names.
const INLINE_CHARS: usize = 700;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub document: Document,
    /// Must occur once. Omit it to replace the whole document.
    pub old_text: Option<String>,
    pub new_text: String,
}

pub fn amend(cx: &Context, id: &str, edits: &[Edit], why: &str) -> Result<(Spec, String)> {
    let spec = Spec::load(&cx.project, id)?;
    spec.require_open()?;
    if edits.is_empty() || why.trim().is_empty() {
        refuse!(
            "amend needs changes, as [{{document, old_text, new_text}}], and the reason in detail."
        );
    }
    let mut texts = spec.documents.clone();
    for edit in edits {
        let changed = apply(edit, &texts[&edit.document])?;
        texts.insert(edit.document, cx.redactor.known(&changed).into_owned());
    }
    if spec.baseline.drifted(&texts).is_empty() && spec.baseline.drifted(&spec.documents).is_empty()
    {
        refuse!(
            "These changes touch nothing that the person has approved, so they need no amendment. Edit the file directly."
        );
    }
    propose(
        cx,
        &spec,
        texts,
        &format!(
            "The agent proposes to amend spec {}, because {}.",
            text::quote(id, 200),
            text::quote(why, 300)
        ),
    )
}

/// Accepts the documents as they are on disk.
pub fn rebase(cx: &Context, id: &str) -> Result<(Spec, String)> {
    let spec = Spec::load(&cx.project, id)?;
    spec.require_open()?;
    if spec.baseline.drifted(&spec.documents).is_empty() {
        return Ok((
            spec,
            "Nothing differs from what the person approved. A draft needs no baseline.".to_owned(),
        ));
    }
    let opening = format!(
        "Spec {} was edited after you approved it. The plugin cannot tell by whom.",
        text::quote(id, 200)
    );
    propose(cx, &spec, spec.documents.clone(), &opening)
}

fn apply(edit: &Edit, text: &str) -> Result<String> {
    let with_its_line_ends = |part: &str| {
        if text.contains("\r\n") {
            part.replace("\r\n", "\n").replace('\n', "\r\n")
        } else {
            part.to_owned()
        }
    };
    let Some(old) = edit.old_text.as_deref().map(with_its_line_ends) else {
        return Ok(edit.new_text.clone());
    };
    match text.matches(&old).count() {
        1 => Ok(text.replacen(&old, &with_its_line_ends(&edit.new_text), 1)),
        times => refuse!(
            "old_text {} occurs {times} times in {}. Give text that occurs exactly once.",
            text::quote(&old, 80),
            edit.document
        ),
    }
}

fn propose(cx: &Context, spec: &Spec, texts: Texts, opening: &str) -> Result<(Spec, String)> {
    let project = &cx.project;
    project.require_writable()?;
    let changed = spec.baseline.drifted(&texts);
    let gaps: Vec<_> = spec
        .baseline
        .documents
        .keys()
        .flat_map(|document| content::gaps(*document, &texts, spec.state.mode(), &project.config))
        .collect();
    // A spec that came from elsewhere may have had gaps all along; only new ones count.
    let approved: Texts = spec
        .documents
        .clone()
        .into_iter()
        .chain(spec.baseline.documents.clone())
        .collect();
    let old_gaps: Vec<_> = spec
        .baseline
        .documents
        .keys()
        .flat_map(|document| {
            content::gaps(*document, &approved, spec.state.mode(), &project.config)
        })
        .collect();
    let gaps: Vec<_> = gaps
        .into_iter()
        .filter(|gap| !old_gaps.contains(gap))
        .collect();
    if !gaps.is_empty() {
        refuse!(
            "The documents would be incomplete, so the person was not asked. Mend these in the same change:\n- {}",
            gaps.join("\n- ")
        );
    }
    let mut next = spec.clone();
    next.documents = texts;
    let lapsed = next.lapse_reworded_evidence();
    let lapses = if lapsed.is_empty() {
        String::new()
    } else {
        format!(" The evidence for {} lapses.", text::list(&lapsed, 12))
    };
    // Putting back the approved wording takes nobody's leave.
    let summary = if changed.is_empty() {
        "Put back the approved wording.".to_owned()
    } else {
        let summary = format!(
            "{opening} {}{lapses}",
            difference(cx, spec, &next.documents, &changed)?
        );
        cx.approve(&format!("{summary} Approve the new wording?"))?;
        summary
    };
    let spec = spec.commit(project, |spec| {
        for document in spec
            .baseline
            .drifted(&spec.documents)
            .into_iter()
            .filter(|document| spec.documents[document] != next.documents[document])
        {
            // This may be the person's own edit, which must not be lost.
            project.keep_proposal(&spec.documents[&document], "md")?;
        }
        (spec.documents, spec.evidence) = (next.documents, next.evidence);
        changed
            .iter()
            .for_each(|document| spec.baseline.approve(*document, &spec.documents[document]));
        if changed.is_empty() {
            spec.note(
                super::Kind::Decision,
                &format!("{summary} The text that it replaced is in .sdd/proposals/."),
            );
        } else {
            spec.state.withdraw_verdict();
            spec.note_approval(&summary);
        }
        Ok(())
    })?;
    let detail = if changed.is_empty() {
        summary
    } else {
        format!(
            "The person approved the new wording of {}.{lapses}",
            text::list(&changed, 3)
        )
    };
    Ok((spec, detail))
}

fn difference(cx: &Context, spec: &Spec, texts: &Texts, changed: &[Document]) -> Result<String> {
    let (mut inline, mut counts, mut unified) = (Vec::new(), Vec::new(), String::new());
    for document in changed {
        let (old, new) = (
            document.essence(&spec.baseline.documents[document]),
            document.essence(&texts[document]),
        );
        let diff = TextDiff::from_lines(&old, &new);
        let lines = |tag| {
            diff.iter_all_changes()
                .filter(|change| change.tag() == tag)
                .map(|change| text::quote(change.value(), usize::MAX))
                .collect::<Vec<_>>()
        };
        let (removed, added) = (lines(ChangeTag::Delete), lines(ChangeTag::Insert));
        let parts = [("removes", &removed), ("adds", &added)]
            .into_iter()
            .filter(|(_, lines)| !lines.is_empty());
        inline.push(format!(
            "In {document} it {}.",
            parts
                .map(|(verb, lines)| format!("{verb} {}", lines.join(", ")))
                .collect::<Vec<_>>()
                .join(", and ")
        ));
        counts.push(format!(
            "In {document} it removes {} and adds {}.",
            text::count(removed.len(), "line"),
            added.len()
        ));
        unified += &diff
            .unified_diff()
            .header(
                &format!("approved/{document}"),
                &format!("proposed/{document}"),
            )
            .to_string();
    }
    cx.show_diff(&unified);
    let inline = inline.join(" ");
    if inline.chars().count() <= INLINE_CHARS {
        return Ok(inline);
    }
    Ok(format!(
        "{} The whole difference is in {}.",
        counts.join(" "),
        cx.project.keep_proposal(&unified, "diff")?
    ))
}
