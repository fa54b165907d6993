//! What stands between this conversation and a verified change, each thing with its remedy.
//! It changes nothing.

use odoo_client::companion::Companion;
use sdd_base::text;

use crate::access::{credentials, grants};
use crate::context::Context;
use crate::host::{Requests, Trials};
use crate::pipeline::Position;
use crate::project::Project;
use crate::sources;

const REPORT_IT: &str = "Update the plugin, or report this with your version of DSH.";

/// One of the host's optional services.
struct Service {
    name: &'static str,
    /// What it costs to go without.
    cost: &'static str,
}

const SERVICES: [Service; 8] = [
    Service {
        name: "skills",
        cost: "the agent is not offered the workflows; point it at resources/skills in the \
               plugin's package",
    },
    Service {
        name: "commands",
        cost: "there are no /odoo-sdd commands; create .sdd/stop.md to stop a run",
    },
    Service {
        name: "subagents",
        cost: "no reviewer or proxy can start: the person approves the gates and the agent's own \
               security report",
    },
    Service {
        name: "goals",
        cost: "an autonomous run stops whenever the agent ends its turn",
    },
    Service {
        name: "connection",
        cost: "the run panel and the settings page do not work; use /odoo-sdd and odoo_config",
    },
    Service {
        name: "systemPrompt",
        cost: "the agent is not reminded of its spec; after a compaction it must call sdd_phase \
               operation=status",
    },
    Service {
        name: "jobs",
        cost: "a long test run or batch keeps its call waiting, and shows no progress",
    },
    Service {
        name: "settings",
        cost: "settings come from the patch row and odoo_config alone",
    },
];

pub struct Diagnosis {
    /// Whether nothing is wrong that would stop a run.
    pub is_ready: bool,
    pub text: String,
}

pub fn diagnose(cx: &Context) -> Diagnosis {
    let mut report = Report::default();
    check_binary(&mut report);
    check_host(cx, &mut report);
    check_brake(&cx.project, &mut report);
    check_connection(cx, &mut report);
    check_source(&cx.project, &mut report);
    report.conclude(&cx.project)
}

/// What has been found so far, in the order in which the person reads it.
#[derive(Default)]
struct Report {
    lines: Vec<String>,
    /// The topic of each line on something that would stop a run.
    broken_topics: Vec<&'static str>,
    /// Whether a service that the host has does not work.
    has_host_failure: bool,
}

impl Report {
    fn good(&mut self, topic: &str, text: &str) {
        self.add("OK", topic, text);
    }

    /// A run works, with less.
    fn limited(&mut self, topic: &str, text: &str) {
        self.add("LIMITED", topic, text);
    }

    fn broken(&mut self, topic: &'static str, text: &str) {
        self.add("PROBLEM", topic, text);
        self.broken_topics.push(topic);
    }

    fn add(&mut self, grade: &str, topic: &str, text: &str) {
        self.lines
            .push(format!("{grade} {topic}: {}", text::one_line(text)));
    }

    fn conclude(mut self, project: &Project) -> Diagnosis {
        let is_ready = self.broken_topics.is_empty();
        let mut verdict = if is_ready {
            "READY.".to_owned()
        } else {
            format!("NOT READY: {}.", self.broken_topics.join(", "))
        };
        if self.has_host_failure {
            verdict += " A part of the plugin does not work on this host.";
        }
        // The host shows only the start of a command's answer until it is clicked.
        self.lines.insert(0, verdict);
        self.lines.push(project.root_line());
        Diagnosis {
            is_ready,
            text: self.lines.join("\n"),
        }
    }
}

fn check_binary(report: &mut Report) {
    use std::env::consts::{ARCH, OS};
    let version = env!("CARGO_PKG_VERSION");
    report.good(
        "Binary",
        &format!("dsh-odoo-sdd-rs {version} for {OS} {ARCH}."),
    );
}

fn check_host(cx: &Context, report: &mut Report) {
    let lines_before = report.lines.len();
    if cx.project.caller.read_only {
        report.broken("Host", "it is in read-only mode. Allow workspace writes.");
    }
    let trials = match cx.host().try_features() {
        Ok(trials) => trials,
        Err(why) => {
            report.limited("Host", &format!("its features could not be tried: {why}."));
            report.has_host_failure = true;
            return;
        }
    };
    check_services(&trials, report);
    match cx.host().requests() {
        Ok(requests) => {
            if report.lines.len() == lines_before {
                let text = "it has each service that the plugin uses. The route of the web pages \
                            and a job were tried, and both work.";
                report.good("Host", text);
            }
            check_request(&requests, report);
        }
        Err(why) => {
            let text = format!(
                "your request could not be read ({why}), so no proxy is asked and you approve \
                 each gate. {REPORT_IT}"
            );
            report.limited("Host", &text);
            report.has_host_failure = true;
        }
    }
    check_approvals(&trials, report);
}

fn lacks(trials: &Trials, service: &str) -> bool {
    trials.lacks.iter().any(|lacking| lacking == service)
}

fn check_services(trials: &Trials, report: &mut Report) {
    for Service { name, cost } in SERVICES {
        if lacks(trials, name) {
            let text = format!("it has no {name} service, so {cost}. The profile web has it.");
            report.limited("Host", &text);
        }
    }
    for (name, why) in &trials.failures {
        let cost = match SERVICES.iter().find(|service| service.name == name) {
            Some(service) => format!(", so {}", service.cost),
            None => String::new(),
        };
        let why = text::clip(why, 300);
        let text = format!("its {name} service failed ({why}){cost}. {REPORT_IT}");
        report.limited("Host", &text);
        report.has_host_failure = true;
    }
    for (name, why) in &trials.busy {
        let why = text::clip(why, 300);
        let text = format!("its {name} service could not be tried now ({why}).");
        report.limited("Host", &text);
    }
}

fn check_request(requests: &Requests, report: &mut Report) {
    if requests.typed.is_empty() {
        let text = "no message of yours was found in this conversation. Until there is one, no \
                    proxy is asked.";
        report.limited("Your request", text);
    } else {
        let messages = text::count(requests.typed.len(), "message");
        let text = format!("a proxy would be given {messages} of yours.");
        report.good("Your request", &text);
    }
}

fn check_approvals(trials: &Trials, report: &mut Report) {
    if !lacks(trials, "approval") {
        let text = "they go to the host's approval prompt. A headless host has nobody to answer \
                    it.";
        report.good("Approvals", text);
    } else if !lacks(trials, "userQuestions") {
        let text = "the host's policy hides its approval prompt, so they come as questions.";
        report.good("Approvals", text);
    } else {
        let text = "this host can ask nobody. Go on in an interactive session, such as dsh web.";
        report.broken("Approvals", text);
    }
}

fn check_brake(project: &Project, report: &mut Report) {
    for stop_file in Position::of(project).stop_files(project) {
        let file = project.show(&stop_file);
        let text = format!("{file} stops all work. /odoo-sdd-stop release removes it.");
        report.broken("Brake", &text);
    }
}

/// Ends at the first step that fails, and never connects without a grant.
fn check_connection(cx: &Context, report: &mut Report) {
    let credentials = match credentials::load(&cx.project, None) {
        Ok(credentials) => credentials,
        Err(problem) => return report.broken("Credentials", &problem.to_string()),
    };
    let text = format!(
        "{} {}",
        credentials.describe(),
        credentials.warnings.join(" ")
    );
    if credentials.warnings.is_empty() {
        report.good("Credentials", &text);
    } else {
        report.limited("Credentials", &text);
    }

    let Some(grant) = grants::live(&cx.project, &credentials.target) else {
        let text = "there is none, so the server was not asked. Have the agent call odoo_setup \
                    mode=authorize.";
        return report.broken("Grant", text);
    };
    report.good("Grant", &format!("until {}.", grant.expires_at));

    let client = match cx.client() {
        Ok(client) => client,
        Err(error) => return report.broken("Server", &error.to_string()),
    };
    let version = match client.log_in_again() {
        Ok(login) => login.version.name,
        Err(fault) => return report.broken("Server", &fault.to_string()),
    };
    report.good("Server", &format!("Odoo {version} accepts the login."));

    match Companion::find(&client).unwrap_or_else(|fault| Err(fault.to_string())) {
        Ok(_) => report.good("Companion", "installed."),
        Err(why) => {
            let text = format!("without it, no tests run and no restart. {why}");
            report.limited("Companion", &text);
        }
    }
}

fn check_source(project: &Project, report: &mut Report) {
    let mut problems = Vec::new();
    let folders = sources::configured(project, &mut problems);
    if !problems.is_empty() {
        report.limited("Odoo source", &problems.join(" "));
    } else if folders.is_empty() {
        let text = "not set, so the checks may not see all of Odoo's modules. Set \
                    communityRepoPath to a checkout of Odoo.";
        report.limited("Odoo source", text);
    } else {
        let folders = text::list(folders.iter().map(|folder| folder.display()), 4);
        report.good("Odoo source", &folders);
    }
}
