//! The files in `readme/`, which people write.

use std::path::Path;

use crate::addons::file::{Broken, Language, Text};

/// What still needs an author carries this.
pub const SCAFFOLD: &str = "odoo-sdd:scaffold";
/// The folder of the changelog entries that are not yet released.
pub const NEWS: &str = "readme/newsfragments";
const MAX_FRAGMENT_BYTES: u64 = 1 << 20;

/// The fragments that a module should have, each with the kind of writing that it is.
pub const EXPECTED: [(&str, &str); 7] = [
    ("DESCRIPTION", "Reference"),
    ("CONTEXT", "Explanation"),
    ("INSTALL", "How-to"),
    ("CONFIGURE", "How-to"),
    ("USAGE", "How-to"),
    ("ROADMAP", "Explanation"),
    ("CONTRIBUTORS", "Reference"),
];

/// One part of a manual, in Markdown or in reStructuredText.
///
/// A file that cannot be read is still a fragment, so that it is reported and not written over.
pub struct Fragment {
    /// From the module's folder.
    pub path: String,
    /// With LF line ends.
    pub text: Result<String, Broken>,
}

impl Fragment {
    /// The fragment of a name such as `USAGE`. Markdown comes first.
    pub fn find(module: &Path, name: &str) -> Option<Self> {
        let path = ["md", "rst"]
            .iter()
            .map(|extension| format!("readme/{name}.{extension}"))
            .find(|path| module.join(path).exists())?;
        let text = read(&module.join(&path));
        Some(Self { path, text })
    }

    pub fn is_rst(&self) -> bool {
        self.path.ends_with(".rst")
    }

    pub fn is_scaffold(&self) -> bool {
        self.text.as_ref().is_ok_and(|text| text.contains(SCAFFOLD))
    }
}

fn read(path: &Path) -> Result<String, Broken> {
    if path
        .metadata()
        .is_ok_and(|file| file.len() > MAX_FRAGMENT_BYTES)
    {
        return Err(Broken::skipped("it is over 1 MiB"));
    }
    let text = Text::read(path, Language::Other)?;
    Ok(text.content.replace("\r\n", "\n"))
}
