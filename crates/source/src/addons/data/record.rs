//! What one step of a data file says.

use std::borrow::Cow;

use sdd_base::text::regex;

use super::content::Content;
use super::file::DataFile;
use super::notation::{is_true, is_true_in_csv, qualified};
use super::step::Step;
use super::table::{Row, Table};
use crate::addons::python::Literal;
use crate::addons::xml::Element;

/// How a record gives a field its value.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    Text(&'a str),
    /// An XML id. A CSV cell may list several, with commas.
    Reference(&'a str),
    /// Python code.
    Eval(&'a str),
    /// A search, a file, markup or a typed value.
    Other,
}

/// One `<field>` of a record, or one cell of a row.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub field: &'a str,
    pub line: u32,
    pub given: Given<'a>,
    /// `None` in a CSV file.
    pub element: Option<Element<'a>>,
}

impl<'a> Value<'a> {
    fn of_element(field: Element<'a>) -> Self {
        let given = if field.given("search").is_some() {
            Given::Other
        } else if let Some(id) = field.given("ref") {
            Given::Reference(id)
        } else if let Some(code) = field.given("eval") {
            Given::Eval(code)
        } else if field.get("file").is_none() && matches!(field.get("type"), None | Some("char")) {
            Given::Text(field.text())
        } else {
            Given::Other
        };
        Self {
            field: field.get("name").unwrap_or_default(),
            line: field.line(),
            given,
            element: Some(field),
        }
    }

    /// A column is named like `name`, `group_id:id` or `line_ids/name`.
    fn of_cell(column: &'a str, cell: &'a str, line: u32) -> Self {
        let (field, given) = match column.split_once([':', '/']) {
            None => (column, Given::Text(cell)),
            Some((field, _)) if cell.is_empty() => (field, Given::Text("")),
            Some((field, "id")) => (field, Given::Reference(cell)),
            Some((field, _)) => (field, Given::Other),
        };
        Self {
            field,
            line,
            given,
            element: None,
        }
    }

    /// As in `name@fr`.
    fn is_translation(&self) -> bool {
        self.field.contains('@')
    }
}

/// A step with its content. It only borrows, and reads the element or the row anew for each
/// question. `step` must be one of the steps of `file`.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub module: &'a str,
    pub file: &'a DataFile,
    pub step: &'a Step,
}

impl<'a> Record<'a> {
    /// `None` in a CSV file.
    pub fn element(self) -> Option<Element<'a>> {
        match self.file.content.as_deref()? {
            Content::Xml(document) => Some(document.at(self.step.index)),
            _ => None,
        }
    }

    /// The row, and the table that it is in. `None` in an XML file.
    pub fn row(self) -> Option<(&'a Table, &'a Row)> {
        match self.file.content.as_deref()? {
            Content::Csv(table) => Some((table, &table.rows[self.step.index as usize])),
            _ => None,
        }
    }

    /// A row of a CSV file counts as a `record`.
    pub fn tag(self) -> &'a str {
        self.element().map_or("record", Element::tag)
    }

    pub fn line(self) -> u32 {
        match self.element() {
            Some(element) => element.line(),
            None => self.row().map_or(1, |(_, row)| row.line),
        }
    }

    pub fn model(self) -> &'a str {
        let Some(element) = self.element() else {
            return self.file.model();
        };
        let is_theme = self.module.starts_with("theme_");
        match element.tag() {
            "menuitem" => "ir.ui.menu",
            "template" if is_theme => "theme.ir.ui.view",
            "template" => "ir.ui.view",
            "asset" if is_theme => "theme.ir.asset",
            "asset" => "ir.asset",
            "report" => "ir.actions.report",
            "act_window" => "ir.actions.act_window",
            _ => element.get("model").unwrap_or_default(),
        }
    }

    /// The values that it gives, without its id and without translations.
    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        let all = self.xml_values().chain(self.csv_values());
        all.filter(|value| !value.is_translation())
    }

    fn xml_values(self) -> impl Iterator<Item = Value<'a>> {
        let record = self.element().filter(|element| element.tag() == "record");
        let children = record.into_iter().flat_map(Element::children);
        children
            .filter(|child| child.tag() == "field")
            .map(Value::of_element)
    }

    fn csv_values(self) -> impl Iterator<Item = Value<'a>> {
        self.row().into_iter().flat_map(|(table, row)| {
            let cells = table.header.iter().zip(&row.cells);
            cells
                .filter(|(column, _)| *column != "id")
                .map(|(column, cell)| Value::of_cell(column, cell, row.line))
        })
    }

    /// If a field is given twice, the last value counts.
    pub fn value(self, field: &str) -> Option<Value<'a>> {
        self.values().filter(|value| value.field == field).last()
    }

    /// A field's value where it is written out as text.
    pub fn text(self, field: &str) -> Option<&'a str> {
        match self.value(field)?.given {
            Given::Text(text) => Some(text),
            Given::Eval(code) => {
                let string = regex!(r#"^\s*['"]([\w.,]*)['"]\s*$"#).captures(code)?;
                Some(string.get(1)?.as_str())
            }
            Given::Reference(_) | Given::Other => None,
        }
    }

    /// A boolean field. `None` if it is not given, or cannot be told.
    pub fn flag(self, field: &str) -> Option<bool> {
        match self.value(field)?.given {
            Given::Text(text) if self.element().is_none() => Some(is_true_in_csv(text)),
            Given::Text(text) => Some(is_true(text)),
            Given::Eval(code) => Literal::parse(code).truth(),
            Given::Reference(_) | Given::Other => None,
        }
    }

    /// The XML ids that a field refers to, with their module.
    pub fn references(self, field: &str) -> Vec<Cow<'a, str>> {
        let with_module = |id| qualified(self.module, id);
        match self.value(field).map(|value| value.given) {
            Some(Given::Reference(ids)) => ids.split(',').map(with_module).collect(),
            Some(Given::Eval(code)) => ids_in_ref_calls(code).map(with_module).collect(),
            _ => Vec::new(),
        }
    }

    /// The first of [`Self::references`].
    pub fn reference(self, field: &str) -> Option<Cow<'a, str>> {
        self.references(field).into_iter().next()
    }
}

fn ids_in_ref_calls(code: &str) -> impl Iterator<Item = &str> {
    let calls = regex!(r#"\bref\(\s*['"]([^'"]+)['"]"#).captures_iter(code);
    calls.filter_map(|call| Some(call.get(1)?.as_str()))
}
