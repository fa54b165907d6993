//! The blocks of a Markdown fragment, as reStructuredText.

use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Tag};

use super::inline::Reader;
use super::text::{Underlines, as_paragraph, escaped, indented, underlined, wrapped};
use crate::manual::markdown;

/// What is nested deeper becomes plain text, so that no fragment can exhaust the stack.
const MAX_NESTING: usize = 32;
const INDENT: &str = "   ";

pub fn from_markdown(module: &Path, text: &str, underlines: Underlines) -> String {
    let events = markdown::events(text);
    let mut writer = Writer {
        reader: Reader::new(module, &events),
        open_headings: Vec::new(),
        underlines,
    };
    writer.blocks(0)
}

/// Each method reads up to the end of the element that has just started. `depth` is the number of
/// elements around it.
struct Writer<'a> {
    reader: Reader<'a>,
    /// The Markdown levels of the headings above this place. reStructuredText cannot skip a level.
    open_headings: Vec<HeadingLevel>,
    underlines: Underlines,
}

impl Writer<'_> {
    fn blocks(&mut self, depth: usize) -> String {
        let mut blocks = Vec::new();
        loop {
            blocks.push(wrapped(&as_paragraph(&self.reader.line())));
            blocks.extend(self.reader.take_images());
            match self.reader.next_event() {
                None | Some(Event::End(_)) => break,
                Some(Event::Start(tag)) => blocks.push(self.block(tag, depth)),
                Some(_) => {}
            }
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n")
    }

    fn block(&mut self, tag: &Tag, depth: usize) -> String {
        if depth > MAX_NESTING {
            return as_paragraph(&self.reader.bare_line());
        }
        match tag {
            Tag::Heading { level, .. } => self.heading(*level, depth),
            Tag::CodeBlock(_) => self.code_block(),
            // The empty comment keeps the quote from joining a list above it.
            Tag::BlockQuote(_) => format!("..\n\n{}", indented(INDENT, &self.blocks(depth + 1))),
            Tag::List(first_number) => self.list(*first_number, depth),
            Tag::Table(_) => self.table(depth),
            Tag::FootnoteDefinition(label) => {
                format!("[{}] {}", escaped(label), self.blocks(depth + 1))
            }
            _ => self.blocks(depth + 1),
        }
    }

    fn heading(&mut self, level: HeadingLevel, depth: usize) -> String {
        let title = self.reader.bare_line();
        if title.is_empty() {
            return title;
        }
        // A section cannot start inside a list or a quote.
        if depth > 0 {
            return format!("**{title}**");
        }
        self.open_headings.retain(|open| *open < level);
        let mark = self.underlines.at(self.open_headings.len());
        self.open_headings.push(level);
        underlined(&title, mark)
    }

    fn code_block(&mut self) -> String {
        let text = self.reader.bare_text();
        let code = text.trim_start_matches('\n').trim_end();
        if code.is_empty() {
            return String::new();
        }
        format!("::\n\n{}", indented(INDENT, code))
    }

    /// A list without a first number has bullets.
    fn list(&mut self, first_number: Option<u64>, depth: usize) -> String {
        let mut items = Vec::new();
        let mut gap = "\n";
        let mut number = first_number;
        while self.enter_child() {
            let item = self.blocks(depth + 1);
            if item.contains("\n\n") {
                gap = "\n\n";
            }
            let marker = number.map_or("- ".to_owned(), |number| format!("{number}. "));
            items.push(indented(&marker, &item));
            number = number.map(|number| number + 1);
        }
        items.join(gap)
    }

    fn table(&mut self, depth: usize) -> String {
        let mut rows = Vec::new();
        while self.enter_child() {
            let mut cells = Vec::new();
            while self.enter_child() {
                cells.push(indented("- ", &self.blocks(depth + 1)));
            }
            rows.push(indented("* ", &cells.join("\n")));
        }
        // A table may not be all header.
        let header = if rows.len() > 1 {
            "\n   :header-rows: 1"
        } else {
            ""
        };
        format!(
            ".. list-table::{header}\n\n{}",
            indented(INDENT, &rows.join("\n"))
        )
    }

    /// Reads the start of the next item, row or cell. If there is none, it reads the parent's end.
    fn enter_child(&mut self) -> bool {
        matches!(self.reader.next_event(), Some(Event::Start(_)))
    }
}
