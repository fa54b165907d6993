//! What the programs of a shell command do to the paths among their words.

use super::find::Deletion;
use super::git::{self, Cleaning};
use super::sed::Substitutions;
use super::words::Invocation;
use crate::pipeline::documents::Document;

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
    "rmdir",
    "chmod",
    "chown",
    "wc",
    "file",
    "readlink",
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
    "patch",
    "touch",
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
const REMOVERS: &[&str] = &["rm", "shred", "unlink", "remove-item", "del", "rd"];
const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "eval"];
const COPIERS: &[&str] = &["cp", "ln", "install", "rsync", "copy-item"];
const MOVERS: &[&str] = &["mv", "move-item"];
const INTERPRETERS: &[&str] = &["python", "node", "perl", "ruby"];
const WRITING_OPTIONS: &[&str] = &["--write", "--fix", "--in-place"];

/// What follows one of these is not opened, or not shown.
const UNTOUCHED_VALUES: &[&str] = &["--exclude", "--exclude-dir", "--env-file"];
/// Options of the filters that are followed by a value which is no file.
const FILTER_OPTIONS: &[&str] = &[
    "-A",
    "-B",
    "-C",
    "-m",
    "-g",
    "--glob",
    "--include",
    "--exclude",
    "--exclude-dir",
];

/// What an [`Invocation`] does.
pub enum Action<'a> {
    Nothing,
    ChangeFolder(&'a str),
    Read(Vec<&'a str>),
    Write(Vec<&'a str>),
    /// It edits the files in a way whose result can be worked out.
    Substitute(Substitutions, Vec<&'a str>),
    Remove(Vec<&'a str>),
    /// It reads everything under these paths, hidden and ignored files too.
    ReadAll(Vec<&'a str>),
    Copy {
        from: Vec<&'a str>,
        to: &'a str,
    },
    Move {
        from: Vec<&'a str>,
        to: &'a str,
    },
    Clean(Cleaning<'a>),
    Find(Deletion<'a>),
    /// These and its here-documents are shell scripts.
    RunShell(Vec<&'a str>),
    /// These and its here-documents are files or code of another language.
    RunCode(Vec<&'a str>),
    /// It does that in this folder.
    In(&'a str, Box<Action<'a>>),
}

pub fn action<'a>(invocation: &Invocation<'a>) -> Action<'a> {
    let mut all = invocation.operands(UNTOUCHED_VALUES);
    match invocation.name.as_str() {
        "cd" if invocation.has_word("-") => Action::ChangeFolder("-"),
        "popd" => Action::ChangeFolder("-"),
        "cd" | "pushd" | "set-location" => Action::ChangeFolder(all.first().unwrap_or(&"~")),
        "git" => git_action(invocation),
        "find" => Deletion::of(invocation).map_or(Action::Nothing, Action::Find),
        name if COPIERS.contains(&name) || MOVERS.contains(&name) => match all.pop() {
            Some(to) if MOVERS.contains(&name) => Action::Move { from: all, to },
            Some(to) => Action::Copy { from: all, to },
            None => Action::Nothing,
        },
        "dd" => dd_action(invocation),
        "vi" | "vim" if invocation.has_word("-R") => Action::Read(all),
        "sed" | "perl" if edits_in_place(invocation) => edit_in_place(invocation),
        name if FILTERS.contains(&name) => {
            let operands = invocation.operands(FILTER_OPTIONS);
            Action::Read(operands.into_iter().skip(1).collect())
        }
        name if BLIND.contains(&name) => Action::Nothing,
        name if WRITERS.contains(&name) => Action::Write(all),
        _ if WRITING_OPTIONS
            .iter()
            .any(|option| invocation.has_word(option)) =>
        {
            Action::Write(all)
        }
        name if REMOVERS.contains(&name) => Action::Remove(all),
        name if SHELLS.contains(&name) => Action::RunShell(all),
        name if INTERPRETERS.iter().any(|start| name.starts_with(start)) => Action::RunCode(all),
        _ => Action::Read(all),
    }
}

fn dd_action<'a>(invocation: &Invocation<'a>) -> Action<'a> {
    let value_of = |key| {
        invocation
            .words
            .iter()
            .find_map(|word| word.strip_prefix(key))
    };
    let from = Vec::from_iter(value_of("if="));
    match value_of("of=") {
        Some(to) if from.is_empty() => Action::Write(vec![to]),
        Some(to) => Action::Copy { from, to },
        None => Action::Read(from),
    }
}

fn git_action<'a>(invocation: &Invocation<'a>) -> Action<'a> {
    let Some((folders, command)) = git::subcommand(invocation) else {
        return Action::Nothing;
    };
    let paths = command.operands(&["-m", "--message", "-b", "-B"]);
    let action = match command.name.as_str() {
        "status" | "ls-files" | "check-ignore" | "commit" | "reset" => Action::Nothing,
        "clean" | "stash" => Cleaning::of(&command).map_or(Action::Nothing, Action::Clean),
        // Forced, it takes the ignored files too.
        "add" if command.has_flag('f', "--force") && paths.is_empty() => Action::ReadAll(vec!["."]),
        "add" if command.has_flag('f', "--force") => Action::ReadAll(paths),
        "rm" | "restore" if git::changes_only_the_index(&command) => Action::Nothing,
        // A file that git has put back carries no authority until the person accepts it.
        "checkout" | "restore" if git::settles_a_merge(&command) => Action::Nothing,
        "checkout" | "restore" if paths.iter().all(|path| is_document(path)) => Action::Read(paths),
        "rm" => Action::Remove(paths),
        "checkout" | "restore" | "mv" => Action::Write(paths),
        _ => Action::Read(paths),
    };
    let from_last = folders.into_iter().rev();
    from_last.fold(action, |action, folder| {
        Action::In(folder, Box::new(action))
    })
}

/// Getting a document back from git is the cure for an edit that nobody has approved.
fn is_document(path: &str) -> bool {
    Document::ALL
        .iter()
        .any(|document| path.ends_with(document.file()))
}

fn edits_in_place(invocation: &Invocation) -> bool {
    let is_switch = |word: &String| sdd_base::regex!(r"^(-[Enrpl0]*i|--in-place)").is_match(word);
    invocation.words.iter().any(is_switch)
}

fn edit_in_place<'a>(invocation: &Invocation<'a>) -> Action<'a> {
    const SCRIPT_OPTIONS: &[&str] = &["-e", "--expression", "-pe"];
    let mut scripts = invocation.values_of(SCRIPT_OPTIONS);
    let mut files = invocation.operands(SCRIPT_OPTIONS);
    // On macOS an empty word follows `-i`.
    files.retain(|file| !file.is_empty());
    if scripts.is_empty() && !files.is_empty() {
        scripts.push(files.remove(0));
    }
    match Substitutions::parse(invocation, &scripts.join("\n")) {
        Some(substitutions) => Action::Substitute(substitutions, files),
        None => Action::Write(files),
    }
}
