//! `odoo-sdd mcp`.

use std::path::Path;

use sdd_base::Refusal;
use sdd_mcp::{Options, Results};
use sdd_workflow::Asking;

use crate::arguments::{Ask, McpOptions};

pub fn run(options: &McpOptions, package_dir: Option<&Path>) -> Result<(), Refusal> {
    let asking = match options.ask {
        Ask::Client => Asking::InClient,
        Ask::Terminal => Asking::AtTerminal,
    };
    let results = if options.text_only {
        Results::TextOnly
    } else {
        Results::TextAndStructure
    };
    sdd_mcp::serve(Options {
        project: options.place.project.clone(),
        asking,
        results,
        language: super::language(),
        package_dir: package_dir.map(Path::to_owned),
    })
}
