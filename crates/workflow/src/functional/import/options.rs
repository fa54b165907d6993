//! How a file is to be read. An option that Odoo's importer has too keeps its name.

use odoo_client::Object;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Result, refusal};

/// What the user says about a file. The plugin works out what is left open, or refuses to guess.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub encoding: Option<String>,
    pub separator: Option<char>,
    pub quoting: Option<char>,
    #[serde(alias = "headers")]
    pub has_headers: Option<bool>,
    /// Counted from 1, as a spreadsheet shows it.
    pub header_row: Option<usize>,
    pub last_row: Option<usize>,
    #[serde(alias = "sheet_name")]
    pub sheet: Option<String>,
    pub date_format: Option<String>,
    pub datetime_format: Option<String>,
    /// Of the times that do not say their own, such as `Europe/Madrid`.
    #[serde(alias = "tz")]
    pub timezone: Option<String>,
    pub float_decimal_separator: Option<char>,
    pub float_thousand_separator: Option<char>,
    pub skip_rows: Option<Vec<Rows>>,
    /// Rows that are records, although they may not look so.
    pub keep_rows: Option<Vec<Rows>>,
    /// The fields by which a row finds the record that it updates.
    pub key: Option<Vec<String>>,
    /// Whether rows that differ only in their line columns are one record.
    pub group_rows: Option<bool>,
    pub send_mail: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "it takes row numbers, \"hidden\" and \"totals\""
)]
pub enum Rows {
    Number(usize),
    OfKind(RowKind),
}

/// A row that may not be meant as a record.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RowKind {
    Hidden,
    /// A total, a subtotal or a page's footer.
    Totals,
}

impl Options {
    /// An empty text leaves an option open, as in Odoo.
    pub fn parse(given: &Object) -> Result<Self> {
        let mut set = given.clone();
        set.retain(|_, value| !value.is_null() && *value != "");
        let options: Self =
            serde_path_to_error::deserialize(Value::from(set)).map_err(|error| {
                let name = text::clip(&error.path().to_string(), 60);
                let cause = text::clip(&error.inner().to_string(), 400);
                refusal!("options.{name} is wrong: {cause}.")
            })?;

        let mut csv_marks = options.separator.iter().chain(&options.quoting);
        if !csv_marks.all(char::is_ascii) {
            refuse!("options.separator and options.quoting each take one ASCII character.");
        }
        if !matches!(options.float_decimal_separator, None | Some('.' | ',')) {
            refuse!("options.float_decimal_separator takes \".\" or \",\".");
        }
        Ok(options)
    }

    pub fn key(&self) -> &[String] {
        self.key.as_deref().unwrap_or_default()
    }

    /// The options that are set.
    pub fn to_json(&self) -> Object {
        let Value::Object(mut all) = json!(self) else {
            unreachable!("it is a struct")
        };
        all.retain(|_, value| !value.is_null());
        all
    }
}
