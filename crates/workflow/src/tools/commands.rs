//! What the person types in the host, as `/odoo-sdd`. No tool leads here, so the agent cannot release the brake.

use sdd_base::{clock, refuse, text};

use super::{doctor, status};
use crate::access::credentials;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::{Position, Spec, overview};
use crate::project::STOP;
use crate::store::files;

pub struct Command {
    pub name: &'static str,
    pub description: &'static str,
    /// What may follow the name.
    pub hint: Option<&'static str>,
    pub run: fn(&Context, &str) -> Result<String>,
}

pub const COMMANDS: [Command; 3] = [
    Command {
        name: "odoo-sdd",
        description: "Show where the Odoo work stands, and what comes next",
        hint: None,
        run: standing,
    },
    Command {
        name: "odoo-sdd-stop",
        description: "Stop all work in this project, or release it",
        hint: Some("[reason] or release"),
        run: brake,
    },
    Command {
        name: "odoo-sdd-doctor",
        description: "Check the Odoo plugin's set-up, and name each remedy",
        hint: None,
        run: |cx, _| Ok(doctor::diagnose(cx).text),
    },
];

fn standing(cx: &Context, _: &str) -> Result<String> {
    let (project, position) = (&cx.project, Position::of(&cx.project));
    let stop = (!position.stop_files(project).is_empty())
        .then(|| "STOPPED. /odoo-sdd-stop release lets the work go on.".to_owned());
    let instance = credentials::load(project, None)
        .map_or("none; /odoo-sdd-doctor says why".to_owned(), |found| {
            found.target.to_string()
        });
    let work = match (
        position.pointer.spec_id.as_ref().zip(position.phase),
        position.unreadable_spec(),
    ) {
        (Some((id, phase)), _) => {
            let spec = Spec::load(project, id)?;
            let (summary, detail) = (status::summary(&spec), status::detail(cx, &spec)?);
            format!(
                "Spec {id} is in {phase}.\n{summary}\n{detail}\nNext: {}",
                spec.next_step()
            )
        }
        (None, Some(id)) => format!(
            "The state of spec {id} is damaged or was changed. Have the agent call sdd_phase operation=status, which recovers it or asks you."
        ),
        (None, None) => format!(
            "This conversation has no spec. Start one with /odoo-sdd-workflow or /odoo-functional-sdd.\n{}",
            overview::specs(project)
        ),
    };
    Ok(stop
        .into_iter()
        .chain([work, format!("Instance: {instance}")])
        .chain(project.move_notice())
        .collect::<Vec<_>>()
        .join("\n"))
}

fn brake(cx: &Context, input: &str) -> Result<String> {
    let (project, input) = (&cx.project, input.trim());
    // "release please" asks for the release; "the release is wrong" is a reason to stop.
    if !text::regex!(r"(?i)^(please\s+)?release(\W+(it|now|please))*\W*$").is_match(input) {
        let note = format!(
            "Stopped by the person at {}. {}\n",
            clock::now(),
            cx.redactor.known(&text::clip(input, 2000))
        );
        // A subagent or a job of this conversation may still be at work in the project that it has left.
        for project in [project].into_iter().chain(&project.left_behind()) {
            files::write(&project.sdd_for_writing(STOP)?, &note, files::PRIVATE)?;
        }
        return Ok("Stopped. Every further tool call in this project is denied, and a batch ends after its present operation. Any other call that is running goes on. /odoo-sdd-stop release lets the work go on.".to_owned());
    }
    let stops = Position::of(project).stop_files(project);
    if stops.is_empty() {
        refuse!("Nothing is stopped here.");
    }
    stops
        .iter()
        .try_for_each(|stop| files::remove(stop).map(drop))?;
    Ok("Released. Tell the agent to go on; a spec that it has moved to BLOCKED asks you before it reopens.".to_owned())
}
