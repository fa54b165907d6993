//! The order in which Odoo loads modules, and which ones it loads without being asked.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Library;
use crate::addons::manifest::Manifest;

/// Odoo loads modules by level, and those of one level by name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Position<'a> {
    /// The length of the longest chain of dependencies below the module.
    level: usize,
    name: &'a str,
}

/// Works out the positions of modules, and remembers the levels that it has found.
pub struct LoadOrder<'a> {
    library: &'a Library<'a>,
    levels: FxHashMap<&'a str, usize>,
}

impl<'a> LoadOrder<'a> {
    pub fn new(library: &'a Library<'a>) -> Self {
        Self {
            library,
            levels: FxHashMap::default(),
        }
    }

    pub fn position(&mut self, name: &'a str) -> Position<'a> {
        let level = self.level(name);
        Position { level, name }
    }

    fn level(&mut self, name: &'a str) -> usize {
        if let Some(level) = self.levels.get(name) {
            return *level;
        }
        // This first entry ends a cycle.
        self.levels.insert(name, 0);
        let mut level = 0;
        for dependency in self.library.depends(name) {
            level = level.max(self.level(dependency) + 1);
        }
        self.levels.insert(name, level);
        level
    }
}

impl Library<'_> {
    /// The modules that are loaded before `target` although it does not depend on them. `known` is
    /// [`Self::names`].
    pub fn bystanders<'n>(&'n self, target: &'n str, known: &'n BTreeSet<String>) -> Vec<&'n str> {
        let declared = self.closure([target]);
        let mut present = match self.instance {
            Some(instance) if instance.was_read() => instance.installed_modules().collect(),
            _ => self.present_in_new_database(target, &declared, known),
        };
        present.retain(|name| !declared.contains(name) && !self.closure([*name]).contains(target));
        present.into_iter().collect()
    }

    /// The modules that install themselves beside `target`, and so are there when its code runs.
    pub fn companions<'n>(&'n self, target: &'n str) -> Vec<&'n str> {
        let declared = self.closure([target]);
        let all = self.with_auto_installed(declared.clone(), self.names());
        all.difference(&declared).copied().collect()
    }

    /// The modules that a new database has by the time `target` is loaded. `declared` is the
    /// closure of `target`.
    fn present_in_new_database<'n>(
        &'n self,
        target: &'n str,
        declared: &BTreeSet<&'n str>,
        known: &'n BTreeSet<String>,
    ) -> BTreeSet<&'n str> {
        let mut order = LoadOrder::new(self);
        let target_position = order.position(target);
        let mut dependencies = declared.clone();
        dependencies.remove(target);
        // What the dependencies bring is installed together with the target, in load order.
        let mut present = self.with_auto_installed(dependencies, known);
        present.retain(|name| order.position(name) < target_position);
        // What `base` brings is installed with the database.
        present.extend(self.with_auto_installed(BTreeSet::from(["base"]), known));
        present
    }

    /// These modules, and all that install themselves because of them.
    pub(crate) fn with_auto_installed<'n>(
        &'n self,
        mut installed: BTreeSet<&'n str>,
        known: &'n BTreeSet<String>,
    ) -> BTreeSet<&'n str> {
        loop {
            let triggered: Vec<_> = known
                .iter()
                .map(String::as_str)
                .filter(|name| !installed.contains(name) && self.is_triggered(name, &installed))
                .collect();
            if triggered.is_empty() {
                return installed;
            }
            installed.extend(self.closure(triggered));
        }
    }

    fn is_triggered(&self, name: &str, installed: &BTreeSet<&str>) -> bool {
        let triggers = self.place(name).manifest().and_then(Manifest::triggers);
        triggers.is_some_and(|all| all.iter().all(|trigger| installed.contains(trigger)))
    }
}
