//! What stands between this conversation and a verified change, each thing with its remedy. It changes nothing.

use odoo_client::companion::Companion;
use sdd_base::text;

use crate::access::{credentials, grants};
use crate::context::Context;
use crate::host::Requests;
use crate::pipeline::Position;

const REPORT_IT: &str = "Update the plugin, or report this with your version of DSH.";

/// Each of the host's optional services, with what it costs to go without.
const SERVICES: [(&str, &str); 8] = [
    (
        "skills",
        "the agent is not offered the workflows; point it at resources/skills in the plugin's package",
    ),
    (
        "commands",
        "there are no /odoo-sdd commands; create .sdd/stop.md to stop a run",
    ),
    (
        "subagents",
        "no reviewer or proxy can start: the person approves the gates and the agent's own security report",
    ),
    (
        "goals",
        "an autonomous run stops whenever the agent ends its turn",
    ),
    (
        "connection",
        "the run panel and the settings page do not work; use /odoo-sdd and odoo_config",
    ),
    (
        "systemPrompt",
        "the agent is not reminded of its spec; after a compaction it must call sdd_phase operation=status",
    ),
    (
        "jobs",
        "a long test run or batch keeps its call waiting, and shows no progress",
    ),
    (
        "settings",
        "settings come from the patch row and odoo_config alone",
    ),
];

pub struct Diagnosis {
    /// Whether nothing is wrong that would stop a run.
    pub is_ready: bool,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Grade {
    Good,
    /// A run works, with less.
    Limited,
    Broken,
}

type Line = (&'static str, Grade, String);

/// The lines on the host, and whether a service that it has does not work.
fn host(cx: &Context) -> (Vec<Line>, bool) {
    let limited = |text: String| ("Host", Grade::Limited, text);
    let mut lines = Vec::new();
    if cx.project.caller.read_only {
        lines.push((
            "Host",
            Grade::Broken,
            "it is in read-only mode. Allow workspace writes.".to_owned(),
        ));
    }
    let trials = match cx.host().try_features() {
        Ok(trials) => trials,
        Err(why) => {
            lines.push(limited(format!("its features could not be tried: {why}.")));
            return (lines, true);
        }
    };
    let lacks = |name: &str| trials.lacks.iter().any(|lacking| lacking == name);
    for (name, cost) in SERVICES {
        if lacks(name) {
            lines.push(limited(format!(
                "it has no {name} service, so {cost}. The profile web has it."
            )));
        }
    }
    for (name, why) in &trials.failures {
        let cost = SERVICES
            .iter()
            .find(|(service, _)| service == name)
            .map(|(_, cost)| format!(", so {cost}"));
        let why = text::clip(why, 300);
        lines.push(limited(format!(
            "its {name} service failed ({why}){}. {REPORT_IT}",
            cost.unwrap_or_default()
        )));
    }
    for (name, why) in &trials.busy {
        lines.push(limited(format!(
            "its {name} service could not be tried now ({}).",
            text::clip(why, 300)
        )));
    }
    let requests = cx.host().requests();
    if let Err(why) = &requests {
        lines.push(limited(format!(
            "your request could not be read ({why}), so no proxy is asked and you approve each gate. {REPORT_IT}"
        )));
    }
    if lines.is_empty() {
        let text = "it has each service that the plugin uses. The route of the web pages and a job were tried, and both work.";
        lines.push(("Host", Grade::Good, text.to_owned()));
    }
    if let Ok(requests) = &requests {
        lines.push(request(requests));
    }
    let (grade, approvals) = match (lacks("approval"), lacks("userQuestions")) {
        (false, _) => (
            Grade::Good,
            "they go to the host's approval prompt. A headless host has nobody to answer it.",
        ),
        (true, false) => (
            Grade::Good,
            "the host's policy hides its approval prompt, so they come as questions.",
        ),
        (true, true) => (
            Grade::Broken,
            "this host can ask nobody. Go on in an interactive session, such as dsh web.",
        ),
    };
    lines.push(("Approvals", grade, approvals.to_owned()));
    (lines, !trials.failures.is_empty() || requests.is_err())
}

fn request(requests: &Requests) -> Line {
    if requests.typed.is_empty() {
        let text = "no message of yours was found in this conversation. Until there is one, no proxy is asked.";
        return ("Your request", Grade::Limited, text.to_owned());
    }
    let messages = text::count(requests.typed.len(), "message");
    (
        "Your request",
        Grade::Good,
        format!("a proxy would be given {messages} of yours."),
    )
}

/// Ends at the first step that fails, and never connects without a grant.
fn connection(cx: &Context, lines: &mut Vec<Line>) -> Result<(), (&'static str, String)> {
    let found = credentials::load(&cx.project, None)
        .map_err(|problem| ("Credentials", problem.to_string()))?;
    let grade = if found.warnings.is_empty() {
        Grade::Good
    } else {
        Grade::Limited
    };
    lines.push((
        "Credentials",
        grade,
        format!("{} {}", found.describe(), found.warnings.join(" ")),
    ));
    let no_grant = || {
        (
            "Grant",
            "there is none, so the server was not asked. Have the agent call odoo_setup mode=authorize.".to_owned(),
        )
    };
    let grant = grants::live(&cx.project, &found.target).ok_or_else(no_grant)?;
    lines.push(("Grant", Grade::Good, format!("until {}.", grant.expires_at)));
    let client = cx.client().map_err(|error| ("Server", error.to_string()))?;
    let login = client
        .log_in_again()
        .map_err(|fault| ("Server", fault.to_string()))?;
    lines.push((
        "Server",
        Grade::Good,
        format!("Odoo {} accepts the login.", login.version.name),
    ));
    lines.push(match Companion::find(&client) {
        Ok(_) => ("Companion", Grade::Good, "installed.".to_owned()),
        Err(why) => (
            "Companion",
            Grade::Limited,
            format!("without it, no tests run and no restart. {why}"),
        ),
    });
    Ok(())
}

fn source(cx: &Context) -> Line {
    let mut problems = Vec::new();
    let folders = crate::sources::configured(&cx.project, &mut problems);
    let (grade, text) = match (folders.is_empty(), problems.is_empty()) {
        (_, false) => (Grade::Limited, problems.join(" ")),
        (true, _) => (
            Grade::Limited,
            "not set, so the checks may not see all of Odoo's modules. Set communityRepoPath to a checkout of Odoo."
                .to_owned(),
        ),
        _ => (Grade::Good, text::list(folders.iter().map(|folder| folder.display()), 4)),
    };
    ("Odoo source", grade, text)
}

pub fn diagnose(cx: &Context) -> Diagnosis {
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    let mut lines = vec![(
        "Binary",
        Grade::Good,
        format!(
            "{} {} for {os} {arch}.",
            "dsh-odoo-sdd-rs",
            env!("CARGO_PKG_VERSION")
        ),
    )];
    let (host_lines, has_host_failure) = host(cx);
    lines.extend(host_lines);
    lines.extend(
        Position::of(&cx.project)
            .stop_files(&cx.project)
            .iter()
            .map(|stop| {
                (
                    "Brake",
                    Grade::Broken,
                    format!(
                        "{} stops all work. /odoo-sdd-stop release removes it.",
                        cx.project.show(stop)
                    ),
                )
            }),
    );
    if let Err((topic, why)) = connection(cx, &mut lines) {
        lines.push((topic, Grade::Broken, why));
    }
    lines.push(source(cx));
    let line = |(topic, grade, text): &Line| {
        let word = match grade {
            Grade::Good => "OK",
            Grade::Limited => "LIMITED",
            Grade::Broken => "PROBLEM",
        };
        format!("{word} {topic}: {}", text::one_line(text))
    };
    let broken: Vec<_> = lines
        .iter()
        .filter(|(_, grade, _)| *grade == Grade::Broken)
        .map(|(topic, ..)| *topic)
        .collect();
    // The host shows only the start of a command's answer until it is clicked.
    let mut verdict = if broken.is_empty() {
        "READY.".to_owned()
    } else {
        format!("NOT READY: {}.", broken.join(", "))
    };
    if has_host_failure {
        verdict += " A part of the plugin does not work on this host.";
    }
    let text: Vec<_> = [verdict]
        .into_iter()
        .chain(lines.iter().map(line))
        .chain([cx.project.root_line()])
        .collect();
    Diagnosis {
        is_ready: broken.is_empty(),
        text: text.join("\n"),
    }
}
