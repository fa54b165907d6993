//! What happens when the registry builds the module's models.

pub mod attributes;
pub mod create;
mod delegates;
pub mod ignored;
mod order;
pub mod parents;

use super::check::{At, Check};
use super::fields;

pub fn check_models(check: &Check) {
    for (index, definition) in check.module.definitions.iter().enumerate() {
        let class = &definition.class;
        let at = At::new(&check.module.scripts[definition.file].path, class.line);
        parents::check_parents(check, index, at);
        let Some(model) = check.model(&definition.model).found() else {
            continue;
        };
        attributes::check_name(check, definition, &model, at);
        attributes::check_named_fields(check, class, &model, at);
        order::check_order(check, class, &model, at);
        attributes::check_log_access(check, class, &model, at);
        attributes::check_parent_store(check, class, &model, at);
        attributes::check_constraints(check, class, at);
        delegates::check_delegates(check, class, &model, at);
        ignored::check_ignored_members(check, class, at);
        create::check_create(check, class, &model, at);
        fields::triggers::check_triggers(check, class, &model, at);
        fields::check_fields(check, definition, &model, at);
    }
}
