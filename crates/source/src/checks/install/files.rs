//! Whether Odoo can open each data file, and whether it has the shape that the loader takes.

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::{did_you_mean, quote};

use super::grammar::{
    Breach, {self},
};
use super::{At, Check};
use crate::addons::data::{Content, DataFile, Table, extension};
use crate::addons::files_of;
use crate::addons::xml::Element;
use crate::checks::{Finding, rules};

rules! {
    pub(super) MISSING = Error "file-missing": "A file that the manifest or a record names is not there, or is of a kind that Odoo does not load.";
    SYNTAX = Error "file-syntax": "XML that is not well-formed, or a file in the wrong encoding.";
    SHAPE = Error "data-schema": "An element or attribute that a data file cannot have.";
    CSV = Error "csv-format": "A CSV file with a BOM, another separator, a wrong header or rows of the wrong length.";
}

const fn shape(
    tag: &'static str,
    attributes: &'static str,
    children: &'static str,
) -> grammar::Element {
    grammar::Element {
        tag,
        attributes,
        children,
    }
}

const TOP: &str =
    "# odoo openerp data menuitem record template +asset delete act_window report function";
const SHAPES: &[grammar::Element] = &[
    shape("odoo", "noupdate +auto_sequence uid context", TOP),
    shape("openerp", "noupdate +auto_sequence uid context", TOP),
    shape("data", "noupdate +auto_sequence uid context", TOP),
    shape("record", "id forcecreate model! uid context", "field"),
    shape(
        "field",
        "name! type=base64|char|file|int|float|list|tuple|html|xml file ref eval model search use",
        "*",
    ),
    shape(
        "template",
        "id t-name name forcecreate context priority key website_id track inherit_id primary=True groups active customize_show",
        "*",
    ),
    shape(
        "menuitem",
        "id! name sequence=# groups active web_icon action parent",
        "menuitem",
    ),
    shape("delete", "model! id search", ""),
    shape(
        "function",
        "model! name! uid context eval",
        "value function",
    ),
    shape("value", "name model search eval type file use", "*"),
    shape(
        "act_window",
        "id! name! res_model! domain context view_id view_mode target groups limit usage binding_model binding_type=action|report binding_views",
        "",
    ),
    shape(
        "report",
        "id string! model! name! print_report_name report_type multi menu keyword file xml parser auto header attachment attachment_use groups paperformat usage",
        "",
    ),
    shape("asset", "id! name! active", "bundle path field"),
];

impl Check<'_> {
    pub(super) fn files(&self) {
        for file in &self.module.data {
            let at = At::new(&file.path, 1).soft_unless(!file.is_demo);
            // Odoo opens the demo files for their translations even where it does not load them.
            let listed = self.in_manifest(&file.path);
            match file.content.as_deref() {
                None => {
                    let near = did_you_mean(
                        &file.path,
                        files_of(&self.module.dir, &|folder| folder != "static"),
                    );
                    self.report(
                        MISSING,
                        listed,
                        format!("The manifest lists {}, which is not there.", file.path),
                        format!("Create it, or take it off the list.{near}"),
                    );
                }
                Some(Content::Other) if !matches!(&*extension(&file.path), "sql" | "js") => {
                    self.report(
                        MISSING,
                        listed.soft_unless(!file.is_demo),
                        format!("Odoo cannot load {} as data.", file.path),
                        "List only .xml, .csv and .sql files.",
                    );
                }
                Some(Content::Other) => {}
                Some(Content::Broken(broken)) if broken.is_refused => {
                    let hint = "Save it as UTF-8. In XML, close each tag, and write & as &amp; and < as &lt;.";
                    self.report(
                        SYNTAX,
                        at.line(broken.line),
                        format!("Odoo cannot read {}: {}.", file.path, broken.why),
                        hint,
                    );
                }
                Some(Content::Broken(broken)) => self
                    .findings
                    .borrow_mut()
                    .push(Finding::not_read(&file.path, broken)),
                Some(Content::Csv(table)) => self.table(file, table, at),
                Some(Content::Xml(document))
                    if matches!(document.root().tag(), "odoo" | "openerp" | "data") =>
                {
                    self.shape(document.root(), at)
                }
                Some(Content::Xml(document)) => {
                    let hint = "Wrap the records in <odoo>. Templates for the web client belong in `assets`.";
                    self.report(
                        SHAPE,
                        at.line(document.root().line()),
                        format!(
                            "The root element is <{}>, not <odoo>.",
                            document.root().tag()
                        ),
                        hint,
                    );
                }
            }
        }
    }

    fn shape(&self, element: Element, at: At) {
        let (tag, at) = (element.tag(), at.line(element.line()));
        if let Some(advice) = changes::instead(Subject::Markup, &format!("<{tag}>"), self.version)
            .filter(|_| matches!(tag, "report" | "act_window" | "asset"))
        {
            return self.report(
                SHAPE,
                at.soft_unless(tag == "asset"),
                format!("Odoo {} does not load <{tag}>.", self.version),
                advice,
            );
        }
        let Some(shape) = SHAPES.iter().find(|shape| shape.tag == tag) else {
            return;
        };
        let breach =
            |breach: Breach, line| self.report(SHAPE, at.line(line), breach.message, breach.hint);
        for (name, value, line) in element.attributes() {
            shape
                .attribute(name, value, self.version)
                .into_iter()
                .for_each(|found| breach(found, line));
        }
        shape
            .lacks(|name| element.get(name).is_some(), self.version)
            .into_iter()
            .for_each(|found| breach(found, at.line));
        self.combination(element, at);
        for child in element
            .content()
            .filter(|_| !shape.takes_anything())
            .filter(|child| !child.is_text() || !child.text().trim_ascii().is_empty())
        {
            match shape.child(child.tag(), self.version) {
                Some(found) => breach(found, child.line()),
                None => self.shape(child, at),
            }
        }
    }

    /// What the lists of attributes cannot say.
    fn combination(&self, element: Element, at: At) {
        let has = |name| element.get(name).is_some();
        let refuse = |message: &str, hint: &str| self.report(SHAPE, at, message, hint);
        match element.tag() {
            "field" => {
                let ways: Vec<_> = ["ref", "eval", "search", "type"]
                    .into_iter()
                    .filter(|way| has(way))
                    .collect();
                let has_content = element
                    .content()
                    .any(|child| !child.is_text() || !child.text().trim_ascii().is_empty());
                match ways.as_slice() {
                    [first, second, ..] => refuse(
                        &format!("<field> cannot have both `{first}` and `{second}`."),
                        "Give the value in one way.",
                    ),
                    [way @ ("ref" | "eval" | "search")] if has_content => refuse(
                        &format!("<field> with `{way}` must be empty."),
                        "Give the value in one way.",
                    ),
                    [] | ["ref" | "eval" | "search"] if has("file") => {
                        refuse("<field> with `file` needs a type.", "Add type=\"base64\".")
                    }
                    [] | ["ref" | "type"] if has("model") => refuse(
                        "<field> can have `model` only beside `eval` or `search`.",
                        "Remove `model`.",
                    ),
                    [] => {
                        for child in element.children() {
                            match child.tag() {
                                "record" if self.version > 14 => self.shape(child, at),
                                tag => {
                                    return refuse(
                                        &format!(
                                            "The field `{}` holds <{tag}> and has no type.",
                                            element.get("name").unwrap_or_default()
                                        ),
                                        "Add type=\"xml\" or type=\"html\", or escape the markup.",
                                    );
                                }
                            }
                        }
                    }
                    _ if element.get("type") == Some("base64") && !has("file") => refuse(
                        "<field type=\"base64\"> needs `file`.",
                        "Name the file, or drop the type and give base64 text.",
                    ),
                    _ => {}
                }
            }
            "menuitem" => {
                if let Some(child) = element
                    .children()
                    .find(|child| child.get("parent").or(child.get("web_icon")).is_some())
                {
                    self.report(
                        SHAPE,
                        at.line(child.line()),
                        "A <menuitem> inside another cannot have `parent` or `web_icon`.",
                        "Remove the attribute.",
                    );
                } else if has("parent") && has("web_icon") {
                    refuse(
                        "<menuitem> cannot have both `parent` and `web_icon`.",
                        "Only a top menu has an icon.",
                    );
                }
            }
            "template" if !has("id") && !has("t-name") => {
                refuse("<template> has no `id`.", "Add one.")
            }
            "delete" if !has("id") && !has("search") => self.report(
                SHAPE,
                at.soft(),
                "<delete> has neither `id` nor `search`.",
                "Add one.",
            ),
            _ => {}
        }
    }

    fn table(&self, file: &DataFile, table: &Table, at: At) {
        if table.has_bom {
            return self.report(
                CSV,
                at,
                "The file starts with a byte order mark (BOM), which Odoo takes for part of the first column's name.",
                "Save it as UTF-8 without a BOM.",
            );
        }
        if table.header.is_empty() {
            return self.report(
                CSV,
                at.soft(),
                "The first line is empty, so Odoo loads nothing from this file.",
                "Start with the line that names the columns.",
            );
        }
        if let [only] = table.header.as_slice()
            && let Some(separator) = only.chars().find(|c| matches!(c, ';' | '\t' | '|'))
        {
            return self.report(
                CSV,
                at,
                format!(
                    "The columns are separated by {}.",
                    quote(&separator.to_string(), 4)
                ),
                "Separate them with commas.",
            );
        }
        if !table.header.iter().any(|column| column == "id") {
            self.report(
                CSV,
                at.soft(),
                "There is no `id` column, so an upgrade skips the file.",
                "Add a column `id` with an XML id for each row.",
            );
        }
        let Some(model) = self.need_model(file.model(), at, "The file's name") else {
            return;
        };
        for column in table
            .header
            .iter()
            .filter(|column| !column.contains('@') && !matches!(column.as_str(), "id" | ".id"))
        {
            let name = column.split([':', '/']).next().unwrap_or_default();
            let field = self.need_field(&model, name, at, "The header");
            if field.is_some_and(|field| field.kind().is_some() && !field.is_relational())
                && name != column
            {
                self.report(
                    CSV,
                    at.soft(),
                    format!("The column `{column}` treats `{name}` as a relation."),
                    format!("Name the column `{name}`."),
                );
            }
        }
        let columns = table.header.len();
        for (line, row) in table.rows.iter().filter(|(_, row)| row.len() != columns) {
            let message = format!(
                "This row has {} columns, and the header has {columns}.",
                row.len()
            );
            self.report(
                CSV,
                at.line(*line).soft(),
                message,
                "Give each column a value, and put a value with a comma in quotes.",
            );
        }
    }
}
