//! The parts of an XPath that a port may change, with their positions.

use sdd_base::regex;

use crate::port::edits::Span;

/// One step of a path, such as `field[@name='state']`.
pub struct Step<'x> {
    /// A tag, `*`, `.` or `..`. It is empty for a step along an axis.
    pub tag: &'x str,
    /// From the tag to the end of the last predicate.
    pub span: Span,
    /// The value that `@name` must have.
    pub name: Option<Span>,
}

/// The tokens are strings, names with what leads up to them, and single signs.
fn tokens(xpath: &str) -> impl Iterator<Item = (Span, &str)> {
    let token = regex!(r#"'[^']*'|"[^"]*"|@?[\w.*-]+(::)?|\S"#);
    token
        .find_iter(xpath)
        .map(|found| (found.range(), found.as_str()))
}

/// Each place that names this tag, in predicates too.
pub fn tags_named(xpath: &str, tag: &str) -> Vec<Span> {
    let found = tokens(xpath).filter(|(_, token)| *token == tag);
    found.map(|(span, _)| span).collect()
}

/// What is between the quotes of each value that this attribute is compared with.
pub fn values_of(xpath: &str, attribute: &str) -> Vec<Span> {
    let all: Vec<_> = tokens(xpath).collect();
    let comparisons = all.windows(3).filter(|three| {
        three[0].1.strip_prefix('@') == Some(attribute) && three[1].1 == "=" && three[2].1.len() > 1
    });
    comparisons
        .filter(|three| three[2].1.starts_with(['"', '\'']))
        .map(|three| three[2].0.start + 1..three[2].0.end - 1)
        .collect()
}

/// The steps of the path itself, without those in its predicates.
pub fn steps(xpath: &str) -> Vec<Step<'_>> {
    let mut steps: Vec<Step> = Vec::new();
    let mut depth = 0_usize;
    for (span, token) in tokens(xpath) {
        match token {
            "[" => depth += 1,
            "]" => {
                depth = depth.saturating_sub(1);
                if let Some(last) = steps.last_mut() {
                    last.span.end = span.end;
                }
            }
            "/" | "(" | ")" => {}
            _ if depth > 0 => {}
            _ => steps.push(Step {
                tag: if token.ends_with("::") { "" } else { token },
                span,
                name: None,
            }),
        }
    }
    for step in &mut steps {
        let text = &xpath[step.span.clone()];
        let start = step.span.start;
        // The first name in a nested predicate would be that of another element.
        let own = values_of(text, "name").into_iter().find(|value| {
            let before = &text[..value.start];
            before.matches('[').count() == before.matches(']').count() + 1
        });
        step.name = own.map(|value| start + value.start..start + value.end);
    }
    steps
}
