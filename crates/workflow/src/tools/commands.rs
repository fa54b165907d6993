//! What the person types in the host, as `/odoo-sdd`. No tool leads here, so the agent cannot
//! release the brake.

use sdd_base::{clock, refuse, text};

use super::{doctor, status};
use crate::access::credentials;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::spec::overview;
use crate::pipeline::{Position, Spec};
use crate::project::{Project, STOP};
use crate::store::files;

/// One slash command. `run` gets what was typed after the name, and returns text for the person.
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
        run: show_status,
    },
    Command {
        name: "odoo-sdd-stop",
        description: "Stop all work in this project, or release it",
        hint: Some("[reason] or release"),
        run: stop_or_release,
    },
    Command {
        name: "odoo-sdd-doctor",
        description: "Check the Odoo plugin's set-up, and name each remedy",
        hint: None,
        run: |cx, _| Ok(doctor::diagnose(cx).text),
    },
];

fn show_status(cx: &Context, _: &str) -> Result<String> {
    let project = &cx.project;
    let position = Position::of(project);
    let mut lines = Vec::new();
    if !position.stop_files(project).is_empty() {
        lines.push("STOPPED. /odoo-sdd-stop release lets the work go on.".to_owned());
    }
    let instance = match credentials::load(project, None) {
        Ok(credentials) => credentials.target.to_string(),
        Err(_) => "none; /odoo-sdd-doctor says why".to_owned(),
    };
    lines.push(describe_work(cx, &position)?);
    lines.push(format!("Instance: {instance}"));
    lines.extend(project.move_notice());
    Ok(lines.join("\n"))
}

fn describe_work(cx: &Context, position: &Position) -> Result<String> {
    if let Some(id) = &position.pointer.spec_id
        && let Some(phase) = position.phase
    {
        let spec = Spec::load(&cx.project, id)?;
        let summary = status::summary(&spec);
        let detail = status::detail(cx, &spec)?;
        let next = spec.next_step();
        return Ok(format!(
            "Spec {id} is in {phase}.\n{summary}\n{detail}\nNext: {next}"
        ));
    }
    if let Some(id) = position.unreadable_spec() {
        return Ok(format!(
            "The state of spec {id} is damaged or was changed. Have the agent call sdd_phase \
             operation=status, which recovers it or asks you."
        ));
    }
    Ok(format!(
        "This conversation has no spec. Start one with /odoo-sdd-workflow or \
         /odoo-functional-sdd.\n{}",
        overview::specs(&cx.project)
    ))
}

fn stop_or_release(cx: &Context, input: &str) -> Result<String> {
    let input = input.trim();
    // "release please" asks for the release; "the release is wrong" is a reason to stop.
    if text::regex!(r"(?i)^(please\s+)?release(\W+(it|now|please))*\W*$").is_match(input) {
        release(&cx.project)
    } else {
        stop(cx, input)
    }
}

fn stop(cx: &Context, reason: &str) -> Result<String> {
    let note = format!(
        "Stopped by the person at {}. {}\n",
        clock::now(),
        cx.redactor.known(&text::clip(reason, 2000))
    );
    // A subagent or a job of this conversation may still be at work in the project that it has
    // left.
    let left_behind = cx.project.left_behind();
    for project in [&cx.project].into_iter().chain(&left_behind) {
        files::write(&project.sdd_for_writing(STOP)?, &note, files::PRIVATE)?;
    }
    let answer = "Stopped. Every further tool call in this project is denied, and a batch ends \
                  after its present operation. Any other call that is running goes on. \
                  /odoo-sdd-stop release lets the work go on.";
    Ok(answer.to_owned())
}

fn release(project: &Project) -> Result<String> {
    let stop_files = Position::of(project).stop_files(project);
    if stop_files.is_empty() {
        refuse!("Nothing is stopped here.");
    }
    for file in &stop_files {
        files::remove(file)?;
    }
    let answer = "Released. Tell the agent to go on; a spec that it has moved to BLOCKED asks you \
                  before it reopens.";
    Ok(answer.to_owned())
}
