//! Runs the plugin's own Python on stock Odoo, as a server action that deletes itself.

use serde_json::{Value, json};

use crate::answers;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::fault::Fault;

const MODEL: &str = "ir.actions.server";
const NAME: &str = "dsh-odoo-sdd: temporary, for a trial";

/// The code finds `job` as `sdd_job` in its context, with its own id under `action`.
pub fn run(client: &Client, code: &str, mut job: Value) -> Result<(), Fault> {
    let id = create(client, code)?;
    job["action"] = id.into();
    let context = Object::from_iter([("sdd_job".to_owned(), job)]);
    let call = Call::new(MODEL, "run").on(&[id]).under(&context);
    client.send(&call.within(Call::LONG))?;
    Ok(())
}

fn create(client: &Client, code: &str) -> Result<i64, Fault> {
    let models = client.send(&Call::search("ir.model", json!([["model", "=", MODEL]])))?;
    let values = json!({ "name": NAME, "model_id": models[0], "state": "code", "code": code });
    let created = client.send(&Call::new(MODEL, "create").arg("vals_list", values))?;
    answers::created_id(&created)
}
