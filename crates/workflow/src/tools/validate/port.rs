//! Ports a module to a later version of Odoo, and writes its files.

use std::path::Path;

use odoo_source::port::{self, Mode, NewFile};
use sdd_base::refuse;

use super::types::{Output, Params};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::Position;
use crate::project::edits::{self, Author, Found};
use crate::sources;
use crate::store::files::{self, Draft};
use crate::tools::{findings, foreign};

/// The files show the others.
const CHANGES_SHOWN: usize = 12;

pub fn run(cx: &mut Context, params: &Params) -> Result<Output> {
    let dir = findings::module_folder(cx, &params.module_dir)?;
    let Some(typed) = findings::given(params.odoo_version.as_deref()) else {
        refuse!("port needs odoo_version: the version to port to, such as \"19.0\".");
    };
    let version = sources::parse_version(typed)?;
    findings::require_own(cx, &dir)?;
    foreign::ask_about_files(cx, None)?;
    let mut summary = Vec::new();
    let ported = port::port(&sources::surroundings(cx, &mut summary), &dir, version)?;
    write_all(cx, &dir, &ported.files)?;

    summary.push(ported.render(Mode::Written, CHANGES_SHOWN));
    let text = summary.join("\n");
    let detail = cx.redactor.known(&text).into_owned();
    Ok(Output::without_verdict(cx, &dir, detail))
}

/// Every file is staged before the first is replaced, so a full disk changes nothing.
fn write_all(cx: &Context, dir: &Path, new_files: &[NewFile]) -> Result<()> {
    let mut staged = Vec::new();
    let mut before = Vec::new();
    for file in new_files {
        let path = dir.join(&file.path);
        files::refuse_links(dir, &path)?;
        before.push(Found::now(&path));
        staged.push((Draft::holding(&path, &file.bytes)?, path));
    }
    for (draft, path) in staged {
        draft.publish(&path, files::kept_mode(&path))?;
    }
    let position = Position::of(&cx.project);
    let author = position
        .writing_spec()
        .map_or(Author::Conversation, Author::Spec);
    edits::note(&cx.project, author, &before)
}
