//! What the programs of a shell command do to the paths among their words.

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
/// Any other program is taken to read its operands. If it writes one after all, the trust record
/// or the drift check sees it.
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

const COPIERS: &[&str] = &["cp", "ln", "install", "rsync", "copy-item"];
const MOVERS: &[&str] = &["mv", "move-item"];
const INTERPRETERS: &[&str] = &["python", "node", "perl", "ruby"];
const WRITING_OPTIONS: &[&str] = &["--write", "--fix", "--in-place", "-pi"];

/// One run of a program, without the words before it, such as `sudo`.
pub struct Invocation<'a> {
    /// Without its folder, in lower case.
    name: String,
    words: &'a [String],
    /// The words that are no options, and the values of options such as `--file=x`.
    pub operands: Vec<&'a str>,
}

/// What an [`Invocation`] does.
pub enum Action<'a> {
    Nothing,
    ChangeFolder(&'a str),
    Read(&'a [&'a str]),
    Write(&'a [&'a str]),
    Remove(&'a [&'a str]),
    /// It reads everything under these paths, hidden and ignored files too.
    ReadAll(&'a [&'a str]),
    Copy {
        from: &'a [&'a str],
        to: &'a str,
    },
    Move {
        from: &'a [&'a str],
        to: &'a str,
    },
    /// Its operands and here-documents are shell scripts.
    RunShell,
    /// Its operands and here-documents are files or code of another language.
    RunCode,
}

impl<'a> Invocation<'a> {
    /// `None` if the words name no program.
    pub fn of(words: &'a [String]) -> Option<Self> {
        let is_prefix =
            |word: &str| PREFIXES.contains(&word) || word.contains('=') || word.starts_with('-');
        let start = words.iter().position(|word| !is_prefix(word))?;
        let (program, words) = words[start..].split_first()?;
        let name = file_name(program).to_ascii_lowercase();
        let operands = operands(&name, words);
        Some(Self {
            name,
            words,
            operands,
        })
    }

    pub fn action(&self) -> Action<'_> {
        let all = self.operands.as_slice();
        match self.name.as_str() {
            "cd" | "pushd" | "set-location" => Action::ChangeFolder(all.first().unwrap_or(&"~")),
            "git" => self.git_action(),
            "find" => match all {
                [start, ..] if *start != "." && self.has_word("-delete") => {
                    Action::Remove(&all[..1])
                }
                _ => Action::Nothing,
            },
            name if COPIERS.contains(&name) || MOVERS.contains(&name) => match all.split_last() {
                Some((to, from)) if MOVERS.contains(&name) => Action::Move { from, to },
                Some((to, from)) => Action::Copy { from, to },
                None => Action::Nothing,
            },
            "sed" if self.edits_in_place() => Action::Write(self.after_first()),
            name if FILTERS.contains(&name) => Action::Read(self.after_first()),
            name if BLIND.contains(&name) => Action::Nothing,
            name if WRITERS.contains(&name) => Action::Write(all),
            _ if WRITING_OPTIONS.iter().any(|option| self.has_word(option)) => Action::Write(all),
            name if REMOVERS.contains(&name) => Action::Remove(all),
            name if SHELLS.contains(&name) => Action::RunShell,
            name if INTERPRETERS.iter().any(|start| name.starts_with(start)) => Action::RunCode,
            _ => Action::Read(all),
        }
    }

    fn git_action(&self) -> Action<'_> {
        let paths = self.after_first();
        let paths_or_here = if paths.is_empty() { &["."] } else { paths };
        match self.operands.first().copied() {
            Some("status" | "ls-files" | "check-ignore" | "commit") => Action::Nothing,
            Some("clean") if !self.has_flag('n', "--dry-run") => Action::Remove(paths_or_here),
            Some("stash") if self.has_flag('a', "--all") => Action::Remove(&["."]),
            // Forced, it takes the ignored files too.
            Some("add") if self.has_flag('f', "--force") => Action::ReadAll(paths_or_here),
            Some("checkout" | "restore" | "rm" | "mv") => Action::Write(paths),
            _ => Action::Read(paths),
        }
    }

    fn after_first(&self) -> &[&str] {
        self.operands.get(1..).unwrap_or_default()
    }

    fn has_word(&self, wanted: &str) -> bool {
        self.words.iter().any(|word| word == wanted)
    }

    fn has_flag(&self, short: char, long: &str) -> bool {
        let is_short_group = |word: &str| word.starts_with('-') && !word.starts_with("--");
        self.words
            .iter()
            .any(|word| word == long || (is_short_group(word) && word.contains(short)))
    }

    fn edits_in_place(&self) -> bool {
        self.words
            .iter()
            .any(|word| word.starts_with("-i") || word.starts_with("--in-place") || word == "-Ei")
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

fn operands<'a>(program: &str, words: &'a [String]) -> Vec<&'a str> {
    let mut operands = Vec::new();
    for (index, word) in words.iter().enumerate() {
        // What `--exclude` names is not touched.
        let with_previous = &words[index.saturating_sub(1)..=index];
        if with_previous
            .iter()
            .any(|word| word.starts_with("--exclude"))
        {
            continue;
        }
        match word.split_once('=') {
            Some((option, value)) if option.starts_with('-') || program == "dd" => {
                operands.push(value);
            }
            _ if word.starts_with('-') => {}
            _ => operands.push(word),
        }
    }
    operands
}
