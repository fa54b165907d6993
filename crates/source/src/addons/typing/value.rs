//! What is known of a value.

use std::rc::Rc;

use odoo_facts::FieldKind;
use ruff_python_ast::Expr;

use crate::addons::model_kind::ModelKind;
use crate::addons::registry::Model;

/// `'a` is the life of the scope, and `'e` that of the syntax tree.
#[derive(Clone, Default)]
pub enum Type<'a, 'e> {
    #[default]
    Unknown,
    /// `None` or `False`, which stand in for a value that comes later.
    Nothing,
    Records(Records<'a>),
    /// `super()` in a method of these records.
    Super(Records<'a>),
    /// `enumerate(records)`
    Numbered(Records<'a>),
    Environment(Rights),
    Plain(Plain),
    /// What `_read_group` gives, where that is a list of tuples.
    Rows,
    Row,
    /// What `read` and its like give: a list of dictionaries.
    Dictionaries,
    /// A buffer that holds text.
    StringIo,
    /// A list or a dictionary, as it was written.
    Written(&'e Expr),
}

#[derive(Clone)]
pub struct Records<'a> {
    pub model: Rc<Model<'a>>,
    pub count: Count,
    pub rights: Rights,
    /// They are the records on which the method was called, or some of them.
    pub is_self: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    /// Never more than one.
    One,
    /// More than one, in ordinary use.
    Several,
    Unknown,
}

/// Whose access rights apply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rights {
    /// Those of the user who made the call.
    Caller,
    /// Those of another user, or none at all, or it cannot be told.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plain {
    Date,
    Datetime,
    Number,
    Text,
    Bytes,
}

impl Plain {
    pub(super) fn of(kind: FieldKind) -> Option<Self> {
        match kind {
            FieldKind::Date => Some(Self::Date),
            FieldKind::Datetime => Some(Self::Datetime),
            FieldKind::Integer | FieldKind::Float | FieldKind::Monetary => Some(Self::Number),
            FieldKind::Char | FieldKind::Text | FieldKind::Selection => Some(Self::Text),
            _ => None,
        }
    }
}

impl<'a> Records<'a> {
    pub fn new(model: Rc<Model<'a>>, count: Count) -> Self {
        Self {
            model,
            count,
            rights: Rights::Other,
            is_self: false,
        }
    }

    pub fn counted(self, count: Count) -> Self {
        Self { count, ..self }
    }

    /// In a mixin, `self` is a record of some other model, which has more members.
    pub fn may_be_of_heir(&self) -> bool {
        self.model.kind == Some(ModelKind::Abstract)
    }
}

impl<'a> Type<'a, '_> {
    pub fn into_records(self) -> Option<Records<'a>> {
        match self {
            Self::Records(records) => Some(records),
            _ => None,
        }
    }

    /// What a loop over the value gives.
    pub fn item(self) -> Self {
        match self {
            Self::Records(records) => Self::Records(records.counted(Count::One)),
            Self::Rows => Self::Row,
            _ => Self::Unknown,
        }
    }

    /// A value that is either of the two.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, one) | (one, Self::Nothing) => one,
            (Self::Records(mut one), Self::Records(other))
                if Rc::ptr_eq(&one.model, &other.model) =>
            {
                if one.count != other.count {
                    one.count = Count::Unknown;
                }
                if one.rights != other.rights {
                    one.rights = Rights::Other;
                }
                one.is_self &= other.is_self;
                Self::Records(one)
            }
            (Self::Rows, Self::Rows) => Self::Rows,
            (Self::StringIo, Self::StringIo) => Self::StringIo,
            (Self::Environment(one), Self::Environment(other)) if one == other => {
                Self::Environment(one)
            }
            (Self::Plain(one), Self::Plain(other)) if one == other => Self::Plain(one),
            (Self::Written(one), Self::Written(other)) if std::ptr::eq(one, other) => {
                Self::Written(one)
            }
            _ => Self::Unknown,
        }
    }
}
