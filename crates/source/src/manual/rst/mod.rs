//! The manual as reStructuredText, for `README.rst`.

mod blocks;
mod inline;
mod text;

use std::path::Path;

use regex::Captures;
use sdd_base::text::regex;

use self::text::{Underlines, escaped, underlined};
use super::section::Section;

/// For the headings of a section that has a title. They are below that title.
const UNDER_SECTION: Underlines = Underlines(['-', '~', '^', '"']);
/// A heading in the description is itself a section of the document.
const UNDER_DOCUMENT: Underlines = Underlines(['=', '-', '~', '^']);

pub fn document(module: &Path, name: &str, sections: &[Section]) -> String {
    let title = underlined(&escaped(name), '=');
    let overline = title.rsplit('\n').next().unwrap_or_default();
    let mut parts = vec![format!("\n{overline}\n{title}")];
    for section in sections {
        let mut underlines = UNDER_DOCUMENT;
        if let Some(title) = section.title {
            parts.push(underlined(title, '='));
            underlines = UNDER_SECTION;
        }
        let body = if section.is_rst {
            from_rst(&section.text, underlines)
        } else {
            blocks::from_markdown(module, &section.text, underlines)
        };
        if !body.is_empty() {
            parts.push(body);
        }
    }
    parts.join("\n\n") + "\n"
}

/// Gives a fragment's headings the levels that are theirs in the whole document, and its images
/// their paths from the module's folder.
fn from_rst(rst: &str, underlines: Underlines) -> String {
    let heading =
        regex!(r#"(?m)(\A|\n\n)(?:[-=~^"*+#]{3,}\n)?([^\s=+|-].*)\n([-=~^"*+#])[-=~^"*+#]{2,} *$"#);
    // The order in which the marks first appear gives their levels.
    let mut marks: Vec<String> = Vec::new();
    let leveled = heading.replace_all(rst.trim_end(), |found: &Captures| {
        let (_, [gap, title, mark]) = found.extract();
        if !marks.iter().any(|known| known == mark) {
            marks.push(mark.to_owned());
        }
        let depth = marks.iter().take_while(|known| *known != mark).count();
        format!("{gap}{}", underlined(title, underlines.at(depth)))
    });
    leveled.replace(":: ../static/", ":: static/")
}
