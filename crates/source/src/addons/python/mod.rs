//! What a Python file declares and uses, without its syntax tree.
//!
//! `syntax` parses, and `walk` has helpers for the tree. `read` turns a tree into a [`File`]. The
//! other files here hold the parts of that result.

mod class;
mod field;
mod file;
mod function;
mod import;
mod literal;
mod name;
mod nesting;
mod patches;
mod read;
mod syntax;
mod uses;
mod walk;

pub use class::{Class, ClassAttribute, Constraint};
pub use field::FieldDefinition;
pub use file::{Binding, File};
pub use function::{Decorator, Function, Parameter, ParameterKind};
pub use import::{BoundImport, Guard, Import};
pub use literal::Literal;
pub(super) use name::{ADDONS_PREFIX, addon_package, is_in_core};
pub use name::{Name, has_word};
pub(super) use read::parse_file;
pub use syntax::{expression, tree};
pub use uses::{Use, Uses};
pub use walk::{
    blocks, chain, decorator_name, each_in, each_in_body, free_names, items, last_name, string,
};
