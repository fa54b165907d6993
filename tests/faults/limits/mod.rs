//! Tests that go past those limits in `docs/limits.md` that need an Odoo.
//!
//! `tests/core/limits/covered.txt` names the tests of each row.

mod batches;
mod data;
mod imports;
mod modules;
mod reading;
mod script;
#[path = "../../core/limits/shared.rs"]
mod shared;
mod stored_time;
mod time;
mod workbook;
