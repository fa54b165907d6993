//! What the sandbox tries by itself: saving, buttons, reports and scheduled actions.

use std::time::{Duration, Instant};

use odoo_client::companion::sandbox::{Sandbox, User};
use serde_json::{Value, json};

use super::inventory::{Inventory, Screen, Share};
use super::problem::{Cause, Problem};
use super::report::Log;
use crate::error::Result;

/// The companion waits a little longer than this for one trial.
const ENDLESS: Duration = Duration::from_secs(90);

/// How the trials have left the sandbox.
#[derive(PartialEq)]
pub enum After {
    Whole,
    Broken,
}

/// One message to the sandbox.
struct Trial<'a> {
    task: &'static str,
    step: String,
    anchor: &'a str,
    arguments: Value,
    /// Whether a person waits for it on one of the module's own screens.
    is_awaited: bool,
}

pub fn run(
    sandbox: &Sandbox,
    inventory: &Inventory,
    users: &[User],
    log: &mut Log,
) -> Result<After> {
    let module = &inventory.module;
    sandbox.trial(
        "samples",
        module,
        users[0].id,
        json!({ "models": inventory.models() }),
    )?;
    for (index, user) in users.iter().enumerate() {
        let is_administrator = index == 0;
        for mut trial in trials_of(inventory, user, &users[0]) {
            if !log.begin(user, &trial.step) {
                continue;
            }
            trial.arguments["steps"] = json!([trial.step]);
            let began = Instant::now();
            let seen = match sandbox.trial(trial.task, module, user.id, trial.arguments) {
                Ok(seen) => seen,
                // The code may never end, or may have ended the transaction in SQL.
                Err(fault) => {
                    if trial.is_awaited && began.elapsed() > ENDLESS {
                        log.problems.push(Problem {
                            user: user.label.clone(),
                            cause: Cause::Endless,
                            steps: vec![
                                trial.step.clone(),
                                "save, and press each button".to_owned(),
                            ],
                            anchor: trial.anchor.to_owned(),
                            clue: String::new(),
                            share: Share::All,
                        });
                    }
                    log.leave_out(format!(
                        "{}, and all that comes after it. {fault}",
                        trial.step
                    ));
                    return Ok(After::Broken);
                }
            };
            log.tried += seen.tried;
            // What a member cannot do for lack of a record says little.
            if is_administrator {
                log.not_tried.extend(seen.not_tried);
            }
            let problems = seen.faults.into_iter();
            log.problems
                .extend(problems.map(|raised| Problem::of(raised, user, trial.anchor)));
        }
    }
    Ok(After::Whole)
}

fn trials_of<'a>(inventory: &'a Inventory, user: &User, administrator: &User) -> Vec<Trial<'a>> {
    let is_administrator = user.id == administrator.id;
    let is_reached = |screen: &&Screen| {
        is_administrator || screen.menu.is_some_and(|menu| user.menus.contains(&menu))
    };
    let screens = inventory.screens.iter().filter(is_reached);
    let mut trials: Vec<_> = screens
        .filter_map(|screen| screen_trial(inventory, screen))
        .collect();
    for report in &inventory.reports {
        trials.push(Trial {
            task: "report",
            is_awaited: false,
            step: format!("print \"{}\"", report.name),
            anchor: &report.anchor,
            arguments: json!({ "action": report.id }),
        });
    }
    for action in &inventory.bound_actions {
        trials.push(Trial {
            task: "action",
            is_awaited: false,
            step: format!("choose Actions → {}", action.name),
            anchor: &action.anchor,
            arguments: json!({ "action": action.id }),
        });
    }
    if is_administrator {
        trials.extend(inventory.crons.iter().map(|cron| Trial {
            task: "cron",
            is_awaited: false,
            step: format!("run the scheduled action \"{}\"", cron.name),
            anchor: &cron.anchor,
            arguments: json!({ "cron": cron.id }),
        }));
    }
    trials
}

fn screen_trial<'a>(inventory: &Inventory, screen: &'a Screen) -> Option<Trial<'a>> {
    let window = screen.window.as_ref()?;
    let own_names = (screen.share != Share::All).then_some(&inventory.names);
    Some(Trial {
        task: "screen",
        is_awaited: screen.share == Share::All,
        step: screen.step.clone(),
        anchor: &screen.anchor,
        arguments: json!({
            "model": window.model,
            "views": window.views,
            "context": if screen.is_made_up() { "{'create': False}" } else { &window.context },
            "domain": window.domain,
            "own_names": own_names,
        }),
    })
}
