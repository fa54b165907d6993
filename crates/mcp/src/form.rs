//! A question as a form of the client.

use rmcp::model::{ElicitRequest, ElicitResult, ElicitationAction, InputRequest};
use sdd_workflow::{AnswerWords, Decision};
use serde_json::{Value, json};

const FIELD: &str = "answer";

/// The form has a field that must be filled in, because Codex with full access accepts an empty
/// form by itself. No comes first, because Codex selects the first choice.
pub fn request(prompt: &str, words: &AnswerWords) -> InputRequest {
    let choice = json!({ "type": "string", "title": words.title, "enum": [words.no, words.yes] });
    let form = json!({
        "mode": "form",
        "message": prompt,
        "requestedSchema": { "type": "object", "properties": { FIELD: choice }, "required": [FIELD] },
    });
    let form = serde_json::from_value(form).expect("the form follows the protocol");
    InputRequest::Elicitation(ElicitRequest::new(form))
}

/// Anything but an accepted yes opens nothing.
pub fn decision(answer: Value, words: &AnswerWords) -> Decision {
    let Ok(answer) = serde_json::from_value::<ElicitResult>(answer) else {
        return Decision::Cancelled;
    };
    let is_yes = answer
        .content
        .is_some_and(|content| content[FIELD] == words.yes);
    match answer.action {
        ElicitationAction::Accept if is_yes => Decision::Approved,
        ElicitationAction::Accept | ElicitationAction::Decline => Decision::Rejected,
        _ => Decision::Cancelled,
    }
}
