//! Which attributes and children an element may have, for data files and for the views that Odoo
//! has a schema for.

use odoo_facts::changes::{self, Versions};
use sdd_base::text::did_you_mean;

use super::check::Hint;

/// What a schema of Odoo allows for one tag.
///
/// The lists are words with blanks between them. A word that only some versions of Odoo have
/// starts with them, both ends included: `..16:attrs`, `17..:display` or `15..17:banner_route`.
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
    pub hint: Hint,
    /// False if the server's schema may be newer than the one that was read.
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
        // The test of the prefix only saves time.
        let is_for_name = |word: &&str| word.starts_with(name) && name_of(word) == name;
        let Some(word) = self.attribute_words(version).find(is_for_name) else {
            let near = did_you_mean(name, self.attribute_words(version).map(name_of));
            return Some(Breach {
                message: format!("<{tag}> cannot have the attribute `{name}` here."),
                hint: format!("Remove it.{near}").into(),
                is_certain: is_surely_absent(name, self.attributes, version),
            });
        };
        let (_, allowed) = word.split_once('=')?;
        if allowed.split('|').any(|one| fits(value.trim(), one)) {
            return None;
        }
        let allowed = allowed.replace('#', "a whole number").replace('|', " or ");
        Some(Breach {
            message: format!("<{tag}> cannot have {name}=\"{value}\"."),
            hint: format!("Write {allowed}.").into(),
            is_certain: version <= changes::LAST_READ,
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
            hint: format!("Add {name}=\"…\".").into(),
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
            hint: hint.into(),
            is_certain: is_surely_absent(wanted, &[self.children], version),
        })
    }

    fn attribute_words(&self, version: u32) -> impl Iterator<Item = &'static str> {
        self.attributes
            .iter()
            .flat_map(move |list| words(list, version))
    }
}

/// The words of a list that hold for this version, without their versions.
fn words(list: &'static str, version: u32) -> impl Iterator<Item = &'static str> {
    list.split_ascii_whitespace()
        .filter_map(move |word| match split_versions(word) {
            Some((versions, rest)) => versions.has(version).then_some(rest),
            None => Some(word),
        })
}

fn split_versions(word: &str) -> Option<(Versions, &str)> {
    // This test only saves time.
    if word.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return None;
    }
    let (range, rest) = word.split_once(':')?;
    let (first, last) = range.split_once("..")?;
    let versions = changes::between(first.parse().unwrap_or(0), last.parse().unwrap_or(u32::MAX));
    Some((versions, rest))
}

/// For a name that the lists do not give this version. Odoo sometimes adds what a later version has
/// to one that is already released.
fn is_surely_absent(name: &str, lists: &[&str], version: u32) -> bool {
    let all = lists.iter().flat_map(|list| list.split_ascii_whitespace());
    let comes_later = all.filter_map(split_versions).any(|(versions, word)| {
        name_of(word) == name && (version..=changes::LAST_READ).any(|later| versions.has(later))
    });
    let may_be_added = comes_later && changes::SCHEMAS_MAY_GROW.has(version);
    version <= changes::LAST_READ && !may_be_added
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
