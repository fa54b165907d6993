//! Models and fields with their inheritance applied, as Odoo's registry would have them.
//!
//! These are the answers of a `Scope`, which puts them together from the modules that it sees.

mod automatic;
mod field;
mod model;

use std::rc::Rc;

pub(super) use automatic::automatic_field;
pub use field::Field;
pub use model::{Delegate, Model};

/// One field on a dotted path, with the model on which it was found.
pub struct PathStep<'a> {
    pub model: Rc<Model<'a>>,
    pub field: Field<'a>,
}

/// Where a dotted path of fields ends.
pub enum PathEnd<'a, 'p> {
    /// The whole path exists, and these are its steps.
    Reached(Vec<PathStep<'a>>),
    /// This model has no field of this name.
    NoField(Rc<Model<'a>>, &'p str),
    /// This field leads to no model, and the path goes on.
    NotRelational(&'p str),
    Unknown,
}
