//! The verdict on a call of a tool that is not the plugin's own.

use std::path::PathBuf;

use super::arguments::Arguments;
use super::edits::{self, Edit};
use super::files::{self, Access, BLIND_WRITE};
use super::host_tools::HostTool;
use super::project_view::View;
use super::scope::SpecScope;
use super::unknown::{self, Purpose};
use super::verdict::Verdict;
use super::{patch, policy, shell};

/// One call, as the policy of one project sees it.
pub struct HostCall<'a> {
    pub tool: &'a str,
    pub arguments: &'a dyn Arguments,
    pub view: &'a View,
    pub scope: &'a SpecScope,
}

impl HostCall<'_> {
    pub fn judge(&self) -> Verdict {
        let view = self.view;
        match HostTool::named(self.tool) {
            HostTool::Write => self.edit("file_path", Edit::OF_WRITE),
            HostTool::Edit => self.edit("file_path", Edit::OF_EDIT),
            HostTool::Editor => match self.text("command").as_str() {
                "view" => judge_read(view, self.arguments),
                command => self.edit("path", Edit::of_editor(command)),
            },
            // A patch in a form that this guard cannot read is like an unknown tool.
            HostTool::Patch => self
                .patch(&self.text("input"))
                .unwrap_or_else(|| self.unknown_tool()),
            HostTool::Unknown => self.unknown_tool(),
            HostTool::OutsideAgent if self.scope.covers_project(view) => {
                let what = format!("work by another program's agent ({})", self.tool);
                policy::change_of_source(view, what, Vec::new())
            }
            HostTool::Bash => self.shell(&self.text("workdir"), &self.text("command")),
            HostTool::PowerShell => {
                // In PowerShell a backslash separates folders and escapes nothing.
                let command = self.text("command").replace('\\', "/");
                self.shell(&self.text("workdir"), &command)
            }
            HostTool::Terminal => self.shell("", &self.text("text")),
            // A judge's one call is judged by itself, and its answer may well name a file that it
            // must not touch.
            HostTool::Program if view.project.caller.is_judge => Verdict::Allow,
            HostTool::Program => {
                let code = self.text("code") + &self.text("script");
                Verdict::from_denial(shell::check_program(view, &code))
            }
            HostTool::Search => {
                let start = view.locate(&self.text("path"));
                Verdict::from_denial(files::check_search(view, &start, &self.text("include")))
            }
            HostTool::Read => judge_read(view, self.arguments),
            HostTool::OutsideAgent | HostTool::Harmless => Verdict::Allow,
        }
    }

    fn text(&self, key: &str) -> String {
        self.arguments.text_or_empty(key)
    }

    fn shell(&self, workdir: &str, command: &str) -> Verdict {
        let dir = self.view.locate(workdir);
        match shell::check(self.view, &dir, command) {
            Err(denial) => Verdict::Deny(denial),
            Ok(mut written) => {
                written.retain(|path| self.scope.covers_file(self.view, path));
                if written.is_empty() {
                    return Verdict::Allow;
                }
                Verdict::Writes(written)
            }
        }
    }

    fn edit(&self, path_key: &str, edit: Edit) -> Verdict {
        let access = Access::Write(&|text| edit.apply(text, self.arguments));
        self.change_of_file(
            &self.text(path_key),
            access,
            &edits::new_text(self.arguments),
        )
    }

    /// `None` if the text names no file.
    fn patch(&self, text: &str) -> Option<Verdict> {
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
            self.change_of_file(target.path, access, &added)
        });
        Some(Verdict::of_all(verdicts))
    }

    /// Unless its name says that it only reads, such a tool is taken to change each file that it
    /// names.
    fn unknown_tool(&self) -> Verdict {
        let Self { tool, view, .. } = *self;
        let Some(whole) = self.arguments.whole() else {
            if !view.is_odoo {
                return Verdict::Allow;
            }
            return Verdict::Deny(format!(
                "Blocked: the Odoo plugin cannot read the arguments of {tool}. Send simpler ones."
            ));
        };
        let texts = unknown::texts(&whole);
        let paths: Vec<_> = texts
            .iter()
            .filter_map(|text| unknown::as_path(view, text))
            .collect();
        if let Some(denial) = self.check_unknown_reads(&paths) {
            return Verdict::Deny(denial);
        }
        let purpose = Purpose::of(tool);
        if purpose == Purpose::Reads {
            return Verdict::Allow;
        }

        let new_text = texts.join("\n");
        let patched = texts.iter().filter_map(|text| self.patch(text));
        let named = paths
            .iter()
            .map(|typed| self.unknown_change(typed, purpose, &new_text));
        match Verdict::of_all(patched.chain(named)) {
            Verdict::Deny(reason) => Verdict::Deny(format!(
                "{reason} The Odoo plugin does not know the tool {tool}, so it takes this call \
                 for an edit. To look at a file, use read."
            )),
            verdict => verdict,
        }
    }

    fn check_unknown_reads(&self, paths: &[&str]) -> Option<String> {
        let view = self.view;
        let command = self.arguments.text("command");
        let command = command.unwrap_or_else(|| self.text("cmd"));
        let check_path = |path: &&str| files::check(view, &view.locate(path), Access::Read);
        shell::check(view, &view.locate(""), &command)
            .err()
            .or_else(|| paths.iter().find_map(check_path))
    }

    fn unknown_change(&self, typed: &str, purpose: Purpose, new_text: &str) -> Verdict {
        let path = self.view.locate(typed);
        if purpose == Purpose::Removes && path.exists() {
            self.change_of_file(typed, Access::Remove, "")
        } else if !path.is_dir() && (path.exists() || self.view.is_in_module(&path)) {
            self.change_of_file(typed, BLIND_WRITE, new_text)
        } else {
            // A folder may only be where the tool runs, and other text may be no path. The disk
            // shows it afterwards.
            Verdict::from_denial(files::check(self.view, &path, BLIND_WRITE))
        }
    }

    fn change_of_file(&self, typed: &str, access: Access, new_text: &str) -> Verdict {
        let view = self.view;
        let typed = view.as_typed(typed);
        let real = view.follow_links(typed.clone());
        let denial =
            files::check(view, &real, access).or_else(|| files::check_mask(view, &real, new_text));
        if let Some(denial) = denial {
            return Verdict::Deny(denial);
        }
        let path = path_in_project(view, typed, real);
        if !self.scope.covers_file(view, &path) {
            return Verdict::Allow;
        }
        let what = format!("edit of {}", view.project.show(&path));
        policy::change_of_source(view, what, vec![path])
    }
}

/// A module that is linked into the project is the project's source too, under the link's name.
fn path_in_project(view: &View, typed: PathBuf, real: PathBuf) -> PathBuf {
    let is_linked_in = !view.is_source(&real) && view.is_source(&typed) && !view.is_in_specs(&real);
    if is_linked_in { typed } else { real }
}

/// The verdict on the file that a call reads, whichever of the usual keys names it.
pub fn judge_read(view: &View, arguments: &dyn Arguments) -> Verdict {
    let check = |key| files::check(view, &view.locate(&arguments.text(key)?), Access::Read);
    Verdict::from_denial(["file_path", "path", "input"].into_iter().find_map(check))
}
