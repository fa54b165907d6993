//! A window action that code builds as a dictionary.

use ruff_python_ast::{Expr, ExprDict};

use super::site::Site;
use super::strings::check_mention;
use crate::addons::python::{items, string};
use crate::addons::typing::{Reading, mentions_in_domain};
use crate::checks::install::actions::windows::check_view_mode;
use crate::checks::install::names::require_model;

pub fn check_action<'a, 'e>(site: &Site<'_, 'a>, reading: &Reading<'a, 'e>, action: &'e ExprDict) {
    let text_of = |key| value_of(action, key).and_then(|value| Some((value, string(value)?)));
    if text_of("type").is_none_or(|(_, kind)| kind != "ir.actions.act_window") {
        return;
    }
    match value_of(action, "views") {
        // The web client then does not read `view_mode`.
        Some(views) => {
            let pairs = items(views).unwrap_or_default().iter().filter_map(items);
            for kind in pairs.filter_map(|pair| pair.get(1)) {
                check_modes(site, kind);
            }
        }
        None => {
            if let Some(modes) = value_of(action, "view_mode") {
                check_modes(site, modes);
            }
        }
    }
    if let Some((written, name)) = text_of("res_model")
        && let Some(model) = require_model(site, name, site.at(written), "This action")
        && let Some(domain) = value_of(action, "domain")
    {
        for mention in mentions_in_domain(site, reading, &model, domain) {
            check_mention(site, &mention);
        }
    }
}

fn check_modes(site: &Site, written: &Expr) {
    for mode in string(written)
        .into_iter()
        .flat_map(|modes| modes.split(','))
    {
        check_view_mode(site, mode, site.at(written));
    }
}

fn value_of<'e>(dict: &'e ExprDict, key: &str) -> Option<&'e Expr> {
    let mut all = dict.items.iter();
    let item = all.find(|item| item.key.as_ref().and_then(string) == Some(key))?;
    Some(&item.value)
}
