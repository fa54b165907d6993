//! A Markdown document as its reader sees it.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use sdd_base::text::regex;

pub struct Markdown {
    /// The text with its comments blanked. Offsets are those of the source.
    visible: String,
    /// The same with code blocks blanked too: an example in one is no criterion and no verdict.
    prose: String,
    headings: Vec<Heading>,
    /// Where the top-level list items start.
    items: Vec<usize>,
    table_rows: HashSet<usize>,
}

struct Heading {
    level: usize,
    title: String,
    span: Range<usize>,
}

pub struct Line<'a> {
    pub number: usize,
    pub offset: usize,
    pub text: &'a str,
}

fn blank(text: &mut [u8], span: Range<usize>) {
    text[span]
        .iter_mut()
        .filter(|byte| !matches!(byte, b'\n' | b'\r'))
        .for_each(|byte| *byte = b' ');
}

impl Markdown {
    pub fn parse(source: &str) -> Self {
        // Pasted text has no-break spaces after its markers. Two spaces keep the offsets.
        let source = &*regex!(r"(?m)^(#+|[-*+])\u{a0}").replace_all(source, "$1  ");
        let (mut visible, mut code) = (source.as_bytes().to_vec(), Vec::new());
        let (mut headings, mut items, mut table_rows) =
            (Vec::<Heading>::new(), Vec::new(), HashSet::new());
        let (mut list_depth, mut in_heading) = (0, false);
        for (event, span) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    for comment in regex!(r"(?s)<!--.*?(-->|\z)").find_iter(&source[span.clone()]) {
                        blank(
                            &mut visible,
                            span.start + comment.start()..span.start + comment.end(),
                        );
                    }
                }
                Event::Start(Tag::CodeBlock(kind)) if kind.is_fenced() => code.push(span),
                Event::Start(Tag::Heading { level, .. }) => {
                    // An underlined line is mostly a paragraph with a rule right below it.
                    in_heading = source[span.clone()].starts_with('#')
                        || source[span.clone()].trim_end().lines().count() == 2;
                    headings.extend(in_heading.then(|| Heading {
                        level: level as usize,
                        title: String::new(),
                        span,
                    }));
                }
                Event::End(TagEnd::Heading(_)) => in_heading = false,
                Event::Text(text) | Event::Code(text) if in_heading => headings
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.title += &text),
                Event::Start(Tag::List(_)) => list_depth += 1,
                Event::End(TagEnd::List(_)) => list_depth -= 1,
                Event::Start(Tag::Item) if list_depth == 1 => items.push(span.start),
                Event::Start(Tag::TableRow | Tag::TableHead) => drop(table_rows.insert(span.start)),
                _ => {}
            }
        }
        let mut prose = visible.clone();
        code.into_iter().for_each(|span| blank(&mut prose, span));
        let text = |bytes| String::from_utf8(bytes).expect("whole characters were blanked");
        Self {
            visible: text(visible),
            prose: text(prose),
            headings,
            items,
            table_rows,
        }
    }

    /// What is under the heading that starts with `name`, in any case and after any numbering.
    pub fn section(&self, name: &str) -> Option<Range<usize>> {
        let name = name.to_lowercase();
        let title = |heading: &Heading| {
            sdd_base::text::one_line(
                heading
                    .title
                    .trim_start_matches(|c: char| !c.is_alphabetic()),
            )
            .to_lowercase()
        };
        let candidates = self
            .headings
            .iter()
            .enumerate()
            .filter(|(_, heading)| heading.level > 1 && title(heading).starts_with(&name));
        let (index, heading) =
            candidates.min_by_key(|(_, heading)| (heading.level, title(heading) != name))?;
        let next = self.headings[index + 1..]
            .iter()
            .find(|next| next.level <= heading.level);
        Some(heading.span.end..next.map_or(self.visible.len(), |next| next.span.start))
    }

    /// What an author wrote in a section: no comments, headings or placeholders.
    pub fn written(&self, section: Range<usize>) -> String {
        let lines = self.visible[section].lines().map(str::trim);
        lines
            .filter(|line| !regex!(r"^#+\s").is_match(line) && !is_placeholder(line))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The lines outside comments and code blocks.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.prose
            .split_inclusive('\n')
            .enumerate()
            .scan(0, |offset, (index, text)| {
                let line = Line {
                    number: index + 1,
                    offset: *offset,
                    text: text.trim_end(),
                };
                *offset += text.len();
                Some(line)
            })
    }

    pub fn is_table_row(&self, line: &Line) -> bool {
        let text = line.text.trim_start();
        // People leave blank lines between rows, which ends a table for the parser but not for them.
        text.starts_with('|')
            || self.table_rows.contains(&line.offset)
            || self
                .table_rows
                .contains(&(line.offset + line.text.len() - text.len()))
    }

    /// The first line of each top-level list item, with the title of the `##` heading above it.
    pub fn list_items(&self) -> impl Iterator<Item = (Option<&str>, Line<'_>)> {
        let areas: Vec<_> = self
            .headings
            .iter()
            .filter(|heading| heading.level == 2)
            .collect();
        self.lines()
            .filter(|line| self.items.binary_search(&line.offset).is_ok())
            .map(move |line| {
                let above = areas
                    [..areas.partition_point(|heading| heading.span.start < line.offset)]
                    .last();
                (above.map(|heading| heading.title.as_str()), line)
            })
    }
}

/// The line without its list marker and checkbox.
pub fn without_marker(line: &str) -> &str {
    let marker = regex!(r"^\s*(?:(?:[-*+]|\d+[.)])(?:\s+|$))?(?:\[[ xX]\]\s*)?");
    &line[marker.find(line).map_or(0, |found| found.end())..]
}

/// Whether the line says nothing: empty, only punctuation, or a label before `...`, `<...>` or `TODO`.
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

    fn written(source: &str, name: &str) -> Option<String> {
        let document = Markdown::parse(source);
        document
            .section(name)
            .map(|section| document.written(section))
    }

    #[test]
    fn comments_placeholders_and_code_make_no_section() {
        assert_eq!(
            written(
                "## Context\n<!-- a\n\nb -->\n- [ ] AC1: ...\n- V: <version>\n### Sub\nTODO\n## Next\nx",
                "Context"
            )
            .unwrap(),
            ""
        );
        assert_eq!(written("<!--\n## Context\ntext\n-->", "Context"), None);
        assert_eq!(written("```\n## Context\ntext\n```", "Context"), None);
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
            assert_eq!(
                written(
                    &format!("# T\r\n\r\n{heading}\r\n销售 <!-- x -->\r\n"),
                    "Context"
                )
                .unwrap(),
                "销售",
                "{heading}"
            );
        }
    }
}
