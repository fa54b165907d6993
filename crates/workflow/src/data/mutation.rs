//! Sends one change: check, read the pre-image, ask where a person must, journal, send once, and
//! journal again.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use odoo_client::rights::{self, Right};
use odoo_client::{Call, Client, Fault, methods};
use sdd_base::{clock, refuse};
use serde_json::Value;

use super::action::Action;
use super::image::{Images, ids_in};
use super::in_doubt::InDoubt;
use super::journaled_call::JournaledCall;
use super::limits::require_few_enough;
use super::permission;
use super::preimage::{Consequences, Preimage};
use super::preview::Preview;
use super::values::Values;
use super::waiver::{self, Basis};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::journal::{Intent, Outcome, State};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::phrase::{Phrase, say};
use crate::project::{Project, waivers};

/// A call that changes Odoo, with what it is known to do.
///
/// `call` is sent as it is. The allowlist, the question to the person and the journal all go by
/// `action`, so whoever makes a mutation must keep the two in agreement.
pub struct Mutation {
    pub call: Call,
    pub action: Action,
}

/// Whether a precondition has just shown that the call is still needed.
#[derive(Clone, Copy, PartialEq)]
pub enum Precondition {
    /// The call may be sent even if the outcome of an earlier try is unknown.
    Holds,
    NotGiven,
}

/// What became of a call that Odoo did not refuse.
pub enum Sent {
    Done {
        result: Value,
        notes: Vec<String>,
    },
    /// No answer came, for this reason. The call may have run.
    Unknown(String),
}

/// A call that has been checked, and is neither journaled nor sent.
pub struct Prepared {
    /// What the journal must hold before the call.
    pub intent: Intent,
    pub consequences: Consequences,
}

impl Mutation {
    /// For a call that an approved batch covers, and that the batch journals and sends by itself.
    pub fn prepare(&self, images: &Images) -> Result<Prepared> {
        let values = self.check_values(images)?;
        let mut preimage = self.read_preimage(images, &values)?;
        preimage.forget_stand_ins();
        Ok(self.prepared(images.client, preimage))
    }

    /// Sends a call that stands by itself, and journals it in `checkpoint`.
    pub fn send(
        &self,
        cx: &Context,
        client: &Client,
        checkpoint: &Checkpoint,
        precondition: Precondition,
        basis: Basis,
    ) -> Result<Sent> {
        let in_doubt = InDoubt::of(&cx.project, client.target(), &self.call)?;
        if in_doubt.is_set() && precondition == Precondition::NotGiven {
            refuse!(
                "This very call was sent before and its outcome is unknown, so it is not sent \
                 again. Look at the records. If it did not run, send it with a precondition that \
                 holds only in that case."
            );
        }
        let images = Images::new(client, &self.call.context);
        let waiver_before = match basis {
            Basis::Waiver => waivers::current(&cx.project),
            Basis::Spec | Basis::Asked(_) => None,
        };
        let preimage = self
            .authorize(cx, &images, basis)
            .map_err(refuse_if_unanswered)?;
        let prepared = self.prepared(client, preimage);
        let sent = self.journal_and_send(&cx.project, &images, checkpoint, &in_doubt, prepared);
        if sent.is_err()
            && let Some(before) = waiver_before
        {
            waiver::give_back(&cx.project, before)?;
        }
        sent
    }

    /// Refuses what is not allowed, and asks the person where that is needed. Returns the
    /// pre-image, which is then the one that the person saw.
    fn authorize(&self, cx: &Context, images: &Images, basis: Basis) -> Result<Preimage> {
        let config = &cx.project.config;
        let all_values = self.check_values(images)?;
        let mut models = BTreeSet::from([self.call.model.clone()]);
        for values in &all_values {
            values.collect_models(&mut models);
        }
        if !self.action.is_business_method() && !matches!(basis, Basis::Asked(_)) {
            for model in &models {
                permission::require_allowed(config, model)?;
            }
        }
        let preimage = self.read_preimage(images, &all_values)?;

        // These models need no entry in the allowlist, but may need an approval.
        models.extend(preimage.consequences.cascades.keys().cloned());
        for values in &all_values {
            values.collect_access_links(&mut models);
        }
        let target = images.client.target();
        let mut reason =
            permission::reason_to_ask(config, target, &self.call, &self.action, &models);
        if reason.is_none() && basis == Basis::Waiver {
            reason = waiver::draw_on(&cx.project, &self.call, &self.action, &preimage)?;
        }
        if let Basis::Asked(why) = basis {
            let asked = say!("reason.agent_asks", why = Phrase::quote(why, 300));
            reason = Some(match reason {
                Some(other) => say!("reason.both", first = other, second = asked),
                None => asked,
            });
        }
        let Some(reason) = reason else {
            return Ok(preimage);
        };
        let preview = Preview {
            call: &self.call,
            action: &self.action,
            preimage: &preimage,
        };
        cx.approve_on(images.client, preview.question(images, reason)?)?;
        let present = self.read_preimage(images, &all_values)?;
        if present.watched != preimage.watched {
            refuse!(
                "The records changed while the person was deciding, so the approval is void and \
                 nothing was sent. Call again."
            );
        }
        Ok(present)
    }

    fn journal_and_send(
        &self,
        project: &Project,
        images: &Images,
        checkpoint: &Checkpoint,
        in_doubt: &InDoubt,
        prepared: Prepared,
    ) -> Result<Sent> {
        let journaled = JournaledCall::record_intent(project, checkpoint, prepared.intent)?;
        in_doubt.set()?;
        let answer = methods::send(images.client, &self.call);
        let created_ids = answer.as_ref().map(|result| self.created_ids(result));
        let recorded = journaled.record_outcome(project, images, created_ids);
        if recorded.outcome.state != State::Unknown {
            in_doubt.clear();
        }
        let result = match answer {
            Ok(result) => result,
            Err(Fault::Unknown(why)) => return Ok(Sent::Unknown(why)),
            Err(fault) => return Err(methods::explain(images.client, &self.call, fault).into()),
        };
        let mut notes = prepared.consequences.sentences();
        notes.extend(recorded.notes);
        if self.is_write_without_effect(&journaled.intent, &recorded.outcome) {
            let note = "Nothing changed. For an x2many, [] does nothing and [[5]] clears it.";
            notes.push(note.to_owned());
        }
        Ok(Sent::Done { result, notes })
    }

    fn is_write_without_effect(&self, intent: &Intent, outcome: &Outcome) -> bool {
        matches!(self.action, Action::Write(_))
            && outcome.effects.as_ref().is_some_and(Vec::is_empty)
            && intent.losses.is_empty()
    }

    fn check_values(&self, images: &Images) -> Result<Vec<Values>> {
        let given = self.action.values();
        require_few_enough(given.len())?;
        if !self.action.is_business_method() {
            self.refuse_commands_in_defaults()?;
        }
        let checked = given
            .iter()
            .map(|values| Values::check(images, &self.call.model, values));
        let checked = checked.collect::<Result<Vec<_>>>()?;
        let lines: usize = checked.iter().map(Values::count_new_lines).sum();
        match &self.action {
            Action::Create(_) => require_few_enough(checked.len() + lines)?,
            Action::Write(_) => require_few_enough(lines * self.call.ids.iter().flatten().count())?,
            _ => {}
        }
        Ok(checked)
    }

    /// A default applies to every record that the call creates, on any model, so its commands
    /// could not be followed.
    fn refuse_commands_in_defaults(&self) -> Result<()> {
        for (key, value) in &self.call.context {
            if key.starts_with("default_") && (value.is_array() || value.is_object()) {
                refuse!(
                    "The context's {key} is a list, which the allowlist and undo cannot follow. \
                     Put it in the values; nothing was sent."
                );
            }
        }
        Ok(())
    }

    /// A pre-image that cannot be read stops the mutation.
    fn read_preimage(&self, images: &Images, values: &[Values]) -> Result<Preimage> {
        let failure = match Preimage::read(images, &self.call, &self.action, values) {
            Err(Error::Odoo(failure)) => failure,
            other => return other,
        };
        let advice = if failure.fault.is_access_error() {
            rights::explain_refusal(images.client, &self.call.model, Right::Read)
        } else {
            String::new()
        };
        let words = format!(
            "The call was not sent, because the records' present values could not be read for the \
             journal. {failure}{advice}"
        );
        Err(Error::Odoo(failure).reworded(words))
    }

    fn prepared(&self, client: &Client, preimage: Preimage) -> Prepared {
        let consequences = preimage.consequences;
        let ts = clock::now();
        let intent = Intent {
            id: new_call_id(&ts),
            ts,
            target: Some(client.target().fingerprint().to_string()),
            db: Some(client.target().db.clone()),
            model: self.call.model.clone(),
            method: self.call.method.clone(),
            ids: self.call.ids.clone().unwrap_or_default(),
            context: self.call.context.clone(),
            watched: preimage.watched,
            births: preimage.creations,
            losses: consequences.losses.iter().cloned().collect(),
            origin: None,
        };
        Prepared {
            intent,
            consequences,
        }
    }

    /// The ids of the new records in the call's result. That is an id, a list of ids, the pair of
    /// `name_create`, or the rows of `web_save`.
    pub fn created_ids(&self, result: &Value) -> Vec<i64> {
        if !matches!(self.action, Action::Create(_)) {
            return Vec::new();
        }
        let mut ids = ids_in(result);
        if let Value::Array(rows) = result {
            ids.extend(rows.iter().filter_map(|row| row["id"].as_i64()));
        }
        ids
    }
}

/// An id that no other call has, even one that another process makes at the same moment.
fn new_call_id(ts: &str) -> String {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
    format!("{ts}/{}/{serial}", std::process::id())
}

/// A read before the call has got no answer. That leaves no doubt about the call itself.
fn refuse_if_unanswered(error: Error) -> Error {
    if error.is_unanswered() {
        return Error::Refused(format!(
            "Odoo gave no answer, and nothing was changed. {error}"
        ));
    }
    error
}
