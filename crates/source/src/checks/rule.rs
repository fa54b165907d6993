use super::Severity;

/// One kind of finding. Its id is public: suppression comments and CI settings name it, so it
/// never changes.
pub struct Rule {
    pub id: &'static str,
    /// The highest that it gives.
    pub severity: Severity,
    /// What it reports, in one line of Markdown.
    pub about: &'static str,
    /// The doc comment above the rule's declaration, a line at a time.
    pub doc: &'static [&'static str],
}

/// A rule's explanation, in Markdown.
pub struct Help {
    pub why: String,
    pub example: String,
    pub fix: String,
}

impl Rule {
    /// `None` unless the doc comment says why the rule matters, and then has the headings
    /// `# Example` and `# Fix`.
    pub fn help(&self) -> Option<Help> {
        // The space after `///` is no part of the text.
        let lines = self
            .doc
            .iter()
            .map(|line| line.strip_prefix(' ').unwrap_or(line));
        let doc = lines.collect::<Vec<_>>().join("\n");
        let (why, rest) = doc.split_once("\n# Example\n")?;
        let (example, fix) = rest.split_once("\n# Fix\n")?;
        Some(Help {
            why: why.trim().to_owned(),
            example: example.trim().to_owned(),
            fix: fix.trim().to_owned(),
        })
    }
}

/// Declares a file's rules, and `RULES`, which lists them. The doc comment of each is its [`Help`].
#[macro_export]
macro_rules! rules {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis $name:ident = $severity:ident $id:literal: $about:literal;
    )+) => {
        $(
            $visibility const $name: &$crate::checks::Rule = &$crate::checks::Rule {
                id: $id,
                severity: $crate::checks::Severity::$severity,
                about: $about,
                doc: &[$($doc),*],
            };
        )+
        pub const RULES: &[&$crate::checks::Rule] = &[$($name),+];
    };
}
