//! The web client as one module under check meets it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::files::{ClientFile, ClientFiles};
use super::server::{Server, is_for_tests};
use crate::addons::lookup::Lookup;
use crate::addons::module::Module;
use crate::addons::scope::Scope;

/// A file of the module under check that some bundle takes.
pub struct OwnFile<'a> {
    pub file: &'a ClientFile,
    /// The bundles into which the module puts it, without those that are dormant.
    pub bundles: Vec<&'a str>,
}

impl<'a> OwnFile<'a> {
    /// Its bundles, without those of tests.
    pub fn live_bundles(&self) -> impl Iterator<Item = &'a str> {
        self.bundles
            .iter()
            .copied()
            .filter(|name| !is_for_tests(name))
    }
}

/// Answers from two servers. One has the module, what it depends on, and `web`. The other also has
/// the modules that install themselves with these. Finding those reads every manifest, so it is
/// asked only about what the first one lacks.
pub struct Client<'a> {
    pub disk: &'a ClientFiles<'a>,
    pub declared: Server<'a>,
    /// Each of the declared modules has source. Otherwise a thing that is not found may exist.
    pub has_all_source: bool,
    with_companions: OnceCell<Server<'a>>,
    module: &'a Module,
    dependencies: Vec<&'a Module>,
}

impl<'a> Client<'a> {
    pub fn of(scope: &Scope<'a>) -> Self {
        let disk = &scope.world.client_files;
        let library = scope.library();
        let dependencies: Vec<_> = scope.modules().collect();
        // Every server has `web`.
        let has_web = disk.has_source("web");
        let names = library.closure(scope.loaded_names().chain(has_web.then_some("web")));
        let is_readable = |name: &&str| {
            let manifest = library.place(name).manifest();
            manifest.is_some_and(|manifest| manifest.is_readable())
        };
        Self {
            disk,
            has_all_source: has_web && names.iter().all(is_readable),
            declared: Server::new(disk, names, &dependencies),
            with_companions: OnceCell::new(),
            module: scope.module,
            dependencies,
        }
    }

    pub fn with_companions(&self) -> &Server<'a> {
        self.with_companions.get_or_init(|| {
            let library = self.disk.library;
            let mut declared = library.closure([self.module.name.as_str()]);
            if self.declared.has_module("web") {
                declared.insert("web");
            }
            let names = library.with_auto_installed(declared, library.names());
            Server::new(self.disk, names, &self.dependencies)
        })
    }

    /// Whether a thing is certain to be missing, also with the modules that install themselves.
    pub fn lacks(&self, look_up: impl Fn(&Server<'a>) -> Lookup<()>) -> bool {
        self.has_all_source
            && look_up(&self.declared).is_missing()
            && look_up(self.with_companions()).is_missing()
    }

    /// A bundle that none of the dependencies makes is dormant. It is loaded only where some other
    /// module is installed too, with files of which nothing is known here.
    pub fn is_dormant(&self, bundle: &str) -> bool {
        if self.has_all_source {
            return !self.declared.makes(bundle);
        }
        let owner = bundle.split('.').next().unwrap_or_default();
        !self.declared.has_module(owner)
    }

    /// Sorted by path, and read.
    pub fn own_files(&self) -> Vec<OwnFile<'a>> {
        let mut own = BTreeMap::new();
        for directive in self.declared.directives_of(&self.module.name) {
            let added = self.declared.files_added_by(&directive);
            for file in added.filter(|file| file.addon() == self.module.name) {
                if !self.declared.bundle(directive.bundle).contains(file) {
                    continue;
                }
                let bundles = Vec::new();
                let entry = own.entry(&file.path).or_insert(OwnFile { file, bundles });
                if !self.is_dormant(directive.bundle) && !entry.bundles.contains(&directive.bundle)
                {
                    entry.bundles.push(directive.bundle);
                }
            }
        }
        self.disk.read_all(own.values().map(|own| own.file));
        own.into_values().collect()
    }
}
