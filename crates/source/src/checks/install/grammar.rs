//! Which attributes and children an element may have, for data files and for the views that Odoo has a schema for.

use sdd_base::text::did_you_mean;

/// Each list is of words. An attribute is `name`, `name!` where it is required, or `name=a|b` with its values, where
/// `#` stands for a whole number. One that starts with `-` is only in Odoo 14, with `+` only in 19. Among the
/// children, `*` allows anything and `#` text.
pub struct Element {
    pub tag: &'static str,
    pub attributes: &'static str,
    pub children: &'static str,
}

pub struct Breach {
    pub message: String,
    pub hint: String,
    /// False for a version whose schema was not read.
    pub is_certain: bool,
}

fn words(list: &'static str, version: u32) -> impl Iterator<Item = &'static str> {
    list.split_ascii_whitespace()
        .filter_map(move |word| match word.split_at(1) {
            ("-", rest) => (version < 19).then_some(rest),
            ("+", rest) => (version > 14).then_some(rest),
            _ => Some(word),
        })
}

fn name_of(word: &str) -> &str {
    word.split(['!', '=']).next().unwrap_or(word)
}

impl Element {
    pub fn attribute(&self, name: &str, value: &str, version: u32) -> Option<Breach> {
        let (tag, is_certain) = (self.tag, matches!(version, 14 | 19));
        let Some(word) = words(self.attributes, version)
            .find(|word| word.starts_with(name) && name_of(word) == name)
        else {
            let hint = format!(
                "Remove it.{}",
                did_you_mean(name, words(self.attributes, version).map(name_of))
            );
            return Some(Breach {
                message: format!("<{tag}> cannot have the attribute `{name}` here."),
                hint,
                is_certain,
            });
        };
        let (_, values) = word.split_once('=')?;
        let fits = |allowed: &str| {
            if allowed == "#" {
                value.trim().parse::<i32>().is_ok()
            } else {
                allowed == value.trim()
            }
        };
        let hint = format!(
            "Write {}.",
            values.replace('#', "a whole number").replace('|', " or ")
        );
        (!values.split('|').any(fits)).then(|| Breach {
            message: format!("<{tag}> cannot have {name}=\"{value}\"."),
            hint,
            is_certain,
        })
    }

    pub fn lacks(&self, has: impl Fn(&str) -> bool, version: u32) -> Option<Breach> {
        let name = words(self.attributes, version)
            .filter_map(|word| word.strip_suffix('!'))
            .find(|name| !has(name))?;
        Some(Breach {
            message: format!("<{}> needs the attribute `{name}`.", self.tag),
            hint: format!("Add {name}=\"…\"."),
            is_certain: true,
        })
    }

    pub fn takes_anything(&self) -> bool {
        self.children == "*"
    }

    /// An empty `tag` stands for text.
    pub fn child(&self, tag: &str, version: u32) -> Option<Breach> {
        if words(self.children, version).any(|word| word == tag || (word == "#" && tag.is_empty()))
        {
            return None;
        }
        let allowed: Vec<_> = words(self.children, version)
            .filter(|word| *word != "#")
            .collect();
        let what = if tag.is_empty() {
            "text".to_owned()
        } else {
            format!("<{tag}>")
        };
        let hint = if allowed.is_empty() {
            "Leave it empty.".to_owned()
        } else {
            format!("It can hold: {}.", allowed.join(", "))
        };
        Some(Breach {
            message: format!("<{}> cannot hold {what} here.", self.tag),
            hint,
            is_certain: matches!(version, 14 | 19),
        })
    }
}
