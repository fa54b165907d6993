use std::fmt;

use schemars::JsonSchema;
use sdd_base::refuse;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Result;
use crate::{Call, Client, Fault, Object, domain};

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

pub struct Seen {
    pub holds: bool,
    pub found: u64,
}

impl Condition {
    pub fn check(&self) -> Result<()> {
        if (self.expect == Expect::Count) != self.count.is_some() {
            refuse!("A condition takes count together with expect=\"count\", and only then.");
        }
        domain::check(&self.domain)
    }

    pub fn evaluate(&self, client: &Client, model: &str, context: &Object) -> Result<Seen, Fault> {
        let found: u64 =
            client.fetch(&Call::search_count(model, self.domain.clone().into()).under(context))?;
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
                format!(
                    "exactly {}",
                    sdd_base::text::count(self.count.unwrap_or_default() as usize, "record")
                )
            }
        };
        write!(
            f,
            "{expected} matching {}",
            Value::from(self.domain.clone())
        )
    }
}
