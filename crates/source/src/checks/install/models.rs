//! What happens when the registry builds the module's models.

use std::rc::Rc;

use odoo_facts::changes::{
    Subject, {self},
};
use sdd_base::text::regex;

use super::{At, Check};
use crate::addons::python::Literal;
use crate::addons::registry::Model;
use crate::addons::{Definition, ModelKind};
use crate::checks::rules;

rules! {
    KIND = Error "model-kind": "A class that extends a model of another kind, or an abstract model with a concrete parent.";
    pub(super) ATTRIBUTE = Error "model-attribute": "A wrong `_name`, `_table`, `_inherits`, `_active_name`, `_log_access` or constraint.";
    CREATE = Error "create-override": "A `create` that takes its list for one dictionary. It is an ERROR where the module's data runs it.";
    pub(super) IGNORED = Warn "ignored-by-odoo": "An attribute, method or field argument that this version no longer reads.";
}

fn class_of(kind: ModelKind) -> &'static str {
    match kind {
        ModelKind::Regular => "Model",
        ModelKind::Transient => "TransientModel",
        ModelKind::Abstract => "AbstractModel",
    }
}

/// PostgreSQL's limit, and what Odoo allows unquoted.
pub(super) fn is_table_name(name: &str) -> bool {
    name.len() <= 63 && regex!(r"^[A-Za-z_][A-Za-z0-9_$]*$").is_match(name)
}

impl<'a> Check<'a> {
    pub(super) fn models(&self) {
        for (index, definition) in self.module.definitions.iter().enumerate() {
            let at = At::new(
                &self.module.scripts[definition.file].path,
                definition.class.line,
            );
            self.parents(
                index,
                definition,
                at.line(definition.class.line_of("_inherit")),
            );
            let Some(model) = self.model(&definition.model).found() else {
                continue;
            };
            self.attributes(definition, &model, at);
            self.delegates(
                definition,
                &model,
                at.line(definition.class.line_of("_inherits")),
            );
            self.members(definition, &model, at);
            self.fields(definition, &model, at);
        }
    }

    fn parents(&self, index: usize, definition: &Definition, at: At) {
        let (earlier, later) = self.module.definitions.split_at(index);
        for parent in &definition.parents {
            let makes = |other: &&Definition| other.model == *parent && !other.is_extension();
            if !earlier.iter().any(|other| makes(&other))
                && self.is_in_dependencies(parent).is_missing()
            {
                match later.iter().find(makes) {
                    Some(other) => {
                        self.model_used_too_early(parent, at, &self.module.scripts[other.file].path)
                    }
                    None => self.no_model(parent, at, "`_inherit`"),
                }
                continue;
            }
            let (Some(own), Some(theirs)) = (
                definition.kind,
                self.model(parent).found().and_then(|parent| parent.kind),
            ) else {
                continue;
            };
            let is_wrong = match (*parent == definition.model, own, theirs) {
                (true, ModelKind::Abstract, _) => theirs == ModelKind::Transient,
                (true, ..) => own != theirs,
                (false, ModelKind::Abstract, _) => {
                    !definition.is_extension() && theirs != ModelKind::Abstract
                }
                (false, ..) => false,
            };
            let is_abstract = self
                .model(&definition.model)
                .found()
                .is_some_and(|model| model.kind == Some(ModelKind::Abstract));
            if is_wrong || (is_abstract && theirs != ModelKind::Abstract) {
                let message = format!(
                    "This {} inherits {parent}, which is a {}.",
                    class_of(own),
                    class_of(theirs)
                );
                self.report(
                    KIND,
                    at.line(definition.class.line),
                    message,
                    format!("Derive the class from models.{}.", class_of(theirs)),
                );
            }
        }
    }

    fn attributes(&self, definition: &Definition, model: &Rc<Model<'a>>, at: At) {
        let class = &definition.class;
        let given = |name: &str| Some((class.attribute(name)?, at.line(class.line_of(name))));
        let text = |name: &str| {
            given(name)
                .and_then(|(value, at)| Some((value.text().filter(|text| !text.is_empty())?, at)))
        };
        if !definition.is_extension()
            && model.kind != Some(ModelKind::Abstract)
            && !regex!(r"^[a-z0-9_.]+$").is_match(&model.name)
        {
            self.report(
                ATTRIBUTE,
                at.line(class.line_of("_name")),
                format!("{} is no valid `_name`.", model.name),
                "Use lower-case letters, digits, underscores and dots.",
            );
        } else if !definition.is_extension() && !is_table_name(&model.table()) {
            let message = format!(
                "{} gives the table name `{}`, which is over 63 characters or has a wrong one.",
                model.name,
                model.table()
            );
            self.report(
                ATTRIBUTE,
                at.line(class.line_of("_name")),
                message,
                "Use lower-case letters, digits and dots, or set a shorter _table.",
            );
        }
        if let Some((Literal::Tuple(_) | Literal::List(_), at)) = given("_name") {
            self.report(
                ATTRIBUTE,
                at,
                "`_name` is not a string.",
                "Remove the brackets, or the comma at the end of the line.",
            );
        }
        if let Some((name, at)) = text("_rec_name") {
            self.need_field(model, name, at, "`_rec_name`");
        }
        if let Some((name, at)) = text("_active_name")
            && self.need_field(model, name, at, "`_active_name`").is_some()
            && !matches!(name, "active" | "x_active")
        {
            self.report(
                ATTRIBUTE,
                at,
                format!("`_active_name` is `{name}`."),
                "Name the field `active`.",
            );
        }
        if let Some((order, at)) = text("_order").filter(|_| model.has_table()) {
            let names = order.split(',').filter_map(|term| {
                term.split_whitespace()
                    .next()?
                    .trim_matches('"')
                    .split('.')
                    .next()
            });
            if !order.split(',').all(|term| {
                regex!(
                    r#"(?i)^\s*"?\w+"?(\.\w+)?(:\w+)?(\s+(asc|desc))?(\s+nulls (first|last))?\s*$"#
                )
                .is_match(term)
            }) {
                self.report(
                    ATTRIBUTE,
                    at.soft(),
                    format!("`_order` is \"{order}\", which is no order."),
                    "Write fields with commas, each with asc or desc.",
                );
            }
            let at = at.soft();
            for name in names {
                if self
                    .need_field(model, name, at, "`_order`")
                    .is_some_and(|field| {
                        field.is_stored() == Some(false)
                            && field.flag("related") == Some(false)
                            && name != "display_name"
                    })
                    && model
                        .methods("_order_field_to_sql")
                        .chain(model.methods("_field_to_sql"))
                        .next()
                        .is_none()
                {
                    self.report(
                        ATTRIBUTE,
                        at.soft(),
                        format!("`_order` uses `{name}`, which is not stored."),
                        "Give the field store=True.",
                    );
                }
            }
        }
        if let Some((_, at)) = given("_log_access").filter(|(value, _)| {
            value.truth() == Some(false) && model.kind == Some(ModelKind::Transient)
        }) {
            self.report(
                ATTRIBUTE,
                at,
                "A TransientModel cannot set `_log_access` to False.",
                "Remove the line.",
            );
        }
        if let Some((_, at)) = given("_parent_store")
            .filter(|(value, _)| value.truth() == Some(true) && model.has_table())
        {
            let parent = model
                .attribute("_parent_name")
                .and_then(Literal::text)
                .unwrap_or("parent_id");
            ["parent_path", parent].iter().for_each(|name| {
                drop(self.need_field(
                    model,
                    name,
                    at.soft_unless(changes::STRICT_FIELDS.has(self.version)),
                    "`_parent_store`",
                ))
            });
        }
        for (name, _, line) in class
            .constraints
            .iter()
            .filter(|(name, ..)| !name.starts_with('_') || name.starts_with("__"))
        {
            self.report(
                ATTRIBUTE,
                at.line(*line),
                format!("The name of the constraint `{name}` must start with one underscore."),
                format!("Write _{}.", name.trim_start_matches('_')),
            );
        }
        if let Some((list, at)) = given("_sql_constraints").filter(|_| {
            changes::instead(Subject::Member, "_sql_constraints", self.version).is_none()
        }) && list
            .items()
            .unwrap_or_default()
            .iter()
            .any(|item| item.is_known() && item.items().is_none_or(|parts| parts.len() != 3))
        {
            self.report(
                ATTRIBUTE,
                at,
                "An entry of `_sql_constraints` does not have three parts.",
                "Write a list of (name, definition, message).",
            );
        }
    }

    fn delegates(&self, definition: &Definition, model: &Rc<Model<'a>>, at: At) {
        let Some(given) = definition.class.attribute("_inherits") else {
            return;
        };
        if given.truth() == Some(true) && given.pairs().is_empty() {
            return self.report(
                ATTRIBUTE,
                at,
                "`_inherits` is not a dictionary.",
                "Write {\"parent.model\": \"link_field\"}, or use `_inherit`.",
            );
        }
        let is_strict = changes::STRICT_FIELDS.has(self.version);
        for (parent, link) in given
            .pairs()
            .iter()
            .filter_map(|(parent, link)| Some((parent.text()?, link.text()?)))
        {
            let Some(field) = self.need_model(parent, at, "`_inherits`").and_then(|_| {
                self.need_field(model, link, at.soft_unless(is_strict), "`_inherits`")
            }) else {
                continue;
            };
            let deletes = field.get("ondelete").is_none_or(|rule| {
                rule.text()
                    .is_none_or(|rule| matches!(&*rule.to_lowercase(), "cascade" | "restrict"))
            });
            if field.kind().is_some_and(|kind| kind != "many2one")
                || field.flag("required") == Some(false)
                || !deletes
            {
                let hint = format!(
                    "Write {link} = fields.Many2one(\"{parent}\", required=True, ondelete=\"cascade\")."
                );
                self.report(
                    ATTRIBUTE,
                    at.soft_unless(is_strict),
                    format!("`{link}` in `_inherits` must be a required Many2one that cascades or restricts."),
                    hint,
                );
            }
        }
    }

    fn members(&self, definition: &Definition, model: &Rc<Model<'a>>, at: At) {
        let class = &definition.class;
        let attributes = class
            .attributes
            .iter()
            .filter(|(_, (value, _))| value.truth() != Some(false))
            .map(|(name, (_, line))| (name, *line));
        for (name, line) in attributes.chain(
            class
                .methods
                .iter()
                .map(|(name, method)| (name, method.line)),
        ) {
            if let Some(advice) = changes::instead(Subject::Member, name, self.version) {
                self.report(
                    IGNORED,
                    at.line(line),
                    format!("Odoo {} ignores `{name}`.", self.version),
                    advice,
                );
            }
        }
        if let Some(create) = class.methods.get("create") {
            let takes_list = create
                .decorator("model_create_multi")
                .or(create
                    .decorator("model")
                    .filter(|_| changes::CREATE_TAKES_LIST.has(self.version)))
                .is_some();
            let source = class.source_of(create);
            let as_dictionary = |name: &str| {
                let mut uses =
                    regex!(r#"(?m)^.*?\b(\w+)(\[['"]|\.(get|update|setdefault|items|keys)\()"#)
                        .captures_iter(source);
                !source.contains("isinstance(")
                    && !source.contains(&format!("for {name} in"))
                    && !source.contains(&format!(" {name} = "))
                    && uses.any(|found| found[1] == *name)
            };
            if let Some(found) = regex!(r"def create\(\s*self,\s*(\w+)")
                .captures(source)
                .filter(|found| takes_list && as_dictionary(&found[1]))
            {
                let is_run = self.module.records().any(|(_, record)| {
                    !record.file.is_demo && record.tag() == "record" && record.model() == model.name
                });
                let message = format!(
                    "Odoo {} passes a list to this `create`, which uses `{}` as one dictionary.",
                    self.version, &found[1]
                );
                self.report(
                    CREATE,
                    at.line(create.line).soft_unless(is_run),
                    message,
                    "Decorate it with @api.model_create_multi, and loop: for vals in vals_list.",
                );
            }
        }
        for (name, method) in &class.methods {
            // Of two decorators of one kind the upper one counts.
            for decorator in ["depends", "constrains", "onchange"]
                .iter()
                .filter_map(|kind| method.decorator(kind))
            {
                self.triggers(model, name, decorator, at.line(decorator.line));
            }
        }
    }
}
