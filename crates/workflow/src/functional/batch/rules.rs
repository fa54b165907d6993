//! What a batch must declare, judged without the server. The rules for the batch as a whole are
//! here, and those for one operation are in `operation_rules`.

use std::collections::HashSet;

use odoo_client::Stage;

use super::finding::{Finding, Findings};
use super::format::{Batch, Scope, Verb};
use super::links;
use super::operation_rules::OperationRules;
use crate::data::MAX_RECORDS;
use crate::functional::folder::check_id;
use crate::project::Config;

/// The most operations in a batch that is not atomic. Each of them rewrites the run's file twice.
const MAX_ONE_BY_ONE: usize = 500;

pub fn check(batch: &Batch, stage: Stage, config: &Config) -> Vec<Finding> {
    let mut findings = Findings::new();
    check_whole(batch, stage, &mut findings);
    warn_of_gaps(batch, stage, &mut findings);

    let mut labels = HashSet::new();
    for (index, op) in batch.operations.iter().enumerate() {
        findings.move_to_operation(index);
        let rules = OperationRules {
            batch,
            op,
            stage,
            config,
        };
        rules.check_for_any_verb(&mut findings);
        if let Err(error) = links::check(op, index, &labels) {
            findings.error(error);
        }
        if let Some(label) = op.label.as_deref()
            && !labels.insert(label)
        {
            findings.error("Its label is taken. Choose another.");
        }
        rules.check_for_its_verb(&mut findings);
    }
    findings.into_vec()
}

/// Why the batch cannot run in one transaction, if it cannot.
pub fn why_not_one_transaction(batch: &Batch) -> Option<String> {
    for (index, op) in batch.operations.iter().enumerate() {
        let why = match op.verb() {
            _ if op.installs_app() => "installs an app, and Odoo commits in the middle of that",
            Verb::Read => "is a read",
            Verb::Import => "is an import, which goes in chunks",
            Verb::Undo => "is an undo, which goes record by record",
            _ => continue,
        };
        return Some(format!(
            "{} {why}, so it cannot be atomic or rehearsed. Split it off into a batch of its own.",
            batch.operation_title(index)
        ));
    }
    None
}

fn check_whole(batch: &Batch, stage: Stage, findings: &mut Findings) {
    if let Err(error) = check_id("Its id", &batch.id) {
        findings.error(error);
    }
    if batch.operations.is_empty() {
        findings.error("It has no operations.");
    }
    let records: usize = batch
        .operations
        .iter()
        .map(|op| op.value_sets().len().max(1))
        .sum();
    if records > MAX_RECORDS {
        findings.error(format!(
            "It has over {MAX_RECORDS} records. Split it, or import a file."
        ));
    }
    if !batch.atomic && batch.operations.len() > MAX_ONE_BY_ONE {
        findings.error(format!(
            "It has over {MAX_ONE_BY_ONE} operations. Split it, or set atomic."
        ));
    }
    if stage == Stage::Production && batch.high_risk && batch.backup_reference.trim().is_empty() {
        findings.error("A highRisk batch in production needs backupReference.");
    }
    if batch.context.contains_key("allowed_company_ids") {
        findings.error("Name the companies in companies, not in the context.");
    }
    if !batch.companies.iter().all(links::is_id_or_link) {
        findings.error("companies takes ids, or links such as {\"$ref\":\"base.main_company\"}.");
    }
    if batch.atomic
        && let Some(why) = why_not_one_transaction(batch)
    {
        findings.error(why);
    }
}

fn warn_of_gaps(batch: &Batch, stage: Stage, findings: &mut Findings) {
    if batch.scope == Scope::Apply && batch.acceptance.is_empty() {
        findings.warn("It names no criterion in acceptance.");
    }
    if batch.scope == Scope::Apply && batch.companies.is_empty() {
        findings.warn("It names no companies, so it may reach any of the user's.");
    }
    if stage == Stage::Production && batch.manual_steps.is_empty() {
        findings.warn("It has no manualSteps for the runbook.");
    }
}

#[cfg(test)]
mod tests {
    use sdd_base::text;
    use serde_json::{Value, json};

    use super::*;

    fn merged(mut base: Value, changes: Value) -> Value {
        for (key, value) in changes.as_object().unwrap() {
            base[key] = value.clone();
        }
        base
    }

    /// The errors, in production, of a good batch of one operation after these changes.
    fn errors(batch_changes: Value, operation_changes: Value) -> String {
        let op = json!({
            "intent": "tag",
            "model": "res.partner.category",
            "method": "create",
            "values": { "name": "VIP" },
            "identity": [{ "field": "name" }],
            "recovery": { "kind": "unlink_created" },
        });
        let batch = json!({
            "id": "b",
            "scope": "apply",
            "title": "t",
            "acceptance": [],
            "companies": [1],
            "operations": [merged(op, operation_changes)],
        });
        let batch = match Batch::parse(&merged(batch, batch_changes)) {
            Ok(batch) => batch,
            Err(error) => return error.to_string(),
        };
        let findings = check(&batch, Stage::Production, &Config::default());
        text::list(findings.into_iter().filter(Finding::is_error), 9)
    }

    #[test]
    fn each_wrong_batch_is_told_its_own_fault() {
        assert_eq!(errors(json!({}), json!({})), "none");
        let settings = json!({
            "model": "res.config.settings",
            "method": "execute",
            "identity": [],
            "values": { "module_sale": true },
        });
        for (batch_changes, operation_changes, expected) in [
            (json!({ "id": "../b" }), json!({}), "no plain name"),
            (
                json!({ "highRisk": true }),
                json!({}),
                "needs backupReference",
            ),
            (json!({ "scope": "discovery" }), json!({}), "may only read"),
            (json!({ "atomic": true }), settings, "Split it off"),
        ] {
            let found = errors(batch_changes, operation_changes);
            assert!(found.contains(expected), "{expected}: {found}");
        }
    }

    #[test]
    fn each_wrong_operation_is_told_its_own_fault() {
        for (changes, expected) in [
            (
                json!({ "recovery": { "kind": "none" } }),
                "production does not accept",
            ),
            (json!({ "recovery": null }), "needs recovery"),
            (json!({ "identity": [] }), "whether the record exists"),
            (
                json!({ "postcondtion": {} }),
                "unknown field `postcondtion`",
            ),
            (
                json!({ "postcondition": { "domain": [], "expect": "exist" } }),
                "unknown variant `exist`",
            ),
            (json!({ "expect": { "kind": "deleted" } }), "expect.kind"),
            (
                json!({ "values": { "name": "x", "parent_id": { "$op": 0 } } }),
                "no earlier operation",
            ),
            (
                json!({ "values": [{ "name": "a" }, { "name": "b" }], "xmlId": "a.b" }),
                "cannot share one name",
            ),
            (json!({ "method": "action_x" }), "needs kind=method"),
            (
                json!({ "method": "action_x", "kind": "method" }),
                "not in methodAllowlist",
            ),
            (
                json!({ "method": "write", "identity": [] }),
                "names no record",
            ),
        ] {
            let found = errors(json!({}), changes);
            assert!(found.contains(expected), "{expected}: {found}");
        }
    }
}
