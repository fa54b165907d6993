//! The acceptance criteria of `spec.md`.

use sdd_base::text::{self, regex};

use super::markdown::{self, Markdown};

/// The heading of `spec.md` under which the criteria stand.
pub const SECTION: &str = "Acceptance Criteria";

/// Something that must be true when the spec is done.
#[derive(Clone, Debug)]
pub struct Criterion {
    /// In the form that [`normalize_id`] gives.
    pub id: String,
    /// On one line, however it was wrapped.
    pub text: String,
}

impl Criterion {
    /// Its id and the start of its text, for a question to the person.
    pub fn title(&self) -> String {
        format!("{} {}", self.id, text::quote(&self.text, 120))
    }

    /// The criterion that a line starts, if it starts one. The line has no list marker.
    fn started_by(line: &str) -> Option<Self> {
        let start = regex!(concat!(
            r"(?i)^(?:#+\s+)?[*_`]*",
            r"(AC[-_ .#]?\d+(?:[a-z]\b|(?:[.-]\d+)+)?)",
            r"[*_`]*\s*[:：.)–—-]?[*_`]*\s*",
            r"(.*)$",
        ));
        let (_, [id, text]) = start.captures(line)?.extract();
        Some(Self {
            id: normalize_id(id),
            text: text.to_owned(),
        })
    }
}

/// `ac-1`, `**AC 1**` and `AC1` are one id.
pub fn normalize_id(typed: &str) -> String {
    let is_decoration = |c: char| c.is_whitespace() || matches!(c, '`' | '*' | '_');
    let id = typed.replace(is_decoration, "").to_uppercase();
    regex!(r"^AC[-.:#]").replace(&id, "AC").into_owned()
}

/// The criteria in the text of a `spec.md`, without those that are still placeholders.
pub fn declared(spec: &str) -> Vec<Criterion> {
    let document = Markdown::parse(spec);
    let Some(section) = document.section(SECTION) else {
        return Vec::new();
    };
    let mut criteria: Vec<Criterion> = Vec::new();
    let mut last_indent = 0;
    for line in document
        .lines()
        .filter(|line| section.contains(&line.offset))
    {
        let body = markdown::without_marker(line.text);
        let has_marker = body != line.text.trim_start();
        // Wrapped prose that happens to start with an id belongs to the criterion above.
        let is_wrapped = !criteria.is_empty() && line.indent() > last_indent && !has_marker;
        if !is_wrapped && let Some(criterion) = Criterion::started_by(body) {
            last_indent = line.indent();
            criteria.push(criterion);
        } else if let Some(last) = criteria.last_mut() {
            last.text.push(' ');
            last.text.push_str(body);
        }
    }
    for criterion in &mut criteria {
        criterion.text = text::one_line(&criterion.text);
    }
    criteria.retain(|criterion| !markdown::is_placeholder(&criterion.text));
    criteria
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_criteria_in_their_usual_forms() {
        let spec = "## Acceptance Criteria\n- [x] **AC1:** one\n  AC2 is wrapped\n1. ac-2) two\n\
                    AC3a：三\n- AC4: ...\n<!-- - AC5: no -->\n## Other\n- AC6: no";
        let found: Vec<_> = declared(spec)
            .into_iter()
            .map(|criterion| format!("{}={}", criterion.id, criterion.text))
            .collect();
        assert_eq!(found, ["AC1=one AC2 is wrapped", "AC2=two", "AC3A=三"]);
    }
}
