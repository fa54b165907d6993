//! What the run panel remembers of calls that have ended: the person's rejections, and jobs.
//!
//! It is only shown, and no decision rests on it. It lies in the state folder, so that a rejected
//! call leaves the project as it was.

mod call;
mod file;
pub mod jobs;
pub mod rejections;

pub use call::CallHistory;
pub use file::forget;
