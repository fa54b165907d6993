//! The Owl templates of an XML file in a bundle.

use crate::addons::xml::{Document, Element};

/// An element at the top of such a file.
#[derive(Clone, Copy)]
pub struct Template<'a> {
    pub element: Element<'a>,
}

impl<'a> Template<'a> {
    pub fn all_in(document: &'a Document) -> Vec<Self> {
        let root = document.root();
        match root.tag() {
            "templates" | "template" | "odoo" => {
                root.children().map(|element| Self { element }).collect()
            }
            _ => vec![Self { element: root }],
        }
    }

    /// The name under which it is registered. An extension has none, whatever it says.
    pub fn name(self) -> Option<&'a str> {
        if self.is_extension() {
            return None;
        }
        self.element.given("t-name")
    }

    pub fn parent(self) -> Option<&'a str> {
        self.element.given("t-inherit")
    }

    pub fn mode(self) -> &'a str {
        self.element.get("t-inherit-mode").unwrap_or("primary")
    }

    /// Whether it changes its parent, and not a copy of it.
    pub fn is_extension(self) -> bool {
        self.parent().is_some() && self.mode() == "extension"
    }
}
