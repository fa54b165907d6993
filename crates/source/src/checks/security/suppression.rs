//! The comment that suppresses a finding: `sdd-ignore: <rule> <reason>`.

use std::borrow::Cow;

use regex::Regex;
use sdd_base::text::regex;

use super::file::File;
use super::general_rules::UNEXPLAINED;
use crate::checks::Finding;

/// A reason with fewer letters says nothing.
const MIN_REASON_LETTERS: usize = 4;

pub enum Suppression {
    /// With its reason.
    Explained(String),
    Unexplained,
}

/// Its groups are the rule and the reason.
fn comment_pattern() -> &'static Regex {
    regex!(r"(?:#|//|/\*|<!--)\s*sdd-ignore:\s*([a-z-]+)(.*?)(?:-->|\*/|\r?$)")
}

/// The comment for this finding: on its line, or alone on the line above.
pub fn find(file: &File, finding: &Finding) -> Option<Suppression> {
    let own_line = file.text.on_line(finding.line.max(1));
    let reason = reason_in(own_line, finding.rule)
        .or_else(|| reason_in(comment_above(file, finding.line)?, finding.rule))?;
    let letters = reason.chars().filter(|c| c.is_alphabetic()).count();
    if letters < MIN_REASON_LETTERS {
        return Some(Suppression::Unexplained);
    }
    Some(Suppression::Explained(reason.to_owned()))
}

fn comment_above(file: &File, line: u32) -> Option<&str> {
    if line <= 1 {
        return None;
    }
    let above = file.text.on_line(line - 1);
    regex!(r"^\s*(#|//|/\*|<!--)")
        .is_match(above)
        .then_some(above)
}

fn reason_in<'a>(line: &'a str, rule: &str) -> Option<&'a str> {
    let (_, [named_rule, reason]) = comment_pattern().captures(line)?.extract();
    let is_separator = |c: char| c.is_whitespace() || "-:—,".contains(c);
    (named_rule == rule).then(|| reason.trim_matches(is_separator))
}

pub fn without_comment(line: &str) -> Cow<'_, str> {
    comment_pattern().replace(line, "")
}

/// The finding that says that the comment for `finding` gives no reason.
pub fn unexplained(file: &File, finding: &Finding) -> Finding {
    let message = "This suppression gives no reason, so it does not count.";
    let hint = format!(
        "Write sdd-ignore: {} and then why it is safe.",
        finding.rule
    );
    file.finding(UNEXPLAINED, finding.line, message, hint)
}
