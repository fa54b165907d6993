//! Values that Odoo keeps in a form of its own: rounded, cleaned or completed. Any other difference
//! after a write is a value that Odoo does not hold.

use std::collections::BTreeMap;

use odoo_client::fields::Field;
use odoo_client::{Command, Object, is_secret_name};
use odoo_facts::FieldKind;
use sdd_base::digest::Digest;
use sdd_base::regex;
use serde_json::{Value, json};

use super::compare::{
    as_number, as_text, differences, is_empty, parse_commands, replacement_members,
};
use crate::data::image::{Images, ids_in};
use crate::error::Result;
use crate::functional::batch::digest_of;

/// How far a float may be off for having been computed back and forth, as a part of its size.
const FLOAT_NOISE: f64 = 1e-9;

/// A record that has just been written to.
pub struct Written<'a> {
    pub images: &'a Images<'a>,
    pub model: &'a str,
    pub id: i64,
    /// `None` if the record was not updated, but created.
    pub before: Option<&'a Object>,
    pub found: &'a Object,
}

impl Written<'_> {
    /// Whether the field, which differs from `wanted`, holds Odoo's own form of it.
    pub fn has_odoos_form(&self, name: &str, wanted: &Value) -> Result<bool> {
        // Odoo does not give a secret back as it was written.
        if is_secret_name(name) {
            return Ok(true);
        }
        let fields = self.images.fields(self.model)?;
        let field = fields.get(name)?;
        let found = self.found.get(name).unwrap_or(&Value::Null);
        Ok(match field.kind() {
            FieldKind::Float => is_rounded_to_digits(field, wanted, found),
            FieldKind::Monetary => is_rounded(wanted, found, self.smallest_coin(field)?),
            // Odoo scales pictures, so nothing more can be said.
            FieldKind::Binary => is_empty(wanted) == is_empty(found),
            FieldKind::Char | FieldKind::Text | FieldKind::Html => is_tidied(field, wanted, found),
            FieldKind::One2many | FieldKind::Many2many => self.has_members(name, field, wanted)?,
            _ => false,
        })
    }

    /// The amount to which the record's currency rounds. Zero if it has none.
    fn smallest_coin(&self, field: &Field) -> Result<f64> {
        let link = field
            .currency_field
            .as_str()
            .unwrap_or("currency_id")
            .to_owned();
        let row = self.images.read_one(self.model, self.id, [&link])?;
        let Some(currency) = row.and_then(|row| row.get(&link)?.as_i64()) else {
            return Ok(0.0);
        };
        let rounding = "rounding".to_owned();
        let row = self
            .images
            .read_one("res.currency", currency, [&rounding])?;
        Ok(row
            .and_then(|row| row.get(&rounding)?.as_f64())
            .unwrap_or(0.0))
    }

    /// Odoo may add members of its own, such as implied groups, and keep a line's values in its own
    /// form.
    fn has_members(&self, name: &str, field: &Field, commands: &Value) -> Result<bool> {
        let members = self.found.get(name).map(ids_in).unwrap_or_default();
        let staying = replacement_members(commands);
        if staying.iter().flatten().any(|id| !members.contains(id)) {
            return Ok(false);
        }
        let model = field.relation.as_deref().unwrap_or_default();
        let older = self.before.and_then(|before| before.get(name));
        let older = staying
            .clone()
            .unwrap_or_else(|| older.map(ids_in).unwrap_or_default());
        let mut new_lines = members.clone();
        new_lines.retain(|id| !older.contains(id));

        let mut sets_lines = false;
        for command in parse_commands(commands) {
            let is_done = match command {
                Command::Create { values } => {
                    let line = self.first_line_with(model, &new_lines, values)?;
                    new_lines.retain(|id| Some(*id) != line);
                    line.is_some()
                }
                Command::Update { id, values } => {
                    self.first_line_with(model, &ids_in(id), values)?.is_some()
                }
                Command::Delete { id } | Command::Unlink { id } => !holds(&members, id),
                Command::Link { id } => holds(&members, id),
                Command::Clear | Command::Set { .. } => true,
            };
            if !is_done {
                return Ok(false);
            }
            sets_lines |= matches!(command, Command::Create { .. } | Command::Update { .. });
        }
        Ok(sets_lines || field.kind() == FieldKind::Many2many)
    }

    fn first_line_with(&self, model: &str, ids: &[i64], values: &Value) -> Result<Option<i64>> {
        let values = values.as_object().cloned().unwrap_or_default();
        let rows: BTreeMap<_, _> = self.images.read(model, ids, values.keys())?;
        for (id, found) in &rows {
            let line = Written {
                images: self.images,
                model,
                id: *id,
                before: None,
                found,
            };
            if line.has_all(&differences(self.images, model, &values, found)?)? {
                return Ok(Some(*id));
            }
        }
        Ok(None)
    }

    fn has_all(&self, differing: &Object) -> Result<bool> {
        for (name, wanted) in differing {
            if !self.has_odoos_form(name, wanted)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn holds(members: &[i64], id: &Value) -> bool {
    id.as_i64().is_some_and(|id| members.contains(&id))
}

/// Whether `found` is `wanted` with the digits that the float field keeps.
pub fn is_rounded_to_digits(field: &Field, wanted: &Value, found: &Value) -> bool {
    let decimals = field.digits[1]
        .as_i64()
        .and_then(|decimals| i32::try_from(decimals).ok());
    is_rounded(
        wanted,
        found,
        decimals.map_or(0.0, |decimals| 10_f64.powi(-decimals)),
    )
}

fn is_rounded(wanted: &Value, found: &Value, unit: f64) -> bool {
    let Some((wanted, found)) = as_number(wanted).zip(as_number(found)) else {
        return false;
    };
    (wanted - found).abs() <= unit / 2.0 + FLOAT_NOISE * wanted.abs()
}

/// Whether `found` is Odoo's own form of the text `wanted`.
pub fn is_tidied(field: &Field, wanted: &Value, found: &Value) -> bool {
    match field.kind() {
        FieldKind::Html => visible_letters(wanted) == visible_letters(found),
        _ => is_cleaned(wanted, found),
    }
}

/// Odoo changes case and punctuation, and adds a country's prefix or a web address's scheme. Before
/// a prefix, a phone number loses its leading zeros.
fn is_cleaned(wanted: &Value, found: &Value) -> bool {
    let wanted = letters_and_digits(wanted);
    let found = letters_and_digits(found);
    if wanted.is_empty() {
        return false;
    }
    let is_phone_number = wanted.chars().all(|letter| letter.is_ascii_digit());
    let has_digit = wanted.chars().any(|letter| letter.is_ascii_digit());
    let significant = wanted.trim_start_matches('0');
    if is_phone_number && !significant.is_empty() {
        let prefix = found.strip_suffix(significant);
        if prefix.is_some_and(|prefix| regex!(r"^\d{1,4}$").is_match(prefix)) {
            return true;
        }
    }
    match found.strip_suffix(&wanted) {
        Some("" | "http" | "https") => true,
        // The country's code before a tax id.
        Some(prefix) => has_digit && regex!("^[a-z]{2}$").is_match(prefix),
        None => false,
    }
}

/// Odoo rewrites the markup and the entities, and drops scripts and styles. The words stay.
fn visible_letters(html: &Value) -> String {
    let unseen = regex!(r"(?is)<(script|style)\b.*?</(script|style)>|</?[a-z!][^>]*>|&#?\w+;");
    let html = as_text(html);
    let words = unseen.replace_all(&html, "");
    words.replace(|letter: char| !letter.is_ascii_alphanumeric(), "")
}

fn letters_and_digits(value: &Value) -> String {
    as_text(value)
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

/// What the run stores to remember that Odoo keeps `wanted` as `found`.
pub fn digest(id: i64, name: &str, wanted: &Value, found: Option<&Value>) -> Digest {
    digest_of(&json!([id, name, wanted, found]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_may_be_off_only_by_the_digits_that_its_field_drops() {
        for (digits, wanted, found, expected) in [
            (json!([16, 2]), 1.004, 1.0, true),
            (json!([16, 2]), 1.005, 1.01, true),
            (json!([16, 2]), 1.02, 1.0, false),
            (json!([16, 0]), 1.4, 1.0, true),
            (json!(null), 1.35, 0.9, false),
            (json!(0), 1.35, 1.349_999, false),
            (json!(null), 1.35, 1.350_000_000_01, true),
        ] {
            let field = serde_json::from_value(json!({ "digits": digits })).unwrap();
            let is_rounded = is_rounded_to_digits(&field, &json!(wanted), &json!(found));
            assert_eq!(is_rounded, expected, "{digits} {wanted} {found}");
        }
    }

    #[test]
    fn html_must_show_the_words_that_were_written() {
        for (wanted, found, expected) in [
            ("Caf&eacute; & tea<br/>", "<p>Café &amp; tea<br></p>", true),
            (
                "<p onclick='x()'>Hi</p><script>y()</script>",
                "<p>Hi</p>",
                true,
            ),
            ("<p>New terms</p>", "<p>Old terms</p>", false),
            ("", "<p>Old terms</p>", false),
        ] {
            let is_same = visible_letters(&json!(wanted)) == visible_letters(&json!(found));
            assert_eq!(is_same, expected, "{wanted}");
        }
    }

    #[test]
    fn another_text_is_no_form_of_the_one_that_was_written() {
        for (wanted, found, expected) in [
            ("Ana@Example.com", "ana@example.com", true),
            ("030 1234567", "+49 30 1234567", true),
            ("example.com", "http://example.com", true),
            ("B12345678", "ESB12345678", true),
            ("Anna", "Joanna", false),
            ("12", "Route 12 West", false),
            ("", "the old text", false),
            ("0", "the old text", false),
            ("Ana", "Luis", false),
            ("Ana Ruiz", "Ana", false),
        ] {
            assert_eq!(
                is_cleaned(&json!(wanted), &json!(found)),
                expected,
                "{wanted}"
            );
        }
    }
}
