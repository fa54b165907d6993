//! Models and fields with their inheritance applied, as Odoo's registry would have them.
//!
//! These are the answers of a `Scope`, which puts them together from the modules that it sees.

mod automatic;
mod field;
mod model;

use std::rc::Rc;

pub(super) use automatic::automatic_field;
pub use field::Field;
pub use model::Model;

/// Where a dotted path of fields ends.
pub enum PathEnd<'a, 'p> {
    /// Each field on the path, with its model.
    Reached(Vec<(Rc<Model<'a>>, Field<'a>)>),
    /// This model has no field of this name.
    NoField(Rc<Model<'a>>, &'p str),
    /// This field leads to no model, and the path goes on.
    NotRelational(&'p str),
    Unknown,
}
