//! What is known of a Python value while the code is followed.

/// The places where text can do harm, as bits.
pub type Harms = u8;
pub const SQL: Harms = 1;
pub const CODE: Harms = 2;
pub const SHELL: Harms = 4;
pub const HTML: Harms = 8;
pub const PATH: Harms = 16;
pub const URL: Harms = 32;
/// It chooses a record. A number still does.
pub const CHOICE: Harms = 64;
pub const ALL: Harms = 127;

/// What else is known, as bits.
pub type Traits = u16;
/// Text that was put together from parts.
pub const BUILT: Traits = 1;
/// A part was put between quotes, so it is a value and not a name.
pub const QUOTED: Traits = 2;
pub const HAS_TAGS: Traits = 4;
/// A `Markup`, which escapes what is put into it.
pub const MARKUP: Traits = 8;
pub const SUDO: Traits = 16;
/// The caller chooses its keys.
pub const OPEN_KEYS: Traits = 32;
/// A path without `..` in it.
pub const RESOLVED: Traits = 64;
/// It depends on who is logged in, or a domain asks for a token or for published records.
pub const SCOPED: Traits = 128;
/// It starts with a fixed host or path.
pub const ANCHORED: Traits = 256;
pub const RECORDS: Traits = 512;
pub const HTTP_CLIENT: Traits = 1024;
pub const FILE_PATH: Traits = 2048;
/// A list or a dictionary, not text.
pub const CONTAINER: Traits = 4096;
/// Records that the caller chose, with superuser rights.
pub const PICKED: Traits = 8192;
/// A query with its parameters beside it, as in `(query, params)`. On some path the query is safe, or unsafe.
const SAFE_QUERY: Traits = 16384;
const UNSAFE_QUERY: Traits = 32768;
/// What text keeps when it becomes part of other text.
const LASTING: Traits = BUILT | QUOTED | HAS_TAGS | SCOPED | SAFE_QUERY | UNSAFE_QUERY;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// An argument of a helper whose callers are in other modules.
    Unknown,
    /// A text field, which users fill.
    Stored,
    /// A request, or an argument of a method that RPC can call.
    Caller,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Value<'a> {
    /// By origin.
    pub harms: [Harms; 3],
    pub traits: Traits,
    /// The name by which the worst part came in.
    pub source: &'a str,
    /// The line at which a predictable generator made it.
    pub guessable: u32,
}

impl<'a> Value<'a> {
    pub fn from(origin: Origin, source: &'a str) -> Self {
        let mut value = Self {
            source,
            ..Self::default()
        };
        value.harms[origin as usize] = ALL;
        value
    }

    pub fn of(traits: Traits) -> Self {
        Self {
            traits,
            ..Self::default()
        }
    }

    pub fn is(self, traits: Traits) -> bool {
        self.traits & traits != 0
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

    /// As a part of, or a piece out of, something else.
    pub fn part(self) -> Self {
        self.without(!LASTING)
    }

    pub fn safe_for(self, harms: Harms) -> Self {
        Self {
            harms: self.harms.map(|own| own & !harms),
            ..self
        }
    }

    /// A tuple or a dictionary, with the member that would be its query.
    pub fn led_by(self, query: Self) -> Self {
        let mark = if query.origin(SQL).is_some() {
            UNSAFE_QUERY
        } else {
            SAFE_QUERY
        };
        self.without(SAFE_QUERY | UNSAFE_QUERY).with(mark)
    }

    /// That member, which the parameters beside it do not taint.
    pub fn leader(self) -> Self {
        let is_safe = self.is(SAFE_QUERY) && !self.is(UNSAFE_QUERY);
        self.without(SAFE_QUERY | UNSAFE_QUERY)
            .safe_for(if is_safe { SQL } else { 0 })
    }

    /// The worst origin from which it can do that harm.
    pub fn origin(self, harm: Harms) -> Option<Origin> {
        [Origin::Caller, Origin::Stored, Origin::Unknown]
            .into_iter()
            .find(|origin| self.harms[*origin as usize] & harm != 0)
    }

    pub fn is_callers(self, harm: Harms) -> bool {
        self.origin(harm) == Some(Origin::Caller)
    }

    /// As the key of a dictionary, it can be any name that the caller likes.
    pub fn is_free_key(self) -> bool {
        self.is_callers(SQL) && !self.is(BUILT)
    }

    pub fn or(self, other: Self) -> Self {
        let rank = |value: Self| (value.origin(ALL & !CHOICE), value.origin(ALL));
        Self {
            harms: std::array::from_fn(|origin| self.harms[origin] | other.harms[origin]),
            traits: self.traits | other.traits,
            source: if rank(other) > rank(self) {
                other.source
            } else {
                self.source
            },
            guessable: self.guessable.max(other.guessable),
        }
    }

    pub fn any(values: impl IntoIterator<Item = Self>) -> Self {
        values.into_iter().fold(Self::default(), Self::or)
    }

    pub fn text(text: &str) -> Self {
        let has = |needle: char, pattern: &regex::Regex, traits| {
            if text.contains(needle) && pattern.is_match(text) {
                traits
            } else {
                0
            }
        };
        Self::of(
            has('<', sdd_base::text::regex!(r"<[a-zA-Z/!]"), HAS_TAGS)
                | has(
                    '\'',
                    sdd_base::text::regex!(r"'%*(%(\(\w+\))?s|\{\w*\}|$)"),
                    QUOTED,
                )
                | has(
                    '/',
                    sdd_base::text::regex!(r"^(https?://[^/{%\s]+/|/[^/{%\\])"),
                    ANCHORED,
                ),
        )
    }

    /// Text that starts with `self`, with `rest` put in or after it.
    pub fn joined(self, rest: Self) -> Self {
        if self.is(CONTAINER | RECORDS)
            || rest.is(RECORDS) && !rest.is(CONTAINER) && self.traits & LASTING == 0
        {
            return self.or(rest);
        }
        if self.is(MARKUP) {
            return self.or(rest.part().safe_for(HTML));
        }
        if rest.is(MARKUP) && !rest.is(CONTAINER) && !self.is(HAS_TAGS | BUILT) {
            return self.part().safe_for(HTML).or(rest);
        }
        let rest = if self.is(ANCHORED) {
            rest.safe_for(URL)
        } else {
            rest
        };
        self.part()
            .or(rest.part())
            .without(SAFE_QUERY)
            .with(BUILT | (self.traits & ANCHORED))
    }
}
