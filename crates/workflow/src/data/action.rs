//! The kinds of change that a call can be.

use odoo_client::Object;

/// What a call does to its model's records, whichever method it names. It decides what is read
/// before the call, and so what can be undone.
pub enum Action {
    /// It creates one record from each set of values.
    Create(Vec<Object>),
    /// It writes these values to each of the call's records.
    Write(Object),
    /// It deletes the call's records.
    Unlink,
    /// It gives rows to Odoo's importer. They write the fields of `shape` on the call's records,
    /// and on `new` records that they create.
    Import { shape: Object, new: usize },
    /// It writes in a way that cannot be followed. These are the values that it takes, if any.
    Untraced(Vec<Object>),
    /// It is a business method, which may do anything.
    Method,
}

impl Action {
    pub fn is_business_method(&self) -> bool {
        matches!(self, Self::Method)
    }

    /// Each set of values that the call is known to write.
    pub(super) fn values(&self) -> &[Object] {
        match self {
            Self::Create(records) | Self::Untraced(records) => records,
            Self::Write(values) | Self::Import { shape: values, .. } => {
                std::slice::from_ref(values)
            }
            Self::Unlink | Self::Method => &[],
        }
    }
}
