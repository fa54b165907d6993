//! New models to which no one has access.

use odoo_facts::changes;
use rustc_hash::FxHashSet;

use crate::addons::data::{Given, Record};
use crate::addons::python::Literal;
use crate::addons::{Definition, ModelKind};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo denies all access to a model that has no access rights, to administrators too. The
    /// module installs, but the model's menus are hidden, and opening it gives an access error.
    /// Transient models need rights as well. Rights in demo data do not count.
    ///
    /// # Example
    ///
    /// No data file grants access to this model:
    ///
    /// ```python
    /// class Book(models.Model):
    ///     _name = "library.book"
    /// ```
    ///
    /// # Fix
    ///
    /// Add a row to `security/ir.model.access.csv`, and list that file in `data`. From Odoo 20 on,
    /// the file is `security/ir.access.csv`, and the finding gives its row.
    ///
    /// ```csv
    /// id,name,model_id:id,group_id:id,perm_read,perm_write,perm_create,perm_unlink
    /// access_library_book,library.book,model_library_book,base.group_user,1,1,1,0
    /// ```
    pub NO_ACCESS = Error "no-access-rights":
        "A new model has no access rights, so no user can open it. Odoo installs it.";
}

pub fn check_access_rights(check: &Check) {
    // A table that is unreadable or a `search` may grant anything.
    if check.module.lacks_data {
        return;
    }
    let Some(granted) = granted_models(check) else {
        return;
    };
    for definition in &check.module.definitions {
        let has_records = matches!(
            definition.kind,
            Some(ModelKind::Regular | ModelKind::Transient)
        );
        if has_records
            && !definition.is_extension()
            && !is_granted(&granted, definition)
            && !is_in_other_module(check, &definition.model)
        {
            report_no_access(check, definition);
        }
    }
}

fn underscored(name: &str) -> String {
    name.replace('.', "_")
}

/// The models to which the module grants access, with underscores. `None` if one cannot be told.
fn granted_models(check: &Check) -> Option<FxHashSet<String>> {
    let records = check.module.records().map(|(_, record)| record);
    let grants = records.filter(|record| grants_access(*record, check.version));
    grants.map(granted_model).collect()
}

fn grants_access(record: Record, version: u32) -> bool {
    let is_grant = match record.model() {
        "ir.model.access" => true,
        // In `ir.access` a row without a group only restricts.
        "ir.access" => !changes::IR_ACCESS.has(version) || record.reference("group_id").is_some(),
        _ => false,
    };
    is_grant && !record.file.is_demo
}

fn granted_model(record: Record) -> Option<String> {
    if let Some(id) = record.reference("model_id") {
        let name = id.split_once(".model_").map_or(&*id, |(_, name)| name);
        return Some(name.to_owned());
    }
    match record.value("model_id")?.given {
        Given::Text(name) => Some(underscored(name)),
        _ => None,
    }
}

fn is_granted(granted: &FxHashSet<String>, definition: &Definition) -> bool {
    // A column without `:id` may give the model by its description.
    let description = definition
        .class
        .attribute("_description")
        .and_then(Literal::text);
    granted.contains(&underscored(&definition.model))
        || description.is_some_and(|description| granted.contains(&underscored(description)))
}

/// Whether the source of another loaded module has a class for the model.
fn is_in_other_module(check: &Check, model: &str) -> bool {
    let own = check.module.definitions.as_ptr_range();
    let all = check.definitions(model);
    all.into_iter()
        .any(|definition| !own.contains(&std::ptr::from_ref(definition)))
}

/// For a model, spelled with underscores, to which nothing grants access.
fn is_only_restricted(check: &Check, model: &str) -> bool {
    let records = check.module.records().map(|(_, record)| record);
    let rows = records.filter(|record| record.model() == "ir.access" && !record.file.is_demo);
    rows.filter_map(granted_model).any(|named| named == model)
}

fn report_no_access(check: &Check, definition: &Definition) {
    let model = &definition.model;
    let id = underscored(model);
    let hint = if changes::IR_ACCESS.has(check.version) {
        format!(
            "Add to security/ir.access.csv, and list it in `data`: \
             access_{id},{model},{model},base.group_user,crud,"
        )
    } else {
        format!(
            "Add to security/ir.model.access.csv, and list it in `data`: \
             access_{id},{model},model_{id},base.group_user,1,1,1,0"
        )
    };
    let file = &check.module.scripts[definition.file].path;
    let mut at = At::new(file, definition.class.line_of("_name"));
    if is_only_restricted(check, &id) {
        at = check.by_version(changes::IR_ACCESS, at);
    }
    if definition.class.attribute("_name").is_none() {
        at = check.by_version(changes::NAME_FROM_CLASS, at);
    }
    let message = format!("The new model {model} has no access rights.");
    check.report(NO_ACCESS, at, message, hint);
}
