//! Naming a record inside values, ids or a domain without knowing its id.

use std::collections::HashSet;

use odoo_client::domain;
use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::Value;

use super::batch::Operation;
use crate::error::{Result, refusal};

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Link {
    XmlId {
        #[serde(rename = "$ref")]
        name: String,
    },
    /// By label or by index.
    Earlier {
        #[serde(rename = "$op")]
        op: Value,
    },
    Search {
        #[serde(rename = "$find")]
        model: String,
        domain: Vec<Value>,
    },
}

impl Link {
    pub fn of(value: &Value) -> Result<Option<Self>> {
        if !value
            .as_object()
            .is_some_and(|keys| keys.keys().any(|key| key.starts_with('$')))
        {
            return Ok(None);
        }
        Self::deserialize(value).map(Some).map_err(|_| {
            refusal!(
                "{} is no link. Write {{\"$ref\": XML id}}, {{\"$op\": label}} or {{\"$find\": model, \"domain\": [...]}}.",
                text::clip(&value.to_string(), 100)
            )
        })
    }
}

/// The value with each link replaced by what `follow` makes of it.
pub fn replace(value: &Value, follow: &mut dyn FnMut(Link) -> Result<Value>) -> Result<Value> {
    Ok(match (Link::of(value)?, value) {
        (Some(link), _) => follow(link)?,
        (None, Value::Array(items)) => items
            .iter()
            .map(|item| replace(item, follow))
            .collect::<Result<_>>()?,
        (None, Value::Object(items)) => items
            .iter()
            .map(|(key, item)| Ok((key.clone(), replace(item, follow)?)))
            .collect::<Result<_>>()?,
        (None, other) => other.clone(),
    })
}

/// `labels` are those of the operations before this one.
pub fn check(op: &Operation, index: usize, labels: &HashSet<&str>) -> Result<()> {
    let is_earlier = |op: &Value| {
        op.as_str().is_some_and(|label| labels.contains(label))
            || op.as_u64().is_some_and(|other| other < index as u64)
    };
    let mut judge = |link| match link {
        Link::Earlier { op } if !is_earlier(&op) => {
            refuse!(
                "$op {} names no earlier operation, by label or by index.",
                text::clip(&op.to_string(), 80)
            )
        }
        Link::Search { domain, .. } => {
            domain::check(&domain)?;
            Ok(Value::Null)
        }
        _ => Ok(Value::Null),
    };
    replace(&serde_json::json!(op), &mut judge).map(drop)
}
