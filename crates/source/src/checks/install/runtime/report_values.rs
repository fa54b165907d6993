//! What a report's own `_get_report_values` gives its template.

use std::rc::Rc;

use sdd_base::text::{self, regex};

use super::templates::Known;
use crate::addons::file::Text;
use crate::addons::python::{self, string};
use crate::addons::registry::Model;
use crate::addons::typing::{self, Count, Records};
use crate::checks::install::check::{At, Check};
use crate::checks::install::expressions::{has_word, is_safe_builtin};
use crate::checks::install::views::qweb::QWEB;

/// What Odoo gives every report.
const GIVEN_TO_REPORTS: &str = "Markup context context_timestamp datetime env json relativedelta \
    report_type request res_company time user web_base_url xmlid";

pub struct ReportValues<'a> {
    pub records: Known<'a>,
    /// `None` if there may be more than those that are written out.
    names: Option<Vec<String>>,
}

impl<'a> ReportValues<'a> {
    /// `None` unless one method returns one dictionary, which it writes out.
    pub fn of(check: &Check<'a>, provider: &Rc<Model<'a>>) -> Option<Self> {
        let methods: Vec<_> = provider.methods("_get_report_values").collect();
        let [(class, method)] = methods[..] else {
            return None;
        };
        // The source starts at its first word, but its other lines are indented.
        let source = class.source_of(method);
        let parsed = python::tree(&Text::new(format!("class _:\n    {source}"))).ok()?;
        let class = parsed.suite().first()?.as_class_def_stmt()?;
        let body = &class.body.first()?.as_function_def_stmt()?.body;
        let this = [("self", Records::new(Rc::clone(provider), Count::One))];
        let reading = typing::read_block(check, body, &this);
        let [returned] = reading.returned[..] else {
            return None;
        };

        let items = &returned.as_dict_expr()?.items;
        let mut records = Known::new();
        let mut names = Vec::new();
        for item in items {
            let name = string(item.key.as_ref()?)?.to_owned();
            if let Some(value) = reading.records_at(&item.value) {
                records.push((name.clone(), value.clone().counted(Count::Unknown)));
            }
            names.push(name);
        }
        // Odoo also gives the template what the caller has put into `data`.
        let uses_data = regex!(r"\bdata\b").find_iter(source).count() > 1;
        let names = (!uses_data).then_some(names);
        Some(Self { records, names })
    }

    /// A name that nothing gives is `None`, which has neither attributes nor items.
    pub fn check_names(&self, check: &Check<'a>, template: &str) {
        let (Some(names), Some(whole)) = (&self.names, check.installed_view(template)) else {
            return;
        };
        let tree = &whole.tree;
        let attributes = || {
            tree.subtree(tree.root())
                .flat_map(|node| tree.attributes(node))
        };
        let is_known_to_template = |name: &str| {
            attributes().any(|one| match one.name {
                "t-set" => one.value == name,
                // A loop also sets `item_index` and its like.
                "t-as" => name.starts_with(one.value),
                "t-if" => one.value.contains(name),
                _ => false,
            })
        };
        let is_given = |name: &str| {
            names.iter().any(|given| given == name)
                || has_word(GIVEN_TO_REPORTS, name)
                || is_safe_builtin(name)
        };
        for attribute in attributes() {
            if matches!(attribute.name, "t-esc" | "t-out" | "t-field" | "t-foreach")
                && let Some(step) = attribute.origin.step
                && let Some(found) = regex!(r"^(\w+)(\.\w|\[)").captures(attribute.value)
                && !is_given(&found[1])
                && !is_known_to_template(&found[1])
            {
                let at = At::of(check.module.record(step)).line(attribute.origin.line);
                let message = format!(
                    "The template uses `{}`, which its report does not give.",
                    &found[1]
                );
                let hint = format!("`_get_report_values` returns: {}.", text::list(names, 10));
                check.report(QWEB, at, message, hint);
            }
        }
    }
}
