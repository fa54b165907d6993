//! Modules in the order in which Odoo loads them, with indexes over all of them.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::python::Depth;
use super::views::ViewRecord;
use super::{Definition, Library, Module, Place};

/// A module's rank is its place in the load order.
pub(super) type Ranked<T> = Vec<(usize, T)>;

pub struct World<'a> {
    pub library: &'a Library<'a>,
    pub(super) names: Vec<&'a str>,
    pub(super) ranks: FxHashMap<&'a str, usize>,
    /// By rank. `None` for a module without source.
    pub(super) modules: Vec<Option<&'a Module>>,
    depends: Vec<Vec<usize>>,
    pub(super) definitions: FxHashMap<&'a str, Ranked<&'a Definition>>,
    /// Model names by their form in an XML id.
    pub(super) underscored: FxHashMap<String, &'a str>,
    pub(super) views: FxHashMap<&'a str, Ranked<&'a ViewRecord>>,
    /// The ids of the views that were ever said to inherit from a view.
    pub(super) heirs: FxHashMap<&'a str, Vec<&'a str>>,
}

impl<'a> World<'a> {
    /// Of these modules and all that they depend on.
    pub fn of(library: &'a Library<'a>, names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names: Vec<_> = library.closure(names).into_iter().collect();
        let mut depths = FxHashMap::default();
        names.sort_by_cached_key(|name| depth(library, name, &mut depths));
        let ranks: FxHashMap<_, _> = names
            .iter()
            .enumerate()
            .map(|(rank, name)| (*name, rank))
            .collect();
        let modules: Vec<_> = names
            .par_iter()
            .map(|name| library.load(name, Depth::Outline))
            .collect();
        let depends = names
            .iter()
            .map(|name| {
                library
                    .depends(name)
                    .iter()
                    .map(|name| ranks[name])
                    .collect()
            })
            .collect();
        let (definitions, underscored, views, heirs) = Default::default();
        let mut world = Self {
            library,
            names,
            ranks,
            modules: modules.clone(),
            depends,
            definitions,
            underscored,
            views,
            heirs,
        };
        for (rank, module) in modules
            .into_iter()
            .enumerate()
            .filter_map(|(rank, module)| Some((rank, module?)))
        {
            for definition in &module.definitions {
                world
                    .definitions
                    .entry(&definition.model)
                    .or_default()
                    .push((rank, definition));
            }
            for view in &module.views {
                world.views.entry(&view.id).or_default().push((rank, view));
                view.parent
                    .iter()
                    .flatten()
                    .for_each(|parent| world.heirs.entry(parent).or_default().push(&view.id));
            }
        }
        world.underscored = world
            .definitions
            .keys()
            .map(|name| (name.replace('.', "_"), *name))
            .collect();
        world
    }

    /// For each rank, whether one of these modules is it or depends on it.
    pub(super) fn closure(&self, ranks: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let (mut all, mut next): (_, Vec<_>) =
            (vec![false; self.names.len()], ranks.into_iter().collect());
        while let Some(rank) = next.pop() {
            if !std::mem::replace(&mut all[rank], true) {
                next.extend(&self.depends[rank]);
            }
        }
        all
    }
}

fn depth<'a>(library: &'a Library, name: &'a str, known: &mut FxHashMap<&'a str, usize>) -> usize {
    if let Some(depth) = known.get(name) {
        return *depth;
    }
    // Ends a cycle.
    known.insert(name, 0);
    let own = library
        .depends(name)
        .into_iter()
        .map(|parent| depth(library, parent, known) + 1)
        .max()
        .unwrap_or(0);
    known.insert(name, own);
    own
}

impl Library<'_> {
    /// The modules that are loaded before `target` although it does not depend on them. `known` is [`Self::names`].
    pub fn bystanders<'n>(&'n self, target: &'n str, known: &'n BTreeSet<String>) -> Vec<&'n str> {
        let declared = self.closure([target]);
        let mut all = match self.instance.filter(|instance| instance.was_read()) {
            Some(instance) => instance.module_names(true).collect(),
            None => {
                // What `base` brings is installed with the database. The rest comes with the target, in load order.
                let mut depths = FxHashMap::default();
                let place = (depth(self, target, &mut depths), target);
                let mut later = self.auto_installed(
                    declared
                        .iter()
                        .copied()
                        .filter(|name| *name != target)
                        .collect(),
                    known,
                );
                later.retain(|name| (depth(self, name, &mut depths), *name) < place);
                later.extend(self.auto_installed(BTreeSet::from(["base"]), known));
                later
            }
        };
        all.retain(|name| !declared.contains(name) && !self.closure([*name]).contains(target));
        all.into_iter().collect()
    }

    fn auto_installed<'n>(
        &'n self,
        mut installed: BTreeSet<&'n str>,
        known: &'n BTreeSet<String>,
    ) -> BTreeSet<&'n str> {
        loop {
            let is_triggered = |name: &&str| match self.place(name) {
                Place::Source(_, manifest) => manifest
                    .triggers()
                    .is_some_and(|all| all.iter().all(|one| installed.contains(one))),
                _ => false,
            };
            let more: Vec<_> = known
                .iter()
                .map(String::as_str)
                .filter(|name| !installed.contains(name))
                .filter(is_triggered)
                .collect();
            if more.is_empty() {
                return installed;
            }
            installed.extend(self.closure(more));
        }
    }
}
