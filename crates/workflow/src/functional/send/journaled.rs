//! Sending one call of a batch.

use odoo_client::{Client, Fault, methods, modules, settings};
use serde_json::Value;

use super::report::Stop;
use super::sender::Sender;
use crate::data::{Action, Mutation};
use crate::functional::change::calls;

impl Sender<'_> {
    /// Sends one call between its two journal lines. Returns the ids of the new records.
    pub fn send_journaled(&self, mutation: &Mutation) -> Result<Vec<i64>, Stop> {
        let client = &self.work.client;
        let journaled = self.record_intent(calls::read_intent(&self.images, mutation)?)?;
        let answer = modules::when_not_busy(client, || send_once(client, mutation));
        let created = answer.map(|answer| mutation.created_ids(&answer));
        self.record_outcome(
            &journaled,
            &mutation.call.context,
            created.as_ref().cloned(),
        );
        created.map_err(|fault| match fault {
            Fault::Unknown(why) => Stop::Unknown(why),
            _ if fault.is_busy_with_modules() => Stop::Paused(modules::explain_busy(fault).into()),
            _ if fault.is_not_run() => Stop::Paused(fault.into()),
            _ => Stop::Failed(methods::explain(client, &mutation.call, fault).into()),
        })
    }
}

fn send_once(client: &Client, Mutation { call, action }: &Mutation) -> Result<Value, Fault> {
    if let Action::Write(values) = action
        && call.model == settings::MODEL
    {
        settings::save(client, &call.context, values)?;
        return Ok(Value::Bool(true));
    }
    client.call(call)
}
