//! The part of the runbook that is for the customer. It is in their language, has the menus and
//! labels of their screens, and has no name of a model, no id and no JSON.

mod screen;

use odoo_client::{Client, Object, languages, menus, settings, users};
use serde_json::json;

use self::screen::Screen;
use super::procedure::Applied;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::{Column, Operation, Verb};
use crate::functional::change::companies::{ALLOWED_COMPANIES, COMPANY_FIELD, COMPANY_MODEL};
use crate::functional::change::compare::as_text;
use crate::functional::import::{ATTRIBUTE_VALUES, DATABASE_ID};
use crate::functional::run::Record;
use crate::phrase::{Language, Phrase, say};
use crate::pipeline::documents::page::literal;

const RECORDS_SHOWN: usize = 20;
const MENUS_SHOWN: usize = 2;
const ROLES_SHOWN: usize = 3;

pub struct Guide<'a> {
    client: Option<&'a Client<'a>>,
    language: Language,
    /// It names Odoo's language, if the instance has the wanted one.
    context: Object,
}

impl<'a> Guide<'a> {
    /// `code` is a language such as `es`.
    pub fn new(client: Option<&'a Client<'a>>, code: &str) -> Self {
        let context = client.map(|client| languages::context_for(client, code));
        Self {
            client,
            language: Language::of_tag(code),
            context: context.unwrap_or_default(),
        }
    }

    pub fn title(&self) -> String {
        say!("runbook.title").in_language(self.language)
    }

    /// It ends with the heading of the appendix.
    pub fn render(&self, applied: &[Applied]) -> String {
        let language = self.language;
        let mut page = format!("\n{}\n", say!("runbook.intro").in_language(language));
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
                page +=
                    &step.unwrap_or_else(|| paragraph(&say!("runbook.not_connected"), language));
            }
            if !batch.manual_steps.is_empty() {
                page += &paragraph(&say!("runbook.by_hand"), language);
                page += &list(&batch.manual_steps);
            }
        }
        format!(
            "{page}\n{}\n\n## {}\n\n{}\n\n# {}\n",
            say!("runbook.check").in_language(language),
            say!("runbook.undo").in_language(language),
            say!("runbook.undo_text").in_language(language),
            say!("runbook.appendix").in_language(language)
        )
    }

    fn step(&self, client: &Client, op: &Operation, record: &Record) -> Result<String> {
        let language = self.language;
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
            language,
        };
        if op.verb() == Verb::Install || op.loads_language() {
            let (field, phrase): (_, fn(String) -> Phrase) = match op.verb() {
                Verb::Install => ("shortdesc", |name| say!("runbook.app", name)),
                _ => ("name", |name| say!("runbook.language", name)),
            };
            let rows = screen.images.read_many(&op.model, &record.ids, &[field])?;
            let sentence = |row: &Object| paragraph(&phrase(as_text(&row[field])), language);
            return Ok(rows.values().map(sentence).collect());
        }
        let place = list(&self.place(&screen, op, record)?);
        let action = match op.verb() {
            Verb::Import => import(&screen, op, record)?,
            Verb::Unlink => paragraph(&say!("runbook.delete"), language),
            Verb::Method => paragraph(
                &say!(
                    "runbook.button",
                    name = screen.names(&op.model, &record.ids)?
                ),
                language,
            ),
            _ => forms(&screen, op, record)?,
        };
        Ok(place + &action)
    }

    /// The company, the menu, and who may use it. Only an administrator can read the last two.
    fn place(&self, screen: &Screen, op: &Operation, record: &Record) -> Result<Vec<String>> {
        let client = screen.images.client;
        let mut lines = Vec::new();
        let names_company =
            op.model == COMPANY_MODEL || op.field_names().any(|name| name == COMPANY_FIELD);
        if let Some(company) = record.companies.first().filter(|_| !names_company) {
            let name = screen.names(COMPANY_MODEL, &[*company])?;
            lines.push(say!("runbook.company", name));
        }
        let mut paths = menus::paths(client, &op.model, &self.context).unwrap_or_default();
        paths.truncate(MENUS_SHOWN);
        if paths.is_empty() {
            lines.push(say!("runbook.no_menu"));
        } else {
            lines.push(say!("runbook.menu", paths = any_of(&paths)));
        }
        let mut roles = menus::writers(client, &op.model, &self.context).unwrap_or_default();
        roles.truncate(ROLES_SHOWN);
        if !roles.is_empty() {
            lines.push(say!("runbook.role", roles = any_of(&roles)));
        }
        Ok(Vec::from_iter(
            lines.iter().map(|line| line.in_language(self.language)),
        ))
    }
}

fn any_of(names: &[String]) -> Phrase {
    let either = |first, second| say!("runbook.or", first, second);
    names
        .iter()
        .map(Phrase::from)
        .reduce(either)
        .unwrap_or_default()
}

fn paragraph(phrase: &Phrase, language: Language) -> String {
    format!("\n{}\n", literal(&phrase.in_language(language)))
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
    let language = screen.language;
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
        let sentence = match op.verb() {
            Verb::Settings => say!("runbook.settings"),
            _ if record.created_ids.contains(&id) => say!("runbook.create"),
            _ => say!("runbook.change", name = screen.names(&op.model, &[id])?),
        };
        page += &paragraph(&sentence, language);
        page += &list(&screen.values(&op.model, id, given)?);
    }
    if ids.len() > RECORDS_SHOWN {
        page += &paragraph(
            &say!("runbook.more", count = ids.len() - RECORDS_SHOWN),
            language,
        );
    }
    Ok(page)
}

fn import(screen: &Screen, op: &Operation, record: &Record) -> Result<String> {
    let language = screen.language;
    let Some(import) = &op.import else {
        return Ok(String::new());
    };
    let mut sentences = vec![say!("runbook.import", file = &import.file_name)];
    if let Some(sheet) = import.options.get("sheet") {
        sentences.push(say!("runbook.import_sheet", sheet = as_text(sheet)));
    }
    sentences.push(say!("runbook.columns"));
    let mut page = paragraph(&Phrase::sentences(sentences), language);
    page += &format!(
        "\n| {} | {} |\n|---|---|\n",
        say!("runbook.column").in_language(language),
        say!("runbook.field").in_language(language)
    );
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
        page += &paragraph(&say!("runbook.adjusted"), language);
    }
    let counts = say!(
        "runbook.counts",
        created = record.import.created,
        updated = record.import.updated
    );
    Ok(page + &paragraph(&counts, language))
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
