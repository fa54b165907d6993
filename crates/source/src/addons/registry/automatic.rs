//! The fields that Odoo adds to a model by itself.

use std::sync::LazyLock;

use odoo_facts::changes;

use super::model::Model;
use crate::addons::depth::Depth;
use crate::addons::file::Text;
use crate::addons::python::{self, FieldDefinition, Name};

/// The fields of every model, of those that log access, and of older versions.
const SOURCE: &str = "\
from odoo import fields
class Every:
    id = fields.Id()
    display_name = fields.Char(compute=..., search=True)
class Logged:
    create_uid = fields.Many2one('res.users')
    create_date = fields.Datetime()
    write_uid = fields.Many2one('res.users')
    write_date = fields.Datetime()
class Old:
    __last_update = fields.Datetime(compute=...)
";

static PARSED: LazyLock<python::File> = LazyLock::new(|| {
    let name = Name {
        dotted: "automatic",
        is_package: false,
    };
    python::parse_file(Ok(Text::new(SOURCE.to_owned())), name, Depth::Outline)
});

pub fn automatic_field(
    model: &Model,
    name: &str,
    version: u32,
) -> Option<&'static FieldDefinition> {
    let [every, logged, old] = PARSED.classes.as_slice() else {
        unreachable!("the source has three classes");
    };
    if let Some(field) = logged.fields.get(name) {
        // A model that is not made in source gets these from the instance, if it has them.
        let has_it = model.origin.is_some() && model.logs_access();
        return has_it.then_some(field);
    }
    if let Some(field) = old.fields.get(name) {
        return changes::LAST_UPDATE.has(version).then_some(field);
    }
    every.fields.get(name)
}
