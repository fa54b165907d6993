//! The translations of one field of one record. They are rows of `ir.translation` up to Odoo 15, and part of the field after.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::fields::Field;
use crate::{Call, Client, Fault, Object};

const SOURCE_LANGUAGE: &str = "en_US";
const TABLE: &str = "ir.translation";

/// Language, source term, translation. The source term is empty where the whole value is translated at once.
pub type Term = (String, String, String);

/// The active languages besides the source language.
pub fn languages(client: &Client) -> Result<Vec<String>, Fault> {
    let rows: Vec<Value> = client.fetch(&Call::search_read(
        "res.lang",
        json!([["active", "=", true], ["code", "!=", SOURCE_LANGUAGE]]),
        &["code"],
    ))?;
    Ok(rows
        .iter()
        .filter_map(|row| row["code"].as_str())
        .map(str::to_owned)
        .collect())
}

pub struct Place<'a> {
    pub client: &'a Client<'a>,
    pub context: &'a Object,
    pub model: &'a str,
    pub id: i64,
    pub name: &'a str,
    pub field: &'a Field,
}

#[derive(Deserialize)]
struct Row {
    lang: String,
    #[serde(alias = "src")]
    source: Value,
    value: Value,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Place<'_> {
    fn on_record(&self, method: &str) -> Call {
        Call::new(self.model, method)
            .on(&[self.id])
            .under(self.context)
    }

    fn in_language(&self, mut call: Call, language: &str) -> Call {
        call.context.insert("lang".to_owned(), language.into());
        call
    }

    fn rows_domain(&self) -> Value {
        json!([
            ["name", "=", format!("{},{}", self.model, self.name)],
            ["res_id", "=", self.id],
            ["type", "in", ["model", "model_terms"]]
        ])
    }

    /// The rows, and whether the field is translated term by term.
    fn field_rows(&self, languages: &[String]) -> Result<(Vec<Row>, bool), Fault> {
        let (rows, about): (Vec<Row>, Value) = self.client.fetch(
            &self
                .on_record("get_field_translations")
                .arg("field_name", self.name)
                .arg("langs", languages),
        )?;
        Ok((rows, about["translation_show_source"] == true))
    }

    /// In the translation table, even an empty field can have translations.
    fn cannot_have_terms(&self, source: &Value) -> Result<bool, Fault> {
        Ok(!source.is_string() && !self.client.version()?.has_translation_table())
    }

    /// Sorted. A language that falls back to the source text has no term.
    pub fn terms(&self, languages: &[String], source: &Value) -> Result<Vec<Term>, Fault> {
        let mut terms = Vec::new();
        if self.cannot_have_terms(source)? {
            return Ok(terms);
        }
        if !self.client.version()?.has_translation_table() {
            let (rows, by_term) = self.field_rows(languages)?;
            let differing = rows.into_iter().filter(|row| row.value != row.source);
            terms.extend(differing.map(|row| {
                (
                    row.lang,
                    if by_term {
                        text(&row.source)
                    } else {
                        String::new()
                    },
                    text(&row.value),
                )
            }));
        } else if self.field.store {
            let rows: Vec<Value> = self.client.fetch(&Call::search_read(
                TABLE,
                self.rows_domain(),
                &["lang", "src", "value", "type"],
            ))?;
            let term = |row: &Value| {
                (
                    text(&row["lang"]),
                    if row["type"] == "model" {
                        String::new()
                    } else {
                        text(&row["src"])
                    },
                    text(&row["value"]),
                )
            };
            // A row for the source language mirrors the field.
            terms.extend(
                rows.iter()
                    .filter(|row| row["lang"] != SOURCE_LANGUAGE || row["value"] != *source)
                    .map(term),
            );
        } else {
            // Its rows belong to the record that the field is related to.
            for language in languages {
                let row = self.client.call(
                    &self.in_language(
                        self.on_record("read")
                            .kwarg("fields", [self.name].as_slice()),
                        language,
                    ),
                )?;
                terms.extend(
                    (row[0][self.name] != *source)
                        .then(|| (language.clone(), String::new(), text(&row[0][self.name]))),
                );
            }
        }
        terms.retain(|(.., translation)| !translation.is_empty());
        terms.sort();
        Ok(terms)
    }

    /// Makes these the field's only terms. A language without one falls back to the source text again.
    pub fn set_terms(
        &self,
        languages: &[String],
        source: &Value,
        terms: &[Term],
    ) -> Result<(), Fault> {
        let find = |language: &str, source: &str| {
            terms
                .iter()
                .find(|term| term.0 == language && term.1 == source)
                .map(|term| Value::from(term.2.as_str()))
        };
        if self.cannot_have_terms(source)? {
            return Ok(());
        }
        if !self.client.version()?.has_translation_table() {
            let ((rows, by_term), mut update) = (self.field_rows(languages)?, json!({}));
            for Row { lang, source, .. } in rows {
                match by_term {
                    true => {
                        update[&lang][text(&source)] =
                            find(&lang, &text(&source)).unwrap_or(source.clone())
                    }
                    false => update[&lang] = find(&lang, "").unwrap_or(false.into()),
                }
            }
            return self
                .client
                .call(
                    &self
                        .on_record("update_field_translations")
                        .arg("field_name", self.name)
                        .arg("translations", update),
                )
                .map(drop);
        }
        if !self.field.store {
            let write = |language: &String| {
                self.on_record("write").arg(
                    "vals",
                    json!({ self.name: find(language, "").unwrap_or(source.clone()) }),
                )
            };
            return languages.iter().try_for_each(|language| {
                self.client
                    .call(&self.in_language(write(language), language))
                    .map(drop)
            });
        }
        let old: Vec<i64> = self
            .client
            .fetch(&Call::new(TABLE, "search").arg("domain", self.rows_domain()))?;
        self.client.call(&Call::new(TABLE, "unlink").on(&old))?;
        let row = |(language, term, translation): &Term| {
            let (kind, source) = if term.is_empty() {
                ("model", source.clone())
            } else {
                ("model_terms", term.as_str().into())
            };
            let name = format!("{},{}", self.model, self.name);
            json!({ "name": name, "res_id": self.id, "type": kind, "lang": language, "src": source, "value": translation, "state": "translated" })
        };
        self.client
            .call(
                &Call::new(TABLE, "create")
                    .arg("vals_list", terms.iter().map(row).collect::<Vec<_>>()),
            )
            .map(drop)
    }
}
