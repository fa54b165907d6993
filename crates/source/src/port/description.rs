//! Ports the page that describes a module, which Odoo parses while it installs.

use odoo_facts::renames::DECLARED_DESCRIPTIONS;

use super::draft::Draft;
use super::job::Job;

pub const PATH: &str = "static/description/index.html";

pub fn port(job: &Job, draft: &mut Draft) {
    draft.pass(|text, edits| {
        if !job.trip.has(DECLARED_DESCRIPTIONS)
            && text.content.starts_with("<?xml ")
            && let Some((declaration, _)) = text.content.split_once("?>")
        {
            let removal = edits.removal(0..declaration.len() + "?>".len());
            edits.rewrite(
                vec![removal],
                "the XML declaration removed: Odoo refuses it",
            );
        }
    });
}
