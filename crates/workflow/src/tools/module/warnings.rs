//! What Odoo has warned of while it loaded modules.

use sdd_base::{regex, text};

use super::own;
use crate::context::Context;
use crate::pipeline::evidence::change;

const SHOWN: usize = 8;

/// The lines for the model, with each warning once. None if there is no warning.
pub fn lines<'w>(
    cx: &Context,
    warnings: impl IntoIterator<Item = &'w String>,
    modules: &[change::Module],
) -> Vec<String> {
    let mut distinct = Vec::new();
    for warning in warnings {
        // Odoo reads the manifest of each module on its addons path.
        let of_manifest = regex!(r"in manifest for '?(\w+)").captures(warning);
        if of_manifest.is_some_and(|found| modules.iter().all(|module| module.name != found[1])) {
            continue;
        }
        // A deprecation comes with its whole stack.
        let warning = warning.split("\n  File ").next().unwrap_or_default();
        let warning = own::with_project_paths(cx, &cx.redactor.suspected(warning), modules);
        let line = format!("- {}", text::clip(&text::one_line(&warning), 300));
        if !distinct.contains(&line) {
            distinct.push(line);
        }
    }
    if distinct.is_empty() {
        return distinct;
    }
    let heading = format!("Odoo logged {}:", text::count(distinct.len(), "warning"));
    distinct.truncate(SHOWN);
    [vec![heading], distinct].concat()
}
