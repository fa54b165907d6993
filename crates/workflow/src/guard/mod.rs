//! The verdict on every tool call of the host. It runs on the host's thread, so it takes no lock and asks nobody.

mod arguments;
mod effect;
mod files;
mod host_tools;
mod judges;
mod lexer;
mod patch;
mod policy;
mod project_view;
mod shell;
mod unknown;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use sdd_base::text;

pub use self::arguments::Arguments;
pub use self::effect::Effect;
use self::files::{Access, BLIND_WRITE};
use self::host_tools::HostTool;
use self::policy::{change, checkpointed, mutation};
pub use self::project_view::{View, looks_like_odoo};
use self::unknown::Purpose;
pub use self::unknown::Stamps;
use crate::host::Caller;
use crate::project::Project;
use crate::project::config::Scope;

const MAX_VIEWS: usize = 256;
const MAX_FILES_NAMED: usize = 20;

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

impl Verdict {
    fn from_denial(denial: Option<String>) -> Self {
        denial.map_or(Self::Allow, Self::Deny)
    }

    /// The verdict on a call that does several things: its first denial, or else all of its changes.
    fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut changes = Vec::new();
        let mut is_any_waived = false;
        for part in parts {
            match part {
                Self::Allow => {}
                Self::Change { what, is_waived } => {
                    changes.push(what);
                    is_any_waived |= is_waived;
                }
                Self::Deny(_) => return part,
            }
        }
        if changes.is_empty() {
            return Self::Allow;
        }
        Self::Change {
            what: text::list(changes, MAX_FILES_NAMED),
            is_waived: is_any_waived,
        }
    }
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
        self.views
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clear();
    }

    pub fn note_odoo_work(&self, project: &Project) {
        self.odoo_roots
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(project.root.clone());
    }

    /// The denials that hold for every tool: the person's brake, and that a judge only reads.
    pub fn forbids_call(
        view: &View,
        tool: &str,
        arguments: &dyn Arguments,
        effect: Option<&Effect>,
    ) -> Option<String> {
        if let Some(stop) = view.stop_file()
            && effect != Some(&Effect::Stops)
        {
            return Some(format!(
                "stop.md present at {}. The person has stopped the run: end your turn. Only they remove the file.",
                stop.display()
            ));
        }
        if view.project.caller.is_judge {
            judges::check(tool, arguments)
        } else {
            None
        }
    }

    /// The verdict on a call of one of the plugin's own tools.
    pub fn judge_own_tool(view: &View, effect: &Effect, arguments: &dyn Arguments) -> Verdict {
        match effect {
            Effect::Source(what) => change(view, what.clone()),
            Effect::Odoo(what) => mutation(view, what.clone()),
            Effect::Batch(what) => checkpointed(view, what.clone()),
            Effect::Nothing | Effect::Stops | Effect::TakesBack => {
                Self::judge_own_read(view, arguments)
            }
        }
    }

    /// The verdict on a file that one of the plugin's own tools is to read.
    pub fn judge_own_read(view: &View, arguments: &dyn Arguments) -> Verdict {
        Verdict::from_denial(check_read(view, arguments))
    }

    /// The verdict on a call of any other tool.
    pub fn judge_host_tool(&self, view: &View, tool: &str, arguments: &dyn Arguments) -> Verdict {
        let word = |key: &str| arguments.text(key).unwrap_or_default();
        let denial = match HostTool::named(tool) {
            HostTool::Edit => return self.edit(view, &word("file_path"), tool, arguments),
            HostTool::Editor if word("command") != "view" => {
                return self.edit(view, &word("path"), &word("command"), arguments);
            }
            HostTool::Patch => match self.patch(view, &word("input")) {
                Some(verdict) => return verdict,
                // A patch in a form that this guard cannot read.
                None => return self.unknown_tool(view, tool, arguments),
            },
            HostTool::Unknown => return self.unknown_tool(view, tool, arguments),
            HostTool::OutsideAgent if self.governs_project(view) => {
                return change(view, format!("work by another program's agent ({tool})"));
            }
            HostTool::Bash => shell::check(view, &view.locate(&word("workdir")), &word("command")),
            // In PowerShell a backslash separates folders and escapes nothing.
            HostTool::PowerShell => shell::check(
                view,
                &view.locate(&word("workdir")),
                &word("command").replace('\\', "/"),
            ),
            HostTool::Terminal => shell::check(view, &view.locate(""), &word("text")),
            // A judge's one call is judged by itself, and its answer may well name a file that it must not touch.
            HostTool::Program if view.project.caller.is_judge => None,
            HostTool::Program => shell::check_program(view, &(word("code") + &word("script"))),
            HostTool::Search => {
                files::check_search(view, &view.locate(&word("path")), &word("include"))
            }
            HostTool::Read | HostTool::Editor => check_read(view, arguments),
            HostTool::OutsideAgent | HostTool::Harmless => None,
        };
        Verdict::from_denial(denial)
    }

    fn edit(&self, view: &View, typed: &str, command: &str, arguments: &dyn Arguments) -> Verdict {
        let access = Access::Write(&|text| files::edited(text, command, arguments));
        let new_text = ["content", "new_string", "file_text", "new_str"]
            .into_iter()
            .find_map(|key| arguments.text(key));
        self.change_of_file(view, typed, access, &new_text.unwrap_or_default())
    }

    /// `None` if the text names no file.
    fn patch(&self, view: &View, text: &str) -> Option<Verdict> {
        let targets = patch::targets(text);
        if targets.is_empty() {
            return None;
        }
        let added = patch::added_text(text);
        let verdicts = targets.iter().map(|target| {
            let access = if target.is_removed {
                Access::Remove
            } else {
                BLIND_WRITE
            };
            self.change_of_file(view, target.path, access, &added)
        });
        Some(Verdict::of_all(verdicts))
    }

    /// Unless its name says that it only reads, such a tool is taken to change each file that it names.
    fn unknown_tool(&self, view: &View, tool: &str, arguments: &dyn Arguments) -> Verdict {
        let Some(whole) = arguments.whole() else {
            let denial = format!(
                "Blocked: the Odoo plugin cannot read the arguments of {tool}. Send simpler ones."
            );
            return Verdict::from_denial(view.is_odoo.then_some(denial));
        };
        let texts = unknown::texts(&whole);
        let paths: Vec<_> = texts
            .iter()
            .filter_map(|text| unknown::as_path(view, text))
            .collect();
        let command = arguments
            .text("command")
            .or_else(|| arguments.text("cmd"))
            .unwrap_or_default();
        let denial = shell::check(view, &view.locate(""), &command).or_else(|| {
            paths
                .iter()
                .find_map(|path| files::check(view, &view.locate(path), Access::Read))
        });
        let purpose = Purpose::of(tool);
        if denial.is_some() || purpose == Purpose::Reads {
            return Verdict::from_denial(denial);
        }

        let patched = texts.iter().filter_map(|text| self.patch(view, text));
        let new_text = texts.join("\n");
        let named = paths.iter().map(|typed| {
            let path = view.locate(typed);
            if purpose == Purpose::Removes && path.exists() {
                self.change_of_file(view, typed, Access::Remove, "")
            } else if !path.is_dir() && (path.exists() || view.is_in_module(&path)) {
                self.change_of_file(view, typed, BLIND_WRITE, &new_text)
            } else {
                // A folder may only be where the tool runs, and other text may be no path. The disk shows it afterwards.
                Verdict::from_denial(files::check(view, &path, BLIND_WRITE))
            }
        });
        match Verdict::of_all(patched.chain(named)) {
            Verdict::Deny(reason) => Verdict::Deny(format!(
                "{reason} The Odoo plugin does not know the tool {tool}, so it takes this call for an edit. To look at a file, use read."
            )),
            verdict => verdict,
        }
    }

    fn change_of_file(&self, view: &View, typed: &str, access: Access, new_text: &str) -> Verdict {
        let typed = view.as_typed(typed);
        let path = view.follow_links(typed.clone());
        if let Some(denial) =
            files::check(view, &path, access).or_else(|| files::check_mask(view, &path, new_text))
        {
            return Verdict::Deny(denial);
        }
        // A module that is linked into the project is the project's source too.
        let path = if view.is_source(&path)
            || !view.is_source(&typed)
            || view
                .specs_base
                .as_ref()
                .is_some_and(|base| path.starts_with(base))
        {
            path
        } else {
            typed
        };
        if self.governs(view, &path) {
            change(view, format!("edit of {}", view.project.show(&path)))
        } else {
            Verdict::Allow
        }
    }

    /// Whether a change of this file needs a spec.
    fn governs(&self, view: &View, path: &Path) -> bool {
        view.is_source(path) && (self.governs_project(view) || view.is_in_module(path))
    }

    fn governs_project(&self, view: &View) -> bool {
        view.is_odoo
            || view.project.config.spec_policy_scope == Scope::Everywhere
            || self
                .odoo_roots
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .contains(&view.project.root)
    }

    /// Whether the disk must show what this call changes. In a writing phase the base checkpoint does that.
    pub fn must_watch(&self, view: &View, tool: &str) -> bool {
        HostTool::named(tool) == HostTool::Unknown
            && view.project.config.require_spec_for_changes
            && view.position.writing_spec().is_none()
            && self.governs_project(view)
    }

    /// The source files that differ between the two moments, in words. `None` if there are none.
    pub fn changed_source(&self, view: &View, before: &Stamps, after: &Stamps) -> Option<String> {
        let mut changed = after.changed_since(before);
        changed.retain(|path| self.governs(view, &view.project.root.join(path)));
        (!changed.is_empty()).then(|| text::list(changed, MAX_FILES_NAMED))
    }
}

fn check_read(view: &View, arguments: &dyn Arguments) -> Option<String> {
    ["file_path", "path", "input"]
        .into_iter()
        .find_map(|key| files::check(view, &view.locate(&arguments.text(key)?), Access::Read))
}
