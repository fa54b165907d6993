//! How the person has started the server.

use std::path::PathBuf;

use sdd_workflow::Asking;

pub struct Options {
    /// Without it, the project is the client's root, or else the working folder.
    pub project: Option<PathBuf>,
    /// A client that has no forms is asked at the terminal, whatever this says.
    pub asking: Asking,
    pub results: Results,
    /// The person's language, as a tag such as `es_ES.UTF-8`.
    pub language: String,
    /// The folder of the npm package, if the command comes from one.
    pub package_dir: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Results {
    TextAndStructure,
    /// For a client that would give its model the long structure in place of the short text.
    TextOnly,
}
