//! What is at risk in some deeds. A question begins with these sentences.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::modules;
use odoo_facts::FieldKind;

use super::deed::{Act, Deed};
use super::labels::ModelLabels;
use super::value::{FieldChange, LineChange, Old, RecordName, Shown};
use super::value_phrases::{Detail, records_phrase};
use super::whole::Account;
use crate::data::permission::governs_access;
use crate::data::preimage::Consequences;
use crate::phrase::{Phrase, say};

const MODELS_NAMED: usize = 6;

/// Of all the accounts together, the gravest first.
pub fn risks(accounts: &[&Account], labels: &ModelLabels) -> Vec<Phrase> {
    let deeds: Vec<_> = accounts.iter().flat_map(|one| &one.deeds).collect();
    let mut risks = deletions(accounts, labels);
    risks.extend(lost_lines(&deeds));
    risks.extend(access(&deeds, labels));
    risks.extend(without_undo(&deeds, labels));
    let unlisted = accounts.iter().map(|one| one.unlisted_updates).sum();
    risks.extend(existing_records(&deeds, unlisted, labels));
    for warning in accounts.iter().flat_map(|one| &one.warnings) {
        if !risks.contains(warning) {
            risks.push(warning.clone());
        }
    }
    risks
}

fn deletions(accounts: &[&Account], labels: &ModelLabels) -> Vec<Phrase> {
    let mut by_model: BTreeMap<&str, Vec<RecordName>> = BTreeMap::new();
    for deed in accounts.iter().flat_map(|one| &one.deeds) {
        if let Act::Delete { records } = &deed.act {
            let of_model = by_model.entry(&deed.model).or_default();
            of_model.extend_from_slice(records);
        }
    }
    let mut risks = Vec::new();
    for (model, records) in by_model {
        risks.push(say!(
            "risk.deletes",
            count = records.len(),
            model = labels.full(model),
            records = records_phrase(&records, Detail::Brief)
        ));
    }
    let mut all = Consequences::default();
    for account in accounts {
        all.add(&account.consequences);
    }
    risks.extend(consequences(&all, labels));
    risks
}

fn consequences(consequences: &Consequences, labels: &ModelLabels) -> Vec<Phrase> {
    let mut risks = Vec::new();
    if !consequences.cascades.is_empty() {
        let counts = consequences.cascades.iter().map(|(model, count)| {
            say!(
                "value.records_of",
                count = *count,
                model = labels.full(model)
            )
        });
        risks.push(say!("risk.cascades", records = Phrase::list(counts, 15)));
    }
    if !consequences.cleared.is_empty() {
        let counts = consequences.cleared.iter();
        let counts = counts.map(|(field, count)| say!("value.field_in", field, count = *count));
        risks.push(say!("risk.clears_links", fields = Phrase::list(counts, 15)));
    }
    for loss in &consequences.losses {
        risks.push(say!("risk.no_undo", loss));
    }
    risks
}

/// Odoo deletes most lines that are taken out of a one2many.
fn lost_lines(deeds: &[&Deed]) -> Option<Phrase> {
    let fields = deeds.iter().flat_map(|deed| deed.act.fields());
    let labels: BTreeSet<_> = fields
        .filter(|field| loses_lines(field))
        .map(|field| &field.label)
        .collect();
    (!labels.is_empty()).then(|| {
        let fields = Phrase::list(labels, MODELS_NAMED);
        say!("risk.loses_lines", fields)
    })
}

fn loses_lines(field: &FieldChange) -> bool {
    let has_lines = matches!(&field.old, Old::Value(Shown::Members(old)) if !old.is_empty());
    let may_drop_lines = has_lines && field.kind == FieldKind::One2many;
    let Shown::Commands(commands) = &field.new else {
        return may_drop_lines;
    };
    commands.iter().any(|command| match command {
        LineChange::Delete(_) => true,
        LineChange::Remove(_) => field.kind == FieldKind::One2many,
        LineChange::RemoveAll | LineChange::KeepOnly(_) => may_drop_lines,
        LineChange::Update(_, fields) => fields.iter().any(loses_lines),
        LineChange::Create(_) | LineChange::Add(_) => false,
    })
}

fn access(deeds: &[&Deed], labels: &ModelLabels) -> Option<Phrase> {
    let mut models = BTreeSet::new();
    for deed in deeds {
        let is_change = match deed.act {
            Act::Delete { .. } | Act::Update { .. } | Act::Create { .. } | Act::NewRow { .. } => {
                true
            }
            // A module's own risk is that of its install or uninstall.
            Act::Run { .. } => deed.model != modules::MODEL,
            _ => false,
        };
        let has_access_field = deed.act.fields().iter().any(gives_access);
        if (is_change && governs_access(&deed.model)) || has_access_field {
            models.insert(deed.model.as_str());
        }
    }
    (!models.is_empty()).then(|| {
        let models = models.into_iter().map(|model| labels.full(model));
        say!("risk.access", models = Phrase::list(models, MODELS_NAMED))
    })
}

/// A link to a user, such as a salesperson, gives no rights. A link to a group does, and so may a
/// user that is made or changed through a field.
fn gives_access(field: &FieldChange) -> bool {
    let related = field.relation.as_deref().unwrap_or_default();
    if related == "res.groups" {
        return true;
    }
    let Shown::Commands(commands) = &field.new else {
        return false;
    };
    commands.iter().any(|command| match command {
        LineChange::Create(fields) | LineChange::Update(_, fields) => {
            governs_access(related) || fields.iter().any(gives_access)
        }
        LineChange::Delete(_) => governs_access(related),
        _ => false,
    })
}

fn without_undo(deeds: &[&Deed], labels: &ModelLabels) -> Vec<Phrase> {
    let mut runs: BTreeMap<_, Vec<RecordName>> = BTreeMap::new();
    let mut apps = Vec::new();
    for deed in deeds {
        match &deed.act {
            Act::Run {
                method, records, ..
            } => {
                let of_method = runs.entry((&deed.model, method)).or_default();
                of_method.extend_from_slice(records);
            }
            Act::Install { app, .. } => apps.push(app),
            _ => {}
        }
    }
    let mut risks = Vec::new();
    for ((model, method), records) in runs {
        risks.push(run_risk(model, method, &records, labels));
    }
    if !apps.is_empty() {
        let count = apps.len();
        risks.push(say!("risk.installs", count, apps = Phrase::list(apps, 12)));
    }
    risks
}

fn run_risk(model: &str, method: &str, records: &[RecordName], labels: &ModelLabels) -> Phrase {
    let count = records.len();
    let is_uninstall = model == modules::MODEL && method.ends_with("_uninstall");
    let model = labels.full(model);
    let records = records_phrase(records, Detail::Brief);
    if count == 0 {
        say!("risk.runs_on_model", method, model)
    } else if is_uninstall {
        say!("risk.uninstalls", records)
    } else {
        say!("risk.runs", method, count, model, records)
    }
}

fn existing_records(deeds: &[&Deed], unlisted: usize, labels: &ModelLabels) -> Vec<Phrase> {
    let mut changed = BTreeSet::new();
    let mut archived = Vec::new();
    let mut risks = Vec::new();
    for deed in deeds {
        let Act::Update {
            record: record @ RecordName::Existing { id, .. },
            fields,
            ..
        } = &deed.act
        else {
            continue;
        };
        changed.insert((deed.model.as_str(), *id));
        if fields.iter().any(archives) {
            archived.push(record.clone());
        }
    }
    if !archived.is_empty() {
        let records = records_phrase(&archived, Detail::Brief);
        risks.push(say!("risk.archives", count = archived.len(), records));
    }
    if !changed.is_empty() {
        let models: BTreeSet<_> = changed.iter().map(|(model, _)| *model).collect();
        let models = models.into_iter().map(|model| labels.full(model));
        risks.push(say!(
            "risk.changes",
            count = changed.len() + unlisted,
            models = Phrase::list(models, MODELS_NAMED)
        ));
    }
    if deeds
        .iter()
        .any(|deed| matches!(deed.act, Act::Settings(_)))
    {
        risks.push(say!("risk.settings"));
    }
    risks
}

fn archives(field: &FieldChange) -> bool {
    field.name == "active" && matches!(field.new, Shown::Off)
}
