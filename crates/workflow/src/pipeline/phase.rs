//! The phases of a spec, and the ways between them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// What kind of work a spec is for. It decides which documents and phases the spec has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Create,
    Bug,
    Functional,
    Port,
}

// The variants are in the order of the work, so that `<` means "comes before".
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Phase {
    Clarify,
    ReadSpec,
    Architecture,
    WriteCode,
    ApplyConfig,
    Verify,
    FixLoop,
    Done,
    Blocked,
}

impl Mode {
    /// Without a design, one approval of the spec and the test plan opens the work.
    pub fn has_design(self) -> bool {
        matches!(self, Self::Create | Self::Functional)
    }

    pub fn first_writing_phase(self) -> Phase {
        if self == Self::Functional {
            Phase::ApplyConfig
        } else {
            Phase::WriteCode
        }
    }
}

impl Phase {
    /// Whether source and Odoo may be changed in it.
    pub fn is_writing(self) -> bool {
        matches!(
            self,
            Self::WriteCode | Self::ApplyConfig | Self::Verify | Self::FixLoop
        )
    }

    /// Whether the work is being checked in it, so that a verdict or a review can be given.
    pub fn is_checking(self) -> bool {
        matches!(self, Self::Verify | Self::FixLoop)
    }

    pub fn has_ended(self) -> bool {
        matches!(self, Self::Done | Self::Blocked)
    }

    /// Where a spec may go from here, besides BLOCKED.
    pub fn next(self, mode: Mode) -> Vec<Self> {
        match self {
            Self::Clarify => vec![Self::ReadSpec],
            Self::ReadSpec => vec![Self::Architecture],
            Self::Architecture => vec![mode.first_writing_phase()],
            Self::WriteCode | Self::ApplyConfig => vec![Self::Verify],
            Self::Verify => vec![Self::FixLoop, Self::Done],
            Self::FixLoop if mode == Mode::Functional => {
                vec![Self::Verify, Self::Done, Self::ApplyConfig]
            }
            Self::FixLoop => vec![Self::Verify, Self::Done],
            Self::Done | Self::Blocked => Vec::new(),
        }
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sdd_base::text::word(self))
    }
}
