//! Runs the steps that undo one call. They depend on each other in ways that only Odoo knows, so
//! they are tried in rounds for as long as any gets on.

use std::collections::BTreeSet;

use super::replay::{NewerCalls, Round, Step};
use super::steps::{Steps, TOGETHER};
use super::task::{Subject, Task, Work};
use crate::error::Result;

/// Runs all steps of the call, and returns why each that is still open could not be done.
pub fn run(steps: &mut Steps) -> Result<Vec<String>> {
    let newer_calls = steps.newer_calls;
    let mut open = Task::all(steps.effects);
    // This comes before any record is made, since making one can make others.
    for task in open.iter().filter(|task| task.is_recreate()) {
        steps.log.record_floor(steps.images, task.subject().model)?;
    }
    let mut rounds = Rounds {
        steps,
        round: Round::Early,
        removed_in_bulk: None,
    };
    while !open.is_empty() {
        let postponed = rounds.try_each(&open)?;
        let is_stuck = postponed.len() == open.len();
        if is_stuck {
            if rounds.round == Round::Last || !may_give_up(&open, newer_calls) {
                return Ok(postponed.into_iter().map(|step| step.why).collect());
            }
            rounds.round = Round::Last;
        }
        open = postponed.into_iter().map(|step| step.task).collect();
    }
    Ok(Vec::new())
}

/// While a record that others need could not be made again, nothing is given up for good.
fn may_give_up(open: &[Task], newer_calls: NewerCalls) -> bool {
    let lacks_a_record = open.iter().any(|task| task.is_recreate());
    newer_calls == NewerCalls::Undone && !lacks_a_record
}

struct Rounds<'r, 'a> {
    steps: &'r mut Steps<'a>,
    round: Round,
    /// `None` until the first removal is due.
    removed_in_bulk: Option<BTreeSet<Subject<'a>>>,
}

struct Postponed<'a> {
    task: Task<'a>,
    why: String,
}

impl<'a> Rounds<'_, 'a> {
    /// One round. It journals the end of each step that gets done.
    fn try_each(&mut self, tasks: &[Task<'a>]) -> Result<Vec<Postponed<'a>>> {
        let mut open = tasks.to_vec();
        open.retain(|task| !self.steps.log.is_finished(*task));
        let alike = open.chunk_by(|one, other| one.goes_with(*other));
        let mut postponed = Vec::new();
        for together in alike.flat_map(|tasks| tasks.chunks(TOGETHER)) {
            if self.goes_in_bulk(together[0])? {
                continue;
            }
            let mut finished = Vec::new();
            for (&task, step) in together
                .iter()
                .zip(self.steps.try_together(together, self.round)?)
            {
                match step {
                    Step::Done(losses) => finished.push((task, losses)),
                    Step::Later(why) => postponed.push(Postponed { task, why }),
                }
            }
            self.steps.log.record_finish(finished)?;
        }
        Ok(postponed)
    }

    /// Whether the task is to remove a record that went with many others. The first removal that
    /// is due sets that off.
    fn goes_in_bulk(&mut self, task: Task<'a>) -> Result<bool> {
        if !matches!(task.work, Work::Remove(_)) {
            return Ok(false);
        }
        if self.removed_in_bulk.is_none() {
            self.removed_in_bulk = Some(self.steps.remove_in_bulk(self.round)?);
        }
        let removed = self.removed_in_bulk.as_ref();
        Ok(removed.is_some_and(|removed| removed.contains(&task.subject())))
    }
}
