//! Whether a change of source or of Odoo is allowed at this point of a conversation.

use std::path::PathBuf;

use sdd_base::text;

use super::effect::DirectCall;
use super::project_view::View;
use super::verdict::Verdict;
use crate::functional;

/// Why nothing may run, if the person has stopped the run.
pub fn check_brake(view: &View) -> Option<String> {
    let stop = view.stop_file()?;
    Some(format!(
        "stop.md present at {}. The person has stopped the run: end your turn. Only they remove \
         the file.",
        stop.display()
    ))
}

/// It needs an approved spec in a writing phase, or a waiver.
pub fn change_of_source(view: &View, what: String, files: Vec<PathBuf>) -> Verdict {
    if view.position.may_change(&view.project) {
        let is_waived = view.position.is_waived();
        return Verdict::Change {
            what,
            is_waived,
            files,
        };
    }
    let what = text::clip(&what, 200);
    let next_step = next_step(view);
    let mut denial = format!(
        "Change blocked by policy: {what} needs an approved spec in a writing phase. {next_step} \
         Or begin a new spec with operation=start, or ask the person for a waiver with \
         operation=waive."
    );
    let file = view.project.config_file();
    if file.is_ok_and(|file| !file.proposed().require_spec_for_changes) {
        denial += " .sdd/config.json would allow it, once odoo_config mode=read has put that file \
                   to the person.";
    }
    Verdict::Deny(denial)
}

fn next_step(view: &View) -> String {
    let position = &view.position;
    let (Some(id), Some(_)) = (&position.pointer.spec_id, &position.spec_dir) else {
        return "To go on with an existing spec, or with one whose folder was deleted, call \
                sdd_phase operation=status spec_id=<id>."
            .to_owned();
    };
    let status = format!("sdd_phase operation=status spec_id={id}");
    match position.phase {
        Some(phase) => format!("Spec {id} is in {phase}: {status} gives its next step."),
        None => format!(
            "The state of spec {id} was not written by the plugin: {status} puts it to the person."
        ),
    }
}

/// It needs what a batch needs, and no batch may be running.
pub fn change_of_odoo(view: &View, what: String) -> Verdict {
    beside_batch(view).unwrap_or_else(|| batch(view, what))
}

/// The person is the one who allows it.
pub fn asked_change(view: &View, what: String) -> Verdict {
    beside_batch(view).unwrap_or(Verdict::Change {
        what,
        is_waived: false,
        files: Vec::new(),
    })
}

fn beside_batch(view: &View) -> Option<Verdict> {
    let denial = "Blocked: a batch is running in this project, and nothing else may change Odoo \
                  meanwhile. Wait until it ends.";
    functional::is_running(&view.project).then(|| Verdict::Deny(denial.to_owned()))
}

/// A denial names all that is missing, so that it is not found out one refusal at a time.
pub fn direct_call(view: &View, call: &DirectCall) -> Verdict {
    if let Some(denial) = beside_batch(view) {
        return denial;
    }
    let verdict = batch(view, format!("{}.{}", call.model, call.method));
    let Verdict::Deny(mut denial) = verdict else {
        return verdict;
    };
    let project = &view.project;
    let mut missing = Vec::new();
    if !view.position.may_change(project) && lacks_checkpoint(view) {
        missing.push("a checkpoint".to_owned());
    }
    if call.needs_allowlist && !project.config.execute_allowlist.contains(&call.model) {
        missing.push(format!(
            "{} in executeAllowlist",
            text::clip(&call.model, 80)
        ));
    }
    if !call.is_confirmed {
        missing.push("confirm_destructive=true".to_owned());
    }
    if !missing.is_empty() {
        denial += &format!(" It also needs {}.", missing.join(", and "));
    }
    Verdict::Deny(
        denial
            + " With ask=\"the reason\" it needs none of this: the person sees the change, and decides.",
    )
}

/// It needs what a change of source needs, and a checkpoint.
pub fn batch(view: &View, what: String) -> Verdict {
    let verdict = change_of_source(view, what, Vec::new());
    if verdict.denial().is_none() && lacks_checkpoint(view) {
        let denial = "Mutation blocked by policy: there is no checkpoint of this work. Take one \
                      with sdd_checkpoint operation=create.";
        return Verdict::Deny(denial.to_owned());
    }
    verdict
}

fn lacks_checkpoint(view: &View) -> bool {
    let is_required = view.project.config.require_checkpoint_before_mutation;
    is_required && view.position.checkpoint(&view.project).is_none()
}
