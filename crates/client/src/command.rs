//! The commands with which a one2many or many2many field is written.

use serde_json::{Value, json};

/// One command, which Odoo takes as a list such as `[4, id, 0]`.
///
/// Only the command's number is checked. Its parts stay JSON, because in a batch an id may still
/// be a reference to a record that does not exist yet. A part that is left out is null.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command<'a> {
    /// Makes a record, and adds it.
    Create { values: &'a Value },
    /// Writes to a record.
    Update { id: &'a Value, values: &'a Value },
    /// Deletes a record from the database.
    Delete { id: &'a Value },
    /// Takes a record out of the field. A one2many's line may be deleted by that.
    Unlink { id: &'a Value },
    /// Adds a record that exists.
    Link { id: &'a Value },
    /// Takes every record out of the field.
    Clear,
    /// Makes the field hold these records and no others.
    Set { ids: &'a Value },
}

impl<'a> Command<'a> {
    /// `None` unless it is a list that starts with a command's number.
    pub fn parse(command: &'a Value) -> Option<Self> {
        let id = &command[1];
        let last = &command[2];
        match command[0].as_i64()? {
            0 => Some(Self::Create { values: last }),
            1 => Some(Self::Update { id, values: last }),
            2 => Some(Self::Delete { id }),
            3 => Some(Self::Unlink { id }),
            4 => Some(Self::Link { id }),
            5 => Some(Self::Clear),
            6 => Some(Self::Set { ids: last }),
            _ => None,
        }
    }

    pub fn to_json(self) -> Value {
        match self {
            Self::Create { values } => json!([0, 0, values]),
            Self::Update { id, values } => json!([1, id, values]),
            Self::Delete { id } => json!([2, id, 0]),
            Self::Unlink { id } => json!([3, id, 0]),
            Self::Link { id } => json!([4, id, 0]),
            Self::Clear => json!([5, 0, 0]),
            Self::Set { ids } => json!([6, 0, ids]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_is_written_as_it_was_read() {
        let all = json!([
            [0, 0, { "a": 1 }],
            [1, 7, { "a": 1 }],
            [2, 7, 0],
            [3, 7, 0],
            [4, 7, 0],
            [5, 0, 0],
            [6, 0, [7]],
        ]);
        for command in all.as_array().unwrap() {
            assert_eq!(&Command::parse(command).unwrap().to_json(), command);
        }
    }

    #[test]
    fn a_short_command_counts_and_a_bare_id_does_not() {
        assert_eq!(Command::parse(&json!([5])), Some(Command::Clear));
        assert_eq!(
            Command::parse(&json!([4, 7])),
            Some(Command::Link { id: &json!(7) })
        );
        for other in [json!(4), json!([7, 1]), json!(["4", 7]), json!([])] {
            assert_eq!(Command::parse(&other), None);
        }
    }
}
