//! The dotted names under which Python knows Odoo's files.

/// How the dotted name of anything in an addon starts.
pub const ADDONS_PREFIX: &str = "odoo.addons.";

/// The dotted name of an addon's package.
pub fn addon_package(addon: &str) -> String {
    format!("{ADDONS_PREFIX}{addon}")
}

/// Whether a dotted path leads into Odoo itself, and not into an addon.
pub fn is_in_core(path: &str) -> bool {
    path.starts_with("odoo.") && !path.starts_with(ADDONS_PREFIX)
}

/// The dotted name of a file. Its relative imports start from it.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub dotted: &'a str,
    /// The file is an `__init__.py`.
    pub is_package: bool,
}

impl Name<'_> {
    /// The absolute form of an import with `level` leading dots.
    pub fn absolute(self, level: u32, module: Option<&str>) -> String {
        let package = self.package_at(level);
        match module {
            None => package.to_owned(),
            Some(module) if package.is_empty() => module.to_owned(),
            Some(module) => format!("{package}.{module}"),
        }
    }

    /// The package for which `level` leading dots stand. Empty if there is none.
    fn package_at(&self, level: u32) -> &str {
        if level == 0 {
            return "";
        }
        // In an `__init__.py` the first dot is the file's own name.
        let steps_up = if self.is_package { level - 1 } else { level };
        let mut package = self.dotted;
        for _ in 0..steps_up {
            package = package.rsplit_once('.').map_or("", |(parent, _)| parent);
        }
        package
    }
}

/// Whether the word stands in the text as a whole name.
pub fn has_word(text: &str, word: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.contains(word)
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name)
        })
}
