//! What comes before anything loads or removes modules on the target: the preview, the person's
//! word on a loss, and a checkpoint with the database.

use odoo_client::databases::Copier;
use odoo_client::{Client, Fault, Stage};
use odoo_source::upgrade::Weight;
use sdd_base::{refuse, text};

use super::as_loaded::AsLoaded;
use super::folders::Folders;
use super::own;
use crate::checkpoint::{self, Request, Tree, database_copies};
use crate::context::Context;
use crate::data::report::fit_in_question;
use crate::databases::{
    BEFORE_DATA_LOSS, BEFORE_INSTALL, BEFORE_MIGRATION, Databases, INTERRUPTION,
};
use crate::error::{Error, Result};
use crate::pipeline::evidence::change;
use crate::pipeline::{Position, Spec};
use crate::project::pointers;
use crate::tools::page;
use crate::upgrades::Preview;

const COPY_FIRST: &str = "A copy of the database is taken first, from which it can be restored \
    until three more losses have been agreed to.";

/// What the person is asked to allow.
pub struct Deed<'a> {
    /// A clause such as "upgrade books".
    pub words: String,
    /// Sentences on what else it brings, so that one question covers it all.
    pub besides: Vec<String>,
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

    /// Asks the person, and then takes the checkpoint that the question has promised. Gives the
    /// lines for the result.
    pub fn approve_and_save(&self, deed: Deed) -> Result<Vec<String>> {
        let databases = Databases::open(self.cx, self.client);
        let way_back = match &databases {
            Ok(_) if self.client.target().stage() == Stage::Dev => COPY_FIRST.to_owned(),
            Ok(_) => format!("{COPY_FIRST} {INTERRUPTION}"),
            Err(error) => format!("No copy of the database can be taken. {error}"),
        };
        let losses: Vec<_> = self
            .preview
            .weighing(Weight::Loss)
            .map(|loss| loss.text.clone())
            .collect();
        let verdict = if losses.is_empty() {
            "No record holds data that goes with it."
        } else {
            "DATA WILL BE LOST."
        };
        let mut sentences = vec![format!(
            "On {}, {}? {verdict}",
            self.client.target(),
            deed.words
        )];
        // The end of a long question is cut, and this must not be.
        if databases.is_err() {
            sentences.push("THIS CANNOT BE UNDONE.".to_owned());
        }
        sentences.extend_from_slice(&losses);
        sentences.extend(
            self.preview
                .resting_on_scripts()
                .into_iter()
                .map(str::to_owned),
        );
        sentences.extend(deed.besides);
        sentences.push(way_back);
        let question = fit_in_question(self.cx, sentences)?;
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
                text::clip(&losses.join(" "), 1500)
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
        let adjust = |tree: &mut Tree| drop(as_loaded.apply(tree));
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
