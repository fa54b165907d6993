//! Calls that have outlived their request.

use std::sync::Mutex;

use sdd_base::{locked, text};

use crate::call::{Call, Order};
use crate::link::Reply;

const MAX_NOTE_CHARS: usize = 1500;

/// What a parked call waits for.
pub enum Wait {
    /// From MCP 2026-07-28 on, a server cannot ask during a request. It ends the request with its
    /// question and this token, and the client sends the request again with both.
    Client { token: String, reply: Reply },
    /// The agent must be free to tell the person of `odoo-sdd approve`.
    Terminal,
    /// The call is cancelled. The agent must still learn what it had done by then.
    OwnEnd,
}

#[derive(Default)]
pub struct Parked(Mutex<Vec<(Call, Wait)>>);

impl Parked {
    pub fn add(&self, call: Call, wait: Wait) {
        locked(&self.0).push((call, wait));
    }

    fn take(&self, is_wanted: impl Fn(&Call, &Wait) -> bool) -> Option<(Call, Wait)> {
        let mut all = locked(&self.0);
        let index = all.iter().position(|(call, wait)| is_wanted(call, wait))?;
        Some(all.remove(index))
    }

    /// The call that has given out this token. The token counts once, and only for that call.
    pub fn take_asking(&self, order: &Order, given: &str) -> Option<(Call, Reply)> {
        let has_token = |wait: &Wait| matches!(wait, Wait::Client { token, .. } if token == given);
        match self.take(|call, wait| call.order == *order && has_token(wait))? {
            (call, Wait::Client { reply, .. }) => Some((call, reply)),
            _ => None,
        }
    }

    /// The call that the agent repeats, as it was told to do.
    pub fn take_repeated(&self, order: &Order) -> Option<Call> {
        let is_repeated =
            |call: &Call, wait: &Wait| call.order == *order && matches!(wait, Wait::Terminal);
        Some(self.take(is_repeated)?.0)
    }

    /// A client that starts a call anew will not answer the question of the earlier one.
    pub fn cancel_abandoned(&self, order: &Order) {
        let is_abandoned =
            |call: &Call, wait: &Wait| call.order == *order && matches!(wait, Wait::Client { .. });
        if let Some((call, _)) = self.take(is_abandoned) {
            call.cancel.fire();
        }
    }

    /// What has become of the calls that ended while no request followed them.
    pub fn take_news(&self) -> Vec<String> {
        let mut all = locked(&self.0);
        let ended = all.extract_if(.., |(call, _)| call.has_ended());
        ended.map(|(call, wait)| news_of(call, &wait)).collect()
    }
}

fn news_of(call: Call, wait: &Wait) -> String {
    let how = match wait {
        Wait::OwnEnd => "was cancelled",
        Wait::Client { .. } | Wait::Terminal => "had waited for an answer",
    };
    let tool = call.order.tool.clone();
    let result = text::clip(&call.into_outcome().text, MAX_NOTE_CHARS);
    format!("Your earlier call of {tool} {how}. It has ended with this result:\n{result}")
}
