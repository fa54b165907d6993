//! Fragments that start from what the source shows.

mod diagram;
mod facts;
mod menus;

pub use self::facts::new_models;
use super::fragment::SCAFFOLD;
use super::prose;
use crate::addons::{Library, Module};

/// The first text of the fragment of this name.
///
/// The first line of its template says what the fragment is for. Each paragraph after it ends in a
/// slot such as `{models}`, and is left out if the module has nothing to put there.
pub fn fragment(library: &Library, module: &Module, name: &str, language: &str) -> String {
    let template = prose::part(language, name);
    let (purpose, body) = template.split_once('\n').unwrap_or((template, ""));
    let mut text = format!(
        "<!-- {SCAFFOLD} ({language}) {}. Write it and remove this comment, or delete a file with \
         nothing to say. -->\n",
        purpose.trim()
    );
    for paragraph in body.replace("\r\n", "\n").split("\n\n") {
        if let Some(filled) = fill(library, module, paragraph) {
            text += &format!("\n{filled}\n");
        }
    }
    text
}

fn fill(library: &Library, module: &Module, paragraph: &str) -> Option<String> {
    let (lead, slot) = paragraph.trim().strip_suffix('}')?.rsplit_once('{')?;
    let facts = facts::for_slot(library, module, slot);
    if facts.is_empty() {
        return None;
    }
    let gap = if lead.is_empty() { "" } else { "\n" };
    Some(format!("{lead}{gap}{}", facts.trim_end()))
}
