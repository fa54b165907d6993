//! Sending one change: check, read the pre-image, ask where a person must, journal, send once, journal again.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

use odoo_client::{Call, Client, Fault, Object, Stage, methods, settings};
use sdd_base::digest::Digest;
use sdd_base::{AtPath, clock, refuse, text};
use serde_json::{Value, json};

use super::image::{
    Images, {self},
};
use super::preimage::{MAX_RECORDS, Preimage};
use super::values::Values;
use super::{Flight, report, unborn};
use crate::checkpoint::journal::{Intent, State};
use crate::checkpoint::{
    Checkpoint, {self},
};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::project::Config;
use crate::store::files;

/// Models that govern access or run code, each with those whose names continue it.
const GOVERNING: [&str; 20] = [
    "res.users",
    "res.groups",
    "res.config",
    "ir.model",
    "ir.access",
    "ir.rule",
    "ir.config_parameter",
    "ir.actions.server",
    "ir.actions.todo",
    "ir.cron",
    "ir.module",
    "base.automation",
    "base.module",
    "base.import.module",
    "base_import.import",
    "change.password",
    "portal.wizard",
    "auth",
    "auth_totp",
    "ir.default",
];

pub fn governs_access(model: &str) -> bool {
    GOVERNING.iter().any(|name| {
        model
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}

pub fn require_allowed(config: &Config, model: &str) -> Result<()> {
    if !config
        .execute_allowlist
        .iter()
        .any(|allowed| allowed == model)
    {
        refuse!(
            "This call changes {model}, which is not in executeAllowlist ({}). Nothing was sent. Ask the person to add it, with \
             odoo_config mode=set executeAllowlist=[...].",
            text::list(&config.execute_allowlist, 20)
        );
    }
    Ok(())
}

/// What a call does to its model's records.
pub enum Action {
    Create(Vec<Object>),
    Write(Object),
    Unlink,
    /// Rows for Odoo's importer. They write the fields of `shape` on the call's records, and on so many new ones.
    Import {
        shape: Object,
        new: usize,
    },
    /// It writes, in a way that cannot be followed. With the values that it takes, if any.
    Untraced(Vec<Object>),
    /// A business method, which may do anything.
    Method,
}

pub struct Mutation {
    pub call: Call,
    pub action: Action,
}

pub enum Sent {
    Done { result: Value, notes: Vec<String> },
    Unknown(String),
}

impl Mutation {
    fn ids(&self) -> &[i64] {
        self.call.ids.as_deref().unwrap_or_default()
    }

    fn check_values(&self, images: &Images) -> Result<Vec<Values>> {
        let Call { model, context, .. } = &self.call;
        let given = match &self.action {
            Action::Create(records) | Action::Untraced(records) => records.as_slice(),
            Action::Write(values) | Action::Import { shape: values, .. } => {
                std::slice::from_ref(values)
            }
            Action::Unlink | Action::Method => &[],
        };
        if given.len() > MAX_RECORDS {
            refuse!(
                "One call may create at most {MAX_RECORDS} records. Split it; nothing was sent."
            );
        }
        // A default applies to every record that the call creates, on any model, so its commands could not be followed.
        let is_commands = |(key, value): &(&String, &Value)| {
            key.starts_with("default_") && (value.is_array() || value.is_object())
        };
        if let Some((key, _)) = context
            .iter()
            .find(is_commands)
            .filter(|_| !matches!(self.action, Action::Method))
        {
            refuse!(
                "The context's {key} is a list, which the allowlist and undo cannot follow. Put it in the values; nothing was sent."
            );
        }
        given
            .iter()
            .map(|values| Values::check(images, model, values))
            .collect()
    }

    fn preimage<'i>(&self, images: &'i Images<'i>, values: &[Values]) -> Result<Preimage<'i>> {
        let mut preimage = Preimage::new(images);
        match &self.action {
            Action::Create(_) => preimage.create(values)?,
            Action::Write(_)
                if self.ids() == [settings::ID] && self.call.model == settings::MODEL =>
            {
                preimage.settings(&values[0])?
            }
            Action::Write(_) => preimage.write(&values[0], self.ids())?,
            Action::Import { shape: _, new } => {
                if !self.ids().is_empty() {
                    preimage.write(&values[0], self.ids())?;
                }
                preimage.import(&values[0], *new)?;
            }
            Action::Unlink => preimage.unlink(&self.call.model, self.ids())?,
            Action::Untraced(_) | Action::Method => {
                preimage.losses.insert(format!(
                    "what {}.{} did cannot be undone by the plugin",
                    self.call.model, self.call.method
                ));
            }
        }
        Ok(preimage)
    }

    /// Why this call needs an approval of its own, if it does.
    fn needs_a_person(
        &self,
        config: &Config,
        client: &Client,
        models: &BTreeSet<String>,
    ) -> Option<String> {
        let Call { model, method, .. } = &self.call;
        let is_listed = |entry: &String| entry.replace(':', ".") == format!("{model}.{method}");
        let is_unlisted = matches!(self.action, Action::Method)
            && !config.method_allowlist.is_empty()
            && !config.method_allowlist.iter().any(is_listed);
        let governing = models
            .iter()
            .find(|model| governs_access(model))
            .map(|model| format!("{model} governs access or runs code"));
        (client.target().stage() == Stage::Production)
            .then(|| "the target is production".to_owned())
            .or(governing)
            .or(is_unlisted.then(|| "the method is not in methodAllowlist".to_owned()))
    }

    /// What the journal must hold before the call, and its consequences in words. For a call that an approved batch covers.
    pub fn foresee(&self, images: &Images) -> Result<(Intent, Vec<String>)> {
        let values = self.check_values(images)?;
        let mut preimage = self
            .preimage(images, &values)
            .map_err(|error| unread(images.client, &self.call, error))?;
        // What is done to a record of the same transaction goes with that record.
        preimage.watched.retain(|watched| !unborn::is(watched.id));
        preimage.births.retain(|birth| {
            birth.owners.is_empty() || !birth.owners.iter().all(|id| unborn::is(*id))
        });
        let consequences = report::consequences(&preimage);
        Ok((self.intent(images.client, preimage), consequences))
    }

    /// `is_guarded` when a precondition has just shown that the call is still needed.
    pub fn send(
        &self,
        cx: &Context,
        client: &Client,
        checkpoint: &Checkpoint,
        is_guarded: bool,
    ) -> Result<Sent> {
        let (project, call) = (&cx.project, &self.call);
        let same_call = json!([
            client.target().fingerprint(),
            call.model,
            call.method,
            call.ids,
            call.args,
            call.kwargs,
            call.context
        ]);
        let in_doubt = project.sdd_for_writing(format!(
            "{}/.store/in-doubt/{}",
            checkpoint::DIR,
            Digest::of(same_call.to_string())
        ))?;
        if in_doubt.exists() && !is_guarded {
            refuse!(
                "This very call was sent before and its outcome is unknown, so it is not sent again. Look at the records. If it did not \
                 run, send it with a precondition that holds only in that case."
            );
        }
        let images = Images::new(client, &call.context);
        let values = self.check_values(&images)?;
        let mut models = BTreeSet::from([call.model.clone()]);
        values
            .iter()
            .for_each(|values| values.collect_models(&mut models));
        if !matches!(self.action, Action::Method) {
            models
                .iter()
                .try_for_each(|model| require_allowed(&project.config, model))?;
        }
        let read_first = || {
            self.preimage(&images, &values)
                .map_err(|error| unread(client, call, error))
        };
        let mut preimage = read_first()?;
        models.extend(preimage.cascades.keys().cloned());
        values
            .iter()
            .for_each(|values| values.collect_access_links(&mut models));
        if let Some(why) = self.needs_a_person(&project.config, client, &models) {
            let effect = report::fit_in_question(cx, report::intended(self, &preimage))?;
            cx.approve_on(
                client,
                &format!(
                    "Change Odoo at {}? {effect} You are asked because {why}.",
                    client.target()
                ),
            )?;
            let shown = std::mem::replace(&mut preimage, read_first()?);
            if shown.watched != preimage.watched {
                refuse!(
                    "The records changed while the person was deciding, so the approval is void and nothing was sent. Call again."
                );
            }
        }

        let mut notes = report::consequences(&preimage);
        let flight = Flight::begin(project, checkpoint, self.intent(client, preimage))?;
        std::fs::write(&in_doubt, "").at("write", &in_doubt)?;
        let answer = methods::send(client, call);
        let (outcome, seen) = flight.land(
            project,
            &images,
            answer.as_ref().map(|result| self.created_ids(result)),
        );
        notes.extend(seen);
        if matches!(self.action, Action::Write(_))
            && outcome.effects.as_ref().is_some_and(Vec::is_empty)
            && flight.intent.losses.is_empty()
        {
            notes.push(
                "Nothing changed. For an x2many, [] does nothing and [[5]] clears it.".to_owned(),
            );
        }
        if outcome.state != State::Unknown {
            let _ = files::remove(&in_doubt);
        }
        match answer {
            Ok(result) => Ok(Sent::Done { result, notes }),
            Err(Fault::Unknown(why)) => Ok(Sent::Unknown(why)),
            Err(fault) => Err(methods::explain(client, call, fault).into()),
        }
    }

    fn intent(&self, client: &Client, preimage: Preimage) -> Intent {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let ts = clock::now();
        Intent {
            id: format!(
                "{ts}/{}/{}",
                std::process::id(),
                SERIAL.fetch_add(1, Ordering::Relaxed)
            ),
            ts,
            target: Some(client.target().fingerprint().to_string()),
            db: Some(client.target().db.clone()),
            model: self.call.model.clone(),
            method: self.call.method.clone(),
            ids: self.ids().to_vec(),
            context: self.call.context.clone(),
            watched: preimage.watched,
            births: preimage.births,
            losses: preimage.losses.into_iter().collect(),
            origin: None,
        }
    }

    /// From an id, a list of ids, `name_create`'s pair, or `web_save`'s rows.
    pub fn created_ids(&self, result: &Value) -> Vec<i64> {
        let in_rows = result
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|row| row["id"].as_i64());
        if matches!(self.action, Action::Create(_)) {
            image::ids_in(result).into_iter().chain(in_rows).collect()
        } else {
            Vec::new()
        }
    }
}

/// A pre-image that cannot be read stops the mutation.
fn unread(client: &Client, call: &Call, error: Error) -> Error {
    match error {
        Error::Odoo(why) => {
            let right = if why.fault.is_access_error() {
                methods::missing_right(client, &call.model, "read")
            } else {
                String::new()
            };
            Error::Refused(format!(
                "The call was not sent, because the records' present values could not be read for the journal. {why}{right}"
            ))
        }
        other => other,
    }
}
