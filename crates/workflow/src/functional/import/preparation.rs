//! What must be made before a file's rows can go to the importer.

use crate::data::Mutation;

/// One step, in words and as calls.
///
/// A step that needs the records of an earlier one has no calls yet. So the calls that are there
/// are sent, and the file is compared with Odoo again, until no step is left.
pub struct Preparation {
    pub sentence: String,
    pub calls: Vec<Mutation>,
}
