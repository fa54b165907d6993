//! What the module's data grants: access rights, record rules, groups and passwords.

mod access;
mod data;
mod passwords;
mod rules;

pub use self::data::Data;
pub use self::rules::RULES;
use super::python::NewModel;
use crate::checks::Finding;

pub fn scan(data: &Data, models: &[NewModel]) -> Vec<Finding> {
    let rules = data.production_rules();
    let mut findings = Vec::new();
    for (file, record) in data.records() {
        findings.extend(match record.model() {
            "ir.model.access" | "ir.access" => access::check_right(file, record, &rules, models),
            "ir.rule" => access::check_rule(file, record),
            "res.groups" => access::check_group(file, record),
            _ => None,
        });
        for value in record.values() {
            findings.extend(passwords::check(file, record, value));
        }
        findings.extend(access::check_demo_record(file, record));
    }
    for model in models {
        findings.extend(access::check_company_rule(model, &rules));
    }
    findings
}
