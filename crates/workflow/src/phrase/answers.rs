//! The words with which a host outside DSH lets the person answer.

use super::{Language, say};

pub struct AnswerWords {
    /// The label of the form's one field.
    pub title: String,
    pub yes: String,
    pub no: String,
    /// What a terminal asks under the question.
    pub invitation: String,
}

impl AnswerWords {
    /// `tag` names the language, as `es` or `zh_CN.UTF-8` do.
    pub fn in_language(tag: &str) -> Self {
        let language = Language::of_tag(tag);
        Self {
            title: say!("answer.title").in_language(language),
            yes: say!("answer.yes").in_language(language),
            no: say!("answer.no").in_language(language),
            invitation: say!("answer.invitation").in_language(language),
        }
    }
}
