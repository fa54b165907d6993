//! A run with nobody present: what will still need the person, the host's goal, and parking.

use odoo_client::{Stage, Target};
use sdd_base::{clock, text};
use serde::Serialize;

use crate::access::{credentials, grants};
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::phase::{Mode, Phase};
use crate::pipeline::spec::{Kind, Position, Spec};
use crate::project::Project;

/// By this the shim tells the plugin's goal from one that the person set.
const GOAL_PREFIX: &str = "Odoo SDD: ";
const MAX_GOAL_ROUNDS: u32 = 40;

/// What the person gives up by choosing autonomous mode. `with_proxy` says it for DSH.
pub fn risk(cx: &Context, with_proxy: Phrase) -> Phrase {
    if cx.host().program().is_mcp() {
        return say!("client.autonomous");
    }
    with_proxy
}

/// What still needs the person, as a list. Over MCP there is no proxy.
pub fn needs_person(cx: &Context) -> Phrase {
    let others = say!("mode.needs_person");
    if cx.host().program().is_mcp() {
        return say!("client.needs_person", others);
    }
    others
}

/// Said at the start of a run, while the person is still there.
pub fn outlook(cx: &Context, mode: Option<Mode>) -> String {
    let project = &cx.project;
    let needs_person = needs_person(cx);
    let mut outlook = format!(
        "Autonomous mode. Tell the person now what still needs them: {needs_person}. A prompt \
         that waits for {} s parks the spec at BLOCKED.",
        project.config.prompt_timeout_seconds
    );
    if mode == Some(Mode::Functional) {
        outlook += " This spec is functional, so each batch will wait for them.";
    }
    let target = credentials::load(project, None)
        .ok()
        .map(|found| found.target);
    if target
        .as_ref()
        .is_some_and(|target| target.stage() == Stage::Production)
    {
        outlook += " The target counts as production, so each change to it will wait for them.";
    }
    format!("{outlook} {}", grant_outlook(project, target.as_ref()))
}

fn grant_outlook(project: &Project, target: Option<&Target>) -> String {
    let offer = format!(
        "Offer one that outlasts the run: odoo_setup mode=authorize hours=<up to {}>.",
        grants::MAX_HOURS
    );
    match target.and_then(|target| grants::live(project, target)) {
        Some(grant) if clock::is_after(&grant.expires_at, grants::HOURS * 60) => {
            format!("The grant lasts until {}.", grant.expires_at)
        }
        Some(grant) => format!("The grant ends at {}. {offer}", grant.expires_at),
        None => format!("There is no grant. {offer}"),
    }
}

/// Stops a spec at a question that nobody answered, and says so. It is the spec that the call
/// names, or else the conversation's. `None` if there is no such spec, or it has ended.
pub fn park(project: &Project, named: Option<&str>, question: &str) -> Option<String> {
    let id = match named {
        Some(id) => id.to_owned(),
        None => Position::of(project).pointer.spec_id?,
    };
    if Spec::load(project, &id).ok()?.state.phase.has_ended() {
        return None;
    }
    let note = match block_at_question(project, &id, question) {
        Ok(()) => format!(
            "Spec {id} is parked at BLOCKED, with the question saved. End your turn: only the \
             person reopens it."
        ),
        Err(error) => format!("Spec {id} could not be parked: {error}"),
    };
    Some(note)
}

fn block_at_question(project: &Project, id: &str, question: &str) -> Result<()> {
    let spec = Spec::update(project, id, |spec| {
        spec.note(Kind::Blocker, &format!("Nobody answered: {question}"));
        spec.state.block();
        spec.state.parked_question = Some(question.to_owned());
        Ok(())
    })?;
    spec.declare(project)
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Wish {
    Drive,
    Complete,
    Block,
}

/// What a conversation's last call did with its spec.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    MovedOn,
    Looked,
}

/// What the host's goal for this conversation should do. While a goal is active, the host keeps the
/// agent working without the person.
#[derive(Serialize)]
pub struct Goal {
    wish: Wish,
    /// Only a goal whose objective starts with this is touched.
    prefix: String,
    /// The objective, or the reason to block.
    text: String,
    rounds: u32,
}

impl Goal {
    fn new(wish: Wish, prefix: &str, text: String) -> Self {
        Self {
            wish,
            prefix: prefix.to_owned(),
            text,
            rounds: MAX_GOAL_ROUNDS,
        }
    }

    /// Blocks any goal that the plugin has set.
    pub fn halted(why: &str) -> Self {
        Self::new(Wish::Block, GOAL_PREFIX, why.to_owned())
    }

    /// Only a conversation that moves the spec on is driven. One that just looks at it is left
    /// alone.
    pub fn after(position: &Position, activity: Activity) -> Option<Self> {
        let id = text::clip(position.pointer.spec_id.as_ref()?, 200);
        let own_goal = format!("{GOAL_PREFIX}take spec {id} to DONE");
        match position.phase? {
            Phase::Done => Some(Self::new(Wish::Complete, &own_goal, String::new())),
            Phase::Blocked => {
                let why = format!("Spec {id} is BLOCKED, and waits for the person.");
                Some(Self::new(Wish::Block, &own_goal, why))
            }
            _ if activity == Activity::Looked => None,
            _ => {
                let objective = format!(
                    "{own_goal} and write its handoff, or move it to BLOCKED with the reason. \
                     sdd_phase operation=status gives the next step."
                );
                Some(Self::new(Wish::Drive, GOAL_PREFIX, objective))
            }
        }
    }
}
