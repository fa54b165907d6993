//! What the host is told while tests run.

use std::time::{Duration, Instant};

use odoo_client::companion::{Event, Happening};

use super::results;
use crate::context::Context;
use crate::tools::tests::types::{Output, Params, class_and_method};

/// After this a run goes on as a host job.
const FOREGROUND: Duration = Duration::from_secs(60);

/// Shows each test as it starts or fails, and asks the host once to make a job of a long run.
pub struct Progress<'a> {
    cx: &'a Context<'a>,
    params: &'a Params,
    module: &'a str,
    started: Instant,
    has_asked_for_job: bool,
}

impl<'a> Progress<'a> {
    pub fn start(cx: &'a Context<'a>, params: &'a Params, module: &'a str) -> Self {
        let mut progress = Self {
            cx,
            params,
            module,
            started: Instant::now(),
            has_asked_for_job: false,
        };
        progress.detach_when_due();
        progress
    }

    pub fn show(&mut self, events: &[Event]) {
        for event in events {
            let word = match event.event {
                Happening::Start => "Running",
                Happening::Fail => "FAILED",
                _ => continue,
            };
            let id = results::test_id(event);
            let line = format!("{word} {}", class_and_method(&id));
            self.cx.host().progress(&line);
        }
        self.detach_when_due();
    }

    fn detach_when_due(&mut self) {
        let is_due = self.params.background || self.started.elapsed() > FOREGROUND;
        if !is_due || self.has_asked_for_job {
            return;
        }
        self.has_asked_for_job = true;
        let detail = "The tests go on as a job, which records their evidence. Do not edit the \
                      module meanwhile.";
        let interim = Output {
            running: Some(true),
            ..Output::new(self.cx, self.params, detail.to_owned())
        };
        self.cx
            .detach(&format!("Tests of {}", self.module), interim);
    }
}
