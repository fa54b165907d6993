//! The `odoo-sdd` command, as `cargo install` builds it. The npm package runs it through the addon.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(odoo_sdd_cli::run(env::args_os().skip(1)).code())
}
