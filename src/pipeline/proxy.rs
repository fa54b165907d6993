//! Who answers at a phase gate: the person, or in autonomous mode the proxy that the plugin starts for them.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Document, Kind, Spec};
use crate::context::Context;
use crate::digest::Digest;
use crate::error::{Result, refuse};
use crate::host::{Brief, Role};
use crate::text;

const MAX_REJECTIONS: usize = 3;

/// What the proxy has said at the gate that the spec stands before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gate {
    /// Of the documents, each time that they were rejected.
    rejected: Vec<Digest>,
    /// The proxy's last words.
    reason: String,
    escalated: bool,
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

fn brief(spec: &Spec, documents: &[Document], question: &str) -> Brief {
    let decision = json!({ "type": "string", "enum": ["approve", "reject", "escalate"] });
    let schema =
        Brief::object(json!({ "decision": decision, "reason": { "type": "string" } }), &["decision", "reason"]);
    let mut brief = Brief::new(Role::HumanProxy, schema);
    brief.attach("The question", question);
    for document in
        Document::ALL.into_iter().filter(|document| *document == Document::Spec || documents.contains(document))
    {
        brief.attach(document.file(), &spec.documents[&document]);
    }
    brief.attach("Why an earlier draft was rejected", spec.state.gate.as_ref().map_or("", |gate| &gate.reason));
    brief
}

/// Refuses unless the documents are approved. `spec` is saved anew where the proxy hands the gate on.
pub fn pass(cx: &Context, spec: &mut Spec, documents: &[Document], question: &str) -> Result<Approver> {
    let ask_person = |why: String| cx.approve(&format!("{why}{question}")).map(|()| Approver::Person);
    if !cx.is_autonomous() {
        return ask_person(String::new());
    }
    let digest = Digest::of_parts(documents.iter().map(|document| document.essence(&spec.documents[document])));
    let mut gate = spec.state.gate.clone().unwrap_or_default();
    // Asking until some proxy says yes must not work.
    if !gate.escalated && gate.rejected.len() < MAX_REJECTIONS && !gate.rejected.contains(&digest) {
        let answer: Answer = match cx.delegate(brief(spec, documents, question)) {
            Ok(answer) => answer,
            Err(why) => return ask_person(format!("No proxy could answer for you: {why}. ")),
        };
        gate.reason = text::clip(&text::one_line(&cx.redactor.for_record(&answer.reason)), 2000);
        match answer.decision {
            Choice::Approve => return Ok(Approver::Proxy(gate.reason)),
            Choice::Reject => gate.rejected.push(digest),
            Choice::Escalate => gate.escalated = true,
        }
        let did = if gate.escalated { "Left the gate to the person" } else { "Rejected the documents" };
        *spec = spec.commit(&cx.project, |spec| {
            spec.logbook.add_by_proxy(Kind::Decision, spec.state.phase, &format!("{did}: {}", gate.reason));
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
    let did = if gate.escalated { "leaves this to you" } else { "rejected this" };
    ask_person(format!("Your proxy {did}: {}. ", text::quote(&gate.reason, 400)))
}
