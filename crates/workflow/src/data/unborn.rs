//! Stand-in ids for records that a batch has yet to create. They find nothing in a search, and equal no real id.

use serde_json::Value;

use super::MAX_RECORDS;

/// Far below any amount that people write, and still exact in JavaScript.
const FIRST: i64 = -4_503_599_000_000_000;
const SPAN: i64 = MAX_RECORDS as i64;

/// For one of the records of one operation.
pub fn id(operation: usize, part: usize) -> i64 {
    FIRST - (operation as i64 * SPAN + part as i64)
}

/// The operation and the part, if the id is a stand-in.
pub fn place(id: i64) -> Option<(usize, usize)> {
    let serial = FIRST
        .checked_sub(id)
        .filter(|serial| (0..SPAN * SPAN).contains(serial))?;
    Some(((serial / SPAN) as usize, (serial % SPAN) as usize))
}

pub fn is(id: i64) -> bool {
    place(id).is_some()
}

/// Puts real ids in place of the stand-ins that `real` knows.
pub fn fill(value: &mut Value, real: &dyn Fn(i64) -> Option<i64>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill(item, real)),
        Value::Object(items) => items.values_mut().for_each(|item| fill(item, real)),
        _ => {
            if let Some(id) = value.as_i64().filter(|id| is(*id)).and_then(real) {
                *value = id.into();
            }
        }
    }
}

/// [`fill`] for anything that has a JSON form.
pub fn filled<T: serde::Serialize + serde::de::DeserializeOwned>(
    item: &T,
    real: &dyn Fn(i64) -> Option<i64>,
) -> T {
    let mut value = serde_json::to_value(item).expect("it has a JSON form");
    fill(&mut value, real);
    serde_json::from_value(value).expect("one id fits where another did")
}

/// Each stand-in, with the keys that lead to it.
pub fn paths(value: &Value) -> Vec<(Vec<Value>, i64)> {
    let under = |key: Value, item| {
        paths(item)
            .into_iter()
            .map(move |(rest, id)| ([vec![key.clone()], rest].concat(), id))
    };
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(key, item)| under(key.into(), item))
            .collect(),
        Value::Object(items) => items
            .iter()
            .flat_map(|(key, item)| under(key.as_str().into(), item))
            .collect(),
        _ => value
            .as_i64()
            .filter(|id| is(*id))
            .map(|id| (Vec::new(), id))
            .into_iter()
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_stand_ins_are_found_and_filled() {
        let mut values = json!({ "amount": -5, "least": i64::MIN, "most": i64::MAX, "tag_ids": [[4, id(3, 7)]] });
        assert_eq!(
            paths(&values),
            [(vec![json!("tag_ids"), json!(0), json!(1)], id(3, 7))]
        );
        fill(&mut values, &|id| (place(id) == Some((3, 7))).then_some(12));
        assert_eq!(
            values,
            json!({ "amount": -5, "least": i64::MIN, "most": i64::MAX, "tag_ids": [[4, 12]] })
        );
    }
}
