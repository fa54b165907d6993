//! The types that a batch is read into.
//!
//! Digests of these types are stored in approvals, runs and evidence. So their JSON form must not
//! change, nor the order of their keys.

use std::ops::{Not, Range};
use std::sync::LazyLock;

use odoo_client::condition::Condition;
use odoo_client::{Object, languages, modules, reads, settings};
use schemars::JsonSchema;
use sdd_base::digest::Digest;
use sdd_base::text;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::data::image::each;
use crate::error::{Result, refusal};

// What a batch is for. A discovery batch only reads, and a compensation takes others back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Discovery,
    ImportPrep,
    #[default]
    Apply,
    Compensate,
}

/// The keys of a [`Batch`] that have no default.
const REQUIRED_KEYS: [&str; 6] = [
    "id",
    "scope",
    "title",
    "acceptance",
    "companies",
    "operations",
];

/// Operations that the person approves together, as one diff.
///
/// A batch says how records are to be, and not which calls to send. So it can run again, or on
/// another database, and does only what is still needed there. Parsing checks only its form: the
/// code that asks Odoo relies on the batch having met the rules too.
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

/// How an operation's `method` is to be understood.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A read, or one of the methods that every model has.
    #[default]
    Execute,
    Import,
    /// A business method, such as the one behind a button.
    Method,
    /// Takes back the batches that `args` names.
    Undo,
}

/// One thing that a batch does to one model. [`Operation::verb`] tells what that is.
///
/// It names its records by `xml_id`, by `identity`, or by ids as the first of `args`. A link may
/// stand wherever an id belongs.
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

/// One of the fields by which an operation finds its record.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identity {
    pub field: String,
    /// Left out, it is the field's value in each record to create.
    pub value: Option<Value>,
}

/// What the agent expects an operation to do, and to how many records.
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

/// How an operation is taken back, for the runbook.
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

/// The prepared file that an operation imports, and how it is read.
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

// A column of a file, with either the field that it goes to or the decision to skip it.
// What is not given is not written, so that a batch keeps its digest.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Column {
    // Empty for a value that the file does not have, and that `default` gives to every row.
    pub column: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Skip>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub create_missing: bool,
    #[serde(default, skip_serializing_if = "Object::is_empty")]
    pub replace: Object,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub fill_down: bool,
    // Whether a blank cell empties the field of a record that the key has found.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub clear: bool,
    // A row that has one of these texts here is left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip_if: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percent: Option<Percent>,
}

// How a field stores 10%: as the number 10, or as the fraction 0.1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Percent {
    Number,
    Fraction,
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

/// What an operation does, from its kind, its model and its method together.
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
            let place = text::clip(&error.path().to_string(), 100);
            let cause = text::clip(&error.inner().to_string(), 600);
            let lacks = |key: &&str| raw.get(key).is_none();
            let missing: Vec<_> = REQUIRED_KEYS.into_iter().filter(lacks).collect();
            let all = match missing.len() {
                0 | 1 => String::new(),
                _ => format!(" It lacks all of these: {}.", missing.join(", ")),
            };
            refusal!("The batch is wrong at {place}: {cause}.{all}")
        })
    }

    pub fn digest(&self) -> Digest {
        digest_of(self)
    }

    pub fn is_read_only(&self) -> bool {
        self.operations.iter().all(|op| op.verb() == Verb::Read)
    }

    pub fn has_reads(&self) -> bool {
        self.operations.iter().any(|op| op.verb() == Verb::Read)
    }

    /// The rules make an import the only operation of its batch.
    pub fn is_import(&self) -> bool {
        self.operations[0].verb() == Verb::Import
    }

    /// The indexes of all its operations.
    pub fn indexes(&self) -> Range<usize> {
        0..self.operations.len()
    }

    /// How messages name one of its operations.
    pub fn operation_title(&self, index: usize) -> String {
        let intent = text::quote(&self.operations[index].intent, 80);
        format!("Operation {index} ({intent})")
    }
}

/// The digest of a value's JSON form.
pub fn digest_of(value: &impl Serialize) -> Digest {
    Digest::of(serde_json::to_vec(value).expect("it has a JSON form"))
}

impl Operation {
    pub fn verb(&self) -> Verb {
        match (self.kind, self.model.as_str(), self.method.as_str()) {
            (Kind::Import, ..) => Verb::Import,
            (Kind::Undo, ..) => Verb::Undo,
            (_, modules::MODEL, "install" | modules::INSTALL) => Verb::Install,
            (Kind::Execute, languages::MODEL, "install") => Verb::Write,
            (Kind::Method, ..) => Verb::Method,
            (_, settings::MODEL, "execute" | "create" | "write") => Verb::Settings,
            (.., "create") => Verb::Create,
            (.., "write") => Verb::Write,
            (.., "unlink") => Verb::Unlink,
            (.., method) if reads::is_read(method) => Verb::Read,
            _ => Verb::Unknown,
        }
    }

    /// Stands for what the operation does, whatever its intent and label say. The id of an
    /// import's importer is left out, so that an import is the same on any target.
    pub fn digest(&self) -> Digest {
        let import = self
            .import
            .as_ref()
            .map(|import| (&import.columns, &import.options));
        let subject = (&self.model, &self.method, &self.xml_id, &self.identity);
        digest_of(&(subject, &self.args, &self.kwargs, &self.values, import))
    }

    /// The ids and links in the first positional argument, where that names records.
    pub fn listed_records(&self) -> &[Value] {
        match self.verb() {
            Verb::Write | Verb::Unlink | Verb::Method | Verb::Install => {
                self.args.first().map_or(&[], each)
            }
            _ => &[],
        }
    }

    /// The values of each record to create, or the one set of values to write.
    pub fn value_sets(&self) -> &[Value] {
        static ACTIVE: LazyLock<Value> = LazyLock::new(|| json!({ "active": true }));
        let positional = match self.verb() {
            Verb::Write if self.method == "install" => Some(&*ACTIVE),
            Verb::Create | Verb::Settings => self.args.first(),
            Verb::Write => self.args.get(1),
            _ => return &[],
        };
        self.values.as_ref().or(positional).map_or(&[], each)
    }

    /// The fields that it sets, once for each record.
    pub fn field_names(&self) -> impl Iterator<Item = &String> {
        self.value_sets()
            .iter()
            .filter_map(Value::as_object)
            .flat_map(Object::keys)
    }

    /// Whether it names its records in a way that is the same in every database.
    pub fn is_named(&self) -> bool {
        self.xml_id.is_some() || !self.identity.is_empty()
    }

    pub fn expected_count(&self) -> Option<usize> {
        self.expect?.count
    }

    /// Whether it activates a language, whose translations must then be loaded.
    pub fn loads_language(&self) -> bool {
        let activates = |values: &Value| values["active"] == true;
        self.model == languages::MODEL && self.value_sets().iter().any(activates)
    }

    /// Whether it installs an app. Odoo commits in the middle of that.
    pub fn installs_app(&self) -> bool {
        match self.verb() {
            Verb::Install => true,
            Verb::Settings => self.field_names().any(|name| settings::is_app(name)),
            _ => false,
        }
    }
}

impl Column {
    /// Whether the mapping does more with it than Odoo's own import screen would.
    pub fn is_adjusted(&self) -> bool {
        let is_rewritten = !self.replace.is_empty() || self.default.is_some() || self.fill_down;
        is_rewritten || self.create_missing || !self.skip_if.is_empty()
    }

    /// Whether it has a field or is skipped, and not both.
    pub fn is_decided(&self) -> bool {
        self.field.is_some() != self.decision.is_some()
    }
}
