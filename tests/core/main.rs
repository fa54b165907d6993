//! The core's behaviour through its public face, on real files, with a scripted person.
//! What needs the host or Odoo is in `tests/e2e`.

mod arguments;
mod checkpoints;
mod checks;
mod command_line;
mod documents;
mod finished;
mod flaws;
mod gates;
mod guard;
mod interface;
mod last_word;
mod limits;
mod manuals;
mod moving;
mod other_tools;
mod ownership;
mod panel;
mod parameters;
mod policy;
#[cfg(unix)]
mod questions;
mod recovery;
mod reference;
#[cfg(unix)]
mod restoring;
mod rules_page;
mod settings;
mod sharing;
mod short_path;
mod support;
mod translations;
