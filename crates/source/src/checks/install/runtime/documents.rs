//! Reports and mails: which records their templates are given.

use std::rc::Rc;

use odoo_facts::changes;
use sdd_base::text::regex;

use super::report_values::ReportValues;
use super::templates::{Known, Template};
use crate::addons::data::{Given, Record};
use crate::addons::file::Text;
use crate::addons::registry::Model;
use crate::addons::typing::{Count, Records};
use crate::addons::views::tree::{Author, Origin, Tree};
use crate::addons::xml::Document;
use crate::checks::install::check::Check;
use crate::checks::install::queries::{before_dot, referenced_model};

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
    let followed = [module];
    let template = Template::new(check, &followed);
    let known = vec![(
        "object".to_owned(),
        Records::new(Rc::clone(&model), Count::One),
    )];
    for value in record.values() {
        let line = value.line;
        match (value.field, value.given, value.element) {
            ("body_html", Given::Text(markup), _) if markup.contains(" t-") => {
                // The blank lines give each element the line that it has in the file.
                let above = "\n".repeat(line as usize - 1);
                match Document::parse(&Text::new(format!("{above}<t>{markup}</t>"))) {
                    Ok(document) => {
                        let mut tree = Tree::empty();
                        let root = tree.import(document.root(), Author { module, step });
                        template.visit(&tree, root, &mut known.clone(), 0);
                    }
                    Err(_) => check.leave_open(format!("a mail's body in {}", record.file.path)),
                }
            }
            ("body_html", _, Some(body)) => {
                let mut tree = Tree::empty();
                let root = tree.import(body, Author { module, step });
                template.visit(&tree, root, &mut known.clone(), 0);
            }
            (_, Given::Text(text), _) => {
                // The install may try a plain path, so its first field has a rule of its own.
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
    let template = Template::new(check, &followed);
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
    let provider = check.model(&name).found();
    let Some(values) = provider.and_then(|provider| ReportValues::of(check, &provider)) else {
        return Known::new();
    };
    values.check_names(check, id);
    values.records
}
