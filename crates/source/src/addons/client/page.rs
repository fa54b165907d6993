//! What the scripts and templates that are loaded together offer each other.

use std::cell::OnceCell;

use odoo_facts::changes;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::FileSet;
use super::files::{ClientFile, ClientFiles, Kind};
use super::js::{Script, names};
use super::templates::Template;
use crate::addons::lookup::Lookup;

/// Modules re-export each other in short chains. A longer one is a circle.
const MAX_REEXPORTS: usize = 4;

/// A template, with its place among all those of the page.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub template: Template<'a>,
    pub file: &'a ClientFile,
    pub turn: usize,
}

#[derive(Default)]
pub(super) struct Templates<'a> {
    /// The first of each name.
    pub named: FxHashMap<&'a str, Placed<'a>>,
    /// By the name of their parent, in order.
    pub extensions: FxHashMap<&'a str, Vec<Placed<'a>>>,
    /// A file could not be read, so it may hold any template.
    pub is_open: bool,
    names_parents_by_addon: bool,
}

impl<'a> Templates<'a> {
    /// The name of the template that a `t-inherit` in this addon stands for.
    pub fn parent_name(&self, written: &'a str, addon: &str) -> &'a str {
        if !self.names_parents_by_addon || self.named.contains_key(written) {
            return written;
        }
        let (addon, short) = written.split_once('.').unwrap_or((addon, written));
        let long = format!("{addon}.{short}");
        let mut candidates = [short, long.as_str()].into_iter();
        let found = candidates.find_map(|name| self.named.get_key_value(name));
        match found {
            Some((name, placed)) if placed.file.addon() == addon => name,
            _ => written,
        }
    }
}

/// What some scripts add to the registries.
#[derive(Default)]
struct Registries<'a> {
    keys: FxHashMap<&'a str, FxHashSet<&'a str>>,
    keys_anywhere: FxHashSet<&'a str>,
    open_categories: FxHashSet<&'a str>,
    has_unread_file: bool,
}

/// The files that a page of the browser may have loaded. Each index is made when it is first
/// needed, because making it reads the files.
pub struct Page<'a> {
    disk: &'a ClientFiles<'a>,
    files: Vec<&'a ClientFile>,
    members: FileSet,
    /// Most entries that a module needs are from `web`, and then no other addon is read.
    registries_of_web: OnceCell<Registries<'a>>,
    registries: OnceCell<Registries<'a>>,
    defined: OnceCell<FxHashSet<&'a str>>,
    templates: OnceCell<Templates<'a>>,
}

impl<'a> Page<'a> {
    pub(super) fn of(
        disk: &'a ClientFiles<'a>,
        files: impl IntoIterator<Item = &'a ClientFile>,
    ) -> Self {
        let mut members = FileSet::default();
        let files = files.into_iter().filter(|file| members.insert(file));
        Self {
            disk,
            files: files.collect(),
            members,
            registries_of_web: OnceCell::new(),
            registries: OnceCell::new(),
            defined: OnceCell::new(),
            templates: OnceCell::new(),
        }
    }

    fn read(&self, kind: Kind, is_wanted: impl Fn(&ClientFile) -> bool) -> Vec<&'a ClientFile> {
        let mut files = self.files.clone();
        files.retain(|file| file.kind == kind && is_wanted(file));
        self.disk.read_all(files.iter().copied());
        files
    }

    fn scripts(&self) -> impl Iterator<Item = &'a Script> {
        let files = self.read(Kind::Script, |_| true).into_iter();
        files.filter_map(|file| self.disk.script(file))
    }

    /// The file that has a name such as `@web/core/registry`. No other file is read for it.
    fn file_named(&self, name: &str) -> Option<&'a ClientFile> {
        let paths = names::paths_of(name);
        let mut files = paths.iter().filter_map(|path| self.disk.existing(path));
        files.find(|file| self.members.contains(file))
    }

    /// Whether a script can import this name.
    pub fn module(&self, name: &str) -> Lookup<()> {
        if let Some(file) = self.file_named(name) {
            let version = self.disk.library.version;
            match self.disk.script(file) {
                Some(script) if file.is_module(script, version) => return Lookup::Found(()),
                Some(_) => {}
                None => return Lookup::Unknown,
            }
        }
        let defined = self.defined.get_or_init(|| {
            let all = self.scripts().flat_map(|script| &script.defines);
            all.map(|name| &**name).collect()
        });
        if defined.contains(name) {
            Lookup::Found(())
        } else if self.scripts().any(|script| script.has_computed_define) {
            Lookup::Unknown
        } else {
            Lookup::Missing
        }
    }

    /// All that a module exports. `None` if that cannot be told.
    pub fn exports(&self, name: &str) -> Option<Vec<&'a str>> {
        self.exports_within(name, MAX_REEXPORTS)
    }

    fn exports_within(&self, name: &str, steps: usize) -> Option<Vec<&'a str>> {
        let file = self.file_named(name)?;
        let script = self.disk.script(file)?;
        let is_module = file.is_module(script, self.disk.library.version);
        if !is_module || script.has_unread_export || script.is_unbalanced {
            return None;
        }
        let mut exports: Vec<_> = script.exports.iter().map(|name| &**name).collect();
        for written in &script.reexports {
            let other = names::resolve(&file.path, written);
            exports.extend(self.exports_within(&other, steps.checked_sub(1)?)?);
        }
        Some(exports)
    }

    /// Whether a registry has a key.
    pub fn entry(&self, category: &str, key: &str) -> Lookup<()> {
        let has_key = |all: &Registries| all.keys.get(category).is_some_and(|it| it.contains(key));
        let read_web = || self.read_registries(|file| file.addon() == "web");
        if has_key(self.registries_of_web.get_or_init(read_web)) {
            return Lookup::Found(());
        }
        let all = self.registries();
        if has_key(all) {
            Lookup::Found(())
        } else if all.has_unread_file
            || all.keys_anywhere.contains(key)
            || all.open_categories.contains(category)
        {
            Lookup::Unknown
        } else {
            Lookup::Missing
        }
    }

    /// The keys that a registry is known to have, sorted.
    pub fn keys(&self, category: &str) -> Vec<&'a str> {
        let keys = self.registries().keys.get(category);
        let mut keys: Vec<_> = keys.into_iter().flatten().copied().collect();
        keys.sort_unstable();
        keys
    }

    fn registries(&self) -> &Registries<'a> {
        self.registries
            .get_or_init(|| self.read_registries(|_| true))
    }

    /// Odoo's own libraries are large, and know nothing of its registries.
    fn read_registries(&self, is_wanted: impl Fn(&ClientFile) -> bool) -> Registries<'a> {
        let may_register = |file: &ClientFile| !file.is_library() || file.addon() != "web";
        let mut all = Registries::default();
        for file in self.read(Kind::Script, |file| is_wanted(file) && may_register(file)) {
            let Some(script) = self.disk.script(file) else {
                all.has_unread_file |= self.disk.broken(file).is_some();
                continue;
            };
            for entry in &script.added {
                let keys = all.keys.entry(&entry.category).or_default();
                keys.insert(&entry.key.name);
            }
            let anywhere = script.added_anywhere.iter();
            all.keys_anywhere.extend(anywhere.map(|key| &**key));
            let open = script.open_categories.iter();
            all.open_categories.extend(open.map(|category| &**category));
        }
        all
    }

    /// Whether there is a template of this name.
    pub fn template(&self, name: &str) -> Lookup<()> {
        if self.first_template(name).is_some() {
            return Lookup::Found(());
        }
        let registers = |script: &Script| script.registered_templates.contains(&name.into());
        if self.templates().is_open || self.scripts().any(registers) {
            return Lookup::Unknown;
        }
        Lookup::Missing
    }

    /// The name of the template from which one in this file inherits.
    pub fn parent_of(&self, template: Template<'a>, file: &ClientFile) -> Option<&'a str> {
        let written = template.parent()?;
        Some(self.templates().parent_name(written, file.addon()))
    }

    /// The template that is the first to take a name.
    pub fn first_template(&self, name: &str) -> Option<Placed<'a>> {
        self.templates().named.get(name).copied()
    }

    /// Sorted.
    pub fn template_names(&self) -> Vec<&'a str> {
        let mut names: Vec<_> = self.templates().named.keys().copied().collect();
        names.sort_unstable();
        names
    }

    pub(super) fn templates(&self) -> &Templates<'a> {
        self.templates.get_or_init(|| self.read_templates())
    }

    fn read_templates(&self) -> Templates<'a> {
        let mut all = Templates {
            names_parents_by_addon: changes::PARENTS_BY_ADDON.has(self.disk.library.version),
            ..Templates::default()
        };
        let mut turn = 0;
        for file in self.read(Kind::Templates, |_| true) {
            let Some(document) = self.disk.document(file) else {
                all.is_open |= self.disk.broken(file).is_some();
                continue;
            };
            for template in Template::all_in(document) {
                turn += 1;
                let placed = Placed {
                    template,
                    file,
                    turn,
                };
                if let Some(name) = template.name() {
                    all.named.entry(name).or_insert(placed);
                } else if let Some(parent) = template.parent() {
                    let parent = all.parent_name(parent, file.addon());
                    all.extensions.entry(parent).or_default().push(placed);
                }
            }
        }
        all
    }
}
