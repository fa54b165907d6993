//! Stores a list of ids with its long sequences as pairs of first and last.
//!
//! An import may update 100,000 records, and the run is written again for each chunk.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A shorter sequence is stored id by id, as format version 1 stores all.
const SHORTEST_RANGE: usize = 16;
/// More than any import has rows. It keeps a damaged file from filling the memory.
const MOST_IDS: i64 = 10_000_000;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    One(i64),
    Range(i64, i64),
}

pub fn serialize<S: Serializer>(ids: &[i64], serializer: S) -> Result<S::Ok, S::Error> {
    let mut stored = Vec::new();
    for sequence in ids.chunk_by(|id, next| id.checked_add(1) == Some(*next)) {
        match sequence {
            [first, .., last] if sequence.len() >= SHORTEST_RANGE => {
                stored.push(Stored::Range(*first, *last));
            }
            _ => stored.extend(sequence.iter().copied().map(Stored::One)),
        }
    }
    stored.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<i64>, D::Error> {
    let mut ids = Vec::new();
    let mut room = MOST_IDS;
    for stored in Vec::<Stored>::deserialize(deserializer)? {
        match stored {
            Stored::One(id) => ids.push(id),
            Stored::Range(first, last) => {
                let length = last.saturating_sub(first);
                if !(0..room).contains(&length) {
                    return Err(de::Error::custom("a range of ids is not valid"));
                }
                room -= length;
                ids.extend(first..=last);
            }
        }
    }
    Ok(ids)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::functional::run::Record;

    #[test]
    fn a_long_sequence_is_stored_as_a_pair_and_read_back_in_order() {
        let ids: Vec<i64> = [9, 3, 4].into_iter().chain(100..100_100).collect();
        let record = Record {
            ids: ids.clone(),
            ..Record::default()
        };
        let stored = serde_json::to_value(&record).unwrap();
        assert_eq!(stored["ids"], json!([9, 3, 4, [100, 100_099]]));
        assert_eq!(serde_json::from_value::<Record>(stored).unwrap().ids, ids);
    }

    #[test]
    fn a_range_that_no_import_can_have_is_refused() {
        for range in [[5, 1], [i64::MIN, i64::MAX]] {
            assert!(serde_json::from_value::<Record>(json!({ "ids": [range] })).is_err());
        }
    }
}
