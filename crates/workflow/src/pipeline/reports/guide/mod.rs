//! The part of the runbook that is for the customer. It is in their language, has the menus and
//! labels of their screens, and has no name of a model, no id and no JSON.

mod phrases;
mod screen;

use odoo_client::{Client, Object, languages, menus, settings, users};
use serde_json::json;

use self::phrases::{Phrases, fill};
use self::screen::Screen;
use super::procedure::Applied;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::{Column, Operation, Verb};
use crate::functional::change::companies::{ALLOWED_COMPANIES, COMPANY_FIELD, COMPANY_MODEL};
use crate::functional::change::compare::as_text;
use crate::functional::import::{ATTRIBUTE_VALUES, DATABASE_ID};
use crate::functional::run::Record;
use crate::pipeline::documents::page::literal;

const RECORDS_SHOWN: usize = 20;
const MENUS_SHOWN: usize = 2;
const ROLES_SHOWN: usize = 3;

pub struct Guide<'a> {
    client: Option<&'a Client<'a>>,
    phrases: Phrases,
    /// It names Odoo's language, if the instance has the wanted one.
    context: Object,
}

impl<'a> Guide<'a> {
    /// `code` is a language such as `es`.
    pub fn new(client: Option<&'a Client<'a>>, code: &str) -> Self {
        let all = client
            .and_then(|client| languages::all(client).ok())
            .unwrap_or_default();
        let mut active = all.into_iter().filter(|language| language.active);
        let language = active.find(|language| language.code.split('_').next() == Some(code));
        Self {
            client,
            phrases: Phrases::of(code),
            context: Object::from_iter(
                language.map(|found| ("lang".to_owned(), found.code.into())),
            ),
        }
    }

    pub fn title(&self) -> &str {
        &self.phrases.title
    }

    /// It ends with the heading of the appendix.
    pub fn render(&self, applied: &[Applied]) -> String {
        let phrases = &self.phrases;
        let mut page = format!("\n{}\n", phrases.intro);
        for (Applied { batch, records }, number) in applied.iter().zip(1..) {
            page += &format!("\n## {number}. {}\n", literal(&batch.title));
            for (index, op) in batch
                .operations
                .iter()
                .enumerate()
                .filter(|(_, op)| op.verb() != Verb::Read)
            {
                if batch.operations.len() > 1 {
                    page += &format!("\n### {}\n", literal(&op.intent));
                }
                let step = self.client.and_then(|client| {
                    let target = client.target().fingerprint();
                    let record = records
                        .iter()
                        .find(|record| record.index == index && record.is_on(target))?;
                    self.step(client, op, record).ok()
                });
                page += &step.unwrap_or_else(|| paragraph(&phrases.not_connected));
            }
            if !batch.manual_steps.is_empty() {
                page += &paragraph(&phrases.by_hand);
                page += &list(&batch.manual_steps);
            }
        }
        format!(
            "{page}\n{}\n\n## {}\n\n{}\n\n# {}\n",
            phrases.check, phrases.undo, phrases.undo_text, phrases.appendix
        )
    }

    fn step(&self, client: &Client, op: &Operation, record: &Record) -> Result<String> {
        let phrases = &self.phrases;
        let mut context = self.context.clone();
        if !record.companies.is_empty() {
            // The record may be in a company that its batch has created.
            let mut companies = record.companies.clone();
            let others = users::companies(client)?.into_iter();
            companies.extend(others.filter(|id| !record.companies.contains(id)));
            context.insert(ALLOWED_COMPANIES.to_owned(), json!(companies));
        }
        let screen = Screen {
            images: Images::in_one_language(client, &context),
            phrases,
        };
        if op.verb() == Verb::Install || op.loads_language() {
            let (field, phrase) = match op.verb() {
                Verb::Install => ("shortdesc", &phrases.app),
                _ => ("name", &phrases.language),
            };
            let rows = screen.images.read_many(&op.model, &record.ids, &[field])?;
            let sentence = |row: &Object| paragraph(&fill(phrase, &[&as_text(&row[field])]));
            return Ok(rows.values().map(sentence).collect());
        }
        let place = list(&self.place(&screen, op, record)?);
        let action = match op.verb() {
            Verb::Import => import(&screen, op, record)?,
            Verb::Unlink => paragraph(&phrases.delete),
            Verb::Method => paragraph(&fill(
                &phrases.button,
                &[&screen.names(&op.model, &record.ids)?],
            )),
            _ => forms(&screen, op, record)?,
        };
        Ok(place + &action)
    }

    /// The company, the menu, and who may use it. Only an administrator can read the last two.
    fn place(&self, screen: &Screen, op: &Operation, record: &Record) -> Result<Vec<String>> {
        let phrases = &self.phrases;
        let client = screen.images.client;
        let mut lines = Vec::new();
        let names_company =
            op.model == COMPANY_MODEL || op.field_names().any(|name| name == COMPANY_FIELD);
        if let Some(company) = record.companies.first().filter(|_| !names_company) {
            lines.push(fill(
                &phrases.company,
                &[&screen.names(COMPANY_MODEL, &[*company])?],
            ));
        }
        let mut paths = menus::paths(client, &op.model, &self.context).unwrap_or_default();
        paths.truncate(MENUS_SHOWN);
        if paths.is_empty() {
            lines.push(phrases.no_menu.clone());
        } else {
            lines.push(fill(&phrases.menu, &[&paths.join(&phrases.or)]));
        }
        let mut roles = menus::writers(client, &op.model, &self.context).unwrap_or_default();
        roles.truncate(ROLES_SHOWN);
        if !roles.is_empty() {
            lines.push(fill(&phrases.role, &[&roles.join(&phrases.or)]));
        }
        Ok(lines)
    }
}

fn paragraph(text: &str) -> String {
    format!("\n{}\n", literal(text))
}

/// A line that starts with a space goes under the one before it.
fn list(lines: &[String]) -> String {
    let item = |line: &String| {
        let indent = if line.starts_with(' ') { "  " } else { "" };
        format!("{indent}- {}\n", literal(line))
    };
    format!("\n{}", lines.iter().map(item).collect::<String>())
}

/// What to enter in each record's form.
fn forms(screen: &Screen, op: &Operation, record: &Record) -> Result<String> {
    let phrases = screen.phrases;
    let ids = if op.verb() == Verb::Settings {
        &[settings::ID][..]
    } else {
        &record.ids
    };
    let mut page = String::new();
    let value_sets = op
        .value_sets()
        .iter()
        .filter_map(|values| values.as_object());
    for (&id, given) in ids.iter().zip(value_sets.cycle()).take(RECORDS_SHOWN) {
        page += &paragraph(&match op.verb() {
            Verb::Settings => phrases.settings.clone(),
            _ if record.created_ids.contains(&id) => phrases.create.clone(),
            _ => fill(&phrases.change, &[&screen.names(&op.model, &[id])?]),
        });
        page += &list(&screen.values(&op.model, id, given)?);
    }
    if ids.len() > RECORDS_SHOWN {
        page += &paragraph(&fill(
            &phrases.more,
            &[&(ids.len() - RECORDS_SHOWN).to_string()],
        ));
    }
    Ok(page)
}

fn import(screen: &Screen, op: &Operation, record: &Record) -> Result<String> {
    let phrases = screen.phrases;
    let Some(import) = &op.import else {
        return Ok(String::new());
    };
    let mut sentences = vec![fill(&phrases.import, &[&import.file_name])];
    if let Some(sheet) = import.options.get("sheet") {
        sentences.push(fill(&phrases.import_sheet, &[&as_text(sheet)]));
    }
    sentences.push(phrases.columns.clone());
    let mut page = paragraph(&sentences.join(" "));
    page += &format!("\n| {} | {} |\n|---|---|\n", phrases.column, phrases.field);
    for column in import
        .columns
        .iter()
        .filter(|column| !column.column.is_empty())
    {
        if let Some(path) = &column.field {
            let label = label_of(&screen.images, &op.model, path)?;
            page += &format!("| {} | {} |\n", literal(&column.column), literal(&label));
        }
    }
    let has_own_option = ["key", "skip_rows", "group_rows"]
        .iter()
        .any(|name| import.options.contains_key(*name));
    if has_own_option || import.columns.iter().any(Column::is_adjusted) {
        page += &paragraph(&phrases.adjusted);
    }
    let counts = [record.import.created, record.import.updated].map(|count| count.to_string());
    Ok(page + &paragraph(&fill(&phrases.counts, &[&counts[0], &counts[1]])))
}

/// Such as "Order Lines / Product".
fn label_of(images: &Images, model: &str, path: &str) -> Result<String> {
    let (name, rest) = path.split_once('/').unwrap_or((path, ""));
    let name = match name {
        DATABASE_ID => "id",
        ATTRIBUTE_VALUES => "product_template_attribute_value_ids",
        other => other,
    };
    let fields = images.fields(model)?;
    let field = fields.get(name)?;
    Ok(
        match field.relation.as_deref().filter(|_| !rest.is_empty()) {
            Some(related) => format!("{} / {}", field.label, label_of(images, related, rest)?),
            None => field.label.clone(),
        },
    )
}
