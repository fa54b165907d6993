//! Deeds as a table, with one row for each field. It cuts nothing.

use super::deed::{Act, Deed};
use super::labels::ModelLabels;
use super::value::{FieldChange, NewName, Old, RecordName};
use super::value_phrases::Detail;
use crate::phrase::{Phrase, say};
use crate::question::{Row, Table, Tone};

/// The cells of a row that follow the record's.
#[derive(Default)]
struct Values {
    field: Phrase,
    old: Phrase,
    new: Phrase,
}

pub(super) fn of(title: Phrase, deeds: &[&Deed], labels: &ModelLabels) -> Table {
    let columns = vec![
        say!("table.action"),
        say!("table.record"),
        say!("table.field"),
        say!("table.old"),
        say!("table.new"),
    ];
    let rows = deeds.iter().flat_map(|deed| rows_of(deed, labels));
    Table {
        title,
        columns,
        rows: rows.collect(),
    }
}

fn rows_of(deed: &Deed, labels: &ModelLabels) -> Vec<Row> {
    let model = labels.short(&deed.model);
    let named = |record: &RecordName| record_cell(&model, record);
    let named_or_model = |records: &[RecordName]| match records {
        [] => vec![model.clone()],
        _ => records.iter().map(named).collect(),
    };
    let (tone, action, records) = match &deed.act {
        Act::Delete { records } => (Tone::Removed, say!("table.delete"), named_or_model(records)),
        Act::Run {
            method, records, ..
        } => {
            let action = say!("table.run", method);
            (Tone::Doubtful, action, named_or_model(records))
        }
        Act::Install { app, .. } => (Tone::Doubtful, say!("table.install"), vec![app.into()]),
        Act::Settings(_) => {
            let settings = vec![say!("table.settings")];
            (Tone::Changed, say!("table.change"), settings)
        }
        Act::Update { record, .. } => (Tone::Changed, say!("table.change"), vec![named(record)]),
        Act::Create { record, .. } => (Tone::Added, say!("table.create"), vec![named(record)]),
        Act::Name { record, .. } => (Tone::Plain, say!("table.name"), vec![named(record)]),
        Act::Read { method, .. } => (Tone::Plain, say!("table.read", method), named_or_model(&[])),
        Act::Undo(_) | Act::NewRow { .. } | Act::Other(_) | Act::AlreadySo { .. } => {
            return Vec::new();
        }
    };
    let mut all_values = values_of(&deed.act);
    if all_values.is_empty() {
        all_values.push(Values::default());
    }
    let mut rows = Vec::new();
    for record in &records {
        for Values { field, old, new } in &all_values {
            let cells = [&action, record, field, old, new].map(Phrase::clone).into();
            rows.push(Row { tone, cells });
        }
    }
    rows
}

fn record_cell(model: &Phrase, record: &RecordName) -> Phrase {
    let record = match record {
        RecordName::Unnamed => return model.clone(),
        // The row's action says that it is new.
        RecordName::New {
            name: NewName::Own(name),
            ..
        } => Phrase::quote(name, 120),
        _ => record.phrase(Detail::Whole),
    };
    say!("table.model_and_record", model, record)
}

fn values_of(act: &Act) -> Vec<Values> {
    let only_new = |field, new| {
        let old = Phrase::default();
        vec![Values { field, old, new }]
    };
    match act {
        Act::Run {
            arguments: Some(arguments),
            ..
        }
        | Act::Read { arguments, .. } => {
            only_new(say!("table.arguments"), arguments.to_string().into())
        }
        Act::Install { brings, .. } => only_new(
            say!("table.needed_modules"),
            Phrase::list(brings, usize::MAX),
        ),
        Act::Name { xml_id, .. } => only_new(say!("table.xml_id"), xml_id.into()),
        _ => act.fields().iter().map(field_values).collect(),
    }
}

fn field_values(change: &FieldChange) -> Values {
    let old = match &change.old {
        Old::NotKnown => Phrase::default(),
        Old::Password => say!("table.unreadable"),
        Old::Kept(count) => say!("table.kept", count = *count),
        Old::Value(old) => old.cell(),
    };
    Values {
        field: say!("value.labelled", label = &change.label, name = &change.name),
        old,
        new: change.new.cell(),
    }
}
