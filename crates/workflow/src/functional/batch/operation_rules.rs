//! What one operation must declare.

use odoo_client::{Stage, companion, modules, reads, settings};
use sdd_base::text::{self, regex};
use serde_json::Value;

use super::finding::Findings;
use super::format::{Batch, DataKind, Effect, Import, Kind, Operation, Scope, Verb, Way};
use super::links;
use crate::project::Config;

/// One operation, with all that its rules depend on.
pub(super) struct OperationRules<'a> {
    pub batch: &'a Batch,
    pub op: &'a Operation,
    pub stage: Stage,
    pub config: &'a Config,
}

impl OperationRules<'_> {
    pub fn check_for_any_verb(&self, findings: &mut Findings) {
        let op = self.op;
        let verb = op.verb();
        if op.intent.trim().is_empty() {
            findings.error("Say in intent what it is for.");
        }
        if !regex!(r"^[a-z_][a-z0-9_.]*$").is_match(&op.model) {
            findings.error("model takes a technical name, such as res.partner.");
        }
        if op.model == companion::MODEL {
            findings.error("The companion is reached through odoo_module and odoo_tests.");
        }
        if op.kwargs.contains_key("context") {
            findings.error("Put the context in the batch, not in kwargs.");
        }
        if op.import.is_some() && op.kind != Kind::Import {
            findings.error("An import block needs kind=import.");
        }
        if op.values.is_some() && !takes_values(verb) {
            findings.error("Only create, write and settings take values.");
        }
        if let Some(name) = &op.xml_id
            && !regex!(r"^\w+\.[\w.-]+$").is_match(name)
        {
            findings.error("xmlId takes a prefix, a dot and a name, such as setup.vat_21.");
        }
        if verb != Verb::Create && op.identity.iter().any(|part| part.value.is_none()) {
            findings.error("Each field of its identity needs a value.");
        }
        for condition in op.precondition.iter().chain(&op.postcondition) {
            if let Err(error) = condition.check() {
                findings.error(error);
            }
        }
        if op
            .expect
            .is_some_and(|expect| !can_have_effect(verb, expect.kind))
        {
            findings.error("expect.kind is not what this method does.");
        }
        if !matches!(verb, Verb::Read | Verb::Unknown) {
            if self.batch.scope == Scope::Discovery {
                findings.error("A discovery batch may only read.");
            }
            self.check_recovery(findings);
        }
    }

    pub fn check_for_its_verb(&self, findings: &mut Findings) {
        match self.op.verb() {
            Verb::Read => {
                if self.batch.scope != Scope::Discovery {
                    findings.warn("A read belongs in a discovery batch.");
                }
            }
            Verb::Unknown => findings.error(
                "It is no read, create, write or unlink. A business method needs kind=method.",
            ),
            Verb::Method => self.check_business_method(findings),
            Verb::Import => self.check_import(findings),
            Verb::Undo => {
                if self.batch.scope != Scope::Compensate || self.batch.operations.len() > 1 {
                    findings.error("Plan an undo with operation=compensate.");
                }
            }
            Verb::Create | Verb::Write | Verb::Unlink | Verb::Settings | Verb::Install => {
                self.check_record_change(findings);
            }
        }
    }

    fn check_recovery(&self, findings: &mut Findings) {
        let Some(recovery) = &self.op.recovery else {
            findings.error(
                "It needs recovery: {kind: unlink_created, restore_preimage, manual or none, \
                 note}.",
            );
            return;
        };
        if recovery.kind == Way::None {
            let message =
                "Its recovery is none, which production does not accept. Say how to take it back.";
            if self.stage == Stage::Production {
                findings.error(message);
            } else {
                findings.warn(message);
            }
        }
    }

    fn check_names_records(&self, findings: &mut Findings) {
        let listed = self.op.listed_records();
        if listed.is_empty() && !self.op.is_named() {
            findings
                .error("It names no record. Give xmlId, identity, or ids as the first of args.");
        }
        if !listed.iter().all(links::is_id_or_link) {
            findings.error("The first of args takes ids or links.");
        }
        if listed.iter().any(Value::is_u64) {
            findings
                .warn("Ids differ between databases. An xmlId or an identity is the same in all.");
        }
    }

    fn check_record_change(&self, findings: &mut Findings) {
        let op = self.op;
        let verb = op.verb();
        if op.args.len() > most_args(op) || !op.kwargs.is_empty() {
            findings.error("It has more args or kwargs than its method takes.");
        }
        if matches!(verb, Verb::Write | Verb::Unlink | Verb::Install) {
            self.check_names_records(findings);
        }
        if takes_values(verb) {
            self.check_values(findings);
        }
        if verb == Verb::Create {
            self.check_creation(findings);
        }
        if verb == Verb::Settings && switches_app_off(op) {
            findings.error(
                "Switching a module_ setting off uninstalls the app and deletes its data. Leave \
                 that to the person, in Odoo.",
            );
        }
        if op.model == modules::MODEL && verb != Verb::Install {
            findings.error("A batch can install an app, with method=install, and no more.");
        }
    }

    fn check_values(&self, findings: &mut Findings) {
        let value_sets = self.op.value_sets();
        let has_a_field = |values: &Value| values.as_object().is_some_and(|all| !all.is_empty());
        if value_sets.is_empty() || !value_sets.iter().all(has_a_field) {
            findings.error("It needs values: an object with at least one field.");
        }
        if value_sets.len() > 1 && self.op.verb() != Verb::Create {
            findings.error("Only create takes a list of values.");
        }
    }

    fn check_creation(&self, findings: &mut Findings) {
        let op = self.op;
        let records = op.value_sets();
        if !op.is_named() && op.postcondition.is_none() {
            findings.error(
                "Nothing tells whether the record exists already. Give xmlId, identity or a \
                 postcondition.",
            );
        }
        let has_fixed_identity =
            !op.identity.is_empty() && op.identity.iter().all(|part| part.value.is_some());
        if records.len() > 1 && (op.xml_id.is_some() || has_fixed_identity) {
            findings.error(
                "Several records cannot share one name. Give identity: [{field}] without a value, \
                 or one operation each.",
            );
        }
        let mut left_to_values = op.identity.iter().filter(|part| part.value.is_none());
        let is_missing = |field: &str| records.iter().any(|record| record.get(field).is_none());
        if left_to_values.any(|part| is_missing(&part.field)) {
            findings.error("A field of its identity has no value, there or in values.");
        }
    }

    fn check_business_method(&self, findings: &mut Findings) {
        let op = self.op;
        let has_own_verb = matches!(op.method.as_str(), "create" | "write" | "unlink");
        if !reads::is_callable(&op.method) || has_own_verb {
            findings.error("kind=method is for a public business method.");
        }
        let name = format!("{}.{}", op.model, op.method);
        let allowlist = &self.config.method_allowlist;
        if !allowlist
            .iter()
            .any(|entry| entry.replace(':', ".") == name)
        {
            findings.error(format!(
                "{} is not in methodAllowlist. Ask the person to add it, with odoo_config.",
                text::clip(&name, 120)
            ));
        }
        if op.model == modules::MODEL || op.model == settings::MODEL {
            findings.error(
                "Use method=install for an app, and method=execute with values for settings, both \
                 without kind.",
            );
        }
        self.check_names_records(findings);
        if op.precondition.is_none() {
            findings.error("A business method needs a precondition.");
        }
        if op.postcondition.is_none() {
            findings.error("A business method needs a postcondition.");
        }
        if let Some(recovery) = &op.recovery
            && matches!(recovery.kind, Way::UnlinkCreated | Way::RestorePreimage)
        {
            findings.error(
                "The plugin cannot undo a business method. Its recovery is manual, with a note.",
            );
        }
        if self.batch.scope != Scope::Apply {
            findings.error("A business method needs scope apply.");
        }
    }

    fn check_import(&self, findings: &mut Findings) {
        if self.batch.scope != Scope::Apply {
            findings.error("An import needs scope apply.");
        }
        if self.batch.operations.len() > 1 {
            findings
                .error("An import is a batch of its own, so that its dry run sees the real data.");
        }
        let Some(import) = &self.op.import else {
            findings.error("It has no import block. odoo_import use=plan writes one.");
            return;
        };
        if import.dry_run {
            findings.error(
                "A batch is for importing, so it cannot have dryRun: true. Leave that out, and \
                 call operation=rehearse for a dry run.",
            );
        }
        if import.import_id < 1 || import.file_name.is_empty() {
            findings.error("It needs the importId and fileName of odoo_import use=prepare.");
        }
        if import.columns.iter().all(|column| column.field.is_none()) {
            findings.error("It maps no column.");
        }
        if !import.columns.iter().all(|column| column.is_decided()) {
            findings.error("Each column needs either a field or decision=skip.");
        }
        self.check_data_kind(import, findings);
    }

    fn check_data_kind(&self, import: &Import, findings: &mut Findings) {
        match (self.stage, import.data_kind) {
            (Stage::Production, None | Some(DataKind::Sample)) => {
                findings.error("Production takes only dataKind=real.");
            }
            (Stage::Staging, Some(DataKind::Sample)) => {
                findings.warn("It puts sample data in staging.");
            }
            (Stage::Dev, Some(DataKind::Sample))
                if !regex!("(?i)sample|demo|test|example").is_match(&import.file_name) =>
            {
                findings.warn("The file's name does not say that it holds sample data.");
            }
            _ => {}
        }
    }
}

fn takes_values(verb: Verb) -> bool {
    matches!(verb, Verb::Create | Verb::Write | Verb::Settings)
}

fn can_have_effect(verb: Verb, effect: Effect) -> bool {
    match effect {
        Effect::Count => true,
        Effect::Created => matches!(verb, Verb::Create | Verb::Import),
        Effect::Updated => matches!(
            verb,
            Verb::Write | Verb::Settings | Verb::Method | Verb::Install | Verb::Import
        ),
        Effect::Deleted => verb == Verb::Unlink,
    }
}

/// How many positional arguments the operation may have. `values` takes the place of one.
fn most_args(op: &Operation) -> usize {
    let of_method = if op.verb() == Verb::Write { 2 } else { 1 };
    if op.values.is_some() {
        of_method - 1
    } else {
        of_method
    }
}

fn switches_app_off(op: &Operation) -> bool {
    op.value_sets()
        .iter()
        .filter_map(Value::as_object)
        .flatten()
        .any(|(name, value)| settings::is_app(name) && *value != true)
}
