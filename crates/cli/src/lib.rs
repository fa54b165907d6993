//! The `odoo-sdd` command. It needs no DSH.
//!
//! The checks are for CI, pre-commit and editors. They need no project settings or server, and only
//! `port` writes files. The commands in `agents` bring the whole plugin to MCP clients.

mod agents;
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
mod staging;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::iter;
use std::path::Path;

use clap::Parser;
use sdd_base::{Refusal, panic};

use self::agents::terminal::Terminal;
use self::agents::{hook, init, server};
use self::arguments::{Arguments, Command};
pub use self::report::Status;

/// Runs the command with these arguments, which do not include the program's name.
pub fn run(arguments: impl Iterator<Item = OsString>) -> Status {
    run_from(None, arguments)
}

/// [`run`] for a command that may be part of the npm package in `package_dir`.
pub fn run_from(package_dir: Option<&Path>, arguments: impl Iterator<Item = OsString>) -> Status {
    let arguments = iter::once("odoo-sdd".into()).chain(arguments);
    let command = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments.command,
        Err(usage) => return show_usage(&usage),
    };
    let problem = match panic::contain(|| answer(&command, package_dir)) {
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

fn answer(command: &Command, package_dir: Option<&Path>) -> Result<Status, Refusal> {
    let terminal = || Terminal::new(package_dir);
    let output = match command {
        Command::Check(options) => {
            let report = check::run(options)?;
            print(&formats::render(&report, options.format))?;
            return Ok(report.status());
        }
        Command::Mcp(options) => {
            server::run(options, package_dir)?;
            return Ok(Status::Passed);
        }
        Command::Inspect(options) => inspect::run(options)?,
        Command::Port(options) => port::run(options)?,
        Command::Rule { name } => rule::explain(name.as_deref())?,
        Command::Init(options) => init::run(options)?,
        Command::Approve => terminal().answer_question()?,
        Command::Status => terminal().command("odoo-sdd", "")?,
        Command::Doctor => terminal().command("odoo-sdd-doctor", "")?,
        Command::Stop { reason } => terminal().stop_or_release(&reason.join(" "))?,
        Command::Guard(options) => hook::run(options)?,
    };
    print(&output)?;
    Ok(Status::Passed)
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
