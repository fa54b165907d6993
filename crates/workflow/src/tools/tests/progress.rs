//! What the host is told while tests or smoke run.

use std::time::{Duration, Instant};

use super::types::{Operation, Origin, Output, Params};
use crate::context::Context;

/// After this a run goes on as a host job.
const FOREGROUND: Duration = Duration::from_secs(60);

/// Shows each step, and asks the host once to make a job of a long run.
pub struct Progress<'a> {
    cx: &'a Context<'a>,
    params: &'a Params,
    module: &'a str,
    started: Instant,
    may_become_job: bool,
}

impl<'a> Progress<'a> {
    pub fn start(cx: &'a Context<'a>, params: &'a Params, module: &'a str) -> Self {
        let mut progress = Self {
            cx,
            params,
            module,
            started: Instant::now(),
            may_become_job: params.origin == Origin::Agent,
        };
        progress.detach_when_due();
        progress
    }

    pub fn say(&mut self, line: &str) {
        self.cx.host().progress(line);
        self.detach_when_due();
    }

    pub fn detach_when_due(&mut self) {
        let is_due = self.params.background || self.started.elapsed() > FOREGROUND;
        if !is_due || !self.may_become_job {
            return;
        }
        self.may_become_job = false;
        let (label, going_on) = match self.params.operation {
            Operation::Smoke => ("Smoke", "Smoke goes on as a job."),
            _ => (
                "Tests",
                "The tests go on as a job, which records their evidence.",
            ),
        };
        let detail = format!("{going_on} Do not edit the module meanwhile.");
        let interim = Output {
            running: Some(true),
            ..Output::new(self.cx, self.params, detail)
        };
        self.cx
            .detach(&format!("{label} of {}", self.module), interim);
    }
}
