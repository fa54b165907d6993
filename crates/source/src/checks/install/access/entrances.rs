//! A module's menus and reports, with the groups that are shown them.

use std::rc::Rc;

use crate::addons::data::{Record, qualified};
use crate::addons::registry::Model;
use crate::addons::xml::Element;
use crate::addons::{INTERNAL_USER, Module};
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::installed_id;

/// Ends a cycle of parents.
const MAX_MENU_DEPTH: usize = 8;

/// A way to the records of a model.
pub struct Entrance<'a> {
    pub noun: &'static str,
    pub model: Rc<Model<'a>>,
    /// Its own groups, and those of each menu above it. A user needs one group of each list.
    groups: Vec<Vec<String>>,
    pub names_own_groups: bool,
    pub at: At<'a>,
}

impl Entrance<'_> {
    /// The groups of each kind of user who is shown it. The first is the most particular.
    pub fn members(&self) -> impl Iterator<Item = Vec<&str>> {
        let nearest: Vec<&str> = match self.groups.first() {
            Some(nearest) => nearest.iter().map(String::as_str).collect(),
            None => vec![INTERNAL_USER],
        };
        let above = self.groups.iter().skip(1).flatten().map(String::as_str);
        nearest
            .into_iter()
            .map(move |group| [group].into_iter().chain(above.clone()).collect())
    }
}

pub fn entrances_of<'a>(check: &Check<'a>, module: &'a Module) -> Vec<Entrance<'a>> {
    let records = module.records().map(|(_, record)| record);
    let entrance = |record: Record<'a>| match (record.tag(), record.model()) {
        _ if record.file.is_demo => None,
        ("menuitem", _) => menu(check, record),
        ("record", "ir.actions.report") => report(check, record),
        _ => None,
    };
    records.filter_map(entrance).collect()
}

/// The action that a menu opens.
pub fn action_of<'a>(check: &Check<'a>, menu: Record<'a>) -> Option<Record<'a>> {
    let id = qualified(menu.module, menu.element()?.given("action")?);
    installed_id(check, &id).found()?.record
}

fn menu<'a>(check: &Check<'a>, record: Record<'a>) -> Option<Entrance<'a>> {
    let action = action_of(check, record)?;
    let model = check.model(action.text("res_model")?).found()?;
    // Such an action opens views of its own.
    if ["view_id", "view_ids"]
        .iter()
        .any(|field| action.reference(field).is_some())
        && action.module != check.module.name
    {
        return None;
    }
    let mut groups = vec![groups_of_menu(record), groups_of_record(action)];
    let names_own_groups = !groups[0].is_empty();
    let mut menu = record;
    for _ in 0..MAX_MENU_DEPTH {
        let Some(id) = parent_of(menu) else { break };
        // With a menu above that cannot be read, nobody knows who gets here.
        menu = installed_id(check, &id).found()?.record?;
        groups.push(groups_of_menu(menu));
    }
    groups.retain(|listed| !listed.is_empty());
    Some(Entrance {
        noun: "menu",
        model,
        groups,
        names_own_groups,
        at: At::of(record),
    })
}

fn report<'a>(check: &Check<'a>, record: Record<'a>) -> Option<Entrance<'a>> {
    let groups = groups_of_record(record);
    if groups.is_empty() {
        return None;
    }
    Some(Entrance {
        noun: "report",
        model: check.model(record.text("model")?).found()?,
        groups: vec![groups],
        names_own_groups: true,
        at: At::of(record),
    })
}

fn parent_of(menu: Record) -> Option<String> {
    let element = menu.element()?;
    let id = if menu.tag() != "menuitem" {
        return Some(menu.reference("parent_id")?.into_owned());
    } else if menu.step.is_nested {
        let all = element.document().root().subtree();
        let mut menus = all.filter(|other| other.tag() == "menuitem");
        let holds_it = |other: &Element| other.children().any(|child| child.index == element.index);
        menus.find(holds_it)?.given("id")?
    } else {
        element.given("parent")?
    };
    Some(qualified(menu.module, id).into_owned())
}

fn groups_of_menu(menu: Record) -> Vec<String> {
    let Some(listed) = menu.element().and_then(|element| element.given("groups")) else {
        return groups_of_record(menu);
    };
    let ids = listed
        .split(',')
        .map(str::trim)
        .filter(|id| !id.starts_with('-'));
    ids.map(|id| qualified(menu.module, id).into_owned())
        .collect()
}

pub fn groups_of_record(record: Record) -> Vec<String> {
    let ids = ["groups_id", "group_ids"]
        .into_iter()
        .flat_map(|field| record.references(field));
    ids.map(|id| id.into_owned()).collect()
}
