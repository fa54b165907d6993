//! A run with nobody present: what will still need the person, the host's goal, and parking.

use odoo_client::Stage;
use sdd_base::{clock, text};
use serde::Serialize;

use super::{Kind, Mode, Phase, Position, Spec};
use crate::access::{credentials, grants};
use crate::project::Project;

/// By this the shim tells the plugin's goal from one that the person set.
const GOAL_PREFIX: &str = "Odoo SDD: ";
const MAX_GOAL_ROUNDS: u32 = 40;

pub const NEEDS_PERSON: &str = "grants, waivers, settings, amendments, batches and imports, changes to production or to access rights, \
    criteria without recorded evidence, and what the proxy or a review cannot settle";

/// Said at the start of a run, while the person is still there.
pub fn outlook(project: &Project, mode: Option<Mode>) -> String {
    let mut lines = vec![format!(
        "Autonomous mode. Tell the person now what still needs them: {NEEDS_PERSON}. A prompt that waits for {} s parks the spec at BLOCKED.",
        project.config.prompt_timeout_seconds
    )];
    if mode == Some(Mode::Functional) {
        lines.push("This spec is functional, so each batch will wait for them.".to_owned());
    }
    let target = credentials::load(project, None)
        .ok()
        .map(|found| found.target);
    if target
        .as_ref()
        .is_some_and(|target| target.stage() == Stage::Production)
    {
        lines.push(
            "The target counts as production, so each change to it will wait for them.".to_owned(),
        );
    }
    let offer = format!(
        "Offer one that outlasts the run: odoo_setup mode=authorize hours=<up to {}>.",
        grants::MAX_HOURS
    );
    lines.push(
        match target.and_then(|target| grants::live(project, &target)) {
            Some(grant) if clock::is_after(&grant.expires_at, grants::HOURS * 60) => {
                format!("The grant lasts until {}.", grant.expires_at)
            }
            Some(grant) => format!("The grant ends at {}. {offer}", grant.expires_at),
            None => format!("There is no grant. {offer}"),
        },
    );
    lines.join(" ")
}

/// Stops the spec that the call names, or else the conversation's, at a question that nobody answered, and says so.
pub fn park(project: &Project, named: Option<&str>, question: &str) -> Option<String> {
    let id = named
        .map(str::to_owned)
        .or(Position::of(project).pointer.spec_id)?;
    Spec::load(project, &id)
        .ok()
        .filter(|spec| !spec.state.phase.has_ended())?;
    let parked = Spec::update(project, &id, |spec| {
        spec.note(Kind::Blocker, &format!("Nobody answered: {question}"));
        spec.state.block();
        spec.state.parked_question = Some(question.to_owned());
        Ok(())
    });
    Some(match parked.and_then(|(spec, ())| spec.declare(project)) {
        Ok(()) => format!(
            "Spec {id} is parked at BLOCKED, with the question saved. End your turn: only the person reopens it."
        ),
        Err(error) => format!("Spec {id} could not be parked: {error}"),
    })
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Wish {
    Drive,
    Complete,
    Block,
}

/// What the host's goal for this conversation should do.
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
    fn new(wish: Wish, text: String) -> Self {
        Self {
            wish,
            prefix: GOAL_PREFIX.to_owned(),
            text,
            rounds: MAX_GOAL_ROUNDS,
        }
    }

    pub fn halted(why: &str) -> Self {
        Self::new(Wish::Block, why.to_owned())
    }

    /// Only a conversation that moves the spec on is driven: one that just looks at it is left alone.
    pub fn at(position: &Position, has_moved: bool) -> Option<Self> {
        let id = text::clip(position.pointer.spec_id.as_ref()?, 200);
        let prefix = format!("{GOAL_PREFIX}take spec {id} to DONE");
        match position.phase? {
            Phase::Done => Some(Self {
                prefix,
                ..Self::new(Wish::Complete, String::new())
            }),
            Phase::Blocked => Some(Self {
                prefix,
                ..Self::halted(&format!("Spec {id} is BLOCKED, and waits for the person."))
            }),
            _ => has_moved.then(|| {
                let objective = format!(
                    "{prefix} and write its handoff, or move it to BLOCKED with the reason. \
                     sdd_phase operation=status gives the next step."
                );
                Self::new(Wish::Drive, objective)
            }),
        }
    }
}
