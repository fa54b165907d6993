//! A diff in the words of Odoo's own screens: field labels, and records by name.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::fields::Field;
use odoo_client::{Object, reads, settings};
use sdd_base::text;
use serde_json::{Value, json};

use super::batch::Operation;
use super::change::{Change, Step};
use super::compare::as_text;
use super::diff::images_under;
use crate::data::image::{Images, each, ids_in};
use crate::data::report::masked;
use crate::data::{Values, governs_access, unborn};
use crate::error::Result;

const LOCALIZATION: &str = "For a company's country, Odoo may install apps and load a chart of accounts. The plugin cannot undo that, or remove such a company.";

struct Words<'a> {
    images: Images<'a>,
    /// An empty name is one that is still to be read.
    names: BTreeMap<String, BTreeMap<i64, String>>,
    /// What to call each record that is yet to be made.
    new: BTreeMap<i64, String>,
}

/// The sentences of each step.
pub fn lines(images: &Images, ops: &[Operation], steps: &[Step]) -> Result<Vec<Vec<String>>> {
    let context = steps
        .last()
        .map(|step| step.context.clone())
        .unwrap_or_default();
    let mut words = Words {
        images: images_under(images, &context),
        names: BTreeMap::new(),
        new: BTreeMap::new(),
    };
    let all = |words: &mut Words| -> Result<Vec<Vec<String>>> {
        let of_step = |(op, step): (&Operation, &Step)| {
            let sets_country = op.model == "res.company"
                && !step.changes.is_empty()
                && op.field_names().any(|name| name == "country_id");
            let localization = sets_country.then(|| Ok(vec![LOCALIZATION.to_owned()]));
            step.changes
                .iter()
                .map(|change| words.change(op, change))
                .chain(localization)
                .collect::<Result<Vec<_>>>()
                .map(|lines| lines.concat())
        };
        ops.iter().zip(steps).map(of_step).collect()
    };
    // The first pass only learns which names are needed.
    all(&mut words)?;
    let field = "display_name".to_owned();
    for (model, names) in &mut words.names {
        let rows = words
            .images
            .read(model, &names.keys().copied().collect::<Vec<_>>(), [&field])
            .unwrap_or_default();
        names.extend(
            rows.into_iter()
                .filter_map(|(id, row)| Some((id, as_text(row.get(&field)?)))),
        );
    }
    all(&mut words)
}

pub fn of_one(images: &Images, op: &Operation, step: Step) -> Result<String> {
    Ok(lines(images, std::slice::from_ref(op), &[step])?
        .concat()
        .join(" "))
}

/// The companies of a step's context, by name.
pub fn companies(images: &Images, ids: &[i64]) -> String {
    let name = "name".to_owned();
    let rows = images.read("res.company", ids, [&name]).unwrap_or_default();
    text::list(
        ids.iter().map(|id| {
            rows.get(id).map_or(format!("id {id}"), |row| {
                text::quote(&as_text(&row[&name]), 80)
            })
        }),
        20,
    )
}

/// `2 to create, 1 to change, 3 already so`.
pub fn summary(steps: &[Step]) -> String {
    let mut counts = [0; 6];
    for change in steps.iter().flat_map(|step| &step.changes) {
        match change {
            Change::Create { .. } => counts[0] += 1,
            Change::Update { .. } => counts[1] += 1,
            Change::Delete { ids, .. } => counts[2] += ids.len(),
            Change::Import { new, updated, .. } => {
                (counts[0], counts[1]) = (counts[0] + new, counts[1] + updated.len())
            }
            Change::Run { .. } | Change::Install { .. } => counts[3] += 1,
            Change::Undo { calls, .. } => counts[4] += calls.len(),
            Change::Name { .. } => {}
        }
    }
    counts[5] = steps.iter().filter(|step| step.changes.is_empty()).count();
    let words = [
        "to create",
        "to change",
        "to delete",
        "to run",
        "to undo",
        "already so",
    ];
    text::list(
        counts
            .iter()
            .zip(words)
            .filter(|(count, _)| **count > 0)
            .map(|(count, word)| format!("{count} {word}")),
        6,
    )
}

/// Whether the step changes who may do what, or in which company.
pub fn touches_access(images: &Images, op: &Operation, step: &Step) -> bool {
    let mut models = BTreeSet::from([op.model.clone()]);
    for change in &step.changes {
        if let Change::Create { values, .. } | Change::Update { to: values, .. } = change
            && let Ok(values) = Values::check(images, &op.model, values)
        {
            values.collect_models(&mut models);
            values.collect_access_links(&mut models);
        }
    }
    let columns = op
        .import
        .iter()
        .flat_map(|import| &import.columns)
        .filter_map(|column| column.field.as_deref());
    let relation = |path: &str| {
        images
            .fields(&op.model)
            .ok()?
            .by_name
            .get(path.split('/').next()?)
            .filter(|field| field.is_x2many())?
            .relation
            .clone()
    };
    models.extend(columns.filter_map(relation));
    !step.changes.is_empty()
        && models
            .iter()
            .any(|model| governs_access(model) || model == "res.company")
}

impl Words<'_> {
    fn record(&mut self, model: &str, id: i64) -> String {
        if unborn::is(id) {
            return self.new.get(&id).map_or("a new record".to_owned(), |name| {
                format!("the new {model} {name}")
            });
        }
        match self
            .names
            .entry(model.to_owned())
            .or_default()
            .entry(id)
            .or_default()
            .as_str()
        {
            "" => format!("id {id}"),
            name => format!("{} (id {id})", text::quote(name, 120)),
        }
    }

    fn records(&mut self, model: &str, ids: &[i64]) -> String {
        text::list(ids.iter().map(|id| self.record(model, *id)), usize::MAX)
    }

    fn value(&mut self, field: &Field, value: &Value) -> Result<String> {
        let model = field.relation.as_deref().unwrap_or_default();
        let label = field
            .selection
            .iter()
            .find(|(key, _)| key == value)
            .map(|(_, label)| label);
        Ok(match value {
            _ if field.type_name == "boolean" => if *value == true || *value == 1 {
                "on"
            } else {
                "off"
            }
            .to_owned(),
            _ if as_text(value).is_empty() => "empty".to_owned(),
            _ if value["sha256"].is_string() => "a long value".to_owned(),
            Value::Array(commands) if field.is_x2many() && commands.iter().any(Value::is_array) => {
                let commands = commands
                    .iter()
                    .map(|command| self.command(model, command))
                    .collect::<Result<Vec<_>>>()?;
                format!("[{}]", commands.join("; "))
            }
            Value::Array(_) if field.is_x2many() => {
                format!("[{}]", self.records(model, &ids_in(value)))
            }
            Value::Number(_) if field.relation.is_some() => self.records(model, &ids_in(value)),
            _ => label.unwrap_or(value).to_string(),
        })
    }

    fn command(&mut self, model: &str, command: &Value) -> Result<String> {
        let values = command[2].as_object().cloned().unwrap_or_default();
        let mut named = |place: usize| self.records(model, &ids_in(&command[place]));
        Ok(match command[0].as_i64() {
            Some(0) => format!("create ({})", self.values(model, &values, None)?),
            Some(1) => format!(
                "change {} ({})",
                named(1),
                self.values(model, &values, None)?
            ),
            Some(2) => format!("delete {}", named(1)),
            Some(3) => format!("remove {}", named(1)),
            Some(4) => format!("add {}", named(1)),
            Some(5) => "remove all".to_owned(),
            _ => format!("only {}", named(2)),
        })
    }

    /// With the record's id and old values, for an update.
    fn values(&mut self, model: &str, to: &Object, old: Option<(i64, &Object)>) -> Result<String> {
        let (fields, mut known) = (self.images.fields(model)?, to.clone());
        if let Some((id, _)) = old.filter(|(id, _)| model == reads::PARAMETERS && !unborn::is(*id))
        {
            known = self
                .images
                .read_one(model, id, [&"key".to_owned()])?
                .unwrap_or_default();
        }
        let from = old
            .map(|(_, from)| masked(model, from, &known))
            .unwrap_or_default();
        let mut parts = Vec::new();
        for (name, value) in &masked(model, to, &known) {
            let field = fields.get(name)?;
            let (label, new) = (
                format!("{} ({name})", field.label),
                self.value(field, value)?,
            );
            let only_adds = field.is_x2many()
                && each(value)
                    .iter()
                    .all(|command| command[0] == 4 || command[0] == 0);
            parts.push(match from.get(name) {
                Some(_) if model == "res.users" && name == "password" => {
                    format!("{label} to a new one, which cannot be undone")
                }
                Some(old) if only_adds => format!(
                    "{label} {new}, besides the {} that it has",
                    ids_in(old).len()
                ),
                Some(old) => format!("{label} from {} to {new}", self.value(field, old)?),
                None => format!("{label} {new}"),
            });
        }
        Ok(parts.join(", "))
    }

    fn change(&mut self, op: &Operation, change: &Change) -> Result<Vec<String>> {
        let model = op.model.as_str();
        Ok(vec![match change {
            Change::Create { id, values } => {
                let name = ["name", "login", "code"]
                    .into_iter()
                    .find_map(|key| values.get(key)?.as_str());
                self.new.insert(
                    *id,
                    name.map_or_else(
                        || format!("of {}", text::quote(&op.intent, 80)),
                        |name| text::quote(name, 120),
                    ),
                );
                format!("Create {model}: {}.", self.values(model, values, None)?)
            }
            Change::Name { id, name } => {
                format!("Give {} the XML id {name}.", self.record(model, *id))
            }
            Change::Update { id, from, to } if model == settings::MODEL => {
                let apps = if op.installs() {
                    " An app that this installs stays installed."
                } else {
                    ""
                };
                format!(
                    "Change the settings: {}.{apps}",
                    self.values(model, to, Some((*id, from)))?
                )
            }
            Change::Update { id, from, to } => {
                format!(
                    "Change {model} {}: {}.",
                    self.record(model, *id),
                    self.values(model, to, Some((*id, from)))?
                )
            }
            Change::Delete {
                ids, consequences, ..
            } => format!(
                "Delete {model} {}. {}",
                self.records(model, ids),
                consequences.join(" ")
            )
            .trim_end()
            .to_owned(),
            Change::Run { ids, args, kwargs } => {
                let mut arguments = json!([args, kwargs]);
                reads::mask_unnamed(model, &mut arguments);
                let with = if args.is_empty() && kwargs.is_empty() {
                    String::new()
                } else {
                    format!(" with {arguments}")
                };
                format!(
                    "Run {} on {model} {}{with}. The plugin cannot undo that.",
                    op.method,
                    self.records(model, ids)
                )
            }
            Change::Install { name, brings, .. } => format!(
                "Install the app {name}, with the modules that it needs ({}) and those that Odoo adds by itself. The plugin cannot undo that.",
                text::list(brings, usize::MAX)
            ),
            Change::Import { lines, .. } | Change::Undo { lines, .. } => return Ok(lines.clone()),
        }])
    }
}
