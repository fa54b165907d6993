//! Running one action again and again, with each of its requests failing in turn.

use std::thread;

use crate::odoo::{Mishap, Request};
use crate::scene::Scene;
use crate::support::Reply;

/// A read has no effect that could be lost, so one mishap stands for all that leave doubt.
const AT_A_READ: [Mishap; 1] = [Mishap::LostAnswer];
const AT_A_CHANGE: [Mishap; 5] = [
    Mishap::Unreachable,
    Mishap::Refusal,
    Mishap::LostRequest,
    Mishap::LostAnswer,
    Mishap::Outage,
];

/// A trial spends much of its time waiting for the disk, so more run at once than there are cores.
const TRIALS_AT_ONCE: usize = 8;

/// A sampled sweep tries one case in so many.
const DEFAULT_STRIDE: usize = 7;

/// An action, the scene from which it starts, and the cases to try it in.
///
/// The action is first run with no fault, to learn its requests. So a request that the tools gain
/// later is tried too, with no change here.
#[must_use = "nothing is tried before `check`"]
pub struct Sweep {
    prepare: fn() -> Scene,
    act: fn(&Scene) -> Reply,
    requests: Vec<Request>,
    cases: Vec<Case>,
}

#[derive(Clone, Copy)]
struct Case {
    /// The place in `requests` of the one that fails.
    place: usize,
    mishap: Mishap,
}

/// One run of the action, in a new scene, in which one request failed. Odoo has recovered since.
pub struct Trial {
    pub scene: Scene,
    pub mishap: Mishap,
    /// The request that failed.
    pub request: Request,
    pub reply: Reply,
    /// The changes that the action sent, a failed one included.
    pub changes: Vec<String>,
}

impl Sweep {
    pub fn new(prepare: fn() -> Scene, act: fn(&Scene) -> Reply) -> Self {
        let scene = prepare();
        let requests = scene.odoo.requests_during(|| {
            act(&scene);
        });
        Self {
            prepare,
            act,
            requests,
            cases: Vec::new(),
        }
    }

    /// Every mishap at every change.
    pub fn at_changes(self) -> Self {
        self.with_cases(&AT_A_CHANGE, |requests, place| requests[place].is_change())
    }

    /// A lost answer at every read.
    pub fn at_reads(self) -> Self {
        self.with_cases(&AT_A_READ, |requests, place| !requests[place].is_change())
    }

    /// These mishaps at every read that comes before the first change.
    pub fn before_first_change(self, mishaps: &[Mishap]) -> Self {
        self.with_cases(mishaps, |requests, place| only_reads(&requests[..=place]))
    }

    /// A lost answer at every read that comes after the last change.
    pub fn after_last_change(self) -> Self {
        self.with_cases(&AT_A_READ, |requests, place| only_reads(&requests[place..]))
    }

    fn with_cases(mut self, mishaps: &[Mishap], is_chosen: fn(&[Request], usize) -> bool) -> Self {
        for place in 0..self.requests.len() {
            if is_chosen(&self.requests, place) {
                self.cases
                    .extend(mishaps.iter().map(|&mishap| Case { place, mishap }));
            }
        }
        self
    }

    /// Keeps only some of the cases, for a sweep that would take long. With
    /// `ODOO_SDD_TEST_STRIDE=1` it keeps all.
    pub fn sampled(mut self) -> Self {
        let stride = match std::env::var("ODOO_SDD_TEST_STRIDE") {
            Ok(stride) => stride.parse().expect("the stride is a number"),
            Err(_) => DEFAULT_STRIDE,
        };
        self.cases = self.cases.into_iter().step_by(stride).collect();
        self
    }

    /// Runs a trial of each case, and gives it to `check`. Each has a thread that is named after
    /// its case, so a failed assertion says which case it was.
    pub fn check(self, check: impl Fn(Trial) + Sync) {
        assert!(
            !self.cases.is_empty(),
            "there is nothing to try in {:?}",
            self.requests
        );
        let run = |case| check(self.trial(case));
        for cases in self.cases.chunks(TRIALS_AT_ONCE) {
            thread::scope(|scope| {
                for &case in cases {
                    let thread = thread::Builder::new().name(self.name_of(case));
                    thread.spawn_scoped(scope, move || run(case)).unwrap();
                }
            });
        }
    }

    fn name_of(&self, Case { place, mishap }: Case) -> String {
        format!("{mishap:?} at request {place}, {}", self.requests[place])
    }

    fn trial(&self, Case { place, mishap }: Case) -> Trial {
        let scene = (self.prepare)();
        scene.odoo.inject(place, mishap);
        let mut reply = None;
        let changes = scene
            .odoo
            .changes_during(|| reply = Some((self.act)(&scene)));
        scene.odoo.recover();
        Trial {
            scene,
            mishap,
            request: self.requests[place].clone(),
            reply: reply.expect("the action has run"),
            changes,
        }
    }
}

fn only_reads(requests: &[Request]) -> bool {
    !requests.iter().any(Request::is_change)
}
