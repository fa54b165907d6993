//! A module's data files, as the list of what Odoo does with them, in its order.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use sdd_base::text::regex;

use super::cache::Reader;
use super::file::{Broken, Language, Text};
use super::python::Literal;
use super::xml::{Document, Element};

pub struct Table {
    /// Empty if the first line is, and then Odoo loads no row.
    pub header: Vec<String>,
    pub has_bom: bool,
    /// Each with its line. Blank rows are left out.
    pub rows: Vec<(u32, csv::StringRecord)>,
}

impl Table {
    pub fn parse(text: &Text) -> Result<Self, Broken> {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .from_reader(text.content.as_bytes());
        let mut rows = Vec::new();
        for row in reader.records() {
            let row = row.map_err(|error| Broken::refused(1, error.to_string()))?;
            let start = row
                .position()
                .map_or(0, |position| position.byte() as usize);
            // The position is that of the line ends before the row.
            let start =
                text.content.len() - text.content[start..].trim_start_matches(['\r', '\n']).len();
            if row.iter().any(|cell| !cell.is_empty()) {
                rows.push((text.line(start), row));
            }
        }
        if text.content.is_empty() {
            return Err(Broken::refused(1, "it is empty"));
        }
        if rows.first().is_none_or(|(line, _)| *line > 1) {
            return Ok(Self {
                header: Vec::new(),
                has_bom: text.has_bom,
                rows: Vec::new(),
            });
        }
        let header = rows.remove(0).1.iter().map(str::to_owned).collect();
        Ok(Self {
            header,
            has_bom: text.has_bom,
            rows,
        })
    }
}

pub enum Content {
    Xml(Document),
    Csv(Table),
    /// SQL, or a kind that Odoo does not load.
    Other,
    Broken(Broken),
}

impl Content {
    pub fn parse(path: &str, read: impl FnOnce(Language) -> Result<Text, Broken>) -> Self {
        let parsed = match extension(path).as_str() {
            "xml" => read(Language::Xml)
                .and_then(|text| Document::parse(&text))
                .map(Self::Xml),
            "csv" => read(Language::Other)
                .and_then(|text| Table::parse(&text))
                .map(Self::Csv),
            _ => Ok(Self::Other),
        };
        parsed.unwrap_or_else(Self::Broken)
    }
}

pub fn extension(path: &str) -> String {
    Path::new(path)
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

pub struct DataFile {
    /// As the manifest lists it.
    pub path: String,
    pub is_demo: bool,
    /// `None` if there is no such file.
    pub content: Option<Arc<Content>>,
}

impl DataFile {
    pub(super) fn read(reader: &Reader, dir: &Path, path: &str, is_demo: bool) -> Self {
        let place = dir.join(path);
        // Odoo opens nothing outside its addons folders.
        let is_inside = !Path::new(path).has_root() && !path.contains("../..");
        // The server's disk will tell cases apart.
        let is_found = is_inside && !sdd_base::disk::is_miscased(dir, path);
        let read = || {
            reader.file(&place, "data", || {
                Content::parse(path, |language| Text::read(&place, language))
            })
        };
        Self {
            path: path.to_owned(),
            is_demo,
            content: is_found.then(read).flatten(),
        }
    }

    /// The model into which a CSV file loads.
    pub fn model(&self) -> &str {
        let stem = Path::new(&self.path)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default();
        stem.split('-').next().unwrap_or_default()
    }

    /// What the file does, in order.
    pub fn steps(&self, module: &str, file: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        match self.content.as_deref() {
            Some(Content::Xml(document)) => walk(document.root(), module, file, &mut steps),
            Some(Content::Csv(table)) => {
                let column = table.header.iter().position(|name| name == "id");
                steps.extend(table.rows.iter().enumerate().map(|(at, (_, row))| {
                    let id = column
                        .and_then(|column| row.get(column))
                        .filter(|id| !id.is_empty());
                    Step {
                        file,
                        at: at as u32,
                        id: id.map(|id| qualified(module, id).into()),
                        is_nested: false,
                    }
                }));
            }
            _ => {}
        }
        steps
    }
}

/// One element or row of a data file.
pub struct Step {
    pub file: usize,
    at: u32,
    /// With its module.
    pub id: Option<Box<str>>,
    /// Inside a menu or a one2many field, which gives it its parent.
    pub is_nested: bool,
}

pub fn qualified<'a>(module: &str, id: &'a str) -> Cow<'a, str> {
    if id.contains('.') {
        id.into()
    } else {
        [module, ".", id].concat().into()
    }
}

fn walk(parent: Element, module: &str, file: usize, steps: &mut Vec<Step>) {
    for element in parent.children() {
        let id = element
            .given("id")
            .or(element.given("t-name"))
            .map(|id| qualified(module, id).into());
        let step = Step {
            file,
            at: element.index,
            id,
            is_nested: matches!(parent.tag(), "field" | "menuitem"),
        };
        match element.tag() {
            "odoo" | "openerp" | "data" => walk(element, module, file, steps),
            "menuitem" => {
                steps.push(step);
                walk(element, module, file, steps);
            }
            "record" => {
                steps.push(step);
                element
                    .children()
                    .filter(|field| field.get("type").is_none())
                    .for_each(|field| walk(field, module, file, steps));
            }
            "template" | "asset" | "delete" | "function" | "report" | "act_window"
                if !step.is_nested =>
            {
                steps.push(step)
            }
            _ => {}
        }
    }
}

/// How a record gives a field its value.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    Text(&'a str),
    Reference(&'a str),
    Eval(&'a str),
    /// A search, a file, markup or a typed value.
    Other,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub field: &'a str,
    pub line: u32,
    pub given: Given<'a>,
    /// `None` in a CSV file.
    pub element: Option<Element<'a>>,
}

/// A step with its content.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub module: &'a str,
    pub file: &'a DataFile,
    pub step: &'a Step,
}

impl<'a> Record<'a> {
    pub fn element(self) -> Option<Element<'a>> {
        if let Content::Xml(document) = self.file.content.as_deref()? {
            Some(document.at(self.step.at))
        } else {
            None
        }
    }

    pub fn row(self) -> Option<(&'a Table, &'a (u32, csv::StringRecord))> {
        let Content::Csv(table) = self.file.content.as_deref()? else {
            return None;
        };
        Some((table, &table.rows[self.step.at as usize]))
    }

    /// A row of a CSV file counts as a `record`.
    pub fn tag(self) -> &'a str {
        self.element().map_or("record", Element::tag)
    }

    pub fn line(self) -> u32 {
        self.element()
            .map(Element::line)
            .or(self.row().map(|(_, (line, _))| *line))
            .unwrap_or(1)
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

    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        let fields = self
            .element()
            .filter(|element| element.tag() == "record")
            .into_iter()
            .flat_map(Element::children);
        let fields = fields.filter(|field| field.tag() == "field").map(|field| {
            let given = match (field.given("ref"), field.given("eval")) {
                _ if field.given("search").is_some() => Given::Other,
                (Some(id), _) => Given::Reference(id),
                (_, Some(code)) => Given::Eval(code),
                _ if field.get("file").is_some()
                    || field.get("type").is_some_and(|kind| kind != "char") =>
                {
                    Given::Other
                }
                _ => Given::Text(field.text()),
            };
            Value {
                field: field.get("name").unwrap_or_default(),
                line: field.line(),
                given,
                element: Some(field),
            }
        });
        let cells = self.row().into_iter().flat_map(|(table, (line, row))| {
            table
                .header
                .iter()
                .zip(row)
                .filter(|(column, _)| *column != "id")
                .map(|(column, cell)| {
                    let (field, given) = match column.split_once([':', '/']) {
                        None => (column.as_str(), Given::Text(cell)),
                        Some((field, _)) if cell.is_empty() => (field, Given::Text("")),
                        Some((field, "id")) => (field, Given::Reference(cell)),
                        Some((field, _)) => (field, Given::Other),
                    };
                    Value {
                        field,
                        line: *line,
                        given,
                        element: None,
                    }
                })
        });
        // `name@fr` is a translation.
        fields
            .chain(cells)
            .filter(|value| !value.field.contains('@'))
    }

    pub fn value(self, field: &str) -> Option<Value<'a>> {
        self.values().filter(|value| value.field == field).last()
    }

    /// A field's value where it is written out as text.
    pub fn text(self, field: &str) -> Option<&'a str> {
        match self.value(field)?.given {
            Given::Text(text) => Some(text),
            Given::Eval(code) => regex!(r#"^\s*['"]([\w.,]*)['"]\s*$"#)
                .captures(code)
                .and_then(|found| found.get(1))
                .map(|found| found.as_str()),
            _ => None,
        }
    }

    pub fn flag(self, field: &str) -> Option<bool> {
        match self.value(field)?.given {
            Given::Text(text) if self.element().is_none() => {
                Some(!matches!(&*text.to_lowercase(), "" | "0" | "false" | "no"))
            }
            Given::Text(text) => Some(is_true(text)),
            Given::Eval(code) => Literal::parse(code).truth(),
            Given::Reference(_) | Given::Other => None,
        }
    }

    /// The XML ids that a field refers to, with their module.
    pub fn references(self, field: &str) -> Vec<Cow<'a, str>> {
        let ids = match self.value(field).map(|value| value.given) {
            Some(Given::Reference(ids)) => ids.split(',').collect(),
            Some(Given::Eval(code)) => {
                let calls = regex!(r#"\bref\(\s*['"]([^'"]+)['"]"#).captures_iter(code);
                calls
                    .filter_map(|found| found.get(1))
                    .map(|found| found.as_str())
                    .collect()
            }
            _ => Vec::new(),
        };
        ids.into_iter()
            .map(|id| qualified(self.module, id))
            .collect()
    }

    pub fn reference(self, field: &str) -> Option<Cow<'a, str>> {
        self.references(field).into_iter().next()
    }
}

/// A flag in an XML file.
pub fn is_true(text: &str) -> bool {
    !matches!(&*text.to_lowercase(), "0" | "false" | "off")
}
