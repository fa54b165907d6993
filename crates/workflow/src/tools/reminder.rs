//! The live context that the model is given at each step.

use sdd_base::text;

use crate::access::credentials::{self, Credentials};
use crate::access::grants;
use crate::guard::View;
use crate::project::{Project, setup_state};

/// A few lines for the model, so that a run survives compaction. Outside Odoo projects there are
/// none.
pub fn context(view: &View) -> String {
    let project = &view.project;
    if project.caller.subagent.is_some() {
        return String::new();
    }
    let has_left_odoo = view.left.as_ref().is_some_and(|left| left.is_odoo);
    let mut lines = Vec::new();
    if view.is_odoo {
        let autonomy = text::word(setup_state::autonomy(project));
        lines.push(format!("Odoo SDD, {autonomy}. {}", describe_work(view)));
        lines.push(format!("Instance: {}.", describe_instance(project)));
    }
    if has_left_odoo || !view.enclosing.is_empty() {
        lines.extend(project.move_notice());
    }
    // The host reads two braces as the start of a variable, and fails the turn on one that it does
    // not know.
    lines.join("\n").replace('{', "(")
}

fn describe_work(view: &View) -> String {
    let position = &view.position;
    if let Some(id) = &position.pointer.spec_id
        && let Some(state) = &position.state
    {
        return format!(
            "Spec {id} ({}) is in {}. Next (sdd_phase): {}",
            text::word(state.mode()),
            state.phase,
            state.next_step()
        );
    }
    let advice = if position.may_change(&view.project) {
        "No spec; changes are allowed without one."
    } else {
        "No spec. Before a change, load the skill odoo-sdd-workflow, or odoo-functional-sdd to \
         configure."
    };
    advice.to_owned()
}

fn describe_instance(project: &Project) -> String {
    let Ok(Credentials { target, .. }) = credentials::load(project, None) else {
        return "none chosen".to_owned();
    };
    match grants::live(project, &target) {
        Some(_) => format!("{target}, granted"),
        None => format!("{target}, not granted"),
    }
}
