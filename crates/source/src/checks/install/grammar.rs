//! Which attributes and children an element may have, for data files and for the views that Odoo
//! has a schema for.

use odoo_facts::changes;
use sdd_base::text::did_you_mean;

/// What a schema of Odoo allows for one tag.
///
/// The lists are words with blanks between them. They were read from the schemas of two versions of
/// Odoo. A word that starts with `-` is only in the older one, and a word with `+` only in the
/// newer one. The versions between them are given both.
pub struct Shape {
    pub tag: &'static str,
    /// Lists of attributes, so that shapes can share one. Each word is `name`, `name!` where it is
    /// required, or `name=a|b` with its values, where `#` stands for a whole number.
    pub attributes: &'static [&'static str],
    /// Each word is a tag, or `#` for text. The list `*` allows anything.
    pub children: &'static str,
}

/// How an element departs from its shape.
pub struct Breach {
    pub message: String,
    pub hint: String,
    /// False for a version whose schema was not read.
    pub is_certain: bool,
}

impl Shape {
    pub fn find(shapes: &'static [Self], tag: &str) -> Option<&'static Self> {
        shapes.iter().find(|shape| shape.tag == tag)
    }

    pub fn takes_any_child(&self) -> bool {
        self.children == "*"
    }

    /// An attribute that the element cannot have, or not with this value.
    pub fn wrong_attribute(&self, name: &str, value: &str, version: u32) -> Option<Breach> {
        let tag = self.tag;
        let is_certain = changes::is_schema_known(version);
        // The test of the prefix only saves time.
        let is_for_name = |word: &&str| word.starts_with(name) && name_of(word) == name;
        let Some(word) = self.attribute_words(version).find(is_for_name) else {
            let near = did_you_mean(name, self.attribute_words(version).map(name_of));
            return Some(Breach {
                message: format!("<{tag}> cannot have the attribute `{name}` here."),
                hint: format!("Remove it.{near}"),
                is_certain,
            });
        };
        let (_, allowed) = word.split_once('=')?;
        if allowed.split('|').any(|one| fits(value.trim(), one)) {
            return None;
        }
        let allowed = allowed.replace('#', "a whole number").replace('|', " or ");
        Some(Breach {
            message: format!("<{tag}> cannot have {name}=\"{value}\"."),
            hint: format!("Write {allowed}."),
            is_certain,
        })
    }

    /// The first required attribute for which `has` is false.
    pub fn missing_attribute(&self, has: impl Fn(&str) -> bool, version: u32) -> Option<Breach> {
        let mut required = self
            .attribute_words(version)
            .filter_map(|word| word.strip_suffix('!'));
        let name = required.find(|name| !has(name))?;
        Some(Breach {
            message: format!("<{}> needs the attribute `{name}`.", self.tag),
            hint: format!("Add {name}=\"…\"."),
            is_certain: true,
        })
    }

    /// A child that the element cannot hold. An empty `tag` stands for text.
    pub fn wrong_child(&self, tag: &str, version: u32) -> Option<Breach> {
        let wanted = if tag.is_empty() { "#" } else { tag };
        if words(self.children, version).any(|word| word == wanted) {
            return None;
        }
        let child = if tag.is_empty() {
            "text".to_owned()
        } else {
            format!("<{tag}>")
        };
        let allowed: Vec<_> = words(self.children, version)
            .filter(|word| *word != "#")
            .collect();
        let hint = if allowed.is_empty() {
            "Leave it empty.".to_owned()
        } else {
            format!("It can hold: {}.", allowed.join(", "))
        };
        Some(Breach {
            message: format!("<{}> cannot hold {child} here.", self.tag),
            hint,
            is_certain: changes::is_schema_known(version),
        })
    }

    fn attribute_words(&self, version: u32) -> impl Iterator<Item = &'static str> {
        self.attributes
            .iter()
            .flat_map(move |list| words(list, version))
    }
}

/// The words of a list that hold for this version, without their `-` or `+`.
fn words(list: &'static str, version: u32) -> impl Iterator<Item = &'static str> {
    list.split_ascii_whitespace()
        .filter_map(move |word| match word.split_at(1) {
            ("-", rest) => changes::OLDER_SCHEMA.has(version).then_some(rest),
            ("+", rest) => changes::NEWER_SCHEMA.has(version).then_some(rest),
            _ => Some(word),
        })
}

fn name_of(word: &str) -> &str {
    word.split(['!', '=']).next().unwrap_or(word)
}

fn fits(value: &str, allowed: &str) -> bool {
    if allowed == "#" {
        value.parse::<i32>().is_ok()
    } else {
        value == allowed
    }
}
