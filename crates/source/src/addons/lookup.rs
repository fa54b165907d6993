//! The answer to "is there such a thing?".

/// The answer to a search in source that may be incomplete.
///
/// Only `Missing` may become a finding, so it must be certain. If anything that cannot be read
/// could hold the thing, the answer is `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup<T> {
    Found(T),
    Missing,
    /// Neither the source nor the instance can tell.
    Unknown,
}

impl<T> Lookup<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(value) => Some(value),
            Self::Missing | Self::Unknown => None,
        }
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Self::Found(_))
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Lookup<U>) -> Lookup<U> {
        match self {
            Self::Found(value) => next(value),
            Self::Missing => Lookup::Missing,
            Self::Unknown => Lookup::Unknown,
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Lookup<U> {
        self.and_then(|value| Lookup::Found(change(value)))
    }

    /// Whether it is there, without what was found.
    pub fn presence(self) -> Lookup<()> {
        self.map(|_| ())
    }
}
