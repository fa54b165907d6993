//! The commands of git that take files out of the working folder.

use std::path::Path;

use super::words::Invocation;

/// The folders that `-C` names, and the command after git's own options.
pub fn subcommand<'a>(git: &Invocation<'a>) -> Option<(Vec<&'a str>, Invocation<'a>)> {
    let mut folders = Vec::new();
    let mut rest = git.words;
    loop {
        let (word, after) = rest.split_first()?;
        rest = match word.as_str() {
            "-C" => {
                folders.push(after.first()?.as_str());
                &after[1..]
            }
            "-c" | "--git-dir" | "--work-tree" => after.get(1..)?,
            option if option.starts_with('-') => after,
            name => {
                let name = name.to_owned();
                return Some((folders, Invocation { name, words: after }));
            }
        };
    }
}

/// For `rm` and `restore`.
pub fn changes_only_the_index(command: &Invocation) -> bool {
    let is_staged = command.has_flag('S', "--staged") && !command.has_flag('W', "--worktree");
    is_staged || command.has_word("--cached") || command.has_flag('n', "--dry-run")
}

/// For `checkout` and `restore`.
pub fn settles_a_merge(command: &Invocation) -> bool {
    command.has_word("--ours") || command.has_word("--theirs")
}

/// A removal of the files that git does not track.
pub struct Cleaning<'a> {
    pub paths: Vec<&'a str>,
    /// Git ignores `.sdd/`.
    pub takes_ignored: bool,
    /// A spec is such files until someone commits it.
    pub takes_untracked: bool,
    spared: Vec<&'a str>,
}

impl<'a> Cleaning<'a> {
    /// For `clean` and `stash`. `None` if the command removes no folder, or puts no ignored file
    /// away. What a stash takes comes back with `git stash pop`.
    pub fn of(command: &Invocation<'a>) -> Option<Self> {
        const SPARING: &[&str] = &["-e", "--exclude"];
        let mut paths = command.operands(&["-e", "--exclude", "-m", "--message"]);
        let (takes_ignored, takes_untracked);
        if command.name == "stash" {
            let only_saves = paths
                .first()
                .is_none_or(|word| matches!(*word, "push" | "save"));
            if !only_saves || !command.has_flag('a', "--all") {
                return None;
            }
            paths = command
                .words
                .iter()
                .skip_while(|word| *word != "--")
                .skip(1)
                .map(String::as_str)
                .collect();
            takes_ignored = true;
            takes_untracked = false;
        } else {
            let enters_folders = command.has_letter('d') || !paths.is_empty();
            if !enters_folders || command.has_flag('n', "--dry-run") {
                return None;
            }
            takes_ignored = command.has_letter('x') || command.has_letter('X');
            // Whether a spec is committed is for git to know. If it is not, it is offered back.
            if !takes_ignored {
                return None;
            }
            takes_untracked = !command.has_letter('X');
        }
        if paths.is_empty() {
            paths.push(".");
        }
        Some(Self {
            paths,
            takes_ignored,
            takes_untracked,
            spared: command.values_of(SPARING),
        })
    }

    /// Whether an `-e` names the folder. `-X` takes what `-e` names, so it spares nothing.
    pub fn spares(&self, folder: &Path) -> bool {
        let names_it = |pattern: &&str| {
            let pattern = pattern.trim_end_matches('*').trim_matches('/');
            let glob = globset::Glob::new(&format!("**/{pattern}"));
            glob.is_ok_and(|glob| glob.compile_matcher().is_match(folder))
        };
        self.takes_untracked && self.spared.iter().any(names_it)
    }
}
