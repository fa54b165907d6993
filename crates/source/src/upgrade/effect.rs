//! One thing that an upgrade or an uninstall does.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    ModelRemoved,
    FieldRemoved,
    FieldNotStored,
    TypeChanged,
    StorageChanged,
    TranslationsRemoved,
    ChoiceRemoved,
    RecordsDeleted,
    LinksRemoved,
    SequenceReset,
    DeletionBlocked,
    Required,
    Constraint,
    NotWritten,
    StaleView,
    StaleFilter,
    ScriptRuns,
    ScriptSkipped,
    NotChecked,
}

// From the worst on. A doc comment here would become part of a tool's schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Failure,
    Loss,
    Warning,
    Note,
}

/// Which rows an effect touches. `resources/actions/count_rows.py` takes this as JSON.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "count", rename_all = "snake_case")]
pub enum Rows {
    All {
        model: String,
    },
    /// Those that hold a value in the stored field with this id.
    Holding {
        field: i64,
    },
    /// Those whose value would be another after PostgreSQL has cast it to this type.
    Altered {
        field: i64,
        column_type: &'static str,
    },
    /// All of the model's, unless this table exists already.
    LeftBehind {
        model: String,
        table: String,
    },
    /// The files of a Binary field that are not where the field now keeps them.
    Misplaced {
        field: i64,
        is_attachment: bool,
    },
    /// The messages in the chatter of the model's records.
    Messages {
        owner: String,
    },
    /// The saved filters of these actions.
    Filters {
        actions: Vec<i64>,
    },
    /// Those that hold a text in a second language.
    Translated {
        field: i64,
    },
    Among {
        field: i64,
        values: Vec<String>,
    },
    NotAmong {
        field: i64,
        values: Vec<String>,
    },
    /// Those with no value in a column that may not exist yet.
    Empty {
        model: String,
        column: String,
    },
    /// Those that share their values in these columns with another.
    Repeated {
        model: String,
        columns: String,
        condition: String,
    },
    /// Those for which this SQL condition is false.
    Breaking {
        model: String,
        condition: String,
    },
    Existing {
        model: String,
        ids: Vec<i64>,
    },
    /// Those of any table that refer to these records, and that lose the link or go with them.
    Linked {
        model: String,
        ids: Vec<i64>,
    },
    /// Those that refer to these records, and keep them from being deleted.
    Blocking {
        model: String,
        ids: Vec<i64>,
    },
}

/// Lines for a migration script that keep an effect from happening.
#[derive(Clone, Debug)]
pub struct Remedy {
    /// When it is right, as in "if isbn was renamed to code".
    pub condition: String,
    /// Python statements that use `cr`.
    pub lines: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub module: String,
    pub kind: Kind,
    /// What it weighs if it touches any row.
    pub weight: Weight,
    /// A model, a field with its model, an XML id or a file.
    pub subject: String,
    /// Whole sentences, which do not yet say how many rows are touched.
    pub words: String,
    pub rows: Option<Rows>,
    /// The migration script that will run, and that appears to deal with it.
    pub handled_by: Option<String>,
    pub remedy: Option<Remedy>,
}

impl Effect {
    pub(super) fn new(module: &str, kind: Kind, subject: &str, words: String) -> Self {
        Self {
            module: module.to_owned(),
            kind,
            weight: kind.usual_weight(),
            subject: subject.to_owned(),
            words,
            rows: None,
            handled_by: None,
            remedy: None,
        }
    }

    pub(super) fn counting(self, rows: Rows) -> Self {
        Self {
            rows: Some(rows),
            ..self
        }
    }

    pub(super) fn weighing(self, weight: Weight) -> Self {
        Self { weight, ..self }
    }

    /// For a module that Odoo will refuse too.
    pub(super) fn broken(module: &str) -> Self {
        let words = format!(
            "{module} has a file that Odoo cannot load, so its upgrade was not previewed. \
             odoo_validate names it."
        );
        Self::new(module, Kind::NotChecked, module, words).weighing(Weight::Warning)
    }

    /// For a database or a file that could not be read. The person must then decide as about a
    /// loss.
    pub fn unknown(module: &str, why: &str) -> Self {
        let words = format!(
            "The plugin could not read what the upgrade removes, so it may be anything: {}",
            sdd_base::text::clip(&sdd_base::text::one_line(why), 300)
        );
        Self::new(module, Kind::NotChecked, module, words).weighing(Weight::Loss)
    }

    /// For an installed module whose source is not in the project.
    pub fn without_source(module: &str) -> Self {
        let words = format!("{module} is not in the project, so its upgrade was not previewed.");
        Self::new(module, Kind::NotChecked, module, words)
    }
}

impl Kind {
    fn usual_weight(self) -> Weight {
        match self {
            Self::DeletionBlocked | Self::StaleView => Weight::Failure,
            Self::ModelRemoved
            | Self::FieldRemoved
            | Self::FieldNotStored
            | Self::TypeChanged
            | Self::StorageChanged
            | Self::SequenceReset
            | Self::TranslationsRemoved
            | Self::ChoiceRemoved
            | Self::RecordsDeleted
            | Self::LinksRemoved => Weight::Loss,
            Self::StaleFilter
            | Self::Required
            | Self::Constraint
            | Self::NotWritten
            | Self::ScriptSkipped => Weight::Warning,
            Self::ScriptRuns | Self::NotChecked => Weight::Note,
        }
    }
}
