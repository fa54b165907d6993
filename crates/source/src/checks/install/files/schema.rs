//! The elements and attributes that an XML data file may have.

use odoo_facts::changes::{self, Subject};

use crate::addons::data::DataFile;
use crate::addons::xml::{Attribute, Document, Element};
use crate::checks::install::check::{At, Check};
use crate::checks::install::grammar::{Breach, Shape};
use crate::checks::rules;

rules! {
    /// Odoo validates each XML data file against a schema before it loads it, and its error seldom
    /// names the real cause. This rule reports:
    ///
    /// - a root other than `<odoo>`, `<openerp>` or `<data>`;
    /// - an element or an attribute that is unknown or in the wrong place, or one that is required
    ///   and missing;
    /// - a `<field>` that gives its value in two ways, or that holds markup and has no `type`;
    /// - a tag that this version does not load, such as `<report>` from Odoo 17 on.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="arch">
    ///     <form><field name="title"/></form>
    /// </field>
    /// ```
    ///
    /// # Fix
    ///
    /// Change the element as the finding says. Here, write `<field name="arch" type="xml">`.
    SCHEMA = Error "data-schema": "An element or attribute that a data file cannot have.";
}

const ROOT_ATTRIBUTES: &[&str] = &["noupdate 17..:auto_sequence uid context"];
/// The table of changes has the versions of `asset`, `act_window` and `report`.
const ROOT_CHILDREN: &str =
    "# odoo openerp data menuitem record template asset delete act_window report function";

const SHAPES: &[Shape] = &[
    Shape {
        tag: "odoo",
        attributes: ROOT_ATTRIBUTES,
        children: ROOT_CHILDREN,
    },
    Shape {
        tag: "openerp",
        attributes: ROOT_ATTRIBUTES,
        children: ROOT_CHILDREN,
    },
    Shape {
        tag: "data",
        attributes: ROOT_ATTRIBUTES,
        children: ROOT_CHILDREN,
    },
    Shape {
        tag: "record",
        attributes: &["id forcecreate model! uid context"],
        children: "field",
    },
    Shape {
        tag: "field",
        attributes: &[
            "name! type=base64|char|file|int|float|list|tuple|html|xml file ref eval model search \
             use",
        ],
        children: "*",
    },
    Shape {
        tag: "template",
        attributes: &[
            "id t-name name forcecreate context priority key website_id track inherit_id \
             primary=True groups active customize_show",
        ],
        children: "*",
    },
    Shape {
        tag: "menuitem",
        attributes: &["id! name sequence=# groups active web_icon action parent"],
        children: "menuitem",
    },
    Shape {
        tag: "delete",
        attributes: &["model! id search"],
        children: "",
    },
    Shape {
        tag: "function",
        attributes: &["model! name! uid context eval"],
        children: "value function",
    },
    Shape {
        tag: "value",
        attributes: &["name model search eval type file use"],
        children: "*",
    },
    Shape {
        tag: "act_window",
        attributes: &[
            "id! name! res_model! domain context view_id view_mode target groups limit usage \
             binding_model binding_type=action|report binding_views",
        ],
        children: "",
    },
    Shape {
        tag: "report",
        attributes: &[
            "id string! model! name! print_report_name report_type multi menu keyword file xml \
             parser auto header attachment attachment_use groups paperformat usage",
        ],
        children: "",
    },
    Shape {
        tag: "asset",
        attributes: &["id! name! active"],
        children: "bundle path field",
    },
];

pub fn check_document(check: &Check, file: &DataFile, document: &Document) {
    let root = document.root();
    let at = At::in_data_file(file, root.line());
    if matches!(root.tag(), "odoo" | "openerp" | "data") {
        check_element(check, root, at);
    } else {
        let message = format!("The root element is <{}>, not <odoo>.", root.tag());
        let hint = "Wrap the records in <odoo>. Templates for the web client belong in `assets`.";
        check.report(SCHEMA, at, message, hint);
    }
}

fn check_element(check: &Check, element: Element, at: At) {
    let tag = element.tag();
    let at = at.line(element.line());
    if matches!(tag, "report" | "act_window" | "asset")
        && let Some(advice) = check.advice(Subject::Markup, &format!("<{tag}>"))
    {
        // Odoo passes over the two old shortcuts, but it refuses a tag that is too new.
        let at = match tag {
            "asset" => check.tolerated_in(changes::ASSET_TAG_IS_UNCERTAIN, at),
            _ => at.tolerated(),
        };
        let message = format!("Odoo {} does not load <{tag}>.", check.version);
        check.report(SCHEMA, at, message, advice);
        return;
    }
    let Some(shape) = Shape::find(SHAPES, tag) else {
        return;
    };
    check_attributes(check, shape, element, at);
    // What the lists of attributes cannot say.
    match tag {
        "field" => check_field(check, element, at),
        "menuitem" => check_menuitem(check, element, at),
        "template" if !has(element, "id") && !has(element, "t-name") => {
            check.report(SCHEMA, at, "<template> has no `id`.", "Add one.");
        }
        "delete" if !has(element, "id") && !has(element, "search") => {
            let message = "<delete> has neither `id` nor `search`.";
            check.report(SCHEMA, at.tolerated(), message, "Add one.");
        }
        _ => {}
    }
    if shape.takes_any_child() {
        return;
    }
    for child in content_without_blanks(element) {
        match shape.wrong_child(child.tag(), check.version) {
            Some(breach) => report_breach(check, breach, at.line(child.line())),
            None => check_element(check, child, at),
        }
    }
}

fn check_attributes(check: &Check, shape: &Shape, element: Element, at: At) {
    for Attribute { name, value, line } in element.attributes() {
        if let Some(breach) = shape.wrong_attribute(name, value, check.version) {
            report_breach(check, breach, at.line(line));
        }
    }
    if let Some(breach) = shape.missing_attribute(|name| has(element, name), check.version) {
        report_breach(check, breach, at);
    }
}

fn report_breach(check: &Check, breach: Breach, mut at: At) {
    if !breach.is_certain {
        at = at.unconfirmed();
    }
    check.report(SCHEMA, at, breach.message, breach.hint);
}

fn has(element: Element, attribute: &str) -> bool {
    element.get(attribute).is_some()
}

fn content_without_blanks(element: Element) -> impl Iterator<Item = Element> {
    element
        .content()
        .filter(|child| !child.is_text() || !child.text().trim_ascii().is_empty())
}

/// A `<field>` gives its value in one way, and each way allows only some other attributes.
fn check_field(check: &Check, field: Element, at: At) {
    let mut ways = ["ref", "eval", "search", "type"]
        .into_iter()
        .filter(|way| has(field, way));
    let way = ways.next();
    if let Some(first) = way
        && let Some(second) = ways.next()
    {
        let message = format!("<field> cannot have both `{first}` and `{second}`.");
        check.report(SCHEMA, at, message, "Give the value in one way.");
        return;
    }
    match way {
        Some(way @ ("ref" | "eval" | "search"))
            if content_without_blanks(field).next().is_some() =>
        {
            let message = format!("<field> with `{way}` must be empty.");
            check.report(SCHEMA, at, message, "Give the value in one way.");
        }
        None | Some("ref" | "eval" | "search") if has(field, "file") => {
            let message = "<field> with `file` needs a type.";
            check.report(SCHEMA, at, message, "Add type=\"base64\".");
        }
        None | Some("ref" | "type") if has(field, "model") => {
            let message = "<field> can have `model` only beside `eval` or `search`.";
            check.report(SCHEMA, at, message, "Remove `model`.");
        }
        None => check_untyped_children(check, field, at),
        Some(_) if field.get("type") == Some("base64") && !has(field, "file") => {
            let hint = "Name the file, or drop the type and give base64 text.";
            check.report(SCHEMA, at, "<field type=\"base64\"> needs `file`.", hint);
        }
        Some(_) => {}
    }
}

/// The only elements in a `<field>` without a type are the records of a One2many.
fn check_untyped_children(check: &Check, field: Element, at: At) {
    for child in field.children() {
        let tag = child.tag();
        if tag != "record" || !changes::NESTED_RECORDS.has(check.version) {
            let name = field.get("name").unwrap_or_default();
            let message = format!("The field `{name}` holds <{tag}> and has no type.");
            let hint = "Add type=\"xml\" or type=\"html\", or escape the markup.";
            let at = match tag {
                "record" => check.by_version(changes::NESTED_RECORDS, at),
                _ => at,
            };
            check.report(SCHEMA, at, message, hint);
            return;
        }
        check_element(check, child, at);
    }
}

fn check_menuitem(check: &Check, menu: Element, at: At) {
    let mut children = menu.children();
    if let Some(child) = children.find(|child| has(*child, "parent") || has(*child, "web_icon")) {
        let message = "A <menuitem> inside another cannot have `parent` or `web_icon`.";
        let at = at.line(child.line());
        check.report(SCHEMA, at, message, "Remove the attribute.");
    } else if has(menu, "parent") && has(menu, "web_icon") {
        let message = "<menuitem> cannot have both `parent` and `web_icon`.";
        check.report(SCHEMA, at, message, "Only a top menu has an icon.");
    }
}
