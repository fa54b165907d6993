//! The text of a spec: reading its Markdown, and judging what it says. Nothing here knows of a
//! spec's state or evidence.

pub mod ambiguity;
pub mod content;
pub mod criteria;
mod document;
pub mod markdown;
pub mod outline;
pub mod page;
pub mod passages;
pub mod report;
pub mod requirements;
pub mod test_plan;
mod topics;

pub use document::{Document, Texts, read_all};
