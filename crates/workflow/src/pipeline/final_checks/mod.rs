//! The final checks: what the plugin tries of each changed module before DONE, whatever the
//! criteria say. `tools/final_checks.rs` runs them. Here they are stored and put into words.

pub mod lines;
mod removed_tests;
pub mod source;
mod words;

use odoo_client::Target;
use sdd_base::digest::Digest;
use sdd_base::{clock, text};

use super::evidence::change::{Change, Module};
use super::spec::Spec;
use super::spec::final_checks::{CheckResult, CheckSeen, CheckState};
use crate::context::Context;
use crate::error::Result;
use crate::project::Config;
use crate::project::config::FinalCheck;

/// The start of a line about one step that a check has left out.
pub const NOT_TRIED: &str = "Not tried: ";

const LINES_KEPT: usize = 30;
const LINE_CHARS: usize = 700;

pub const ALL: [FinalCheck; 5] = [
    FinalCheck::Code,
    FinalCheck::Tests,
    FinalCheck::Smoke,
    FinalCheck::Source,
    FinalCheck::Lines,
];

/// The work that a result is about.
#[derive(Clone, Copy)]
pub struct About<'a> {
    pub spec: &'a str,
    pub module: &'a str,
    /// The digest that the change had before the check.
    pub code: Digest,
    pub target: Option<&'a Target>,
}

pub fn record(
    cx: &Context,
    about: About,
    check: FinalCheck,
    mut result: CheckResult,
) -> Result<()> {
    let left_out = result.lines.len().saturating_sub(LINES_KEPT);
    result.lines.truncate(LINES_KEPT);
    for line in &mut result.lines {
        *line = text::clip(&text::one_line(&cx.redactor.for_record(line)), LINE_CHARS);
    }
    if left_out > 0 {
        result.lines.push(format!("And {left_out} more."));
    }
    let seen = CheckSeen {
        code: about.code,
        target: about.target.map(Target::fingerprint),
        at: clock::now(),
        result,
    };
    Spec::update(&cx.project, about.spec, |spec| {
        let of_module = spec.evidence.final_checks.entry(about.module.to_owned());
        of_module.or_default().runs.insert(check, seen);
        Ok(())
    })?;
    Ok(())
}

/// Whether running it again would show nothing new.
pub fn is_settled(spec: &Spec, about: About, check: FinalCheck) -> bool {
    last_run(spec, about.module, check).is_some_and(|seen| {
        seen.code == about.code
            && seen.target == about.target.map(Target::fingerprint)
            && seen.result.state != CheckState::NotRun
    })
}

fn last_run<'s>(spec: &'s Spec, module: &str, check: FinalCheck) -> Option<&'s CheckSeen> {
    spec.evidence.final_checks.get(module)?.runs.get(&check)
}

fn title(check: FinalCheck) -> &'static str {
    match check {
        FinalCheck::Code => "whether Odoo runs this code",
        FinalCheck::Tests => "all tests",
        FinalCheck::Smoke => "smoke",
        FinalCheck::Source => "the checks of the source",
        FinalCheck::Lines => "which changed lines the tests run",
    }
}

/// One check of one module.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub module: String,
    pub check: FinalCheck,
    pub result: CheckResult,
}

/// How the final checks stand for the work with one digest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    pub items: Vec<Item>,
    pub switched_off: Vec<FinalCheck>,
}

impl Summary {
    pub fn of(config: &Config, spec: &Spec, change: &Change) -> Self {
        let modules = change.existing_modules().map(|module| module.name.as_str());
        Self::of_modules(config, spec, modules, change.digest)
    }

    /// As they stood when the spec reached DONE, whatever has happened to the code since.
    pub fn at_done(config: &Config, spec: &Spec) -> Self {
        let code = spec.state.verdict_code.unwrap_or(Digest::of(""));
        let mut checked = spec.evidence.final_checks.clone();
        checked.retain(|_, checks| checks.runs.values().any(|seen| seen.code == code));
        Self::of_modules(config, spec, checked.keys().map(String::as_str), code)
    }

    fn of_modules<'m>(
        config: &Config,
        spec: &Spec,
        modules: impl Iterator<Item = &'m str>,
        code: Digest,
    ) -> Self {
        let (off, on): (Vec<_>, Vec<_>) = ALL
            .into_iter()
            .partition(|check| config.final_checks_off.contains(check));
        let mut items = Vec::new();
        for module in modules {
            for check in ALL {
                let seen = last_run(spec, module, check).filter(|seen| seen.code == code);
                let result = match seen {
                    // What was seen to fail is told, even if nobody asked for the check.
                    Some(seen)
                        if on.contains(&check) || seen.result.state == CheckState::Failed =>
                    {
                        seen.result.clone()
                    }
                    _ if on.contains(&check) => {
                        CheckResult::new(CheckState::NotRun, "It has not run on this code.")
                    }
                    _ => continue,
                };
                let module = module.to_owned();
                items.push(Item {
                    module,
                    check,
                    result,
                });
            }
        }
        let switched_off = if items.is_empty() { Vec::new() } else { off };
        Self {
            items,
            switched_off,
        }
    }

    /// `None` if the check has not run on this code.
    pub fn state_of(
        spec: &Spec,
        change: &Change,
        module: &Module,
        check: FinalCheck,
    ) -> Option<CheckState> {
        let seen = last_run(spec, &module.name, check)?;
        (seen.code == change.digest).then_some(seen.result.state)
    }

    /// The checks that are in one of these states.
    pub fn only(mut self, states: &[CheckState]) -> Self {
        self.items
            .retain(|item| states.contains(&item.result.state));
        self.switched_off.clear();
        self
    }

    fn in_states<'s>(&'s self, states: &'s [CheckState]) -> impl Iterator<Item = &'s Item> {
        self.items
            .iter()
            .filter(|item| states.contains(&item.result.state))
    }

    pub fn failed(&self) -> Vec<&Item> {
        self.in_states(&[CheckState::Failed]).collect()
    }

    pub fn unfinished(&self) -> Vec<&Item> {
        self.in_states(&[CheckState::NotRun, CheckState::Partial])
            .collect()
    }

    /// For the agent, the reviewer and the handoff: all of it, the worst first.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (state, word) in [
            (CheckState::Failed, "FAILED"),
            (CheckState::NotRun, "NOT RUN"),
            (CheckState::Partial, "RUN IN PART"),
            (CheckState::Noted, "Noted"),
            (CheckState::Passed, "Passed"),
        ] {
            for Item {
                module,
                check,
                result,
            } in self.in_states(&[state])
            {
                let title = format!("{module}, {}", title(*check));
                lines.extend(
                    result
                        .lines
                        .iter()
                        .map(|line| format!("{word}: {title}: {line}")),
                );
            }
        }
        if !self.switched_off.is_empty() {
            lines.push(format!(
                "Switched off in the settings: {}.",
                text::list(self.switched_off.iter().copied().map(title), ALL.len())
            ));
        }
        lines
    }
}
