//! Reports and mails: which records their templates are given.

use std::rc::Rc;

use odoo_facts::changes;
use sdd_base::text::{self, regex};

use super::templates::{Known, Template};
use crate::addons::data::{Given, Record};
use crate::addons::file::Text;
use crate::addons::python::{self, string};
use crate::addons::registry::Model;
use crate::addons::typing::{Count, Records};
use crate::addons::views::tree::{Author, Origin, Tree};
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::{before_dot, referenced_model};
use crate::checks::install::views::qweb::QWEB;

/// What Odoo gives every report, beside what its `_get_report_values` returns.
const GIVEN_TO_REPORTS: &str = "context context_timestamp datetime env image_data_uri json \
    relativedelta request res_company time user web_base_url";

pub fn check_mail_templates(check: &Check) {
    for (step, record) in check.module.records() {
        if record.model() != "mail.template" {
            continue;
        }
        if !changes::QWEB_MAIL_TEMPLATES.has(check.version) {
            check.leave_open(format!("the placeholders in {}", record.file.path));
        } else if let Some(model) = referenced_model(check, record) {
            check_mail(check, record, step, model);
        }
    }
}

fn check_mail<'a>(check: &Check<'a>, record: Record<'a>, step: usize, model: Rc<Model<'a>>) {
    let module = record.module;
    let step = Some(step);
    let template = Template {
        check,
        followed: &[module],
    };
    let known = vec![(
        "object".to_owned(),
        Records::new(Rc::clone(&model), Count::One),
    )];
    for value in record.values() {
        let line = value.line;
        match (value.field, value.given, value.element) {
            ("body_html", _, Some(body)) => {
                let mut tree = Tree::empty();
                let root = tree.import(body, Author { module, step });
                template.visit(&tree, root, &mut known.clone(), 0);
            }
            (_, Given::Text(text), _) => {
                // The install itself may try a plain path, so its first field has a rule of its own.
                let path = regex!(r"\{\{\s*object\.(\w+)[\w.]*\s*\}\}");
                let rest = path.replace_all(text, |found: &regex::Captures| {
                    let field = check.optional_field(&model, &found[1]);
                    field.map(|_| found[0].to_owned()).unwrap_or_default()
                });
                template.check_placeholders(&rest, Origin { step, line }, &known);
            }
            _ => {}
        }
    }
}

/// The module's own reports, and those of other modules whose templates it extends.
pub fn check_reports(check: &Check) {
    let followed = modules_with_touched_templates(check);
    let template = Template {
        check,
        followed: &followed,
    };
    let modules = check
        .modules()
        .filter(|module| followed.contains(&&*module.name));
    for (_, report) in modules.flat_map(|module| module.records()) {
        if report.model() == "ir.actions.report"
            && let Some(id) = report.text("report_name")
            && let Some(model) = report
                .text("model")
                .and_then(|name| check.model(name).found())
        {
            template.call(id, &given_to_report(check, id, model), 0);
        }
    }
}

fn modules_with_touched_templates<'a>(check: &Check<'a>) -> Vec<&'a str> {
    let mut modules = vec![check.module.name.as_str()];
    for view in &check.module.views {
        if check.module.record(view.step).tag() == "template"
            && let Some(parent) = view.new_parent()
            && !modules.contains(&before_dot(parent))
        {
            modules.push(before_dot(parent));
        }
    }
    modules
}

fn given_to_report<'a>(check: &Check<'a>, id: &str, model: Rc<Model<'a>>) -> Known<'a> {
    let docs = vec![("docs".to_owned(), Records::new(model, Count::Unknown))];
    let name = format!("report.{id}");
    if check.definitions(&name).is_empty() {
        return docs;
    }
    if let Some(provider) = check.model(&name).found() {
        check_given_names(check, id, &provider);
    }
    // Its own method decides what `docs` is.
    Vec::new()
}

/// A name that nothing gives is `None`, which has neither attributes nor items.
fn check_given_names<'a>(check: &Check<'a>, id: &str, provider: &Model<'a>) {
    let (Some(mut given), Some(whole)) = (returned_keys(provider), check.installed_view(id)) else {
        return;
    };
    let offered = text::list(&given, 10);
    let tree = &whole.tree;
    let attributes = || {
        tree.subtree(tree.root())
            .flat_map(|node| tree.attributes(node))
    };
    let variables = attributes().filter(|one| matches!(one.name, "t-set" | "t-as"));
    given.extend(variables.map(|one| one.value.to_owned()));
    given.extend(GIVEN_TO_REPORTS.split_whitespace().map(str::to_owned));
    for attribute in attributes() {
        if matches!(attribute.name, "t-esc" | "t-out" | "t-field" | "t-foreach")
            && let Some(step) = attribute.origin.step
            && let Some(found) = regex!(r"^(\w+)(\.\w|\[)").captures(attribute.value)
            && !given
                .iter()
                .any(|name| found[1].starts_with(&format!("{name}_")) || *name == found[1])
            && !attributes().any(|one| one.name == "t-if" && one.value.contains(&found[1]))
        {
            let at = At::of(check.module.record(step)).line(attribute.origin.line);
            let message = format!(
                "The template uses `{}`, which its report does not give.",
                &found[1]
            );
            let hint = format!("`_get_report_values` returns: {offered}.");
            check.report(QWEB, at, message, hint);
        }
    }
}

/// The keys of the one dictionary that the one `_get_report_values` returns, if they are written
/// out. With `data`, the caller may add more.
fn returned_keys(provider: &Model) -> Option<Vec<String>> {
    let methods: Vec<_> = provider.methods("_get_report_values").collect();
    let [(class, method)] = methods[..] else {
        return None;
    };
    let source = class.source_of(method);
    if source.matches("return ").count() != 1 || regex!(r"\bdata\b").find_iter(source).count() > 1 {
        return None;
    }
    // The source starts at its first word, but its other lines are indented.
    let parsed = python::tree(&Text::new(format!("class _:\n    {source}"))).ok()?;
    let class = parsed.suite().first()?.as_class_def_stmt()?;
    let last = class.body.first()?.as_function_def_stmt()?.body.last()?;
    let returned = last.as_return_stmt()?.value.as_deref()?.as_dict_expr()?;
    let keys = returned.iter_keys();
    keys.map(|key| Some(string(key?)?.to_owned())).collect()
}
