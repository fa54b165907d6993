//! Restores files and undoes data, under one question. The data goes first, because undoing it may
//! need the modules as they are now.

use std::path::Path;

use odoo_client::modules;
use odoo_source::addons::{self, MANIFEST};
use sdd_base::{refuse, text};

use super::output::Output;
use super::params::Params;
use super::{choice, database};
use crate::checkpoint::{self, Checkpoint, NewFiles, Restore, Restored};
use crate::context::Context;
use crate::data::{self, Undo, Undone};
use crate::error::Result;
use crate::functional;
use crate::phrase::{Phrase, say};
use crate::pipeline::restoring::{self, Cautions, Reach};
use crate::pipeline::{Phase, Position, Spec};
use crate::project::Project;
use crate::tools::page;

pub fn restore(cx: &Context, params: &Params) -> Result<Output> {
    let project = &cx.project;
    let checkpoint = choice::named(cx, params)?;
    let is_own = choice::is_own(cx, &checkpoint);
    if params.restore_data || params.restore_database {
        require_change_of_odoo(cx, params)?;
    }
    let undo = if params.restore_data {
        Undo::plan(cx, &checkpoint)?
    } else {
        None
    };
    let mut files = plan_files(cx, params, &checkpoint)?;
    let reach = if params.dirs.is_empty() {
        Reach::WholeProject
    } else {
        Reach::NamedFolders
    };
    let mut cautions = match &mut files {
        Some(files) => restoring::narrow(project, files, reach)?,
        None => Cautions::default(),
    };
    if params.restore_database {
        return database::restore(cx, params, &checkpoint, files, &cautions);
    }
    cautions.concerns.extend(
        files
            .as_ref()
            .and_then(|files| installed_without_source(cx, files)),
    );
    let position = Position::of(project);
    let plan = Plan {
        is_covered: is_own && position.may_change(project) && cautions.concerns.is_empty(),
        checkpoint,
        position,
        is_own,
        cautions,
    };
    plan.ask(cx, undo.as_ref(), files.as_ref())?;
    match undo {
        Some(undo) => plan.restore_data_and_files(cx, params, undo, files),
        None => plan.restore_files_only(cx, params, files),
    }
}

fn require_change_of_odoo(cx: &Context, params: &Params) -> Result<()> {
    if params.restore_data && params.restore_database {
        refuse!(
            "restore_database takes back all that restore_data would, so give only one of them. \
             Nothing was restored."
        );
    }
    if !params.confirm_destructive {
        let parameter = if params.restore_data {
            "restore_data"
        } else {
            "restore_database"
        };
        refuse!(
            "{parameter} changes Odoo, so it needs confirm_destructive=true. Nothing was restored."
        );
    }
    if let Some(spec) = functional::run::unsettled_specs(&cx.project).first() {
        refuse!(
            "A batch of spec {spec} is running, or its outcome is unknown. Nothing was restored. \
             Call odoo_functional operation=reconcile first."
        );
    }
    Ok(())
}

/// A concern, if the restore would delete a module that the target has installed.
fn installed_without_source(cx: &Context, files: &Restore) -> Option<Phrase> {
    let root = &cx.project.root;
    let manifests = files
        .to_remove()
        .iter()
        .map(Path::new)
        .filter(|path| path.ends_with(MANIFEST));
    let dirs = manifests.filter_map(|path| path.parent()?.to_str());
    let mut names: Vec<_> = dirs.map(|dir| addons::name_of(root, dir)).collect();
    if names.is_empty() {
        return None;
    }
    let client = cx.client().ok()?;
    let state = match modules::read(&client, &names) {
        Ok(rows) => {
            names.retain(|name| rows.iter().any(|row| row.name == *name && !row.is_absent()));
            say!("restore.is_installed")
        }
        Err(_) => say!("restore.may_be_installed"),
    };
    if names.is_empty() {
        return None;
    }
    let modules = Phrase::list(names, 10);
    let db = Phrase::quote(&client.target().db, 200);
    Some(say!("restore.deletes_source", modules, state, db))
}

/// `None` if the files are to stay as they are.
fn plan_files(cx: &Context, params: &Params, checkpoint: &Checkpoint) -> Result<Option<Restore>> {
    if params.restore_files == Some(false) {
        let restores_odoo = params.restore_data || params.restore_database;
        if !restores_odoo || params.remove_created || !params.dirs.is_empty() {
            refuse!(
                "restore_files=false undoes data alone. It needs restore_data=true or \
                 restore_database=true, and takes \
                 neither dirs nor remove_created. Nothing was restored."
            );
        }
        return Ok(None);
    }
    let dirs = checkpoint::clean_dirs(&params.dirs)?;
    let new_files = if params.remove_created {
        NewFiles::Remove
    } else {
        NewFiles::Keep
    };
    let checkpoint = checkpoint.clone();
    Restore::prepare(&cx.project, checkpoint, &dirs, new_files, cx.cancel()).map(Some)
}

/// The checkpoint to go back to, and where the conversation stands towards it.
struct Plan {
    checkpoint: Checkpoint,
    position: Position,
    is_own: bool,
    cautions: Cautions,
    /// Whether the conversation's spec or waiver covers the edit of the files. Outside a writing
    /// phase, or over someone else's work, a restore is an edit that nobody has approved.
    is_covered: bool,
}

impl Plan {
    /// An undo always needs the person's approval, and files only where nothing covers the edit.
    fn ask(&self, cx: &Context, undo: Option<&Undo>, files: Option<&Restore>) -> Result<()> {
        let files = files.filter(|files| !files.is_empty());
        let concerns = &self.cautions.concerns;
        let mut question = match (undo, files) {
            (Some(undo), _) => {
                let mut question = undo.question();
                for concern in concerns {
                    question.risk(concern);
                }
                if let Some(files) = files {
                    files.add_to(&mut question);
                }
                question
            }
            (None, Some(files)) if !self.is_covered => files.question(concerns),
            (None, _) => return Ok(()),
        };
        if !self.is_own {
            question.risk(say!("checkpoint.of_others"));
        }

        match cx.approve(question) {
            Err(refusal) if !self.cautions.concerns.is_empty() => {
                refuse!("{refusal} {}", self.cautions.after_refusal())
            }
            answer => answer?,
        }
        undo.map_or(Ok(()), |undo| cx.require_same_target(&undo.client))
    }

    fn restore_files_only(
        &self,
        cx: &Context,
        params: &Params,
        files: Option<Restore>,
    ) -> Result<Output> {
        let data = match data::entries_since(&cx.project, &self.checkpoint) {
            Ok(entries) if entries.is_empty() => "The journal has no data change to undo.",
            _ => "Its journaled changes in Odoo were NOT undone; restore_data=true does that.",
        };
        let mut output = self.restore_files(cx, params, files)?;
        output.detail += &format!(" {data}");
        Ok(output)
    }

    /// Once data has been undone, the result must say so even if the files cannot be restored.
    fn restore_data_and_files(
        &self,
        cx: &Context,
        params: &Params,
        undo: Undo,
        files: Option<Restore>,
    ) -> Result<Output> {
        let undone = self.undo_data(&cx.project, undo)?;
        let mut output = if undone.failed.is_empty() {
            self.restore_files(cx, params, files)
                .unwrap_or_else(|error| Output::failure(cx, params, error.to_string()))
        } else {
            // The rest of the undo may need the modules as they are now.
            Output::failure(cx, params, "No file was restored.".to_owned())
        };
        output.detail = format!("{}\n{}", describe(&undone), output.detail);
        output.not_restored = Some([undone.failed, undone.not_restored].concat());
        Ok(output)
    }

    fn restore_files(
        &self,
        cx: &Context,
        params: &Params,
        files: Option<Restore>,
    ) -> Result<Output> {
        let Some(files) = files else {
            let detail = "The files were left as they are.".to_owned();
            return Ok(Output::success(cx, params, detail));
        };
        let restored = files.run(&cx.project, cx.cancel())?;
        self.log_restored_files(&cx.project, &restored)?;
        let mut sentences = vec![restored.to_string()];
        sentences.extend_from_slice(&self.cautions.notes);
        let mut output = Output::success(cx, params, sentences.join(" "));
        output.restored = restored.written;
        Ok(output)
    }

    fn undo_data(&self, project: &Project, undo: Undo) -> Result<Undone> {
        // This comes before anything is undone, so that a crash leaves no evidence standing.
        self.make_evidence_stale(project)?;
        let target = undo.client.target().clone();
        let undone = undo.run(project)?;
        functional::run::note_undone(project, &undone.origins, &target)?;
        Ok(undone)
    }

    fn make_evidence_stale(&self, project: &Project) -> Result<()> {
        let checkpoints_spec = self.checkpoint.manifest.spec_id.as_deref();
        if let Some(spec_id) = checkpoints_spec.or(self.position.writing_spec())
            && let Ok(spec) = Spec::load(project, spec_id)
            && (spec.state.reached().is_writing() || spec.state.phase == Phase::Done)
        {
            let id = &self.checkpoint.id;
            let note = format!("Undo of the data changes since checkpoint {id}.");
            Spec::update(project, &spec.id, |spec| {
                spec.note_undo(&note);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Notes it in the logbook of the conversation's spec, if any file was touched.
    fn log_restored_files(&self, project: &Project, restored: &Restored) -> Result<()> {
        if restored.saved_in.is_some()
            && let Some(spec_id) = self.position.writing_spec()
        {
            let summary = format!("Restored the files of checkpoint {}.", self.checkpoint.id);
            if self.is_covered {
                Spec::log_decision(project, spec_id, &summary)?;
            } else {
                Spec::log_approval(project, spec_id, &summary)?;
            }
        }
        Ok(())
    }
}

/// The account of an undo, for the model.
fn describe(undone: &Undone) -> String {
    let mut lines = vec![headline(undone)];
    lines.extend(problem_lines(undone));
    if !undone.recreated.is_empty() {
        lines.push(format!(
            "Made again under new ids, without their messages, followers and attachments: {}.",
            text::list(&undone.recreated, 20)
        ));
    }
    if undone.elsewhere > 0 {
        lines.push(format!(
            "{} went to another target, and must be undone there.",
            text::count(undone.elsewhere, "call")
        ));
    }
    lines.join("\n")
}

fn headline(undone: &Undone) -> String {
    let calls = text::count(undone.calls, "call");
    if !undone.failed.is_empty() {
        format!(
            "The undo is NOT finished, after {calls}. Remove the cause and call again: it goes on \
             where it stopped. Records that were made again may be incomplete until then. If the \
             cause cannot be removed, tell the person, and restore the files without restore_data."
        )
    } else if !undone.not_restored.is_empty() {
        format!("Undid {calls}, but NOT everything is as it was.")
    } else {
        format!("Undid {calls}, and read the records back.")
    }
}

fn problem_lines(undone: &Undone) -> Vec<String> {
    let failed = undone.failed.iter();
    let failed = failed.map(|why| format!("- Still to undo: {why}"));
    let lost = undone.not_restored.iter();
    let lost = lost.map(|why| format!("- NOT restored: {why}"));
    let mut lines = page::fitting(failed.chain(lost), page::BUDGET / 2);
    let hidden = undone.failed.len() + undone.not_restored.len() - lines.len();
    if hidden > 0 {
        lines.push(format!("- and {hidden} more, in the value's notRestored"));
    }
    lines
}
