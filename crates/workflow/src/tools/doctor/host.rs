//! Whether the host gives the plugin all that it uses.

use std::env::consts::{ARCH, OS};

use sdd_base::text;

use super::client;
use super::report::{Grade, Report, Topic};
use crate::context::Context;
use crate::host::{Program, Requests, Trials};
use crate::phrase::{Phrase, say};

/// Gives what the host has told of itself, if it could.
pub fn check(cx: &Context, report: &mut Report) -> Option<Trials> {
    let version = env!("CARGO_PKG_VERSION");
    let binary = say!("doctor.binary", version, system = format!("{OS} {ARCH}"));
    report.add(Grade::Good, Topic::Binary, binary);
    match cx.host().program() {
        Program::Dsh => return check_dsh(cx, report),
        Program::Mcp(client) => client::check(&client, report),
        Program::Terminal => client::check_last(&cx.project, report),
    }
    cx.host().try_features().ok()
}

fn check_dsh(cx: &Context, report: &mut Report) -> Option<Trials> {
    if cx.project.caller.read_only {
        report.add(Grade::Broken, Topic::Host, say!("doctor.read_only"));
    }
    let trials = match cx.host().try_features() {
        Ok(trials) => trials,
        Err(why) => {
            add_failure(report, say!("doctor.host_untried", why));
            return None;
        }
    };
    check_services(&trials, report);
    match cx.host().requests() {
        Ok(requests) => {
            if !report.has(Topic::Host) {
                report.add(Grade::Good, Topic::Host, say!("doctor.host_works"));
            }
            check_request(&requests, report);
        }
        Err(why) => add_failure(report, say!("doctor.request_unread", why)),
    }
    check_approvals(&trials, report);
    Some(trials)
}

fn add_failure(report: &mut Report, words: Phrase) {
    let words = Phrase::sentences([words, say!("doctor.report_it")]);
    report.add(Grade::Limited, Topic::Host, words);
    report.has_host_failure = true;
}

/// What it costs to go without one of the host's optional services. It ends a sentence.
fn cost_of(service: &str) -> Option<Phrase> {
    Some(match service {
        "skills" => say!("doctor.without.skills"),
        "commands" => say!("doctor.without.commands"),
        "subagents" => say!("doctor.without.subagents"),
        "goals" => say!("doctor.without.goals"),
        "connection" => say!("doctor.without.connection"),
        "systemPrompt" => say!("doctor.without.system_prompt"),
        "jobs" => say!("doctor.without.jobs"),
        "settings" => say!("doctor.without.settings"),
        _ => return None,
    })
}

fn check_services(trials: &Trials, report: &mut Report) {
    for name in &trials.lacks {
        if let Some(cost) = cost_of(name) {
            let words = say!("doctor.service_lacking", name, cost);
            report.add(Grade::Limited, Topic::Host, words);
        }
    }
    for (name, why) in &trials.failures {
        let why = text::clip(why, 300);
        let words = match cost_of(name) {
            Some(cost) => say!("doctor.service_failed_at_cost", name, why, cost),
            None => say!("doctor.service_failed", name, why),
        };
        add_failure(report, words);
    }
    for (name, why) in &trials.busy {
        let words = say!("doctor.service_busy", name, why = text::clip(why, 300));
        report.add(Grade::Limited, Topic::Host, words);
    }
}

fn check_request(requests: &Requests, report: &mut Report) {
    match requests.typed.len() {
        0 => report.add(Grade::Limited, Topic::Request, say!("doctor.no_request")),
        count => report.add(Grade::Good, Topic::Request, say!("doctor.request", count)),
    };
}

fn check_approvals(trials: &Trials, report: &mut Report) {
    let has = |service: &str| trials.lacks.iter().all(|lacking| lacking != service);
    let (grade, words) = if has("approval") {
        (Grade::Good, say!("doctor.approvals_prompt"))
    } else if has("userQuestions") {
        (Grade::Good, say!("doctor.approvals_questions"))
    } else {
        (Grade::Broken, say!("doctor.approvals_none"))
    };
    report.add(grade, Topic::Approvals, words);
}
