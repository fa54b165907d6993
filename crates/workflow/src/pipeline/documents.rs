//! A spec's three documents.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use sdd_base::refuse;
use sdd_base::text::{
    regex, {self},
};
use serde::{Deserialize, Serialize};

use super::{Mode, criteria};
use crate::error::Result;
use crate::store::files;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Document {
    #[serde(rename = "spec.md")]
    Spec,
    #[serde(rename = "architecture.md")]
    Architecture,
    #[serde(rename = "test-plan.md")]
    TestPlan,
}

pub type Texts = BTreeMap<Document, String>;

impl Document {
    pub const ALL: [Self; 3] = [Self::Spec, Self::Architecture, Self::TestPlan];

    pub fn file(self) -> &'static str {
        match self {
            Self::Spec => "spec.md",
            Self::Architecture => "architecture.md",
            Self::TestPlan => "test-plan.md",
        }
    }

    pub fn template(self, mode: Mode, id: &str) -> String {
        let template = match (self, mode) {
            (Self::Spec, Mode::Create) => include_str!("../../../../resources/templates/spec.md"),
            (Self::Spec, Mode::Bug) => include_str!("../../../../resources/templates/spec-bug.md"),
            (Self::Spec, Mode::Functional) => {
                include_str!("../../../../resources/templates/spec-functional.md")
            }
            (Self::Architecture, Mode::Create) => {
                include_str!("../../../../resources/templates/architecture.md")
            }
            (Self::Architecture, Mode::Bug) => {
                include_str!("../../../../resources/templates/architecture-bug.md")
            }
            (Self::Architecture, Mode::Functional) => {
                include_str!("../../../../resources/templates/architecture-functional.md")
            }
            (Self::TestPlan, _) => include_str!("../../../../resources/templates/test-plan.md"),
        };
        template.replace("{id}", id)
    }

    /// The part that is the person's once approved. Ticks, statuses, spacing and the editor's typography are not in it.
    pub fn essence(self, text: &str) -> String {
        let lines: Vec<_> = match self {
            Self::TestPlan => criteria::rows(text)
                .iter()
                .map(|row| format!("| {} | {} | {} |", row.id, row.scenario, row.layer_text))
                .collect(),
            _ => text.lines().map(untick).collect(),
        };
        lines
            .iter()
            .map(|line| plain_typography(line))
            .filter(|line| !line.is_empty())
            .map(|line| line + "\n")
            .collect()
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.file())
    }
}

pub fn untick(line: &str) -> String {
    regex!(r"^(\s*(?:[-*+]|\d+[.)])\s+)\[[xX]\]")
        .replace(line, "$1[ ]")
        .into_owned()
}

/// Straight quotes, plain dashes and single spaces.
pub fn plain_typography(line: &str) -> String {
    text::one_line(
        &line
            .replace(['‘', '’'], "'")
            .replace(['“', '”'], "\"")
            .replace(['–', '—'], "-"),
    )
}

/// A missing document reads as empty.
pub fn read_all(dir: &Path) -> Result<Texts> {
    let read = |document: Document| {
        let path = dir.join(document.file());
        let text = files::read_text(&path)?.unwrap_or_default();
        // Writing a status back would destroy the characters that could not be read.
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            refuse!(
                "{}:{} is not valid UTF-8. Save the file as UTF-8.",
                path.display(),
                text[..at].matches('\n').count() + 1
            );
        }
        Ok((
            document,
            if text.contains('\n') {
                text
            } else {
                text.replace('\r', "\n")
            },
        ))
    };
    Document::ALL.into_iter().map(read).collect()
}
