//! A `find` that deletes, as far as it goes by names alone.

use globset::{GlobBuilder, GlobMatcher};

use super::words::Invocation;

/// The options and tests that leave it plain what is deleted. With any other, it is not.
const PLAIN: &[&str] = &[
    "-name",
    "-iname",
    "-type",
    "-o",
    "-or",
    "-delete",
    "-exec",
    "-execdir",
    "-print",
    "-depth",
    "-mindepth",
    "-r",
    "-f",
    "-rf",
    "-fr",
    "-v",
];

pub struct Deletion<'a> {
    pub starts: Vec<&'a str>,
    /// With none, every name fits.
    names: Vec<GlobMatcher>,
    /// The letter after `-type`.
    kind: Option<&'a str>,
}

impl<'a> Deletion<'a> {
    /// `None` if it deletes nothing, or if what it deletes is not plain.
    pub fn of(find: &Invocation<'a>) -> Option<Self> {
        let removes = find.values_of(&["-exec", "-execdir"]).contains(&"rm");
        let mut options = find
            .words
            .iter()
            .filter(|word| word.starts_with('-') || *word == "!");
        let is_plain = options.all(|option| PLAIN.contains(&option.as_str()));
        if !is_plain || !(removes || find.has_word("-delete")) {
            return None;
        }
        let words = find.words.iter().map(String::as_str);
        let mut starts: Vec<_> = words
            .take_while(|word| !word.starts_with(['-', '(']))
            .collect();
        if starts.is_empty() {
            starts.push(".");
        }
        let mut names = Vec::new();
        for pattern in find.values_of(&["-name", "-iname"]) {
            let glob = GlobBuilder::new(pattern)
                .case_insensitive(find.has_word("-iname"))
                .build();
            names.push(glob.ok()?.compile_matcher());
        }
        let kind = find.values_of(&["-type"]).first().copied();
        Some(Self {
            starts,
            names,
            kind,
        })
    }

    /// Whether it deletes this file or folder, if it comes across it.
    pub fn takes(&self, path: &std::path::Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        let fits_name = self.names.is_empty() || self.names.iter().any(|glob| glob.is_match(name));
        fits_name
            && match self.kind {
                None => path.exists(),
                Some("f") => path.is_file(),
                Some("d") => path.is_dir(),
                Some(_) => false,
            }
    }
}
