//! Tests that go past the limits in `docs/limits.md`, with a file for each section of that page.
//!
//! The limits that need an Odoo are in `tests/faults/limits`. `covered.txt` names the tests of each
//! row.

mod checks;
mod covered;
mod files;
mod guard;
mod host;
mod reading;
mod shared;
mod specs;
mod time;
