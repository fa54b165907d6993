//! The way into a tool call: the guard's verdict, and the run of the plugin's own tools.

use std::cell::OnceCell;
use std::time::Instant;

use sdd_base::{panic, text};
use serde_json::Value;

use super::audit_line::{self, Finished};
use super::in_flight::InFlight;
use super::state::Plugin;
use crate::context::Context;
use crate::error;
use crate::guard::{self, Arguments, Call, Effect, Judgement, Verdict};
use crate::history::CallHistory;
use crate::host::{Caller, Host, Program};
use crate::project::audit::{Kind, Outcome, Source};
use crate::project::pointers;
use crate::tools::{self, Answer, Entry};

const MAX_PANIC_SHOWN: usize = 300;
/// The audit log gives their calls the kind `rpc`.
const RPC_TOOLS: [&str; 5] = [
    "odoo_execute",
    "odoo_module",
    "odoo_connect",
    "odoo_errors",
    "odoo_session",
];

impl Plugin {
    /// The reason to deny a call of any tool, if there is one.
    pub fn guard(
        &self,
        caller: &Caller,
        call_id: &str,
        tool: &str,
        arguments: &dyn Arguments,
    ) -> Option<String> {
        let started = Instant::now();
        let judged = panic::contain(|| {
            provoke(arguments, "__panic_guard");
            // A call that names no operation is refused later, for its arguments.
            let effect =
                tools::find(tool).map(|own| (own.effect)(arguments).unwrap_or(Effect::Nothing));
            self.judge(
                caller,
                &Call {
                    tool,
                    arguments,
                    effect: effect.as_ref(),
                },
            )
        });
        let judgement = judged.unwrap_or_else(|cause| guard_failed(&cause).into());
        let denial = judgement.verdict.denial().map(str::to_owned);
        self.in_flight
            .insert(caller, call_id, InFlight::new(started, judgement));
        denial
    }

    fn judge(&self, caller: &Caller, call: &Call) -> Judgement {
        guard::judge(call, &self.view(caller), &self.scope)
    }

    /// Runs one of the plugin's tools, and blocks until it is done. It enforces the policy itself,
    /// whether or not the host has asked [`Self::guard`].
    ///
    /// A refusal is a result. An error means that the arguments did not fit, or that the plugin has
    /// a bug.
    pub fn call(
        &self,
        caller: &Caller,
        call_id: &str,
        name: &str,
        arguments: &Value,
        host: &dyn Host,
    ) -> Result<Value, String> {
        let Some(tool) = tools::find(name) else {
            return Err(format!("The Odoo plugin has no tool {name}."));
        };
        let started = Instant::now();
        let mut cx = Context::new(self.project(caller), host, &self.shared);
        cx.call_id = call_id;
        let operation = operation_name(name, arguments);
        cx.history = CallHistory::new(&cx.project, &cx.redactor, &operation, arguments);
        if let Some(notice) = cx.project.move_notice()
            && !cx.project.has_plugin_files()
        {
            cx.notes.push(notice);
        }

        let judgement = OnceCell::new();
        let policy = |effect: &Effect| {
            let call = Call {
                tool: name,
                arguments,
                effect: Some(effect),
            };
            let judged = judgement.get_or_init(|| self.judge(caller, &call));
            judged.verdict.denial().map(str::to_owned)
        };
        if let Program::Mcp(client) = host.program() {
            self.receive(&mut cx, client);
        }
        let answer = run_masked(tool, &mut cx, arguments, &policy);
        if name.starts_with("odoo_") {
            self.scope.note_odoo_work(&cx.project);
        }
        self.views.forget_all();
        cx.sources().trim();

        let outcome = outcome_of(&answer);
        let noted = self.in_flight.with(caller, call_id, |call| {
            call.outcome = Some(outcome);
            call.needs_person = cx.needs_person.get();
        });
        // A host that has not asked the guard will not report the end either.
        if noted.is_none()
            && let Some(judgement) = judgement.get()
        {
            let view = judgement
                .project
                .clone()
                .unwrap_or_else(|| self.view(caller));
            audit_line::log_waived_change(&view, &judgement.verdict, outcome);
        }
        self.audit(&cx, tool, arguments, &answer, started);
        // A history that cannot be written must not hide the call's result.
        let _ = add_to_history(&cx, tool, &answer);
        answer.map(|answer| answer.result)
    }

    fn audit(
        &self,
        cx: &Context,
        tool: &Entry,
        arguments: &Value,
        answer: &Result<Answer, String>,
        started: Instant,
    ) {
        let view = self.view(&cx.project.caller).of_run();
        if !view.is_odoo && !cx.project.sdd("locks").exists() {
            return;
        }
        let error = match answer {
            Ok(answer) if answer.outcome == Outcome::Ok => None,
            Ok(answer) => Some((tool.reason)(&answer.result)),
            Err(error) => Some(error.clone()),
        };
        let finished = Finished {
            tool: "odoo-sdd".to_owned(),
            call_id: cx.call_id.to_owned(),
            arguments: arguments.clone(),
            error,
        };
        let mut line = audit_line::describe(&view, &cx.redactor, finished);
        line.op = operation_name(tool.name, arguments);
        line.outcome = outcome_of(answer);
        line.ms = started.elapsed().as_millis();
        line.source = Source::Internal;
        if RPC_TOOLS.contains(&tool.name) {
            line.kind = Kind::Rpc;
        }
        audit_line::append(&view, &line);
    }
}

/// Runs the tool. What it gives holds no secret, and a panic becomes an error.
fn run_masked(
    tool: &Entry,
    cx: &mut Context,
    arguments: &Value,
    policy: tools::Policy,
) -> Result<Answer, String> {
    let ran = panic::contain(|| {
        provoke(arguments, "__panic");
        // If it cannot be written now, the call's own writes will say why.
        let _ = pointers::pin(&cx.project);
        (tool.call)(cx, arguments, policy)
    });
    let error = match ran {
        Ok(Ok(mut answer)) => {
            cx.redactor.known_in(&mut answer.result);
            return Ok(answer);
        }
        Ok(Err(error)) => error,
        Err(cause) => format!(
            "{} stopped on a bug in the plugin ({}). It may have done part of its work: check the \
             state before you try again, and tell the person.",
            tool.name,
            text::clip(&cause, MAX_PANIC_SHOWN)
        ),
    };
    Err(cx.redactor.known(&error).into_owned())
}

fn add_to_history(
    cx: &Context,
    tool: &Entry,
    answer: &Result<Answer, String>,
) -> error::Result<()> {
    let told = || match answer {
        Ok(answer) => cx.redactor.for_record(&(tool.text)(&answer.result)),
        Err(error) => cx.redactor.for_record(error),
    };
    let result = answer.as_ref().ok().map(|answer| &answer.result);
    let outcome = outcome_of(answer);
    cx.history
        .end_job(&cx.project, cx.cancel(), outcome, result, told)?;
    cx.history.save_answers(&cx.project, &cx.redactor)
}

fn outcome_of(answer: &Result<Answer, String>) -> Outcome {
    answer
        .as_ref()
        .map_or(Outcome::Error, |answer| answer.outcome)
}

/// Such as `sdd_phase/advance`.
fn operation_name(tool: &str, arguments: &Value) -> String {
    let keys = ["operation", "mode", "method", "use"];
    match keys.into_iter().find_map(|key| arguments[key].as_str()) {
        Some(operation) => format!("{tool}/{}", text::clip(operation, 80)),
        None => tool.to_owned(),
    }
}

fn guard_failed(cause: &str) -> Verdict {
    let cause = text::clip(cause, MAX_PANIC_SHOWN);
    Verdict::Deny(format!(
        "Mutation blocked: the Odoo plugin's guard failed ({cause}). Tell the person; this is a \
         bug in the plugin."
    ))
}

/// In a build for the tests, panics if the call has this argument.
fn provoke(arguments: &dyn Arguments, key: &str) {
    if cfg!(feature = "faults") {
        assert!(!arguments.is_true(key), "provoked by {key}");
    }
}
