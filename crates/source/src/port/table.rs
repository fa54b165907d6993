//! Ports a CSV file: the fields in its header, and the XML ids in its cells.

use odoo_facts::changes::Subject;

use super::draft::Draft;
use super::edits::Span;
use super::field_paths::{self, Access};
use super::job::Job;
use super::names;

pub fn port(job: &Job, draft: &mut Draft) {
    let file_name = draft.path.rsplit('/').next().unwrap_or_default();
    let model = file_name.split('-').next().unwrap_or_default();
    let model = model.trim_end_matches(".csv");
    draft.pass(|text, edits| {
        if let Some(advice) = job.advice(Subject::Model, model) {
            edits.leave(0, advice);
        }
        let rows = rows(&text.content);
        let Some((header, records)) = rows.split_first() else {
            return;
        };
        for (column, title) in header.iter().enumerate() {
            let words = &text.content[title.clone()];
            let length = words.find([':', '/']).unwrap_or(words.len());
            let field = title.start..title.start + length;
            field_paths::port(job, Some(model), field, Access::Write, edits);
            if words.ends_with(":id") || words.ends_with("/id") {
                for cell in records.iter().filter_map(|cells| cells.get(column)) {
                    names::port_xml_id(job, cell.clone(), edits);
                }
            }
        }
    });
}

/// The span of each cell, without its quotes.
fn rows(text: &str) -> Vec<Vec<Span>> {
    let mut rows = Vec::new();
    let mut cells = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    for (at, character) in text.char_indices().chain([(text.len(), '\n')]) {
        if character == '"' {
            is_quoted = !is_quoted;
        }
        if is_quoted || !matches!(character, ',' | '\n') {
            continue;
        }
        let cell = text[start..at].trim_end_matches(['"', '\r']);
        let quotes = usize::from(cell.starts_with('"'));
        cells.push(start + quotes..start + cell.len());
        start = at + 1;
        if character == '\n' {
            rows.push(std::mem::take(&mut cells));
        }
    }
    rows
}
