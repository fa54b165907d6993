//! Markdown's events, with the words that a renderer would drop. A person approves all of a
//! document's text, so none of it may vanish on its way to them.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// The cells of a row beyond its table's columns come as one more cell, and words after the language
/// of a block of code come as its first line.
pub fn whole<'a>(source: &'a str, parser: Parser<'a>) -> Vec<Event<'a>> {
    let mut events = Vec::new();
    let mut end_of_cell = 0;
    for (event, span) in parser.into_offset_iter() {
        match &event {
            Event::End(TagEnd::TableCell) => end_of_cell = span.end,
            Event::End(TagEnd::TableRow) => {
                let rest = source.get(end_of_cell..span.end).unwrap_or_default();
                let rest = rest.trim_matches(|c: char| c == '|' || c.is_whitespace());
                if !rest.is_empty() {
                    events.push(Event::Start(Tag::TableCell));
                    events.push(Event::Text(rest.into()));
                    events.push(Event::End(TagEnd::TableCell));
                }
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(opening)))
                if opening.contains(char::is_whitespace) =>
            {
                let line = Event::Text(format!("{opening}\n").into());
                events.extend([event, line]);
                continue;
            }
            _ => {}
        }
        events.push(event);
    }
    events
}
