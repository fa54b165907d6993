//! Whether Odoo will install a module.
//!
//! Each folder follows one part of Odoo's loader to the places where it raises an error. A rule
//! stands in one file with its help and its code. `docs/architecture.md` says how to add one.
//!
//! This code runs on every element of every file, so build a message only after the fault is
//! certain.

mod access;
mod actions;
mod assets;
mod check;
mod client;
mod domains;
mod expressions;
mod fields;
mod files;
mod grammar;
mod manifest;
mod models;
mod names;
mod not_checked;
mod python;
mod queries;
mod records;
mod run;
mod runtime;
mod unloaded_files;
mod values;
#[cfg(test)]
mod version_tests;
mod views;

pub use self::manifest::missing::NO_MANIFEST;
pub use self::not_checked::NOT_CHECKED;
pub use self::run::{check, is_refusal};
use super::rule::Rule;

/// In the order in which the manual shows them.
pub const ALL_RULES: &[&[&Rule]] = &[
    manifest::missing::RULES,
    not_checked::RULES,
    manifest::syntax::RULES,
    manifest::values::RULES,
    manifest::dependencies::RULES,
    manifest::hooks::RULES,
    manifest::keys::RULES,
    assets::RULES,
    unloaded_files::RULES,
    python::syntax::RULES,
    python::imports::RULES,
    python::undefined_names::RULES,
    python::routes::RULES,
    python::undeclared_imports::RULES,
    models::parents::RULES,
    models::attributes::RULES,
    models::create::RULES,
    models::ignored::RULES,
    fields::relations::RULES,
    fields::related::RULES,
    fields::selections::RULES,
    fields::currency::RULES,
    fields::arguments::RULES,
    fields::methods::RULES,
    files::missing::RULES,
    files::syntax::RULES,
    files::schema::RULES,
    files::csv::RULES,
    names::models::RULES,
    names::fields::RULES,
    names::xml_ids::RULES,
    names::load_order::RULES,
    records::ids::RULES,
    records::required::RULES,
    records::models::RULES,
    records::unique::RULES,
    values::forms::RULES,
    values::eval::RULES,
    values::references::RULES,
    domains::RULES,
    actions::code::RULES,
    access::rights::RULES,
    access::record_rules::RULES,
    access::groups::RULES,
    actions::windows::RULES,
    actions::reports::RULES,
    views::types::RULES,
    views::inherit_targets::RULES,
    views::inherit_specs::RULES,
    views::elements::RULES,
    views::buttons::RULES,
    views::used_fields::RULES,
    views::web_client::RULES,
    views::attrs::RULES,
    views::expressions::RULES,
    views::attributes::RULES,
    views::qweb::RULES,
    views::schema::RULES,
    runtime::members::RULES,
    runtime::signatures::RULES,
    runtime::arguments::RULES,
    runtime::several::RULES,
    runtime::computes::RULES,
    runtime::arithmetic::RULES,
    runtime::hooks::RULES,
    runtime::strings::RULES,
    runtime::deprecations::RULES,
    views::cards::RULES,
    actions::opening::RULES,
    access::audiences::RULES,
    files::migrations::RULES,
    files::catalogs::RULES,
    client::directives::RULES,
    client::scripts::RULES,
    client::imports::RULES,
    client::registries::RULES,
    client::outdated::RULES,
    client::server_calls::RULES,
    client::actions::RULES,
    client::widgets::RULES,
    client::template_files::RULES,
    client::template_names::RULES,
    client::template_specs::RULES,
    client::styles::RULES,
];
