//! What `sed -i` or `perl -pi` makes of a file, for a script of plain substitutions. That is how a
//! box is ticked in an approved document.

use regex::{Regex, RegexBuilder};
use sdd_base::regex;

use super::words::Invocation;

/// A longer script is taken for one whose result cannot be told.
const MAX_SUBSTITUTIONS: usize = 20;
const MAX_REGEX_BYTES: usize = 1 << 20;
const MAX_REPLACEMENT_BYTES: usize = 200;
const MAX_LINE_BYTES: usize = 4000;

pub struct Substitutions {
    all: Vec<Substitution>,
    is_extended: bool,
}

/// Its patterns are compiled only when a guarded document is at stake.
struct Substitution {
    address: Address,
    pattern: String,
    replacement: String,
    is_global: bool,
}

enum Address {
    EveryLine,
    Number(usize),
    Matching(String),
}

impl Substitutions {
    /// `None` if the script does anything else.
    pub fn parse(invocation: &Invocation, script: &str) -> Option<Self> {
        if invocation.name == "sed" && invocation.has_flag('n', "--quiet") {
            return None;
        }
        let mut all = Vec::new();
        let mut rest = script.trim();
        while !rest.is_empty() {
            if all.len() == MAX_SUBSTITUTIONS {
                return None;
            }
            all.push(Substitution::take(&mut rest)?);
            rest = rest.trim_start_matches([';', '\n', ' ']);
        }
        let is_extended =
            invocation.name == "perl" || invocation.has_letter('E') || invocation.has_letter('r');
        Some(Self { all, is_extended })
    }

    /// `None` if a pattern cannot be read.
    pub fn apply(&self, text: &str) -> Option<String> {
        let mut lines: Vec<_> = text.split('\n').map(str::to_owned).collect();
        for one in &self.all {
            let pattern = self.compile(&one.pattern)?;
            let selector = match &one.address {
                Address::Matching(pattern) => Some(self.compile(pattern)?),
                Address::EveryLine | Address::Number(_) => None,
            };
            let limit = if one.is_global { 0 } else { 1 };
            let replacement = with_group_references(&one.replacement);
            for (index, line) in lines.iter_mut().enumerate() {
                let is_chosen = match one.address {
                    Address::Number(number) => number == index + 1,
                    _ => selector
                        .as_ref()
                        .is_none_or(|selector| selector.is_match(line)),
                };
                // A pattern that matches everywhere could multiply a line's length at each step.
                if is_chosen && line.len() < MAX_LINE_BYTES {
                    *line = pattern.replacen(line, limit, &replacement).into_owned();
                }
            }
        }
        Some(lines.join("\n"))
    }

    /// In sed's basic patterns a backslash gives some signs their meaning, and does not take it.
    fn compile(&self, pattern: &str) -> Option<Regex> {
        let swap = |found: &regex::Captures| match found[0].strip_prefix('\\') {
            Some(sign) if "(){}|+?".contains(sign) => sign.to_owned(),
            Some(_) => found[0].to_owned(),
            None => format!("\\{}", &found[0]),
        };
        let pattern = if self.is_extended {
            pattern.into()
        } else {
            regex!(r"\\.|[(){}|+?]").replace_all(pattern, swap)
        };
        RegexBuilder::new(&pattern)
            .size_limit(MAX_REGEX_BYTES)
            .build()
            .ok()
    }
}

impl Substitution {
    /// Reads one from the start of `rest`, and moves past it.
    fn take(rest: &mut &str) -> Option<Self> {
        let digits = rest.len()
            - rest
                .trim_start_matches(|sign: char| sign.is_ascii_digit())
                .len();
        let address = if digits > 0 {
            let number = rest[..digits].parse().ok()?;
            *rest = &rest[digits..];
            Address::Number(number)
        } else if let Some(after) = rest.strip_prefix('/') {
            *rest = after;
            Address::Matching(take_until(rest, '/')?)
        } else {
            Address::EveryLine
        };
        let mut signs = rest.trim_start().strip_prefix('s')?.chars();
        let delimiter = signs.next()?;
        *rest = signs.as_str();
        let pattern = take_until(rest, delimiter).filter(|pattern| !pattern.is_empty())?;
        let replacement = take_until(rest, delimiter)?;
        let is_global = rest.starts_with('g');
        *rest = rest.trim_start_matches('g');
        (replacement.len() <= MAX_REPLACEMENT_BYTES).then_some(Self {
            address,
            pattern,
            replacement,
            is_global,
        })
    }
}

/// The text before the next delimiter that no backslash stands before.
fn take_until(rest: &mut &str, delimiter: char) -> Option<String> {
    let mut text = String::new();
    let mut signs = rest.chars();
    loop {
        match signs.next()? {
            sign if sign == delimiter => break,
            '\\' => text.extend(['\\', signs.next()?]),
            sign => text.push(sign),
        }
    }
    *rest = signs.as_str();
    Some(text)
}

/// The replacement as the regex crate writes it.
fn with_group_references(replacement: &str) -> String {
    let translate = |found: &regex::Captures| match (found.get(1), found.get(2), &found[0]) {
        (Some(number), ..) => format!("${{{}}}", number.as_str()),
        (_, Some(sign), _) if sign.as_str() == "n" => "\n".to_owned(),
        (_, Some(sign), _) => sign.as_str().replace('$', "$$"),
        (.., "&") => "${0}".to_owned(),
        _ => "$$".to_owned(),
    };
    regex!(r"[\\$](\d)|\\(.)|[&$]")
        .replace_all(replacement, translate)
        .into_owned()
}
