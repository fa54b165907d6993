//! Access rights, record rules and the groups that things are restricted to.

use odoo_facts::changes;
use rustc_hash::FxHashSet;

use super::domains::DOMAIN;
use super::{At, Check};
use crate::addons::data::{Given, Record};
use crate::addons::xml::Element;
use crate::addons::{ModelKind, data, python};
use crate::checks::rules;

rules! {
    pub(super) NO_ACCESS = Error "no-access-rights": "A new model has no access rights, so no user can open it. Odoo installs it.";
    RULE = Error "record-rule": "A record rule that applies to no operation, is on `ir.rule`, or uses a name that rules are not given.";
    GROUP = Warn "unknown-group": "A `groups` attribute that names no group, which hides the element from everyone.";
}

impl<'a> Check<'a> {
    pub(super) fn access(&self) {
        let is_new_style = changes::IR_ACCESS.has(self.version);
        let rights = self.module.records().filter(|(_, record)| {
            matches!(record.model(), "ir.model.access" | "ir.access") && !record.file.is_demo
        });
        let mut granted = FxHashSet::default();
        for (_, record) in rights {
            // In `ir.access` a row without a group only restricts.
            if is_new_style
                && record.model() == "ir.access"
                && record.reference("group_id").is_none()
            {
                continue;
            }
            granted.insert(
                match (record.reference("model_id"), record.value("model_id")) {
                    (Some(id), _) => id
                        .split_once(".model_")
                        .map_or(&*id, |(_, name)| name)
                        .to_owned(),
                    (_, Some(value)) if let Given::Text(name) = value.given => {
                        name.replace('.', "_")
                    }
                    // A table that is unreadable or a `search` may grant anything.
                    _ => return,
                },
            );
        }
        for definition in self
            .module
            .definitions
            .iter()
            .filter(|definition| !definition.is_extension() && !self.module.lacks_data)
        {
            let id = definition.model.replace('.', "_");
            let has_rows = matches!(
                definition.kind,
                Some(ModelKind::Regular | ModelKind::Transient)
            );
            // A column without `:id` may give the model by its description.
            let described = definition
                .class
                .attribute("_description")
                .and_then(|words| words.text());
            let is_granted = granted.contains(&id)
                || described.is_some_and(|words| granted.contains(&words.replace('.', "_")));
            if !has_rows || is_granted || self.is_in_source_dependency(&definition.model) {
                continue;
            }
            let hint = match is_new_style {
                true => format!(
                    "Add to security/ir.access.csv, and list it in `data`: access_{id},{0},{0},base.group_user,crud,",
                    definition.model
                ),
                false => format!(
                    "Add to security/ir.model.access.csv, and list it in `data`: access_{id},{},model_{id},base.group_user,1,1,1,0",
                    definition.model
                ),
            };
            let at = At::new(
                &self.module.scripts[definition.file].path,
                definition.class.line_of("_name"),
            );
            self.report(
                NO_ACCESS,
                at,
                format!("The new model {} has no access rights.", definition.model),
                hint,
            );
        }
    }

    fn is_in_source_dependency(&self, model: &str) -> bool {
        self.definitions(model).iter().any(|definition| {
            !self
                .module
                .definitions
                .as_ptr_range()
                .contains(&std::ptr::from_ref(*definition))
        })
    }

    pub(super) fn record_rule(&self, record: Record<'a>, at: At) {
        let model = record
            .reference("model_id")
            .and_then(|id| self.model_behind(&id));
        if ["perm_read", "perm_write", "perm_create", "perm_unlink"]
            .iter()
            .all(|right| record.flag(right) == Some(false))
        {
            self.report(
                RULE,
                at,
                "The rule applies to no operation: perm_read, perm_write, perm_create and perm_unlink are all false.",
                "Set one of them, or archive the rule.",
            );
        }
        if model.as_ref().is_some_and(|model| model.name == "ir.rule") {
            self.report(
                RULE,
                at,
                "A rule cannot apply to ir.rule itself.",
                "Restrict it with access rights.",
            );
        }
        let Some((line, Given::Text(code))) = record
            .value("domain_force")
            .map(|value| (value.line, value.given))
        else {
            return;
        };
        let at = at.line(line).soft_unless(
            changes::RULES_ARE_TRIED.has(self.version) && record.flag("active") != Some(false),
        );
        let Some(domain) = Some(code)
            .filter(|code| !code.trim().is_empty())
            .and_then(|code| self.expression(DOMAIN, code, at, "The rule's domain"))
        else {
            return;
        };
        let is_extended = || {
            self.model("ir.rule").found().is_none_or(|rules| {
                rules.is_open || rules.is_remote || rules.methods("_eval_context").count() > 1
            })
        };
        for name in python::free_names(&domain) {
            let is_given = matches!(name, "user" | "time" | "company_id" | "company_ids")
                || name == "website" && self.is_loaded("website");
            if !is_given && !super::code::is_safe_builtin(name) {
                let at = at.soft_unless(
                    !is_extended() || matches!(name, "uid" | "context" | "self" | "ref" | "env"),
                );
                self.report(
                    RULE,
                    at,
                    format!("A rule's domain cannot use the name `{name}`."),
                    "It is given user, company_id and company_ids: write user.id for the user.",
                );
            }
        }
        let Some(model) = model else { return };
        self.domain(&domain, &model, at, "The rule's domain", true);
        let Some(users) = self.model("res.users").found() else {
            return;
        };
        python::each_in(&domain, |expr| {
            if let Some(("user", rest)) = python::chain(expr)
                && let [name] = rest.as_slice()
                && !matches!(*name, "env" | "ids" | "sudo" | "mapped")
                && self.optional_field(&users, name).is_none()
                && !name.starts_with('_')
                && (users.is_remote && name.ends_with("_id")
                    || self.method(&users, name).is_missing())
            {
                self.need_field(&users, name, at, "The rule's domain");
            }
        });
    }

    /// The `groups` of a menu or a template, which the loader resolves.
    pub(super) fn groups(&self, element: Element, step: usize, at: At) {
        for id in element
            .get("groups")
            .unwrap_or_default()
            .split(',')
            .filter(|id| !id.is_empty())
        {
            self.need_id(id.trim_start_matches('-'), step, at);
        }
    }

    /// The `groups` of an element in a view, which are resolved only when it is shown.
    pub(super) fn shown_to(&self, groups: &str, at: At) {
        for id in groups
            .split(',')
            .map(|id| id.trim().trim_start_matches('!'))
            .filter(|id| !id.is_empty())
        {
            if !id.contains('.') || self.xml_id(id, usize::MAX, false).is_missing() {
                self.no_group(id, at);
            }
        }
    }

    pub(super) fn no_group(&self, id: &str, at: At) {
        let whole = data::qualified(&self.module.name, id);
        let module = whole.split('.').next().unwrap_or_default();
        // A group of a module that may be installed later is a common way to show something only then.
        if self.is_loaded(module) {
            let hint = format!(
                "Write the group's XML id with its module.{}",
                sdd_base::text::did_you_mean(&whole, self.ids_of(module))
            );
            self.report(GROUP, at, format!("There is no group {id}."), hint);
        }
    }
}
