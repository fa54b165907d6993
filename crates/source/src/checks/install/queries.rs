//! Questions about the loaded modules that several rules ask. Nothing here reports a finding.

use std::rc::Rc;

use sdd_base::text::regex;

use super::check::{At, Check, Located};
use crate::addons::data::{Record, is_true};
use crate::addons::registry::{Field, Model};
use crate::addons::{Demo, Lookup, ModelKind, Module, Target};

/// PostgreSQL's limit.
const MAX_TABLE_NAME_BYTES: usize = 63;

/// A step that comes after all the steps of a module's data.
const AFTER_ALL_STEPS: usize = usize::MAX;

/// What stands before the first dot: the module of an XML id, or the first field of a path.
pub fn before_dot(dotted: &str) -> &str {
    dotted.split('.').next().unwrap_or_default()
}

/// An XML id as it stands when the whole module is loaded, without demo data.
pub fn installed_id<'a>(check: &Check<'a>, id: &str) -> Lookup<Target<'a>> {
    check.find_xml_id(id, AFTER_ALL_STEPS, Demo::Excluded)
}

/// An XML id as it stands when the whole module is loaded, with demo data.
pub fn installed_or_demo_id<'a>(check: &Check<'a>, id: &str) -> Lookup<Target<'a>> {
    check.find_xml_id(id, AFTER_ALL_STEPS, Demo::Included)
}

/// The model to which a record's `model_id` refers, by an id such as `base.model_res_partner`.
pub fn referenced_model<'a>(check: &Check<'a>, record: Record) -> Option<Rc<Model<'a>>> {
    let id = record.reference("model_id")?;
    let (_, underscored) = id.split_once(".model_")?;
    let name = check.model_of(underscored)?;
    check.model(&name).found()
}

/// The text that a record gives a field, unless it is blank.
pub fn text_of<'a, 'p>(
    record: Record<'a>,
    field: &str,
    at: At<'p>,
) -> Option<Located<'p, &'a str>> {
    let line = record.value(field)?.line;
    let value = record.text(field).filter(|text| !text.trim().is_empty())?;
    Some(Located {
        value,
        at: at.line(line),
    })
}

/// Whether `forcecreate` lets Odoo skip the record.
pub fn is_optional(record: Record) -> bool {
    let forcecreate = record
        .element()
        .and_then(|element| element.given("forcecreate"));
    forcecreate.is_some_and(|flag| !is_true(flag))
}

/// Whether the table has rows during the install, for which Odoo fills a new column.
pub fn has_rows(check: &Check, model: &Model) -> bool {
    model.has_table()
        && check
            .modules()
            .any(|module| loads_records_of(module, model))
}

/// Whether the module's data, apart from its demo data, holds a record of the model.
pub fn loads_records_of(module: &Module, model: &Model) -> bool {
    module.records().any(|(_, record)| {
        !record.file.is_demo && record.tag() == "record" && record.model() == model.name
    })
}

/// Whether the Python of any loaded module holds this text.
pub fn is_in_any_script(check: &Check, text: &str) -> bool {
    let mut scripts = check.modules().flat_map(|module| &module.scripts);
    scripts.any(|script| script.file.text.content.contains(text))
}

pub fn has_unread_modules(check: &Check) -> bool {
    check.unread().next().is_some()
}

pub fn is_abstract(model: &Model) -> bool {
    model.kind == Some(ModelKind::Abstract)
}

pub fn is_transient(model: &Model) -> bool {
    model.kind == Some(ModelKind::Transient)
}

/// For a hint.
pub fn method_names<'a>(model: &Model<'a>) -> impl Iterator<Item = &'a str> {
    let names = model.classes.iter().flat_map(|class| class.methods.keys());
    names.map(|name| &**name)
}

/// False also for a field whose kind is not known.
pub fn is_no_relation(field: &Field) -> bool {
    field.kind().is_some_and(|kind| !kind.is_relational())
}

/// Whether PostgreSQL takes the name, and Odoo allows it without quotes.
pub fn is_table_name(name: &str) -> bool {
    name.len() <= MAX_TABLE_NAME_BYTES && regex!(r"^[A-Za-z_][A-Za-z0-9_$]*$").is_match(name)
}

/// Whether Odoo is known to have no view of this type among the loaded modules.
pub fn lacks_view_type(check: &Check, kind: &str) -> bool {
    view_types(check).is_some_and(|known| !known.contains(&kind))
}

fn view_types<'a>(check: &Check<'a>) -> Option<Vec<&'a str>> {
    let views = check.model("ir.ui.view").found()?;
    if views.is_open {
        return None;
    }
    check.optional_field(&views, "type")?.selection()
}
