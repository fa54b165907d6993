//! The command line. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use odoo_facts::changes::{self, CURRENT, NEWEST, OLDEST};

/// Checks the source of Odoo modules, and serves the Odoo SDD tools to agents over MCP.
#[derive(Parser)]
#[command(name = "odoo-sdd", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check modules. It exits with 0, with 1 if it finds an ERROR, or with 2 if it could not run
    Check(CheckOptions),
    /// Explain a model, a field, a method or an XML id: who defines it, and what uses it
    Inspect(InspectOptions),
    /// Port a module to a later version of Odoo, and list what is left to do by hand
    Port(PortOptions),
    /// Say why a rule matters, with an example and the fix
    Rule {
        /// The rule, such as unknown-field. Leave it out for a list of all
        name: Option<String>,
    },
    /// Print the set-up for an MCP client, or add it to the project in this folder
    Init(InitOptions),
    /// Answer the question that waits for you. It runs only at a terminal
    Approve,
    /// Show where the Odoo work in this project stands, and what comes next
    Status,
    /// Check the set-up of this project, and name each remedy
    Doctor,
    /// Stop all work in this project. `stop release` lets it go on
    Stop {
        /// Why you stop it, or the word release
        #[arg(trailing_var_arg = true)]
        reason: Vec<String>,
    },
    /// Serve the tools over MCP, on standard input and output. Your client starts this
    Mcp(McpOptions),
    /// Answer a hook of Claude Code or Codex. Your client starts this
    Guard(ProjectOption),
}

#[derive(Args)]
pub struct InitOptions {
    #[arg(value_enum)]
    pub client: Client,

    /// Add the set-up to the client's files, and keep all else that they hold
    #[arg(long)]
    pub write: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Client {
    #[value(alias = "claude-code")]
    Claude,
    Codex,
    Cursor,
}

#[derive(Args)]
pub struct ProjectOption {
    /// The project's folder. By default it is the folder that is open in the client
    #[arg(long, value_name = "FOLDER", value_parser = parse_folder)]
    pub project: Option<PathBuf>,
}

#[derive(Args)]
pub struct McpOptions {
    #[command(flatten)]
    pub place: ProjectOption,

    /// Where you answer questions. With a client that has no forms, it is always the terminal
    #[arg(long, value_enum, value_name = "WHERE", default_value_t = Ask::Client)]
    pub ask: Ask,

    /// Give no structured results, for a client that would show them to its model instead of the
    /// shorter text
    #[arg(long)]
    pub text_only: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Ask {
    Client,
    Terminal,
}

#[derive(Args)]
pub struct CheckOptions {
    /// A module, a folder of modules, or a file, which stands for its whole module
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,

    /// Odoo's source: a git checkout, or its package folder. Give it again for each other folder
    /// of addons that your modules depend on. The folders in ODOO_SDD_SOURCE are added
    #[arg(long = "odoo", value_name = "SOURCE")]
    pub sources: Vec<PathBuf>,

    /// The version of Odoo. By default it is that of the source, or else that of the manifest
    #[arg(long, value_name = "N", value_parser = parse_version)]
    pub odoo_version: Option<u32>,

    /// How to write the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// Run one kind of check, and leave out the other
    #[arg(long, value_enum, value_name = "KIND")]
    pub only: Option<Kind>,
}

#[derive(Args)]
pub struct InspectOptions {
    /// Such as sale.order, sale.order.state or sale.view_order_form
    pub name: String,

    /// A module or a folder of modules, which count as installed
    #[arg(default_value = ".")]
    pub path: PathBuf,

    /// Odoo's source, or another folder of addons, as for `check`
    #[arg(long = "odoo", value_name = "SOURCE")]
    pub sources: Vec<PathBuf>,

    /// More modules that count as installed, with commas between them
    #[arg(long, value_name = "MODULES", value_delimiter = ',')]
    pub with: Vec<String>,
}

#[derive(Args)]
pub struct PortOptions {
    /// The module's folder. Its files are changed in place
    #[arg(value_name = "PATH")]
    pub path: PathBuf,

    /// The version of Odoo to port to. The port starts from the version in the manifest
    #[arg(long, value_name = "N", value_parser = parse_version)]
    pub odoo_version: u32,

    /// The source of that version, and each other folder of addons that the module depends on.
    /// With it, more can be changed. The folders in ODOO_SDD_SOURCE are added
    #[arg(long = "odoo", value_name = "SOURCE")]
    pub sources: Vec<PathBuf>,

    /// List the changes, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Install,
    Security,
}

impl CheckOptions {
    pub fn wants(&self, kind: Kind) -> bool {
        self.only.is_none_or(|only| only == kind)
    }
}

fn parse_version(typed: &str) -> Result<u32, String> {
    changes::parse_major(typed)
        .ok_or_else(|| format!("give a version from {OLDEST} to {NEWEST}, such as {CURRENT}.0"))
}

fn parse_folder(typed: &str) -> Result<PathBuf, String> {
    match std::path::absolute(typed) {
        Ok(folder) if folder.is_dir() => Ok(folder),
        _ => Err("give a folder that exists".to_owned()),
    }
}
