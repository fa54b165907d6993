//! What the module's data grants: access rights, record rules, groups and passwords.

use std::sync::Arc;

use sdd_base::text::{
    regex, {self},
};

use super::python::ModelFacts;
use super::{File, secrets};
use crate::addons::data::{Content, DataFile, Given, Record, Step};
use crate::checks::{Finding, Severity, rules};

rules! {
    ACL = Error "acl-open": "Access rights for everyone, the public or portal users that no rule narrows, or write access to Odoo's own security models.";
    RULE = Error "rule-open": "A record rule that shows every record to the public or to portal users.";
    GROUP = Error "group-escalation": "A group that makes all employees, portal users or the public administrators.";
    COMPANY = Warn "company-rule-missing": "A new model with `company_id` and no record rule on it.";
    DEMO_PASSWORD = Warn "demo-user-password": "A password in demo data.";
    DEMO_ACCESS = Warn "demo-access-declared": "Groups, rights or rules that are made in demo data, and so differ from production.";
}

const OUTSIDERS: [&str; 2] = ["base.group_public", "base.group_portal"];
/// Whoever can write one of these can become administrator.
const KEYS_TO_THE_HOUSE: [&str; 9] = [
    "res_users",
    "res_groups",
    "ir_rule",
    "ir_model_access",
    "ir_access",
    "ir_config_parameter",
    "ir_actions_server",
    "ir_cron",
    "ir_ui_view",
];

pub(super) struct Data<'a> {
    module: &'a str,
    files: Vec<(&'a File, DataFile, Vec<Step>)>,
}

/// The model of a right or a rule, with underscores.
fn subject(record: Record) -> Option<String> {
    let by_id = record
        .reference("model_id")
        .and_then(|id| Some(id.split_once(".model_")?.1.to_owned()));
    let by_search = || {
        regex!(r#"['"]([a-z_0-9]+(\.\w+)+)['"]"#)
            .captures(record.value("model_id")?.element?.get("search")?)
            .map(|found| found[1].to_owned())
    };
    by_id.or_else(|| {
        Some(
            record
                .text("model_id")
                .map(str::to_owned)
                .or_else(by_search)?
                .replace('.', "_"),
        )
    })
}

fn domain<'a>(record: Record<'a>) -> Option<(u32, &'a str)> {
    let value = record.value("domain_force").or(record.value("domain"))?;
    if let Given::Text(code) | Given::Eval(code) = value.given {
        Some((value.line, code))
    } else {
        None
    }
}

fn is_unbounded(code: &str) -> bool {
    regex!(r#"^(\[(\((1,['"]=['"],1|['"]id['"],['"](!=|>)['"],(0|False))\),?)?\])?$"#)
        .is_match(&code.split_whitespace().collect::<String>())
}

/// The changes that a right or a rule allows. `default` is for a flag that it does not give.
fn changes(record: Record, default: bool) -> Vec<&'static str> {
    let allows = |(letter, word): &(char, &str)| match record.text("operation") {
        Some(letters) => letters.contains(*letter),
        None => record.flag(&format!("perm_{word}")).unwrap_or(default),
    };
    [('u', "write"), ('c', "create"), ('d', "unlink")]
        .into_iter()
        .filter(allows)
        .map(|(_, word)| word)
        .collect()
}

impl<'a> Data<'a> {
    pub fn of(module: &'a str, contents: Vec<(&'a File, Content)>) -> Self {
        let with_steps = |(file, content): (&'a File, _)| {
            let is_demo = regex!(r"(^|[/_])demo([/_.]|$)").is_match(&file.path);
            let data = DataFile {
                path: file.path.clone(),
                is_demo,
                content: Some(Arc::new(content)),
            };
            let steps = data.steps(module, 0);
            (file, data, steps)
        };
        Self {
            module,
            files: contents.into_iter().map(with_steps).collect(),
        }
    }

    fn records(&self) -> impl Iterator<Item = (&'a File, Record<'_>)> {
        let all = self.files.iter().flat_map(|(file, data, steps)| {
            steps.iter().map(|step| {
                (
                    *file,
                    Record {
                        module: self.module,
                        file: data,
                        step,
                    },
                )
            })
        });
        all.filter(|(_, record)| record.tag() == "record")
    }

    /// The Python of server actions and crons, each with its file and first line.
    pub fn scripts(&self) -> Vec<(&'a File, u32, String)> {
        let actions = self
            .records()
            .filter(|(_, record)| matches!(record.model(), "ir.actions.server" | "ir.cron"));
        actions
            .filter_map(|(file, record)| {
                Some((
                    file,
                    record.value("code")?.line,
                    record.text("code")?.to_owned(),
                ))
            })
            .collect()
    }

    pub fn scan(&self, models: &[ModelFacts]) -> Vec<Finding> {
        let rules: Vec<_> = self
            .records()
            .map(|(_, record)| record)
            .filter(|record| {
                matches!(record.model(), "ir.rule" | "ir.access") && !record.file.is_demo
            })
            .collect();
        let mut findings = Vec::new();
        for (file, record) in self.records() {
            findings.extend(match record.model() {
                "ir.model.access" | "ir.access" => right(file, record, &rules, models),
                "ir.rule" => rule(file, record),
                "res.groups" => group(file, record),
                _ => None,
            });
            findings.extend(passwords(file, record));
            let is_new = record
                .step
                .id
                .as_deref()
                .is_none_or(|id| id.split('.').next() == Some(self.module));
            if record.file.is_demo
                && is_new
                && matches!(
                    record.model(),
                    "res.groups" | "ir.model.access" | "ir.rule" | "ir.access"
                )
            {
                findings.push(file.finding(
                    DEMO_ACCESS,
                    record.line(),
                    format!("Demo data makes a record of {}.", record.model()),
                    "Move it to security/, under `data`.",
                ));
            }
        }
        for model in models.iter().filter(|model| !model.is_transient) {
            let separates = |rule: &Record| {
                subject(*rule) == Some(model.name.replace('.', "_"))
                    && domain(*rule).is_some_and(|(_, code)| code.contains("company"))
            };
            if let Some((path, line)) = model
                .company_field
                .as_ref()
                .filter(|_| !rules.iter().any(separates))
            {
                let message = format!(
                    "{} has company_id, and no record rule keeps one company's records from another's users.",
                    model.name
                );
                findings.push(Finding::new(
                    COMPANY,
                    path,
                    *line,
                    message,
                    "Add a rule without groups: [('company_id', 'in', company_ids + [False])].",
                ));
            }
        }
        findings
    }
}

fn right(file: &File, record: Record, rules: &[Record], models: &[ModelFacts]) -> Option<Finding> {
    let (model, group, changes) = (
        subject(record)?,
        record.reference("group_id"),
        changes(record, false),
    );
    let is_new_style = record.model() == "ir.access";
    if (changes.is_empty() && !is_new_style && record.flag("perm_read") != Some(true))
        || (group.is_none()
            && (is_new_style || record.text("group_id").is_some_and(|name| !name.is_empty())))
    {
        return None;
    }
    let what = if changes.is_empty() {
        "read".to_owned()
    } else {
        text::list(&changes, 3)
    };
    let finding = |severity, who: &str, hint: &str| {
        Some(
            file.finding(
                ACL,
                record.line(),
                format!("{who} may {what} every record of {model}."),
                hint,
            )
            .at_most(severity),
        )
    };
    let narrows = |rule: &Record| {
        let groups = [rule.references("groups"), rule.references("group_id")].concat();
        let is_for_group = group.as_ref().is_some_and(|group| groups.contains(group));
        // An open rule for the group is reported by itself.
        subject(*rule).as_ref() == Some(&model)
            && domain(*rule).is_some_and(|(_, code)| {
                is_for_group
                    || (groups.is_empty() && !is_unbounded(code) && !code.contains("company_id"))
            })
    };
    // Another module may have the rules of a model that it makes.
    let is_own = models.iter().any(|own| own.name.replace('.', "_") == model);
    let severity = if changes.is_empty() {
        Severity::Warn
    } else {
        Severity::Error
    };
    match group.as_deref() {
        None => finding(
            severity,
            "Everyone, the public and portal users too,",
            "Name a group, such as base.group_user.",
        ),
        Some(group @ ("base.group_user" | "base.group_portal" | "base.group_public"))
            if !changes.is_empty() && !is_own && KEYS_TO_THE_HOUSE.contains(&model.as_str()) =>
        {
            finding(
                severity,
                &format!("Each member of {group}"),
                "Leave this to administrators, and do what is needed in a method that checks the user.",
            )
        }
        Some("base.group_public") if !changes.is_empty() => finding(
            if rules.iter().any(narrows) {
                Severity::Warn
            } else {
                severity
            },
            "A visitor who is not logged in",
            "Let a controller make the change, with chosen values.",
        ),
        Some(group)
            if OUTSIDERS.contains(&group)
                && !rules.iter().any(narrows)
                && (is_own || !changes.is_empty() || model.starts_with("res_partner")) =>
        {
            finding(
                Severity::Warn,
                &format!("Each member of {group}"),
                "Add a record rule for this group that keeps it to its own records.",
            )
        }
        _ => None,
    }
}

fn rule(file: &File, record: Record) -> Option<Finding> {
    let group = record
        .references("groups")
        .into_iter()
        .find(|group| OUTSIDERS.contains(&&**group))?;
    let (line, _) = domain(record)
        .or(record.value("model_id").map(|_| (record.line(), "")))
        .filter(|(_, code)| is_unbounded(code))?;
    let severity = if changes(record, true).is_empty() {
        Severity::Warn
    } else {
        Severity::Error
    };
    let message = format!(
        "This rule opens every record of {} to {group}.",
        subject(record).unwrap_or_else(|| "the model".to_owned())
    );
    Some(
        file.finding(
            RULE,
            line,
            message,
            "Keep it to their own records, as in [('partner_id', '=', user.partner_id.id)].",
        )
        .at_most(severity),
    )
}

fn group(file: &File, record: Record) -> Option<Finding> {
    let id = record
        .step
        .id
        .as_deref()
        .filter(|id| OUTSIDERS.contains(id) || *id == "base.group_user")?;
    let is_too_much = |implied: &str| {
        matches!(implied, "base.group_system" | "base.group_erp_manager")
            || (id != "base.group_user"
                && (implied == "base.group_user" || implied.contains("manager")))
    };
    let implied = record
        .references("implied_ids")
        .into_iter()
        .find(|implied| is_too_much(implied))?;
    Some(file.finding(
        GROUP,
        record.value("implied_ids")?.line,
        format!("Every member of {id} becomes a member of {implied}."),
        "Give that group to chosen users.",
    ))
}

fn passwords(file: &File, record: Record) -> Vec<Finding> {
    let one = |value: crate::addons::data::Value| {
        let name = if (record.model(), value.field) == ("ir.config_parameter", "value") {
            record.text("key")?
        } else {
            value.field
        };
        let text = record
            .text(value.field)
            .filter(|_| secrets::is_secret_name(name))?
            .trim();
        match record.file.is_demo {
            true if name.contains("passw") && !text.is_empty() => Some(file.finding(
                DEMO_PASSWORD,
                value.line,
                "Demo data sets a password, which anyone who reads the module knows.",
                "Leave the password out.",
            )),
            true => None,
            false => secrets::named(file, value.line, name, text),
        }
    };
    record
        .values()
        .filter(|value| value.field == "value" || secrets::is_secret_name(value.field))
        .filter_map(one)
        .collect()
}
