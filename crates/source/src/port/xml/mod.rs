//! The passes over an XML data file.

mod assets;
mod chatter;
mod conditions;
mod embedded;
mod groups;
mod kanban;
mod lists;
mod markup;
mod modifiers;
mod records;
mod search;
mod shortcuts;
mod spots;
mod view_fields;
mod xpath;

use roxmltree::{Document, Node, ParsingOptions};

use super::draft::Draft;
use super::edits::Edits;
use super::job::Job;

/// It is given the root element.
type Pass = fn(&Job, Node, &mut Edits);

/// A pass that writes new markup comes before those that may have to port it further.
const PASSES: [Pass; 13] = [
    assets::port,
    shortcuts::port,
    groups::port,
    records::port_names,
    records::port_values,
    modifiers::port_columns,
    modifiers::port,
    view_fields::port,
    view_fields::port_active_id,
    chatter::port,
    kanban::port,
    search::port,
    lists::port,
];

pub fn port(job: &Job, draft: &mut Draft) {
    // The positions of what an entity stands for are not those of the text.
    if draft.text().content.contains("<!ENTITY") {
        draft.pass(|_, edits| edits.leave(0, "This file is not ported: it declares entities."));
        return;
    }
    for pass in PASSES {
        draft.pass(|text, edits| {
            let options = ParsingOptions {
                allow_dtd: true,
                ..ParsingOptions::default()
            };
            if let Ok(document) = Document::parse_with_options(&text.content, options)
                && let root = document.root_element()
                && matches!(markup::tag(root), "odoo" | "openerp" | "data")
            {
                pass(job, root, edits);
            }
        });
    }
}
