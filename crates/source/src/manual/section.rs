//! What both outputs are written from.

/// One part of the built manual, with its text as the author wrote it.
pub struct Section {
    /// `None` for what stands directly under the module's name.
    pub title: Option<&'static str>,
    pub text: String,
    /// Otherwise it is Markdown.
    pub is_rst: bool,
}
