//! A document as plain text, passage by passage, for a question or a handoff to quote.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use sdd_base::text::{self, regex};

use super::markdown;
use crate::markdown_events;

/// A paragraph, an item of a list, a row of a table, a block of code or a lesser heading.
#[derive(Debug, PartialEq)]
pub struct Passage {
    /// The `##` heading above it. It is empty if there is none.
    pub heading: String,
    pub text: String,
}

impl Passage {
    /// Whether its heading starts with `name`, in any case and after any numbering.
    pub fn is_under(&self, name: &str) -> bool {
        let words = self
            .heading
            .trim_start_matches(|c: char| !c.is_alphabetic());
        words.to_lowercase().starts_with(&name.to_lowercase())
    }
}

#[derive(Default)]
struct Reader {
    passages: Vec<Passage>,
    heading: String,
    words: String,
    has_title: bool,
    /// Whether nothing, not even a comment, has followed `heading`.
    is_section_empty: bool,
}

impl Reader {
    fn take_words(&mut self) -> String {
        let words = std::mem::take(&mut self.words);
        text::one_line(words.trim_end_matches(" | "))
    }

    fn end_passage(&mut self) {
        let text = self.take_words();
        // Words in angle brackets may be meant, though they look like a placeholder.
        if text.contains('<') || !markdown::is_placeholder(&text) {
            let heading = self.heading.clone();
            self.passages.push(Passage { heading, text });
        }
    }

    /// A heading with nothing under it is all that its section says.
    fn end_section(&mut self) {
        if std::mem::take(&mut self.is_section_empty) {
            self.words = std::mem::take(&mut self.heading);
            self.end_passage();
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(HeadingLevel::H1) => {
                self.heading.clear();
                // The title is no passage.
                if !self.has_title && self.passages.is_empty() {
                    self.words.clear();
                }
                self.has_title = true;
                self.end_passage();
            }
            TagEnd::Heading(HeadingLevel::H2) => {
                self.heading = self.take_words();
                self.is_section_empty = true;
            }
            TagEnd::TableCell => self.words += " | ",
            TagEnd::HtmlBlock => {
                let comment = regex!(r"(?s)<!--.*?(-->|\z)");
                self.words = comment.replace_all(&self.words, "").into_owned();
                self.end_passage();
            }
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image => {}
            _ => self.end_passage(),
        }
    }
}

/// Comments and placeholders are left out.
pub fn of(document: &str) -> Vec<Passage> {
    let mut reader = Reader::default();
    let parser = Parser::new_ext(document, Options::ENABLE_TABLES);
    for event in markdown_events::whole(document, parser) {
        let is_heading =
            matches!(event, Event::Start(Tag::Heading { level, .. }) if level <= HeadingLevel::H2);
        if is_heading {
            reader.end_section();
        } else if matches!(event, Event::Start(_)) {
            reader.is_section_empty = false;
        }
        match event {
            Event::Start(Tag::List(_) | Tag::CodeBlock(_) | Tag::Heading { .. }) => {
                reader.end_passage();
            }
            Event::End(tag) => reader.end(tag),
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::Text(words) | Event::Code(words) => reader.words += &words,
            Event::Html(html) | Event::InlineHtml(html) => reader.words += &html,
            Event::SoftBreak | Event::HardBreak => reader.words.push(' '),
            _ => {}
        }
    }
    reader.end_section();
    reader.passages
}

/// The text of each comment.
pub fn comments(document: &str) -> Vec<&str> {
    let found = regex!(r"(?s)<!--(.*?)(?:-->|\z)").captures_iter(document);
    found
        .map(|comment| comment.extract::<1>().1[0].trim())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_kind_of_block_without_its_markup() {
        let document = "# Title\nBefore\n## 1. Models\n<!-- hint -->\n\nA *wrapped*\n`line`.\n\n\
            - one\n  - <b>two</b>\n- ...\n\n| a | b |\n|---|---|\n| c | d |\n";
        let passages = of(document);
        let texts: Vec<_> = passages.iter().map(|passage| &passage.text).collect();
        assert_eq!(
            texts,
            [
                "Before",
                "A wrapped line.",
                "one",
                "<b>two</b>",
                "a | b",
                "c | d"
            ]
        );
        assert!(!passages[0].is_under("Models") && passages[1].is_under("Models"));
    }
}
