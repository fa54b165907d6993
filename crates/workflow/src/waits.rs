//! The calls that wait for someone's answer, which the run panel shows.

use std::sync::{Arc, Mutex, Weak};

use sdd_base::locked;
use serde::Serialize;

use crate::question::Review;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Answerer {
    Person,
    Proxy,
    Reviewer,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    #[serde(rename = "sessionId")]
    pub conversation: String,
    pub who: Answerer,
    pub call_id: String,
    /// The text of the prompt.
    pub question: String,
    pub diff: Option<String>,
    /// The whole of a question to the person.
    pub review: Option<Review>,
}

/// The waits of all conversations. It does not keep one alive, so none outlasts its call.
#[derive(Default)]
pub struct Waits(Mutex<Vec<Weak<Wait>>>);

impl Waits {
    /// The wait lasts for as long as the returned value lives.
    pub fn begin(&self, wait: Wait) -> Arc<Wait> {
        let wait = Arc::new(wait);
        let mut all = locked(&self.0);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&wait));
        wait
    }

    pub fn of(&self, conversation: &str) -> Option<Arc<Wait>> {
        let all = locked(&self.0);
        let mut live = all.iter().filter_map(Weak::upgrade);
        live.find(|wait| wait.conversation == conversation)
    }
}
