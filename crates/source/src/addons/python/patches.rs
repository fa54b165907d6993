//! The members that a file puts on classes from outside, as in `Class.name = function`.

use sdd_base::text::regex;

#[derive(Default)]
pub struct Patches {
    pub names: Vec<Box<str>>,
    /// It calls `setattr` on a class, with a name that it computes.
    pub has_computed_name: bool,
}

impl Patches {
    pub(super) fn in_source(source: &str) -> Self {
        let class = regex!(r"(\b[A-Z]\w*|\bcls|\b__class__|\btype\(.*\)|\b(registry|pool)\[.*\])$");
        let mut patches = Self::default();
        for at in memchr::memmem::find_iter(source.as_bytes(), " = ") {
            let before = source[..at]
                .trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
            if let Some(owner) = before.strip_suffix('.')
                && class.is_match(owner.rsplit('\n').next().unwrap_or_default())
            {
                patches.names.push(source[before.len()..at].into());
            }
        }
        let call = regex!(r#"setattr\(\s*([^,\n]+),\s*(?:['"](\w+)['"],)?"#);
        for found in call
            .captures_iter(source)
            .filter(|found| class.is_match(&found[1]))
        {
            match found.get(2) {
                Some(name) => patches.names.push(name.as_str().into()),
                None => patches.has_computed_name = true,
            }
        }
        patches
    }
}
