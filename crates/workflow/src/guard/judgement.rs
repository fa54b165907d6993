//! The verdict on one call in every project that guards the conversation.

use std::sync::Arc;

use super::arguments::Arguments;
use super::effect::Effect;
use super::host_call::{HostCall, judge_read};
use super::project_view::View;
use super::scope::SpecScope;
use super::verdict::Verdict;
use super::{judges, policy};
use crate::project::Project;

/// A tool call that is about to run.
pub struct Call<'a> {
    pub tool: &'a str,
    pub arguments: &'a dyn Arguments,
    /// What one of the plugin's own tools declares. `None` for any other tool.
    pub effect: Option<&'a Effect>,
}

pub struct Judgement {
    pub verdict: Verdict,
    /// The project whose policy allowed a change. For other verdicts it is that of the run.
    pub project: Option<Arc<View>>,
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            project: None,
        }
    }
}

/// A project stays guarded after the conversation has left it, so each of them has a say.
pub fn judge(call: &Call, view: &Arc<View>, scope: &SpecScope) -> Judgement {
    if let Some(reason) = check_any_tool(call, view) {
        return Verdict::Deny(reason).into();
    }
    let mut judgement = Judgement::from(Verdict::Allow);
    for project in [view].into_iter().chain(view.others()) {
        let verdict = match call.effect {
            Some(effect) if Arc::ptr_eq(project, view) => {
                judge_effect(view, effect, call.arguments)
            }
            // The plugin's own tools change only the project that the conversation is in.
            Some(_) => judge_read(project, call.arguments),
            None => HostCall {
                tool: call.tool,
                arguments: call.arguments,
                view: project,
                scope,
            }
            .judge(),
        };
        if let Some(reason) = verdict.denial() {
            return Verdict::Deny(with_whereabouts(reason, &view.project, &project.project)).into();
        }
        if judgement.verdict == Verdict::Allow && verdict != Verdict::Allow {
            judgement.verdict = verdict;
            judgement.project = Some(Arc::clone(project));
        }
    }
    judgement
}

/// The denials that hold for every tool: the person's brake, and that a judge only reads.
fn check_any_tool(call: &Call, view: &View) -> Option<String> {
    if call.effect != Some(&Effect::Stops)
        && let Some(denial) = policy::check_brake(view)
    {
        return Some(denial);
    }
    if view.project.caller.is_judge {
        return judges::check(call.tool, call.arguments);
    }
    None
}

fn judge_effect(view: &View, effect: &Effect, arguments: &dyn Arguments) -> Verdict {
    match effect {
        Effect::Source(what) => {
            let module = arguments
                .text("module_dir")
                .map(|dir| view.project.root.join(dir));
            policy::change_of_source(view, what.clone(), Vec::from_iter(module))
        }
        Effect::Odoo(what) => policy::change_of_odoo(view, what.clone()),
        Effect::Call(call) => policy::direct_call(view, call),
        Effect::Asked(what) => policy::asked_change(view, what.clone()),
        Effect::Batch(what) => policy::batch(view, what.clone()),
        Effect::Nothing | Effect::Stops | Effect::TakesBack => judge_read(view, arguments),
    }
}

/// A denial by the project `denier`, with what the model must know if the conversation has moved.
fn with_whereabouts(reason: &str, current: &Project, denier: &Project) -> String {
    if current.visited_roots.contains(&denier.root) {
        let root = denier.root.display();
        return format!("{reason} This concerns the project {root}. Move there to work in it.");
    }
    match current.move_notice() {
        Some(notice) => format!("{reason} {notice}"),
        None => reason.to_owned(),
    }
}
