//! Reading and writing the Markdown of a fragment.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use sdd_base::text::{one_line, regex};

/// Parses Markdown. Comments are left out, and all other HTML becomes text.
pub fn events(markdown: &str) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    let mut html_block = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES) {
        match event {
            Event::Start(Tag::HtmlBlock) => html_block.clear(),
            Event::Html(html) => html_block += &html,
            Event::End(TagEnd::HtmlBlock) => push_as_paragraph(&mut events, &html_block),
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::InlineHtml(html) => events.push(Event::Text(html)),
            other => events.push(other),
        }
    }
    events
}

fn push_as_paragraph(events: &mut Vec<Event>, html: &str) {
    let without_comments = regex!(r"(?s)<!--.*?(-->|\z)").replace_all(html, "");
    let text = without_comments.trim();
    if !text.is_empty() {
        events.push(Event::Start(Tag::Paragraph));
        events.push(Event::Text(text.to_owned().into()));
        events.push(Event::End(TagEnd::Paragraph));
    }
}

/// Any text as one line of Markdown that shows it literally.
pub fn literal(text: &str) -> String {
    let line = one_line(text);
    let escaped = regex!(r"[\\`*\[\]<>|&#]|\b_|_\b|^[-+=~]").replace_all(&line, r"\$0");
    // A leading `1.` would start a list.
    regex!(r"^(\d+)([.)] )")
        .replace(&escaped, r"$1\$2")
        .into_owned()
}

/// A name as inline code.
pub fn code(name: &str) -> String {
    format!("`{}`", one_line(name).replace('`', ""))
}
