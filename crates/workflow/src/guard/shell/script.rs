//! Follows a script from command to command, and holds each path against the guarded files.

use std::fs;
use std::path::{Path, PathBuf};

use sdd_base::{disk, regex};

use super::code::{self, Use};
use super::find::Deletion;
use super::git::Cleaning;
use super::lexer::{self, Bracket, Command};
use super::own_command;
use super::programs::{self, Action};
use super::words::{self, Invocation, file_name};
use crate::guard::files::{self, Access, BLIND_WRITE};
use crate::guard::project_view::View;
use crate::pipeline::{AUTHORITY_FILES, Document};
use crate::project::SDD;

/// The guard runs on the host's thread, so it reads only this much of a command.
const MAX_BYTES: usize = 64 << 10;
const MAX_PATHS: usize = 300;
const MAX_PATH_BYTES: usize = 1024;
const MAX_DEPTH: usize = 3;
/// Names that the plugin gives to files in `.sdd/`.
const NAMES_IN_SDD: [&str; 4] = [".env", "active.json", "grants.json", "audit.jsonl"];

/// The error is the first denial, which ends the walk through a script.
type Checked = Result<(), String>;

/// The paths that the command plainly writes or removes, or why it is denied. It starts in `dir`.
pub fn check(view: &View, dir: &Path, command: &str) -> Result<Vec<PathBuf>, String> {
    let mut shell = Shell::new(view, dir.to_owned());
    shell.script(command, 0)?;
    Ok(shell.written)
}

/// For code mode, where a program can open files without any tool.
pub fn check_program(view: &View, code: &str) -> Option<String> {
    let opens_files = regex!(r#"["'`](node:)?(fs|child_process)\b"#).is_match(code);
    if !opens_files {
        return None;
    }
    Shell::new(view, view.locate("")).code(code).err()
}

/// Follows a script from command to command, as far as its text tells.
struct Shell<'a> {
    view: &'a View,
    /// Where the `cd` commands so far have led.
    dir: PathBuf,
    /// Where `cd -` leads.
    previous_dir: PathBuf,
    paths_left: usize,
    written: Vec<PathBuf>,
}

impl<'a> Shell<'a> {
    fn new(view: &'a View, dir: PathBuf) -> Self {
        Self {
            view,
            previous_dir: dir.clone(),
            dir,
            paths_left: MAX_PATHS,
            written: Vec::new(),
        }
    }

    fn script(&mut self, script: &str, depth: usize) -> Checked {
        let mut outer_dirs = Vec::new();
        for command in lexer::commands(beginning(script)) {
            for bracket in &command.brackets {
                match bracket {
                    Bracket::Open => outer_dirs.push(self.dir.clone()),
                    Bracket::Close => {
                        if let Some(outer) = outer_dirs.pop() {
                            self.dir = outer;
                        }
                    }
                }
            }
            for substituted in &command.substitutions {
                self.subshell(substituted, depth)?;
            }
            self.paths(&command.inputs, Access::Read)?;
            self.paths(&command.outputs, BLIND_WRITE)?;
            self.command(&command, depth)?;
        }
        Ok(())
    }

    /// A `cd` inside it does not last.
    fn subshell(&mut self, script: &str, depth: usize) -> Checked {
        if depth >= MAX_DEPTH {
            return Ok(());
        }
        let dir = self.dir.clone();
        let checked = self.script(script, depth + 1);
        self.dir = dir;
        checked
    }

    fn command(&mut self, command: &Command, depth: usize) -> Checked {
        let Some(invocation) = Invocation::of(&command.words) else {
            return Ok(());
        };
        if self.view.is_odoo && own_command::acts_for_person(&invocation) {
            return Err(own_command::DENIAL.to_owned());
        }
        self.act(programs::action(&invocation), &command.documents, depth)
    }

    fn act(&mut self, action: Action, documents: &[String], depth: usize) -> Checked {
        let documents = documents.iter().map(String::as_str);
        match action {
            Action::Nothing => {}
            Action::ChangeFolder("-") => std::mem::swap(&mut self.dir, &mut self.previous_dir),
            Action::ChangeFolder(folder) => {
                let next = self.resolve(folder);
                self.previous_dir = std::mem::replace(&mut self.dir, next);
            }
            Action::In(folder, action) => {
                let inner = self.resolve(folder);
                let outer = std::mem::replace(&mut self.dir, inner);
                self.act(*action, &[], depth)?;
                self.dir = outer;
            }
            Action::Read(paths) => self.paths(&paths, Access::Read)?,
            Action::Write(paths) => self.paths(&paths, BLIND_WRITE)?,
            Action::Substitute(substitutions, paths) => {
                self.paths(&paths, Access::Write(&|text| substitutions.apply(text)))?;
            }
            Action::Remove(paths) => self.paths(&paths, Access::Remove)?,
            Action::ReadAll(paths) => self.whole_folders(&paths)?,
            Action::Copy { from, to } => self.transfer(&from, Access::Read, to)?,
            Action::Move { from, to } => self.transfer(&from, Access::Remove, to)?,
            Action::Clean(cleaning) => self.clean(&cleaning)?,
            Action::Find(deletion) => self.find(&deletion)?,
            Action::RunShell(scripts) => {
                for script in scripts.into_iter().chain(documents) {
                    self.subshell(script, depth)?;
                }
            }
            Action::RunCode(operands) => {
                self.paths(&operands, Access::Read)?;
                for code in operands.into_iter().chain(documents) {
                    self.code(code)?;
                }
            }
        }
        Ok(())
    }

    fn clean(&self, cleaning: &Cleaning) -> Checked {
        let mut folders = Vec::new();
        if cleaning.takes_ignored {
            folders.push(self.view.project.root.join(SDD));
        }
        if cleaning.takes_untracked {
            folders.extend(self.view.specs_base.clone());
        }
        for start in cleaning.paths.iter().map(|path| self.resolve(path)) {
            for folder in folders.iter().filter(|folder| !cleaning.spares(folder)) {
                let taken = if folder.starts_with(&start) {
                    folder
                } else {
                    &start
                };
                if !taken.starts_with(folder) || !taken.exists() {
                    continue;
                }
                self.judge(taken, Access::Remove).map_err(|denial| {
                    let name = folder.file_name().unwrap_or_default().to_string_lossy();
                    format!("{denial} To clean other files, name their folders, or add -e {name}.")
                })?;
            }
        }
        Ok(())
    }

    /// It is tried on the names that the plugin gives, so that no folder has to be walked.
    fn find(&self, deletion: &Deletion) -> Checked {
        let sdd = self.view.project.root.join(SDD);
        let mut guarded: Vec<_> = NAMES_IN_SDD.iter().map(|name| sdd.join(name)).collect();
        guarded.push(sdd);
        if let Some(base) = &self.view.specs_base {
            guarded.push(base.clone());
            for id in disk::names_in(base)
                .unwrap_or_default()
                .into_iter()
                .take(MAX_PATHS)
            {
                let names = AUTHORITY_FILES
                    .into_iter()
                    .chain(Document::ALL.map(Document::file));
                guarded.extend(names.map(|name| base.join(&id).join(name)));
            }
        }
        for start in deletion.starts.iter().map(|path| self.resolve(path)) {
            for path in guarded.iter().filter(|path| path.starts_with(&start)) {
                if deletion.takes(path) {
                    self.judge(path, Access::Remove).map_err(|denial| {
                        format!("{denial} Start find in the folders that you mean.")
                    })?;
                }
            }
        }
        Ok(())
    }

    fn judge(&self, path: &Path, access: Access) -> Checked {
        files::check(self.view, path, access).map_or(Ok(()), Err)
    }

    fn whole_folders(&self, paths: &[&str]) -> Checked {
        for path in paths {
            if let Some(denial) = files::check_search(self.view, &self.resolve(path), ".env") {
                return Err(denial);
            }
        }
        Ok(())
    }

    /// `to` may be the new file, or a folder into which the files go.
    fn transfer(&mut self, from: &[&str], access: Access, to: &str) -> Checked {
        self.paths(from, access)?;
        if !self.resolve(to).is_dir() {
            return self.path(to, BLIND_WRITE);
        }
        for source in from {
            self.path(&format!("{to}/{}", file_name(source)), BLIND_WRITE)?;
        }
        Ok(())
    }

    /// The string literals of a program in any language.
    fn code(&mut self, code: &str) -> Checked {
        for (path, usage) in code::paths(beginning(code)).take(MAX_PATHS) {
            let access = match usage {
                Use::Read => Access::Read,
                Use::Write => BLIND_WRITE,
                Use::Remove => Access::Remove,
            };
            self.path(path, access)?;
        }
        Ok(())
    }

    fn paths(&mut self, words: &[impl AsRef<str>], access: Access) -> Checked {
        for word in words {
            self.path(word.as_ref(), access)?;
        }
        Ok(())
    }

    fn path(&mut self, word: &str, access: Access) -> Checked {
        let may_be_path = !word.is_empty() && word.len() <= MAX_PATH_BYTES && !word.contains('\n');
        if !may_be_path || self.paths_left == 0 {
            return Ok(());
        }
        self.paths_left -= 1;
        if let Some(alternatives) = words::alternatives(word) {
            return self.paths(&alternatives, access);
        }
        if let Some(wildcard) = word.find(['*', '?']) {
            return self.paths(&self.expand(word, wildcard), access);
        }
        let path = self.resolve(word);
        self.judge(&path, access)?;
        if !matches!(access, Access::Read) {
            self.written.push(path);
        }
        Ok(())
    }

    /// The words that `word` stands for, once its part with the wildcard at that byte is filled in.
    fn expand(&self, word: &str, wildcard: usize) -> Vec<String> {
        let start = word[..wildcard].rfind('/').map_or(0, |slash| slash + 1);
        let (parent, rest) = word.split_at(start);
        let (pattern, below) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let Ok(glob) = globset::Glob::new(pattern) else {
            return Vec::new();
        };
        let matcher = glob.compile_matcher();
        let is_match = |name: &String| {
            let is_hidden = name.starts_with('.') && !pattern.starts_with('.');
            !is_hidden && !name.contains(['*', '?']) && matcher.is_match(name)
        };
        let entries = fs::read_dir(self.resolve(parent))
            .into_iter()
            .flatten()
            .flatten();
        let names = entries
            .take(4 * MAX_PATHS)
            .filter_map(|entry| entry.file_name().into_string().ok());
        names
            .filter(is_match)
            .map(|name| format!("{parent}{name}{below}"))
            .collect()
    }

    fn resolve(&self, word: &str) -> PathBuf {
        let word = match regex!(r"^\$\{?(HOME|PWD)\}?").captures(word) {
            Some(variable) if &variable[1] == "HOME" => word.replacen(&variable[0], "~", 1),
            Some(variable) => word.replacen(&variable[0], ".", 1),
            None => word.to_owned(),
        };
        let path = self.view.project.environment.expand(&self.dir, &word);
        self.view.follow_links(path.components().collect())
    }
}

fn beginning(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}
