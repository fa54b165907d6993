//! New records that break a unique constraint among themselves.

use rustc_hash::FxHashMap;
use sdd_base::text::regex;

use crate::addons::data::{Given, Record};
use crate::addons::registry::Model;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// PostgreSQL refuses the second of two records that have the same values in the columns of a
    /// unique constraint. This often comes from copying a record. The rule compares only the
    /// module's own new records, and only values that are written out as text or as `ref`.
    ///
    /// # Example
    ///
    /// The model has `_code_unique = models.Constraint("unique(code)")`:
    ///
    /// ```xml
    /// <record id="shelf_a" model="library.shelf"><field name="code">A</field></record>
    /// <record id="shelf_b" model="library.shelf"><field name="code">A</field></record>
    /// ```
    ///
    /// # Fix
    ///
    /// Change the value in one of the records, or remove that record.
    UNIQUE = Error "duplicate-record": "Two of the module's records break a unique constraint.";
}

/// A plain `unique(…)` constraint of a model, with the records that have been loaded under it.
pub struct UniqueConstraint<'a> {
    columns: Vec<&'a str>,
    /// By the values in those columns, the line of the last record that had them.
    lines: FxHashMap<Vec<&'a str>, u32>,
}

impl<'a> UniqueConstraint<'a> {
    pub fn all_of(model: &Model<'a>) -> Vec<Self> {
        let constraints = model.classes.iter().flat_map(|class| &class.constraints);
        constraints
            .filter_map(|constraint| Self::parse(constraint.definition.text()?))
            .collect()
    }

    fn parse(sql: &'a str) -> Option<Self> {
        let found = regex!(r"(?i)^\s*unique\s*\(([\w\s,]+)\)\s*$").captures(sql)?;
        let columns = found.get(1)?.as_str().split(',').map(str::trim).collect();
        Some(Self {
            columns,
            lines: FxHashMap::default(),
        })
    }

    pub fn check_and_add(&mut self, check: &Check, model: &Model, record: Record<'a>, at: At) {
        let values = self
            .columns
            .iter()
            .map(|column| written_value(record, column));
        let Some(values) = values.collect() else {
            return;
        };
        if let Some(line) = self.lines.insert(values, at.line) {
            let message = format!(
                "{} must be unique in {}, and the record at line {line} has the same.",
                self.columns.join(", "),
                model.name
            );
            check.report(UNIQUE, at, message, "Change one of them.");
        }
    }
}

fn written_value<'a>(record: Record<'a>, column: &str) -> Option<&'a str> {
    match record.value(column)?.given {
        Given::Text(text) | Given::Reference(text) if !text.is_empty() => Some(text),
        _ => None,
    }
}
