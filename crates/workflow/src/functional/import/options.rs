//! How a file is to be read, under the names that Odoo's importer uses.

use odoo_client::Object;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Result, refusal};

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
    pub float_decimal_separator: Option<char>,
    pub float_thousand_separator: Option<char>,
}

impl Options {
    /// An empty text leaves an option open, as in Odoo.
    pub fn parse(given: &Object) -> Result<Self> {
        let set: Object = given
            .clone()
            .into_iter()
            .filter(|(_, value)| !value.is_null() && *value != "")
            .collect();
        let options: Self =
            serde_path_to_error::deserialize(Value::from(set)).map_err(|error| {
                refusal!(
                    "options.{} is wrong: {}.",
                    text::clip(&error.path().to_string(), 60),
                    text::clip(&error.inner().to_string(), 400)
                )
            })?;
        if options
            .separator
            .iter()
            .chain(&options.quoting)
            .any(|mark| !mark.is_ascii())
        {
            refuse!("options.separator and options.quoting each take one ASCII character.");
        }
        if options
            .float_decimal_separator
            .is_some_and(|mark| !matches!(mark, '.' | ','))
        {
            refuse!("options.float_decimal_separator takes \".\" or \",\".");
        }
        Ok(options)
    }

    pub fn to_json(&self) -> Object {
        let Value::Object(mut all) = serde_json::json!(self) else {
            unreachable!("it is a struct")
        };
        all.retain(|_, value| !value.is_null());
        all
    }
}
