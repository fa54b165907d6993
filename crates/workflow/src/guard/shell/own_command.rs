//! The parts of the `odoo-sdd` command that are not for an agent's shell.

use sdd_base::regex;

use super::words::Invocation;

pub const DENIAL: &str = "Blocked: this use of the odoo-sdd command is for the person and their \
    client, and not for you. Ask the person to run it at their own terminal.";

/// Programs that start the command which their other words name.
const LAUNCHERS: &[&str] = &[
    "npx", "npm", "pnpm", "pnpx", "yarn", "bunx", "node", "script", "expect", "unbuffer", "tmux",
    "screen",
];

/// Whether it would answer a question, release a stop, or play the client, who passes on answers.
pub fn acts_for_person(invocation: &Invocation) -> bool {
    let name = invocation.name.as_str();
    if !name.starts_with("odoo-sdd") && !LAUNCHERS.contains(&name) {
        return false;
    }
    let line = format!("{name} {}", invocation.words.join(" "));
    regex!(r"odoo-sdd\S* +(approve|stop|mcp|guard)\b").is_match(&line)
}
