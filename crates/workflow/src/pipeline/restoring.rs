//! Whose work a restore would take back. It is meant for the agent's own: that of another spec is
//! left, and about anything else the person is asked.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use odoo_source::addons::{self, MANIFEST};
use sdd_base::text;

use super::spec::Position;
use super::spec::ownership::{Party, Stake};
use crate::checkpoint::Restore;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::project::edits::{Author, Edits};
use crate::project::{Project, git};

const FILES_NAMED: usize = 20;

/// How the restore was asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Another spec's files are left as they are.
    WholeProject,
    /// The call names folders, and so means their files, whoever changed them.
    NamedFolders,
}

/// What a restore would do beyond taking back the agent's own work.
#[derive(Default)]
pub struct Cautions {
    /// Sentences for the person. With any of them, the restore needs their approval.
    pub concerns: Vec<Phrase>,
    /// Sentences for the result, on the files that were left.
    pub notes: Vec<String>,
}

impl Cautions {
    /// What the agent is told when the person has not approved.
    pub fn after_refusal(&self) -> String {
        format!(
            "Nothing was restored. The person was told: {} If only some of the files are in \
             question, restore the others: call sdd_checkpoint operation=restore with dirs.",
            Phrase::sentences(&self.concerns)
        )
    }
}

enum Whose<'a> {
    Agent,
    OtherSpec(&'a str),
    /// The agent's module, on which this spec works too.
    SharedWith(&'a str),
    /// Its module had changed before the approval, and the spec is not about that module.
    Unrelated,
    /// It may be the person's.
    Unknown,
}

/// Takes the other specs' files out of `restore`, and says what is left to be careful about.
pub fn narrow(project: &Project, restore: &mut Restore, reach: Reach) -> Result<Cautions> {
    let workers = Workers::of(project, restore)?;
    let mut of_others: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut shared: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut unrelated = Vec::new();
    let mut unknown = Vec::new();
    for path in restore.paths().cloned() {
        match workers.whose(&path) {
            Whose::Agent => {}
            Whose::OtherSpec(id) if reach == Reach::WholeProject => {
                of_others.entry(id).or_default().push(path);
            }
            Whose::OtherSpec(id) | Whose::SharedWith(id) => {
                shared.entry(id).or_default().push(path);
            }
            Whose::Unrelated if reach == Reach::WholeProject => unrelated.push(path),
            Whose::Unrelated | Whose::Unknown => unknown.push(path),
        }
    }
    restore.leave(
        &of_others
            .values()
            .flatten()
            .chain(&unrelated)
            .cloned()
            .collect(),
    );

    let mut cautions = Cautions::default();
    for (id, paths) in of_others {
        let paths = text::list(paths, FILES_NAMED);
        let note = format!("Left as they are, as the work of spec {id}: {paths}.");
        cautions.notes.push(note);
    }
    if !unrelated.is_empty() {
        let paths = text::list(unrelated, FILES_NAMED);
        let note = format!(
            "Left as they are, since their module had changed before the approval: {paths}."
        );
        cautions.notes.push(note);
    }
    cautions.concerns.extend(change_of_branch(project, restore));
    cautions
        .concerns
        .extend(nested_repositories(project, restore));
    for (id, paths) in shared {
        let concern = say!(
            "restore.work_of_spec",
            id,
            files = Phrase::list(paths, FILES_NAMED)
        );
        cautions.concerns.push(concern);
    }
    if !unknown.is_empty() {
        cautions.concerns.push(workers.concern_about(&unknown));
    }
    Ok(cautions)
}

fn change_of_branch(project: &Project, restore: &Restore) -> Option<Phrase> {
    let then = restore.checkpoint().manifest.branch.as_ref()?;
    let now = git::branch(&project.root)?;
    let commit = restore.checkpoint().manifest.commit.as_ref();
    let is_same_commit = commit.is_some() && commit == git::commit(&project.root).as_ref();
    if *then == now || is_same_commit || restore.is_empty() {
        return None;
    }
    Some(say!(
        "restore.other_branch",
        then = Phrase::quote(then, 100),
        now = Phrase::quote(&now, 100)
    ))
}

fn nested_repositories(project: &Project, restore: &Restore) -> Option<Phrase> {
    let mut folders: BTreeSet<_> = restore.paths().flat_map(|path| folders_of(path)).collect();
    folders.retain(|dir| !dir.is_empty() && git::is_checkout(&project.root.join(dir)));
    if folders.is_empty() {
        return None;
    }
    Some(say!(
        "restore.nested_repository",
        folders = Phrase::list(folders, FILES_NAMED)
    ))
}

/// The folders that hold a file, from the project's root inwards.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    let below_root = path.match_indices('/').map(|(end, _)| &path[..end]);
    [""].into_iter().chain(below_root)
}

/// All who are known to have worked in the project.
struct Workers<'a> {
    project: &'a Project,
    checkpoint_id: String,
    taken_at: String,
    /// The checkpoint's spec.
    own: Option<Party>,
    conversation: Edits,
    others: Vec<Party>,
    /// The other specs in a writing phase, also those that an earlier release began.
    others_writing: Vec<String>,
    /// The folders of the modules that the restore would touch.
    modules: HashSet<String>,
}

impl<'a> Workers<'a> {
    fn of(project: &'a Project, restore: &Restore) -> Result<Self> {
        let checkpoint = restore.checkpoint();
        let spec_id = checkpoint.manifest.spec_id.as_deref();
        let own = match spec_id {
            Some(id) => Party::of(project, id)?,
            None => None,
        };
        Ok(Self {
            project,
            checkpoint_id: checkpoint.id.clone(),
            taken_at: checkpoint.manifest.created_at.clone(),
            own,
            conversation: Edits::of(project, Author::Conversation)?,
            others: Party::others(project, spec_id)?,
            others_writing: Position::other_writing_specs(project, spec_id),
            modules: touched_modules(project, restore),
        })
    }

    /// A spec's checkpoint may lack an edit from before its approval, and nobody knows whose that was.
    fn whose(&self, path: &str) -> Whose<'_> {
        let writer = self.last_writer(path);
        let Some(own) = &self.own else {
            return writer;
        };
        let early = folders_of(path).find(|dir| own.state.edited_early.contains_key(*dir));
        match (writer, early) {
            (Whose::Agent | Whose::Unknown, Some(dir)) if own.is_about(dir) => Whose::Unknown,
            (Whose::Agent | Whose::Unknown, Some(_)) => Whose::Unrelated,
            (writer, _) => writer,
        }
    }

    fn last_writer(&self, path: &str) -> Whose<'_> {
        if let Some(dir) = folders_of(path).find(|dir| self.modules.contains(*dir))
            && let Some(whose) = self.whose_module(dir)
        {
            return whose;
        }
        let is_by = |edits: &Edits| edits.explain(self.project, path, &self.taken_at);
        if is_by(&self.conversation) || self.own.as_ref().is_some_and(|own| is_by(&own.edits)) {
            return Whose::Agent;
        }
        match self.others.iter().find(|other| is_by(&other.edits)) {
            Some(other) => Whose::OtherSpec(&other.id),
            None => Whose::Unknown,
        }
    }

    /// `None` if the module is no spec's.
    fn whose_module(&self, dir: &str) -> Option<Whose<'_>> {
        let own_stake = self.own.as_ref().map_or(Stake::None, |own| own.stake(dir));
        let stake_of = |other: &Party| other.stake_since(dir, &self.checkpoint_id);
        let strongest = self.others.iter().max_by_key(|other| stake_of(other));
        let other = strongest.map(|other| (other.id.as_str(), stake_of(other)));
        match (own_stake, other) {
            (Stake::Worked, Some((id, Stake::Worked))) => Some(Whose::SharedWith(id)),
            (Stake::Worked, _) => Some(Whose::Agent),
            (_, Some((id, Stake::Worked))) => Some(Whose::OtherSpec(id)),
            (Stake::None, Some((id, Stake::Named))) if self.own.is_some() => {
                Some(Whose::OtherSpec(id))
            }
            // That a spec's text has the module's name does not show who has changed it.
            _ => None,
        }
    }

    fn concern_about(&self, unknown: &[String]) -> Phrase {
        let files = Phrase::list(unknown, FILES_NAMED);
        let mut sentences = vec![say!("restore.may_be_yours", count = unknown.len(), files)];
        if !self.others_writing.is_empty() {
            let specs = Phrase::list(&self.others_writing, 5);
            sentences.push(say!("restore.specs_beside", specs));
        }
        Phrase::sentences(sentences)
    }
}

/// A module that was deleted is known by its manifest, which the restore would bring back.
fn touched_modules(project: &Project, restore: &Restore) -> HashSet<String> {
    let paths: HashSet<_> = restore.paths().collect();
    let folders: HashSet<_> = paths.iter().flat_map(|path| folders_of(path)).collect();
    let is_module = |dir: &&str| {
        paths.contains(&addons::path_in(dir, MANIFEST))
            || addons::is_module(&project.root.join(dir))
    };
    folders
        .into_iter()
        .filter(is_module)
        .map(str::to_owned)
        .collect()
}
