//! Who answers at a phase gate: the person, or in autonomous mode the proxy that the plugin starts
//! for them.

use sdd_base::digest::Digest;
use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::json;

use super::drafts;
use crate::context::Context;
use crate::error::Result;
use crate::host::{Brief, Decision, Requests, Role};
use crate::phrase::{Phrase, say};
use crate::pipeline::documents::Document;
use crate::pipeline::spec::{Gate, Spec, overview};
use crate::project::Project;
use crate::question::Question;

const MAX_REJECTIONS: usize = 3;

pub enum Approver {
    Person,
    Proxy { reason: String },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Choice {
    Approve,
    Reject,
    Escalate,
}

#[derive(Deserialize)]
struct Answer {
    decision: Choice,
    reason: String,
}

/// Refuses unless the person approves. In an autonomous run, their no keeps the gate with them.
pub fn ask_person(cx: &Context, spec: &Spec, question: &Question) -> Result<()> {
    let decision = cx.decide(question);
    if decision == Decision::Rejected && cx.is_autonomous() {
        Spec::update(&cx.project, &spec.id, |spec| {
            spec.note_approval(&format!("Said no at the gate out of {}.", spec.state.phase));
            spec.state.gate.get_or_insert_default().declined = true;
            Ok(())
        })?;
    }
    if decision == Decision::Rejected && !spec.state.phase.is_writing() {
        drafts::rejected::keep(cx, spec)?;
    }
    if decision != Decision::Approved {
        refuse!("{}", cx.why_not(decision));
    }
    Ok(())
}

/// [`ask_person`] in an autonomous run, with why the question comes to them.
fn ask_person_since(cx: &Context, spec: &Spec, why: Phrase, question: &Question) -> Result<()> {
    let mut question = question.clone();
    question.lead_with(why);
    ask_person(cx, spec, &question)
}

/// Refuses unless the documents are approved. Where something is saved on the way, `spec` becomes
/// the saved copy.
pub fn get_approval(
    cx: &Context,
    spec: &mut Spec,
    documents: &[Document],
    question: &Question,
) -> Result<Approver> {
    let has_declined = spec.state.gate.as_ref().is_some_and(|gate| gate.declined);
    // A subagent's messages are the main agent's words, and a proxy would take them for the
    // person's.
    if !cx.is_autonomous() || has_declined || cx.project.caller.subagent.is_some() {
        ask_person(cx, spec, question)?;
        return Ok(Approver::Person);
    }
    let others = overview::unfinished_others(&cx.project, &spec.id);
    if others.is_empty() {
        return ask_proxy_first(cx, spec, documents, question);
    }
    let names = Phrase::list(others.keys().map(|id| Phrase::quote(id, 200)), 5);
    ask_person_since(cx, spec, say!("proxy.beside", names), question)?;
    *spec = spec.commit(&cx.project, |spec| {
        spec.state.beside.extend(others);
        Ok(())
    })?;
    Ok(Approver::Person)
}

fn ask_proxy_first(
    cx: &Context,
    spec: &mut Spec,
    documents: &[Document],
    question: &Question,
) -> Result<Approver> {
    let mut gate = spec.state.gate.clone().unwrap_or_default();
    let essences = documents
        .iter()
        .map(|document| document.essence(&spec.documents[document]));
    let digest = Digest::of_parts(essences);
    if may_ask_proxy(&gate, digest) {
        let answer = match consult(cx, spec, documents, question) {
            Ok(answer) => answer,
            Err(why) => {
                ask_person_since(cx, spec, say!("proxy.no_answer", why), question)?;
                return Ok(Approver::Person);
            }
        };
        gate.reason = text::clip(
            &text::one_line(&cx.redactor.for_record(&answer.reason)),
            2000,
        );
        match answer.decision {
            Choice::Approve => {
                return Ok(Approver::Proxy {
                    reason: gate.reason,
                });
            }
            Choice::Reject => {
                gate.rejected.push(digest);
                save_answer(&cx.project, spec, &gate, "Rejected the documents")?;
                refuse!(
                    "NOT APPROVED: the person's proxy said no: {}\nMend the documents, then \
                     advance again. The same documents, or any after {MAX_REJECTIONS} rejections, \
                     go to the person.",
                    gate.reason
                );
            }
            Choice::Escalate => {
                gate.escalated = true;
                save_answer(&cx.project, spec, &gate, "Left the gate to the person")?;
            }
        }
    }
    let reason = Phrase::quote(&gate.reason, usize::MAX);
    let why = if gate.escalated {
        say!("proxy.escalated", reason)
    } else {
        say!("proxy.rejected", reason)
    };
    ask_person_since(cx, spec, why, question)?;
    Ok(Approver::Person)
}

/// Asking until some proxy says yes must not work.
fn may_ask_proxy(gate: &Gate, documents: Digest) -> bool {
    !gate.escalated && gate.rejected.len() < MAX_REJECTIONS && !gate.rejected.contains(&documents)
}

fn save_answer(project: &Project, spec: &mut Spec, gate: &Gate, did: &str) -> Result<()> {
    *spec = spec.commit(project, |spec| {
        spec.note_proxy_decision(&format!("{did}: {}", gate.reason));
        spec.state.gate = Some(gate.clone());
        Ok(())
    })?;
    Ok(())
}

/// The proxy's answer, or a clause that says why there is none. Without the person's request it has
/// nothing to go by.
fn consult(
    cx: &Context,
    spec: &Spec,
    documents: &[Document],
    question: &Question,
) -> Result<Answer, Phrase> {
    let requests = cx
        .host()
        .requests()
        .map_err(|why| say!("proxy.unread_request", why))?;
    if requests.typed.is_empty() {
        return Err(say!("proxy.no_message"));
    }
    cx.delegate(brief(spec, documents, question, &requests))
        .map_err(Phrase::from)
}

fn brief(spec: &Spec, documents: &[Document], question: &Question, requests: &Requests) -> Brief {
    let answer = json!({
        "decision": { "type": "string", "enum": ["approve", "reject", "escalate"] },
        "reason": { "type": "string" },
    });
    let mut brief = Brief::new(
        Role::HumanProxy,
        Brief::object(answer, &["decision", "reason"]),
    );
    brief.attach("The question", &question.to_string());
    for document in Document::ALL {
        if document == Document::Spec || documents.contains(&document) {
            brief.attach(document.file(), &spec.documents[&document]);
        }
    }
    let last_reason = spec.state.gate.as_ref().map_or("", |gate| &gate.reason);
    brief.attach("Why an earlier draft was rejected", last_reason);
    brief.attach(
        "What the person asked for: their own messages, and their answers to the author's \
         questions, as JSON",
        &json!(requests).to_string(),
    );
    brief
}
