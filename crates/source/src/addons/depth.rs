//! How closely Python is read.

/// A module under check is read in full. For its dependencies the outline is enough.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    /// What other modules can see of it.
    Outline,
    /// Also what it uses.
    Full,
}
