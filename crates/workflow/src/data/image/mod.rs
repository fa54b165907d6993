//! An image is a record's values in the form that the journal keeps: one that can be compared, and
//! written back.
//!
//! A many2one is an id, an x2many is sorted ids with the archived ones, an empty value is `false`,
//! and a translated field is `{"text": source, "terms": [[language, source term, translation]]}`.
//!
//! `value` works on single values in that form, and `images` reads them from Odoo and writes them.

mod images;
mod value;

pub use images::{Images, Update};
pub use value::{
    compact, each, has_translations, ids_in, is_as_sent, is_digest, normalize, resembles, same,
    source_text,
};
