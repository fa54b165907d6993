//! A tool that the guard does not know may change files that its arguments do not name. So the project's files are
//! compared before and after its call.

use std::sync::Arc;

use super::{MAX_IN_FLIGHT, Plugin, locked};
use crate::access::Redactor;
use crate::error::Result;
use crate::guard::{Stamps, Verdict, View};
use crate::host::Caller;
use crate::pipeline::Spec;

/// The projects of one call, each with its files as they were before it.
pub(super) type Watched = Vec<(Arc<View>, Result<Stamps>)>;

impl Plugin {
    /// Notes the project's files before a call, if that call needs it. Returns whether it does.
    pub fn watch(&self, caller: &Caller, call_id: &str, tool: &str) -> bool {
        if crate::tools::find(tool).is_some() {
            return false;
        }
        let view = self.view(caller);
        let left = view.left.clone();
        let mut watched = Watched::new();
        for view in [view].into_iter().chain(left) {
            if self.guard.must_watch(&view, tool) {
                let before = Stamps::take(&view.project);
                watched.push((view, before));
            }
        }
        if watched.is_empty() {
            return false;
        }
        let mut watches = locked(&self.watches);
        if watches.len() >= MAX_IN_FLIGHT {
            watches.clear();
        }
        watches.insert((caller.clone(), call_id.to_owned()), watched);
        true
    }

    /// What the model must be told after a watched call, if the call changed source that it was not allowed to change.
    pub fn unapproved_edits(&self, caller: &Caller, call_id: &str, tool: &str) -> Option<String> {
        let key = (caller.clone(), call_id.to_owned());
        let watched = locked(&self.watches).remove(&key)?;
        for (view, before) in watched {
            let compared = before.and_then(|before| {
                let after = Stamps::take(&view.project)?;
                Ok(self.guard.changed_source(&view, &before, &after))
            });
            let (summary, advice) = match compared {
                Ok(None) => continue,
                Ok(Some(files)) if view.position.is_waived() => {
                    self.revise(
                        &key,
                        &view,
                        Verdict::Change {
                            what: format!("edit of {files}"),
                            is_waived: true,
                        },
                    );
                    continue;
                }
                Ok(Some(files)) => (
                    format!("While {tool} ran, source changed without an approved spec: {files}."),
                    "The Odoo plugin has taken nothing back. Do not change source with this tool until a spec is in a \
                     writing phase.",
                ),
                Err(error) => (
                    format!(
                        "The Odoo plugin could not check whether {tool} changed source. {error}"
                    ),
                    "The tool itself has run, so do not repeat the call.",
                ),
            };
            let summary = Redactor::for_project(&view.project).for_record(&summary);
            if let Some(id) = &view.position.pointer.spec_id {
                // The audit log and the model get it even if the logbook cannot.
                let _ = Spec::log(&view.project, id, &summary, false);
            }
            self.revise(&key, &view, Verdict::Deny(summary.clone()));
            return Some(format!("{summary} Tell the person. {advice}"));
        }
        None
    }

    /// Makes the audit log hold what the call really did.
    fn revise(&self, key: &(Caller, String), view: &Arc<View>, verdict: Verdict) {
        if let Some(call) = locked(&self.in_flight).get_mut(key) {
            call.verdict = verdict;
            call.judged_in = Some(Arc::clone(view));
        }
    }
}
