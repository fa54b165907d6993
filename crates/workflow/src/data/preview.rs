//! The question about a single call that has not been sent.

use odoo_client::{Call, Object, modules, reads};
use serde_json::Value;

use super::account::{self, Account, Act, ModelLabels, NewName, Reader, RecordName};
use super::action::Action;
use super::image::Images;
use super::preimage::{Preimage, relatives};
use super::report::masked;
use crate::access;
use crate::checkpoint::journal::Watched;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::question::Question;

/// The methods whose values the deeds show in full.
const PLAIN_METHODS: [&str; 3] = ["create", "write", "unlink"];

/// A call, with what has been read of its records.
#[derive(Clone, Copy)]
pub struct Preview<'a> {
    pub call: &'a Call,
    pub action: &'a Action,
    pub preimage: &'a Preimage,
}

impl Preview<'_> {
    /// `reason` ends the sentence "You are asked because".
    pub fn question(self, images: &Images, reason: Phrase) -> Result<Question> {
        let Call { model, method, .. } = self.call;
        let account = self.account(images)?;
        let labels = ModelLabels::read(images.client, account.models());

        let mut question = access::question::about(images.client.target(), say!("call.ask"));
        for risk in account::risks(&[&account], &labels) {
            question.risk(risk);
        }
        question.note(say!("call.reason", reason));
        if !PLAIN_METHODS.contains(&method.as_str()) && !self.is_opaque() {
            let arguments = self.arguments().unwrap_or(Value::Array(Vec::new()));
            let arguments = arguments.to_string();
            question.note(say!("call.through_method", model, method, arguments));
        }
        if !self.call.context.is_empty() {
            let mut context = Value::from(self.call.context.clone());
            reads::mask_within(model, &mut context);
            question.note(say!("change.context", context = context.to_string()));
        }
        question.list(say!("call.effects"), account.sentences(&labels));
        account.attach_to(&mut question, say!("call.table"), &labels);
        Ok(question)
    }

    fn ids(&self) -> &[i64] {
        self.call.ids.as_deref().unwrap_or_default()
    }

    fn own_records(&self) -> impl Iterator<Item = &Watched> {
        let all = self.preimage.watched.iter();
        all.filter(|record| record.model == self.call.model && self.ids().contains(&record.id))
    }

    /// Whether the call does not say which values its records get.
    fn is_opaque(self) -> bool {
        let is_known = matches!(
            self.action,
            Action::Create(_) | Action::Write(_) | Action::Unlink
        );
        !is_known || self.call.method == "toggle_active"
    }

    fn account(self, images: &Images) -> Result<Account> {
        let for_names = Images::new(images.client, &images.context).knowing(images);
        let mut account = Account::default();
        // The only consequence of the others is that they cannot be undone, as their deed says.
        if !matches!(self.action, Action::Method | Action::Untraced(_)) {
            account.consequences = self.preimage.consequences.clone();
        }
        for mut act in Reader::with_names(for_names, |reader| self.acts(reader))? {
            if let Act::Run { records, .. } = &mut act
                && self.call.model == modules::MODEL
            {
                add_technical_names(images, records)?;
            }
            account.add(&self.call.model, act);
        }
        account.warnings.extend(self.shared_address_warning());
        Ok(account)
    }

    fn acts(self, reader: &mut Reader) -> Result<Vec<Act>> {
        let model = self.call.model.as_str();
        let mut acts = Vec::new();
        match self.action {
            Action::Create(all_values) => {
                for values in all_values {
                    acts.push(Act::Create {
                        record: new_record(model, values),
                        fields: reader.new_values(model, values)?,
                    });
                }
            }
            Action::Write(values) if !self.is_opaque() => {
                for record in self.own_records() {
                    acts.push(Act::Update {
                        record: reader.record(model, record.id),
                        fields: reader.changed_values(model, record.id, &record.before, values)?,
                        row: None,
                    });
                }
            }
            Action::Unlink => acts.push(Act::Delete {
                records: reader.records(model, self.ids()),
            }),
            _ => acts.push(Act::Run {
                method: self.call.method.clone(),
                records: reader.records(model, self.ids()),
                arguments: self.arguments(),
            }),
        }
        Ok(acts)
    }

    /// All that the call is given besides its records, if anything.
    fn arguments(self) -> Option<Value> {
        let given = self.call.args.iter();
        let mut arguments: Vec<_> = given.map(|(_, value)| value.clone()).collect();
        if !self.call.kwargs.is_empty() {
            arguments.push(self.call.kwargs.clone().into());
        }
        if arguments.is_empty() {
            return None;
        }
        let mut arguments = Value::from(arguments);
        reads::mask_unnamed(&self.call.model, &mut arguments);
        Some(arguments)
    }

    fn shared_address_warning(self) -> Option<Phrase> {
        let is_shared = match self.action {
            _ if self.call.model != relatives::MODEL => false,
            Action::Create(all_values) => all_values
                .iter()
                .any(|values| relatives::sets_shared_address(None, values)),
            Action::Write(values) => self
                .own_records()
                .any(|record| relatives::sets_shared_address(Some(&record.before), values)),
            _ => false,
        };
        is_shared.then(|| say!("risk.shared_address"))
    }
}

fn new_record(model: &str, values: &Object) -> RecordName {
    match NewName::among(&masked(model, values, values)) {
        Some(name) => RecordName::New {
            model: model.to_owned(),
            name,
        },
        None => RecordName::Unnamed,
    }
}

/// Several modules may have one title, so each is also named as in `sale_management: Sales`.
fn add_technical_names(images: &Images, modules: &mut [RecordName]) -> Result<()> {
    let mut ids = Vec::new();
    for module in &*modules {
        if let RecordName::Existing { id, .. } = module {
            ids.push(*id);
        }
    }
    let rows = images.read_many(modules::MODEL, &ids, &["name"])?;
    for module in modules {
        if let RecordName::Existing { id, name } = module
            && let Some(technical) = rows.get(id).and_then(|row| row["name"].as_str())
        {
            *name = format!("{technical}: {name}");
        }
    }
    Ok(())
}
