//! Escaping and laying out plain text as reStructuredText.

use sdd_base::text::regex;

const WIDTH: usize = 79;
const MIN_UNDERLINE: usize = 4;
/// From here on a character may take two columns. An underline may be too long, but not too short.
const FIRST_WIDE_CHAR: char = '\u{1100}';
/// It shows as nothing, but separates markup from its neighbours.
pub const ESCAPED_BLANK: &str = r"\ ";

/// The marks that underline a fragment's headings, the highest level first.
#[derive(Clone, Copy)]
pub struct Underlines(pub [char; 4]);

impl Underlines {
    /// The mark for a heading with `depth` others above it. All deeper ones share the last.
    pub fn at(self, depth: usize) -> char {
        let Self(marks) = self;
        marks[depth.min(marks.len() - 1)]
    }
}

pub fn escaped(text: &str) -> String {
    regex!(r"[\\*`|]|_\b|\b_")
        .replace_all(text, r"\$0")
        .into_owned()
}

/// A line that would start a list, a directive or a table stays a paragraph.
pub fn as_paragraph(line: &str) -> String {
    let starts_markup =
        regex!(r"^(\(?(\d+|[a-zA-Z#]|[ivxlcdmIVXLCDM]+)[.)](\s|$)|[^\w\\*`\[(]|[(\[]+$)");
    if starts_markup.is_match(line) {
        return format!("{ESCAPED_BLANK}{line}");
    }
    line.to_owned()
}

pub fn underlined(title: &str, mark: char) -> String {
    let title = as_paragraph(title);
    let width: usize = title
        .chars()
        .map(|c| if c < FIRST_WIDE_CHAR { 1 } else { 2 })
        .sum();
    let underline = mark.to_string().repeat(width.max(MIN_UNDERLINE));
    format!("{title}\n{underline}")
}

pub fn wrapped(line: &str) -> String {
    let mut text = String::new();
    let mut width = 0;
    for word in line.split(' ') {
        let length = word.chars().count();
        if width > 0 {
            // A line of punctuation would underline the one above, and an escaped blank must stay.
            let may_break = word.starts_with(char::is_alphanumeric) && !text.ends_with('\\');
            if may_break && width + length > WIDTH {
                text.push('\n');
                width = 0;
            } else {
                text.push(' ');
            }
        }
        text += word;
        width += length + 1;
    }
    text
}

/// Puts `marker` before the first line, and as many blanks before each other one.
pub fn indented(marker: &str, text: &str) -> String {
    let blanks = " ".repeat(marker.len());
    let mut prefix = marker;
    let mut lines = Vec::new();
    for line in text.split('\n') {
        lines.push(format!("{prefix}{line}").trim_end().to_owned());
        prefix = &blanks;
    }
    lines.join("\n")
}
