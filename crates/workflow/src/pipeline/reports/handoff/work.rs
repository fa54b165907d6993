//! What the spec has changed: in the agent's words, in files, and in Odoo.

use std::collections::BTreeSet;

use sdd_base::text;

use super::page::Page;
use crate::checkpoint::{self, Tree};
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::pipeline::evidence::change::{self, Change, Module};
use crate::pipeline::spec::Spec;

const FILES_NAMED: usize = 20;
const STEPS_NAMED: usize = 50;

pub fn add(
    page: &mut Page,
    cx: &Context,
    spec: &Spec,
    change: &Change,
    summary: &str,
) -> Result<()> {
    page.add("## What changed");
    if !summary.trim().is_empty() {
        page.add("In the agent's words:");
        page.quote(summary);
    }
    let base = change::base_tree(&cx.project, spec);
    let stored = spec.state.base_checkpoint.as_ref();
    let has_base = stored.is_some_and(|stored| stored.tree == base.digest());
    let mut lines = Vec::new();
    for module in &change.modules {
        if !has_base {
            lines.push(format!(
                "The module {}. There is no checkpoint to compare its files with.",
                module.name
            ));
            continue;
        }
        let now = checkpoint::scan_module(&cx.project, &module.dir, cx.cancel())?;
        lines.push(module_line(module, &base, &now));
    }
    lines.extend(steps_in_odoo(&Run::load(&cx.project, &spec.id)?));
    if lines.is_empty() {
        page.add("No module's code has changed, and no batch was applied.");
    }
    page.list(lines);
    Ok(())
}

fn module_line(module: &Module, base: &Tree, now: &Tree) -> String {
    let Module { name, dir, .. } = module;
    match (module.before, module.now) {
        (None, _) => return format!("The module {name} is new."),
        (_, None) => return format!("The module {name} was deleted."),
        _ => {}
    }
    let entries = base.under(dir).iter().chain(now.under(dir));
    let paths: BTreeSet<_> = entries.map(|entry| entry.path.as_str()).collect();
    let files = paths.into_iter().filter_map(|path| {
        let file = change::path_inside(dir, path);
        match (base.get(path), now.get(path)) {
            (None, _) => Some(format!("{file} (new)")),
            (_, None) => Some(format!("{file} (deleted)")),
            (Some(old), Some(new)) => (old.digest != new.digest).then(|| file.to_owned()),
        }
    });
    let files = text::list(files, FILES_NAMED);
    format!("The module {name} was changed: {files}.")
}

/// What each applied operation was for, and none of its values.
fn steps_in_odoo(run: &Run) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut steps = Vec::new();
    for record in &run.ops {
        if record.is_in_effect() && !record.lines.is_empty() && seen.insert(&record.intent) {
            steps.push(format!("In Odoo: {}", record.intent));
        }
    }
    if steps.len() > STEPS_NAMED {
        let rest = steps.split_off(STEPS_NAMED).len();
        steps.push(format!("And {rest} more, which the runbook lists."));
    }
    steps
}
