//! One model of Odoo source: what a server would have in its registry and its database after it
//! has loaded that source.
//!
//! A [`Library`] finds and reads modules, a [`World`] puts them in load order, and a [`Scope`]
//! answers what one module can see. Where there is no source, the answer comes from the granted
//! [`Instance`]. Where that cannot tell either, the answer is [`Lookup::Unknown`].
//!
//! # Layers
//!
//! Each layer uses only those before it in this list.
//!
//! 1. Small shared types: `lookup`, `depth`, `model_kind` and `workers`.
//! 2. The disk: `folders` finds modules, [`mod@file`] decodes a file, and `cache` keeps what was
//!    parsed.
//! 3. One file, parsed: [`xml`], [`python`], [`manifest`] and [`data`].
//! 4. One view and what inheritance does to it: [`views`].
//! 5. One module: `module`, and [`suite`] for its tests.
//! 6. Where modules come from: `place`, `instance` and `library`.
//! 7. Many modules in load order: `world`.
//! 8. Models and fields with their inheritance applied: [`registry`].
//! 9. The questions that a check asks: `scope`, and [`client`] for what runs in the browser.
//! 10. Which model a value in Python code is: [`typing`].
//!
//! Layers 2 to 5 know nothing of other modules, so what they make is cached between calls. A
//! library, a world and a scope last for one call, and borrow from what is cached.

mod cache;
pub mod client;
pub mod data;
mod depth;
pub mod file;
mod folders;
mod instance;
mod library;
mod lookup;
pub mod manifest;
mod model_kind;
mod module;
mod place;
pub mod python;
pub mod registry;
mod scope;
pub mod suite;
pub mod typing;
pub mod views;
mod workers;
mod world;
pub mod xml;

pub use cache::Cache;
pub use depth::Depth;
pub use folders::{
    FileKind, MANIFEST, files_of, find, is_module, kind_of, modules_under, name_of, path_in,
};
pub use instance::Instance;
pub use instance::live::{LiveOdoo, NoAnswer};
pub use library::{Core, Library};
pub use lookup::Lookup;
pub use model_kind::ModelKind;
pub use module::{Definition, Module, Script};
pub use place::Place;
pub use scope::Scope;
pub use scope::members::Member;
pub use scope::rights::{INTERNAL_USER, Permission, Rights};
pub use scope::xml_ids::{Demo, Target};
pub use workers::{on_workers, with_room};
pub use world::World;
