//! `odoo_execute`: one call to an Odoo model, which reads or changes.
//!
//! `check` refuses what can be refused without the server. A read then goes to `odoo_client`, and a
//! change through `changes` to `data`. `conditions` counts records before and after, and `present`
//! makes the answer a result.

mod changes;
mod check;
mod conditions;
mod export;
mod output;
mod params;
mod present;
mod trial;

use odoo_client::reads::{self, Query, Reading};
use odoo_client::xml_ids::{self, Record};
use odoo_client::{Client, Fault};
use sdd_base::refuse;
use serde_json::{Value, json};

use self::check::Checked;
use self::output::{Output, Status};
use self::params::Params;
use self::present::present;
use super::foreign;
use crate::context::Context;
use crate::data::Sent;
use crate::error::{Error, Result};
use crate::guard::{Arguments, DirectCall, Effect};
use crate::project::audit::Outcome;
use crate::tools::tool::{Tool, field};

pub struct Execute;

impl Tool for Execute {
    const NAME: &str = "odoo_execute";
    const DESCRIPTION: &str = "Call an Odoo model. Reads: search_read, read, search, search_count, \
        read_group, fields_get, name_search, default_get; with xml_id, ref resolves it and \
        get_combined_arch (ir.ui.view) gives a view with its inheritance applied. create, write \
        and unlink need ask or the model in executeAllowlist, and sdd_checkpoint can undo them. Any other \
        public method runs with no undo. After INDETERMINATE, look before sending again. A \
        postcondition with criteria is recorded as evidence. try runs code and rolls it back.";
    const TEXT: &str = "reason";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let method = arguments.text("method")?;
        // A method that cannot be called is refused by `run`, which says why.
        if reads::is_read(&method) || !reads::is_callable(&method) {
            return Some(Effect::Nothing);
        }
        let model = arguments.text_or_empty("model");
        // `try` asks nobody, so a reason opens nothing for it.
        if method == "try" {
            return Some(Effect::Odoo(format!("{model}.{method}")));
        }
        if !arguments.text_or_empty("ask").trim().is_empty() {
            return Some(Effect::Asked(format!("{model}.{method}")));
        }
        Some(Effect::Call(DirectCall {
            needs_allowlist: changes::needs_allowlist(&method),
            is_confirmed: arguments.is_true("confirm_destructive"),
            model,
            method,
        }))
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let checked = check::parameters(params)?;
        if params.is_read() && params.criteria.is_empty() {
            foreign::ask_about_access_files(cx)?;
        } else {
            foreign::ask_about_files(cx, None)?;
        }
        if params.model == odoo_client::companion::MODEL {
            refuse!(
                "The companion addon is called only by the plugin's own tools, such as odoo_module and odoo_tests."
            );
        }
        if params.is_trial() {
            cx.project.require_writable()?;
        } else if !params.is_read() {
            changes::check(cx, params)?;
        }
        let claim = conditions::prepare_claim(cx, params)?;
        let client = cx.client()?;
        conditions::require_precondition(&client, params)?;
        let answer = if params.is_trial() {
            trial::run(cx, &client, params, &record_ids(&client, params)?)?
        } else if let Some(path) = params.export_path() {
            let other_user = params
                .login()
                .map(|login| trial::reader(cx, &client, login))
                .transpose()?;
            let query = Query {
                ids: &record_ids(&client, params)?,
                ..checked.query
            };
            export::to_file(
                cx,
                other_user.as_ref().unwrap_or(&client),
                &params.method,
                &query,
                path,
            )?
        } else if let Some(login) = params.login() {
            read(
                &client,
                &trial::reader(cx, &client, login)?,
                params,
                &checked,
            )?
        } else if params.is_read() {
            read(&client, &client, params, &checked)?
        } else {
            let ids = record_ids(&client, params)?;
            match changes::send(cx, &client, params, &ids)? {
                Sent::Done { result, notes } => Reading {
                    value: result,
                    total: None,
                    notes,
                },
                Sent::Unknown(why) => return Ok(indeterminate(params, &why)),
            }
        };
        let mut output = present(params, checked.query.offset, answer);
        conditions::check_postcondition(cx, &client, params, claim, &mut output)?;
        Ok(output)
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        match error {
            Error::Odoo(failure) => Output {
                reason: format!(
                    "{} {}.{}",
                    headline(&failure.fault),
                    params.model,
                    params.method
                ),
                result: cx.redactor.suspected(&failure.to_string()),
                status: Status::Failed,
                ..Output::default()
            },
            other => Output {
                denied: true,
                status: Status::Denied,
                reason: other.to_string(),
                ..Output::default()
            },
        }
    }

    fn outcome(output: &Output) -> Outcome {
        match output.status {
            Status::Ok => Outcome::Ok,
            Status::Denied => Outcome::Denied,
            Status::Failed
            | Status::Indeterminate
            | Status::PostconditionNotMet
            | Status::PostconditionNotChecked => Outcome::Error,
        }
    }

    fn text(result: &Value) -> String {
        let reason = field(result, "reason");
        if result["denied"] == true {
            return format!("[DENIED] {reason}");
        }
        let shown = result["shown"].as_str().unwrap_or(field(result, "result"));
        format!("{reason}\n\n{shown}")
    }
}

/// It comes before the call's name. A change whose own answer is lost is INDETERMINATE instead.
fn headline(fault: &Fault) -> &'static str {
    match fault {
        Fault::Raised(_) | Fault::Login(_) => "SERVER ERROR in",
        Fault::NotRun(_) | Fault::TooLarge => "NOT RUN: Odoo did not receive",
        Fault::Unknown(_) => "NO ANSWER from Odoo, so nothing is known of",
    }
}

/// `reader` makes the read itself. It may be another user, who cannot look up an XML id.
fn read(client: &Client, reader: &Client, params: &Params, checked: &Checked) -> Result<Reading> {
    if params.method == "ref"
        && let Some(xml_id) = &params.xml_id
    {
        let Record { model, id } = xml_ids::record_of(client, xml_id, &params.context)?;
        return Ok(json!({ "model": model, "id": id }).into());
    }
    let ids = record_ids(client, params)?;
    let query = Query {
        ids: &ids,
        ..checked.query
    };
    let reading = match checked.generic {
        Some(method) => reads::generic(reader, method, &query, &params.args, &params.kwargs)?,
        None => reads::named(reader, &params.method, &query)?,
    };
    Ok(reading)
}

/// The records that the call is on, whether they were given by `ids`, `xml_id` or a domain.
fn record_ids(client: &Client, params: &Params) -> Result<Vec<i64>> {
    if params.has_domain() && !params.is_read() {
        return changes::ids_in_domain(client, params);
    }
    let Some(xml_id) = &params.xml_id else {
        return Ok(params.ids().to_vec());
    };
    let Record { model, id } = xml_ids::record_of(client, xml_id, &params.context)?;
    if model != params.model {
        refuse!(
            "That XML id names {model} {id}, not a record of {}.",
            params.model
        );
    }
    Ok(vec![id])
}

fn indeterminate(params: &Params, why: &str) -> Output {
    let reason = format!(
        "INDETERMINATE: {}.{} may or may not have run, or may still be running. {why} It is \
         journaled as unknown. Do not send it again: read the records first.",
        params.model, params.method
    );
    Output {
        reason,
        status: Status::Indeterminate,
        ..Output::default()
    }
}
