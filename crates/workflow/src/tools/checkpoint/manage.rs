//! Creates, lists and drops checkpoints.

use std::collections::BTreeMap;

use odoo_client::Client;
use sdd_base::{refuse, text};

use super::choice;
use super::params::Params;
use crate::checkpoint::database_copies::{self, CopyState, DatabaseCopy};
use crate::checkpoint::{self, Checkpoint, Request, Snapshot, Tree};
use crate::context::Context;
use crate::databases::{self, Databases};
use crate::error::Result;
use crate::phrase::say;
use crate::pipeline::Spec;
use crate::project::{Project, pointers};
use crate::question::Question;
use crate::tools::module::as_loaded::AsLoaded;
use crate::tools::page;

pub fn create(cx: &Context, params: &Params) -> Result<String> {
    let project = &cx.project;
    let dirs = checkpoint::clean_dirs(&params.dirs)?;
    let own_spec_id = pointers::current(project).spec_id;
    let spec = match (&params.spec_id, &own_spec_id) {
        (Some(named), _) => Some(Spec::load(project, named)?),
        (None, Some(own)) => Spec::load(project, own).ok(),
        (None, None) => None,
    };
    if !dirs.iter().any(|dir| project.root.join(dir).exists()) {
        refuse!(
            "None of {} exists, so the checkpoint would be empty. Give folders from the project \
             root, or none.",
            text::list(&dirs, 10)
        );
    }
    let label = params.label.as_deref().unwrap_or("before-change");
    // That label marks what a restore has replaced, which is never dropped for its age.
    let label = match label {
        checkpoint::BEFORE_RESTORE => "before a restore",
        other => other,
    };
    let request = Request {
        label: &cx.redactor.known(label),
        dirs: &dirs,
        spec_id: params.spec_id.as_deref().or(own_spec_id.as_deref()),
        phase: spec.as_ref().map(|spec| spec.state.phase.to_string()),
        base: false,
    };
    let client = params.database.then(|| cx.client()).transpose()?;
    let databases = client
        .as_ref()
        .map(|client| open_databases(cx, client))
        .transpose()?;
    let as_loaded = client
        .as_ref()
        .map(|client| AsLoaded::find(project, client))
        .transpose()?;
    let mut of_files = None;
    let adjust = |tree: &mut Tree| {
        of_files = as_loaded.and_then(|as_loaded| as_loaded.apply(tree));
        Ok(())
    };
    let Snapshot { checkpoint, tree } = take_and_activate(cx, &request, spec.as_ref(), adjust)?;
    let mut of_database = match databases {
        Some(databases) => format!(" {}", copy_database(&databases, &checkpoint)?),
        None => String::new(),
    };
    of_database.extend(of_files.map(|sentence| format!(" {sentence}")));
    Ok(format!(
        "Created checkpoint {}: {}, {} bytes.{of_database}{}",
        checkpoint.id,
        text::count(tree.files.len(), "file"),
        checkpoint.manifest.bytes,
        left_out_lines(&tree)
    ))
}

fn open_databases<'a>(cx: &'a Context<'a>, client: &'a Client<'a>) -> Result<Databases<'a>> {
    let databases = Databases::open(cx, client).map_err(|error| {
        let words = format!("No checkpoint was created. {error}");
        error.reworded(words)
    })?;
    databases.approve_interruption(say!("copy.for_checkpoint"))?;
    Ok(databases)
}

fn copy_database(databases: &Databases, checkpoint: &Checkpoint) -> Result<String> {
    databases.copy_into(checkpoint).map_err(|error| {
        let words = format!("Checkpoint {} has only the files. {error}", checkpoint.id);
        error.reworded(words)
    })
}

/// The conversation's checkpoint, for the journal. Where the checkpoint rule is off and there is
/// none, it takes one.
pub fn for_journal(cx: &Context) -> Result<Checkpoint> {
    if let Some(active) = choice::active(cx) {
        return Ok(active);
    }
    let spec_id = pointers::current(&cx.project).spec_id;
    let request = Request {
        label: "before-data-change",
        dirs: &[String::new()],
        spec_id: spec_id.as_deref(),
        phase: None,
        base: false,
    };
    Ok(take_and_activate(cx, &request, None, |_| Ok(()))?.checkpoint)
}

/// Takes a checkpoint and makes it the conversation's, after making `spec` the conversation's.
fn take_and_activate(
    cx: &Context,
    request: &Request,
    spec: Option<&Spec>,
    adjust: impl FnOnce(&mut Tree) -> Result<()>,
) -> Result<Snapshot> {
    let project = &cx.project;
    checkpoint::take_adjusted(project, request, cx.cancel(), adjust, |new| {
        if let Some(spec) = spec {
            spec.declare(project)?;
        }
        pointers::update(project, &project.lock()?, |pointer| {
            if pointer.spec_id == new.manifest.spec_id {
                pointer.checkpoint_id = Some(new.id.clone());
            }
        })
    })
}

/// A line for each reason, each after a line break.
fn left_out_lines(tree: &Tree) -> String {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for left_out in &tree.left_out {
        let paths = by_reason.entry(&left_out.reason).or_default();
        paths.push(&left_out.path);
    }
    by_reason
        .into_iter()
        .map(|(reason, paths)| format!("\nLeft out ({reason}): {}", text::list(paths, 10)))
        .collect()
}

pub fn list(cx: &Context, params: &Params) -> Result<String> {
    let active_id = choice::active(cx).map(|active| active.id);
    let mut all = checkpoint::list(&cx.project)?;
    if params.spec_id.is_some() {
        all.retain(|checkpoint| checkpoint.manifest.spec_id == params.spec_id);
    }
    if all.is_empty() {
        return Ok("No checkpoints.".to_owned());
    }
    let copies = database_copies::all(&cx.project)?;
    let line = |checkpoint| list_line(&cx.project, checkpoint, active_id.as_ref(), &copies);
    let lines = page::fitting(all.iter().rev().map(line), page::BUDGET);
    let count = text::count(all.len(), "checkpoint");
    let mut listing = format!("{count}, newest first:\n{}", lines.join("\n"));
    if lines.len() < all.len() {
        listing += "\n[TRUNCATED: narrow the list with spec_id.]";
    }
    Ok(listing)
}

fn list_line(
    project: &Project,
    checkpoint: &Checkpoint,
    active_id: Option<&String>,
    copies: &[DatabaseCopy],
) -> String {
    let spec = match &checkpoint.manifest.spec_id {
        Some(id) => format!("spec {id}"),
        None => "no spec".to_owned(),
    };
    let files = text::count(checkpoint.file_count(), "file");
    let mut marks = String::new();
    if active_id == Some(&checkpoint.id) {
        marks += ", active";
    }
    if checkpoint.is_base(project) {
        marks += ", base";
    }
    if checkpoint.has_journal() {
        marks += ", has data changes";
    }
    let is_own = |copy: &&DatabaseCopy| {
        copy.checkpoint.as_ref() == Some(&checkpoint.id) && copy.state == CopyState::Whole
    };
    if let Some(copy) = copies.iter().find(is_own) {
        marks += &format!(", has the database as {}", copy.line());
    }
    if checkpoint.is_from_restore() {
        marks += ", kept until the person drops it";
    }
    if checkpoint.manifest.truncated {
        marks += ", TRUNCATED";
    }
    format!("{} ({spec}, {files}{marks})", checkpoint.id)
}

pub fn drop_one(cx: &Context, params: &Params) -> Result<String> {
    let checkpoint = choice::named(cx, params)?;
    let id = checkpoint.id.clone();
    if is_base_of_spec_in_progress(&cx.project, &checkpoint) {
        refuse!(
            "{id} is the base checkpoint of a spec in progress, which defines its change. It is \
             kept until the spec ends."
        );
    }
    let mut warnings = Vec::new();
    if !choice::is_own(cx, &checkpoint) {
        warnings.push(say!("checkpoint.of_others"));
    }
    if checkpoint.has_journal() {
        warnings.push(say!("checkpoint.loses_journal"));
    }
    if checkpoint.is_from_restore() {
        warnings.push(say!("checkpoint.only_copy"));
    }
    let copy = database_copies::of_checkpoint(&cx.project, &id)?;
    if let Some(copy) = &copy {
        warnings.push(say!("checkpoint.loses_database", copy = copy.line()));
    }
    if !warnings.is_empty() {
        let mut question = Question::new(say!("checkpoint.ask_delete", id = &id));
        for warning in warnings {
            question.risk(warning);
        }
        cx.approve(question)?;
    }
    checkpoint::drop_one(&cx.project, checkpoint)?;
    let mut sentences = vec![format!("Dropped checkpoint {id}.")];
    if copy.is_some() {
        sentences.extend(databases::tidy_up(cx)?);
    }
    Ok(sentences.join(" "))
}

fn is_base_of_spec_in_progress(project: &Project, checkpoint: &Checkpoint) -> bool {
    let Some(spec_id) = &checkpoint.manifest.spec_id else {
        return false;
    };
    let is_writing = Spec::load(project, spec_id).is_ok_and(|spec| spec.state.phase.is_writing());
    is_writing && checkpoint.is_base(project)
}
