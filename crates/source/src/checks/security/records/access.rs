//! Access rights, record rules and groups that give too much.

use sdd_base::text::{self, regex};

use super::rules::{ACL, COMPANY, DEMO_ACCESS, GROUP, RULE};
use crate::addons::data::{Given, Record};
use crate::checks::security::file::File;
use crate::checks::security::python::NewModel;
use crate::checks::{Finding, Severity};

const PUBLIC: &str = "base.group_public";
const PORTAL: &str = "base.group_portal";
const EMPLOYEES: &str = "base.group_user";

/// Whoever can write one of these can become administrator.
const SECURITY_MODELS: [&str; 9] = [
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

/// The ways to change a record, each with its letter in the `operation` of an `ir.access`.
const CHANGES: [(&str, char); 3] = [("write", 'u'), ("create", 'c'), ("unlink", 'd')];

/// An access right that grants something, to a group that is known or to everyone.
struct Right<'a> {
    file: &'a File,
    line: u32,
    /// With underscores for its dots.
    model: String,
    /// `None` for everyone.
    group: Option<String>,
    /// Empty if it only lets them read.
    changes: Vec<&'static str>,
}

/// The domain of a record rule.
struct Domain<'a> {
    line: u32,
    code: &'a str,
}

/// Checks a record of `ir.model.access` or `ir.access`, given the module's record `rules`.
pub fn check_right(
    file: &File,
    record: Record,
    rules: &[Record],
    models: &[NewModel],
) -> Option<Finding> {
    let right = Right::read(file, record)?;
    let Some(group) = right.group.as_deref() else {
        let who = "Everyone, the public and portal users too,";
        return Some(right.finding(who, "Name a group, such as base.group_user."));
    };
    if !is_outsiders(group) && group != EMPLOYEES {
        return None;
    }
    let members = format!("Each member of {group}");
    let may_change = !right.changes.is_empty();
    let is_own_model = models
        .iter()
        .any(|own| underscored(&own.name) == right.model);

    if may_change && !is_own_model && SECURITY_MODELS.contains(&right.model.as_str()) {
        let hint = "Leave this to administrators, and do what is needed in a method that checks \
                    the user.";
        return Some(right.finding(&members, hint));
    }
    if !is_outsiders(group) {
        return None;
    }
    let is_narrowed = rules.iter().any(|rule| narrows(*rule, &right.model, group));
    if may_change && group == PUBLIC {
        let hint = "Let a controller make the change, with chosen values.";
        let finding = right.finding("A visitor who is not logged in", hint);
        if is_narrowed {
            return Some(finding.at_most(Severity::Warn));
        }
        return Some(finding);
    }
    // Another module may have the rules of a model that it makes.
    let needs_rule_here = is_own_model || may_change || right.model.starts_with("res_partner");
    if is_narrowed || !needs_rule_here {
        return None;
    }
    let hint = "Add a record rule for this group that keeps it to its own records.";
    Some(right.finding(&members, hint).at_most(Severity::Warn))
}

impl<'a> Right<'a> {
    fn read(file: &'a File, record: Record) -> Option<Self> {
        let model = model_of(record)?;
        let group = record.reference("group_id").map(String::from);
        let changes = allowed_changes(record, MissingFlag::Denies);
        let is_new_style = record.model() == "ir.access";
        if !is_new_style && changes.is_empty() && record.flag("perm_read") != Some(true) {
            return None;
        }
        // An `ir.access` without a group grants nothing. A group that is given by its name does not
        // tell who is in it.
        let has_group_name = || record.text("group_id").is_some_and(|name| !name.is_empty());
        if group.is_none() && (is_new_style || has_group_name()) {
            return None;
        }
        Some(Self {
            file,
            line: record.line(),
            model,
            group,
            changes,
        })
    }

    fn finding(&self, who: &str, hint: &str) -> Finding {
        let what = if self.changes.is_empty() {
            "read".to_owned()
        } else {
            text::list(&self.changes, CHANGES.len())
        };
        let message = format!("{who} may {what} every record of {}.", self.model);
        let finding = self.file.finding(ACL, self.line, message, hint);
        finding.at_most(severity_of(&self.changes))
    }
}

/// Whether the record rule keeps the group from some of the model's records.
fn narrows(rule: Record, model: &str, group: &str) -> bool {
    if model_of(rule).as_deref() != Some(model) {
        return false;
    }
    let Some(domain) = Domain::of(rule) else {
        return false;
    };
    let groups = [rule.references("groups"), rule.references("group_id")].concat();
    if groups.is_empty() {
        return !domain.allows_all() && !domain.code.contains("company_id");
    }
    // An open rule for the group is reported by itself.
    groups.iter().any(|own| own == group)
}

/// Checks a record of `ir.rule`.
pub fn check_rule(file: &File, rule: Record) -> Option<Finding> {
    let groups = rule.references("groups");
    let group = groups.iter().find(|group| is_outsiders(group))?;
    let line = match Domain::of(rule) {
        Some(domain) if domain.allows_all() => domain.line,
        // A new rule without a domain allows all. A record without a model changes an older rule.
        None if rule.value("model_id").is_some() => rule.line(),
        _ => return None,
    };
    let model = model_of(rule).unwrap_or_else(|| "the model".to_owned());
    let message = format!("This rule opens every record of {model} to {group}.");
    let hint = "Keep it to their own records, as in [('partner_id', '=', user.partner_id.id)].";
    let severity = severity_of(&allowed_changes(rule, MissingFlag::Allows));
    Some(file.finding(RULE, line, message, hint).at_most(severity))
}

/// Checks a record of `res.groups`.
pub fn check_group(file: &File, record: Record) -> Option<Finding> {
    let group = record.step.id.as_deref()?;
    if !is_outsiders(group) && group != EMPLOYEES {
        return None;
    }
    let all_implied = record.references("implied_ids");
    let implied = all_implied
        .iter()
        .find(|implied| is_too_much_for(group, implied))?;
    let line = record.value("implied_ids")?.line;
    let message = format!("Every member of {group} becomes a member of {implied}.");
    Some(file.finding(GROUP, line, message, "Give that group to chosen users."))
}

fn is_too_much_for(group: &str, implied: &str) -> bool {
    let is_administrators = matches!(implied, "base.group_system" | "base.group_erp_manager");
    let is_staff = implied == EMPLOYEES || implied.contains("manager");
    is_administrators || (is_outsiders(group) && is_staff)
}

/// Checks that demo data makes no group, right or rule.
pub fn check_demo_record(file: &File, record: Record) -> Option<Finding> {
    if !record.file.is_demo {
        return None;
    }
    let model = record.model();
    let is_access = matches!(
        model,
        "res.groups" | "ir.model.access" | "ir.rule" | "ir.access"
    );
    let id = record.step.id.as_deref();
    let is_new = id.is_none_or(|id| id.split('.').next() == Some(record.module));
    if !is_access || !is_new {
        return None;
    }
    let message = format!("Demo data makes a record of {model}.");
    let hint = "Move it to security/, under `data`.";
    Some(file.finding(DEMO_ACCESS, record.line(), message, hint))
}

/// Checks that one of the record `rules` keeps the companies of a model apart.
pub fn check_company_rule(model: &NewModel, rules: &[Record]) -> Option<Finding> {
    let line = model.company_line?;
    let separates_companies = |rule: &Record| {
        model_of(*rule) == Some(underscored(&model.name))
            && Domain::of(*rule).is_some_and(|domain| domain.code.contains("company"))
    };
    if model.is_transient || rules.iter().any(separates_companies) {
        return None;
    }
    let message = format!(
        "{} has company_id, and no record rule keeps one company's records from another's users.",
        model.name
    );
    let hint = "Add a rule without groups: [('company_id', 'in', company_ids + [False])].";
    Some(model.file.finding(COMPANY, line, message, hint))
}

fn is_outsiders(group: &str) -> bool {
    group == PUBLIC || group == PORTAL
}

/// A model's name as its XML id spells it.
fn underscored(model: &str) -> String {
    model.replace('.', "_")
}

/// The model that a right or a rule is for, with underscores.
fn model_of(record: Record) -> Option<String> {
    if let Some(id) = record.reference("model_id")
        && let Some((_, model)) = id.split_once(".model_")
    {
        return Some(model.to_owned());
    }
    if let Some(name) = record.text("model_id") {
        return Some(underscored(name));
    }
    let search = record.value("model_id")?.element?.get("search")?;
    let found = regex!(r#"['"]([a-z_0-9]+(\.\w+)+)['"]"#).captures(search)?;
    Some(underscored(&found[1]))
}

impl<'a> Domain<'a> {
    fn of(rule: Record<'a>) -> Option<Self> {
        let value = rule.value("domain_force").or(rule.value("domain"))?;
        let (Given::Text(code) | Given::Eval(code)) = value.given else {
            return None;
        };
        Some(Self {
            line: value.line,
            code,
        })
    }

    fn allows_all(&self) -> bool {
        let without_blanks: String = self.code.split_whitespace().collect();
        regex!(r#"^(\[(\((1,['"]=['"],1|['"]id['"],['"](!=|>)['"],(0|False))\),?)?\])?$"#)
            .is_match(&without_blanks)
    }
}

/// What it means when a record does not give a flag such as `perm_write`.
#[derive(Clone, Copy, PartialEq)]
enum MissingFlag {
    Allows,
    Denies,
}

/// The changes that a right or a rule allows.
fn allowed_changes(record: Record, missing: MissingFlag) -> Vec<&'static str> {
    let operation = record.text("operation");
    let mut allowed = Vec::new();
    for (change, letter) in CHANGES {
        let is_allowed = match operation {
            Some(letters) => letters.contains(letter),
            None => {
                let flag = record.flag(&format!("perm_{change}"));
                flag.unwrap_or(missing == MissingFlag::Allows)
            }
        };
        if is_allowed {
            allowed.push(change);
        }
    }
    allowed
}

/// To read too much is a WARN, and to change too much is an ERROR.
fn severity_of(changes: &[&str]) -> Severity {
    if changes.is_empty() {
        Severity::Warn
    } else {
        Severity::Error
    }
}
