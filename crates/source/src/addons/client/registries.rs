//! The keys that the scripts of some modules add to the web client's registries.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::files::{ClientFile, ClientFiles};
use crate::addons::lookup::Lookup;

#[derive(Default)]
struct Added<'a> {
    /// Each as its category and its key.
    entries: FxHashSet<(&'a str, &'a str)>,
    keys_anywhere: FxHashSet<&'a str>,
    open_categories: FxHashSet<&'a str>,
    has_unread_file: bool,
}

impl<'a> Added<'a> {
    fn by(files: &[&'a ClientFile], disk: &ClientFiles) -> Self {
        let mut all = Self::default();
        for script in disk.registering_scripts(files) {
            let Ok(script) = script else {
                all.has_unread_file = true;
                continue;
            };
            for entry in &script.added {
                all.entries.insert((&entry.category, &entry.key.name));
            }
            let anywhere = script.added_anywhere.iter();
            all.keys_anywhere.extend(anywhere.map(|key| &**key));
            let open = script.open_categories.iter();
            all.open_categories.extend(open.map(|category| &**category));
        }
        all
    }

    fn may_have(&self, category: &str, key: &str) -> bool {
        self.has_unread_file
            || self.keys_anywhere.contains(key)
            || self.open_categories.contains(category)
    }
}

/// It reads the scripts one group after the other, and only until it has found a key.
pub struct Registries<'a> {
    disk: &'a ClientFiles<'a>,
    groups: Vec<(Vec<&'a ClientFile>, OnceCell<Added<'a>>)>,
}

impl<'a> Registries<'a> {
    pub(super) fn of(disk: &'a ClientFiles<'a>, groups: Vec<Vec<&'a ClientFile>>) -> Self {
        let unread = groups.into_iter().map(|files| (files, OnceCell::new()));
        let groups = unread.collect();
        Self { disk, groups }
    }

    fn each_group(&self) -> impl Iterator<Item = &Added<'a>> {
        let groups = self.groups.iter();
        groups.map(|(files, added)| added.get_or_init(|| Added::by(files, self.disk)))
    }

    pub fn entry(&self, category: &str, key: &str) -> Lookup<()> {
        let mut answer = Lookup::Missing;
        for added in self.each_group() {
            if added.entries.contains(&(category, key)) {
                return Lookup::Found(());
            }
            if added.may_have(category, key) {
                answer = Lookup::Unknown;
            }
        }
        answer
    }

    /// The keys that a registry is known to have, sorted.
    pub fn keys(&self, category: &str) -> Vec<&'a str> {
        let entries = self.each_group().flat_map(|added| &added.entries);
        let of_category = entries.filter(|(own, _)| *own == category);
        let mut keys: Vec<_> = of_category.map(|(_, key)| *key).collect();
        keys.sort_unstable();
        keys
    }
}
