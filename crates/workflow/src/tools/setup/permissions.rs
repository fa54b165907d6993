//! Grants and delegation.

use odoo_client::Target;
use sdd_base::{refuse, text};

use super::types::{Output, Status};
use crate::access::{self, credentials, grants};
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::gates::autonomy;
use crate::project::config::Autonomy;
use crate::project::{Project, setup_state};
use crate::question::Question;

/// Asks the person for a grant: for the instance with this `name`, else for the conversation's.
pub fn authorize(cx: &Context, name: Option<&str>, hours: i64) -> Result<Output> {
    let project = &cx.project;
    if !(1..=grants::MAX_HOURS).contains(&hours) {
        refuse!(
            "A grant lasts from 1 to {} hours, so hours={hours} is not possible.",
            grants::MAX_HOURS
        );
    }
    let credentials = credentials::load(project, name)?;
    let target = &credentials.target;
    let file = &credentials.origin.file;
    let ask = say!("grant.ask", count = hours, file = project.show(file));
    let mut question = access::question::about(target, ask);
    question.risk(say!(
        "grant.reads_all",
        user = Phrase::quote(&target.username, 200)
    ));
    question.note(say!("grant.changes_need_more"));
    for warning in &credentials.warnings {
        question.note(warning);
    }
    cx.approve_anew(&question, || Ok(grants::revoke(project, Some(target))? > 0))?;
    let until = grants::add(project, target, hours)?;

    let is_in_use = credentials::locate(project, None).is_ok_and(|origin| origin.file == *file);
    let next = match name {
        Some(name) if !is_in_use => {
            format!("To work on it, call odoo_setup mode=instance instance=use name={name}.")
        }
        _ => "Check it with odoo_connect.".to_owned(),
    };
    let detail = format!("The person granted {target} until {until}. {next}");
    Ok(Output::new(Status::Authorized, detail))
}

/// Revokes the grant for the instance with this `name`, else all grants.
pub fn revoke(project: &Project, name: Option<&str>) -> Result<Output> {
    let target = match name {
        Some(name) => Some(target_of_instance(project, name)?),
        None => None,
    };
    let revoked = grants::revoke(project, target.as_ref())?;
    if revoked == 0 {
        return Ok(Output::new(
            Status::NoGrant,
            "There was no grant to revoke.",
        ));
    }
    let detail = format!("Revoked {}.", text::count(revoked, "grant"));
    Ok(Output::new(Status::Revoked, detail))
}

fn target_of_instance(project: &Project, name: &str) -> Result<Target> {
    let origin = credentials::locate(project, Some(name))?;
    Ok(credentials::target_of(&origin.file)?)
}

/// Asks the person whether the project is to be supervised or autonomous.
pub fn delegate(cx: &Context, choice: Autonomy) -> Result<Output> {
    let project = &cx.project;
    let mode = text::word(choice);
    let question = about_delegation(cx, choice);
    cx.approve_anew(&question, || {
        let was_delegated = choice == Autonomy::Autonomous && cx.is_autonomous();
        if was_delegated {
            choose(project, Autonomy::Supervised)?;
        }
        Ok(was_delegated)
    })?;
    choose(project, choice)?;

    let (status, outlook) = match choice {
        Autonomy::Supervised => (Status::Supervised, String::new()),
        Autonomy::Autonomous => (Status::Autonomous, autonomy::outlook(cx, None)),
    };
    let detail = format!("The person chose {mode} mode. {outlook}");
    Ok(Output::new(status, detail.trim_end()))
}

fn about_delegation(cx: &Context, choice: Autonomy) -> Question {
    let root = cx.project.root.display().to_string();
    if choice == Autonomy::Supervised {
        let mut question = Question::new(say!("mode.ask_supervised", root));
        question.note(say!("mode.supervised"));
        return question;
    }
    let mut question = Question::new(say!("mode.ask_autonomous", root));
    question.risk(autonomy::risk(cx, say!("mode.autonomous")));
    question.note(say!(
        "mode.still_need_you",
        cases = autonomy::needs_person(cx)
    ));
    question
}

fn choose(project: &Project, choice: Autonomy) -> Result<()> {
    setup_state::update(project, &project.lock()?, |state| {
        state.autonomy = Some(choice);
    })
}
