//! Writing the Markdown reports.

use std::fmt::Write;

use sdd_base::text;

/// Someone's text as one line of Markdown that shows it literally.
pub(super) fn literal(text: &str) -> String {
    text::regex!(r"[\\`*\[\]<>|&]")
        .replace_all(&text::one_line(text), r"\$0")
        .into_owned()
}

pub(super) fn section(page: &mut String, title: &str, lines: impl IntoIterator<Item = String>) {
    let lines: Vec<_> = lines
        .into_iter()
        .map(|line| format!("- {}", literal(&line)))
        .collect();
    let _ = write!(
        page,
        "\n## {title}\n\n{}\n",
        if lines.is_empty() {
            "None.".to_owned()
        } else {
            lines.join("\n")
        }
    );
}
