//! The field that a column goes to.

use odoo_client::fields::{Field, is_bookkeeping};
use odoo_client::{Command, Object};
use odoo_facts::FieldKind;
use sdd_base::refuse;
use serde_json::{Value, json};

use crate::data::image::Images;
use crate::error::Result;

/// The importer's name for a record's XML id.
pub const XML_ID: &str = "id";
/// The importer's name for a record's id in the database.
pub const DATABASE_ID: &str = ".id";

/// How a cell names the record that a field links to.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum LinkBy {
    #[default]
    Name,
    XmlId,
    DatabaseId,
}

/// The end of a path such as `order_line/product_id/id`.
#[derive(Clone, Default)]
pub struct TargetField {
    /// The one2many fields that lead to it, from the imported model on.
    pub lines: Vec<String>,
    pub model: String,
    pub name: String,
    pub field: Field,
    pub link_by: LinkBy,
}

impl TargetField {
    /// For a column that goes to no field of Odoo's, and is read as text.
    pub fn text(model: &str, name: &str) -> Self {
        let mut field = Field::default();
        "char".clone_into(&mut field.type_name);
        Self {
            model: model.to_owned(),
            name: name.to_owned(),
            field,
            ..Self::default()
        }
    }

    /// Follows the path to its field, if that can be imported.
    pub fn at(images: &Images, model: &str, path: &str) -> Result<Self> {
        let mut parts = path.splitn(2, '/');
        let name = parts.next().unwrap_or_default();
        let rest = parts.next();
        let fields = images.fields(model)?;
        let field = fields.get(name)?;
        if !is_importable(name, field) {
            refuse!(
                "{model}.{name} is kept or computed by Odoo, and cannot be imported. Skip the column."
            );
        }
        let link_by = match (field.kind(), rest, field.relation.as_deref()) {
            (FieldKind::One2many, Some(XML_ID | DATABASE_ID), _) => refuse!(
                "{path} would change existing lines, which undo could not follow. Import them as \
                 records of their own."
            ),
            (FieldKind::One2many, Some(rest), Some(line_model)) => {
                let mut of_line = Self::at(images, line_model, rest)?;
                of_line.lines.insert(0, name.to_owned());
                return Ok(of_line);
            }
            (FieldKind::One2many, ..) => refuse!(
                "{model}.{name} holds lines. Map the column to a field of theirs, as in {name}/name."
            ),
            (_, None, _) => LinkBy::Name,
            (_, Some(XML_ID), Some(_)) => LinkBy::XmlId,
            (_, Some(DATABASE_ID), Some(_)) => LinkBy::DatabaseId,
            _ => refuse!(
                "{path} cannot be imported. A link takes {name} for a name, {name}/id for an XML id, \
                 or {name}/.id for an id."
            ),
        };
        Ok(Self {
            lines: Vec::new(),
            model: model.to_owned(),
            name: name.to_owned(),
            field: field.clone(),
            link_by,
        })
    }

    pub fn kind(&self) -> FieldKind {
        self.field.kind()
    }

    /// The model that it links to, if it is a many2one or a many2many.
    pub fn relation(&self) -> Option<&str> {
        let is_link = matches!(self.kind(), FieldKind::Many2one | FieldKind::Many2many);
        self.field.relation.as_deref().filter(|_| is_link)
    }

    /// Its path, without how a link is named.
    pub fn path(&self) -> String {
        let steps: Vec<_> = self.lines.iter().chain([&self.name]).cloned().collect();
        steps.join("/")
    }

    /// Adds it to values that stand for those of any row.
    pub fn add_to_shape(&self, mut shape: &mut Object) {
        for name in &self.lines {
            shape = line_shape(shape, name);
        }
        shape.insert(self.name.clone(), Value::Null);
    }
}

pub fn is_importable(name: &str, field: &Field) -> bool {
    !is_bookkeeping(name) && (!field.readonly || field.is_input())
}

/// The shape of a one2many's lines: the values of the one command that creates a line.
fn line_shape<'a>(shape: &'a mut Object, name: &str) -> &'a mut Object {
    let create_line = Command::Create { values: &json!({}) }.to_json();
    let commands = shape.entry(name).or_insert(json!([create_line]));
    let Value::Object(values) = &mut commands[0][2] else {
        unreachable!("it was just made")
    };
    values
}
