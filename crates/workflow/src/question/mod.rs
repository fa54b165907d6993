//! A question to the person: what is at risk, what they are asked, and all that they need to judge
//! it.
//!
//! A [`Question`] is in no language. [`Review`] is the whole of it in one language, with the
//! secrets masked. From that come the prompt's text, the file that has the whole, and the data that
//! the browser shows.

mod content;
mod file;
pub mod picture;
mod prompt;
mod review;
mod rich_text;
#[cfg(test)]
mod tests;

pub use self::content::{Question, Row, Table, Tone};
pub use self::file::{DIR, keep, keep_always};
pub use self::prompt::{Prompt, Whole};
pub use self::review::Review;
