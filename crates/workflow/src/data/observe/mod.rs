//! Reads, after a call, what it really did.
//!
//! `changes` compares the records that existed with their pre-image, `creations` finds the new
//! ones, and `families` reads each new one with the lines that were made with it.

mod changes;
mod creations;
mod families;

use odoo_client::Fault;

pub use self::changes::Timing;
use self::creations::FirstId;
pub use self::creations::made_by_us;
use super::image::Images;
use crate::checkpoint::journal::{Effect, Intent, Outcome, State};

/// The outcome with its effects. Where its state is unknown, also with the ids of the new records.
pub fn observe(
    images: &Images,
    intent: &Intent,
    outcome: &Outcome,
    timing: Timing,
) -> Result<Outcome, Fault> {
    observe_with(images, intent, outcome, timing, &|_, id| id)
}

/// [`observe`] for an undo, which may have made older records again.
pub fn observe_with(
    images: &Images,
    intent: &Intent,
    outcome: &Outcome,
    timing: Timing,
    first_id: FirstId,
) -> Result<Outcome, Fault> {
    let changes = changes::read(images, &intent.watched, timing)?;
    let mut effects = changes.effects;
    let mut losses = changes.losses;
    let mut created_ids = outcome.created_ids.clone();
    for creation in &intent.births {
        let ids = if creation.under.is_some() {
            creations::new_lines(images, creation, first_id, &mut losses)?
        } else if outcome.state == State::Done {
            created_ids.clone()
        } else {
            created_ids = creations::recognise(images, creation, first_id, &mut losses)?;
            created_ids.clone()
        };
        for records in families::read(images, creation, &ids)?.into_values() {
            effects.push(Effect::Created { records });
        }
    }
    Ok(Outcome {
        state: outcome.state,
        created_ids,
        effects: Some(effects),
        losses,
    })
}

/// What the records now show of a call whose answer never came.
pub fn look_again(images: &Images, intent: &Intent) -> Result<Outcome, Fault> {
    observe(images, intent, &Outcome::unknown(), Timing::Late)
}
