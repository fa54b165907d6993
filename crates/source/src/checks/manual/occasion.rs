//! The change that is being documented.

/// Gives the text that one of the module's files or folders had before the change. The text is
/// empty if it was not there.
pub type Before<'a> = &'a dyn Fn(&str) -> String;

/// What is known of the change that is being documented. It decides whether a changelog entry is
/// due, and which faults are the change's own.
pub struct Occasion<'a> {
    pub is_bug: bool,
    pub is_new_module: bool,
    /// `None` without a spec.
    pub before: Option<Before<'a>>,
}
