//! The passes over a Python file, and over the Python that stands in a data file.

mod arguments;
mod calls;
mod constraints;
mod create;
mod display_name;
pub mod fields;
mod hooks;
mod imports;
mod members;
mod outside_names;
mod search;
pub mod strings;
pub mod syntax;
pub mod units;
pub mod values;

use ruff_python_ast::Stmt;

use super::draft::Draft;
use super::edits::Edits;
use super::job::Job;
use crate::addons::python;

type Pass = fn(&Job, &[Stmt], &mut Edits);

/// What is left is listed last, when all that can be rewritten is gone.
const PASSES: [Pass; 13] = [
    strings::port,
    fields::port,
    constraints::port,
    display_name::port,
    create::port,
    hooks::port,
    search::port,
    arguments::port,
    calls::port,
    members::port,
    outside_names::port_uses,
    imports::port,
    members::leave_outdated,
];

pub fn port(job: &Job, draft: &mut Draft) {
    for pass in PASSES {
        draft.pass(|text, edits| {
            if let Ok(parsed) = python::tree(text) {
                pass(job, parsed.suite(), edits);
            }
        });
    }
}
