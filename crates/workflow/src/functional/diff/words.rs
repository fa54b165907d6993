//! A diff in the words of Odoo's own screens: field labels, and records by name.

use std::collections::BTreeMap;
use std::slice;

use odoo_client::fields::Field;
use odoo_client::{Command, Object, reads, settings};
use odoo_facts::FieldKind;
use sdd_base::text;
use serde_json::{Value, json};

use crate::data::image::{Images, each, ids_in};
use crate::data::report::masked;
use crate::data::stand_in::is_stand_in;
use crate::error::Result;
use crate::functional::batch::Operation;
use crate::functional::change::companies::{COMPANY_MODEL, images_under};
use crate::functional::change::compare::{as_text, is_true};
use crate::functional::change::{Change, Step};

const LOCALIZATION: &str = "For a company's country, Odoo may install apps and load a chart of \
    accounts. The plugin cannot undo that, or remove such a company.";

/// The sentences of each step.
pub(super) fn describe_steps(
    images: &Images,
    operations: &[Operation],
    steps: &[Step],
) -> Result<Vec<Vec<String>>> {
    // The last step has the most companies, and so can see every record.
    let context = steps.last().map(|step| step.context.clone());
    let mut words = Words {
        images: images_under(images, &context.unwrap_or_default()),
        names: BTreeMap::new(),
        new_names: BTreeMap::new(),
    };
    // The first pass only learns which names are needed, so that each model is read once.
    words.steps(operations, steps)?;
    words.read_names();
    words.steps(operations, steps)
}

/// The sentences of one step, as one text.
pub fn describe_step(images: &Images, op: &Operation, step: &Step) -> Result<String> {
    let lines = describe_steps(images, slice::from_ref(op), slice::from_ref(step))?;
    Ok(lines.concat().join(" "))
}

/// Puts changes into words. Secrets are masked.
struct Words<'a> {
    images: Images<'a>,
    /// The names of records, by model and id. An empty name is one that has not been read.
    names: BTreeMap<String, BTreeMap<i64, String>>,
    /// What to call each record that is yet to be made.
    new_names: BTreeMap<i64, String>,
}

impl Words<'_> {
    /// A record whose name cannot be read is shown by its id.
    fn read_names(&mut self) {
        let field = "display_name".to_owned();
        for (model, names) in &mut self.names {
            let ids: Vec<_> = names.keys().copied().collect();
            for (id, row) in self.images.read(model, &ids, [&field]).unwrap_or_default() {
                if let Some(name) = row.get(&field) {
                    names.insert(id, as_text(name));
                }
            }
        }
    }

    fn steps(&mut self, operations: &[Operation], steps: &[Step]) -> Result<Vec<Vec<String>>> {
        let pairs = operations.iter().zip(steps);
        pairs.map(|(op, step)| self.step(op, step)).collect()
    }

    fn step(&mut self, op: &Operation, step: &Step) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for change in &step.changes {
            lines.extend(self.change(op, change)?);
        }
        let sets_country =
            op.model == COMPANY_MODEL && op.field_names().any(|name| name == "country_id");
        if sets_country && !step.is_already_so() {
            lines.push(LOCALIZATION.to_owned());
        }
        if op.loads_language() && !step.is_already_so() {
            lines.push("Load its translations, for every installed app.".to_owned());
        }
        Ok(lines)
    }

    fn change(&mut self, op: &Operation, change: &Change) -> Result<Vec<String>> {
        let model = op.model.as_str();
        let sentence = match change {
            Change::Create { id, values } => {
                self.new_names.insert(*id, name_of_new_record(op, values));
                format!("Create {model}: {}.", self.new_values(model, values)?)
            }
            Change::Name { id, name } => {
                format!("Give {} the XML id {name}.", self.record(model, *id))
            }
            Change::Update { id, from, to } => self.update(op, *id, from, to)?,
            Change::Delete {
                ids, consequences, ..
            } => {
                let records = self.records(model, ids);
                let sentence = format!("Delete {model} {records}. {}", consequences.join(" "));
                sentence.trim_end().to_owned()
            }
            Change::Run { ids, args, kwargs } => format!(
                "Run {} on {model} {}{}. The plugin cannot undo that.",
                op.method,
                self.records(model, ids),
                with_arguments(model, args, kwargs)
            ),
            Change::Install { name, brings, .. } => format!(
                "Install the app {name}, with the modules that it needs ({}) and those that Odoo \
                 adds by itself. The plugin cannot undo that.",
                text::list(brings, usize::MAX)
            ),
            Change::Import { lines, .. } | Change::Undo { lines, .. } => return Ok(lines.clone()),
        };
        Ok(vec![sentence])
    }

    fn update(&mut self, op: &Operation, id: i64, from: &Object, to: &Object) -> Result<String> {
        let model = op.model.as_str();
        let values = self.changed_values(model, id, from, to)?;
        if model != settings::MODEL {
            let record = self.record(model, id);
            return Ok(format!("Change {model} {record}: {values}."));
        }
        let apps = if op.installs_app() {
            " An app that this installs stays installed."
        } else {
            ""
        };
        Ok(format!("Change the settings: {values}.{apps}"))
    }

    fn new_values(&mut self, model: &str, values: &Object) -> Result<String> {
        self.masked_values(model, &Object::new(), &masked(model, values, values))
    }

    fn changed_values(
        &mut self,
        model: &str,
        id: i64,
        from: &Object,
        to: &Object,
    ) -> Result<String> {
        // Only a system parameter's key tells whether its value is a secret.
        let known = if model == reads::PARAMETERS && !is_stand_in(id) {
            let row = self.images.read_one(model, id, [&"key".to_owned()])?;
            row.unwrap_or_default()
        } else {
            to.clone()
        };
        let from = masked(model, from, &known);
        let to = masked(model, to, &known);
        self.masked_values(model, &from, &to)
    }

    /// Each field by its label, with its old value if `from` has one. Both are masked already.
    fn masked_values(&mut self, model: &str, from: &Object, to: &Object) -> Result<String> {
        let fields = self.images.fields(model)?;
        let mut parts = Vec::new();
        for (name, value) in to {
            let field = fields.get(name)?;
            let label = format!("{} ({name})", field.label);
            let new = self.value(field, value)?;
            let part = match from.get(name) {
                None => format!("{label} {new}"),
                Some(_) if model == "res.users" && name == "password" => {
                    format!("{label} to a new one, which cannot be undone")
                }
                Some(old) if field.is_x2many() && only_adds(value) => {
                    let count = ids_in(old).len();
                    format!("{label} {new}, besides the {count} that it has")
                }
                Some(old) => format!("{label} from {} to {new}", self.value(field, old)?),
            };
            parts.push(part);
        }
        Ok(parts.join(", "))
    }

    fn value(&mut self, field: &Field, value: &Value) -> Result<String> {
        if field.kind() == FieldKind::Boolean {
            let word = if is_true(value) { "on" } else { "off" };
            return Ok(word.to_owned());
        }
        if as_text(value).is_empty() {
            return Ok("empty".to_owned());
        }
        // A step holds only the digest of a long old value.
        if value["sha256"].is_string() {
            return Ok("a long value".to_owned());
        }
        let related = field.relation.as_deref().unwrap_or_default();
        match value {
            Value::Array(items) if field.is_x2many() => self.members(related, items),
            Value::Number(_) if field.relation.is_some() => Ok(self.records_in(related, value)),
            _ if field.kind() == FieldKind::Datetime => Ok(format!("{value} (UTC)")),
            _ => {
                let choice = field.selection.iter().find(|(key, _)| key == value);
                Ok(choice.map_or(value, |(_, label)| label).to_string())
            }
        }
    }

    /// An x2many's value, which is a list of ids or a list of commands.
    fn members(&mut self, model: &str, items: &[Value]) -> Result<String> {
        if !items.iter().any(Value::is_array) {
            let ids: Vec<_> = items.iter().filter_map(Value::as_i64).collect();
            return Ok(format!("[{}]", self.records(model, &ids)));
        }
        let mut commands = Vec::new();
        // A step's values have been checked, so each item is a command.
        for command in items.iter().filter_map(Command::parse) {
            commands.push(self.command(model, command)?);
        }
        Ok(format!("[{}]", commands.join("; ")))
    }

    fn command(&mut self, model: &str, command: Command) -> Result<String> {
        Ok(match command {
            Command::Create { values } => format!("create ({})", self.line_values(model, values)?),
            Command::Update { id, values } => {
                let record = self.records_in(model, id);
                format!("change {record} ({})", self.line_values(model, values)?)
            }
            Command::Delete { id } => format!("delete {}", self.records_in(model, id)),
            Command::Unlink { id } => format!("remove {}", self.records_in(model, id)),
            Command::Link { id } => format!("add {}", self.records_in(model, id)),
            Command::Clear => "remove all".to_owned(),
            Command::Set { ids } => format!("only {}", self.records_in(model, ids)),
        })
    }

    fn line_values(&mut self, model: &str, values: &Value) -> Result<String> {
        self.new_values(model, values.as_object().unwrap_or(&Object::new()))
    }

    fn records_in(&mut self, model: &str, ids: &Value) -> String {
        self.records(model, &ids_in(ids))
    }

    fn records(&mut self, model: &str, ids: &[i64]) -> String {
        text::list(ids.iter().map(|id| self.record(model, *id)), usize::MAX)
    }

    /// Also notes that the record's name is needed.
    fn record(&mut self, model: &str, id: i64) -> String {
        if is_stand_in(id) {
            return match self.new_names.get(&id) {
                Some(name) => format!("the new {model} {name}"),
                None => "a new record".to_owned(),
            };
        }
        let names = self.names.entry(model.to_owned()).or_default();
        match names.entry(id).or_default().as_str() {
            "" => format!("id {id}"),
            name => format!("{} (id {id})", text::quote(name, 120)),
        }
    }
}

fn name_of_new_record(op: &Operation, values: &Object) -> String {
    let own_name = ["name", "login", "code"]
        .into_iter()
        .find_map(|key| values.get(key)?.as_str());
    match own_name {
        Some(name) => text::quote(name, 120),
        None => format!("of {}", text::quote(&op.intent, 80)),
    }
}

/// The end of a sentence about a business method. Empty if the method takes no arguments.
fn with_arguments(model: &str, args: &[Value], kwargs: &Object) -> String {
    if args.is_empty() && kwargs.is_empty() {
        return String::new();
    }
    let mut arguments = json!([args, kwargs]);
    reads::mask_unnamed(model, &mut arguments);
    format!(" with {arguments}")
}

fn only_adds(commands: &Value) -> bool {
    each(commands).iter().all(|command| {
        matches!(
            Command::parse(command),
            Some(Command::Link { .. } | Command::Create { .. })
        )
    })
}
