//! Whether a change of source or of Odoo is allowed at this point of a conversation.

use super::Verdict;
use super::project_view::View;
use crate::project::config;

pub fn change(view: &View, what: String) -> Verdict {
    let (project, position) = (&view.project, &view.position);
    if position.may_change(project) {
        return Verdict::Change {
            what,
            is_waived: position.is_waived(),
        };
    }
    let current = match (
        position
            .pointer
            .spec_id
            .as_ref()
            .filter(|_| position.spec_dir.is_some()),
        position.phase,
    ) {
        (Some(id), Some(phase)) => {
            format!(
                "Spec {id} is in {phase}: sdd_phase operation=status spec_id={id} gives its next step."
            )
        }
        (Some(id), None) => format!(
            "The state of spec {id} was not written by the plugin: sdd_phase operation=status spec_id={id} puts it to the person."
        ),
        (None, _) => {
            "To go on with an existing spec, call sdd_phase operation=status spec_id=<id>."
                .to_owned()
        }
    };
    let is_disputed =
        config::File::read(project).is_ok_and(|file| !file.proposed().require_spec_for_changes);
    let config = if is_disputed {
        " .sdd/config.json would allow it, once odoo_config mode=read has put that file to the person."
    } else {
        ""
    };
    Verdict::Deny(format!(
        "Change blocked by policy: {} needs an approved spec in a writing phase. {current} Or start a new spec with operation=init, or ask \
         the person for a waiver with operation=waive.{config}",
        sdd_base::text::clip(&what, 200)
    ))
}

pub fn mutation(view: &View, what: String) -> Verdict {
    if crate::functional::is_running(&view.project) {
        return Verdict::Deny("Blocked: a batch is running in this project, and nothing else may change Odoo meanwhile. Wait until it ends.".to_owned());
    }
    checkpointed(view, what)
}

pub fn checkpointed(view: &View, what: String) -> Verdict {
    let verdict = change(view, what);
    if !matches!(verdict, Verdict::Deny(_))
        && view.project.config.require_checkpoint_before_mutation
        && view.position.checkpoint(&view.project).is_none()
    {
        return Verdict::Deny("Mutation blocked by policy: there is no checkpoint of this work. Take one with sdd_checkpoint operation=create.".to_owned());
    }
    verdict
}
