//! Grants and delegation.

use sdd_base::{refuse, text};

use super::{Output, reply};
use crate::access::{credentials, grants};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::autonomy;
use crate::project::config::Autonomy;
use crate::project::setup_state;

pub fn authorize(cx: &Context, name: Option<&str>, hours: i64) -> Result<Output> {
    if !(1..=grants::MAX_HOURS).contains(&hours) {
        refuse!(
            "A grant lasts from 1 to {} hours, so hours={hours} is not possible.",
            grants::MAX_HOURS
        );
    }
    let found = credentials::load(&cx.project, name)?;
    let (target, warnings) = (&found.target, found.warnings.join(" "));
    cx.approve(&format!(
        "Let the agent connect to Odoo at {target} for {}, with the secret in {}? It can then read all that this user can, \
         in any conversation of this project. Changes also need an approved spec or a waiver. {warnings}",
        text::count(hours as usize, "hour"),
        cx.project.show(&found.origin.file)
    ))?;
    let until = grants::add(&cx.project, target, hours)?;
    let is_chosen =
        credentials::locate(&cx.project, None).is_ok_and(|origin| origin.file == found.origin.file);
    let next = match name.filter(|_| !is_chosen) {
        Some(name) => {
            format!("To work on it, call odoo_setup mode=instance instance=use name={name}.")
        }
        None => "Check it with odoo_connect.".to_owned(),
    };
    Ok(reply(
        "authorized",
        format!("The person granted {target} until {until}. {next}"),
    ))
}

pub fn revoke(cx: &Context, name: Option<&str>) -> Result<Output> {
    let target = name
        .map(|name| {
            credentials::locate(&cx.project, Some(name))
                .and_then(|origin| credentials::target_of(&origin.file))
        })
        .transpose()?;
    Ok(
        match if cx.project.sdd(grants::FILE).exists() {
            grants::revoke(&cx.project, target.as_ref())?
        } else {
            0
        } {
            0 => reply("no-grant", "There was no grant to revoke."),
            revoked => reply(
                "revoked",
                format!("Revoked {}.", text::count(revoked, "grant")),
            ),
        },
    )
}

pub fn delegate(cx: &Context, choice: Autonomy) -> Result<Output> {
    let effect = match choice {
        Autonomy::Supervised => "You approve the spec, the design and the result.".to_owned(),
        Autonomy::Autonomous => format!(
            "A model then approves the spec and the design in your place, and a spec whose criteria all have recorded evidence can reach \
             DONE without you. These still need you: {}.",
            autonomy::NEEDS_PERSON
        ),
    };
    cx.approve(&format!(
        "Switch the project {} to {} mode? {effect}",
        cx.project.root.display(),
        text::word(choice)
    ))?;
    setup_state::update(&cx.project, &cx.project.lock()?, |state| {
        state.autonomy = Some(choice)
    })?;
    let outlook = if choice == Autonomy::Autonomous {
        autonomy::outlook(&cx.project, None)
    } else {
        String::new()
    };
    Ok(reply(
        &text::word(choice),
        format!("The person chose {} mode. {outlook}", text::word(choice)).trim_end(),
    ))
}
