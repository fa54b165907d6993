//! Follows values through a module's Python, from routes and methods that RPC can call to the
//! places where they do harm.
//!
//! Each entry point is run over abstract values. A call to one of the module's own functions is
//! followed with its arguments, so a helper is at fault only for what some caller gives it.
//!
//! - `program` is the parsed module, `value` what is known of one value, and `run` the state of the
//!   walk from one entry point. `entry_points` starts those walks.
//! - `statements`, `expressions` and `variables` walk the code. They call each other, as Python's
//!   grammar does. No other file takes part in that recursion.
//! - `attributes`, `operators`, `results`, `recordsets` and `guards` know what Python and Odoo do
//!   with a value.
//! - `sinks`, `tokens`, `sudo`, `route_settings` and `literals` make the findings.

mod access_rules;
mod attributes;
mod call;
mod entry_points;
mod expressions;
mod flow;
mod guards;
mod harm;
mod literals;
mod models;
mod operators;
mod own_functions;
mod paths;
mod program;
mod recordsets;
mod results;
mod route;
mod route_settings;
mod run;
mod sinks;
mod statements;
mod sudo;
mod syntax;
mod tokens;
mod traits;
mod unit;
mod value;
mod variables;

use rayon::prelude::*;

pub use self::access_rules::RULES;
pub use self::models::NewModel;
use self::program::Program;
pub use self::unit::Script;
use self::unit::{Source, Unit};
use super::file::File;
use crate::addons::python;
use crate::checks::Finding;

pub struct PythonScan<'f> {
    pub findings: Vec<Finding>,
    pub models: Vec<NewModel<'f>>,
}

/// Scans the Python among the `files`, and the `scripts` that the data files hold.
pub fn scan<'f>(module: &str, files: &'f [File], scripts: &'f [Script]) -> PythonScan<'f> {
    let python_files = files.iter().filter(|file| file.is_python());
    let mut sources: Vec<_> = python_files.map(Source::of_file).collect();
    sources.extend(scripts.iter().map(Source::of_script));
    let trees: Vec<_> = sources
        .par_iter()
        .map(|source| python::tree(source.text))
        .collect();

    let mut program = Program::default();
    let mut findings = Vec::new();
    let mut models = Vec::new();
    for (&source, tree) in sources.iter().zip(&trees) {
        match tree {
            Ok(tree) => {
                let unit = Unit::new(module, source, tree.suite());
                findings.extend(literals::scan(&unit));
                models.extend(models::made_in(source, tree.suite()));
                program.add(unit);
            }
            Err(broken) if source.file.is_python() => {
                findings.push(Finding::not_read(&source.file.path, broken));
            }
            // A script that cannot be parsed does not run, and the rest of its file was read.
            Err(_) => {}
        }
    }
    findings.extend(entry_points::follow_all(&program));
    PythonScan { findings, models }
}
