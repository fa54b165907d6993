//! What a read asks for, and what it gives.

use serde_json::Value;

use crate::call::Object;

/// The arguments of a read. Each method uses the parts that it needs. The caller has checked them.
pub struct Query<'a> {
    pub model: &'a str,
    pub domain: &'a [Value],
    pub ids: &'a [i64],
    pub fields: &'a [String],
    pub groupby: &'a [String],
    pub attributes: &'a [String],
    pub order: Option<&'a str>,
    /// Zero means all rows.
    pub limit: Option<u64>,
    pub offset: u64,
    pub context: &'a Object,
}

/// The result of a read, with its secrets masked, so that it can be shown as it is.
#[derive(Default)]
pub struct Reading {
    pub value: Value,
    /// How many rows match, on all pages.
    pub total: Option<u64>,
    /// What the reader should know of the value, such as that more groups follow.
    pub notes: Vec<String>,
}

impl From<Value> for Reading {
    fn from(value: Value) -> Self {
        Self {
            value,
            ..Self::default()
        }
    }
}
