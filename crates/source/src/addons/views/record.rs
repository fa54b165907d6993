//! What one record says of a view.

use crate::addons::data::{Given, Record, is_true, qualified};
use crate::addons::python::Literal;
use crate::addons::xml::Element;

/// What a record does to a view's `inherit_id`.
pub(super) enum ParentChange {
    Keep,
    Remove,
    Set(String),
}

/// What one record says of a view's place among the others. The record may be an update, so each
/// `None` leaves that part of the view as it is.
pub struct ViewRecord {
    pub step: usize,
    /// With its module. A record without an id gets one that is made from its step.
    pub id: String,
    pub(super) parent: ParentChange,
    pub(super) is_primary: Option<bool>,
    pub(super) is_active: Option<bool>,
    pub(super) priority: Option<i64>,
}

impl ViewRecord {
    /// `None` unless the record is a view in an XML file.
    pub(crate) fn read(step: usize, record: Record) -> Option<Self> {
        let element = record.element()?;
        if record.model() != "ir.ui.view" {
            return None;
        }
        let id = match record.step.id.as_deref() {
            Some(id) => id.to_owned(),
            None => format!("{}.#{step}", record.module),
        };
        let mut view = Self {
            step,
            id,
            parent: ParentChange::Keep,
            is_primary: None,
            is_active: None,
            priority: None,
        };
        match element.tag() {
            "template" => view.read_template(element, record.module),
            "record" => view.read_fields(record),
            "delete" => view.is_active = Some(false),
            _ => return None,
        }
        Some(view)
    }

    fn read_template(&mut self, template: Element, module: &str) {
        if let Some(parent) = template.given("inherit_id") {
            self.parent = ParentChange::Set(qualified(module, parent).into_owned());
        }
        if template.get("primary") == Some("True") {
            self.is_primary = Some(true);
        }
        if let Some(flag @ ("True" | "False")) = template.get("active") {
            self.is_active = Some(is_true(flag));
        }
        if let Some(number) = template.get("priority") {
            self.priority = number.parse().ok();
        }
    }

    fn read_fields(&mut self, record: Record) {
        if record.value("inherit_id").is_some() {
            self.parent = match record.reference("inherit_id") {
                Some(parent) => ParentChange::Set(parent.into_owned()),
                None => ParentChange::Remove,
            };
        }
        self.is_primary = record.text("mode").map(|mode| mode == "primary");
        self.is_active = record.flag("active");
        if let Some(value) = record.value("priority")
            && let Given::Text(code) | Given::Eval(code) = value.given
            && let Literal::Int(number) = Literal::parse(code)
        {
            self.priority = Some(number);
        }
    }

    /// The id of the parent, if this record gives the view one.
    pub fn new_parent(&self) -> Option<&str> {
        match &self.parent {
            ParentChange::Set(parent) => Some(parent),
            ParentChange::Keep | ParentChange::Remove => None,
        }
    }
}
