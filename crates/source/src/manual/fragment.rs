//! The files in `readme/`, which people write.

use std::path::Path;

use crate::addons::file::{Broken, Language, Text};

/// What still needs an author carries this.
pub const SCAFFOLD: &str = "odoo-sdd:scaffold";
/// The folder of the changelog entries that are not yet released.
pub const NEWS: &str = "readme/newsfragments";
const MAX_FRAGMENT_BYTES: u64 = 1 << 20;

/// A fragment that a module should have.
#[derive(Clone, Copy)]
pub struct Expected {
    /// The name of its file, without the extension.
    pub name: &'static str,
    /// The kind of writing that it is.
    pub kind: &'static str,
}

pub const EXPECTED: [Expected; 7] = [
    Expected {
        name: "DESCRIPTION",
        kind: "Reference",
    },
    Expected {
        name: "CONTEXT",
        kind: "Explanation",
    },
    Expected {
        name: "INSTALL",
        kind: "How-to",
    },
    Expected {
        name: "CONFIGURE",
        kind: "How-to",
    },
    Expected {
        name: "USAGE",
        kind: "How-to",
    },
    Expected {
        name: "ROADMAP",
        kind: "Explanation",
    },
    Expected {
        name: "CONTRIBUTORS",
        kind: "Reference",
    },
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
