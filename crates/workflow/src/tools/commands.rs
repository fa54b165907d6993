//! What the person types in DSH, as `/odoo-sdd`, or at a terminal. No tool leads here, so the agent
//! cannot release a stop.

use sdd_base::{clock, refuse, regex, text};

use super::{doctor, status};
use crate::access::credentials;
use crate::context::Context;
use crate::error::Result;
use crate::host::Program;
use crate::mailbox::questions;
use crate::phrase::{Phrase, say};
use crate::pipeline::spec::overview;
use crate::pipeline::{Position, Spec, early_edits};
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
        run: |cx, _| Ok(doctor::diagnose(cx).for_person(cx.language())),
    },
];

fn show_status(cx: &Context, input: &str) -> Result<String> {
    let project = &cx.project;
    let position = Position::of(project);
    let worded = |phrase: Phrase| phrase.in_language(cx.language());
    let program = cx.host().program();
    let mut lines = Vec::new();
    // Whoever types `/odoo-sdd stop` must not believe that the work has stopped.
    if !input.trim().is_empty() {
        lines.push(worded(say!("command.takes_nothing")));
    }
    if !position.stop_files(project).is_empty() {
        let release = program.release_command();
        lines.push(worded(say!("command.is_stopped", release)));
    }
    if program == Program::Terminal
        && questions::waiting(project)?
            .iter()
            .any(|one| one.is_for(project))
    {
        lines.push(worded(say!("terminal.question_waits")));
    }
    lines.push(describe_work(cx, &position)?);
    lines.push(worded(match credentials::load(project, None) {
        Ok(credentials) => say!("command.instance", target = credentials.target.to_string()),
        Err(_) => say!("command.no_instance", doctor = program.doctor_command()),
    }));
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
        return Ok(say!("command.damaged_spec", id).in_language(cx.language()));
    }
    let no_spec = match cx.host().program() {
        Program::Dsh => say!("command.no_spec"),
        Program::Mcp(_) | Program::Terminal => say!("terminal.no_spec"),
    };
    let no_spec = no_spec.in_language(cx.language());
    Ok(format!("{no_spec}\n{}", overview::specs(&cx.project)))
}

fn stop_or_release(cx: &Context, input: &str) -> Result<String> {
    let input = input.trim();
    let answer = if asks_for_release(input) {
        release(cx)?
    } else {
        stop(cx, input)?
    };
    Ok(answer.in_language(cx.language()))
}

/// "Resume all" asks for the release. "Resume button deletes data" is a reason to stop.
pub fn asks_for_release(input: &str) -> bool {
    let request = regex!(
        r"(?xi)^(please\W+)?
        (release|resume|continue|unstop|undo|off|go\ on|reanudar?|continuar?|liberar?|继续|恢复|解除)
        (\W+(all|everything|it|now|please|the|this|work|project|run|agent|stop|todo))*\W*$"
    );
    request.is_match(input.trim_start_matches('-'))
}

/// Whether the plugin has worked in the project, or an MCP server is ready to.
pub fn has_work(project: &Project) -> bool {
    project.has_plugin_files() || early_edits::watch::is_served(project)
}

fn stop(cx: &Context, reason: &str) -> Result<Phrase> {
    let program = cx.host().program();
    let release = program.release_command();
    let root = cx.project.root.display().to_string();
    // A person in the wrong folder must not believe that the work has stopped.
    if program == Program::Terminal && !has_work(&cx.project) {
        refuse!(
            "{}",
            say!("terminal.no_project", root).in_language(cx.language())
        );
    }
    // A subagent or a job of this conversation may still be at work in the project that it has
    // left.
    let left_behind = cx.project.left_behind();
    let mut projects: Vec<_> = [&cx.project].into_iter().chain(&left_behind).collect();
    // The first note says why the work was stopped, and what follows is often a try at the release.
    projects.retain(|project| !project.sdd(STOP).exists());
    if projects.is_empty() {
        return Ok(say!("command.still_stopped", release));
    }
    let note = format!(
        "Stopped by the person at {}. {}\n",
        clock::now(),
        cx.redactor.known(&text::clip(reason, 2000))
    );
    for project in projects {
        files::write(&project.sdd_for_writing(STOP)?, &note, files::PRIVATE)?;
    }
    let mut sentences = vec![say!("command.stopped", release)];
    if program != Program::Dsh {
        sentences.push(say!("terminal.stopped", root));
    }
    Ok(Phrase::sentences(sentences))
}

fn release(cx: &Context) -> Result<Phrase> {
    let project = &cx.project;
    let stop_files = Position::of(project).stop_files(project);
    if stop_files.is_empty() {
        refuse!("{}", say!("command.not_stopped").in_language(cx.language()));
    }
    for file in &stop_files {
        files::remove(file)?;
    }
    Ok(say!("command.released"))
}
