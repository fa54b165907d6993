//! A Markdown document as its reader sees it.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use sdd_base::text::{self, regex};

/// A parsed document. What a reader would not see is replaced by spaces and never removed, so
/// every offset is also an offset into the source, and can be used to edit it.
pub struct Markdown {
    /// The text with its comments blanked.
    visible: String,
    /// The same with code blocks blanked too: an example in one is no criterion and no verdict.
    prose: String,
    headings: Vec<Heading>,
    /// Where the top-level list items start.
    items: Vec<usize>,
    /// Where the rows of tables start.
    table_rows: HashSet<usize>,
}

struct Heading {
    level: usize,
    title: String,
    span: Range<usize>,
}

impl Heading {
    /// The title in lower case, without its numbering.
    fn plain_title(&self) -> String {
        let words = self.title.trim_start_matches(|c: char| !c.is_alphabetic());
        text::one_line(words).to_lowercase()
    }
}

pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub offset: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// The length of the white space at its start.
    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }
}

pub struct ListItem<'a> {
    /// The title of the `##` heading above it.
    pub heading: Option<&'a str>,
    pub first_line: Line<'a>,
}

/// Where the parts of a document are, collected from the parser's events.
#[derive(Default)]
struct Outline {
    comments: Vec<Range<usize>>,
    code_blocks: Vec<Range<usize>>,
    headings: Vec<Heading>,
    items: Vec<usize>,
    table_rows: HashSet<usize>,
    list_depth: usize,
    is_in_heading: bool,
}

impl Outline {
    fn of(source: &str) -> Self {
        let mut outline = Self::default();
        for (event, span) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
            outline.add(source, event, span);
        }
        outline
    }

    fn add(&mut self, source: &str, event: Event, span: Range<usize>) {
        match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let start = span.start;
                for comment in regex!(r"(?s)<!--.*?(-->|\z)").find_iter(&source[span]) {
                    self.comments
                        .push(start + comment.start()..start + comment.end());
                }
            }
            Event::Start(Tag::CodeBlock(kind)) if kind.is_fenced() => self.code_blocks.push(span),
            Event::Start(Tag::Heading { level, .. }) => {
                self.is_in_heading = is_meant_as_heading(&source[span.clone()]);
                if self.is_in_heading {
                    self.headings.push(Heading {
                        level: level as usize,
                        title: String::new(),
                        span,
                    });
                }
            }
            Event::End(TagEnd::Heading(_)) => self.is_in_heading = false,
            Event::Text(text) | Event::Code(text) if self.is_in_heading => {
                if let Some(heading) = self.headings.last_mut() {
                    heading.title += &text;
                }
            }
            Event::Start(Tag::List(_)) => self.list_depth += 1,
            Event::End(TagEnd::List(_)) => self.list_depth -= 1,
            Event::Start(Tag::Item) if self.list_depth == 1 => self.items.push(span.start),
            Event::Start(Tag::TableRow | Tag::TableHead) => {
                self.table_rows.insert(span.start);
            }
            _ => {}
        }
    }
}

/// Several underlined lines are mostly a paragraph with a rule right below it.
fn is_meant_as_heading(heading: &str) -> bool {
    heading.starts_with('#') || heading.trim_end().lines().count() == 2
}

/// The text with spaces in place of the spans. Its line ends stay.
fn blanked(text: &str, spans: Vec<Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        for byte in &mut bytes[span] {
            if !matches!(byte, b'\n' | b'\r') {
                *byte = b' ';
            }
        }
    }
    String::from_utf8(bytes).expect("whole characters were blanked")
}

impl Markdown {
    pub fn parse(source: &str) -> Self {
        // Pasted text has no-break spaces after its markers. Two spaces keep the offsets.
        let source = regex!(r"(?m)^(#+|[-*+])\u{a0}").replace_all(source, "$1  ");
        let outline = Outline::of(&source);
        let visible = blanked(&source, outline.comments);
        let prose = blanked(&visible, outline.code_blocks);
        Self {
            visible,
            prose,
            headings: outline.headings,
            items: outline.items,
            table_rows: outline.table_rows,
        }
    }

    /// What is under the heading that starts with `name`, in any case and after any numbering.
    /// Of several such headings the highest counts, and then one that is exactly `name`.
    pub fn section(&self, name: &str) -> Option<Range<usize>> {
        let (index, heading) = self.heading(name)?;
        let later = &self.headings[index + 1..];
        let next = later.iter().find(|next| next.level <= heading.level);
        let end = next.map_or(self.visible.len(), |next| next.span.start);
        Some(heading.span.end..end)
    }

    /// The whole heading of a [section](Self::section).
    pub fn title_of(&self, name: &str) -> Option<&str> {
        Some(&self.heading(name)?.1.title)
    }

    fn heading(&self, name: &str) -> Option<(usize, &Heading)> {
        let name = name.to_lowercase();
        self.headings
            .iter()
            .enumerate()
            .filter(|(_, heading)| heading.level > 1 && heading.plain_title().starts_with(&name))
            .min_by_key(|(_, heading)| (heading.level, heading.plain_title() != name))
    }

    /// What an author wrote in a [section](Self::section): no comments, headings or placeholders.
    pub fn written_under(&self, name: &str) -> Option<String> {
        let lines: Vec<_> = self.visible[self.section(name)?]
            .lines()
            .map(str::trim)
            .filter(|line| !regex!(r"^#+\s").is_match(line) && !is_placeholder(line))
            .collect();
        Some(lines.join("\n"))
    }

    /// The lines, with their comments and code blocks blanked.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let mut offset = 0;
        self.prose
            .split_inclusive('\n')
            .zip(1..)
            .map(move |(text, number)| {
                let line = Line {
                    number,
                    offset,
                    text: text.trim_end(),
                };
                offset += text.len();
                line
            })
    }

    pub fn is_table_row(&self, line: &Line) -> bool {
        // People leave blank lines between rows. That ends a table for the parser, but not for
        // them.
        line.text.trim_start().starts_with('|')
            || self.table_rows.contains(&line.offset)
            || self.table_rows.contains(&(line.offset + line.indent()))
    }

    /// The top-level list items.
    pub fn list_items(&self) -> impl Iterator<Item = ListItem<'_>> {
        let areas: Vec<_> = self
            .headings
            .iter()
            .filter(|heading| heading.level == 2)
            .collect();
        self.lines()
            .filter(|line| self.items.binary_search(&line.offset).is_ok())
            .map(move |line| {
                let above = areas.partition_point(|heading| heading.span.start < line.offset);
                ListItem {
                    heading: areas[..above].last().map(|heading| heading.title.as_str()),
                    first_line: line,
                }
            })
    }
}

/// The line without its list marker and checkbox.
pub fn without_marker(line: &str) -> &str {
    let marker = regex!(r"^\s*(?:(?:[-*+]|\d+[.)])(?:\s+|$))?(?:\[[ xX]\]\s*)?");
    &line[marker.find(line).map_or(0, |found| found.end())..]
}

/// Whether the line says nothing: it is empty, only punctuation, or at most a label before `...`,
/// `<...>` or `TODO`.
pub fn is_placeholder(line: &str) -> bool {
    let line = without_marker(line).trim();
    !line.contains(char::is_alphanumeric)
        || regex!(
            r"(?i)^([^:：]{1,30}[:：])?[\s*_`]*(\.{3}|…|<[^<>=/]*>|todo|tbd|fixme|x{3})[\s*_`.]*$"
        )
        .is_match(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn context_of(source: &str) -> Option<String> {
        Markdown::parse(source).written_under("Context")
    }

    #[test]
    fn comments_placeholders_and_code_make_no_section() {
        let unwritten = "## Context\n<!-- a\n\nb -->\n- [ ] AC1: ...\n- V: <version>\n\
                         ### Sub\nTODO\n## Next\nx";
        assert_eq!(context_of(unwritten).unwrap(), "");
        assert_eq!(context_of("<!--\n## Context\ntext\n-->"), None);
        assert_eq!(context_of("```\n## Context\ntext\n```"), None);
    }

    #[test]
    fn headings_are_found_as_people_write_them() {
        for heading in [
            "## Context",
            "## 1. **context** (背景) ##",
            "Context\r\n---",
            "### Context",
            "## \u{a0}Context",
            "##\u{a0}Context",
        ] {
            let source = format!("# T\r\n\r\n{heading}\r\n销售 <!-- x -->\r\n");
            assert_eq!(context_of(&source).unwrap(), "销售", "{heading}");
        }
    }
}
