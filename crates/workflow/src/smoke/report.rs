//! What smoke has seen: collected while it runs, and then sorted by who is the cause.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use odoo_client::companion::sandbox::User;
use sdd_base::digest::Digest;
use sdd_base::{Cancel, regex, text};
use serde::{Deserialize, Serialize};

use super::blame::Source;
use super::inventory::Inventory;
use super::problem::{Cause, Kind, Problem};

/// Of screens that work. Each distinct fault has one besides, up to as many.
const MAX_PICTURES: usize = 12;

/// The start of the title of a picture that shows a fault.
pub const FAULT_TITLE: &str = "Fault: ";

/// A problem with its place in the source. Equal ones are one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub kind: Kind,
    /// From the project's root.
    pub file: String,
    pub line: u32,
    /// The text of that line, if a traceback has named it.
    pub raising_code: Option<String>,
    pub message: String,
    /// The first to whom it happened, with their steps.
    pub user: String,
    pub steps: Vec<String>,
}

impl Fault {
    /// What stays the same when lines move, and on other records.
    pub fn signature(&self) -> String {
        let code = self.raising_code.as_deref().unwrap_or_default();
        format!(
            "{} {} {}",
            self.file,
            Digest::of(code),
            signature_of(&self.message)
        )
    }

    /// Odoo puts more words before an error on some ways to it.
    fn is_like(&self, other: &Self) -> bool {
        let has_two_places = self.raising_code.is_some()
            && other.raising_code.is_some()
            && (&self.file, self.line) != (&other.file, other.line);
        if has_two_places {
            return false;
        }
        let [own, others] = [self, other].map(|fault| {
            let (_, words) = fault
                .message
                .split_once(": ")
                .unwrap_or(("", &fault.message));
            signature_of(words)
        });
        self.kind == other.kind && (own.ends_with(&others) || others.ends_with(&own))
    }

    pub fn headline(&self) -> String {
        format!(
            "{}:{} {} ({})",
            self.file,
            self.line,
            self.message,
            self.way()
        )
    }

    pub fn way(&self) -> String {
        format!("as {}: {}", self.user, self.steps.join(", "))
    }
}

fn signature_of(message: &str) -> String {
    regex!(r"0x[0-9a-f]+|\d+|<NewId |>|'")
        .replace_all(message, "")
        .into_owned()
}

pub struct Picture {
    pub title: String,
    pub png: Vec<u8>,
}

pub struct Report {
    pub faults: Vec<Fault>,
    /// Those with no sign that the module is their cause.
    pub elsewhere: Vec<Fault>,
    pub not_tried: Vec<String>,
    /// Whether a whole kind of trial could not be made, and not only single steps.
    pub is_partial: bool,
    pub tried: usize,
    pub users: Vec<String>,
    pub pictures: Vec<Picture>,
}

pub struct Log<'a> {
    pub problems: Vec<Problem>,
    pub not_tried: Vec<String>,
    pub is_partial: bool,
    pub tried: usize,
    pictures: Vec<Picture>,
    seen: HashSet<String>,
    /// The steps for which the time was up.
    late: Vec<String>,
    deadline: Instant,
    cancel: &'a Cancel,
    on_step: &'a mut dyn FnMut(&str),
}

impl<'a> Log<'a> {
    pub fn new(seconds: u64, cancel: &'a Cancel, on_step: &'a mut dyn FnMut(&str)) -> Self {
        Self {
            problems: Vec::new(),
            not_tried: Vec::new(),
            is_partial: false,
            tried: 0,
            pictures: Vec::new(),
            seen: HashSet::new(),
            late: Vec::new(),
            deadline: Instant::now() + Duration::from_secs(seconds),
            cancel,
            on_step,
        }
    }

    /// Notes a whole kind of trial that cannot be made.
    pub fn leave_out(&mut self, what_and_why: String) {
        self.is_partial = true;
        self.not_tried.insert(0, what_and_why);
    }

    /// Whether there is time for this step.
    pub fn begin(&mut self, user: &User, step: &str) -> bool {
        let step = format!("as {}, {step}", user.label);
        if self.cancel.has_fired() || Instant::now() > self.deadline {
            self.late.push(step);
            return false;
        }
        (self.on_step)(&step);
        true
    }

    pub fn is_first_time(&mut self, key: String) -> bool {
        self.seen.insert(key)
    }

    pub fn wants_picture(&self, title: &str) -> bool {
        self.pictures.len() < MAX_PICTURES
            && self.pictures.iter().all(|picture| picture.title != title)
    }

    pub fn wants_picture_of(&mut self, causes: &[Cause]) -> bool {
        let has_room = self.pictures.len() < 2 * MAX_PICTURES;
        has_room
            && causes
                .first()
                .is_some_and(|cause| self.is_first_time(signature_of(&cause.message())))
    }

    pub fn add_picture(&mut self, title: String, png: Vec<u8>) {
        self.pictures.push(Picture { title, png });
    }

    pub fn finish(mut self, source: &Source, inventory: &Inventory, users: &[User]) -> Report {
        if !self.late.is_empty() {
            let steps = text::list(&self.late, 3);
            self.leave_out(format!(
                "The time was up before these: {steps}. Raise timeout_seconds."
            ));
        }
        let mut faults = Vec::new();
        let mut elsewhere = Vec::new();
        for problem in self.problems {
            let (file, line) = source.locate(&problem);
            let is_cause = source.is_cause_of(&problem, &inventory.names);
            let fault = Fault {
                kind: problem.cause.kind(),
                file,
                line,
                raising_code: source.raising_code(&problem),
                message: problem.cause.message(),
                user: problem.user,
                steps: problem.steps,
            };
            let list: &mut Vec<Fault> = if is_cause {
                &mut faults
            } else {
                &mut elsewhere
            };
            if !list.iter().any(|known| known.is_like(&fault)) {
                list.push(fault);
            }
        }
        let mut named = HashSet::new();
        // One button is reached in several ways.
        self.not_tried.retain(|line| {
            let last_press = regex!(r#".*(press "[^"]*": [^(]*)"#).captures(line);
            named.insert(last_press.map_or(line.clone(), |found| found[1].to_owned()))
        });
        Report {
            faults,
            elsewhere,
            not_tried: self.not_tried,
            is_partial: self.is_partial,
            tried: self.tried,
            users: users.iter().map(|user| user.label.clone()).collect(),
            pictures: self.pictures,
        }
    }
}
