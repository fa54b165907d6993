//! Many2many fields, and the tables in which they keep their links.

use odoo_facts::FieldKind;

use super::declared::DeclaredField;
use super::relations::{RELATION, check_comodel};
use crate::addons::Definition;
use crate::addons::registry::{Field, Model};
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::is_table_name;

/// The table of a Many2many field.
#[derive(PartialEq)]
struct LinkTable {
    name: String,
    column1: String,
    column2: String,
}

impl LinkTable {
    /// What Odoo names by itself for a field that leads from the table `own` to the table `theirs`.
    fn by_default(own: &str, theirs: &str) -> Self {
        Self {
            name: format!("{}_{}_rel", own.min(theirs), own.max(theirs)),
            column1: format!("{own}_id"),
            column2: format!("{theirs}_id"),
        }
    }

    /// This table with the names that the field gives. `None` if one of them cannot be read.
    fn overridden_by(&self, field: &Field) -> Option<Self> {
        Some(Self {
            name: argument_or(field, "relation", &self.name)?,
            column1: argument_or(field, "column1", &self.column1)?,
            column2: argument_or(field, "column2", &self.column2)?,
        })
    }
}

fn argument_or(field: &Field, argument: &str, default: &str) -> Option<String> {
    match field.get(argument) {
        Some(value) if value.truth() != Some(false) => value.text().map(str::to_owned),
        _ => Some(default.to_owned()),
    }
}

pub fn check_many2many<'a>(check: &Check<'a>, declared: &DeclaredField<'_, 'a>) {
    let Some(comodel) = check_comodel(check, declared) else {
        return;
    };
    if let Some(policy) = declared.field.text("ondelete")
        && !matches!(policy, "cascade" | "restrict")
    {
        let message = format!(
            "The Many2many `{}` has ondelete=\"{policy}\".",
            declared.name
        );
        let hint = "Write \"cascade\" or \"restrict\".";
        check.report(RELATION, declared.at, message, hint);
    }
    if declared.is_stored()
        && !declared.field.is_remote()
        && let Some(message) = fault_of_table(check, declared, &comodel)
    {
        let hint = "Give it a short `relation` of its own, and `column1` and `column2`.";
        check.report(RELATION, declared.at, message, hint);
    }
}

fn fault_of_table<'a>(
    check: &Check<'a>,
    declared: &DeclaredField<'_, 'a>,
    comodel: &Model,
) -> Option<String> {
    let DeclaredField { name, model, .. } = declared;
    let field = &declared.field;
    let own = model.table();
    let theirs = comodel.table();
    let default = LinkTable::by_default(&own, &theirs);
    let table = default.overridden_by(field)?;

    let has_equal_columns = table.column1 == table.column2;
    let is_ambiguous = if names_table(field) {
        has_equal_columns && model.has_table()
    } else {
        has_equal_columns || own == theirs
    };
    if is_ambiguous {
        return Some(format!(
            "`{name}` links {} with itself, so Odoo cannot name its table and columns.",
            model.name
        ));
    }
    if !is_table_name(&table.name) {
        return Some(format!(
            "The table `{}` of `{name}` has over 63 characters, or a wrong one.",
            table.name
        ));
    }
    if !model.has_table() {
        return None;
    }
    for other_name in many2many_names(model).filter(|other| other != name) {
        // Odoo lets two fields share a table if both name it.
        if let Some(other) = check.optional_field(model, other_name)
            && stores_links_to(&other, comodel)
            && default.overridden_by(&other).as_ref() == Some(&table)
            && !(names_table(field) && names_table(&other))
        {
            return Some(format!(
                "`{name}` and `{other_name}` use the same table `{}` and the same columns.",
                table.name
            ));
        }
    }
    None
}

fn names_table(field: &Field) -> bool {
    field.get("relation").is_some()
}

/// True only where the source shows it for certain.
fn stores_links_to(field: &Field, comodel: &Model) -> bool {
    field.is_stored() == Some(true)
        && field.flag("related") == Some(false)
        && !field.is_remote()
        && !field.is_open()
        && field.text("comodel_name") == Some(&comodel.name)
}

/// A name comes once for each class that declares it.
fn many2many_names<'a>(model: &Model<'a>) -> impl Iterator<Item = &'a str> {
    let fields = model.classes.iter().flat_map(|class| &class.fields);
    fields
        .filter(|(_, definition)| definition.kind == Some(FieldKind::Many2many))
        .map(|(name, _)| &**name)
}

/// A model that copies another under a new name copies the tables of its Many2many fields too.
pub fn check_copied_tables<'a>(
    check: &Check<'a>,
    definition: &Definition,
    model: &Model<'a>,
    at: At,
) {
    for parent in &definition.parents {
        if *parent != model.name
            && model.has_table()
            && let Some(parent) = check.model(parent).found()
            && parent.has_table()
        {
            check_tables_copied_from(check, &parent, model, at);
        }
    }
}

fn check_tables_copied_from<'a>(check: &Check<'a>, parent: &Model<'a>, model: &Model<'a>, at: At) {
    for name in many2many_names(parent) {
        if let Some(table) = named_table(check, parent, name)
            && named_table(check, model, name) == Some(table)
        {
            let message = format!(
                "{} inherits `{name}` from {}, with its table `{table}`.",
                model.name, parent.name
            );
            let hint = format!("Declare `{name}` again, with a `relation` of its own.");
            check.report(RELATION, at, message, hint);
        }
    }
}

/// The `relation` of a stored field.
fn named_table<'a>(check: &Check<'a>, model: &Model<'a>, name: &str) -> Option<&'a str> {
    let field = check.optional_field(model, name)?;
    if field.is_stored() != Some(true) {
        return None;
    }
    field.text("relation")
}
