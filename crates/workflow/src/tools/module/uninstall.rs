//! `operation=uninstall`. The person is always asked.

use odoo_client::{Client, Fault, companion, modules};
use odoo_source::upgrade::Weight;
use sdd_base::{refuse, text};

use super::safeguard::{self, Deed, Safeguard};
use super::types::{Operation, Output};
use super::{own, server};
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::deployed;
use crate::pipeline::{Position, Spec};

/// Nobody could log in without these.
const ESSENTIAL: [&str; 2] = ["base", "web"];

pub fn run(cx: &Context, client: &Client, names: &[String]) -> Result<Output> {
    cx.project.require_writable()?;
    let rows = modules::read(client, names)?;
    if let Some(notice) = server::stuck_notice(&rows) {
        refuse!("{notice}");
    }
    for name in names {
        if ESSENTIAL.contains(&name.as_str()) {
            refuse!("Odoo cannot run without {name}.");
        }
        if !rows
            .iter()
            .any(|row| row.name == *name && row.is_installed())
        {
            refuse!(
                "{} is not installed, so nothing was sent.",
                text::quote(name, 80)
            );
        }
    }

    let safeguard = Safeguard::for_uninstall(cx, client, names)?;
    let all = safeguard.preview.modules.clone();
    let count = all.len();
    let mut besides = vec![say!(
        "module.uninstalls",
        count,
        modules = Phrase::list(&all, usize::MAX)
    )];
    if all.iter().any(|name| name == companion::MODULE) {
        besides.push(say!("module.without_companion"));
    }
    let modules = Phrase::list(names, usize::MAX);
    let words = match all.get(names.len()..) {
        None | Some([]) => say!("module.uninstall", modules),
        Some(others) => {
            let others = Phrase::list(others, usize::MAX);
            say!("module.uninstall_with", modules, others)
        }
    };
    let saved = safeguard.approve_and_save(Deed {
        words,
        besides,
        own: &[],
    })?;

    // This comes first, so that a crash leaves no evidence standing.
    deployed::note_uninstalled(&cx.project, client.target(), &all)?;
    if let Some(id) = Position::of(&cx.project).writing_spec() {
        Spec::update(&cx.project, id, |spec| {
            spec.note_undo(&format!("Uninstall of {}.", text::list(&all, 20)));
            Ok(())
        })?;
    }
    let mut output = match modules::press(client, "button_immediate_uninstall", &rows) {
        Ok(()) => outcome(client, &all, &safeguard)?,
        Err(fault) if fault.is_busy_with_modules() => {
            return Err(modules::explain_busy(fault).into());
        }
        Err(Fault::Raised(exception)) => {
            let why = own::explain(cx, &exception, &all, &own::locate_all(&cx.project));
            Output {
                traceback: Some(exception.traceback),
                ..Output::failure(Operation::Uninstall, why)
            }
        }
        Err(Fault::Unknown(why)) => super::install::indeterminate(Operation::Uninstall, &why),
        Err(not_run) => return Err(not_run.into()),
    };
    output.add_lines(saved);
    Ok(output.with_preview(safeguard.preview))
}

fn outcome(client: &Client, names: &[String], safeguard: &Safeguard) -> Result<Output> {
    let rows = modules::read(client, names)?;
    let mut output = if rows.iter().all(modules::Module::is_absent) {
        Output::success(Operation::Uninstall, "uninstall OK")
    } else {
        let text = "uninstall FAILED: Odoo raised nothing, but a module is still there. Its log \
                    has the cause.";
        Output::failure(Operation::Uninstall, text)
    };
    output.add_lines([text::list(rows.iter().map(modules::Module::line), 30)]);
    if output.success {
        output.add_lines([safeguard::account(&safeguard.preview, Weight::Loss)]);
    }
    output.modules = rows;
    Ok(output)
}
