//! The elements and rows of a data file on which Odoo acts.

use super::content::Content;
use super::notation::{is_true, qualified};
use super::table::Table;
use crate::addons::xml::Element;

/// One element or row of a data file.
///
/// A module numbers its steps in the order in which Odoo runs them. A record can refer only to
/// what an earlier step has made, so many questions to a scope take the number of a step.
pub struct Step {
    /// The index of its file among the module's data files.
    pub file: usize,
    /// The index of the element in its document, or of the row in its table.
    pub(super) index: u32,
    /// With its module.
    pub id: Option<Box<str>>,
    /// Inside a menu or a one2many field, which gives it its parent.
    pub is_nested: bool,
    /// An upgrade does not write its record, if that exists.
    pub is_noupdate: bool,
}

pub(super) fn steps_of(content: &Content, module: &str, file: usize) -> Vec<Step> {
    let mut list = StepList {
        module,
        file,
        steps: Vec::new(),
        is_noupdate: false,
    };
    match content {
        Content::Xml(document) => list.add_section(document.root()),
        Content::Csv(table) => list.add_rows(table),
        Content::Other | Content::Broken(_) => {}
    }
    list.steps
}

struct StepList<'a> {
    module: &'a str,
    file: usize,
    steps: Vec<Step>,
    /// Of the element that is being read.
    is_noupdate: bool,
}

impl StepList<'_> {
    fn add_rows(&mut self, table: &Table) {
        let id_column = table.header.iter().position(|name| name == "id");
        self.steps.reserve(table.rows.len());
        for (index, row) in table.rows.iter().enumerate() {
            let cell = id_column.and_then(|column| row.cells.get(column));
            let id = cell.filter(|id| !id.is_empty());
            self.steps.push(Step {
                file: self.file,
                index: index as u32,
                id: id.map(|id| qualified(self.module, id).into()),
                is_nested: false,
                is_noupdate: false,
            });
        }
    }

    fn add_section(&mut self, section: Element) {
        let outer = self.is_noupdate;
        self.is_noupdate = section.given("noupdate").map_or(outer, is_true);
        self.add_children(section);
        self.is_noupdate = outer;
    }

    fn add_children(&mut self, parent: Element) {
        for element in parent.children() {
            match element.tag() {
                "odoo" | "openerp" | "data" => self.add_section(element),
                "menuitem" => {
                    self.add_element(element, parent);
                    self.add_children(element);
                }
                "record" => {
                    self.add_element(element, parent);
                    self.add_nested_records(element);
                }
                "template" | "asset" | "delete" | "function" | "report" | "act_window"
                    if !nests_records(parent) =>
                {
                    self.add_element(element, parent);
                }
                _ => {}
            }
        }
    }

    fn add_nested_records(&mut self, record: Element) {
        for field in record.children() {
            // A field with a type holds a value, such as markup, and no records.
            if field.get("type").is_none() {
                self.add_children(field);
            }
        }
    }

    fn add_element(&mut self, element: Element, parent: Element) {
        let id = element.given("id").or_else(|| element.given("t-name"));
        self.steps.push(Step {
            file: self.file,
            index: element.index,
            id: id.map(|id| qualified(self.module, id).into()),
            is_nested: nests_records(parent),
            is_noupdate: self.is_noupdate,
        });
    }
}

fn nests_records(parent: Element) -> bool {
    matches!(parent.tag(), "field" | "menuitem")
}
