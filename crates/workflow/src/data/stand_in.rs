//! Stand-in ids for records that a batch has yet to create. They find nothing in a search, and
//! equal no real id.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::limits::MAX_RECORDS;

/// Far below any amount that people write, and still exact in JavaScript.
const FIRST: i64 = -4_503_599_000_000_000;
/// The most operations in a batch, and the most records of one operation, that can be told apart.
const SPAN: i64 = MAX_RECORDS as i64;

/// One record that a batch will create.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StandIn {
    /// The place in the batch of the operation that creates it.
    pub operation: usize,
    /// Its place among the records of that operation.
    pub part: usize,
}

impl StandIn {
    /// The id that it has until it is created.
    pub fn id(self) -> i64 {
        FIRST - (self.operation as i64 * SPAN + self.part as i64)
    }

    /// `None` if the id is no stand-in.
    pub fn from_id(id: i64) -> Option<Self> {
        let serial = FIRST.checked_sub(id)?;
        if !(0..SPAN * SPAN).contains(&serial) {
            return None;
        }
        Some(Self {
            operation: (serial / SPAN) as usize,
            part: (serial % SPAN) as usize,
        })
    }
}

pub fn is_stand_in(id: i64) -> bool {
    StandIn::from_id(id).is_some()
}

/// A copy of `item`, with real ids in place of the stand-ins that `real_id` knows.
pub fn with_real_ids<T: Serialize + DeserializeOwned>(
    item: &T,
    real_id: &dyn Fn(i64) -> Option<i64>,
) -> T {
    let mut value = serde_json::to_value(item).expect("it has a JSON form");
    put_real_ids(&mut value, real_id);
    serde_json::from_value(value).expect("one id fits where another did")
}

fn put_real_ids(value: &mut Value, real_id: &dyn Fn(i64) -> Option<i64>) {
    match value {
        Value::Array(items) => {
            for item in items {
                put_real_ids(item, real_id);
            }
        }
        Value::Object(items) => {
            for item in items.values_mut() {
                put_real_ids(item, real_id);
            }
        }
        _ => {
            if let Some(id) = as_stand_in(value).and_then(real_id) {
                *value = id.into();
            }
        }
    }
}

fn as_stand_in(value: &Value) -> Option<i64> {
    value.as_i64().filter(|id| is_stand_in(*id))
}

/// A stand-in inside a JSON value.
#[derive(Debug, PartialEq)]
pub struct Occurrence {
    /// The keys and indexes that lead to it.
    pub path: Vec<Value>,
    pub id: i64,
}

/// Each stand-in inside `value`.
pub fn occurrences(value: &Value) -> Vec<Occurrence> {
    let mut found = Vec::new();
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                found.extend(occurrences_under(index, item));
            }
        }
        Value::Object(items) => {
            for (key, item) in items {
                found.extend(occurrences_under(key.as_str(), item));
            }
        }
        _ => {
            if let Some(id) = as_stand_in(value) {
                let path = Vec::new();
                found.push(Occurrence { path, id });
            }
        }
    }
    found
}

fn occurrences_under(key: impl Into<Value> + Copy, item: &Value) -> Vec<Occurrence> {
    let mut found = occurrences(item);
    for occurrence in &mut found {
        occurrence.path.insert(0, key.into());
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn values_with_tag(id: i64) -> Value {
        json!({ "amount": -5, "least": i64::MIN, "most": i64::MAX, "tag_ids": [[4, id]] })
    }

    #[test]
    fn only_stand_ins_are_found_and_filled() {
        let tag = StandIn {
            operation: 3,
            part: 7,
        };
        let values = values_with_tag(tag.id());
        let expected = Occurrence {
            path: vec![json!("tag_ids"), json!(0), json!(1)],
            id: tag.id(),
        };
        assert_eq!(occurrences(&values), [expected]);

        let real_id = |id| (StandIn::from_id(id) == Some(tag)).then_some(12);
        assert_eq!(with_real_ids(&values, &real_id), values_with_tag(12));
    }
}
