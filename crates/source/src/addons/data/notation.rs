//! How data files write ids and flags.

use std::borrow::Cow;

/// An XML id with its module. One that names no module belongs to `module`.
pub fn qualified<'a>(module: &str, id: &'a str) -> Cow<'a, str> {
    if id.contains('.') {
        id.into()
    } else {
        [module, ".", id].concat().into()
    }
}

/// A flag in an XML file.
pub fn is_true(text: &str) -> bool {
    !matches!(&*text.to_lowercase(), "0" | "false" | "off")
}

/// A flag in a CSV file.
pub(super) fn is_true_in_csv(text: &str) -> bool {
    !matches!(&*text.to_lowercase(), "" | "0" | "false" | "no")
}
