//! Calls that have outlived their request.

use std::sync::Mutex;

use sdd_base::{locked, text};

use crate::call::{Call, Order};
use crate::link::Reply;
use crate::results::Outcome;

const MAX_NOTE_CHARS: usize = 1500;
const MAX_KEPT: usize = 20;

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

/// What a repeated call finds.
pub enum Earlier {
    Running(Call),
    Ended(Outcome),
}

#[derive(Default)]
pub struct Parked {
    calls: Mutex<Vec<(Call, Wait)>>,
    /// The outcomes of calls that waited for the terminal, and of which another result has told.
    /// The agent was promised that a repeat does not run the call twice.
    told: Mutex<Vec<(Order, Outcome)>>,
}

impl Parked {
    pub fn add(&self, call: Call, wait: Wait) {
        locked(&self.calls).push((call, wait));
    }

    fn take(&self, order: &Order, is_wanted: impl Fn(&Wait) -> bool) -> Option<(Call, Wait)> {
        let mut calls = locked(&self.calls);
        let index = calls
            .iter()
            .position(|(call, wait)| call.order == *order && is_wanted(wait))?;
        Some(calls.remove(index))
    }

    /// The call that has given out this token. The token counts once, and only for that call.
    pub fn take_asking(&self, order: &Order, given: &str) -> Option<(Call, Reply)> {
        let has_token = |wait: &Wait| matches!(wait, Wait::Client { token, .. } if token == given);
        match self.take(order, has_token)? {
            (call, Wait::Client { reply, .. }) => Some((call, reply)),
            _ => None,
        }
    }

    /// The call that the agent repeats, as it was told to do.
    pub fn take_repeated(&self, order: &Order) -> Option<Earlier> {
        match self.take(order, |wait| matches!(wait, Wait::Terminal)) {
            Some((call, _)) if call.has_ended() => {
                return Some(Earlier::Ended(call.into_outcome()));
            }
            Some((call, _)) => return Some(Earlier::Running(call)),
            None => {}
        }
        let mut told = locked(&self.told);
        let index = told.iter().position(|(earlier, _)| earlier == order)?;
        Some(Earlier::Ended(told.remove(index).1))
    }

    /// A client that starts a call anew will not answer the question of the earlier one.
    pub fn cancel_abandoned(&self, order: &Order) {
        if let Some((call, _)) = self.take(order, |wait| matches!(wait, Wait::Client { .. })) {
            call.cancel.fire();
        }
    }

    /// The person must not be asked to approve a draft that has been replaced.
    pub fn cancel_corrected(&self, order: &Order) {
        let is_corrected =
            |(call, _): &mut (Call, Wait)| call.waits_at_terminal() && order.corrects(&call.order);
        for (call, _) in locked(&self.calls).extract_if(.., is_corrected) {
            call.cancel.fire();
        }
    }

    /// What has become of the calls that no request follows.
    pub fn take_news(&self) -> Vec<String> {
        let mut calls = locked(&self.calls);
        let mut told = locked(&self.told);
        let mut news = Vec::new();
        for (call, wait) in calls.extract_if(.., |(call, _)| call.has_ended()) {
            let order = call.order.clone();
            let outcome = call.into_outcome();
            news.push(news_of(&order, &wait, &outcome));
            if matches!(wait, Wait::Terminal) {
                told.insert(0, (order, outcome));
            }
        }
        told.truncate(MAX_KEPT);
        for (call, _) in calls.iter().filter(|(call, _)| call.waits_at_terminal()) {
            let tool = &call.order.tool;
            news.push(format!(
                "Your call of {tool} still waits for the person to run: odoo-sdd approve"
            ));
        }
        news
    }
}

fn news_of(order: &Order, wait: &Wait, outcome: &Outcome) -> String {
    let how = match wait {
        Wait::OwnEnd => "was cancelled",
        Wait::Client { .. } | Wait::Terminal => "had waited for an answer",
    };
    let tool = &order.tool;
    let result = text::clip(&outcome.text, MAX_NOTE_CHARS);
    format!("Your earlier call of {tool} {how}. It has ended with this result:\n{result}")
}
