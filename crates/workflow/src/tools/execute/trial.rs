//! `method=try`, and reads as another user. Both run in a transaction that is rolled back.

use odoo_client::reads::{self, Reading};
use odoo_client::rights::{self, Right};
use odoo_client::rolled_back::{self, Snippet};
use odoo_client::{Client, Exception, Fault, Stage, users};
use sdd_base::digest::Digest;
use sdd_base::{refuse, regex, text};
use serde_json::Value;

use super::params::Params;
use crate::access;
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};

pub fn run(cx: &Context, client: &Client, params: &Params, ids: &[i64]) -> Result<Reading> {
    let code = params
        .code
        .as_deref()
        .unwrap_or_default()
        .replace("\r\n", "\n");
    require_possible(client)?;
    let user = params
        .login()
        .map(|login| users::id_of(client, login))
        .transpose()?;
    approve(cx, client, params, &code)?;
    let snippet = Snippet {
        code: &code,
        model: &params.model,
        ids,
        context: &params.context,
        user,
        given: Value::Null,
    };
    let mut value = match rolled_back::run(client, &snippet) {
        Ok(value) => value,
        Err(Fault::Raised(exception)) => {
            let why = explain(&exception, &code);
            return Err(Fault::Raised(exception).explained(why).into());
        }
        Err(fault) => {
            let why = format!("{fault} Whatever the code has done is rolled back.");
            return Err(fault.explained(why).into());
        }
    };
    reads::mask_unnamed(&params.model, &mut value);
    let mut notes = vec!["All that the code did was rolled back.".to_owned()];
    if !code.contains("result") {
        notes.push("To get a value back, let the code set result.".to_owned());
    }
    Ok(Reading {
        value,
        total: None,
        notes,
    })
}

/// A client that reads as the user whom the call names.
pub fn reader<'a>(cx: &Context, client: &Client<'a>, login: &str) -> Result<Client<'a>> {
    cx.project.require_writable()?;
    require_possible(client)?;
    let user = users::id_of(client, login)?;
    let target = client.target();
    if target.stage() == Stage::Production {
        let ask = say!("trial.ask_to_read", user = Phrase::quote(login, 80));
        let mut question = access::question::about(target, ask);
        question.note(say!("trial.temporary_action"));
        cx.approve_on(client, &question)?;
    }
    Ok(client.reading_as(user))
}

fn require_possible(client: &Client) -> Result<()> {
    if !client.version()?.runs_atomic_batches()
        || !rights::user_has(client, "ir.actions.server", Right::Create)?
    {
        refuse!(
            "try and as_user run through a server action. That takes Odoo 14 or later, and a user \
             with Administration / Settings, which is not so for {}. Nothing was sent.",
            client.target()
        );
    }
    Ok(())
}

/// Staging asks once in a conversation, and production each time.
fn approve(cx: &Context, client: &Client, params: &Params, code: &str) -> Result<()> {
    let target = client.target();
    let subject = Digest::of(format!(
        "try {} {}",
        cx.project.conversation_key(),
        target.fingerprint()
    ));
    match target.stage() {
        Stage::Dev => return Ok(()),
        Stage::Staging if cx.has_allowed(subject) => return Ok(()),
        Stage::Staging | Stage::Production => {}
    }
    let user = Phrase::quote(params.login().unwrap_or(&target.username), 80);
    let mut question = access::question::about(target, say!("trial.ask", user));
    question.risk(say!("trial.reads_all"));
    question.risk(say!("trial.not_taken_back"));
    if target.stage() == Stage::Staging {
        question.risk(say!("trial.covers_further_code"));
    }
    let numbered = (1..).zip(code.lines());
    let lines = numbered.map(|(number, line): (usize, _)| format!("[{number}] {line}"));
    question.list(say!("trial.code"), lines);
    question.code(say!("trial.code_as_written"), code);
    cx.approve_on(client, &question)?;
    cx.note_allowed(subject);
    Ok(())
}

/// Odoo's message holds the whole action, and its line numbers are the action's.
fn explain(exception: &Exception, code: &str) -> String {
    let message = regex!(r#"(?s)"? while evaluating\n.*| in '# A temporary.*"#)
        .replace(&exception.message, "");
    if let Some(found) = regex!(r"^(\w+Error) : (.*) at line (\d+)").captures(&message) {
        let line: usize = found[3].parse().unwrap_or_default();
        let line = line
            .saturating_sub(rolled_back::lines_before_code())
            .clamp(1, code.lines().count());
        return format!(
            "{}: {}, at or before line {line} of the code. It was not run.",
            &found[1], &found[2]
        );
    }
    if regex!(r#"constraint "sdd_no_commit|in a read-only transaction"#).is_match(&message) {
        return "The code tried to commit, which try never allows. Nothing was kept.".to_owned();
    }
    // Older versions wrap the error in another, and put its message in quotes.
    let mut words = match regex!(r#"(?s)^<class '(?:.*?\.)?(\w+)'>: "(.*)"#).captures(&message) {
        Some(inner) => format!("{}: {}", &inner[1], text::clip(&inner[2], 2000)),
        None => format!("{}: {}", exception.class(), text::clip(&message, 2000)),
    };
    let in_action = regex!(r#"File "(?:|ir\.actions\.server[^"]*)", line (\d+)"#);
    let whole = format!("{message}\n{}", exception.traceback);
    let numbers = in_action
        .captures_iter(&whole)
        .filter_map(|found| found[1].parse::<usize>().ok());
    let own_numbers =
        numbers.filter_map(|number| number.checked_sub(rolled_back::lines_before_code()));
    let with_line =
        own_numbers.filter_map(|number| Some((number, code.lines().nth(number.checked_sub(1)?)?)));
    if let Some((number, line)) = with_line.last() {
        words += &format!(
            "\nAt line {number} of the code: {}",
            text::clip(line.trim(), 200)
        );
    }
    if message.contains("forbidden") {
        words += "\nOdoo's sandbox allows no import, no with, no name with two underscores, and no \
                  assignment to an attribute. Use record.write({...}) for that.";
    }
    words + "\nNothing was kept."
}
