//! A spec's three documents.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use sdd_base::refuse;
use sdd_base::text::{self, regex};
use serde::{Deserialize, Serialize};

use super::test_plan;
use crate::error::Result;
use crate::pipeline::phase::{Mode, Phase};
use crate::store::files;

// A document is the agent's while it is a draft. Once it is approved, its essence is the person's.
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

macro_rules! template {
    ($file:literal) => {
        include_str!(concat!("../../../../../resources/templates/", $file))
    };
}

impl Document {
    pub const ALL: [Self; 3] = [Self::Spec, Self::Architecture, Self::TestPlan];

    /// The documents that the person must have approved before a spec leaves `phase`.
    pub fn needed_to_leave(phase: Phase, mode: Mode) -> Vec<Self> {
        match (phase, mode) {
            (Phase::ReadSpec, _) => vec![Self::Spec],
            (Phase::Architecture, Mode::Bug | Mode::Port) => vec![Self::TestPlan],
            (Phase::Architecture, _) => vec![Self::Architecture, Self::TestPlan],
            _ => Vec::new(),
        }
    }

    pub fn file(self) -> &'static str {
        match self {
            Self::Spec => "spec.md",
            Self::Architecture => "architecture.md",
            Self::TestPlan => "test-plan.md",
        }
    }

    pub fn template(self, mode: Mode, id: &str) -> String {
        let template = match (self, mode) {
            (Self::Spec, Mode::Create) => template!("spec.md"),
            (Self::Spec, Mode::Bug) => template!("spec-bug.md"),
            (Self::Spec, Mode::Port) => template!("spec-port.md"),
            (Self::Spec, Mode::Functional) => template!("spec-functional.md"),
            (Self::Architecture, Mode::Create) => template!("architecture.md"),
            (Self::Architecture, Mode::Bug | Mode::Port) => template!("architecture-notes.md"),
            (Self::Architecture, Mode::Functional) => template!("architecture-functional.md"),
            (Self::TestPlan, _) => template!("test-plan.md"),
        };
        template.replace("{id}", id)
    }

    /// The part that is the person's once approved. Ticks, statuses, spacing and the editor's
    /// typography are not in it.
    pub fn essence(self, text: &str) -> String {
        let lines: Vec<_> = match self {
            Self::TestPlan => test_plan::rows(text)
                .iter()
                .map(|row| format!("| {} | {} | {} |", row.id, row.scenario, row.layer_text))
                .collect(),
            Self::Spec | Self::Architecture => text.lines().map(untick).collect(),
        };
        lines
            .iter()
            .map(|line| plain_typography(line))
            .filter(|line| !line.is_empty())
            .map(|line| line + "\n")
            .collect()
    }

    /// A missing document reads as empty.
    fn read(self, spec_dir: &Path) -> Result<String> {
        let path = spec_dir.join(self.file());
        let text = files::read_text(&path)?.unwrap_or_default();
        // Writing a status back would destroy the characters that could not be read.
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            let line = text[..at].matches('\n').count() + 1;
            refuse!(
                "{}:{line} is not valid UTF-8. Save the file as UTF-8.",
                path.display()
            );
        }
        if text.contains('\n') {
            Ok(text)
        } else {
            // Its lines may end in a carriage return alone.
            Ok(text.replace('\r', "\n"))
        }
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.file())
    }
}

/// The line with its checkbox empty.
pub(super) fn untick(line: &str) -> String {
    regex!(r"^(\s*(?:[-*+]|\d+[.)])\s+)\[[xX]\]")
        .replace(line, "$1[ ]")
        .into_owned()
}

/// The line with straight quotes, plain dashes and single spaces.
pub(super) fn plain_typography(line: &str) -> String {
    let plain = line
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"")
        .replace(['–', '—'], "-");
    text::one_line(&plain)
}

/// The text of all three documents. A missing one reads as empty.
pub fn read_all(spec_dir: &Path) -> Result<Texts> {
    let mut texts = Texts::new();
    for document in Document::ALL {
        texts.insert(document, document.read(spec_dir)?);
    }
    Ok(texts)
}
