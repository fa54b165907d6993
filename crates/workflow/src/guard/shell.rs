//! Which guarded files a shell command names. A shell can always hide a path, so this catches
//! haste, not malice: the trust record and redaction catch the rest.

use std::fs;
use std::path::{Path, PathBuf};

use sdd_base::regex;

use super::files::{self, Access, BLIND_WRITE};
use super::lexer::{self, Command};
use super::programs::{Action, Invocation, file_name};
use super::project_view::View;

/// The guard runs on the host's thread, so it reads only this much of a command.
const MAX_BYTES: usize = 64 << 10;
const MAX_PATHS: usize = 300;
const MAX_PATH_BYTES: usize = 1024;
const MAX_DEPTH: usize = 3;

/// The error is the first denial, which ends the walk through a script.
type Checked = Result<(), String>;

/// Why the command is denied, if it is. It starts in `dir`.
pub fn check(view: &View, dir: &Path, command: &str) -> Option<String> {
    Shell::new(view, dir.to_owned()).script(command, 0).err()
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
    paths_left: usize,
}

impl<'a> Shell<'a> {
    fn new(view: &'a View, dir: PathBuf) -> Self {
        Self {
            view,
            dir,
            paths_left: MAX_PATHS,
        }
    }

    fn script(&mut self, script: &str, depth: usize) -> Checked {
        for command in lexer::commands(beginning(script)) {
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
        let documents = command.documents.iter().map(String::as_str);
        let texts = invocation.operands.iter().copied().chain(documents);
        match invocation.action() {
            Action::Nothing => {}
            Action::ChangeFolder(folder) => self.dir = self.resolve(folder),
            Action::Read(paths) => self.paths(paths, Access::Read)?,
            Action::Write(paths) => self.paths(paths, BLIND_WRITE)?,
            Action::Remove(paths) => self.paths(paths, Access::Remove)?,
            Action::ReadAll(paths) => self.whole_folders(paths)?,
            Action::Copy { from, to } => self.transfer(from, Access::Read, to)?,
            Action::Move { from, to } => self.transfer(from, Access::Remove, to)?,
            Action::RunShell => {
                for script in texts {
                    self.subshell(script, depth)?;
                }
            }
            Action::RunCode => {
                self.paths(&invocation.operands, Access::Read)?;
                for code in texts {
                    self.code(code)?;
                }
            }
        }
        Ok(())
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
        self.path(to, BLIND_WRITE)?;
        for source in from {
            self.path(&format!("{to}/{}", file_name(source)), BLIND_WRITE)?;
        }
        Ok(())
    }

    /// The string literals of a program in any language.
    fn code(&mut self, code: &str) -> Checked {
        let writes = regex!(r#"(?i)write|dump|unlink|remove|rename|\brm|["'][wa]\+?b?["']"#);
        let access = if writes.is_match(code) {
            BLIND_WRITE
        } else {
            Access::Read
        };
        for literal in regex!(r#"["'`]([^"'`\s]{3,300})["'`]"#).captures_iter(beginning(code)) {
            if literal[1].contains('.') {
                self.path(&literal[1], access)?;
            }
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
        if let Some(wildcard) = word.find(['*', '?']) {
            return self.paths(&self.expand(word, wildcard), access);
        }
        match files::check(self.view, &self.resolve(word), access) {
            Some(denial) => Err(denial),
            None => Ok(()),
        }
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
