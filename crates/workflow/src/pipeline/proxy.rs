//! Who answers at a phase gate: the person, or in autonomous mode the proxy that the plugin starts for them.

use sdd_base::digest::Digest;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Document, Kind, Spec, overview};
use crate::context::Context;
use crate::error::Result;
use crate::host::{Brief, Decision, Requests, Role};

const MAX_REJECTIONS: usize = 3;

/// What has been said in an autonomous run at the gate that the spec stands before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gate {
    /// Of the documents, each time that they were rejected.
    rejected: Vec<Digest>,
    /// The proxy's last words.
    reason: String,
    escalated: bool,
    /// Whether the person has said no.
    declined: bool,
}

pub enum Approver {
    Person,
    /// With its reason.
    Proxy(String),
}

#[derive(PartialEq, Deserialize)]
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

fn brief(spec: &Spec, documents: &[Document], question: &str, requests: &Requests) -> Brief {
    let decision = json!({ "type": "string", "enum": ["approve", "reject", "escalate"] });
    let schema = Brief::object(
        json!({ "decision": decision, "reason": { "type": "string" } }),
        &["decision", "reason"],
    );
    let mut brief = Brief::new(Role::HumanProxy, schema);
    brief.attach("The question", question);
    for document in Document::ALL
        .into_iter()
        .filter(|document| *document == Document::Spec || documents.contains(document))
    {
        brief.attach(document.file(), &spec.documents[&document]);
    }
    brief.attach(
        "Why an earlier draft was rejected",
        spec.state.gate.as_ref().map_or("", |gate| &gate.reason),
    );
    brief.attach(
        "What the person asked for: their own messages, and their answers to the author's questions, as JSON",
        &json!(requests).to_string(),
    );
    brief
}

/// The proxy's answer, or a clause that says why there is none. Without the person's request it has nothing to go by.
fn consult(
    cx: &Context,
    spec: &Spec,
    documents: &[Document],
    question: &str,
) -> Result<Answer, String> {
    let requests = cx
        .host()
        .requests()
        .map_err(|why| format!("your request could not be read ({why})"))?;
    if requests.typed.is_empty() {
        return Err("this conversation holds no message of yours".to_owned());
    }
    cx.delegate(brief(spec, documents, question, &requests))
}

/// Refuses unless the person approves. In an autonomous run, their no keeps the gate with them.
pub(super) fn ask_person(cx: &Context, spec: &Spec, question: &str) -> Result<()> {
    let decision = cx.decide(question);
    if decision == Decision::Rejected && cx.is_autonomous() {
        Spec::update(&cx.project, &spec.id, |spec| {
            spec.note_approval(&format!("Said no at the gate out of {}.", spec.state.phase));
            spec.state.gate.get_or_insert_default().declined = true;
            Ok(())
        })?;
    }
    if decision != Decision::Approved {
        refuse!("{}", cx.why_not(decision));
    }
    Ok(())
}

/// Refuses unless the documents are approved. `spec` is saved anew where the proxy hands the gate on.
pub fn pass(
    cx: &Context,
    spec: &mut Spec,
    documents: &[Document],
    question: &str,
) -> Result<Approver> {
    let ask_person = |spec: &Spec, why: &str| {
        ask_person(cx, spec, &format!("{why}{question}")).map(|()| Approver::Person)
    };
    let mut gate = spec.state.gate.clone().unwrap_or_default();
    // A subagent's messages are the main agent's words, and a proxy would take them for the person's.
    if !cx.is_autonomous() || gate.declined || cx.project.caller.subagent.is_some() {
        return ask_person(spec, "");
    }
    let others = overview::loose_ends(&cx.project, &spec.id);
    if !others.is_empty() {
        let names = text::list(others.keys().map(|id| text::quote(id, 200)), 5);
        let approver = ask_person(
            spec,
            &format!(
                "No proxy is asked, since this spec would go on beside the unfinished {names}. "
            ),
        )?;
        *spec = spec.commit(&cx.project, |spec| {
            spec.state.beside.extend(others);
            Ok(())
        })?;
        return Ok(approver);
    }
    let digest = Digest::of_parts(
        documents
            .iter()
            .map(|document| document.essence(&spec.documents[document])),
    );
    // Asking until some proxy says yes must not work.
    if !gate.escalated && gate.rejected.len() < MAX_REJECTIONS && !gate.rejected.contains(&digest) {
        let answer: Answer = match consult(cx, spec, documents, question) {
            Ok(answer) => answer,
            Err(why) => {
                return ask_person(spec, &format!("No proxy could answer for you: {why}. "));
            }
        };
        gate.reason = text::clip(
            &text::one_line(&cx.redactor.for_record(&answer.reason)),
            2000,
        );
        match answer.decision {
            Choice::Approve => return Ok(Approver::Proxy(gate.reason)),
            Choice::Reject => gate.rejected.push(digest),
            Choice::Escalate => gate.escalated = true,
        }
        let did = if gate.escalated {
            "Left the gate to the person"
        } else {
            "Rejected the documents"
        };
        *spec = spec.commit(&cx.project, |spec| {
            spec.logbook.add_by_proxy(
                Kind::Decision,
                spec.state.phase,
                &format!("{did}: {}", gate.reason),
            );
            spec.state.gate = Some(gate.clone());
            Ok(())
        })?;
        if !gate.escalated {
            refuse!(
                "NOT APPROVED: the person's proxy said no: {}\nMend the documents, then advance again. The same documents, or any after \
                 {MAX_REJECTIONS} rejections, go to the person.",
                gate.reason
            );
        }
    }
    let did = if gate.escalated {
        "leaves this to you"
    } else {
        "rejected this"
    };
    ask_person(
        spec,
        &format!("Your proxy {did}: {}. ", text::quote(&gate.reason, 400)),
    )
}
