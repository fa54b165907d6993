//! The `odoo-sdd` command: the install and security checks for CI, pre-commit and editors.
//!
//! It needs no DSH, project settings or server, and only `port` writes files.

mod arguments;
mod check;
mod discovery;
mod formats;
mod inspect;
mod passes;
mod port;
mod report;
mod rule;
mod selection;
mod sources;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::iter;

use clap::Parser;
use sdd_base::{Refusal, panic};

use self::arguments::{Arguments, Command};
pub use self::report::Status;

/// Runs the command with these arguments, which do not include the program's name.
pub fn run(arguments: impl Iterator<Item = OsString>) -> Status {
    let arguments = iter::once("odoo-sdd".into()).chain(arguments);
    let command = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments.command,
        Err(usage) => return show_usage(&usage),
    };
    let problem = match panic::contain(|| answer(&command)) {
        Ok(Ok(status)) => return status,
        Ok(Err(refusal)) => refusal.to_string(),
        Err(cause) => {
            format!("The command stopped on a bug of its own ({cause}). Please report it.")
        }
    };
    // If the error stream is closed too, the exit code is all that is left.
    let _ = writeln!(io::stderr(), "odoo-sdd: {problem}");
    Status::CouldNotRun
}

/// Shows the help or the version that was asked for, or what is wrong with the arguments.
fn show_usage(usage: &clap::Error) -> Status {
    match usage.print() {
        Ok(()) if !usage.use_stderr() => Status::Passed,
        _ => Status::CouldNotRun,
    }
}

fn answer(command: &Command) -> Result<Status, Refusal> {
    match command {
        Command::Check(options) => {
            let report = check::run(options)?;
            print(&formats::render(&report, options.format))?;
            Ok(report.status())
        }
        Command::Inspect(options) => {
            print(&inspect::run(options)?)?;
            Ok(Status::Passed)
        }
        Command::Port(options) => {
            print(&port::run(options)?)?;
            Ok(Status::Passed)
        }
        Command::Rule { name } => {
            print(&rule::explain(name.as_deref())?)?;
            Ok(Status::Passed)
        }
    }
}

fn print(output: &str) -> Result<(), Refusal> {
    // This stream drops the colours unless it is a terminal that wants them.
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(output.as_bytes())
        .and_then(|()| stdout.flush())
    {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Refusal(format!(
            "The output could not be written: {error}."
        ))),
        _ => Ok(()),
    }
}
