//! What a gate makes of the edits that came before it.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::digest::Digest;
use sdd_base::regex;

use super::watch;
use crate::checkpoint::{self, KeptModules, Tree};
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::change::{self, CodeDigests};
use crate::pipeline::review::changed_files;
use crate::pipeline::spec::Spec;
use crate::pipeline::spec::ownership::{Party, Stake};
use crate::project::{Project, git};
use crate::question::Question;

const FILES_IN_RISK: usize = 3;

/// Not where the host's guard sees each edit, and not where no edit needs a spec.
fn are_looked_for(cx: &Context) -> bool {
    cx.host().program().is_mcp() && cx.project.config.require_spec_for_changes
}

/// Without hidden files and backups, which editors and clients write by themselves.
fn edited_files<'t>(dir: &str, kept: &'t KeptModules, now: &'t Tree) -> BTreeSet<&'t str> {
    let mut paths = changed_files(dir, &kept.listing.tree, now);
    paths.retain(|path| !regex!(r"(^|/)\.|~$").is_match(change::path_inside(dir, path)));
    paths
}

/// The folders of the modules that differ from the copy, but for those that another spec is writing.
fn edited_modules(
    project: &Project,
    spec: &Spec,
    kept: &KeptModules,
    now: &Tree,
) -> Result<Vec<String>> {
    let mut others = Party::others(project, Some(&spec.id))?;
    others.retain(|other| other.state.phase.is_writing());
    let mut dirs: BTreeSet<_> = change::module_dirs(&kept.listing.tree).collect();
    dirs.extend(change::module_dirs(now));
    dirs.retain(|dir| !edited_files(dir, kept, now).is_empty());
    dirs.retain(|dir| others.iter().all(|other| other.stake(dir) == Stake::None));
    Ok(dirs.into_iter().map(str::to_owned).collect())
}

pub fn add_to_question(question: &mut Question, cx: &Context, spec: &Spec) -> Result<()> {
    if !are_looked_for(cx) {
        return Ok(());
    }
    let project = &cx.project;
    let Some(kept) = watch::kept(project)? else {
        question.risk(say!("early.unknown"));
        return Ok(());
    };
    let now = checkpoint::scan(project, &[String::new()], cx.cancel())?;
    let mut files = BTreeSet::new();
    for dir in edited_modules(project, spec, &kept, &now)? {
        files.extend(edited_files(&dir, &kept, &now));
    }
    if files.is_empty() {
        return Ok(());
    }
    if let (Some(then), Some(now)) = (&kept.listing.branch, &git::branch(&project.root))
        && then != now
    {
        let [then, now] = [then, now].map(|name| Phrase::quote(name, 100));
        question.lead_with(say!("early.other_branch", then, now));
    }
    let count = files.len();
    let first_files = Phrase::list(files.iter().copied(), FILES_IN_RISK);
    question.lead_with(say!("early.edited", count, files = first_files));
    if count > FILES_IN_RISK {
        question.list(say!("early.files"), files);
    }
    Ok(())
}

/// Takes the early edits out of the tree of a base checkpoint, also those that were made while the
/// question waited. Gives the digest that each edited module had, by folder.
pub fn take_out_of_base(
    cx: &Context,
    spec: &Spec,
    tree: &mut Tree,
) -> Result<BTreeMap<String, Option<Digest>>> {
    let project = &cx.project;
    if !are_looked_for(cx) {
        return Ok(BTreeMap::new());
    }
    // Without a copy, the question has said that none can be found.
    let Some(kept) = watch::kept(project)? else {
        return Ok(BTreeMap::new());
    };
    let dirs = edited_modules(project, spec, &kept, tree)?;
    let with_digest = |dir: &String| (dir.clone(), CodeDigests::of(tree, dir).map(|code| code.all));
    let edited = dirs.iter().map(with_digest).collect();
    kept.put_into(project, tree, &dirs)?;
    Ok(edited)
}
