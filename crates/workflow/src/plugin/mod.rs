//! The plugin as the host meets it: catalog, call, guard, observe.

mod visits;
mod watch;

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use odoo_client::reads;
use sdd_base::{Cancel, clock, text};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::access::Redactor;
use crate::context::{Context, Shared};
use crate::guard::{Arguments, Effect, Guard, Verdict, View};
use crate::host::{Caller, Host, Unattended};
use crate::pipeline::Spec;
use crate::pipeline::autonomy::Goal;
use crate::project::audit::{
    Line, Outcome, {self},
};
use crate::project::{Config, Environment, Project, pointers};
use crate::tools;
use crate::tools::commands::COMMANDS;
use crate::tools::panel;

const MAX_TEXT: usize = 8000;
const MAX_REASON: usize = 500;
/// Calls are forgotten when they finish. This bounds those whose end the host never reports.
const MAX_IN_FLIGHT: usize = 4096;

pub struct Plugin {
    environment: Arc<Environment>,
    host_config: Mutex<Arc<Config>>,
    shared: Shared,
    guard: Guard,
    in_flight: Mutex<HashMap<(Caller, String), InFlight>>,
    watches: Mutex<HashMap<(Caller, String), watch::Watched>>,
    visits: visits::Visits,
}

struct InFlight {
    started: Instant,
    verdict: Verdict,
    /// The project whose policy gave the verdict, where that is not simply the one of the run.
    judged_in: Option<Arc<View>>,
    /// What one of the plugin's own tools made of the call. To the host, a refusal is a success.
    outcome: Option<Outcome>,
    needs_person: bool,
}

impl InFlight {
    fn new(started: Instant, verdict: Verdict) -> Self {
        Self {
            started,
            verdict,
            judged_in: None,
            outcome: None,
            needs_person: false,
        }
    }
}

/// A tool call that has ended, as the host reports it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finished {
    pub tool: String,
    pub call_id: String,
    #[serde(default)]
    pub arguments: Value,
    pub error: Option<String>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A denial by the project `denier`, with what the model must know if the conversation has moved.
fn with_whereabouts(reason: &str, current: &Project, denier: &Project) -> String {
    if current.visited_roots.contains(&denier.root) {
        return format!(
            "{reason} This concerns the project {}. Move there to work in it.",
            denier.root.display()
        );
    }
    match current.move_notice() {
        Some(notice) => format!("{reason} {notice}"),
        None => reason.to_owned(),
    }
}

/// Runs `work`, and turns a panic into its message.
fn contained<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        text::clip(message.unwrap_or("no message"), 300)
    })
}

#[cfg(feature = "faults")]
fn provoke(arguments: &dyn Arguments, key: &str) {
    assert!(!arguments.is_true(key), "provoked by {key}");
}

#[cfg(not(feature = "faults"))]
fn provoke(_: &dyn Arguments, _: &str) {}

impl Plugin {
    pub fn new(environment: Environment) -> Self {
        let (host_config, shared, guard, in_flight, watches, visits) = Default::default();
        Self {
            environment: Arc::new(environment),
            host_config,
            shared,
            guard,
            in_flight,
            watches,
            visits,
        }
    }

    /// A plugin that reaches Odoo through `connector`, and not over HTTP.
    pub fn with_connector(
        environment: Environment,
        connector: Arc<dyn odoo_client::Connector>,
    ) -> Self {
        let connections = crate::access::grants::Connections::with_connector(connector);
        Self {
            shared: Shared::with_connections(connections),
            ..Self::new(environment)
        }
    }

    /// The tools' and commands' definitions, and the config's keys with their defaults, in the host's schema language.
    pub fn catalog() -> Value {
        let (mut keys, defaults) = (
            tools::schema::parameters::<Config>(),
            Config::default().keys(),
        );
        keys.iter_mut()
            .for_each(|(key, schema)| schema["default"] = defaults[key].clone());
        let commands = COMMANDS
            .map(|command| json!({ "name": command.name, "description": command.description, "hint": command.hint }));
        json!({ "commands": commands, "tools": tools::ALL.iter().map(|tool| (tool.definition)()).collect::<Vec<_>>(), "config": keys })
    }

    /// Takes the host's settings, and returns a sentence for each key that could not be used.
    pub fn configure(&self, settings: &Value) -> Vec<String> {
        let (config, problems) =
            Config::default().with(&settings.as_object().cloned().unwrap_or_default());
        *locked(&self.host_config) = Arc::new(config);
        self.guard.forget_views();
        problems
    }

    fn project(&self, caller: &Caller) -> Project {
        let host_config = Arc::clone(&locked(&self.host_config));
        let mut project = Project::open(Arc::clone(&self.environment), host_config, caller.clone());
        if self.visits.note(&project) {
            self.guard.forget_views();
        }
        project.visited_roots = self.visits.before(&project);
        project
    }

    fn view(&self, caller: &Caller) -> Arc<View> {
        self.guard.view(caller, || self.project(caller))
    }

    /// The reason to deny a call of any tool, if there is one.
    pub fn guard(
        &self,
        caller: &Caller,
        call_id: &str,
        tool: &str,
        arguments: &dyn Arguments,
    ) -> Option<String> {
        let started = Instant::now();
        let judge = || {
            provoke(arguments, "__panic_guard");
            self.judge(&self.view(caller), tool, arguments)
        };
        let (verdict, judged_in) = contained(judge).unwrap_or_else(|panic| {
            let reason = format!(
                "Mutation blocked: the Odoo plugin's guard failed ({panic}). Tell the person; this is a bug in the plugin."
            );
            (Verdict::Deny(reason), None)
        });
        let denial = if let Verdict::Deny(reason) = &verdict {
            Some(reason.clone())
        } else {
            None
        };
        let mut in_flight = locked(&self.in_flight);
        if in_flight.len() >= MAX_IN_FLIGHT {
            in_flight.clear();
        }
        in_flight.insert(
            (caller.clone(), call_id.to_owned()),
            InFlight {
                judged_in,
                ..InFlight::new(started, verdict)
            },
        );
        denial
    }

    /// The verdict, and the project whose policy gave it. A project stays guarded after the conversation has left it.
    fn judge(
        &self,
        view: &Arc<View>,
        tool: &str,
        arguments: &dyn Arguments,
    ) -> (Verdict, Option<Arc<View>>) {
        // A call that names no operation is refused later, for its arguments.
        let effect =
            tools::find(tool).map(|own| (own.effect)(arguments).unwrap_or(Effect::Nothing));
        if let Some(reason) = Guard::forbids_call(view, tool, arguments, effect.as_ref()) {
            return (Verdict::Deny(reason), None);
        }
        let is_own = effect.is_some();
        let here = if let Some(effect) = &effect {
            Guard::judge_own_tool(view, effect, arguments)
        } else {
            self.guard.judge_host_tool(view, tool, arguments)
        };
        let mut verdicts = vec![(here, view)];
        for other in view.left.iter().chain(&view.visited) {
            let there = if is_own {
                Guard::judge_own_read(other, arguments)
            } else {
                self.guard.judge_host_tool(other, tool, arguments)
            };
            verdicts.push((there, other));
        }
        for (verdict, judged_in) in &verdicts {
            if let Verdict::Deny(reason) = verdict {
                return (
                    Verdict::Deny(with_whereabouts(reason, &view.project, &judged_in.project)),
                    None,
                );
            }
        }
        match verdicts
            .into_iter()
            .find(|(verdict, _)| *verdict != Verdict::Allow)
        {
            Some((change, judged_in)) => (change, Some(Arc::clone(judged_in))),
            None => (Verdict::Allow, None),
        }
    }

    /// Runs a command that the person has typed.
    pub fn command(
        &self,
        caller: &Caller,
        name: &str,
        input: &str,
        host: &dyn Host,
    ) -> Result<String, String> {
        let command = COMMANDS
            .iter()
            .find(|command| command.name == name)
            .ok_or_else(|| format!("The Odoo plugin has no command {name}."))?;
        // The person has often just changed a file by hand.
        self.guard.forget_views();
        let cx = Context::new(
            self.view(caller).of_run().project.clone(),
            host,
            &self.shared,
        );
        let answer =
            contained(|| (command.run)(&cx, input).map_err(|error| error.to_string())).flatten();
        self.guard.forget_views();
        let mask = |text: String| cx.redactor.known(&text).into_owned();
        answer.map(mask).map_err(mask)
    }

    /// What the run panel shows of a conversation.
    pub fn panel(&self, caller: &Caller) -> Result<Value, String> {
        let (view, host) = (self.view(caller).of_run(), Unattended(Cancel::default()));
        let cx = Context::new(view.project.clone(), &host, &self.shared);
        let shown =
            contained(|| panel::panel(&cx, &view).map_err(|error| error.to_string())).flatten();
        let mut shown = shown.map_err(|error| cx.redactor.known(&error).into_owned())?;
        cx.redactor.known_in(&mut shown);
        Ok(shown)
    }

    /// The config's keys, and what the projects of these conversations set for themselves.
    pub fn settings(&self, callers: &[Caller]) -> Value {
        let places: BTreeMap<_, _> = callers
            .iter()
            .map(|caller| ((&caller.cwd, &caller.working_dir), caller))
            .collect();
        let projects = places.values().map(|caller| self.project(caller));
        let projects: BTreeMap<_, _> = projects
            .map(|project| (project.root.clone(), project))
            .collect();
        let overrides: Vec<_> = projects.values().filter_map(panel::overrides).collect();
        json!({ "keys": Self::catalog()["config"], "overrides": overrides })
    }

    /// The lines that the model is given at each step. It runs on the host's thread.
    pub fn context(&self, caller: &Caller) -> String {
        contained(|| panel::context(&self.view(caller))).unwrap_or_default()
    }

    /// What the conversation's goal in the host should do, now that this call has ended.
    pub fn goal(&self, caller: &Caller, finished: &Finished) -> Option<Value> {
        let view = Some(self.view(caller).of_run())
            .filter(|view| view.is_odoo && caller.subagent.is_none())?;
        let (outcome, needs_person) = locked(&self.in_flight)
            .get(&(caller.clone(), finished.call_id.clone()))
            .map_or((None, false), |call| (call.outcome, call.needs_person));
        let goal = if !view.is_autonomous {
            Goal::halted("The project is in supervised mode.")
        } else if view.stop_file().is_some() {
            Goal::halted("The person has stopped the run.")
        } else if needs_person {
            Goal::halted("The person was asked, and has not approved.")
        } else {
            let moves = matches!(
                finished.arguments["operation"].as_str(),
                Some("advance" | "fail" | "diagnose" | "succeed" | "review")
            );
            Goal::at(
                &view.position,
                finished.tool == "sdd_phase" && moves && outcome == Some(Outcome::Ok),
            )?
        };
        Some(json!(goal))
    }

    /// Runs one of the plugin's tools, and blocks until it is done. A refusal is a result; an error means that the
    /// arguments did not fit, or that the plugin has a bug.
    pub fn call(
        &self,
        caller: &Caller,
        call_id: &str,
        name: &str,
        arguments: &Value,
        host: &dyn Host,
    ) -> Result<Value, String> {
        let tool =
            tools::find(name).ok_or_else(|| format!("The Odoo plugin has no tool {name}."))?;
        let started = Instant::now();
        let mut cx = Context::new(self.project(caller), host, &self.shared);
        cx.call_id = call_id;
        if let Some(notice) = cx
            .project
            .move_notice()
            .filter(|_| !cx.project.has_plugin_files())
        {
            cx.notes.push(notice);
        }
        let run = || {
            provoke(arguments, "__panic");
            // If it cannot be written now, the call's own writes will say why.
            let _ = pointers::pin(&cx.project);
            let policy = |_: &Effect| match self.judge(&self.view(caller), name, arguments).0 {
                Verdict::Deny(reason) => Some(reason),
                _ => None,
            };
            (tool.call)(&mut cx, arguments, &policy).map(|answer| (answer.result, answer.outcome))
        };
        let answer = contained(run).unwrap_or_else(|panic| {
            Err(format!("{name} stopped on a bug in the plugin ({panic}). It may have done part of its work: check the state before you try again, and tell the person."))
        });
        if name.starts_with("odoo_") {
            self.guard.note_odoo_work(&cx.project);
        }
        self.guard.forget_views();

        let outcome = answer
            .as_ref()
            .map_or(Outcome::Error, |(_, outcome)| *outcome);
        let answer = answer
            .map_err(|error| cx.redactor.known(&error).into_owned())
            .map(|(mut result, _)| {
                cx.redactor.known_in(&mut result);
                result
            });
        if let Some(call) = locked(&self.in_flight).get_mut(&(caller.clone(), call_id.to_owned())) {
            (call.outcome, call.needs_person) = (Some(outcome), cx.needs_person.get());
        }
        let view = self.view(caller).of_run();
        if view.is_odoo || cx.project.sdd("locks").exists() {
            let operation = ["operation", "mode", "method", "use"]
                .into_iter()
                .find_map(|key| arguments[key].as_str());
            let reason = (outcome != Outcome::Ok).then(|| {
                answer
                    .as_ref()
                    .map_or_else(String::clone, |result| (tool.reason)(result))
            });
            let finished = Finished {
                tool: "odoo-sdd".to_owned(),
                call_id: call_id.to_owned(),
                arguments: arguments.clone(),
                error: reason,
            };
            let op = operation.map_or(name.to_owned(), |operation| {
                format!("{name}/{}", text::clip(operation, 80))
            });
            let kind = if matches!(
                name,
                "odoo_execute" | "odoo_module" | "odoo_connect" | "odoo_errors" | "odoo_session"
            ) {
                "rpc"
            } else {
                "tool"
            };
            record(&view, &cx.redactor, finished, |line| Line {
                op,
                outcome,
                ms: started.elapsed().as_millis(),
                source: "internal",
                kind,
                ..line
            });
        }
        answer
    }

    /// What the model reads of a result.
    pub fn text(name: &str, result: &Value) -> String {
        let text = tools::find(name).map_or_else(|| result.to_string(), |tool| (tool.text)(result));
        if text.chars().count() <= MAX_TEXT {
            return text;
        }
        let note = "[TRUNCATED: the result's value holds the rest. Deal with what is shown, or ask for less, and call again.]";
        format!(
            "{}\n{note}\n{}",
            text::clip(&text, MAX_TEXT * 3 / 4),
            text::tail(&text, MAX_TEXT / 4 - note.len() - 4)
        )
    }

    /// Masks the project's secrets in the result of any tool. `None` if there were none.
    pub fn redact(&self, caller: &Caller, result: &str) -> Option<String> {
        let redactor =
            Some(Redactor::for_project(&self.view(caller).project)).filter(Redactor::knows_any)?;
        let mut result: Value = serde_json::from_str(result).ok()?;
        redactor.known_in(&mut result).then(|| result.to_string())
    }

    /// Logs a call of any tool after it has ended.
    pub fn observe(&self, caller: &Caller, mut finished: Finished) {
        let key = (caller.clone(), finished.call_id.clone());
        locked(&self.watches).remove(&key);
        let call = locked(&self.in_flight).remove(&key);
        let InFlight {
            started,
            verdict,
            judged_in,
            outcome,
            ..
        } = call.unwrap_or(InFlight::new(Instant::now(), Verdict::Allow));
        let view = judged_in.unwrap_or_else(|| self.view(caller).of_run());
        let ms = started.elapsed().as_millis();
        let outcome = outcome.unwrap_or(if finished.error.is_some() {
            Outcome::Error
        } else {
            Outcome::Ok
        });
        let redactor = || Redactor::for_project(&view.project);
        match verdict {
            Verdict::Deny(reason) => {
                finished.error = Some(reason);
                return record(&view, &redactor(), finished, |line| Line {
                    outcome: Outcome::Denied,
                    ms,
                    source: "policy",
                    kind: "policy",
                    ..line
                });
            }
            Verdict::Change {
                what,
                is_waived: true,
            } if outcome != Outcome::Denied => {
                let summary = redactor().for_record(&format!(
                    "Under a waiver: {what} ({}).",
                    text::word(outcome)
                ));
                if let Some(id) = &view.position.pointer.spec_id {
                    // The audit line below holds it even if the logbook cannot.
                    let _ = Spec::log(&view.project, id, &summary, false);
                }
                finished.error = Some(summary);
                return record(&view, &redactor(), finished, |line| Line {
                    outcome,
                    ms,
                    kind: "policy",
                    ..line
                });
            }
            Verdict::Change { .. } => drop(pointers::pin(&view.project)),
            Verdict::Allow => {}
        }
        if view.is_odoo && view.project.config.audit_all_tools {
            record(&view, &redactor(), finished, |line| Line {
                outcome,
                ms,
                ..line
            });
        }
    }
}

/// A log that cannot be written must not stop the work that it describes.
fn record(
    view: &View,
    redactor: &Redactor,
    mut finished: Finished,
    complete: impl FnOnce(Line) -> Line,
) {
    let model = finished.arguments["model"]
        .as_str()
        .unwrap_or_default()
        .to_owned();
    for key in ["values", "args", "kwargs"] {
        finished
            .arguments
            .get_mut(key)
            .into_iter()
            .for_each(|part| reads::mask_unnamed(&model, part));
    }
    // A batch's values are in its plan, and some may be secrets.
    finished
        .arguments
        .pointer_mut("/batch/operations")
        .into_iter()
        .for_each(|ops| *ops = ops.as_array().map_or(0, Vec::len).into());
    audit::drop_bodies(&mut finished.arguments);
    redactor.for_record_in(&mut finished.arguments);
    let line = Line {
        ts: clock::now(),
        op: finished.tool.clone(),
        tool: finished.tool,
        args: audit::summarize(finished.arguments),
        outcome: Outcome::Ok,
        ms: 0,
        source: "tool",
        kind: "tool",
        call_id: Some(finished.call_id),
        session_id: view.project.caller.conversation.clone(),
        phase: view.position.phase.map(|phase| phase.to_string()),
        spec_id: view.position.pointer.spec_id.clone(),
        // The first line only: a failed edit goes on to quote the file.
        reason: finished.error.map(|reason| {
            text::clip(
                &redactor.for_record(reason.lines().next().unwrap_or_default()),
                MAX_REASON,
            )
        }),
    };
    let _ = audit::append(&view.project, &complete(line));
}
