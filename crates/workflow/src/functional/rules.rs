//! What a batch must declare, judged without the server.

use std::collections::HashSet;
use std::fmt;

use odoo_client::{Stage, companion, modules, reads, settings};
use schemars::JsonSchema;
use sdd_base::text::{
    regex, {self},
};
use serde::Serialize;

use super::batch::{Batch, DataKind, Effect, Import, Kind, Operation, Scope, Verb, Way};
use super::links;
use crate::data::MAX_RECORDS;
use crate::data::image::each;
use crate::project::Config;

/// Each of them rewrites the run's state twice.
const MAX_ONE_BY_ONE: usize = 500;
const ERROR: &str = "ERROR";
const WARN: &str = "WARN";

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    severity: &'static str,
    #[serde(rename = "where")]
    place: String,
    message: String,
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.severity == ERROR
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}: {}", self.severity, self.place, self.message)
    }
}

struct Judge<'a> {
    batch: &'a Batch,
    stage: Stage,
    place: String,
    findings: Vec<Finding>,
}

pub fn check(batch: &Batch, stage: Stage, config: &Config) -> Vec<Finding> {
    let mut judge = Judge {
        batch,
        stage,
        place: "batch".to_owned(),
        findings: Vec::new(),
    };
    judge.whole();
    let mut labels = HashSet::new();
    for (index, op) in batch.operations.iter().enumerate() {
        judge.place = format!("operation {index}");
        judge.any(op);
        judge.refusal(links::check(op, index, &labels).err());
        judge.error(
            op.label
                .as_deref()
                .is_some_and(|label| !labels.insert(label)),
            "Its label is taken. Choose another.",
        );
        match op.verb() {
            Verb::Read => judge.warn(
                batch.scope != Scope::Discovery,
                "A read belongs in a discovery batch.",
            ),
            Verb::Unknown => judge.error(
                true,
                "It is no read, create, write or unlink. A business method needs kind=method.",
            ),
            Verb::Method => judge.method(op, config),
            Verb::Import => judge.import(op),
            Verb::Undo => judge.error(
                batch.scope != Scope::Compensate || batch.operations.len() > 1,
                "Plan an undo with operation=compensate.",
            ),
            Verb::Create | Verb::Write | Verb::Unlink | Verb::Settings | Verb::Install => {
                judge.records(op)
            }
        }
    }
    judge.findings
}

/// Why the batch cannot run in one transaction, if it cannot.
pub fn against_one_transaction(batch: &Batch) -> Option<String> {
    batch.operations.iter().enumerate().find_map(|(index, op)| {
        let why = match op.verb() {
            _ if op.installs() => "installs an app, and Odoo commits in the middle of that",
            Verb::Read => "is a read",
            Verb::Import => "is an import, which goes in chunks",
            Verb::Undo => "is an undo, which goes record by record",
            _ => return None,
        };
        Some(format!(
            "{} {why}, so it cannot be atomic or rehearsed. Split it off into a batch of its own.",
            op.title(index)
        ))
    })
}

impl Judge<'_> {
    fn add(&mut self, severity: &'static str, applies: bool, message: &str) {
        if applies {
            self.findings.push(Finding {
                severity,
                place: self.place.clone(),
                message: message.to_owned(),
            });
        }
    }

    fn error(&mut self, applies: bool, message: &str) {
        self.add(ERROR, applies, message);
    }

    fn warn(&mut self, applies: bool, message: &str) {
        self.add(WARN, applies, message);
    }

    fn refusal(&mut self, why: Option<impl ToString>) {
        why.into_iter()
            .for_each(|why| self.error(true, &why.to_string()));
    }

    fn whole(&mut self) {
        let (batch, is_production) = (self.batch, self.stage == Stage::Production);
        let records: usize = batch
            .operations
            .iter()
            .map(|op| op.records().len().max(1))
            .sum();
        self.refusal(super::check_id("Its id", &batch.id).err());
        self.error(batch.operations.is_empty(), "It has no operations.");
        self.error(
            records > MAX_RECORDS,
            &format!("It has over {MAX_RECORDS} records. Split it, or import a file."),
        );
        self.error(
            !batch.atomic && batch.operations.len() > MAX_ONE_BY_ONE,
            &format!("It has over {MAX_ONE_BY_ONE} operations. Split it, or set atomic."),
        );
        self.error(
            is_production && batch.high_risk && batch.backup_reference.trim().is_empty(),
            "A highRisk batch in production needs backupReference.",
        );
        self.error(
            batch.context.contains_key("allowed_company_ids"),
            "Name the companies in companies, not in the context.",
        );
        self.error(
            batch
                .companies
                .iter()
                .any(|company| !company.is_u64() && !company.is_object()),
            "companies takes ids, or links such as {\"$ref\":\"base.main_company\"}.",
        );
        self.refusal(against_one_transaction(batch).filter(|_| batch.atomic));
        self.warn(
            batch.acceptance.is_empty() && batch.scope == Scope::Apply,
            "It names no criterion in acceptance.",
        );
        self.warn(
            batch.companies.is_empty() && batch.scope == Scope::Apply,
            "It names no companies, so it may reach any of the user's.",
        );
        self.warn(
            is_production && batch.manual_steps.is_empty(),
            "It has no manualSteps for the runbook.",
        );
    }

    fn any(&mut self, op: &Operation) {
        let verb = op.verb();
        self.error(op.intent.trim().is_empty(), "Say in intent what it is for.");
        self.error(
            !regex!(r"^[a-z_][a-z0-9_.]*$").is_match(&op.model),
            "model takes a technical name, such as res.partner.",
        );
        self.error(
            op.model == companion::MODEL,
            "The companion is reached through odoo_module and odoo_tests.",
        );
        self.error(
            op.kwargs.contains_key("context"),
            "Put the context in the batch, not in kwargs.",
        );
        self.error(
            op.import.is_some() && op.kind != Kind::Import,
            "An import block needs kind=import.",
        );
        self.error(
            op.values.is_some() && !matches!(verb, Verb::Create | Verb::Write | Verb::Settings),
            "Only create, write and settings take values.",
        );
        self.error(
            op.xml_id
                .as_ref()
                .is_some_and(|name| !regex!(r"^\w+\.[\w.-]+$").is_match(name)),
            "xmlId takes a prefix, a dot and a name, such as setup.vat_21.",
        );
        self.error(
            verb != Verb::Create && op.identity.iter().any(|part| part.value.is_none()),
            "Each field of its identity needs a value.",
        );
        for condition in op.precondition.iter().chain(&op.postcondition) {
            self.refusal(condition.check().err());
        }
        let fits = |effect| {
            matches!(
                (effect, verb),
                (Effect::Count, _)
                    | (Effect::Created, Verb::Create | Verb::Import)
                    | (
                        Effect::Updated,
                        Verb::Write | Verb::Settings | Verb::Method | Verb::Install | Verb::Import
                    )
                    | (Effect::Deleted, Verb::Unlink)
            )
        };
        self.error(
            op.expect.is_some_and(|expect| !fits(expect.kind)),
            "expect.kind is not what this method does.",
        );
        if !matches!(verb, Verb::Read | Verb::Unknown) {
            self.error(
                self.batch.scope == Scope::Discovery,
                "A discovery batch may only read.",
            );
            self.error(
                op.recovery.is_none(),
                "It needs recovery: {kind: unlink_created, restore_preimage, manual or none, note}.",
            );
            let has_none = op
                .recovery
                .as_ref()
                .is_some_and(|recovery| recovery.kind == Way::None);
            let severity = if self.stage == Stage::Production {
                ERROR
            } else {
                WARN
            };
            self.add(
                severity,
                has_none,
                "Its recovery is none, which production does not accept. Say how to take it back.",
            );
        }
    }

    fn subject(&mut self, op: &Operation) {
        let ids = op.ids().map_or(&[][..], each);
        self.error(
            ids.is_empty() && !op.is_named(),
            "It names no record. Give xmlId, identity, or ids as the first of args.",
        );
        self.error(
            ids.iter().any(|id| !id.is_u64() && !id.is_object()),
            "The first of args takes ids or links.",
        );
        self.warn(
            ids.iter().any(|id| id.is_u64()),
            "Ids differ between databases. An xmlId or an identity is the same in all.",
        );
    }

    fn records(&mut self, op: &Operation) {
        let (verb, records) = (op.verb(), op.records());
        let positionals = match verb {
            Verb::Write => 2,
            _ => 1,
        } - usize::from(op.values.is_some());
        self.error(
            op.args.len() > positionals || !op.kwargs.is_empty(),
            "It has more args or kwargs than its method takes.",
        );
        if matches!(verb, Verb::Write | Verb::Unlink | Verb::Install) {
            self.subject(op);
        }
        if matches!(verb, Verb::Create | Verb::Write | Verb::Settings) {
            let is_filled = |record: &serde_json::Value| {
                record.as_object().is_some_and(|values| !values.is_empty())
            };
            self.error(
                records.is_empty() || !records.iter().all(is_filled),
                "It needs values: an object with at least one field.",
            );
            self.error(
                records.len() > 1 && verb != Verb::Create,
                "Only create takes a list of values.",
            );
        }
        if verb == Verb::Create {
            self.error(
                !op.is_named() && op.postcondition.is_none(),
                "Nothing tells whether the record exists already. Give xmlId, identity or a postcondition.",
            );
            let is_shared = op.xml_id.is_some()
                || (op.is_named() && op.identity.iter().all(|part| part.value.is_some()));
            self.error(
                records.len() > 1 && is_shared,
                "Several records cannot share one name. Give identity: [{field}] without a value, or one operation each.",
            );
            let lacks = |field: &String| records.iter().any(|record| record.get(field).is_none());
            self.error(
                op.identity
                    .iter()
                    .any(|part| part.value.is_none() && lacks(&part.field)),
                "A field of its identity has no value, there or in values.",
            );
        }
        let switches_off =
            |(name, value): (&String, &serde_json::Value)| settings::is_app(name) && *value != true;
        self.error(
            verb == Verb::Settings && records.iter().filter_map(|record| record.as_object()).flatten().any(switches_off),
            "Switching a module_ setting off uninstalls the app and deletes its data. Leave that to the person, in Odoo.",
        );
        self.error(
            op.model == modules::MODEL && verb != Verb::Install,
            "A batch can install an app, with method=install, and no more.",
        );
    }

    fn method(&mut self, op: &Operation, config: &Config) {
        let name = format!("{}.{}", op.model, op.method);
        self.error(
            !reads::is_callable(&op.method)
                || matches!(op.method.as_str(), "create" | "write" | "unlink"),
            "kind=method is for a public business method.",
        );
        self.error(
            !config
                .method_allowlist
                .iter()
                .any(|entry| entry.replace(':', ".") == name),
            &format!(
                "{} is not in methodAllowlist. Ask the person to add it, with odoo_config.",
                text::clip(&name, 120)
            ),
        );
        self.error(
            [modules::MODEL, settings::MODEL].contains(&op.model.as_str()),
            "Use method=install for an app, and method=execute with values for settings, both without kind.",
        );
        self.subject(op);
        self.error(
            op.precondition.is_none(),
            "A business method needs a precondition.",
        );
        self.error(
            op.postcondition.is_none(),
            "A business method needs a postcondition.",
        );
        self.error(
            op.recovery.as_ref().is_some_and(|recovery| {
                matches!(recovery.kind, Way::UnlinkCreated | Way::RestorePreimage)
            }),
            "The plugin cannot undo a business method. Its recovery is manual, with a note.",
        );
        self.error(
            self.batch.scope != Scope::Apply,
            "A business method needs scope apply.",
        );
    }

    fn import(&mut self, op: &Operation) {
        self.error(
            self.batch.scope != Scope::Apply,
            "An import needs scope apply.",
        );
        self.error(
            self.batch.operations.len() > 1,
            "An import is a batch of its own, so that its dry run sees the real data.",
        );
        let Some(Import {
            import_id,
            file_name,
            columns,
            data_kind,
            ..
        }) = &op.import
        else {
            return self.error(
                true,
                "It has no import block. odoo_import use=plan writes one.",
            );
        };
        self.error(
            *import_id < 1 || file_name.is_empty(),
            "It needs the importId and fileName of odoo_import use=prepare.",
        );
        self.error(
            columns.iter().all(|column| column.field.is_none()),
            "It maps no column.",
        );
        self.error(
            columns
                .iter()
                .any(|column| column.field.is_some() == column.decision.is_some()),
            "Each column needs either a field or decision=skip.",
        );
        let is_sample = *data_kind == Some(DataKind::Sample);
        match self.stage {
            Stage::Production => self.error(
                *data_kind != Some(DataKind::Real),
                "Production takes only dataKind=real.",
            ),
            Stage::Staging => self.warn(is_sample, "It puts sample data in staging."),
            Stage::Dev => self.warn(
                is_sample && !regex!("(?i)sample|demo|test|example").is_match(file_name),
                "The file's name does not say that it holds sample data.",
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn errors(stage: Stage, extra: Value, changes: Value) -> String {
        let mut op = json!({ "intent": "tag", "model": "res.partner.category", "method": "create", "values": { "name": "VIP" },
            "identity": [{ "field": "name" }], "recovery": { "kind": "unlink_created" } });
        op.as_object_mut()
            .unwrap()
            .extend(changes.as_object().unwrap().clone());
        let mut batch = json!({ "id": "b", "scope": "apply", "title": "t", "acceptance": [], "companies": [1], "operations": [op] });
        batch
            .as_object_mut()
            .unwrap()
            .extend(extra.as_object().unwrap().clone());
        match Batch::parse(&batch) {
            Ok(batch) => text::list(
                check(&batch, stage, &Config::default())
                    .iter()
                    .filter(|finding| finding.is_error()),
                9,
            ),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_wrong_batch_is_told_its_own_fault() {
        assert_eq!(errors(Stage::Production, json!({}), json!({})), "none");
        let settings = json!({ "model": "res.config.settings", "method": "execute", "identity": [], "values": { "module_sale": true } });
        for (extra, changes, expected) in [
            (json!({ "id": "../b" }), json!({}), "no plain name"),
            (
                json!({ "highRisk": true }),
                json!({}),
                "needs backupReference",
            ),
            (json!({ "scope": "discovery" }), json!({}), "may only read"),
            (json!({ "atomic": true }), settings, "Split it off"),
            (
                json!({}),
                json!({ "recovery": { "kind": "none" } }),
                "production does not accept",
            ),
            (json!({}), json!({ "recovery": null }), "needs recovery"),
            (
                json!({}),
                json!({ "identity": [] }),
                "whether the record exists",
            ),
            (
                json!({}),
                json!({ "postcondtion": {} }),
                "unknown field `postcondtion`",
            ),
            (
                json!({}),
                json!({ "postcondition": { "domain": [], "expect": "exist" } }),
                "unknown variant `exist`",
            ),
            (
                json!({}),
                json!({ "expect": { "kind": "deleted" } }),
                "expect.kind",
            ),
            (
                json!({}),
                json!({ "values": { "name": "x", "parent_id": { "$op": 0 } } }),
                "no earlier operation",
            ),
            (
                json!({}),
                json!({ "values": [{ "name": "a" }, { "name": "b" }], "xmlId": "a.b" }),
                "cannot share one name",
            ),
            (
                json!({}),
                json!({ "method": "action_x" }),
                "needs kind=method",
            ),
            (
                json!({}),
                json!({ "method": "action_x", "kind": "method" }),
                "not in methodAllowlist",
            ),
            (
                json!({}),
                json!({ "method": "write", "identity": [] }),
                "names no record",
            ),
        ] {
            let found = errors(Stage::Production, extra, changes);
            assert!(found.contains(expected), "{expected}: {found}");
        }
    }
}
