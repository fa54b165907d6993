//! A batch, as the agent writes it.

use odoo_client::condition::Condition;
use odoo_client::{Object, modules, reads, settings};
use schemars::JsonSchema;
use sdd_base::digest::Digest;
use sdd_base::text;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::data::image::each;
use crate::error::{Result, refusal};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Discovery,
    ImportPrep,
    #[default]
    Apply,
    Compensate,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Batch {
    pub id: String,
    pub scope: Scope,
    pub title: String,
    pub acceptance: Vec<String>,
    /// Ids or links. The first is the active company.
    pub companies: Vec<Value>,
    pub operations: Vec<Operation>,
    #[serde(default)]
    pub context: Object,
    #[serde(default)]
    pub high_risk: bool,
    #[serde(default)]
    pub backup_reference: String,
    #[serde(default)]
    pub manual_steps: Vec<String>,
    #[serde(default)]
    pub atomic: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Execute,
    Import,
    Method,
    /// Takes back the batches that `args` names.
    Undo,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Operation {
    pub intent: String,
    pub model: String,
    pub method: String,
    #[serde(default)]
    pub kind: Kind,
    #[serde(default)]
    pub args: Vec<Value>,
    #[serde(default)]
    pub kwargs: Object,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub xml_id: Option<String>,
    /// The name by which `$op` reaches its records.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default)]
    pub identity: Vec<Identity>,
    pub precondition: Option<Condition>,
    pub postcondition: Option<Condition>,
    pub expect: Option<Expected>,
    pub recovery: Option<Recovery>,
    pub import: Option<Import>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identity {
    pub field: String,
    /// Left out, it is the field's value in each record to create.
    pub value: Option<Value>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    pub kind: Effect,
    pub count: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Created,
    Updated,
    Deleted,
    Count,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recovery {
    pub kind: Way,
    #[serde(default)]
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    UnlinkCreated,
    RestorePreimage,
    None,
    Manual,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Import {
    pub import_id: i64,
    pub file_name: String,
    pub columns: Vec<Column>,
    #[serde(default)]
    pub options: Object,
    #[serde(default)]
    pub dry_run: bool,
    pub data_kind: Option<DataKind>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub column: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Skip>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Skip {
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DataKind {
    Real,
    Sample,
}

/// What an operation amounts to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Read,
    Create,
    Write,
    Unlink,
    Settings,
    Install,
    Method,
    Import,
    Undo,
    Unknown,
}

impl Batch {
    pub fn parse(raw: &Value) -> Result<Self> {
        serde_path_to_error::deserialize(raw).map_err(|error| {
            let cause = text::clip(&error.inner().to_string(), 600);
            refusal!(
                "The batch is wrong at {}: {cause}.",
                text::clip(&error.path().to_string(), 100)
            )
        })
    }

    pub fn digest(&self) -> Digest {
        digest_of(self)
    }

    pub fn is_read_only(&self) -> bool {
        self.operations.iter().all(|op| op.verb() == Verb::Read)
    }
}

pub fn digest_of(value: &impl Serialize) -> Digest {
    Digest::of(serde_json::to_vec(value).expect("it has a JSON form"))
}

impl Operation {
    pub fn verb(&self) -> Verb {
        match (self.kind, self.model.as_str(), self.method.as_str()) {
            (Kind::Import, ..) => Verb::Import,
            (Kind::Undo, ..) => Verb::Undo,
            (_, modules::MODEL, "install" | modules::INSTALL) => Verb::Install,
            (Kind::Method, ..) => Verb::Method,
            (_, settings::MODEL, "execute" | "create" | "write") => Verb::Settings,
            (.., "create") => Verb::Create,
            (.., "write") => Verb::Write,
            (.., "unlink") => Verb::Unlink,
            (.., method) if reads::is_read(method) => Verb::Read,
            _ => Verb::Unknown,
        }
    }

    /// What it does, whatever it is called. An import is the same on any target.
    pub fn digest(&self) -> Digest {
        let import = self
            .import
            .as_ref()
            .map(|import| (&import.columns, &import.options));
        let subject = (&self.model, &self.method, &self.xml_id, &self.identity);
        digest_of(&(subject, &self.args, &self.kwargs, &self.values, import))
    }

    /// The first positional argument, where that names records.
    pub fn ids(&self) -> Option<&Value> {
        self.args.first().filter(|_| {
            matches!(
                self.verb(),
                Verb::Write | Verb::Unlink | Verb::Method | Verb::Install
            )
        })
    }

    /// The values of each record to create, or the one set of values to write.
    pub fn records(&self) -> &[Value] {
        let positional = match self.verb() {
            Verb::Create | Verb::Settings => self.args.first(),
            Verb::Write => self.args.get(1),
            _ => return &[],
        };
        self.values.as_ref().or(positional).map_or(&[], each)
    }

    pub fn field_names(&self) -> impl Iterator<Item = &String> {
        self.records()
            .iter()
            .filter_map(Value::as_object)
            .flat_map(Object::keys)
    }

    pub fn is_named(&self) -> bool {
        self.xml_id.is_some() || !self.identity.is_empty()
    }

    /// Odoo commits in the middle of it.
    pub fn installs(&self) -> bool {
        self.verb() == Verb::Install
            || (self.verb() == Verb::Settings
                && self.field_names().any(|name| settings::is_app(name)))
    }

    /// How messages name it.
    pub fn title(&self, index: usize) -> String {
        format!("Operation {index} ({})", text::quote(&self.intent, 80))
    }
}
