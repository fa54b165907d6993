//! Files that carry authority but that the plugin did not write. The person sees what they would allow, all in one
//! question. This serves a hand edit, a teammate's checkout and a project from the TypeScript plugin alike.

use sdd_base::digest::Digest;
use sdd_base::{refuse, text};

use crate::access::grants::{
    Claimed, {self},
};
use crate::context::Context;
use crate::error::Result;
use crate::host::Decision;
use crate::pipeline::adoption::{
    Adoption, {self},
};
use crate::project::config::{
    Autonomy, {self},
};
use crate::project::setup_state::{
    SetupState, {self},
};
use crate::project::waivers::{
    Waiver, {self},
};
use crate::project::{Project, pointers};
use crate::store::{Held, Lock};

enum Subject {
    /// The file counts as it is.
    File,
    Grants(Claimed),
    Waiver(Waiver),
    Spec(Box<Adoption>),
}

struct Claim {
    files: Vec<Held>,
    effect: String,
    subject: Subject,
}

impl Claim {
    fn digest(&self, project: &Project) -> Digest {
        let files = self
            .files
            .iter()
            .map(|held| format!("{} {:?}", held.path.display(), held.found));
        Digest::of_parts(files.chain([project.conversation_key()]))
    }

    fn sentence(&self, project: &Project) -> String {
        let name = |held: &Held| {
            format!(
                "{}{}",
                if held.found.is_none() {
                    "the deletion of "
                } else {
                    ""
                },
                project.show(&held.path)
            )
        };
        format!(
            "Accepting {} would {}.",
            text::list(self.files.iter().map(name), 4),
            self.effect
        )
    }

    fn accept(self, project: &Project, lock: &Lock) -> Result<()> {
        match self.subject {
            Subject::File => self
                .files
                .iter()
                .try_for_each(|held| project.trust.accept(lock, held)),
            Subject::Grants(claimed) => claimed.accept(project, lock),
            Subject::Waiver(waiver) => waivers::set(project, lock, Some(waiver)),
            Subject::Spec(adoption) => adoption.accept(project, lock),
        }
    }
}

fn project_claims(project: &Project) -> Vec<Claim> {
    let foreign = |name: &str| project.held(name).ok().filter(|held| !held.is_ours());
    let claim = |held: Held, effect: String, subject| Claim {
        files: vec![held],
        effect,
        subject,
    };
    let config = config::File::read(project)
        .ok()
        .filter(|file| !file.held.is_ours() && file.syntax_error().is_none())
        .and_then(|file| {
            let changes = project.config.changes_to(&file.proposed());
            (!changes.is_empty()).then(|| {
                claim(
                    file.held,
                    format!("change {}", changes.join(", ")),
                    Subject::File,
                )
            })
        });
    let delegation = foreign(setup_state::FILE)
        .filter(|held| {
            held.unchecked::<SetupState>()
                .is_some_and(|state| state.autonomy == Some(Autonomy::Autonomous))
        })
        .map(|held| claim(held, "switch to autonomous mode".to_owned(), Subject::File));
    let grants = foreign(grants::FILE).and_then(|held| {
        let claimed = Claimed::read(project, &held);
        let targets: Vec<_> = claimed
            .0
            .iter()
            .map(|(target, grant)| format!("{target} until {}", grant.expires_at))
            .collect();
        (!targets.is_empty()).then(|| {
            claim(
                held,
                format!("let the agent connect to {}", targets.join(" and to ")),
                Subject::Grants(claimed),
            )
        })
    });
    let waiver = foreign(waivers::FILE).and_then(|held| {
        let waiver = waivers::claimed(&held)
            .into_iter()
            .find(|waiver| waivers::is_own(project, waiver))?;
        let effect = format!(
            "let this conversation change source and Odoo without a spec, for {}",
            text::quote(&waiver.reason, 200)
        );
        Some(claim(held, effect, Subject::Waiver(waiver)))
    });
    [config, delegation, grants, waiver]
        .into_iter()
        .flatten()
        .collect()
}

/// [`settle`] for a call that needs no spec. The spec is looked at only if there is a question to put anyway.
pub fn settle_access(cx: &mut Context) -> Result<()> {
    if project_claims(&cx.project).is_empty() {
        Ok(())
    } else {
        settle(cx, None)
    }
}

/// Settles the project's files and those of a spec: the `named` one, else the conversation's.
///
/// A refusal is no error here. The call goes on, and the files carry no authority.
pub fn settle(cx: &mut Context, named: Option<&str>) -> Result<()> {
    let mut claims = project_claims(&cx.project);
    claims.retain(|claim| !cx.has_declined(claim.digest(&cx.project)));

    // The config in question may say where the specs are.
    let mut proposed = cx.project.clone();
    if claims
        .iter()
        .any(|claim| claim.files[0].path.ends_with(config::FILE))
    {
        proposed.config = config::File::read(&cx.project)?.proposed();
    }
    let spec_id = named
        .map(str::to_owned)
        .or_else(|| pointers::current(&proposed).spec_id);
    // A spec that cannot be opened is for the operation itself to report.
    if let Some((recovered, adoption)) =
        spec_id.and_then(|id| adoption::inspect(&proposed, &id).ok())
    {
        cx.notes.extend(recovered);
        let claim = adoption.map(|adoption| Claim {
            files: adoption.files(),
            effect: adoption.effect(),
            subject: Subject::Spec(Box::new(adoption)),
        });
        claims.extend(
            claim.filter(|claim| named.is_some() || !cx.has_declined(claim.digest(&cx.project))),
        );
    }
    if claims.is_empty() {
        return Ok(());
    }

    let sentences = claims
        .iter()
        .map(|claim| claim.sentence(&cx.project))
        .collect::<Vec<_>>()
        .join(" ");
    let decision = cx.decide(&format!(
        "Some files in this project were not written by the Odoo plugin on this computer. You, a teammate, the earlier plugin \
         or the agent may have written them. {sentences} Approve only if you expect this."
    ));
    let files = text::list(
        claims
            .iter()
            .flat_map(|claim| &claim.files)
            .map(|held| cx.project.show(&held.path)),
        10,
    );
    match decision {
        Decision::Approved => {
            accept(&proposed, claims)?;
            cx.project.reload_config();
            cx.notes.push(format!("The person accepted {files}."));
        }
        other => {
            cx.notes.push(format!(
                "The plugin did not write {files}, which carries no authority. {}",
                cx.why_not(other)
            ));
            if other == Decision::Rejected {
                reject(cx, claims)?;
            }
        }
    }
    Ok(())
}

fn accept(project: &Project, claims: Vec<Claim>) -> Result<()> {
    let lock = project.lock()?;
    for claim in &claims {
        if let Subject::Spec(adoption) = &claim.subject {
            adoption.require_unchanged(project, &lock)?;
        }
        for held in &claim.files {
            if project.trust.read(&held.path)?.found != held.found {
                refuse!(
                    "{} changed while the person was deciding, so the approval is void. Call again.",
                    project.show(&held.path)
                );
            }
        }
    }
    claims
        .into_iter()
        .try_for_each(|claim| claim.accept(project, &lock))
}

fn reject(cx: &mut Context, claims: Vec<Claim>) -> Result<()> {
    for claim in claims {
        cx.note_declined(claim.digest(&cx.project));
        // A run that the plugin knows goes on from where the plugin left it.
        if matches!(&claim.subject, Subject::Spec(adoption) if adoption.is_known()) {
            let lock = cx.project.lock()?;
            for shown in &claim.files {
                let held = cx.project.trust.read(&shown.path)?;
                if let Some(aside) = (!held.is_ours())
                    .then(|| cx.project.trust.put_back(&lock, &held, "rejected"))
                    .transpose()?
                    .flatten()
                {
                    cx.notes.push(format!(
                        "The plugin's own state is back in force; the rejected file is kept as {}.",
                        cx.project.show(&aside)
                    ));
                }
            }
        }
    }
    Ok(())
}
