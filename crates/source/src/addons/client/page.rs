//! What the scripts and templates that are loaded together offer each other.

use std::cell::OnceCell;

use odoo_facts::changes;
use rustc_hash::FxHashMap;

use super::bundle::FileSet;
use super::files::{ClientFile, ClientFiles, Kind};
use super::js::Script;
use super::templates::Template;
use crate::addons::lookup::Lookup;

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

/// The files that a page of the browser may have loaded. None is read before a question needs it.
pub struct Page<'a> {
    disk: &'a ClientFiles<'a>,
    files: Vec<&'a ClientFile>,
    members: FileSet,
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
            templates: OnceCell::new(),
        }
    }

    fn read(&self, kind: Kind, is_wanted: impl Fn(&ClientFile) -> bool) -> Vec<&'a ClientFile> {
        let mut files = self.files.clone();
        files.retain(|file| file.kind == kind && is_wanted(file));
        self.disk.read_all(files.iter().copied());
        files
    }

    fn scripts(&self, is_wanted: impl Fn(&ClientFile) -> bool) -> Vec<&'a Script> {
        let files = self.read(Kind::Script, is_wanted).into_iter();
        files.filter_map(|file| self.disk.script(file)).collect()
    }

    /// Whether a script can import this name. Most are found by their path, with no other file
    /// read.
    pub fn module(&self, name: &str) -> Lookup<()> {
        if let Some(file) = self.disk.file_of_module(name)
            && self.members.contains(file)
        {
            let version = self.disk.library.version;
            match self.disk.script(file) {
                Some(script) if file.is_module(script, version) => return Lookup::Found(()),
                Some(_) => {}
                None => return Lookup::Unknown,
            }
        }
        let defines = |script: &&Script| script.defines.iter().any(|own| **own == *name);
        // An alias mostly starts with the name of the addon that gives it.
        let addon = name.trim_start_matches('@').split(['/', '.']).next();
        let likely = self.scripts(|file| Some(file.addon()) == addon);
        if likely.iter().any(defines) {
            return Lookup::Found(());
        }
        let all = self.scripts(|_| true);
        if all.iter().any(defines) {
            Lookup::Found(())
        } else if all.iter().any(|script| script.has_computed_define) {
            Lookup::Unknown
        } else {
            Lookup::Missing
        }
    }

    /// Whether there is a template of this name.
    pub fn template(&self, name: &str) -> Lookup<()> {
        if self.first_template(name).is_some() {
            return Lookup::Found(());
        }
        let registers = |script: &&Script| script.registered_templates.contains(&name.into());
        if self.templates().is_open || self.scripts(|_| true).iter().any(registers) {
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
