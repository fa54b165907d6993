//! The kinds of findings, and the macro that declares them.

use sdd_base::text;

use super::severity::Severity;

/// One kind of finding. Its id is public: suppression comments and CI settings name it, so it
/// never changes.
pub struct Rule {
    pub id: &'static str,
    /// The highest that it gives.
    pub severity: Severity,
    /// What it reports, in one line of Markdown.
    pub about: &'static str,
    /// The doc comment above the rule's declaration, a line at a time. It says why the rule
    /// matters, and then has the headings `# Example` and `# Fix`.
    pub doc: &'static [&'static str],
}

impl Rule {
    /// What the rule reports, why that matters, an example and the fix, as Markdown.
    pub fn manual(&self) -> String {
        let severity = text::word(self.severity);
        let mut manual = format!("{} At most {severity}.\n\n", self.about);
        for line in self.doc {
            // The space after `///` is no part of the text.
            let line = line.strip_prefix(' ').unwrap_or(line);
            manual += match line {
                "# Example" => "**Example**",
                "# Fix" => "**Fix**",
                other => other,
            };
            manual.push('\n');
        }
        manual
    }
}

/// Declares a file's rules, and `RULES`, which lists them. The doc comment of each is its manual.
#[macro_export]
macro_rules! rules {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis $name:ident = $severity:ident $id:literal: $about:literal;
    )+) => {
        $(
            $visibility const $name: &$crate::checks::rule::Rule = &$crate::checks::rule::Rule {
                id: $id,
                severity: $crate::checks::severity::Severity::$severity,
                about: $about,
                doc: &[$($doc),*],
            };
        )+
        pub const RULES: &[&$crate::checks::rule::Rule] = &[$($name),+];
    };
}
