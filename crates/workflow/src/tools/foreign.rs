//! Files that carry authority but that the plugin did not write. The person sees what they would
//! allow, all in one question. This serves a hand edit, a teammate's checkout and a project from
//! the TypeScript plugin alike.

use sdd_base::digest::Digest;
use sdd_base::{refuse, text};

use super::recovery::{self, Purpose};
use crate::access::grants::{self, Claimed};
use crate::context::Context;
use crate::error::Result;
use crate::host::Decision;
use crate::phrase::{Phrase, say};
use crate::pipeline::spec::adoption::{self, Adoption};
use crate::project::config::Autonomy;
use crate::project::setup_state::{self, SetupState};
use crate::project::waivers::{self, Waiver};
use crate::project::{Project, pointers};
use crate::question::Question;
use crate::settings::risks;
use crate::store::{Held, Lock};

/// Asks the person whether to accept the project's files that the plugin did not write, and those
/// of a spec: the `named` one, else the conversation's. If there are none, it asks nothing.
///
/// A refusal is no error here. The call goes on, and the files carry no authority.
pub fn ask_about_files(cx: &mut Context, named: Option<&str>) -> Result<()> {
    if let Some(id) = named {
        recovery::offer_spec(cx, id, Purpose::GoOn)?;
    }
    ask_about_present_files(cx, named)
}

/// [`ask_about_files`] for a call that starts a spec with this id, unless there is one.
pub fn ask_before_start(cx: &mut Context, id: &str) -> Result<()> {
    recovery::offer_spec(cx, id, Purpose::Start)?;
    ask_about_present_files(cx, Some(id))
}

fn ask_about_present_files(cx: &mut Context, named: Option<&str>) -> Result<()> {
    recovery::put_back_working_files(cx)?;
    let mut proposals = project_proposals(&cx.project);
    proposals.retain(|proposal| !proposal.was_declined(cx));

    // The config in question may say where the specs are.
    let mut if_accepted = cx.project.clone();
    if proposals
        .iter()
        .any(|proposal| matches!(proposal.subject, Subject::Config))
    {
        if_accepted.config = cx.project.config_file()?.proposed();
    }
    // A call that names the spec asks about it again.
    if let Some(proposal) = spec_proposal(cx, &if_accepted, named)
        && (named.is_some() || !proposal.was_declined(cx))
    {
        proposals.push(proposal);
    }
    if proposals.is_empty() {
        return Ok(());
    }

    let mut question = question(&cx.project, &proposals);
    for risk in risks::of_accepting(&cx.project, &if_accepted) {
        question.risk(risk);
    }
    let decision = cx.decide(question);
    let files = proposals.iter().flat_map(|proposal| &proposal.files);
    let files = text::list(files.map(|held| cx.project.show(&held.path)), 10);
    if decision == Decision::Approved {
        accept_all(&if_accepted, proposals)?;
        cx.project.reload_config();
        cx.notes.push(format!("The person accepted {files}."));
        return Ok(());
    }
    let why = cx.why_not(decision);
    cx.notes.push(format!(
        "The plugin did not write {files}, which carries no authority. {why}"
    ));
    if decision == Decision::Rejected {
        reject_all(cx, &proposals)?;
    }
    Ok(())
}

/// [`ask_about_files`] for a call that needs access to Odoo and no spec. The spec is looked at only
/// if there is a question to put anyway.
pub fn ask_about_access_files(cx: &mut Context) -> Result<()> {
    if project_proposals(&cx.project).is_empty() {
        return Ok(());
    }
    ask_about_files(cx, None)
}

/// What some files would allow if the person accepted them. An approval covers the files as they
/// are held here, and nothing that they become afterwards.
struct Proposal {
    files: Vec<Held>,
    /// It ends the sentence "Accepting the files would …".
    effect: Phrase,
    subject: Subject,
}

enum Subject {
    Config,
    Delegation,
    Grants(Claimed),
    Waiver(Waiver),
    Spec(Box<Adoption>),
}

impl Proposal {
    /// It stands for these files with this content, in this conversation.
    fn digest(&self, project: &Project) -> Digest {
        let files = self
            .files
            .iter()
            .map(|held| format!("{} {:?}", held.path.display(), held.found));
        Digest::of_parts(files.chain([project.conversation_key()]))
    }

    fn was_declined(&self, cx: &Context) -> bool {
        cx.has_declined(self.digest(&cx.project))
    }

    fn sentence(&self, project: &Project) -> Phrase {
        let names = self.files.iter().map(|held| {
            let file = project.show(&held.path);
            match held.found {
                Some(_) => file.into(),
                None => say!("foreign.deletion", file),
            }
        });
        say!(
            "foreign.effect",
            files = Phrase::list(names, 4),
            effect = &self.effect
        )
    }

    fn require_unchanged(&self, project: &Project, lock: &Lock) -> Result<()> {
        if let Subject::Spec(adoption) = &self.subject {
            adoption.require_unchanged(project, lock)?;
        }
        for shown in &self.files {
            if project.trust.read(&shown.path)?.found != shown.found {
                refuse!(
                    "{} changed while the person was deciding, so the approval is void. Call \
                     again.",
                    project.show(&shown.path)
                );
            }
        }
        Ok(())
    }

    fn accept(self, project: &Project, lock: &Lock) -> Result<()> {
        match self.subject {
            // These files count as they are.
            Subject::Config | Subject::Delegation => {
                for held in &self.files {
                    project.trust.accept(lock, held)?;
                }
                Ok(())
            }
            Subject::Grants(claimed) => claimed.accept(project, lock),
            Subject::Waiver(waiver) => waivers::set(project, lock, Some(waiver)),
            Subject::Spec(adoption) => adoption.accept(project, lock),
        }
    }
}

fn project_proposals(project: &Project) -> Vec<Proposal> {
    let proposals = [
        config_proposal(project),
        delegation_proposal(project),
        grants_proposal(project),
        waiver_proposal(project),
    ];
    proposals.into_iter().flatten().collect()
}

/// The file under `.sdd/`, if it is not as the plugin left it.
fn foreign_file(project: &Project, name: &str) -> Option<Held> {
    project.held(name).ok().filter(|held| !held.is_ours())
}

fn config_proposal(project: &Project) -> Option<Proposal> {
    let file = project.config_file().ok()?;
    if file.held.is_ours() || file.syntax_error().is_some() {
        return None;
    }
    let changes = project.config.changes_to(&file.proposed());
    if changes.is_empty() {
        return None;
    }
    Some(Proposal {
        files: vec![file.held],
        effect: say!(
            "foreign.config",
            changes = Phrase::list(changes, usize::MAX)
        ),
        subject: Subject::Config,
    })
}

fn delegation_proposal(project: &Project) -> Option<Proposal> {
    let held = foreign_file(project, setup_state::FILE)?;
    let state: SetupState = held.unchecked()?;
    if state.autonomy != Some(Autonomy::Autonomous) {
        return None;
    }
    Some(Proposal {
        files: vec![held],
        effect: say!("foreign.autonomous"),
        subject: Subject::Delegation,
    })
}

fn grants_proposal(project: &Project) -> Option<Proposal> {
    let held = foreign_file(project, grants::FILE)?;
    let claimed = Claimed::read(project, &held);
    let targets = claimed.descriptions();
    if targets.is_empty() {
        return None;
    }
    Some(Proposal {
        files: vec![held],
        effect: say!(
            "foreign.grants",
            targets = Phrase::list(targets, usize::MAX)
        ),
        subject: Subject::Grants(claimed),
    })
}

fn waiver_proposal(project: &Project) -> Option<Proposal> {
    let held = foreign_file(project, waivers::FILE)?;
    let waiver = waivers::claimed(&held)
        .into_iter()
        .find(|waiver| waivers::is_own(project, waiver))?;
    let reason = Phrase::quote(&waiver.reason, 200);
    let effect = say!("foreign.waiver", reason, coverage = waiver.coverage());
    Some(Proposal {
        files: vec![held],
        effect,
        subject: Subject::Waiver(waiver),
    })
}

/// Looking at a spec may recover its damaged files, which the call's notes then say.
fn spec_proposal(cx: &mut Context, project: &Project, named: Option<&str>) -> Option<Proposal> {
    let id = match named {
        Some(id) => id.to_owned(),
        None => pointers::current(project).spec_id?,
    };
    // A spec that cannot be opened is for the operation itself to report.
    let inspection = adoption::inspect(project, &id).ok()?;
    cx.notes.extend(inspection.recovered);
    let adoption = inspection.adoption?;
    Some(Proposal {
        files: adoption.files(),
        effect: adoption.effect().into(),
        subject: Subject::Spec(Box::new(adoption)),
    })
}

/// What the files would allow is in notes, because those are never cut.
fn question(project: &Project, proposals: &[Proposal]) -> Question {
    let mut question = Question::new(say!("foreign.ask"));
    question.risk(say!("foreign.risk"));
    for proposal in proposals {
        question.note(proposal.sentence(project));
    }
    question
}

/// If any file has changed since the question, none is accepted.
fn accept_all(project: &Project, proposals: Vec<Proposal>) -> Result<()> {
    let lock = project.lock()?;
    for proposal in &proposals {
        proposal.require_unchanged(project, &lock)?;
    }
    for proposal in proposals {
        proposal.accept(project, &lock)?;
    }
    Ok(())
}

fn reject_all(cx: &mut Context, proposals: &[Proposal]) -> Result<()> {
    for proposal in proposals {
        cx.note_declined(proposal.digest(&cx.project));
        // A run that the plugin knows goes on from where the plugin left it.
        let is_known_spec =
            matches!(&proposal.subject, Subject::Spec(adoption) if adoption.is_known());
        let is_deletion = proposal.files.iter().all(|held| held.found.is_none());
        if is_known_spec || is_deletion {
            put_back_own_state(cx, &proposal.files)?;
        }
    }
    cx.project.reload_config();
    Ok(())
}

fn put_back_own_state(cx: &mut Context, rejected: &[Held]) -> Result<()> {
    let project = &cx.project;
    let lock = project.lock()?;
    for shown in rejected {
        let held = project.trust.read(&shown.path)?;
        if held.is_ours() {
            continue;
        }
        if let Some(aside) = project.trust.put_back(&lock, &held, "rejected")? {
            cx.notes.push(format!(
                "The plugin's own state is back in force; the rejected file is kept as {}.",
                project.show(&aside)
            ));
        }
    }
    Ok(())
}
