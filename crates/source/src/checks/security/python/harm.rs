//! The kinds of harm that a value can do, as bits.

pub type Harms = u8;

pub const NONE: Harms = 0;
pub const SQL: Harms = 1 << 0;
pub const CODE: Harms = 1 << 1;
pub const SHELL: Harms = 1 << 2;
pub const HTML: Harms = 1 << 3;
pub const PATH: Harms = 1 << 4;
pub const URL: Harms = 1 << 5;
/// It chooses a record.
pub const CHOICE: Harms = 1 << 6;

/// The harms that need text. A number can do none of them, but it can still choose a record.
pub const TEXT: Harms = SQL | CODE | SHELL | HTML | PATH | URL;
pub const ALL: Harms = TEXT | CHOICE;
