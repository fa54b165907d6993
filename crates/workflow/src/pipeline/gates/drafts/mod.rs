//! The question at the gates that approve documents: the spec, the design and the test plan.

pub mod rejected;

use sdd_base::text;

use super::hazard::Hazard;
use super::line_changes::LineChanges;
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::documents::passages::{self, Passage};
use crate::pipeline::documents::test_plan::{Layer, Row};
use crate::pipeline::documents::{Document, Texts, criteria, markdown, outline};
use crate::pipeline::phase::Mode;
use crate::pipeline::spec::Spec;
use crate::project::Project;
use crate::question::Question;

const TITLE_CHARS: usize = 40;

pub fn question(cx: &Context, spec: &Spec, documents: &[Document]) -> Result<Question> {
    let project = &cx.project;
    // Reading Markdown takes signs such as `*` out of a secret, which no mask would find afterwards.
    let mut masked = spec.clone();
    masked.documents = rejected::masked(cx, spec);
    let spec = &masked;
    let mut question = Question::new(ask(spec, documents));
    question.note(if documents.contains(&Document::TestPlan) {
        say!("spec.then_work")
    } else {
        say!("spec.then_design")
    });
    if spec.state.mode() == Mode::Port && !spec.state.modules.is_empty() {
        let modules = Phrase::list(&spec.state.modules, usize::MAX);
        question.note(say!("spec.ported", modules));
    }
    question.note(say!("spec.binding"));
    if let Some(rejected) = rejected::read(project, spec)? {
        add_changes(&mut question, spec, documents, &rejected);
    }
    if documents.contains(&Document::Spec) {
        add_spec(&mut question, &spec.documents[&Document::Spec]);
    }
    let mut decisions = Vec::new();
    if documents.contains(&Document::Architecture) {
        decisions = passages::of(&spec.documents[&Document::Architecture]);
        add_risky(&mut question, &decisions);
        let mut security = take_under(&mut decisions, "Security");
        security.extend(take_under(&mut decisions, "Access and Companies"));
        question.list(say!("design.security"), security);
    }
    if documents.contains(&Document::TestPlan) {
        let planned = spec.planned_criteria();
        let checks = planned.iter().map(|planned| planned_check(&planned.row));
        question.list(say!("design.test_plan"), checks);
    }
    question.list(say!("design.decisions"), decisions.iter().map(titled));
    question.list(say!("spec.comments"), own_comments(spec, documents));
    attach_documents(&mut question, project, spec, documents);
    Ok(question)
}

fn ask(spec: &Spec, documents: &[Document]) -> Phrase {
    let id = Phrase::quote(&spec.id, 200);
    let kind = match spec.state.mode() {
        Mode::Create => say!("spec.mode.create"),
        Mode::Bug => say!("spec.mode.bug"),
        Mode::Port => say!("spec.mode.port"),
        Mode::Functional => say!("spec.mode.functional"),
    };
    match documents {
        [Document::Spec] => say!("spec.ask", id, kind),
        [Document::Spec, Document::TestPlan] => say!("spec.ask_with_plan", id, kind),
        [Document::Architecture, Document::TestPlan] => say!("design.ask", id, kind),
        _ => {
            let files = Phrase::list(documents.iter().map(|one| one.file()), usize::MAX);
            say!("design.ask_files", files, id, kind)
        }
    }
}

fn add_changes(question: &mut Question, spec: &Spec, documents: &[Document], rejected: &Texts) {
    let mut is_the_same = true;
    for document in documents {
        let before = rejected.get(document).map_or("", String::as_str);
        let changes = LineChanges::between(*document, before, &spec.documents[document]);
        if changes.is_empty() {
            continue;
        }
        is_the_same = false;
        let title = say!("spec.changed_since", file = document.file());
        question.list(&title, changes.items());
        question.diff(title, &changes.unified("rejected"));
    }
    if is_the_same {
        question.risk(say!("spec.unchanged_since"));
    }
}

fn add_spec(question: &mut Question, spec: &str) {
    let mut others = Vec::new();
    let declared = criteria::declared(spec);
    let mut risky = Vec::new();
    for criterion in &declared {
        let words = Phrase::quote(&criterion.text, usize::MAX);
        match Hazard::of_criterion(&criterion.text) {
            Some(hazard) => risky.push((hazard, hazard.warning(&criterion.id, words))),
            None => others.push(say!("spec.criterion", id = &criterion.id, words)),
        }
    }
    risky.sort_by_key(|(hazard, _)| *hazard);
    let title = if risky.is_empty() {
        say!("spec.criteria")
    } else {
        say!("spec.other_criteria")
    };
    for (_, warning) in risky {
        question.risk(warning);
    }
    question.list(title, others);

    let mut rest = passages::of(spec);
    let letters = |text: &str| {
        text.replace(|c: char| !c.is_alphanumeric(), "")
            .to_lowercase()
    };
    let whole = |one: &criteria::Criterion| letters(&format!("{}{}", one.id, one.text));
    let quoted: Vec<_> = declared.iter().map(whole).collect();
    rest.retain(|passage| {
        let words = letters(markdown::without_marker(&passage.text));
        !(passage.is_under(criteria::SECTION) && quoted.iter().any(|one| one.contains(&words)))
    });
    add_risky(question, &rest);
    question.list(say!("spec.context"), take_under(&mut rest, "Context"));
    let constraints = take_under(&mut rest, "Constraints");
    question.list(say!("spec.constraints"), constraints);
    question.list(say!("spec.rest"), rest.iter().map(titled));
}

/// The comments that do not come from the document's template.
fn own_comments(spec: &Spec, documents: &[Document]) -> Vec<Phrase> {
    let mut own = Vec::new();
    for document in documents {
        let template = text::one_line(&document.template(spec.state.mode(), &spec.id));
        for comment in passages::comments(&spec.documents[document]) {
            if !template.contains(&text::one_line(comment)) {
                own.push(Phrase::quote(comment, usize::MAX));
            }
        }
    }
    own
}

/// Makes a risk of each sentence that has a hazard. The passages stay whole, so that they can be
/// read in their place.
fn add_risky(question: &mut Question, passages: &[Passage]) {
    for passage in passages {
        for (hazard, sentence) in Hazard::in_prose(&passage.text) {
            let place = Phrase::quote(&passage.heading, TITLE_CHARS);
            question.risk(hazard.warning(place, Phrase::quote(sentence, usize::MAX)));
        }
    }
}

/// Takes out the passages under one heading, and quotes them.
fn take_under(passages: &mut Vec<Passage>, heading: &str) -> Vec<Phrase> {
    let taken = passages.extract_if(.., |passage| passage.is_under(heading));
    taken
        .map(|passage| Phrase::quote(&passage.text, usize::MAX))
        .collect()
}

fn titled(passage: &Passage) -> Phrase {
    let words = Phrase::quote(&passage.text, usize::MAX);
    if passage.heading.is_empty() {
        return words;
    }
    let title = text::clip(&passage.heading, TITLE_CHARS);
    say!("spec.passage", title, words)
}

fn planned_check(row: &Row) -> Phrase {
    let how = match row.layer() {
        Some(Layer::Static) => say!("design.layer.static"),
        Some(Layer::Server) => say!("design.layer.server"),
        Some(Layer::Rpc) => say!("design.layer.rpc"),
        Some(Layer::Ui) => say!("design.layer.ui"),
        Some(Layer::Manual) | None => say!("design.layer.manual"),
    };
    if row.layer().map(outline::scenario) == Some(&row.scenario) {
        return say!("design.plain_check", id = &row.id, how);
    }
    let scenario = Phrase::quote(&row.scenario, usize::MAX);
    say!("design.check", id = &row.id, how, scenario)
}

/// The spec is there at each gate, since the other documents answer to it.
fn attach_documents(question: &mut Question, project: &Project, spec: &Spec, asked: &[Document]) {
    let mut documents = asked.to_vec();
    if !documents.contains(&Document::Spec) {
        documents.push(Document::Spec);
    }
    for document in documents {
        let file = project.show(&spec.dir.join(document.file()));
        let title = match document {
            Document::Spec if asked.contains(&document) => say!("spec.document", file),
            Document::Spec => say!("spec.approved_document", file),
            Document::Architecture => say!("design.document", file),
            Document::TestPlan => say!("design.plan_document", file),
        };
        question.document(title, &spec.documents[&document]);
    }
}
