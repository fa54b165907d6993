//! How a file is to be read, under the names that Odoo's importer uses.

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

    /// The options that are set.
    pub fn to_json(&self) -> Object {
        let Value::Object(mut all) = json!(self) else {
            unreachable!("it is a struct")
        };
        all.retain(|_, value| !value.is_null());
        all
    }
}
