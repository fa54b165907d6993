//! What the plugin keeps in a spec's folder, and how it is read and saved. Nothing here looks at
//! the project's code, asks Odoo or asks the person.

pub mod adoption;
mod authority;
pub mod check;
pub mod final_checks;
mod folder;
pub mod languages;
pub mod lessons;
mod logbook;
pub mod lost;
pub mod overview;
pub mod ownership;
mod position;
mod records;
pub mod rounds;
mod state;
mod unwritten;

pub use authority::{AUTHORITY_FILES, BASELINE};
pub use check::Check;
pub use folder::{Spec, Step, VERDICT};
pub use logbook::Kind;
pub use position::Position;
pub use records::Record;
pub use state::{Base, Edition, Gate, State};
