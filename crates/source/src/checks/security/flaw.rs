//! A finding's identity across edits, and the comment that may suppress it.

use sdd_base::text::regex;

use super::{File, UNEXPLAINED};
use crate::addons::MANIFEST;
use crate::checks::Finding;

/// A finding, with what tells it from others when lines move.
#[derive(Clone)]
pub struct Flaw {
    pub finding: Finding,
    code: String,
    /// From a suppression comment.
    pub excuse: Option<String>,
}

impl Flaw {
    pub fn is_same(&self, other: &Self) -> bool {
        let key = |Self { finding, code, .. }: &'_ Self| {
            // The message names where the value comes from, and may have line numbers.
            let message = finding.message.replace(|c: char| c.is_ascii_digit(), "");
            (
                finding.rule,
                finding.severity,
                finding.file.clone(),
                message,
                code.clone(),
            )
        };
        key(self) == key(other)
    }

    pub fn under(self, folder: &str) -> Self {
        Self {
            finding: self.finding.under(folder),
            ..self
        }
    }

    pub fn headline(&self) -> String {
        let excuse = self.excuse.as_ref().map(|reason| {
            format!(
                " Suppressed, because: {}",
                sdd_base::text::quote(reason, 200)
            )
        });
        self.finding.headline() + &excuse.unwrap_or_default()
    }
}

/// The function around a line, and who may call it as a route.
fn surroundings(file: &File, line: u32) -> String {
    let mut above = (1..=line).rev().map(|line| file.text.on_line(line));
    let name = above
        .find_map(|line| regex!(r"^\s*(async )?def \w+").find(line))
        .map_or("", |found| found.as_str());
    let mut decorators = above.take_while(|line| !line.trim().is_empty()).take(12);
    let auth =
        decorators.find_map(|line| regex!(r#"\bauth\s*=\s*['"](\w+)"#).captures(line)?.get(1));
    format!("{} {}", name.trim(), auth.map_or("", |auth| auth.as_str()))
}

/// Whether the manifest, or each `__init__.py` above it, names the file. A flaw is new when its file starts to load.
fn is_listed(file: &File, files: &[File]) -> bool {
    let lines = |path: String| {
        let lister = files.iter().find(|other| other.path == path);
        lister
            .into_iter()
            .flat_map(|lister| lister.text.content.lines())
            .filter_map(|line| line.split('#').next())
    };
    let Some(stem) = file.path.strip_suffix(".py") else {
        return lines(MANIFEST.to_owned()).any(|line| line.contains(&file.path));
    };
    let starts = std::iter::once(0).chain(stem.match_indices('/').map(|(at, _)| at + 1));
    starts.zip(stem.split('/')).all(|(start, name)| {
        let mut words = lines(format!("{}__init__.py", &stem[..start]))
            .flat_map(|line| regex!(r"\w+").find_iter(line));
        name == "__init__" || words.any(|word| word.as_str() == name)
    })
}

/// Reads `sdd-ignore: <rule> <reason>` in a comment on the finding's line, or alone on the line above.
pub(super) fn excuse(finding: Finding, files: &[File]) -> Vec<Flaw> {
    let Some(file) = files.iter().find(|file| file.path == finding.file) else {
        return vec![Flaw {
            finding,
            code: String::new(),
            excuse: None,
        }];
    };
    let (own, above) = (
        file.text.on_line(finding.line.max(1)),
        if finding.line > 1 {
            file.text.on_line(finding.line - 1)
        } else {
            ""
        },
    );
    let comment = regex!(r"(?:#|//|/\*|<!--)\s*sdd-ignore:\s*([a-z-]+)(.*?)(?:-->|\*/|\r?$)");
    let above = Some(above).filter(|line| regex!(r"^\s*(#|//|/\*|<!--)").is_match(line));
    let reason = [Some(own), above]
        .into_iter()
        .flatten()
        .filter_map(|line| comment.captures(line))
        .find(|found| &found[1] == finding.rule);
    let reason = reason.map(|found| {
        found[2]
            .trim_matches(|c: char| c.is_whitespace() || "-:—,".contains(c))
            .to_owned()
    });
    let around = if file.path.ends_with(".py") {
        surroundings(file, finding.line)
    } else {
        String::new()
    };
    let code = format!(
        "{} {around} {}",
        is_listed(file, files),
        sdd_base::text::one_line(&comment.replace(own, ""))
    );
    let is_explained = reason
        .as_ref()
        .is_some_and(|reason| reason.chars().filter(|c| c.is_alphabetic()).count() >= 4);
    let unexplained = reason.as_ref().filter(|_| !is_explained).map(|_| {
        let hint = format!(
            "Write sdd-ignore: {} and then why it is safe.",
            finding.rule
        );
        Flaw {
            finding: file.finding(
                UNEXPLAINED,
                finding.line,
                "This suppression gives no reason, so it does not count.",
                hint,
            ),
            code: code.clone(),
            excuse: None,
        }
    });
    std::iter::once(Flaw {
        finding,
        code,
        excuse: reason.filter(|_| is_explained),
    })
    .chain(unexplained)
    .collect()
}
