//! A brief as a request to the client's model.

use rmcp::model::{
    CreateMessageRequest, CreateMessageRequestParams, CreateMessageResult, InputRequest, ModelHint,
    ModelPreferences, SamplingMessage,
};
use sdd_workflow::Brief;
use serde_json::Value;

const MAX_TOKENS: u32 = 8000;

pub fn request(brief: &Brief) -> InputRequest {
    let format = format!(
        "Your structured output is your whole answer: one JSON object with this schema, and no \
         other text.\n{}",
        brief.schema
    );
    let messages = vec![SamplingMessage::user_text(&brief.prompt)];
    let mut request =
        CreateMessageRequestParams::new(messages, MAX_TOKENS).with_system_prompt(format);
    if let Some(model) = &brief.model {
        let preferences = ModelPreferences::new().with_hints(vec![ModelHint::new(model)]);
        request = request.with_model_preferences(preferences);
    }
    InputRequest::CreateMessage(CreateMessageRequest::new(request))
}

/// The object that the model has answered with. The error is a clause.
pub fn structured_answer(answer: Value) -> Result<Value, String> {
    let answer: CreateMessageResult = serde_json::from_value(answer)
        .map_err(|error| format!("the client's answer cannot be read ({error})"))?;
    let blocks = answer.message.content.into_vec();
    let texts = blocks.iter().filter_map(|block| block.as_text());
    let text: String = texts.map(|block| block.text.as_str()).collect();
    // Models like to put a fence or a sentence around it.
    let object = match (text.find('{'), text.rfind('}')) {
        (Some(start), Some(end)) if start < end => &text[start..=end],
        _ => &text,
    };
    serde_json::from_str(object).map_err(|error| {
        format!("the client's model did not answer with one JSON object ({error})")
    })
}
