//! An override of `create` that mistakes its list for one dictionary.

use odoo_facts::changes;
use sdd_base::text::regex;

use crate::addons::python::{Class, Function};
use crate::addons::registry::Model;
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::loads_records_of;
use crate::checks::rules;

rules! {
    /// Under `@api.model_create_multi`, and from Odoo 19 on also under `@api.model`, `create` is
    /// given a list of dictionaries. Code that treats it as one dictionary fails for every new
    /// record. If the module's own data makes such a record, that stops the install.
    ///
    /// # Example
    ///
    /// ```python
    /// @api.model_create_multi
    /// def create(self, vals):
    ///     vals["code"] = "NEW"
    ///     return super().create(vals)
    /// ```
    ///
    /// # Fix
    ///
    /// ```python
    /// @api.model_create_multi
    /// def create(self, vals_list):
    ///     for vals in vals_list:
    ///         vals["code"] = "NEW"
    ///     return super().create(vals_list)
    /// ```
    CREATE = Error "create-override":
        "A `create` that takes its list for one dictionary. It is an ERROR where the module's data \
         runs it.";
}

pub fn check_create(check: &Check, class: &Class, model: &Model, at: At) {
    let Some(create) = class.methods.get("create") else {
        return;
    };
    if !is_given_list(create, check.version) {
        return;
    }
    let source = class.source_of(create);
    let Some(signature) = regex!(r"def create\(\s*self,\s*(\w+)").captures(source) else {
        return;
    };
    let parameter = &signature[1];
    if !is_used_as_dictionary(source, parameter) {
        return;
    }
    let mut at = at.line(create.line);
    if !loads_records_of(check.module, model) {
        at = at.tolerated();
    }
    if create.decorator("model_create_multi").is_none() {
        at = check.by_version(changes::CREATE_TAKES_LIST, at);
    }
    let message = format!(
        "Odoo {} passes a list to this `create`, which uses `{parameter}` as one dictionary.",
        check.version
    );
    let hint = "Decorate it with @api.model_create_multi, and loop: for vals in vals_list.";
    check.report(CREATE, at, message, hint);
}

fn is_given_list(create: &Function, version: u32) -> bool {
    create.decorator("model_create_multi").is_some()
        || (create.decorator("model").is_some() && changes::CREATE_TAKES_LIST.has(version))
}

fn is_used_as_dictionary(source: &str, parameter: &str) -> bool {
    // Code that tests the type, or binds the name again, may well handle the list.
    if source.contains("isinstance(")
        || source.contains(&format!("for {parameter} in"))
        || source.contains(&format!(" {parameter} = "))
    {
        return false;
    }
    let access = regex!(r#"(?m)^.*?\b(\w+)(\[['"]|\.(get|update|setdefault|items|keys)\()"#);
    access
        .captures_iter(source)
        .any(|found| found[1] == *parameter)
}
