//! Naming a record inside values, ids or a domain without knowing its id.

use std::collections::HashSet;

use odoo_client::{Object, domain};
use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::{Value, json};

use super::format::Operation;
use crate::error::Result;

/// What a batch writes in place of an id, so that it means the same record in every database.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Link {
    XmlId {
        #[serde(rename = "$ref")]
        name: String,
    },
    /// The record of an earlier operation, by that operation's label or index.
    Earlier {
        #[serde(rename = "$op")]
        op: Value,
    },
    /// A record that exists before the batch.
    Search {
        #[serde(rename = "$find")]
        model: String,
        domain: Vec<Value>,
    },
}

impl Link {
    /// `None` for an ordinary value. An object with a key that starts with `$` must be a link.
    pub fn parse(value: &Value) -> Result<Option<Self>> {
        let is_meant_as_link = value
            .as_object()
            .is_some_and(|object| object.keys().any(|key| key.starts_with('$')));
        if !is_meant_as_link {
            return Ok(None);
        }
        let Ok(link) = Self::deserialize(value) else {
            refuse!(
                "{} is no link. Write {{\"$ref\": XML id}}, {{\"$op\": label}} or \
                 {{\"$find\": model, \"domain\": [...]}}.",
                text::clip(&value.to_string(), 100)
            )
        };
        Ok(Some(link))
    }
}

/// The value with each link replaced by what `follow` makes of it.
pub fn replace(value: &Value, follow: &mut dyn FnMut(Link) -> Result<Value>) -> Result<Value> {
    if let Some(link) = Link::parse(value)? {
        return follow(link);
    }
    match value {
        Value::Array(items) => items.iter().map(|item| replace(item, follow)).collect(),
        Value::Object(items) => {
            let mut replaced = Object::new();
            for (key, item) in items {
                replaced.insert(key.clone(), replace(item, follow)?);
            }
            Ok(replaced.into())
        }
        other => Ok(other.clone()),
    }
}

/// Refuses the first link of the operation that can be seen to be wrong without a server.
pub(super) fn check(op: &Operation, index: usize, earlier_labels: &HashSet<&str>) -> Result<()> {
    replace(&json!(op), &mut |link| {
        match link {
            Link::Earlier { op } => require_earlier(&op, index, earlier_labels)?,
            Link::Search { domain, .. } => domain::check(&domain)?,
            Link::XmlId { .. } => {}
        }
        Ok(Value::Null)
    })?;
    Ok(())
}

fn require_earlier(named: &Value, index: usize, earlier_labels: &HashSet<&str>) -> Result<()> {
    let is_earlier = match named.as_str() {
        Some(label) => earlier_labels.contains(label),
        None => named.as_u64().is_some_and(|other| other < index as u64),
    };
    if !is_earlier {
        refuse!(
            "$op {} names no earlier operation, by label or by index.",
            text::clip(&named.to_string(), 80)
        );
    }
    Ok(())
}

/// Whether the value has the form of an id or of a link.
pub(super) fn is_id_or_link(value: &Value) -> bool {
    value.is_u64() || value.is_object()
}
