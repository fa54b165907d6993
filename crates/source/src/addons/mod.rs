//! One model of Odoo source: what a server would have in its registry and its database after loading it.
//!
//! A [`Library`] finds and reads modules, a [`World`] puts them in load order, and a [`Scope`] answers what one module
//! can see. It answers from the granted instance where there is no source.

mod cache;
pub mod data;
pub mod file;
mod folders;
mod instance;
mod library;
mod live;
pub mod manifest;
mod module;
pub mod python;
pub mod registry;
mod scope;
pub mod suite;
pub mod symbols;
pub mod views;
mod world;
pub mod xml;

pub use cache::Cache;
pub use folders::{
    FileKind, MANIFEST, files_of, find, is_module, kind_of, modules_under, name_of, path_in,
};
pub use instance::Instance;
pub use library::{Library, Place};
pub use live::{LiveOdoo, NoAnswer};
pub use module::{Definition, ModelKind, Module};
pub use scope::{Lookup, Scope, Target};
pub use world::World;

/// Parsers and visitors recurse, and an overflow would end the host. With the limits on a file's size this is enough
/// for the deepest one. Only the pages that are touched take memory.
const STACK_BYTES: usize = 512 << 20;

/// Runs `work` where source may be parsed, and where `rayon` spreads it over the cores.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static WORKERS: std::sync::LazyLock<rayon::ThreadPool> = std::sync::LazyLock::new(|| {
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8));
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK_BYTES)
            .build()
            .expect("threads start")
    });
    WORKERS.install(work)
}
