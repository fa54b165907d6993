//! Which model the values in Python code are records of.
//!
//! A [`Reading`] is what one piece of code does with records: the members that it touches, and the
//! fields that it names in strings. The checks and `inspect` both work from it. A value that cannot
//! be followed is [`Type::Unknown`], and nothing is noted about it.
//!
//! The files `statements`, `expressions` and `calls` walk the code. `orm` knows what the ORM's
//! methods return, and `mentions` finds the fields in their arguments. `units` cuts a file up.

mod calls;
mod expressions;
mod mentions;
mod orm;
mod reader;
mod reading;
mod statements;
mod units;
mod value;
mod variables;

pub use mentions::{Mention, Role, mentions_in, mentions_in_domain, mentions_in_values};
pub use reading::{Access, Arithmetic, Manner, Misuse, Reading};
pub use units::{Code, Unit, read_block, read_expression, units_of};
pub use value::{Count, Plain, Records, Rights, Type};
