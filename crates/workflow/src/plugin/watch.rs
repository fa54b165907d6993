//! A tool that the guard does not know may change files that its arguments do not name. So the
//! project's files are compared before and after its call.

use std::sync::Arc;

use super::audit_line;
use super::in_flight::Watched;
use super::state::Plugin;
use crate::guard::{Judgement, Stamps, Verdict, View};
use crate::host::Caller;
use crate::tools;

const DO_NOT_EDIT: &str = "The Odoo plugin has taken nothing back. Do not change source with this \
    tool until a spec is in a writing phase.";
const DO_NOT_REPEAT: &str = "The tool itself has run, so do not repeat the call.";

impl Plugin {
    /// Notes the project's files before a call, if that call needs it. Returns whether it does.
    pub fn watch(&self, caller: &Caller, call_id: &str, tool: &str) -> bool {
        if tools::find(tool).is_some() {
            return false;
        }
        let here = self.view(caller);
        let left = here.left.clone();
        let mut watched = Vec::new();
        for view in [here].into_iter().chain(left) {
            if Stamps::are_needed(tool, &view, &self.scope) {
                let before = Stamps::take(&view.project);
                watched.push(Watched { view, before });
            }
        }
        if watched.is_empty() {
            return false;
        }
        self.watches.insert(caller, call_id, watched);
        true
    }

    /// What the model must be told after a watched call, if the call changed source that it was not
    /// allowed to change.
    pub fn unapproved_edits(&self, caller: &Caller, call_id: &str, tool: &str) -> Option<String> {
        for Watched { view, before } in self.watches.remove(caller, call_id)? {
            let changed = before.and_then(|before| before.changed_source(&view, &self.scope));
            let (problem, advice) = match changed {
                Ok(None) => continue,
                Ok(Some(files)) if view.position.is_waived() => {
                    let what = format!("edit of {files}");
                    self.revise(
                        caller,
                        call_id,
                        view,
                        Verdict::Change {
                            what,
                            is_waived: true,
                            files: Vec::new(),
                        },
                    );
                    continue;
                }
                Ok(Some(files)) => (
                    format!("While {tool} ran, source changed without an approved spec: {files}."),
                    DO_NOT_EDIT,
                ),
                Err(error) => (
                    format!(
                        "The Odoo plugin could not check whether {tool} changed source. {error}"
                    ),
                    DO_NOT_REPEAT,
                ),
            };
            let problem = audit_line::log_in_spec(&view, &problem);
            self.revise(caller, call_id, view, Verdict::Deny(problem.clone()));
            return Some(format!("{problem} Tell the person. {advice}"));
        }
        None
    }

    /// Makes the audit log hold what the call really did.
    fn revise(&self, caller: &Caller, call_id: &str, view: Arc<View>, verdict: Verdict) {
        let project = Some(view);
        self.in_flight.with(caller, call_id, |call| {
            call.judgement = Judgement { verdict, project }
        });
    }
}
