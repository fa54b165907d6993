//! What `inspect` says.

pub struct Answer {
    /// What the thing is, and what the answer rests on. It belongs on every page.
    pub summary: String,
    pub lines: Vec<String>,
}
