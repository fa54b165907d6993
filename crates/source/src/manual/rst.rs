//! Markdown as reStructuredText.

use std::iter::{Cloned, Peekable};
use std::path::Path;
use std::slice::Iter;

use pulldown_cmark::{Event, LinkType, Tag};
use sdd_base::text::{one_line, regex};

use super::build::Section;
use super::{events, is_remote, local_file};

const WIDTH: usize = 79;
/// Below the document's title and those of its sections.
const UNDERLINES: [char; 4] = ['-', '~', '^', '"'];
const MAX_NESTING: usize = 32;

fn escaped(text: &str) -> String {
    regex!(r"[\\*`|]|_\b|\b_")
        .replace_all(text, r"\$0")
        .into_owned()
}

/// A line that would start a list, a directive or a table stays a paragraph.
fn as_paragraph(line: &str) -> String {
    let is_markup =
        regex!(r"^(\(?(\d+|[a-zA-Z#]|[ivxlcdmIVXLCDM]+)[.)](\s|$)|[^\w\\*`\[(]|[(\[]+$)")
            .is_match(line);
    format!("{}{line}", if is_markup { r"\ " } else { "" })
}

fn underlined(title: &str, mark: char) -> String {
    let title = as_paragraph(title);
    let width = title
        .chars()
        .map(|c| if c < '\u{1100}' { 1 } else { 2 })
        .sum::<usize>()
        .max(4);
    format!("{title}\n{}", mark.to_string().repeat(width))
}

fn wrapped(line: &str) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for word in line.split(' ') {
        let length = word.chars().count();
        // A line of punctuation would underline the one above.
        if width + length > WIDTH
            && width > 0
            && word.starts_with(char::is_alphanumeric)
            && !text.ends_with('\\')
        {
            (text, width) = (text + "\n", 0);
        } else if width > 0 {
            text.push(' ');
        }
        (text, width) = (text + word, width + length + 1);
    }
    text
}

fn indented(first: &str, text: &str) -> String {
    let pad = " ".repeat(first.len());
    let line = |(at, line): (usize, &str)| {
        format!("{}{line}", if at == 0 { first } else { &pad })
            .trim_end()
            .to_owned()
    };
    text.split('\n')
        .enumerate()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}

struct Writer<'a> {
    module: &'a Path,
    events: Peekable<Cloned<Iter<'a, Event<'a>>>>,
    /// The Markdown levels of the open headings.
    levels: Vec<usize>,
    underlines: &'static [char],
    /// They follow their paragraph.
    images: Vec<String>,
}

impl Writer<'_> {
    /// The bare text up to the end of the element that has just started. Inline markup cannot nest.
    fn plain(&mut self) -> String {
        let (mut text, mut depth) = (String::new(), 1);
        while depth > 0
            && let Some(event) = self.events.next()
        {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(part) | Event::Code(part) => text += &part,
                _ => text.push(' '),
            }
        }
        text
    }

    fn has_link_ahead(&self) -> bool {
        let mut inside = self.events.clone().take_while(|event| {
            !matches!(
                event,
                Event::End(_) | Event::Start(Tag::Emphasis | Tag::Strong)
            )
        });
        inside.any(|event| matches!(event, Event::Start(Tag::Link { .. })))
    }

    fn address(&self, url: &str) -> Option<String> {
        let address = if is_remote(url) {
            Some(url.to_owned())
        } else {
            local_file(self.module, url)
        }?;
        let encoded = regex!(r"[\s`<>\\]|_$").replace_all(&address, |found: &regex::Captures| {
            found[0]
                .bytes()
                .map(|byte| format!("%{byte:02X}"))
                .collect::<String>()
        });
        Some(encoded.into_owned())
    }

    fn marked(&mut self, event: Event) -> (String, bool) {
        let around = |mark: &str, text: String| {
            if text.is_empty() {
                (text, false)
            } else {
                (format!("{mark}{text}{mark}"), true)
            }
        };
        match event {
            Event::Text(text) => (escaped(&text), false),
            Event::Code(code) if code.contains('`') => (escaped(&code), false),
            Event::Code(code) => around("``", one_line(&code)),
            Event::FootnoteReference(label) => (format!("[{}]", escaped(&label)), false),
            // The link matters more.
            Event::Start(Tag::Emphasis | Tag::Strong) if self.has_link_ahead() => {
                (self.inline(), self.events.next().is_some())
            }
            Event::Start(Tag::Emphasis) => around("*", escaped(&one_line(&self.plain()))),
            Event::Start(Tag::Strong) => around("**", escaped(&one_line(&self.plain()))),
            Event::Start(Tag::Link {
                link_type: LinkType::Email | LinkType::Autolink,
                ..
            }) => (format!("<{}>", escaped(&self.plain())), false),
            Event::Start(Tag::Link { dest_url, .. }) => {
                match (escaped(&one_line(&self.plain())), self.address(&dest_url)) {
                    (text, Some(address)) => (
                        format!(
                            "`{}<{address}>`__",
                            if text.is_empty() {
                                text
                            } else {
                                text.replace('<', r"\<") + " "
                            }
                        ),
                        true,
                    ),
                    (text, None) => (text, false),
                }
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let alt = one_line(&self.plain());
                let Some(address) = self.address(&dest_url) else {
                    return (escaped(&alt), false);
                };
                self.images.push(format!(
                    ".. image:: {address}{}",
                    if alt.is_empty() {
                        alt
                    } else {
                        format!("\n   :alt: {alt}")
                    }
                ));
                (String::new(), false)
            }
            _ => (" ".to_owned(), false),
        }
    }

    fn inline(&mut self) -> String {
        let is_inline = |event: &Event| match event {
            Event::Start(tag) => matches!(
                tag,
                Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }
            ),
            other => !matches!(other, Event::End(_) | Event::Rule),
        };
        let (mut line, mut follows_markup) = (String::new(), false);
        while let Some(event) = self.events.next_if(is_inline) {
            let (part, is_markup) = self.marked(event);
            // Markup counts only between blanks or punctuation. An escaped blank shows as nothing.
            let needs_gap = (is_markup && line.ends_with(|c| c != ' '))
                || (follows_markup && part.starts_with(|c| !" .,;:!?)".contains(c)));
            line += if needs_gap { r"\ " } else { "" };
            line += &part;
            follows_markup = is_markup || (follows_markup && part.is_empty());
        }
        regex!("::$").replace(&one_line(&line), r":\:").into_owned()
    }

    fn heading(&mut self, level: usize, depth: usize) -> String {
        let title = escaped(&one_line(&self.plain()));
        if title.is_empty() || depth > 0 {
            return if title.is_empty() {
                title
            } else {
                format!("**{title}**")
            };
        }
        self.levels.retain(|open| *open < level);
        self.levels.push(level);
        underlined(
            &title,
            self.underlines[self.levels.len().min(self.underlines.len()) - 1],
        )
    }

    /// Each child of the element that has just started.
    fn children(&mut self, mut read: impl FnMut(&mut Self) -> String) -> Vec<String> {
        std::iter::from_fn(|| matches!(self.events.next()?, Event::Start(_)).then(|| read(self)))
            .collect()
    }

    /// The blocks up to the end of the element that has just started.
    fn blocks(&mut self, depth: usize) -> String {
        let mut blocks = Vec::new();
        loop {
            blocks.push(wrapped(&as_paragraph(&self.inline())));
            blocks.append(&mut self.images);
            let block = match self.events.next() {
                None | Some(Event::End(_)) => break,
                Some(Event::Start(_)) if depth > MAX_NESTING => {
                    as_paragraph(&escaped(&one_line(&self.plain())))
                }
                Some(Event::Start(Tag::Heading { level, .. })) => {
                    self.heading(level as usize, depth)
                }
                Some(Event::Start(Tag::CodeBlock(_))) => {
                    match self.plain().trim_start_matches('\n').trim_end() {
                        "" => String::new(),
                        code => format!("::\n\n{}", indented("   ", code)),
                    }
                }
                Some(Event::Start(Tag::BlockQuote(_))) => {
                    format!("..\n\n{}", indented("   ", &self.blocks(depth + 1)))
                }
                Some(Event::Start(Tag::List(first))) => {
                    let items = self.children(|writer| writer.blocks(depth + 1));
                    let gap = if items.iter().any(|item| item.contains("\n\n")) {
                        "\n\n"
                    } else {
                        "\n"
                    };
                    let item = |(at, item): (u64, &String)| {
                        indented(
                            &first.map_or("- ".to_owned(), |first| format!("{}. ", first + at)),
                            item,
                        )
                    };
                    (0..).zip(&items).map(item).collect::<Vec<_>>().join(gap)
                }
                Some(Event::Start(Tag::Table(_))) => {
                    let rows = self.children(|writer| {
                        indented(
                            "* ",
                            &writer
                                .children(|writer| indented("- ", &writer.blocks(depth + 1)))
                                .join("\n"),
                        )
                    });
                    let header = if rows.len() > 1 {
                        "\n   :header-rows: 1"
                    } else {
                        ""
                    };
                    format!(
                        ".. list-table::{header}\n\n{}",
                        indented("   ", &rows.join("\n"))
                    )
                }
                Some(Event::Start(Tag::FootnoteDefinition(label))) => {
                    format!("[{}] {}", escaped(&label), self.blocks(depth + 1))
                }
                Some(Event::Start(_)) => self.blocks(depth + 1),
                Some(_) => String::new(),
            };
            blocks.push(block);
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n")
    }
}

/// A fragment's own headings, at the levels that are theirs in the whole document.
fn with_underlines(rst: &str, underlines: &[char]) -> String {
    let mut marks = Vec::new();
    let heading =
        regex!(r#"(?m)(\A|\n\n)(?:[-=~^"*+#]{3,}\n)?([^\s=+|-].*)\n([-=~^"*+#])[-=~^"*+#]{2,} *$"#);
    let replace = |found: &regex::Captures| {
        let level = marks
            .iter()
            .position(|mark| *mark == found[3])
            .unwrap_or(marks.len());
        marks.extend((level == marks.len()).then(|| found[3].to_owned()));
        format!(
            "{}{}",
            &found[1],
            underlined(&found[2], underlines[level.min(underlines.len() - 1)])
        )
    };
    heading.replace_all(rst, replace).into_owned()
}

pub(super) fn document(module: &Path, name: &str, sections: &[Section]) -> String {
    let title = underlined(&escaped(name), '=');
    let mut parts = vec![format!(
        "\n{}\n{title}",
        title.rsplit('\n').next().unwrap_or_default()
    )];
    for section in sections {
        parts.extend((!section.title.is_empty()).then(|| underlined(section.title, '=')));
        // A heading in the description is a section of the document.
        let underlines = if section.title.is_empty() {
            &['=', '-', '~', '^']
        } else {
            &UNDERLINES
        };
        let events = events(&section.text);
        let mut writer = Writer {
            module,
            events: events.iter().cloned().peekable(),
            levels: Vec::new(),
            underlines,
            images: Vec::new(),
        };
        parts.push(if section.is_rst {
            with_underlines(section.text.trim_end(), underlines)
                .replace(":: ../static/", ":: static/")
        } else {
            writer.blocks(0)
        });
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}
