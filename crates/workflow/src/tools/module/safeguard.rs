//! What comes before anything loads or removes modules on the target: the preview, the person's
//! word on a loss, and a checkpoint with the database.

use odoo_client::databases::Copier;
use odoo_client::{Client, Fault, Stage};
use odoo_source::upgrade::Weight;
use sdd_base::{refuse, text};

use super::as_loaded::AsLoaded;
use super::folders::Folders;
use super::own;
use crate::access;
use crate::checkpoint::{self, Request, Tree, database_copies};
use crate::context::Context;
use crate::databases::{BEFORE_DATA_LOSS, BEFORE_INSTALL, BEFORE_MIGRATION, Databases};
use crate::error::{Error, Result};
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::change;
use crate::pipeline::{Position, Spec};
use crate::project::pointers;
use crate::question::Question;
use crate::tools::page;
use crate::upgrades::Preview;

/// What the person is asked to allow.
pub struct Deed<'a> {
    /// A clause such as "upgrade books".
    pub words: Phrase,
    /// What else it puts at risk, so that one question covers it all.
    pub besides: Vec<Phrase>,
    /// The project's modules whose code the question is about.
    pub own: &'a [change::Module],
}

pub struct Safeguard<'a> {
    cx: &'a Context<'a>,
    client: &'a Client<'a>,
    pub preview: Preview,
}

impl<'a> Safeguard<'a> {
    /// For an install or upgrade of these modules.
    pub fn for_loading(
        cx: &'a Context<'a>,
        client: &'a Client<'a>,
        names: &[String],
    ) -> Result<Self> {
        let dirs = Folders::of(&cx.project)?.by_name();
        let preview = Preview::of_upgrade(cx, client, names, &dirs)?;
        Ok(Self {
            cx,
            client,
            preview,
        })
    }

    pub fn for_uninstall(
        cx: &'a Context<'a>,
        client: &'a Client<'a>,
        names: &[String],
    ) -> Result<Self> {
        let preview = Preview::of_uninstall(client, names)?;
        Ok(Self {
            cx,
            client,
            preview,
        })
    }

    pub fn require_no_failure(&self) -> Result<()> {
        if self.preview.has(Weight::Failure) {
            refuse!(
                "NOT SENT: the upgrade would fail on what the database holds. If that is wrong, \
                 use odoo_module operation=upgrade with skip_checks=true.\n{}",
                account(&self.preview, Weight::Loss)
            );
        }
        Ok(())
    }

    pub fn is_lossy(&self) -> bool {
        self.preview.has(Weight::Loss)
    }

    fn losses(&self) -> Vec<&str> {
        let losses = self.preview.weighing(Weight::Loss);
        losses.map(|loss| loss.text.as_str()).collect()
    }

    /// `why_no_copy` is `None` if the database can be copied first.
    fn question(&self, deed: &Deed, why_no_copy: Option<&Error>) -> Question {
        let target = self.client.target();
        let mut question = access::question::about(target, say!("module.ask", deed = &deed.words));
        let losses = self.losses();
        if losses.is_empty() {
            question.note(say!("module.loses_nothing"));
        } else {
            question.risk(say!("module.loses_data"));
        }
        if why_no_copy.is_some() {
            question.risk(say!("module.no_way_back"));
        }
        // The losses may be many, and the end of a long list is cut.
        for risk in &deed.besides {
            question.risk(risk);
        }
        for risk in losses.into_iter().chain(self.preview.resting_on_scripts()) {
            question.risk(risk);
        }
        match why_no_copy {
            Some(why) => question.note(say!("module.no_copy", why = why.to_string())),
            None => question.note(say!("module.copy_first")),
        }
        if why_no_copy.is_none() && target.stage() != Stage::Dev {
            question.note(say!("copy.interrupts"));
        }
        question
    }

    /// Asks the person, and then takes the checkpoint that the question has promised. Gives the
    /// lines for the result.
    pub fn approve_and_save(&self, deed: Deed) -> Result<Vec<String>> {
        let databases = Databases::open(self.cx, self.client);
        let question = self.question(&deed, databases.as_ref().err());
        if let Err(refusal) = self.cx.approve_on(self.client, &question) {
            refuse!(
                "{refusal} Nothing was sent.\n{}",
                account(&self.preview, Weight::Loss)
            );
        }
        own::require_unchanged(self.cx, deed.own)?;

        let mut lines = Vec::new();
        if let Ok(databases) = databases {
            lines.push(self.save(&databases, BEFORE_DATA_LOSS).map_err(|error| {
                let words =
                    format!("Nothing was sent, because the person was promised a copy. {error}");
                error.reworded(words)
            })?);
        }
        if let Some(spec) = Position::of(&self.cx.project).writing_spec() {
            let summary = format!(
                "Agreed to {}. {}",
                deed.words,
                text::clip(&self.losses().join(" "), 1500)
            );
            Spec::log_approval(&self.cx.project, spec, &summary)?;
        }
        Ok(lines)
    }

    /// Takes a checkpoint before an upgrade whose data rests on a script, and on dev before a
    /// spec's first install. The work goes on without one, and the line then says so.
    pub fn save_if_due(&self, to_load: &[String]) -> Result<Option<String>> {
        let installs = to_load
            .iter()
            .any(|name| !self.preview.modules.contains(name));
        let label = match self.client.target().stage() {
            Stage::Dev | Stage::Staging if !self.preview.resting_on_scripts().is_empty() => {
                BEFORE_MIGRATION
            }
            Stage::Dev if installs && self.is_specs_first_copy()? => BEFORE_INSTALL,
            _ => return Ok(None),
        };
        // A server that has no means for a copy would get the same line with every install.
        let Ok(copier) = Copier::find(self.client)? else {
            return Ok(None);
        };
        match Databases::with(self.cx, copier).and_then(|databases| self.save(&databases, label)) {
            Ok(line) => Ok(Some(line)),
            // The copy may still be under way.
            Err(Error::Odoo(failure)) if matches!(*failure.fault, Fault::Unknown(_)) => {
                Err(failure.into())
            }
            Err(error) => Ok(Some(format!(
                "No copy of the database was taken first. {error}"
            ))),
        }
    }

    fn is_specs_first_copy(&self) -> Result<bool> {
        let project = &self.cx.project;
        let position = Position::of(project);
        let Some(spec) = position.writing_spec() else {
            return Ok(false);
        };
        let copies = database_copies::all(project)?;
        let whole = copies.iter().filter(|copy| {
            copy.is_of(self.client.target()) && copy.state == database_copies::CopyState::Whole
        });
        let mut checkpoints =
            whole.filter_map(|copy| checkpoint::open(project, copy.checkpoint.as_deref()?).ok());
        Ok(!checkpoints.any(|checkpoint| checkpoint.manifest.spec_id.as_deref() == Some(spec)))
    }

    fn save(&self, databases: &Databases, label: &str) -> Result<String, Error> {
        let project = &self.cx.project;
        let spec_id = pointers::current(project).spec_id;
        let request = Request {
            label,
            dirs: &[String::new()],
            spec_id: spec_id.as_deref(),
            phase: None,
            base: false,
        };
        let as_loaded = AsLoaded::find(project, self.client)?;
        let adjust = |tree: &mut Tree| {
            as_loaded.apply(tree);
            Ok(())
        };
        let checkpoint =
            checkpoint::take_adjusted(project, &request, self.cx.cancel(), adjust, |_| Ok(()))?
                .checkpoint;
        let copied = match databases.copy_into(&checkpoint) {
            Ok(copied) => copied,
            Err(error) => {
                // Without its database the checkpoint has no purpose.
                checkpoint::drop_one(project, checkpoint)?;
                return Err(error);
            }
        };
        Ok(format!(
            "Checkpoint {} was taken first. {copied} sdd_checkpoint operation=restore with \
             restore_database=true goes back to it.",
            checkpoint.id
        ))
    }
}

/// For the model: the consequences up to that weight, and how to keep the data.
pub fn account(preview: &Preview, lightest: Weight) -> String {
    let advice = preview.advice().join("\n");
    let room = page::BUDGET
        .saturating_sub(advice.len())
        .max(page::BUDGET / 2);
    let mut lines = page::fitting(preview.lines(lightest), room);
    let hidden = preview.lines(lightest).count() - lines.len();
    if hidden > 0 {
        lines.push(format!(
            "- and {hidden} more, in the effects of operation=preview"
        ));
    }
    lines.extend(Some(advice).filter(|advice| !advice.is_empty()));
    lines.join("\n")
}
