//! `restore_database=true`: the database and the files go back together, under one question.

use odoo_client::Client;
use odoo_source::addons::{self, FileKind};
use sdd_base::{refuse, text};

use super::output::Output;
use super::params::Params;
use crate::access;
use crate::checkpoint::database_copies::{self, DatabaseCopy};
use crate::checkpoint::{self, Checkpoint, Request, Restore, Restored};
use crate::context::Context;
use crate::databases::{self, Databases};
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::{deployed, freshness};
use crate::pipeline::restoring::Cautions;
use crate::pipeline::{Position, Spec};
use crate::question::Question;
use crate::tools::module::own::OwnModules;

pub fn restore(
    cx: &Context,
    params: &Params,
    checkpoint: &Checkpoint,
    files: Option<Restore>,
    cautions: &Cautions,
) -> Result<Output> {
    let project = &cx.project;
    let client = cx.client()?;
    let copy = copy_to_restore(cx, &client, checkpoint)?;
    let databases = Databases::open_by(cx, &client, copy.means)?;
    databases.require_on_server(&copy)?;
    let files = files.filter(|files| !files.is_empty());

    let specs = Position::other_writing_specs(project, None);
    let mut question = question(&databases, checkpoint, &copy, &specs);
    for concern in &cautions.concerns {
        question.risk(concern);
    }
    if let Some(files) = &files {
        files.add_to(&mut question);
    }
    cx.approve_on(&client, question)?;

    let mut restored = Restored::default();
    let swapped = databases.restore(&copy, || {
        // This comes before the swap, so that a crash leaves no evidence standing.
        for id in &specs {
            Spec::update(project, id, |spec| {
                spec.note_undo(&format!(
                    "Restore of the database of checkpoint {}.",
                    checkpoint.id
                ));
                Ok(())
            })?;
        }
        if let Some(files) = files {
            restored = files.run(project, cx.cancel())?;
        }
        files_from_before(cx, checkpoint, &restored)
    });
    let of_files = match params.restore_files {
        Some(false) => "The files were left as they are.".to_owned(),
        _ => restored.to_string(),
    };
    let mut output = match swapped {
        Ok(mut sentences) => {
            sentences.push(of_files);
            sentences.extend_from_slice(&cautions.notes);
            // The restore has happened, so an error here must not pass for its own.
            let unknown = |error| vec![format!("Which code the server runs is unknown: {error}")];
            sentences.extend(code_notices(cx, &databases, &restored).unwrap_or_else(unknown));
            Output::success(cx, params, sentences.join(" "))
        }
        Err(error) if restored.saved_in.is_some() => {
            Output::failure(cx, params, format!("{error} {of_files}"))
        }
        Err(error) => return Err(error),
    };
    output.restored = restored.written;
    Ok(output)
}

/// `specs` are those in progress.
fn question(
    databases: &Databases,
    checkpoint: &Checkpoint,
    copy: &DatabaseCopy,
    specs: &[String],
) -> Question {
    let client = databases.copier.client();
    let time = copy.made_at.get(..16).unwrap_or_default().replace('T', " ");
    let mut question = access::question::about(client.target(), say!("database.ask", time = &time));
    question.risk(say!("database.loses_work", time));
    for sentence in databases::later_work(client, copy) {
        question.risk(sentence);
    }
    let others: Vec<_> = specs
        .iter()
        .filter(|id| checkpoint.manifest.spec_id.as_ref() != Some(id))
        .collect();
    if !others.is_empty() {
        question.risk(say!(
            "database.other_specs",
            specs = Phrase::list(others, 10)
        ));
    }
    question.note(match databases.copier.companion() {
        Some(_) => say!("database.restarts"),
        None => say!("database.interrupts"),
    });
    question.note(say!("database.present_is_kept"));
    question
}

fn copy_to_restore(cx: &Context, client: &Client, checkpoint: &Checkpoint) -> Result<DatabaseCopy> {
    let Some(copy) = database_copies::of_checkpoint(&cx.project, &checkpoint.id)? else {
        refuse!(
            "Checkpoint {} has no copy of the database. Nothing was restored. operation=list \
             shows which have one.",
            checkpoint.id
        );
    };
    if !copy.is_of(client.target()) {
        refuse!(
            "The checkpoint's copy is of database {} on {}, and the target is {}. Nothing was \
             restored. Choose that instance.",
            text::quote(&copy.db, 80),
            copy.url,
            client.target()
        );
    }
    Ok(copy)
}

/// The checkpoint that is to hold the replaced database, with the files that fit it.
fn files_from_before(
    cx: &Context,
    restoring: &Checkpoint,
    restored: &Restored,
) -> Result<Checkpoint> {
    if let Some(id) = &restored.saved_in {
        return checkpoint::open(&cx.project, id);
    }
    let request = Request {
        label: checkpoint::BEFORE_RESTORE,
        dirs: &[String::new()],
        spec_id: restoring.manifest.spec_id.as_deref(),
        phase: None,
        base: false,
    };
    Ok(checkpoint::take(&cx.project, &request, cx.cancel(), |_| Ok(()))?.checkpoint)
}

/// Sentences on where the server's code is not that of the restored files and database.
fn code_notices(cx: &Context, databases: &Databases, restored: &Restored) -> Result<Vec<String>> {
    let client = databases.copier.client();
    let installed = deployed::installed(&cx.project, client.target());
    let modules = OwnModules::with_names(cx, installed.keys())?;
    let mut sentences = Vec::new();
    if databases.copier.companion().is_some() {
        let lags = freshness::known_lags(cx, client, modules.named())?;
        sentences.extend(
            lags.iter()
                .map(|lagging| lagging.lag.explain(&lagging.module)),
        );
    } else if restored
        .written
        .iter()
        .chain(&restored.removed)
        .any(|path| addons::kind_of(path) == FileKind::Loaded)
    {
        sentences.push(
            "RESTART NEEDED: Odoo still runs the Python from before the restore. Ask the person \
             to restart it."
                .to_owned(),
        );
    }
    let is_behind =
        |module: &&_| deployed::is_known_to_be_behind(&cx.project, client.target(), module);
    let behind: Vec<_> = modules
        .named()
        .iter()
        .filter(is_behind)
        .map(|module| &module.name)
        .collect();
    if !behind.is_empty() {
        sentences.push(format!(
            "UPGRADE NEEDED: the database was last upgraded with other files of {}.",
            text::list(behind, 10)
        ));
    }
    Ok(sentences)
}
