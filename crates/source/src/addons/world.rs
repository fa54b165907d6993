//! Modules in the order in which Odoo loads them, with indexes over all of them.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::client::files::ClientFiles;
use super::depth::Depth;
use super::library::Library;
use super::library::load_order::LoadOrder;
use super::module::{Definition, Module};
use super::views::ViewRecord;

/// A module's place in the load order of one world.
pub(super) type Rank = usize;

/// Something in a module, with the rank of that module.
#[derive(Clone, Copy)]
pub(super) struct Ranked<T> {
    pub rank: Rank,
    pub item: T,
}

/// Some modules and all that they depend on, indexed once for all the checks of a call.
///
/// It holds more than any one module may see, so a check asks a `Scope`, which leaves out what is
/// not loaded. It never changes, so threads share it. The lists in its indexes are in load order.
pub struct World<'a> {
    pub library: &'a Library<'a>,
    pub client_files: ClientFiles<'a>,
    /// By rank.
    pub(super) names: Vec<&'a str>,
    pub(super) ranks: FxHashMap<&'a str, Rank>,
    /// By rank. `None` for a module without source.
    pub(super) modules: Vec<Option<&'a Module>>,
    /// By rank.
    depends: Vec<Vec<Rank>>,
    /// By the name of their model.
    pub(super) definitions: FxHashMap<&'a str, Vec<Ranked<&'a Definition>>>,
    /// Model names by their form in an XML id.
    pub(super) underscored: FxHashMap<String, &'a str>,
    /// By the XML id of their view.
    pub(super) views: FxHashMap<&'a str, Vec<Ranked<&'a ViewRecord>>>,
    /// The ids of the views that were ever said to inherit from a view.
    pub(super) heirs: FxHashMap<&'a str, Vec<&'a str>>,
}

impl<'a> World<'a> {
    /// Of these modules and all that they depend on.
    pub fn of(library: &'a Library<'a>, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names = Vec::from_iter(library.closure(names));
        let mut order = LoadOrder::new(library);
        names.sort_by_cached_key(|name| order.position(name));
        let ranks: FxHashMap<_, _> = names.iter().copied().zip(0..).collect();
        let modules = names
            .par_iter()
            .map(|name| library.load(name, Depth::Outline))
            .collect();
        let mut depends = Vec::with_capacity(names.len());
        for name in &names {
            let direct = library.depends(name);
            depends.push(direct.iter().map(|name| ranks[name]).collect());
        }
        let mut world = Self {
            library,
            client_files: ClientFiles::new(library),
            names,
            ranks,
            modules,
            depends,
            definitions: FxHashMap::default(),
            underscored: FxHashMap::default(),
            views: FxHashMap::default(),
            heirs: FxHashMap::default(),
        };
        for rank in 0..world.names.len() {
            world.index_module(rank);
        }
        let models = world.definitions.keys();
        world.underscored = models.map(|name| (name.replace('.', "_"), *name)).collect();
        world
    }

    fn index_module(&mut self, rank: Rank) {
        let Some(module) = self.modules[rank] else {
            return;
        };
        for item in &module.definitions {
            let of_model = self.definitions.entry(&item.model).or_default();
            of_model.push(Ranked { rank, item });
        }
        for item in &module.views {
            let of_view = self.views.entry(&item.id).or_default();
            of_view.push(Ranked { rank, item });
            if let Some(parent) = item.new_parent() {
                self.heirs.entry(parent).or_default().push(&item.id);
            }
        }
    }

    /// The source of a module of this world.
    pub(super) fn module(&self, name: &str) -> Option<&'a Module> {
        self.modules[*self.ranks.get(name)?]
    }

    /// For each rank, whether one of these modules is it or depends on it.
    pub(super) fn closure(&self, ranks: impl IntoIterator<Item = Rank>) -> Vec<bool> {
        let mut is_reached = vec![false; self.names.len()];
        let mut waiting: Vec<_> = ranks.into_iter().collect();
        while let Some(rank) = waiting.pop() {
            if !is_reached[rank] {
                is_reached[rank] = true;
                waiting.extend(&self.depends[rank]);
            }
        }
        is_reached
    }
}
