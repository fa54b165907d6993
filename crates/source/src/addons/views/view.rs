//! One view, after all the records that write to it.

use super::record::{ParentChange, ViewRecord};
use super::tree::Author;
use crate::addons::data::Record;
use crate::addons::xml::Element;

const DEFAULT_PRIORITY: i64 = 16;

/// The fields through which a record can give a view its arch.
const ARCH_FIELDS: [&str; 3] = ["arch", "arch_db", "arch_base"];

/// Where a view's own XML is.
#[derive(Clone, Copy)]
pub enum Arch<'a> {
    /// The `arch` field, with the roots inside it.
    Field(Element<'a>),
    Template(Element<'a>),
    /// On the instance, in the view with this database id.
    Remote(i64),
    Unreadable,
}

impl<'a> Arch<'a> {
    /// `None` if the record leaves the arch as it is.
    fn given_by(record: Record<'a>) -> Option<Self> {
        if let Some(element) = record.element()
            && element.tag() == "template"
        {
            return Some(Self::Template(element));
        }
        let mut names = ARCH_FIELDS.iter();
        let field = names.find_map(|name| record.value(name)?.element)?;
        match field.children().next() {
            Some(_) => Some(Self::Field(field)),
            None => Some(Self::Unreadable),
        }
    }
}

/// When a view was made. It sorts as the view's id in the database would, the oldest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Remote { id: i64 },
    Dependency { rank: usize, step: usize },
    Own { step: usize },
}

/// A row of `ir.ui.view` at one step of the install. No inheritance is applied to its arch.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub id: &'a str,
    pub parent: Option<&'a str>,
    pub model: Option<&'a str>,
    /// Its type, such as `form`, where a record gives it.
    pub kind: Option<&'a str>,
    pub is_primary: bool,
    pub is_active: bool,
    pub arch: Arch<'a>,
    pub author: Author<'a>,
    pub(crate) priority: i64,
    pub(crate) age: Age,
}

impl<'a> View<'a> {
    /// A view with Odoo's defaults, to which no record has written yet.
    pub(crate) fn new(id: &'a str, age: Age) -> Self {
        Self {
            id,
            parent: None,
            model: None,
            kind: None,
            is_primary: true,
            is_active: true,
            arch: Arch::Unreadable,
            author: Author::default(),
            priority: DEFAULT_PRIORITY,
            age,
        }
    }

    /// Whether Odoo prefers a view that gives no priority to this one.
    pub fn yields_to_default(&self) -> bool {
        self.priority > DEFAULT_PRIORITY
    }

    pub(crate) fn is_from_instance(&self) -> bool {
        matches!(self.age, Age::Remote { .. })
    }

    /// Writes one record to the view. `changes` and `author` are those of `record`.
    pub(crate) fn update(
        &mut self,
        changes: &'a ViewRecord,
        record: Record<'a>,
        author: Author<'a>,
    ) {
        self.change_parent(&changes.parent);
        self.is_primary = changes.is_primary.unwrap_or(self.is_primary);
        self.is_active = changes.is_active.unwrap_or(self.is_active);
        self.priority = changes.priority.unwrap_or(self.priority);
        self.model = record.text("model").or(self.model);
        let arch = Arch::given_by(record);
        self.kind = match arch {
            Some(Arch::Template(_)) => Some("qweb"),
            _ => record.text("type").or(self.kind),
        };
        if let Some(arch) = arch {
            self.arch = arch;
            self.author = author;
        }
    }

    /// A view becomes an extension when it gets its first parent, and primary when it loses it.
    fn change_parent(&mut self, change: &'a ParentChange) {
        match change {
            ParentChange::Keep => {}
            ParentChange::Remove => {
                self.is_primary = true;
                self.parent = None;
            }
            ParentChange::Set(parent) => {
                if self.parent.is_none() {
                    self.is_primary = false;
                }
                self.parent = Some(parent);
            }
        }
    }
}
