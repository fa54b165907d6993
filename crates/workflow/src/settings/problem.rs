//! What a rule says of a value.

use crate::phrase::{Phrase, say};

/// How much of a value a message repeats.
const MAX_QUOTED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// The value may be meant. It is saved, with a warning.
    Doubt,
    /// The value cannot do what it is meant for.
    Mistake,
    /// The config cannot hold the value, so a stored one is not applied.
    Unusable,
    /// No spec can be worked on while the value is in force.
    Fatal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub key: String,
    pub weight: Weight,
    /// What is wrong, and what to give instead. It holds no secret.
    pub words: Phrase,
}

impl Problem {
    pub fn new(key: &str, weight: Weight, words: Phrase) -> Self {
        Self {
            key: key.to_owned(),
            weight,
            words,
        }
    }

    /// Whether a new value with this problem is refused.
    pub fn prevents_saving(&self) -> bool {
        self.weight != Weight::Doubt
    }

    /// The words with their key, for a reader who has no field of that key before them.
    pub fn with_key(&self) -> Phrase {
        let key = sdd_base::text::clip(&self.key, 60);
        say!("settings.problem", key, words = &self.words)
    }
}

pub(super) fn quoted(value: &str) -> Phrase {
    Phrase::quote(value, MAX_QUOTED)
}
