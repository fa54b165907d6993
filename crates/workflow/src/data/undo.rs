//! Undoing the journal, newest call first. Progress is journaled step by step, so a second run finishes the first.

use std::collections::BTreeSet;

use odoo_client::{Client, Fault, Object};
use sdd_base::{clock, refuse, text};

use super::image::Images;
use super::new_ids::NewIds;
use super::references::References;
use super::replay::{Losses, Replay, Step};
use super::{effects, report};
use crate::checkpoint::journal::{Born, Effect, Entry, Journal, Origin, Progress, Record};
use crate::checkpoint::{
    Checkpoint, {self},
};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::project::Project;

/// The calls since a checkpoint that are not undone, oldest first. Later checkpoints of the same work hold some of them.
pub fn entries_since(project: &Project, since: &Checkpoint) -> Result<Vec<Entry>> {
    let own = &since.manifest;
    let mut entries = Vec::new();
    for other in checkpoint::list(project)? {
        let is_same_work = other.manifest.spec_id == own.spec_id
            && (own.spec_id.is_some() || other.manifest.session_id == own.session_id);
        if is_same_work {
            entries.extend(
                Journal::of(&other)
                    .open_entries()?
                    .into_iter()
                    .filter(|entry| other.id == since.id || entry.intent.ts >= own.created_at),
            );
        }
    }
    entries.sort_by(|a, b| a.intent.ts.cmp(&b.intent.ts));
    Ok(entries)
}

/// The calls of any checkpoint that are wanted and not undone, oldest first.
pub fn entries_where(project: &Project, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for checkpoint in checkpoint::list(project)? {
        entries.extend(
            Journal::of(&checkpoint)
                .open_entries()?
                .into_iter()
                .filter(&is_wanted),
        );
    }
    entries.sort_by(|a, b| a.intent.ts.cmp(&b.intent.ts));
    Ok(entries)
}

/// How many new records are checked and removed in one go.
const REMOVED_TOGETHER: usize = 250;

/// An undo that has been checked and has changed nothing yet.
pub struct Undo<'a> {
    pub client: Client<'a>,
    /// `None` where the entries were picked one by one.
    since: Option<Checkpoint>,
    entries: Vec<Entry>,
    /// How many calls went to other targets.
    elsewhere: usize,
}

#[derive(Default)]
pub struct Undone {
    pub calls: usize,
    pub recreated: Vec<String>,
    /// Settled: a second run would not do better.
    pub not_restored: Vec<String>,
    /// Still in the journal, for a second run.
    pub failed: Vec<String>,
    pub elsewhere: usize,
    /// The batches that the undone calls belonged to.
    pub origins: BTreeSet<Origin>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Recreate,
    Complete,
    Restore,
    Remove,
}

/// One step for one effect.
#[derive(Clone, Copy)]
struct Task<'a> {
    kind: Kind,
    index: usize,
    effect: &'a Effect,
}

impl<'a> Task<'a> {
    /// New records go last: until then an older record may hang on one, and would go with it.
    fn all(effects: &'a [Effect]) -> Vec<Self> {
        let is_needed = |task: &Self| match task.effect {
            Effect::Deleted { .. } => matches!(task.kind, Kind::Recreate | Kind::Complete),
            Effect::Updated { .. } => task.kind == Kind::Restore,
            Effect::Created { records } => task.kind == Kind::Remove && !records.is_empty(),
        };
        let tasks = |kind| {
            effects.iter().enumerate().map(move |(index, effect)| Self {
                kind,
                index,
                effect,
            })
        };
        [Kind::Recreate, Kind::Complete, Kind::Restore, Kind::Remove]
            .into_iter()
            .flat_map(tasks)
            .filter(is_needed)
            .collect()
    }

    /// Its name in the journal.
    fn name(self) -> String {
        format!("{} {}", text::word(self.kind), self.index)
    }

    fn floor_name(self) -> String {
        format!("floor {}", self.subject().0)
    }

    /// The model's highest id before the undo made any record.
    fn floor(self, entry: &Entry) -> i64 {
        if let Some(Progress::Started(floor)) = entry.steps.get(&self.floor_name()) {
            *floor
        } else {
            i64::from(i32::MAX)
        }
    }

    fn subject(self) -> (&'a str, i64) {
        match self.effect {
            Effect::Deleted { model, id, .. } | Effect::Updated { model, id, .. } => (model, *id),
            Effect::Created { records } => (&records[0].model, records[0].id),
        }
    }
}

impl<'a> Undo<'a> {
    /// `None` if there is nothing to undo.
    pub fn plan(cx: &Context<'a>, since: &Checkpoint) -> Result<Option<Self>> {
        let all = entries_since(&cx.project, since)?;
        if all.is_empty() {
            return Ok(None);
        }
        let client = cx.client()?;
        let (entries, others): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|entry| entry.is_for(client.target()));
        if entries.is_empty() {
            refuse!(
                "Undo refused: the journal is of another target (database {}), not of {}. Nothing was restored. Choose the instance that \
                 the changes were made on.",
                others[0].intent.db.as_deref().unwrap_or("not recorded"),
                client.target()
            );
        }
        client.login()?;
        Ok(Some(Self {
            client,
            since: Some(since.clone()),
            entries,
            elsewhere: others.len(),
        }))
    }

    /// For entries that the person has approved as a batch.
    pub fn of(client: Client<'a>, entries: Vec<Entry>) -> Self {
        Self {
            client,
            since: None,
            entries,
            elsewhere: 0,
        }
    }

    /// The plan, for the person.
    pub fn question(&self, cx: &Context) -> Result<String> {
        let unguarded = if self.entries.iter().any(|entry| entry.is_old) {
            " Entries of the earlier plugin overwrite later edits too."
        } else {
            ""
        };
        let opening = format!(
            "Undo {} on {}, newest first? Created records are removed, old values written back, and deleted records made again under new \
             ids. What someone has changed since is left.{unguarded}",
            text::count(self.entries.len(), "call"),
            self.client.target()
        );
        let lines = self
            .entries
            .iter()
            .rev()
            .map(|entry| format!("{}.", report::entry_line(entry, usize::MAX)));
        report::fit_in_question(cx, [opening].into_iter().chain(lines).collect())
    }

    pub fn run(self, project: &Project) -> Result<Undone> {
        let _lock = project.lock_named("undo")?;
        let mut entries = match &self.since {
            Some(since) => entries_since(project, since)?,
            None => entries_where(project, |entry| {
                self.entries
                    .iter()
                    .any(|own| own.intent.id == entry.intent.id)
            })?,
        };
        entries.retain(|entry| entry.is_for(self.client.target()));
        if !entries
            .iter()
            .map(|entry| &entry.intent.id)
            .eq(self.entries.iter().map(|entry| &entry.intent.id))
        {
            refuse!(
                "The journal changed while the person was deciding, so the approval is void. Nothing was restored; call again."
            );
        }
        let new_ids = NewIds::load(project, self.client.target())?;
        let mut run = Run {
            project,
            client: &self.client,
            new_ids,
            references: References::default(),
            undone: Undone {
                elsewhere: self.elsewhere,
                ..Undone::default()
            },
        };
        // The entries that the person saw, whatever the file says of them by now, with the progress that it has.
        for (mut entry, current) in self.entries.into_iter().zip(entries).rev() {
            entry.steps = current.steps;
            if let Err(error) = run.entry(&mut entry) {
                run.undone.failed.push(format!(
                    "interrupted at {}.{} of {}: {error}",
                    entry.intent.model, entry.intent.method, entry.intent.ts
                ));
                break;
            }
        }
        run.undone.not_restored.dedup();
        run.undone.failed.dedup();
        Ok(run.undone)
    }
}

struct Run<'a> {
    project: &'a Project,
    client: &'a Client<'a>,
    new_ids: NewIds,
    references: References,
    undone: Undone,
}

impl Run<'_> {
    fn entry(&mut self, entry: &mut Entry) -> Result<()> {
        let images = if entry.is_old {
            Images::in_one_language
        } else {
            Images::new
        }(self.client, &entry.intent.context);
        if entry.outcome.effects.is_none() {
            self.follow_new_ids(&images, entry)?;
            entry.outcome = effects::observe(&images, &entry.intent, &entry.outcome, true)?;
            entry.journal.append(
                self.project,
                &Record::Outcome(entry.intent.id.clone(), entry.outcome.clone()),
            )?;
        }
        let effects = entry.outcome.effects.take().unwrap_or_default();
        let mut open = Task::all(&effects);
        // Before any record is made, since making one can make others.
        for task in open.iter().filter(|task| task.kind == Kind::Recreate) {
            let (model, name) = (task.subject().0, task.floor_name());
            if !entry.steps.contains_key(&name) {
                self.note(entry, name, Progress::Started(images.highest_id(model)?))?;
            }
        }

        // Steps depend on each other in ways that only Odoo knows, so they are tried in rounds while any gets on.
        let (mut is_last_try, mut reasons, mut gone) = (false, Vec::new(), None);
        while !open.is_empty() {
            let (before, mut waiting) = (open.len(), Vec::new());
            reasons.clear();
            for task in open {
                if matches!(entry.steps.get(&task.name()), Some(Progress::Settled(_))) {
                    continue;
                }
                if task.kind == Kind::Remove {
                    if gone.is_none() {
                        gone = Some(self.remove_together(&images, entry, &effects)?);
                    }
                    if gone
                        .as_ref()
                        .is_some_and(|gone| gone.contains(&task.subject()))
                    {
                        continue;
                    }
                }
                match self.step(&images, entry, task, is_last_try)? {
                    Step::Done(losses) => {
                        self.note(entry, task.name(), Progress::Settled(losses))?
                    }
                    Step::Later(why) => {
                        waiting.push(task);
                        reasons.push(why);
                    }
                }
            }
            open = waiting;
            if open.len() == before {
                // While a record that others need could not be made again, nothing is given up for good.
                if is_last_try
                    || !self.undone.failed.is_empty()
                    || open.iter().any(|task| task.kind == Kind::Recreate)
                {
                    break;
                }
                is_last_try = true;
            }
        }

        let settled = entry.steps.values().flat_map(|progress| {
            if let Progress::Settled(losses) = progress {
                losses.as_slice()
            } else {
                &[]
            }
        });
        self.undone.not_restored.extend(
            entry
                .intent
                .losses
                .iter()
                .chain(&entry.outcome.losses)
                .chain(settled)
                .cloned(),
        );
        if !open.is_empty() {
            self.undone.failed.append(&mut reasons);
            return Ok(());
        }
        entry.journal.append(
            self.project,
            &Record::Undone(entry.intent.id.clone(), clock::now()),
        )?;
        self.undone.origins.extend(entry.intent.origin.clone());
        self.undone.calls += usize::from(!effects.is_empty() || entry.intent.losses.is_empty());
        Ok(())
    }

    /// The new records without lines, which an import has by the thousand. It needs no journal: a second run finds them gone.
    fn remove_together<'e>(
        &self,
        images: &Images,
        entry: &Entry,
        effects: &'e [Effect],
    ) -> Result<BTreeSet<(&'e str, i64)>> {
        let (references, new_ids) = (&self.references, &self.new_ids);
        let replay = Replay {
            images,
            references,
            new_ids,
            ts: &entry.intent.ts,
            is_last_try: false,
        };
        let single = |effect: &'e Effect| match effect {
            Effect::Created { records } if records.len() == 1 => records.first(),
            _ => None,
        };
        let (singles, mut gone): (Vec<_>, _) =
            (effects.iter().filter_map(single).collect(), BTreeSet::new());
        for group in singles
            .chunk_by(|a, b| a.model == b.model)
            .flat_map(|group| group.chunks(REMOVED_TOGETHER))
        {
            let ids =
                replay.remove_together(&group.iter().copied().cloned().collect::<Vec<_>>())?;
            gone.extend(ids.into_iter().map(|id| (group[0].model.as_str(), id)));
        }
        Ok(gone)
    }

    /// Before an entry of unknown outcome is compared with Odoo, where newer entries have been undone by now.
    fn follow_new_ids(
        &self,
        images: &Images,
        Entry {
            intent, outcome, ..
        }: &mut Entry,
    ) -> Result<()> {
        let ts = &intent.ts;
        for watched in &mut intent.watched {
            let fields = images.fields(&watched.model)?;
            watched.id = self.new_ids.follow(&watched.model, watched.id, ts);
            watched.before = self.new_ids.follow_links(&fields, &watched.before, ts);
            let links: Vec<_> = watched
                .sent
                .iter()
                .filter(|(_, value)| !value.is_null())
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect();
            watched.sent.extend(self.new_ids.follow_links(
                &fields,
                &links.into_iter().collect(),
                ts,
            ));
        }
        for birth in &mut intent.births {
            birth.owners.iter_mut().for_each(|owner| {
                *owner = birth
                    .under
                    .as_ref()
                    .map_or(*owner, |(model, _)| self.new_ids.follow(model, *owner, ts))
            });
        }
        outcome
            .created_ids
            .iter_mut()
            .for_each(|id| *id = self.new_ids.follow(&intent.model, *id, ts));
        Ok(())
    }

    fn note(&self, entry: &mut Entry, name: String, progress: Progress) -> Result<()> {
        entry.journal.append(
            self.project,
            &Record::Step(entry.intent.id.clone(), name.clone(), progress.clone()),
        )?;
        entry.steps.insert(name, progress);
        Ok(())
    }

    /// Odoo's refusal puts a step off. Any other fault interrupts the undo.
    fn step(
        &mut self,
        images: &Images,
        entry: &mut Entry,
        task: Task,
        is_last_try: bool,
    ) -> Result<Step<Losses>> {
        let ts = entry.intent.ts.clone();
        let replay = Replay {
            images,
            references: &self.references,
            new_ids: &self.new_ids,
            ts: &ts,
            is_last_try,
        };
        let (model, id) = task.subject();
        let attempt = match task.effect {
            Effect::Deleted { before, .. } if task.kind == Kind::Recreate => {
                match self.recreate(&replay, entry, task, before) {
                    Ok(Step::Done(Some(new))) => {
                        self.new_ids.note(model, id, new)?;
                        self.undone
                            .recreated
                            .push(format!("{model} {id} is now {new}"));
                        Ok(Step::Done(Losses::new()))
                    }
                    other => other.map(|step| step.map(|_| Losses::new())),
                }
            }
            Effect::Deleted {
                before, belongings, ..
            } => with_old_values(&replay, entry.is_old, task, before, |before| {
                Ok(replay.complete(model, id, before, belongings, task.floor(entry))?)
            }),
            Effect::Updated { before, after, .. } => {
                let was_started = self.start(entry, task)?;
                with_old_values(&replay, entry.is_old, task, before, |before| {
                    Ok(replay.restore(model, id, before, after.as_ref(), was_started)?)
                })
            }
            Effect::Created { records } => self.remove(&replay, entry, task, records),
        };
        match attempt {
            Ok(step) => Ok(step),
            Err(Stop::Odoo(raised @ Fault::Raised(_))) => {
                let verb = match task.kind {
                    Kind::Recreate => "make again",
                    Kind::Complete | Kind::Restore => "restore",
                    Kind::Remove => "remove",
                };
                Ok(Step::Later(format!(
                    "Odoo refused to {verb} {model} {id}: {}",
                    text::clip(&text::one_line(&raised.to_string()), 300)
                )))
            }
            Err(Stop::Odoo(fault)) => Err(fault.into()),
            Err(Stop::Disk(error)) => Err(error),
        }
    }

    /// Journals that the step is about to change Odoo, and says whether an earlier try got as far.
    fn start(&self, entry: &mut Entry, task: Task) -> Result<bool> {
        let was_started = entry.steps.contains_key(&task.name());
        if !was_started {
            self.note(entry, task.name(), Progress::Started(0))?;
        }
        Ok(was_started)
    }

    /// The new id, or `None` if the record was made again already.
    fn recreate(
        &self,
        replay: &Replay,
        entry: &mut Entry,
        task: Task,
        before: &Object,
    ) -> Result<Step<Option<i64>>, Stop> {
        let (model, id) = task.subject();
        if replay.id(model, id) != id {
            return Ok(Step::Done(None));
        }
        let was_started = self.start(entry, task)?;
        let before = if entry.is_old {
            &replay.modernize(model, before, true)?.0
        } else {
            before
        };
        Ok(replay
            .recreate(model, before, task.floor(entry), was_started)?
            .map(Some))
    }

    fn remove(
        &self,
        replay: &Replay,
        entry: &mut Entry,
        task: Task,
        family: &[Born],
    ) -> Result<Step<Losses>, Stop> {
        let (model, id) = task.subject();
        // Once the record itself is gone, its lines look changed.
        let is_under_way = entry.steps.contains_key(&task.name())
            && replay
                .images
                .existing(model, &[replay.id(model, id)])?
                .is_empty();
        if let Some(why) = if is_under_way {
            None
        } else {
            replay.reason_to_keep(family)?
        } {
            return Ok(replay.give_up(format!(
                "{model} {} was not removed, because {why}",
                replay.id(model, id)
            )));
        }
        self.start(entry, task)?;
        Ok(replay.remove(family)?)
    }
}

/// Runs `step` on a pre-image in the journal's form, which an entry of the TypeScript plugin must first be brought to.
fn with_old_values(
    replay: &Replay,
    is_old: bool,
    task: Task,
    before: &Object,
    step: impl FnOnce(&Object) -> Result<Step<Losses>, Stop>,
) -> Result<Step<Losses>, Stop> {
    if !is_old {
        return step(before);
    }
    let (before, dropped) =
        replay.modernize(task.subject().0, before, task.kind == Kind::Complete)?;
    Ok(step(&before)?.map(|losses| [dropped, losses].concat()))
}

#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error("{0}")]
    Odoo(Fault),
    #[error(transparent)]
    Disk(#[from] Error),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Odoo(fault)
    }
}
