//! Writing the Markdown reports.

use sdd_base::text;

/// Someone's text as one line of Markdown that shows it literally.
pub fn literal(text: &str) -> String {
    text::regex!(r"[\\`*\[\]<>|&]")
        .replace_all(&text::one_line(text), r"\$0")
        .into_owned()
}

/// Adds a heading, and under it a list that shows each line literally.
pub fn section(page: &mut String, title: &str, lines: impl IntoIterator<Item = String>) {
    let items: Vec<_> = lines
        .into_iter()
        .map(|line| format!("- {}", literal(&line)))
        .collect();
    let body = if items.is_empty() {
        "None.".to_owned()
    } else {
        items.join("\n")
    };
    *page += &format!("\n## {title}\n\n{body}\n");
}
