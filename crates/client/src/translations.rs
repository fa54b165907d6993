//! The translations of one field of one record. They are rows of `ir.translation` up to Odoo 15,
//! and part of the field after.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::answers;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::fault::Fault;
use crate::fields::Field;

const SOURCE_LANGUAGE: &str = "en_US";
const TABLE: &str = "ir.translation";
/// The `type` of a row in the table that translates a whole value.
const WHOLE_VALUE: &str = "model";
/// The `type` of a row that translates one term of a value, such as a paragraph of HTML.
const ONE_TERM: &str = "model_terms";

/// The active languages besides the source language.
pub fn languages(client: &Client) -> Result<Vec<String>, Fault> {
    let domain = json!([["active", "=", true], ["code", "!=", SOURCE_LANGUAGE]]);
    let rows: Vec<Value> = client.fetch(&Call::search_read("res.lang", domain, &["code"]))?;
    Ok(answers::texts(&rows, "code").map(str::to_owned).collect())
}

/// One translation into one language. The journal keeps it as `[language, source, translation]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "[String; 3]")]
pub struct Term {
    pub language: String,
    /// Empty where the whole value is translated at once.
    pub source: String,
    pub translation: String,
}

impl From<[String; 3]> for Term {
    fn from([language, source, translation]: [String; 3]) -> Self {
        Self {
            language,
            source,
            translation,
        }
    }
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [&self.language, &self.source, &self.translation].serialize(serializer)
    }
}

/// One translatable field of one record.
pub struct Place<'a> {
    pub client: &'a Client<'a>,
    pub context: &'a Object,
    pub model: &'a str,
    pub id: i64,
    pub name: &'a str,
    pub field: &'a Field,
}

/// Where this server keeps the translations of a field.
enum Storage {
    /// In the field itself.
    Field,
    /// In rows of `ir.translation`.
    Table,
    /// In rows that belong to the record that the field is related to. They are reached by reading
    /// and writing the field in each language.
    Related,
    /// Nowhere, because the field is empty. Only the table keeps translations of an empty field.
    Nowhere,
}

/// The answer of `get_field_translations`.
struct FieldTranslations {
    rows: Vec<FieldRow>,
    /// Whether the field is translated term by term.
    is_by_term: bool,
}

#[derive(Deserialize)]
struct FieldRow {
    lang: String,
    #[serde(alias = "src")]
    source: Value,
    value: Value,
}

impl Place<'_> {
    /// The field's terms, sorted. `source` is its value in the source language. A language that
    /// falls back to that value has no term.
    pub fn terms(&self, languages: &[String], source: &Value) -> Result<Vec<Term>, Fault> {
        let mut terms = match self.storage(source)? {
            Storage::Field => self.read_from_field(languages)?,
            Storage::Table => self.read_from_table(source)?,
            Storage::Related => self.read_each_language(languages, source)?,
            Storage::Nowhere => Vec::new(),
        };
        terms.retain(|term| !term.translation.is_empty());
        terms.sort();
        Ok(terms)
    }

    /// Makes these the field's only terms. A language without one falls back to `source` again.
    pub fn set_terms(
        &self,
        languages: &[String],
        source: &Value,
        terms: &[Term],
    ) -> Result<(), Fault> {
        match self.storage(source)? {
            Storage::Field => self.write_to_field(languages, terms),
            Storage::Table => self.write_to_table(source, terms),
            Storage::Related => self.write_each_language(languages, source, terms),
            Storage::Nowhere => Ok(()),
        }
    }

    fn storage(&self, source: &Value) -> Result<Storage, Fault> {
        let has_table = self.client.version()?.has_translation_table();
        let storage = if has_table && self.field.store {
            Storage::Table
        } else if has_table {
            Storage::Related
        } else if source.is_string() {
            Storage::Field
        } else {
            Storage::Nowhere
        };
        Ok(storage)
    }

    fn read_from_field(&self, languages: &[String]) -> Result<Vec<Term>, Fault> {
        let FieldTranslations { rows, is_by_term } = self.field_translations(languages)?;
        let translated = rows.into_iter().filter(|row| row.value != row.source);
        let terms = translated.map(|row| Term {
            language: row.lang,
            source: if is_by_term {
                text(&row.source)
            } else {
                String::new()
            },
            translation: text(&row.value),
        });
        Ok(terms.collect())
    }

    fn write_to_field(&self, languages: &[String], terms: &[Term]) -> Result<(), Fault> {
        let FieldTranslations { rows, is_by_term } = self.field_translations(languages)?;
        let mut update = json!({});
        let is_keyed_by_source = self.client.version()?.translates_by_source_term();
        for FieldRow {
            lang,
            source,
            value,
        } in rows
        {
            if is_by_term {
                let term = text(&source);
                let translation = find(terms, &lang, &term).unwrap_or(source);
                let current = text(&value);
                let key = if is_keyed_by_source || current.is_empty() {
                    term
                } else {
                    current
                };
                update[&lang][key] = translation;
            } else {
                update[&lang] = find(terms, &lang, "").unwrap_or(false.into());
            }
        }
        let call = self
            .on_record("update_field_translations")
            .arg("field_name", self.name)
            .arg("translations", update);
        self.client.perform(&call)
    }

    fn field_translations(&self, languages: &[String]) -> Result<FieldTranslations, Fault> {
        let call = self
            .on_record("get_field_translations")
            .arg("field_name", self.name)
            .arg("langs", languages);
        let (rows, about): (Vec<FieldRow>, Value) = self.client.fetch(&call)?;
        Ok(FieldTranslations {
            rows,
            is_by_term: about["translation_show_source"] == true,
        })
    }

    fn read_from_table(&self, source: &Value) -> Result<Vec<Term>, Fault> {
        let call = Call::search_read(
            TABLE,
            self.table_domain(),
            &["lang", "src", "value", "type"],
        );
        let mut rows: Vec<Value> = self.client.fetch(&call)?;
        // A row for the source language mirrors the field.
        rows.retain(|row| row["lang"] != SOURCE_LANGUAGE || row["value"] != *source);
        let terms = rows.iter().map(|row| Term {
            language: text(&row["lang"]),
            source: if row["type"] == WHOLE_VALUE {
                String::new()
            } else {
                text(&row["src"])
            },
            translation: text(&row["value"]),
        });
        Ok(terms.collect())
    }

    fn write_to_table(&self, source: &Value, terms: &[Term]) -> Result<(), Fault> {
        let old_ids: Vec<i64> = self
            .client
            .fetch(&Call::search(TABLE, self.table_domain()))?;
        self.client
            .perform(&Call::new(TABLE, "unlink").on(&old_ids))?;
        let rows: Vec<_> = terms
            .iter()
            .map(|term| self.table_row(source, term))
            .collect();
        self.client
            .perform(&Call::new(TABLE, "create").arg("vals_list", rows))
    }

    fn table_row(&self, source: &Value, term: &Term) -> Value {
        let is_whole = term.source.is_empty();
        json!({
            "name": self.name_in_table(),
            "res_id": self.id,
            "type": if is_whole { WHOLE_VALUE } else { ONE_TERM },
            "lang": term.language,
            "src": if is_whole { source.clone() } else { json!(term.source) },
            "value": term.translation,
            "state": "translated",
        })
    }

    fn table_domain(&self) -> Value {
        json!([
            ["name", "=", self.name_in_table()],
            ["res_id", "=", self.id],
            ["type", "in", [WHOLE_VALUE, ONE_TERM]]
        ])
    }

    fn name_in_table(&self) -> String {
        format!("{},{}", self.model, self.name)
    }

    fn read_each_language(&self, languages: &[String], source: &Value) -> Result<Vec<Term>, Fault> {
        let mut terms = Vec::new();
        for language in languages {
            let read = self
                .in_language("read", language)
                .kwarg("fields", [self.name].as_slice());
            let rows = self.client.call(&read)?;
            let value = &rows[0][self.name];
            if value != source {
                terms.push(Term {
                    language: language.clone(),
                    source: String::new(),
                    translation: text(value),
                });
            }
        }
        Ok(terms)
    }

    fn write_each_language(
        &self,
        languages: &[String],
        source: &Value,
        terms: &[Term],
    ) -> Result<(), Fault> {
        for language in languages {
            let value = find(terms, language, "").unwrap_or_else(|| source.clone());
            let write = self
                .in_language("write", language)
                .arg("vals", json!({ self.name: value }));
            self.client.perform(&write)?;
        }
        Ok(())
    }

    fn on_record(&self, method: &str) -> Call {
        Call::new(self.model, method)
            .on(&[self.id])
            .under(self.context)
    }

    fn in_language(&self, method: &str, language: &str) -> Call {
        let mut call = self.on_record(method);
        call.context.insert("lang".to_owned(), language.into());
        call
    }
}

/// The translation of `source` into `language`, if `terms` has one.
fn find(terms: &[Term], language: &str, source: &str) -> Option<Value> {
    let term = terms
        .iter()
        .find(|term| term.language == language && term.source == source)?;
    Some(term.translation.as_str().into())
}

/// Odoo gives `false` for an empty text.
fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_kept_as_a_list() {
        let kept = json!(["fr_FR", "Hello", "Bonjour"]);
        let term: Term = serde_json::from_value(kept.clone()).unwrap();
        assert_eq!(term.source, "Hello");
        assert_eq!(json!(term), kept);
    }
}
