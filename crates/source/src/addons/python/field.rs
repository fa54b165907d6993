//! A field as one class declares it.

use odoo_facts::FieldKind;

use super::literal::Literal;

/// One of the classes in `odoo.fields`.
#[derive(Clone, Copy)]
pub(super) struct FieldClass {
    pub kind: FieldKind,
    /// The names of its positional arguments. If `string` is not listed, it follows them.
    pub positional: &'static [&'static str],
}

impl FieldClass {
    pub fn named(class: &str) -> Option<Self> {
        let kind = match class {
            "Binary" | "Image" => FieldKind::Binary,
            "Boolean" => FieldKind::Boolean,
            "Char" => FieldKind::Char,
            "Date" => FieldKind::Date,
            "Datetime" => FieldKind::Datetime,
            "Float" => FieldKind::Float,
            "Html" => FieldKind::Html,
            "Id" | "Integer" => FieldKind::Integer,
            "Json" => FieldKind::Json,
            "Many2many" => FieldKind::Many2many,
            "Many2one" => FieldKind::Many2one,
            "Many2oneReference" => FieldKind::Many2oneReference,
            "Monetary" => FieldKind::Monetary,
            "One2many" => FieldKind::One2many,
            "Properties" => FieldKind::Properties,
            "PropertiesDefinition" => FieldKind::PropertiesDefinition,
            "Reference" => FieldKind::Reference,
            "Selection" => FieldKind::Selection,
            "Text" => FieldKind::Text,
            _ => return None,
        };
        let positional: &[&str] = match kind {
            FieldKind::Many2many => &["comodel_name", "relation", "column1", "column2"],
            FieldKind::Many2one => &["comodel_name"],
            FieldKind::Monetary => &["string", "currency_field"],
            FieldKind::One2many => &["comodel_name", "inverse_name"],
            FieldKind::Reference | FieldKind::Selection => &["selection"],
            _ => &[],
        };
        Some(Self { kind, positional })
    }
}

/// One assignment such as `name = fields.Char(required=True)`, or one field of the instance.
///
/// Several classes may define the same field. `registry::Field` puts them together.
#[derive(Debug)]
pub struct FieldDefinition {
    /// 0 if no class body holds it, as for a field of the instance.
    pub line: u32,
    /// `None` for a call that may or may not make a field, and for a type that an addon has added.
    /// It is never [`FieldKind::Other`].
    pub kind: Option<FieldKind>,
    /// By name, the positional ones too.
    pub arguments: Vec<(Box<str>, Literal)>,
    /// There are arguments that cannot be seen.
    pub is_open: bool,
    /// For a field of the instance, the modules that declare it.
    pub owners: Vec<String>,
}

impl FieldDefinition {
    /// A definition without arguments.
    pub(crate) fn new(line: u32, kind: Option<FieldKind>) -> Self {
        Self {
            line,
            kind,
            arguments: Vec::new(),
            is_open: false,
            owners: Vec::new(),
        }
    }

    /// A member that may or may not be a field.
    pub(super) fn uncertain(line: u32) -> Self {
        Self {
            is_open: true,
            ..Self::new(line, None)
        }
    }

    /// The value of an argument.
    pub fn get(&self, name: &str) -> Option<&Literal> {
        let (_, value) = self.arguments.iter().find(|(own, _)| **own == *name)?;
        Some(value)
    }
}
