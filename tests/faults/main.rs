//! What the tools do when a request to Odoo fails, tried at every request in turn.
//!
//! The real tools run on real files. Odoo is a stand-in in memory, so these tests need no network
//! and never wait. They judge only our own logic: what Odoo does is judged on real Odoo, in
//! `tests/e2e`.

mod batch;
mod diff;
mod journal;
mod last_word;
mod limits;
mod odoo;
mod panel;
mod purge;
mod questions;
mod reconcile;
mod scene;
#[expect(dead_code, reason = "tests/core uses the rest")]
#[path = "../core/support.rs"]
mod support;
mod sweep;
mod undo;
