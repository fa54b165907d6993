//! Calls the rules on what one piece of code does with records.

use std::rc::Rc;

use ruff_python_ast::StmtFunctionDef;

use super::site::Site;
use super::{
    arguments, arithmetic, computes, deprecations, hooks, members, returned_actions, several,
    signatures, strings,
};
use crate::addons::Member;
use crate::addons::python::{Class, string};
use crate::addons::registry::Model;
use crate::addons::typing::{self, Access, Code, Manner, Mention, Reading, Role, Unit};

pub fn check_unit<'a>(site: &Site<'_, 'a>, unit: &Unit<'a, '_>) {
    let reading = &unit.reading;
    let Some((model, class)) = &unit.owner else {
        return check_reading(site, reading);
    };
    let mut site = *site;
    site.class = Some(class);
    check_reading(&site, reading);
    match unit.code {
        Code::Function(function) => check_method(&site, model, class, function, reading),
        Code::Argument {
            field,
            name: "domain",
            value,
        } => {
            if let Some(field) = site.optional_field(model, field)
                && let Some(comodel) = site.comodel(model, &field)
            {
                for mention in typing::mentions_in_domain(&site, reading, &comodel, value) {
                    strings::check_mention(&site, &mention);
                }
            }
        }
        Code::Argument { .. } => {}
    }
}

pub fn check_reading<'a>(site: &Site<'_, 'a>, reading: &Reading<'a, '_>) {
    for access in reading.accesses.iter().filter(|access| !access.is_guarded) {
        check_access(site, access);
        for mention in typing::mentions_in(site, reading, access) {
            strings::check_mention(site, &mention);
            if access.name() == "create" {
                arguments::check_created_value(site, reading, &mention);
            }
        }
    }
    for (records, name) in &reading.items {
        let mention = Mention {
            model: Rc::clone(&records.model),
            path: string(name).unwrap_or_default(),
            expr: name,
            role: Role::Read,
        };
        strings::check_mention(site, &mention);
    }
    for call in &reading.other_calls {
        arguments::check_call(site, call);
    }
    for (expr, misuse) in &reading.misuses {
        arguments::report_misuse(site, expr, *misuse);
    }
    for calculation in &reading.arithmetic {
        arithmetic::check_types(site, calculation);
    }
    for action in &reading.actions {
        returned_actions::check_action(site, reading, action);
    }
}

fn check_access<'a>(site: &Site<'_, 'a>, access: &Access<'a, '_>) {
    let name = access.name();
    let method = match members::require_member(site, access) {
        Some(Member::Field(field)) => {
            if let Manner::Assign(Some(value)) = access.manner {
                strings::check_value(site, &access.records.model, name, &field, value);
            }
            return several::check_single_value(site, access, &field);
        }
        Some(Member::Method(method)) => Some(method),
        Some(Member::Other) => None,
        None => return,
    };
    // An override must call what it overrides.
    if let Some(method) = method
        && !access.is_super
        && !site.is_test
    {
        deprecations::check_function(site, name, method, site.at(&access.attribute.attr));
    }
    if let Manner::Call(call) = access.manner {
        // The model that takes a mixin may have the method with other parameters.
        let method =
            method.filter(|_| !(access.records.is_self && access.records.may_be_of_heir()));
        signatures::check_call(site, name, call, method);
    }
}

fn check_method<'a>(
    site: &Site<'_, 'a>,
    model: &Rc<Model<'a>>,
    class: &Class,
    function: &StmtFunctionDef,
    reading: &Reading<'a, '_>,
) {
    signatures::check_override(site, model, class, function);
    computes::check_compute(site, model, class, function, reading);
    arithmetic::check_empty_values(site, class, function, reading);
    if function.name.as_str() == "write" {
        hooks::check_write(site, function, reading);
    }
    if class.names_method_in("search", &function.name) {
        hooks::check_search_method(site, function);
        for domain in &reading.returned {
            for mention in typing::mentions_in_domain(site, reading, model, domain) {
                strings::check_mention(site, &mention);
            }
        }
    }
}
