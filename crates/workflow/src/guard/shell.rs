//! Which guarded files a shell command names. A shell can always hide a path, so this catches haste, not malice: the
//! trust record and redaction catch the rest.

use std::path::{Path, PathBuf};

use sdd_base::text::regex;

use super::files::{
    Access, BLIND_WRITE, {self},
};
use super::lexer::{
    Command, {self},
};
use super::project_view::View;

/// The guard runs on the host's thread, so it reads only this much of a command.
const MAX_BYTES: usize = 64 << 10;
const MAX_PATHS: usize = 300;
const MAX_DEPTH: usize = 3;

/// They show nothing of a file's content, and change none of it.
const BLIND: &[&str] = &[
    "ls",
    "stat",
    "test",
    "[",
    "[[",
    "echo",
    "printf",
    "du",
    "tree",
    "realpath",
    "dirname",
    "basename",
    "mkdir",
    "for",
    "which",
    "dir",
    "get-childitem",
    "test-path",
];
/// Any other program is taken to read its operands. If it writes one after all, the trust record or the drift check sees it.
const WRITERS: &[&str] = &[
    "tee",
    "truncate",
    "dd",
    "patch",
    "touch",
    "chmod",
    "chown",
    "sponge",
    "ed",
    "ex",
    "vi",
    "vim",
    "nano",
    "set-content",
    "add-content",
    "out-file",
];
/// Their first operand is a pattern or a script.
const FILTERS: &[&str] = &["grep", "egrep", "fgrep", "rg", "sed", "awk", "jq"];
const REMOVERS: &[&str] = &["rm", "rmdir", "shred", "unlink", "remove-item", "del", "rd"];
const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "eval"];
const PREFIXES: &[&str] = &[
    "sudo", "env", "command", "exec", "time", "nohup", "xargs", "if", "then", "else", "elif", "do",
    "while", "until", "!", "{",
];

pub fn check(view: &View, dir: &Path, command: &str) -> Option<String> {
    Shell {
        view,
        dir: dir.to_owned(),
        paths_left: MAX_PATHS,
    }
    .script(command, 0)
}

/// For code mode, where a program can open files without any tool.
pub fn check_program(view: &View, code: &str) -> Option<String> {
    let opens_files = regex!(r#"["'`](node:)?(fs|child_process)\b"#).is_match(code);
    opens_files.then(|| {
        Shell {
            view,
            dir: view.locate(""),
            paths_left: MAX_PATHS,
        }
        .program(code)
    })?
}

struct Shell<'a> {
    view: &'a View,
    dir: PathBuf,
    paths_left: usize,
}

fn or_here<'a>(paths: &'a [&'a str]) -> &'a [&'a str] {
    if paths.is_empty() { &["."] } else { paths }
}

impl Shell<'_> {
    fn script(&mut self, script: &str, depth: usize) -> Option<String> {
        lexer::commands(&script[..script.floor_char_boundary(MAX_BYTES)])
            .iter()
            .find_map(|command| {
                let substituted = command
                    .substitutions
                    .iter()
                    .find_map(|script| self.nested(script, depth));
                substituted
                    .or_else(|| {
                        command
                            .inputs
                            .iter()
                            .find_map(|path| self.path(path, Access::Read))
                    })
                    .or_else(|| {
                        command
                            .outputs
                            .iter()
                            .find_map(|path| self.path(path, BLIND_WRITE))
                    })
                    .or_else(|| self.command(command, depth))
            })
    }

    fn nested(&mut self, script: &str, depth: usize) -> Option<String> {
        let dir = self.dir.clone();
        let denial = (depth < MAX_DEPTH)
            .then(|| self.script(script, depth + 1))
            .flatten();
        self.dir = dir;
        denial
    }

    fn command(&mut self, command: &Command, depth: usize) -> Option<String> {
        let is_prefix = |word: &&String| {
            PREFIXES.contains(&word.as_str()) || word.contains('=') || word.starts_with('-')
        };
        let words = &command.words[command.words.iter().take_while(is_prefix).count()..];
        let (program, rest) = words.split_first()?;
        let name = program
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let has_option = |wanted: fn(&str) -> bool| rest.iter().any(|word| wanted(word));
        let has_flag = |short: char, long: &str| {
            rest.iter().any(|word| {
                word == long
                    || (word.starts_with('-') && !word.starts_with("--") && word.contains(short))
            })
        };
        let is_excluded = |index: usize| {
            rest[index.saturating_sub(1)..=index]
                .iter()
                .any(|word| word.starts_with("--exclude"))
        };
        let operands = rest
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_excluded(*index));
        let operands: Vec<_> = operands
            .filter_map(|(_, word)| match word.split_once('=') {
                Some((option, value)) if option.starts_with('-') || name == "dd" => Some(value),
                _ => (!word.starts_with('-')).then_some(word.as_str()),
            })
            .collect();
        let all = |shell: &mut Self, paths: &[&str], access| {
            paths.iter().find_map(|path| shell.path(path, access))
        };
        let mut texts = operands
            .iter()
            .copied()
            .chain(command.documents.iter().map(String::as_str));
        let after_first = operands.get(1..).unwrap_or_default();
        match name.as_str() {
            "cd" | "pushd" | "set-location" => {
                self.dir = self.resolve(operands.first().unwrap_or(&"~"));
                None
            }
            "git" => match operands.first().copied() {
                Some("status" | "ls-files" | "check-ignore" | "commit") => None,
                Some("clean") if !has_flag('n', "--dry-run") => {
                    all(self, or_here(after_first), Access::Remove)
                }
                Some("stash") if has_flag('a', "--all") => self.path(".", Access::Remove),
                // Forced, it takes the ignored files too.
                Some("add") if has_flag('f', "--force") => or_here(after_first)
                    .iter()
                    .find_map(|path| files::check_search(self.view, &self.resolve(path), ".env")),
                Some("checkout" | "restore" | "rm" | "mv") => all(self, after_first, BLIND_WRITE),
                _ => all(self, after_first, Access::Read),
            },
            "find" if has_option(|word| word == "-delete") => operands
                .first()
                .filter(|start| **start != ".")
                .and_then(|start| self.path(start, Access::Remove)),
            "find" => None,
            "cp" | "mv" | "ln" | "install" | "rsync" | "copy-item" | "move-item" => {
                let (to, from) = operands.split_last()?;
                let into: Vec<_> = from
                    .iter()
                    .map(|from| format!("{to}/{}", from.rsplit('/').next().unwrap_or_default()))
                    .collect();
                all(
                    self,
                    from,
                    if matches!(name.as_str(), "mv" | "move-item") {
                        Access::Remove
                    } else {
                        Access::Read
                    },
                )
                .or_else(|| self.path(to, BLIND_WRITE))
                .or_else(|| into.iter().find_map(|path| self.path(path, BLIND_WRITE)))
            }
            "sed"
                if has_option(|word| {
                    word.starts_with("-i") || word.starts_with("--in-place") || word == "-Ei"
                }) =>
            {
                all(self, after_first, BLIND_WRITE)
            }
            name if FILTERS.contains(&name) => all(self, after_first, Access::Read),
            name if BLIND.contains(&name) => None,
            name if WRITERS.contains(&name)
                || has_option(|word| {
                    matches!(word, "--write" | "--fix" | "--in-place" | "-pi")
                }) =>
            {
                all(self, &operands, BLIND_WRITE)
            }
            name if REMOVERS.contains(&name) => all(self, &operands, Access::Remove),
            name if SHELLS.contains(&name) => texts.find_map(|script| self.nested(script, depth)),
            name if ["python", "node", "perl", "ruby"]
                .iter()
                .any(|language| name.starts_with(language)) =>
            {
                all(self, &operands, Access::Read)
                    .or_else(|| texts.find_map(|code| self.program(code)))
            }
            _ => all(self, &operands, Access::Read),
        }
    }

    /// The string literals of a program in any language.
    fn program(&mut self, code: &str) -> Option<String> {
        let writes =
            regex!(r#"(?i)write|dump|unlink|remove|rename|\brm|["'][wa]\+?b?["']"#).is_match(code);
        let literals = regex!(r#"["'`]([^"'`\s]{3,300})["'`]"#)
            .captures_iter(&code[..code.floor_char_boundary(MAX_BYTES)]);
        literals
            .filter(|found| found[1].contains('.'))
            .find_map(|found| self.path(&found[1], if writes { BLIND_WRITE } else { Access::Read }))
    }

    fn resolve(&self, word: &str) -> PathBuf {
        let word = match regex!(r"^\$\{?(HOME|PWD)\}?")
            .captures(word)
            .filter(|_| word.starts_with('$'))
        {
            Some(found) => word.replacen(&found[0], if &found[1] == "HOME" { "~" } else { "." }, 1),
            None => word.to_owned(),
        };
        self.view.follow_links(
            self.view
                .project
                .environment
                .expand(&self.dir, &word)
                .components()
                .collect(),
        )
    }

    fn path(&mut self, word: &str, access: Access) -> Option<String> {
        if word.is_empty() || word.len() > 1024 || word.contains('\n') {
            return None;
        }
        self.paths_left = self.paths_left.checked_sub(1)?;
        let Some(wildcard) = word.find(['*', '?']) else {
            return files::check(self.view, &self.resolve(word), access);
        };
        let (parent, rest) =
            word.split_at(word[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let (pattern, below) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let matcher = globset::Glob::new(pattern).ok()?.compile_matcher();
        let names = std::fs::read_dir(self.resolve(parent))
            .ok()?
            .flatten()
            .take(4 * MAX_PATHS)
            .filter_map(|entry| entry.file_name().into_string().ok());
        let mut matches = names.filter(|name| {
            (pattern.starts_with('.') || !name.starts_with('.'))
                && !name.contains(['*', '?'])
                && matcher.is_match(name)
        });
        matches.find_map(|name| self.path(&format!("{parent}{name}{below}"), access))
    }
}
