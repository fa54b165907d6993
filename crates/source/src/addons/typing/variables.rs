//! The variables at one point of the code.

use super::value::Type;

/// A local name, or an attribute that a test keeps on `self` or `cls`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variable<'e> {
    Local(&'e str),
    Fixture(&'e str),
}

/// Only those of a known type are listed, and those are few.
#[derive(Clone, Default)]
pub(super) struct Variables<'a, 'e> {
    known: Vec<(Variable<'e>, Type<'a, 'e>)>,
}

impl<'a, 'e> Variables<'a, 'e> {
    pub fn get(&self, variable: Variable) -> Type<'a, 'e> {
        let found = self.known.iter().find(|(own, _)| *own == variable);
        found.map_or(Type::Unknown, |(_, value)| value.clone())
    }

    pub fn set(&mut self, variable: Variable<'e>, value: Type<'a, 'e>) {
        self.known.retain(|(own, _)| *own != variable);
        if !matches!(value, Type::Unknown) {
            self.known.push((variable, value));
        }
    }

    /// Keeps what holds on both of two paths.
    pub fn join(&mut self, other: &Self) {
        self.known.retain_mut(|(variable, value)| {
            *value = std::mem::take(value).or(other.get(*variable));
            !matches!(value, Type::Unknown)
        });
    }

    pub fn keep(&mut self, is_kept: impl Fn(Variable) -> bool) {
        self.known.retain(|(variable, _)| is_kept(*variable));
    }
}
