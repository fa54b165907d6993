//! What is known of a value besides the harm that it can do, as bits.

pub type Traits = u16;

pub const NONE: Traits = 0;
/// Text that was put together from parts.
pub const BUILT: Traits = 1 << 0;
/// A part was put between quotes, so it is a value and not a name.
pub const QUOTED: Traits = 1 << 1;
/// Text with HTML tags in it.
pub const HAS_TAGS: Traits = 1 << 2;
/// A `Markup` or an `SQL` object, which escapes what is put into it.
pub const MARKUP: Traits = 1 << 3;
/// Records or an environment with superuser rights.
pub const SUDO: Traits = 1 << 4;
/// The caller chooses its keys.
pub const OPEN_KEYS: Traits = 1 << 5;
/// A path without `..` in it.
pub const RESOLVED: Traits = 1 << 6;
/// It depends on who is logged in, or a domain asks for a token or for published records.
pub const SCOPED: Traits = 1 << 7;
/// It starts with a fixed host or path.
pub const ANCHORED: Traits = 1 << 8;
/// Records, or an environment.
pub const RECORDS: Traits = 1 << 9;
/// A session of `requests` or `httpx`.
pub const HTTP_CLIENT: Traits = 1 << 10;
/// A `pathlib` path.
pub const FILE_PATH: Traits = 1 << 11;
/// A list or a dictionary, not text.
pub const CONTAINER: Traits = 1 << 12;
/// Records that the caller chose, with superuser rights.
pub const PICKED: Traits = 1 << 13;
/// A query with its parameters beside it, as in `(query, params)`. On some path the query is safe.
pub const SAFE_QUERY: Traits = 1 << 14;
/// The same, and on some path the query is unsafe.
pub const UNSAFE_QUERY: Traits = 1 << 15;

/// What text keeps when it becomes part of other text.
pub const LASTING: Traits = BUILT | QUOTED | HAS_TAGS | SCOPED | SAFE_QUERY | UNSAFE_QUERY;
