//! What is known of a Python value while the code is followed.

use std::array;

use sdd_base::text::regex;

use super::harm::{self, Harms};
use super::traits::{self, Traits};

/// Where a value comes from. The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// An argument of a helper whose callers are in other modules.
    Unknown,
    /// A text field, which users fill.
    Stored,
    /// A request, or an argument of a method that RPC can call.
    Caller,
}

/// All that a Python value may be, on any path through the code.
///
/// The default is a harmless value of which nothing is known. Where two paths meet, [`Value::or`]
/// keeps what either of them allows. It is copied at each step and is a key of the cache of
/// results, so it must stay small and own nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Value<'a> {
    /// The harm that it can do, for each [`Origin`].
    harms: [Harms; 3],
    traits: Traits,
    /// The name by which the worst part came in.
    pub source: &'a str,
    /// The line at which a predictable generator made it.
    pub guessable_at: Option<u32>,
}

impl<'a> Value<'a> {
    /// A value from outside the code, which can do any harm.
    pub fn from(origin: Origin, source: &'a str) -> Self {
        let mut value = Self {
            source,
            ..Self::default()
        };
        value.harms[origin as usize] = harm::ALL;
        value
    }

    /// A harmless value with these traits.
    pub fn of(traits: Traits) -> Self {
        Self {
            traits,
            ..Self::default()
        }
    }

    /// The value of a string that is written in the source.
    pub fn literal(text: &str) -> Self {
        // Each search for one character saves a regex on most strings.
        let mut value = Self::default();
        if text.contains('<') && regex!(r"<[a-zA-Z/!]").is_match(text) {
            value.traits |= traits::HAS_TAGS;
        }
        if text.contains('\'') && regex!(r"'%*(%(\(\w+\))?s|\{\w*\}|$)").is_match(text) {
            value.traits |= traits::QUOTED;
        }
        if text.contains('/') && regex!(r"^(https?://[^/{%\s]+/|/[^/{%\\])").is_match(text) {
            value.traits |= traits::ANCHORED;
        }
        value
    }

    /// Whether it has any of these traits.
    pub fn is(self, traits: Traits) -> bool {
        self.traits & traits != traits::NONE
    }

    /// Those of these traits that it has.
    pub fn traits_among(self, traits: Traits) -> Traits {
        self.traits & traits
    }

    /// A harmless value that has only its traits.
    pub fn only_traits(self) -> Self {
        Self::of(self.traits)
    }

    pub fn with(self, traits: Traits) -> Self {
        Self {
            traits: self.traits | traits,
            ..self
        }
    }

    pub fn without(self, traits: Traits) -> Self {
        Self {
            traits: self.traits & !traits,
            ..self
        }
    }

    pub fn without_traits(self) -> Self {
        Self {
            traits: traits::NONE,
            ..self
        }
    }

    pub fn with_guessable_at(self, guessable_at: Option<u32>) -> Self {
        Self {
            guessable_at,
            ..self
        }
    }

    /// A harmless value that is as easy to guess as this one, such as its hash.
    pub fn only_guessable(self) -> Self {
        Self::default().with_guessable_at(self.guessable_at)
    }

    /// The same value as a part of, or a piece out of, something else.
    pub fn part(self) -> Self {
        self.without(!traits::LASTING)
    }

    /// One item of this container.
    pub fn item(self) -> Self {
        self.without(traits::CONTAINER | traits::OPEN_KEYS)
    }

    pub fn safe_for(self, harms: Harms) -> Self {
        Self {
            harms: self.harms.map(|own| own & !harms),
            ..self
        }
    }

    /// Marks a tuple or a dictionary with what is known of the member that would be its query.
    pub fn with_query(self, query: Self) -> Self {
        let mark = match query.origin(harm::SQL) {
            Some(_) => traits::UNSAFE_QUERY,
            None => traits::SAFE_QUERY,
        };
        self.without(traits::SAFE_QUERY | traits::UNSAFE_QUERY)
            .with(mark)
    }

    /// The member that [`Value::with_query`] was given. The parameters beside it do not taint it.
    pub fn query(self) -> Self {
        let query = self.without(traits::SAFE_QUERY | traits::UNSAFE_QUERY);
        if self.is(traits::SAFE_QUERY) && !self.is(traits::UNSAFE_QUERY) {
            return query.safe_for(harm::SQL);
        }
        query
    }

    /// The worst origin from which it can do any of these harms.
    pub fn origin(self, harms: Harms) -> Option<Origin> {
        [Origin::Caller, Origin::Stored, Origin::Unknown]
            .into_iter()
            .find(|origin| self.harms[*origin as usize] & harms != harm::NONE)
    }

    pub fn is_harmless(self) -> bool {
        self.origin(harm::ALL).is_none()
    }

    /// Whether the caller can do any of these harms with it.
    pub fn lets_caller(self, harms: Harms) -> bool {
        self.origin(harms) == Some(Origin::Caller)
    }

    /// Whether it is text that the caller sets freely. What is safe in a query has been checked.
    pub fn is_callers_text(self) -> bool {
        self.lets_caller(harm::SQL)
    }

    /// What a dictionary gains from having this as a key: it is open if the caller can make the key
    /// any name at all.
    pub fn traits_as_key(self) -> Traits {
        if self.is_callers_text() && !self.is(traits::BUILT) {
            traits::OPEN_KEYS
        } else {
            traits::NONE
        }
    }

    /// A value that may be either. If both are equally bad, the source of `self` is named.
    pub fn or(self, other: Self) -> Self {
        let rank = |value: Self| (value.origin(harm::TEXT), value.origin(harm::ALL));
        let worse = if rank(other) > rank(self) {
            other
        } else {
            self
        };
        Self {
            harms: array::from_fn(|origin| self.harms[origin] | other.harms[origin]),
            traits: self.traits | other.traits,
            source: worse.source,
            guessable_at: self.guessable_at.max(other.guessable_at),
        }
    }

    pub fn any(values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().fold(Self::default(), Self::or)
    }

    /// Text that starts with `self`, with `rest` put in or after it.
    pub fn joined(self, rest: Self) -> Self {
        // `+` also joins lists and records.
        let adds_records =
            rest.is(traits::RECORDS) && !rest.is(traits::CONTAINER) && !self.is(traits::LASTING);
        if self.is(traits::CONTAINER | traits::RECORDS) || adds_records {
            return self.or(rest);
        }
        // A `Markup` escapes the text on the other side.
        if self.is(traits::MARKUP) {
            return self.or(rest.part().safe_for(harm::HTML));
        }
        let adds_markup = rest.is(traits::MARKUP) && !rest.is(traits::CONTAINER);
        if adds_markup && !self.is(traits::HAS_TAGS | traits::BUILT) {
            return self.part().safe_for(harm::HTML).or(rest);
        }
        let rest = if self.is(traits::ANCHORED) {
            rest.safe_for(harm::URL)
        } else {
            rest
        };
        self.part()
            .or(rest.part())
            .without(traits::SAFE_QUERY)
            .with(traits::BUILT | self.traits_among(traits::ANCHORED))
    }
}
