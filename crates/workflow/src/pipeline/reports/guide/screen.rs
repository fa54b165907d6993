//! A record's values as its form shows them: labels, names and choices, in one language.

use odoo_client::fields::Field;
use odoo_client::{Command, Object, is_secret_name, reads};
use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde_json::Value;

use crate::data::image::{Images, each, ids_in};
use crate::error::Result;
use crate::functional::change::compare::as_text;
use crate::phrase::{Language, say};

const NAMES_SHOWN: usize = 30;

pub struct Screen<'a> {
    pub images: Images<'a>,
    pub language: Language,
}

impl Screen<'_> {
    /// One line for each field that `given` sets, with what the record holds now. A line of the
    /// record starts with two spaces.
    pub fn values(&self, model: &str, id: i64, given: &Object) -> Result<Vec<String>> {
        let fields = self.images.fields(model)?;
        let Some(mut row) = self.images.read_one(model, id, given.keys())? else {
            refuse!("{model} {id} is gone.")
        };
        reads::mask(model, &mut row);
        let mut lines = Vec::new();
        for (name, wanted) in given {
            let Some((field, value)) = fields.by_name.get(name).zip(row.get(name)) else {
                continue;
            };
            let of_lines = fields_of_lines(wanted);
            if is_secret_name(name)
                || *value == odoo_client::MASK
                || field.kind() == FieldKind::Binary
            {
                let hidden = say!("runbook.hidden").in_language(self.language);
                lines.push(format!("{}: {hidden}", field.label));
            } else if let Some(line_model) =
                field.relation.as_deref().filter(|_| !of_lines.is_empty())
            {
                lines.push(format!("{}:", field.label));
                for line in ids_in(value).into_iter().take(NAMES_SHOWN) {
                    lines.push(format!(
                        "  {}",
                        self.values(line_model, line, &of_lines)?.join("; ")
                    ));
                }
            } else {
                lines.push(format!("{}: {}", field.label, self.value(field, value)?));
            }
        }
        Ok(lines)
    }

    pub fn names(&self, model: &str, ids: &[i64]) -> Result<String> {
        Ok(text::list(
            self.images.display_names(model, ids)?.values(),
            NAMES_SHOWN,
        ))
    }

    fn value(&self, field: &Field, value: &Value) -> Result<String> {
        let choice = field.selection.iter().find(|(key, _)| key == value);
        Ok(match (field.kind(), field.relation.as_deref()) {
            (FieldKind::Boolean, _) if *value == true => {
                say!("runbook.yes").in_language(self.language)
            }
            (FieldKind::Boolean, _) => say!("runbook.no").in_language(self.language),
            _ if *value == false || each(value).is_empty() => {
                say!("runbook.empty").in_language(self.language)
            }
            (_, Some(model)) => self.names(model, &ids_in(value))?,
            (FieldKind::Datetime, _) => format!("{} (UTC)", as_text(value)),
            (FieldKind::Html, _) => text::clip(
                &text::regex!("<[^>]*>").replace_all(&as_text(value), " "),
                300,
            ),
            _ => match (choice, value.as_f64()) {
                (Some((_, label)), _) => as_text(label),
                (_, Some(number)) => number.to_string(),
                _ => text::clip(&as_text(value), 300),
            },
        })
    }
}

/// All that an x2many's commands set on its lines.
fn fields_of_lines(commands: &Value) -> Object {
    let mut all = Object::new();
    for command in each(commands).iter().filter_map(Command::parse) {
        if let Command::Create { values } | Command::Update { values, .. } = command {
            all.extend(values.as_object().cloned().unwrap_or_default());
        }
    }
    all
}
