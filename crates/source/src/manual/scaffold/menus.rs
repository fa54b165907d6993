//! The way to a menu, as a user would click it.

use crate::addons::data::{Record, qualified};
use crate::addons::xml::Element;
use crate::addons::{self, Depth, Library};
use crate::manual::markdown::{code, literal};

/// It also ends a circle of parents.
const MAX_MENU_DEPTH: usize = 8;

/// Whether a click on the menu opens something.
pub fn has_action(menu: Record) -> bool {
    menu.value("action").is_some()
        || menu
            .element()
            .is_some_and(|item| item.get("action").is_some())
}

/// The menu's names from the top. One whose source is not at hand stands as its id.
pub fn path(library: &Library, id: &str) -> String {
    let mut names = Vec::new();
    let mut id = id.to_owned();
    while names.len() < MAX_MENU_DEPTH {
        let Some(menu) = find_record(library, &id) else {
            names.push(code(&id));
            break;
        };
        names.push(name_of(library, menu).map_or_else(|| code(&id), literal));
        let Some(parent) = parent_of(menu) else { break };
        id = parent;
    }
    names.reverse();
    names.join(" → ")
}

fn find_record<'a>(library: &'a Library, id: &str) -> Option<Record<'a>> {
    let name = id.split('.').next()?;
    let module = addons::on_workers(|| library.load(name, Depth::Outline))?;
    Some(module.record(*module.ids.get(id)?))
}

/// A menu is written either as a `<menuitem>` or as a plain record.
fn menuitem(menu: Record<'_>) -> Option<Element<'_>> {
    menu.element().filter(|element| element.tag() == "menuitem")
}

/// The XML id that an attribute of the `<menuitem>` names, with its module.
fn linked_id(menu: Record, attribute: &str) -> Option<String> {
    let id = menuitem(menu)?.given(attribute)?;
    Some(qualified(menu.module, id).into_owned())
}

/// A menu without a name has that of its action.
fn name_of<'a>(library: &'a Library, menu: Record<'a>) -> Option<&'a str> {
    let own = menuitem(menu)
        .and_then(|item| item.given("name"))
        .or(menu.text("name"));
    own.or_else(|| find_record(library, &linked_id(menu, "action")?)?.text("name"))
}

fn parent_of(menu: Record) -> Option<String> {
    linked_id(menu, "parent")
        .or_else(|| menu.reference("parent_id").map(String::from))
        .or_else(|| enclosing_menu(menu))
}

/// The id of the `<menuitem>` that this one is nested in.
fn enclosing_menu(menu: Record) -> Option<String> {
    let item = menuitem(menu)?;
    let outer = item
        .document()
        .root()
        .subtree()
        .filter(|element| element.tag() == "menuitem")
        .find(|outer| {
            outer
                .children()
                .any(|child| child.get("id") == item.get("id"))
        })?;
    Some(qualified(menu.module, outer.given("id")?).into_owned())
}
