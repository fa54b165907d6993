//! Carrying out the plan of an install or upgrade.

use std::time::Instant;

use odoo_client::{Exception, Fault, modules};
use sdd_base::text;

use super::decision::{Facts, Plan, Route};
use super::request::Request;
use crate::access;
use crate::data;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::deployed::{self, Sending};
use crate::tools::module::types::Operation;
use crate::tools::module::{own, server};

pub enum Reply {
    Answered(Answer),
    /// It may have run, or still be running, so it must not be sent again.
    Indeterminate {
        why: String,
    },
}

/// How Odoo says that the operation ended. It says nothing yet of which code the server runs.
pub struct Answer {
    /// What Odoo has logged while it loaded the modules.
    pub warnings: Vec<String>,
    pub exception: Option<Exception>,
    /// The modules' rows afterwards. After an exception they may be unreadable, and so missing.
    pub rows: Vec<modules::Module>,
    /// Whether Odoo raised nothing, and ended with every module installed.
    pub is_loaded: bool,
}

/// A clause such as "upgrade books".
pub fn deed(request: &Request, names: &[String]) -> Phrase {
    let modules = Phrase::list(names, 30);
    match request.operation {
        Operation::Install => say!("module.install", modules),
        _ => say!("module.upgrade", modules),
    }
}

/// `risks` are sentences on data that only a migration script keeps.
pub fn approve_on_production(request: &Request, plan: &Plan, risks: &[&str]) -> Result<()> {
    let cx = request.cx;
    let ask = say!("module.ask", deed = deed(request, &plan.to_send));
    let mut question = access::question::about(request.client.target(), ask);
    question.risk(say!("module.no_checkpoint"));
    for &risk in risks {
        question.risk(risk);
    }
    cx.approve_on(request.client, &question)?;
    own::require_unchanged(cx, &request.own)
}

/// Sends the operation, and keeps the record of what the target has, before and after.
pub fn send(request: &Request, facts: &Facts, plan: &Plan) -> Result<Reply> {
    let project = &request.cx.project;
    let target = request.client.target();
    let sending: Vec<_> = own::with_names(&request.own, &plan.to_send)
        .into_iter()
        .map(|module| Sending {
            module,
            is_installed: facts.is_in_database(&module.name),
        })
        .collect();
    deployed::note_sending(project, target, &sending)?;

    let to_load = plan.to_load();
    let sent = match plan.route {
        Route::Nothing => Ok(Vec::new()),
        Route::Button => data::around_upgrade(project, request.client, || {
            press_button(request, facts, &to_load)
        }),
        Route::ChildProcess(_) => {
            let companion = request.companion.as_ref();
            let companion = companion.expect("a cause for a restart is seen only with a companion");
            data::around_upgrade(project, request.client, || {
                server::load_and_restart(companion, &to_load)
            })
        }
    };

    let reply = read_reply(request, sent)?;
    if matches!(&reply, Reply::Answered(answer) if answer.is_loaded) {
        own::note_installed(
            request.cx,
            target,
            &own::with_names(&request.watched, &to_load),
        )?;
    }
    Ok(reply)
}

/// Gives the warnings that the server has logged meanwhile, if the companion keeps them.
fn press_button(request: &Request, facts: &Facts, names: &[String]) -> Result<Vec<String>, Fault> {
    let started = Instant::now();
    let button = format!("button_immediate_{}", text::word(request.operation));
    let rows = facts.rows.iter().filter(|row| names.contains(&row.name));
    modules::press(request.client, &button, rows)?;
    let Some(companion) = &request.companion else {
        return Ok(Vec::new());
    };
    // The operation has run, so a failure here must not pass for its own.
    Ok(companion
        .warnings(started.elapsed())
        .unwrap_or_else(|fault| vec![format!("Its warnings could not be read: {fault}")]))
}

/// Fails only if the operation provably did not run.
fn read_reply(request: &Request, sent: Result<Vec<String>, Fault>) -> Result<Reply> {
    let reply = match sent {
        Ok(warnings) => match request.read_rows() {
            Ok(rows) => Reply::Answered(Answer {
                exception: None,
                warnings,
                is_loaded: rows.len() == request.names.len()
                    && rows.iter().all(modules::Module::is_installed),
                rows,
            }),
            Err(fault) => Reply::Indeterminate {
                why: format!(
                    "Odoo answered it, but the state could not be read afterwards: {fault}"
                ),
            },
        },
        Err(fault) if fault.is_busy_with_modules() => {
            let mut failure = modules::explain_busy(fault);
            if let Some(notice) = server::stuck_notice(&modules::pending(request.client)?) {
                failure = failure.with_advice(&format!("\n{notice}"));
            }
            return Err(failure.into());
        }
        Err(Fault::Raised(exception)) => Reply::Answered(Answer {
            exception: Some(exception),
            warnings: Vec::new(),
            rows: request.read_rows().unwrap_or_default(),
            is_loaded: false,
        }),
        Err(Fault::Unknown(why)) => Reply::Indeterminate { why },
        Err(not_run) => return Err(not_run.into()),
    };
    Ok(reply)
}
