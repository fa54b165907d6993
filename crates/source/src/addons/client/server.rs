//! The bundles of a server on which certain modules are installed.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::{Bundle, Recipes};
use super::directive::{Action, Directive};
use super::files::{ClientFile, ClientFiles, Kind};
use super::page::Page;
use super::registries::Registries;
use super::style_scope::StyleScope;
use crate::addons::library::Library;
use crate::addons::module::Module;
use crate::addons::python::Literal;
use crate::addons::workers::with_room;

/// The script that starts all others. A bundle without it is loaded into some other bundle's page.
const LOADER: &str = "web/static/src/module_loader.js";
/// The sequence of a module whose manifest gives none.
const DEFAULT_SEQUENCE: i64 = 100;

/// Whether only tests load the bundle.
pub fn is_for_tests(bundle: &str) -> bool {
    let name = bundle.split_once('.').map_or(bundle, |(_, name)| name);
    name.split('_')
        .any(|word| matches!(word, "test" | "tests" | "qunit" | "tours"))
}

/// Assembles each bundle and each page when it is first asked for.
pub struct Server<'a> {
    pub disk: &'a ClientFiles<'a>,
    modules: BTreeSet<&'a str>,
    recipes: Recipes<'a>,
    /// The bundles that include a bundle directly.
    includers: FxHashMap<&'a str, Vec<&'a str>>,
    bundles: RefCell<FxHashMap<&'a str, Rc<Bundle<'a>>>>,
    pages: RefCell<FxHashMap<&'a str, Rc<Page<'a>>>>,
    styles: RefCell<FxHashMap<&'a str, Rc<StyleScope<'a>>>>,
    registries: OnceCell<Registries<'a>>,
    any_page: OnceCell<Rc<Page<'a>>>,
    test_page: OnceCell<Rc<Page<'a>>>,
}

impl<'a> Server<'a> {
    /// It takes the manifests of all `modules`, and the records of those in `with_data`.
    pub(super) fn new(
        disk: &'a ClientFiles<'a>,
        modules: BTreeSet<&'a str>,
        with_data: &[&'a Module],
    ) -> Self {
        let mut directives = Vec::new();
        for name in in_asset_order(disk.library, &modules) {
            if let Some(manifest) = disk.library.place(name).manifest() {
                directives.extend(Directive::in_manifest(name, manifest));
            }
        }
        for module in with_data {
            let records = module.asset_steps.iter().map(|step| module.record(*step));
            directives.extend(records.filter_map(Directive::in_record));
        }
        directives.sort_by_cached_key(Directive::turn);

        let mut recipes = Recipes::default();
        let mut includers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for directive in directives {
            if directive.action == Action::Include {
                let direct = includers.entry(directive.path).or_default();
                direct.push(directive.bundle);
            }
            recipes.entry(directive.bundle).or_default().push(directive);
        }
        Self {
            disk,
            modules,
            recipes,
            includers,
            bundles: RefCell::default(),
            pages: RefCell::default(),
            styles: RefCell::default(),
            registries: OnceCell::new(),
            any_page: OnceCell::new(),
            test_page: OnceCell::new(),
        }
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.modules.contains(name)
    }

    /// Whether the module after which the bundle is named fills it, or another bundle includes it.
    pub fn makes(&self, bundle: &str) -> bool {
        let owner = bundle.split('.').next().unwrap_or_default();
        let mut directives = self.recipes.get(bundle).into_iter().flatten();
        self.includers.contains_key(bundle) || directives.any(|one| one.module == owner)
    }

    pub fn bundle(&self, name: &'a str) -> Rc<Bundle<'a>> {
        let mut bundles = self.bundles.borrow_mut();
        let assemble = || Rc::new(Bundle::assemble(name, &self.recipes, self.disk));
        Rc::clone(bundles.entry(name).or_insert_with(assemble))
    }

    pub fn styles(&self, name: &'a str) -> Rc<StyleScope<'a>> {
        let mut styles = self.styles.borrow_mut();
        let read = || Rc::new(StyleScope::of(&self.bundle(name), self.disk));
        Rc::clone(styles.entry(name).or_insert_with(read))
    }

    /// The bundle itself, and then all that include it, but for those of tests.
    pub fn with_includers(&self, name: &'a str) -> Vec<&'a str> {
        let mut all = vec![name];
        let mut next = 0;
        while let Some(included) = all.get(next) {
            for includer in self.includers.get(included).into_iter().flatten() {
                if !all.contains(includer) && !is_for_tests(includer) {
                    all.push(includer);
                }
            }
            next += 1;
        }
        all
    }

    /// All that may be loaded together with a bundle.
    pub fn page(&self, name: &'a str) -> Rc<Page<'a>> {
        let mut pages = self.pages.borrow_mut();
        Rc::clone(pages.entry(name).or_insert_with(|| self.make_page(name)))
    }

    fn make_page(&self, name: &'a str) -> Rc<Page<'a>> {
        if is_for_tests(name) {
            let make = || self.page_of_all(|_| true);
            return Rc::clone(self.test_page.get_or_init(make));
        }
        if !self.stands_alone(name) {
            return self.any_page();
        }
        let names = self.with_includers(name).into_iter();
        let bundles: Vec<_> = names.map(|name| self.bundle(name)).collect();
        let files = bundles.iter().flat_map(|bundle| &bundle.files);
        Rc::new(Page::of(self.disk, files.copied()))
    }

    /// Whether the bundle starts a page. Then it is known what that page holds, and in which order.
    fn stands_alone(&self, name: &'a str) -> bool {
        let bundle = self.bundle(name);
        let mut loader = self.disk.matching(LOADER).iter();
        loader.any(|file| bundle.contains(file))
    }

    /// The files of all bundles but those of tests, for code that may run on any page.
    pub fn any_page(&self) -> Rc<Page<'a>> {
        let make = || self.page_of_all(|name| !is_for_tests(name));
        Rc::clone(self.any_page.get_or_init(make))
    }

    /// The backend comes first, because most bundles that are loaded later are loaded into it.
    fn page_of_all(&self, is_wanted: impl Fn(&str) -> bool) -> Rc<Page<'a>> {
        let mut names: Vec<_> = self.recipes.keys().copied().collect();
        names.retain(|name| is_wanted(name));
        names.sort_by_key(|name| (*name != "web.assets_backend", *name));
        let directives = names.iter().flat_map(|name| &self.recipes[name]);
        let files = directives.flat_map(|directive| self.files_added_by(directive));
        Rc::new(Page::of(self.disk, files))
    }

    /// What the scripts of all bundles add, but for those of tests.
    pub fn registries(&self) -> &Registries<'a> {
        self.registries.get_or_init(|| {
            let mut by_module: BTreeMap<_, Vec<_>> = BTreeMap::new();
            let live = self.recipes.iter().filter(|(name, _)| !is_for_tests(name));
            for directive in live.flat_map(|(_, directives)| directives) {
                let scripts = self
                    .files_added_by(directive)
                    .filter(|file| may_register(file));
                by_module
                    .entry(directive.module)
                    .or_default()
                    .extend(scripts);
            }
            // Most keys are from `web`. After it, the modules that are soonest read come first.
            let web = by_module.remove("web");
            let mut groups: Vec<_> = by_module.into_values().collect();
            groups.sort_by_key(Vec::len);
            groups.splice(..0, web);
            Registries::of(self.disk, groups)
        })
    }

    pub(super) fn files_added_by(
        &self,
        directive: &Directive,
    ) -> impl Iterator<Item = &'a ClientFile> + use<'a> {
        let files = if directive.adds_files() {
            self.disk.matching(directive.path)
        } else {
            &[]
        };
        files.iter().map(|file| &**file)
    }

    /// Sorted by their bundle.
    pub fn directives_of(&self, module: &str) -> Vec<Directive<'a>> {
        let all = self.recipes.values().flatten();
        let mut own: Vec<_> = all.filter(|one| one.module == module).copied().collect();
        own.sort_by_key(|directive| directive.bundle);
        own
    }
}

/// The libraries of `web` are large, and know nothing of its registries.
fn may_register(file: &ClientFile) -> bool {
    file.kind == Kind::Script && !file.path.starts_with("web/static/lib/")
}

/// Odoo sorts applications first, then by sequence and name, and puts before each module what it
/// depends on.
fn in_asset_order<'a>(library: &'a Library, modules: &BTreeSet<&'a str>) -> Vec<&'a str> {
    let mut sorted = Vec::from_iter(modules.iter().copied());
    sorted.sort_by_cached_key(|name| {
        let value = |key| library.place(name).manifest()?.get(key);
        let is_application = value("application").and_then(Literal::truth) == Some(true);
        match value("sequence") {
            Some(Literal::Int(sequence)) => (!is_application, *sequence),
            _ => (!is_application, DEFAULT_SEQUENCE),
        }
    });
    let mut order = Vec::new();
    let mut seen = FxHashSet::default();
    for name in sorted {
        add_after_dependencies(library, name, &mut seen, &mut order);
    }
    order
}

fn add_after_dependencies<'a>(
    library: &'a Library,
    name: &'a str,
    seen: &mut FxHashSet<&'a str>,
    order: &mut Vec<&'a str>,
) {
    if !seen.insert(name) {
        return;
    }
    for dependency in library.depends(name) {
        with_room(|| add_after_dependencies(library, dependency, seen, order));
    }
    order.push(name);
}
