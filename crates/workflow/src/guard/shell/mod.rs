//! Which guarded files a shell command names.
//!
//! A shell can always hide a path, so this blocks only what is plain, and lets all else run. The
//! trust record, redaction and the plugin's copies catch the rest.
//!
//! `lexer` splits a script into commands, and `words` takes one apart. `programs` says what it does
//! to its paths, with `git`, `find`, `sed` and `code` for those that need more than a table.
//! `script` holds that against the guarded files.

mod code;
mod find;
mod git;
mod lexer;
mod own_command;
mod programs;
mod script;
mod sed;
mod words;

pub use self::script::{check, check_program};
