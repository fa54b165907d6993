//! The verdict on every tool call of the host. It runs on the host's thread, so it takes no lock and asks nobody.

mod files;
mod judges;
mod lexer;
mod project_view;
mod shell;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use self::files::Access;
pub use self::project_view::{View, looks_like_odoo};
use crate::host::Caller;
use crate::odoo::reads;
use crate::project::Project;
use crate::project::config::{self, Scope};

const MAX_VIEWS: usize = 256;

/// A call's arguments, not yet validated. The guard asks only for those it needs, so a big file body is not copied.
pub trait Arguments {
    fn text(&self, key: &str) -> Option<String>;
    fn is_true(&self, key: &str) -> bool;
}

impl Arguments for serde_json::Value {
    fn text(&self, key: &str) -> Option<String> {
        self[key].as_str().map(str::to_owned)
    }

    fn is_true(&self, key: &str) -> bool {
        self[key] == true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Allow,
    /// A change of source or Odoo that the policy allows, in words for the log.
    Change {
        what: String,
        is_waived: bool,
    },
    Deny(String),
}

#[derive(Default)]
pub struct Guard {
    views: Mutex<HashMap<Caller, Arc<View>>>,
    /// Folders in which an `odoo_*` tool has run.
    odoo_roots: Mutex<HashSet<PathBuf>>,
}

impl Guard {
    pub fn view(&self, caller: &Caller, open: impl FnOnce() -> Project) -> Arc<View> {
        let views = || self.views.lock().unwrap_or_else(PoisonError::into_inner);
        let known = views().get(caller).cloned();
        known.filter(|view| view.is_current()).unwrap_or_else(|| {
            let view = Arc::new(View::build(open));
            let mut views = views();
            if views.len() >= MAX_VIEWS {
                views.clear();
            }
            views.insert(caller.clone(), Arc::clone(&view));
            view
        })
    }

    pub fn forget_views(&self) {
        self.views.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn note_odoo_work(&self, project: &Project) {
        self.odoo_roots.lock().unwrap_or_else(PoisonError::into_inner).insert(project.root.clone());
    }

    pub fn judge(&self, view: &View, tool: &str, arguments: &dyn Arguments) -> Verdict {
        let word = |key: &str| arguments.text(key).unwrap_or_default();
        if let Some(stop) = view.stop_file()
            && !(tool == "sdd_phase" && word("operation") == "advance" && word("next_phase") == "BLOCKED")
        {
            return Verdict::Deny(format!(
                "stop.md present at {}. The person has stopped the run: end your turn. Only they remove the file.",
                stop.display()
            ));
        }
        if view.project.caller.is_judge
            && let Some(denial) = judges::check(tool, arguments)
        {
            return Verdict::Deny(denial);
        }
        let denial = match tool {
            // Its one call is judged by itself, and its answer may well name a file that it must not touch.
            "run_code" if view.project.caller.is_judge => None,
            "write" | "edit" => return self.edit(view, &word("file_path"), tool, arguments),
            "str_replace_editor" if word("command") != "view" => {
                return self.edit(view, &word("path"), &word("command"), arguments);
            }
            "odoo_module" if matches!(word("operation").as_str(), "install" | "upgrade" | "restart" | "reset") => {
                return mutation(view, format!("odoo_module {}", word("operation")));
            }
            "odoo_tests" if word("operation") == "run" => return mutation(view, "odoo_tests run".to_owned()),
            "odoo_i18n" if word("operation") == "export" => return mutation(view, "odoo_i18n export".to_owned()),
            "odoo_tests" | "odoo_docs" if matches!(word("operation").as_str(), "scaffold" | "build") => {
                return change(view, format!("{tool} {} in {}", word("operation"), word("module_dir")));
            }
            "odoo_execute" if reads::is_callable(&word("method")) && !reads::is_read(&word("method")) => {
                return mutation(view, format!("{}.{}", word("model"), word("method")));
            }
            "odoo_import" if word("use") == "prepare" => return mutation(view, "odoo_import prepare".to_owned()),
            // While a batch runs, the tool itself answers that it is locked.
            "odoo_functional" if matches!(word("operation").as_str(), "apply" | "rehearse") => {
                return checkpointed(view, format!("odoo_functional {} of {}", word("operation"), word("batch_id")));
            }
            "bash" => shell::check(view, &view.locate(&word("workdir")), &word("command")),
            // In PowerShell a backslash separates folders and escapes nothing.
            "pwsh" => shell::check(view, &view.locate(&word("workdir")), &word("command").replace('\\', "/")),
            "terminal_send" => shell::check(view, &view.locate(""), &word("text")),
            "run_code" | "cordis_define" => shell::check_program(view, &word("code")),
            "grep" => files::check_search(view, &view.locate(&word("path")), &word("include")),
            "glob" => None,
            _ => ["file_path", "path"]
                .into_iter()
                .find_map(|key| files::check(view, &view.locate(&arguments.text(key)?), Access::Read)),
        };
        denial.map_or(Verdict::Allow, Verdict::Deny)
    }

    fn edit(&self, view: &View, typed: &str, command: &str, arguments: &dyn Arguments) -> Verdict {
        let typed = view.as_typed(typed);
        let path = view.follow_links(typed.clone());
        if let Some(denial) = files::check(view, &path, Access::Write(&|text| files::edited(text, command, arguments)))
        {
            return Verdict::Deny(denial);
        }
        if let Some(denial) = files::check_mask(view, &path, arguments) {
            return Verdict::Deny(denial);
        }
        // A module that is linked into the project is the project's source too.
        let path = if view.is_source(&path)
            || !view.is_source(&typed)
            || view.specs_base.as_ref().is_some_and(|base| path.starts_with(base))
        {
            path
        } else {
            typed
        };
        let project = &view.project;
        let is_governed = view.is_source(&path)
            && (view.is_odoo
                || project.config.spec_policy_scope == Scope::Everywhere
                || view.is_in_module(&path)
                || self.odoo_roots.lock().unwrap_or_else(PoisonError::into_inner).contains(&project.root));
        if is_governed { change(view, format!("edit of {}", project.show(&path))) } else { Verdict::Allow }
    }
}

fn change(view: &View, what: String) -> Verdict {
    let (project, position) = (&view.project, &view.position);
    if position.may_change(project) {
        return Verdict::Change { what, is_waived: position.is_waived() };
    }
    let current = match (position.pointer.spec_id.as_ref().filter(|_| position.spec_dir.is_some()), position.phase) {
        (Some(id), Some(phase)) => {
            format!("Spec {id} is in {phase}: sdd_phase operation=status spec_id={id} gives its next step.")
        }
        (Some(id), None) => format!(
            "The state of spec {id} was not written by the plugin: sdd_phase operation=status spec_id={id} puts it to the person."
        ),
        (None, _) => "To go on with an existing spec, call sdd_phase operation=status spec_id=<id>.".to_owned(),
    };
    let is_disputed = config::File::read(project).is_ok_and(|file| !file.proposed().require_spec_for_changes);
    let config = if is_disputed {
        " .sdd/config.json would allow it, once odoo_config mode=read has put that file to the person."
    } else {
        ""
    };
    Verdict::Deny(format!(
        "Change blocked by policy: {} needs an approved spec in a writing phase. {current} Or start a new spec with operation=init, or ask \
         the person for a waiver with operation=waive.{config}",
        crate::text::clip(&what, 200)
    ))
}

fn mutation(view: &View, what: String) -> Verdict {
    if crate::functional::is_running(&view.project) {
        return Verdict::Deny("Blocked: a batch is running in this project, and nothing else may change Odoo meanwhile. Wait until it ends.".to_owned());
    }
    checkpointed(view, what)
}

fn checkpointed(view: &View, what: String) -> Verdict {
    let verdict = change(view, what);
    if !matches!(verdict, Verdict::Deny(_))
        && view.project.config.require_checkpoint_before_mutation
        && view.position.checkpoint(&view.project).is_none()
    {
        return Verdict::Deny("Mutation blocked by policy: there is no checkpoint of this work. Take one with sdd_checkpoint operation=create.".to_owned());
    }
    verdict
}
