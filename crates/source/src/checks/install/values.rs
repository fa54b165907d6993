//! One value of a record: its form, the records that it refers to, and its `eval`.

use std::rc::Rc;

use odoo_facts::changes::Subject;
use ruff_python_ast::Expr;
use sdd_base::text::{
    did_you_mean, quote, regex, {self},
};

use super::files::MISSING;
use super::{At, Check};
use crate::addons::data::{Given, Value};
use crate::addons::python::{
    Literal, {self},
};
use crate::addons::registry::{Field, Model};
use crate::addons::xml::Element;
use crate::checks::rules;

rules! {
    pub(super) VALUE = Error "record-value": "A value that the field's type or selection does not take.";
    EVAL = Error "record-eval": "An `eval` or `search` that does not compile, or uses a name that the loader does not give.";
    pub(super) REFERENCE = Error "reference-model": "A reference to a record of the wrong model. It is an ERROR where Odoo checks that.";
}

const LOADER_NAMES: &str = "ref obj time DateTime datetime timedelta relativedelta version pytz";

/// What to write instead, if the text is no value of that type of field.
pub(super) fn wrong_form(kind: &str, text: &str) -> Option<&'static str> {
    let is_date = |text: &str| {
        let parts = regex!(r"^(\d{4})-(\d\d?)-(\d\d?)").captures(text);
        parts.is_some_and(|parts| {
            jiff::civil::Date::new(
                parts[1].parse().unwrap_or(0),
                parts[2].parse().unwrap_or(0),
                parts[3].parse().unwrap_or(0),
            )
            .is_ok()
        })
    };
    match kind {
        _ if text.is_empty() => None,
        "integer" => text
            .trim()
            .replace('_', "")
            .parse::<i64>()
            .is_err()
            .then_some("a whole number"),
        "float" | "monetary" => text
            .trim()
            .replace('_', "")
            .parse::<f64>()
            .is_err()
            .then_some("a number, with a point for decimals"),
        "date" => (!is_date(text)).then_some("a date as YYYY-MM-DD"),
        "datetime" => (!is_date(text) || !regex!(r"^[\d-]+($| \d)").is_match(text))
            .then_some("a time as YYYY-MM-DD HH:MM:SS"),
        "many2one" => text
            .trim()
            .parse::<i64>()
            .is_err()
            .then_some("ref=\"module.xml_id\""),
        "one2many" | "many2many" => {
            (!text.trim().is_empty()).then_some("eval=\"[(4, ref('module.xml_id'))]\"")
        }
        _ => None,
    }
}

impl<'a> Check<'a> {
    pub(super) fn value(
        &self,
        field: Option<(&Rc<Model<'a>>, &Field<'a>)>,
        value: Value<'a>,
        step: usize,
        at: At,
    ) {
        let (name, kind) = (
            value.field,
            field
                .and_then(|(_, field)| field.kind())
                .unwrap_or_default(),
        );
        let refuse = |shown: &str, form: &str| {
            self.report(
                VALUE,
                at,
                format!(
                    "The {kind} field `{name}` cannot take {}.",
                    quote(shown, 60)
                ),
                format!("Write {form}."),
            )
        };
        match (value.given, value.element) {
            (Given::Reference(ids), None) => {
                // Odoo loads a table row by row, and a row may refer to itself or to an earlier one.
                ids.split(',')
                    .take(if kind == "many2one" { 1 } else { usize::MAX })
                    .for_each(|id| self.reference(field, name, id, step, at));
            }
            (Given::Reference(id), Some(_)) if kind.ends_with("2many") => refuse(
                &format!("ref={id}"),
                &format!("eval=\"[(4, ref('{id}'))]\""),
            ),
            (Given::Reference(id), Some(_)) => {
                let is_optional = self
                    .module
                    .record(step)
                    .element()
                    .and_then(|record| record.given("forcecreate"))
                    .is_some_and(|flag| !crate::addons::data::is_true(flag));
                if !is_optional {
                    self.reference(field, name, id, step, at);
                }
            }
            (Given::Eval(code), Some(element)) => {
                match (self.eval(code, element, step, at), kind) {
                    (Literal::Text(text), "selection") => field
                        .into_iter()
                        .for_each(|(model, field)| self.choice(model, field, name, &text, at)),
                    (Literal::Text(text), _) if kind != "many2one" => wrong_form(kind, &text)
                        .into_iter()
                        .for_each(|form| refuse(&text, form)),
                    (Literal::List(items), "many2one") if !items.is_empty() => {
                        refuse(code, "ref=\"module.xml_id\"")
                    }
                    (Literal::Unknown, "one2many" | "many2many")
                        if regex!(r"^\s*ref\([^()]*\)\s*$").is_match(code) =>
                    {
                        refuse(code, &format!("[(4, {})]", code.trim()))
                    }
                    (_, "many2many")
                        if regex!(r"\(\s*6\s*,\s*\w+\s*,\s*ref\([^()]*\)\s*\)").is_match(code) =>
                    {
                        refuse(code, "(6, 0, [ref(…)]), with the ids in a list")
                    }
                    (Literal::List(commands), "one2many" | "many2many") => {
                        self.commands(field, &commands, name, at)
                    }
                    _ => {}
                }
            }
            (Given::Text(text), None) if kind == "boolean" => {
                let is_flag =
                    ["", "0", "1", "true", "false", "yes", "no"].contains(&&*text.to_lowercase());
                (!is_flag).then(|| refuse(text, "1 or 0"));
            }
            (Given::Text(text), None) if kind.contains('2') => {
                self.record_by_name(name, text, step, at)
            }
            (Given::Text(text), element) if kind == "selection" && !text.is_empty() => {
                let is_label = |field: &Field| {
                    field
                        .definitions
                        .iter()
                        .flat_map(|one| &one.arguments)
                        .filter_map(|(_, list)| list.items())
                        .flatten()
                        .flat_map(Literal::texts)
                        .any(|label| label.eq_ignore_ascii_case(text))
                };
                field
                    .filter(|(_, field)| element.is_some() || !is_label(field))
                    .into_iter()
                    .for_each(|(model, field)| self.choice(model, field, name, text, at));
            }
            (Given::Text(text), element)
                if element.is_none_or(|element| element.children().next().is_none()) =>
            {
                wrong_form(kind, text)
                    .into_iter()
                    .for_each(|form| refuse(text, form));
            }
            (Given::Other, Some(element)) => self.typed_value(element, field, step, at),
            _ => {}
        }
    }

    /// In a table, a column without `:id` gives a record by its name.
    fn record_by_name(&self, column: &str, text: &str, step: usize, at: At) {
        let id = crate::addons::data::qualified(&self.module.name, text);
        let is_like_id = regex!(r"^(\w+\.)?(model|group)_\w+$").is_match(text)
            || column != "model_id" && regex!(r"^\w+\.\w+$").is_match(text);
        if is_like_id && self.xml_id(&id, step, true).is_found() {
            self.report(
                VALUE,
                at,
                format!("The column `{column}` takes names, and {text} is an XML id."),
                format!("Name the column `{column}:id`."),
            );
        }
    }

    fn choice(&self, model: &Model<'a>, field: &Field<'a>, name: &str, text: &str, at: At) {
        let Some(values) = field.selection().filter(|values| {
            !text.is_empty() && !values.contains(&text) && field.get("validate").is_none()
        }) else {
            return;
        };
        let whole = format!("{}.{name}={text}", model.name);
        if !model.is_open || self.unknown::<()>(Subject::Value, &whole).is_missing() {
            let hint = self.advice(Subject::Value, &whole, || match text {
                "False" | "None" => "To leave it empty, write eval=\"False\".".to_owned(),
                _ if values.contains(&text.trim()) => {
                    "Remove the blanks and line breaks around it.".to_owned()
                }
                _ => format!(
                    "Write one of: {}.{}",
                    text::list(&values, 12),
                    did_you_mean(text, &values)
                ),
            });
            self.report(
                VALUE,
                at,
                format!(
                    "{} is no value of the selection `{name}` of {}.",
                    quote(text, 60),
                    model.name
                ),
                hint,
            );
        }
    }

    fn commands(
        &self,
        field: Option<(&Rc<Model<'a>>, &Field<'a>)>,
        commands: &[Literal],
        name: &str,
        at: At,
    ) {
        for command in commands.iter().filter_map(Literal::items) {
            match command {
                [Literal::Int(0 | 1), _, Literal::Dict(values)] => {
                    let Some(comodel) = field.and_then(|(model, field)| self.comodel(model, field))
                    else {
                        continue;
                    };
                    for (key, value) in values
                        .iter()
                        .filter_map(|(key, value)| Some((key.text()?, value)))
                    {
                        let field =
                            self.need_field(&comodel, key, at, &format!("A line of `{name}`"));
                        field
                            .zip(value.text())
                            .into_iter()
                            .for_each(|(field, text)| self.choice(&comodel, &field, key, text, at));
                    }
                }
                [Literal::Int(4), Literal::Text(id), ..] if id.parse::<i64>().is_err() => {
                    let message = format!(
                        "A command for `{name}` has the text {} for an id.",
                        quote(id, 60)
                    );
                    self.report(VALUE, at, message, format!("Write ref('{id}')."));
                }
                [Literal::Int(0 | 1 | 6), _] | [Literal::Int(0..=4 | 6)] => {
                    self.report(
                        VALUE,
                        at,
                        format!("A command for `{name}` has too few parts."),
                        "Write (0, 0, values), (4, id) or (6, 0, ids).",
                    );
                }
                _ => {}
            }
        }
    }

    fn reference(
        &self,
        field: Option<(&Rc<Model<'a>>, &Field<'a>)>,
        name: &str,
        id: &str,
        step: usize,
        at: At,
    ) {
        let theirs = self.need_id(id, step, at).and_then(|target| target.model);
        let wanted = field.and_then(|(model, field)| self.comodel_name(model, field));
        if let (Some(theirs), Some(wanted)) = (theirs, wanted)
            && theirs != wanted
            && !(theirs.starts_with("ir.actions.") && wanted.starts_with("ir.actions."))
        {
            self.report(
                REFERENCE,
                at.soft(),
                format!("`{name}` takes a {wanted}, and {id} is a {theirs}."),
                format!("Refer to a {wanted}."),
            );
        }
    }

    fn typed_value(
        &self,
        element: Element<'a>,
        field: Option<(&Rc<Model<'a>>, &Field<'a>)>,
        step: usize,
        at: At,
    ) {
        if let Some(domain) = element.given("search") {
            let model = element
                .given("model")
                .or_else(|| field.and_then(|(model, field)| self.comodel_name(model, field)));
            return model
                .and_then(|model| self.need_model(model, at, "`search`"))
                .into_iter()
                .for_each(|model| self.search(domain, &model, step, at));
        }
        match (
            element.get("type").unwrap_or_default(),
            element.given("file"),
        ) {
            (_, Some(path)) => self.need_file(path, at),
            ("file", _) => self.need_file(element.text().trim(), at),
            ("xml" | "html", _) => self.placeholders(element, step, at),
            (kind @ ("int" | "float"), _) if element.text().trim() != "None" => {
                if let Some(form) =
                    wrong_form(if kind == "int" { "integer" } else { kind }, element.text())
                {
                    self.report(
                        VALUE,
                        at,
                        format!("{} is no {kind}.", quote(element.text(), 60)),
                        format!("Write {form}."),
                    );
                }
            }
            _ => {}
        }
    }

    fn need_file(&self, path: &str, at: At) {
        let (module, rest) = path.split_once('/').unwrap_or_default();
        let is_missing = match self.library().folder_of(module) {
            Some(dir) => !dir.join(rest).exists(),
            None => self.module.dir.join(path).exists() || module == "static",
        };
        if is_missing {
            self.report(
                MISSING,
                at,
                format!("The file {path} is not there."),
                format!(
                    "Give its path from the addons folder, as in {}/static/….",
                    self.module.name
                ),
            );
        }
    }

    /// `%(xml_id)d` in markup, which the loader replaces with the record's number.
    pub(super) fn placeholders(&self, element: Element, step: usize, at: At) {
        for node in element.subtree() {
            let texts = node
                .attributes()
                .map(|(_, value, line)| (value, line))
                .chain(node.is_text().then(|| (node.text(), node.line())));
            for (text, line) in texts.filter(|(text, _)| text.contains("%(")) {
                for found in regex!(r"(%*)%\(([^)]*)\)[ds]")
                    .captures_iter(text)
                    .filter(|found| found[1].is_empty())
                {
                    self.need_id(&found[2], step, at.line(line));
                }
            }
        }
    }

    /// A `search` attribute, which is evaluated and then run.
    pub(super) fn search(&self, domain: &'a str, model: &Rc<Model<'a>>, step: usize, at: At) {
        if let Some(expr) = self.compile(domain, step, at, &|_| true) {
            self.domain(&expr, model, at, "The `search`", true);
        }
    }

    pub(super) fn eval(&self, code: &str, element: Element, step: usize, at: At) -> Literal {
        if matches!(code, "True" | "False")
            || code.bytes().all(|byte| byte.is_ascii_digit()) && !code.starts_with('0')
        {
            return Literal::Int(1);
        }
        let has_obj = |name: &str| name != "obj" || element.get("model").is_some();
        self.compile(code, step, at, &has_obj)
            .map_or(Literal::Unknown, |expr| Literal::plain(&expr))
    }

    fn compile(
        &self,
        code: &str,
        step: usize,
        at: At,
        is_given: &dyn Fn(&str) -> bool,
    ) -> Option<Expr> {
        let expr = self.expression(EVAL, code, at, "This code")?;
        let mut is_conditional = false;
        python::each_in(&expr, |inner| {
            is_conditional |= matches!(inner, Expr::If(_) | Expr::BoolOp(_) | Expr::Lambda(_))
        });
        let at = at.soft_unless(!is_conditional);
        for name in python::free_names(&expr) {
            let is_known = LOADER_NAMES.split(' ').any(|known| known == name)
                || super::code::is_safe_builtin(name)
                || (name == "Command" && self.version > 14);
            // The ids that the file has made so far are names too, for `search` and `<function>`.
            let is_id = || {
                self.module
                    .ids
                    .contains_key(&*format!("{}.{name}", self.module.name))
            };
            if !(is_known && is_given(name) || is_id()) {
                let hint = match name {
                    "true" | "false" => "Write True or False.".to_owned(),
                    "fields" | "date" => {
                        "Write DateTime.now(), DateTime.today() or time.strftime('%Y-%m-%d')."
                            .to_owned()
                    }
                    "obj" => "Add model=\"…\" to the element.".to_owned(),
                    _ => format!(
                        "Put text in quotes, and write a record as ref('{name}'). The loader gives: {LOADER_NAMES}."
                    ),
                };
                self.report(
                    EVAL,
                    at,
                    format!("The name `{name}` is not defined in {}.", quote(code, 80)),
                    hint,
                );
            }
        }
        python::each_in(&expr, |inner| match inner {
            Expr::Call(call)
                if call
                    .func
                    .as_name_expr()
                    .is_some_and(|name| name.id == "ref")
                    && call.arguments.len() == 1 =>
            {
                call.arguments
                    .args
                    .first()
                    .and_then(Expr::as_string_literal_expr)
                    .and_then(|id| self.need_id(id.value.to_str(), step, at));
            }
            Expr::Attribute(attribute) if attribute.attr.starts_with("__") => {
                self.report(
                    EVAL,
                    at,
                    format!("Odoo forbids `{}` in evaluated code.", attribute.attr),
                    "Do this in a Python method.",
                );
            }
            Expr::Attribute(_)
                if let Some(("datetime" | "DateTime", rest)) = python::chain(inner)
                    && let [name @ ("datetime" | "timedelta" | "timezone")]
                    | [name @ "date", "today"] = rest.as_slice() =>
            {
                let message = format!(
                    "`datetime` is the class here, not the module, so datetime.{name} fails."
                );
                self.report(
                    EVAL,
                    at,
                    message,
                    "Write datetime.now(), datetime.today() or timedelta(…).",
                );
            }
            Expr::Attribute(attribute)
                if attribute
                    .value
                    .as_name_expr()
                    .is_some_and(|name| name.id == "Command") =>
            {
                let known = [
                    "create", "update", "delete", "unlink", "link", "clear", "set",
                ];
                if !known.contains(&&*attribute.attr.to_lowercase()) {
                    self.report(
                        EVAL,
                        at,
                        format!("There is no Command.{}.", attribute.attr),
                        format!("Write one of: {}.", known.join(", ")),
                    );
                }
            }
            _ => {}
        });
        Some(expr)
    }
}
