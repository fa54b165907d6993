//! A claim about records that Odoo can confirm by counting them.

use std::fmt;

use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::call::{Call, Object};
use crate::client::Client;
use crate::domain;
use crate::error::Result;
use crate::fault::Fault;

/// What must be true of a model's records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub domain: Vec<Value>,
    pub expect: Expect,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    Exists,
    Missing,
    Count,
}

/// What Odoo said when a [`Condition`] was evaluated.
pub struct Seen {
    pub holds: bool,
    /// How many records match the domain.
    pub found: u64,
}

impl Condition {
    /// Refuses a condition that is not well formed. Nothing is sent.
    pub fn check(&self) -> Result<()> {
        let needs_count = self.expect == Expect::Count;
        if needs_count != self.count.is_some() {
            refuse!("A condition takes count together with expect=\"count\", and only then.");
        }
        domain::check(&self.domain)
    }

    pub fn evaluate(&self, client: &Client, model: &str, context: &Object) -> Result<Seen, Fault> {
        let call = Call::search_count(model, self.domain.clone().into()).under(context);
        let found: u64 = client.fetch(&call)?;
        let holds = match self.expect {
            Expect::Exists => found > 0,
            Expect::Missing => found == 0,
            Expect::Count => Some(found) == self.count,
        };
        Ok(Seen { holds, found })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let expected = match self.expect {
            Expect::Exists => "at least one record".to_owned(),
            Expect::Missing => "no record".to_owned(),
            Expect::Count => {
                let count = self.count.unwrap_or_default() as usize;
                format!("exactly {}", text::count(count, "record"))
            }
        };
        let domain = Value::from(self.domain.clone());
        write!(f, "{expected} matching {domain}")
    }
}
