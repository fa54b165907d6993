//! The files that bundles name. Each is found and read at most once in a call.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use odoo_facts::changes;
use rayon::prelude::*;

use super::glob::{self, WILDCARDS};
use super::js::{self, Header, Script};
use super::style::Style;
use crate::addons::cache::ReadAs;
use crate::addons::file::{Broken, Language, Text};
use crate::addons::folders::files_of;
use crate::addons::library::Library;
use crate::addons::place::Place;
use crate::addons::xml::Document;

/// Fewer files than this are read sooner by one thread.
const FILES_PER_TASK: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Script,
    Templates,
    Scss,
    /// CSS, and the languages that are compiled apart from SCSS.
    OtherStyle,
}

impl Kind {
    /// `None` for a file that no bundle takes.
    pub(super) fn of(path: &str) -> Option<Self> {
        match path.rsplit('.').next()? {
            "js" => Some(Self::Script),
            "xml" => Some(Self::Templates),
            "scss" => Some(Self::Scss),
            "css" | "sass" | "less" => Some(Self::OtherStyle),
            _ => None,
        }
    }
}

enum Content {
    Script(Box<Script>),
    Templates(Document),
    Style(Style),
    Broken(Broken),
}

/// A path in a bundle. There need be no such file: Odoo then looks for an attachment.
pub struct ClientFile {
    /// It starts with the name of the addon, as in `web/static/src/env.js`.
    pub path: String,
    pub kind: Kind,
    content: OnceLock<Option<Arc<Content>>>,
    /// The content of a script that may add to a registry, and `None` for any other.
    registering: OnceLock<Option<Arc<Content>>>,
}

impl ClientFile {
    pub fn addon(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    /// The path from its addon's folder.
    pub fn path_in_addon(&self) -> &str {
        self.path.split_once('/').unwrap_or_default().1
    }

    /// Whether it is someone else's code, which the addon only ships.
    pub fn is_library(&self) -> bool {
        self.path_in_addon().starts_with("static/lib") || self.path.ends_with(".min.js")
    }

    /// Whether Odoo turns its `import` and `export` into a module of the web client.
    pub fn is_module(&self, script: &Script, version: u32) -> bool {
        let inside = self.path_in_addon();
        match script.header {
            Header::Module => true,
            Header::Ignore => false,
            Header::None => {
                !changes::MODULE_HEADER.has(version)
                    && (inside.starts_with("static/src") || inside.starts_with("static/tests"))
            }
        }
    }
}

/// Finds and reads the client files of all modules, for one call.
///
/// A path always gives the same [`ClientFile`], so two of them may be compared by address.
pub struct ClientFiles<'a> {
    pub library: &'a Library<'a>,
    by_path: FrozenMap<String, Arc<ClientFile>>,
    by_pattern: FrozenMap<String, Vec<Arc<ClientFile>>>,
    /// The sorted paths of all files under a folder, from that folder.
    listings: FrozenMap<String, Vec<String>>,
}

impl<'a> ClientFiles<'a> {
    pub fn new(library: &'a Library<'a>) -> Self {
        Self {
            library,
            by_path: FrozenMap::new(),
            by_pattern: FrozenMap::new(),
            listings: FrozenMap::new(),
        }
    }

    /// The files that an entry of a bundle stands for, in Odoo's order.
    pub fn matching(&self, pattern: &str) -> &[Arc<ClientFile>] {
        if let Some(known) = self.by_pattern.get(pattern) {
            return known;
        }
        let parts = parts_of(pattern);
        let paths = match parts.iter().position(|part| part.contains(WILDCARDS)) {
            Some(first_wildcard) => self.search(&parts, first_wildcard),
            None => vec![parts.join("/")],
        };
        let files = paths.into_iter().filter_map(|path| self.shared(path));
        self.by_pattern.insert(pattern.to_owned(), files.collect())
    }

    /// The file at a path, if it is on the disk.
    pub fn existing(&self, path: &str) -> Option<&ClientFile> {
        let file = self.matching(path).first()?;
        self.content(file).map(|_| &**file)
    }

    /// The file that would have a name such as `@web/core/registry`, if it is on the disk.
    pub fn file_of_module(&self, name: &str) -> Option<&ClientFile> {
        let paths = js::names::paths_of(name);
        paths.iter().find_map(|path| self.existing(path))
    }

    fn shared(&self, path: String) -> Option<Arc<ClientFile>> {
        let file = ClientFile {
            path: path.clone(),
            kind: Kind::of(&path)?,
            content: OnceLock::new(),
            registering: OnceLock::new(),
        };
        self.by_path.insert(path.clone(), Arc::new(file));
        self.by_path.map_get(&path, Arc::clone)
    }

    fn search(&self, parts: &[&str], first_wildcard: usize) -> Vec<String> {
        // Most patterns lie in `static/src`, so they share one listing of it.
        let depth = match parts {
            [_, _, "src", ..] => first_wildcard.min(3),
            _ => first_wildcard,
        };
        let folder = parts[..depth].join("/");
        let listing = self.listing(&folder);
        let prefix = parts[depth..first_wildcard].join("/");
        let first = listing.partition_point(|path| *path < prefix);
        let near = listing[first..].iter();
        near.take_while(|path| path.starts_with(&prefix))
            .filter(|path| glob::matches(&parts[depth..], path))
            .map(|path| format!("{folder}/{path}"))
            .collect()
    }

    fn listing(&self, folder: &str) -> &[String] {
        if let Some(known) = self.listings.get(folder) {
            return known;
        }
        let mut paths = Vec::new();
        if let Some(dir) = self.on_disk(folder) {
            paths = files_through_links(&dir);
        }
        self.listings.insert(folder.to_owned(), paths)
    }

    /// Odoo serves only what is under the `static` folder of an addon.
    fn on_disk(&self, path: &str) -> Option<PathBuf> {
        let (addon, inside) = path.split_once('/')?;
        if inside.split('/').next() != Some("static") || inside.contains('\\') {
            return None;
        }
        // The library would ask the instance about a name that has no folder.
        if !self.has_source(addon) {
            return None;
        }
        match self.library.place(addon) {
            Place::Source(dir, _) => Some(dir.join(inside)),
            _ => None,
        }
    }

    pub fn has_source(&self, addon: &str) -> bool {
        self.library.loaded(addon).is_some() || self.library.folder_of(addon).is_some()
    }

    fn content<'f>(&self, file: &'f ClientFile) -> Option<&'f Content> {
        let content = file.content.get_or_init(|| {
            let path = self.on_disk(&file.path)?;
            let read = || read_content(&path, file.kind).unwrap_or_else(Content::Broken);
            self.library.reader().file(&path, ReadAs::Client, read)
        });
        content.as_deref()
    }

    /// Reads these files in parallel, ahead of the questions about them.
    pub fn read_all<'f>(&self, files: impl Iterator<Item = &'f ClientFile>) {
        let unread: Vec<_> = files.filter(|file| file.content.get().is_none()).collect();
        let tasks = unread.par_iter().with_min_len(FILES_PER_TASK);
        tasks.for_each(|file| {
            self.content(file);
        });
    }

    /// Those of these scripts that may add to a registry. Most do not, and are not even scanned.
    pub(super) fn registering_scripts<'f>(
        &self,
        files: &[&'f ClientFile],
    ) -> impl Iterator<Item = Result<&'f Script, &'f Broken>> {
        let read = |file: &&'f ClientFile| {
            file.registering
                .get_or_init(|| self.read_if_registering(file))
        };
        let unread = files.iter().filter(|file| file.registering.get().is_none());
        let tasks = Vec::from_iter(unread).into_par_iter();
        tasks.with_min_len(FILES_PER_TASK).for_each(|file| {
            read(file);
        });
        files
            .iter()
            .map(read)
            .filter_map(|content| match content.as_deref()? {
                Content::Script(script) => Some(Ok(&**script)),
                Content::Broken(broken) => Some(Err(broken)),
                _ => None,
            })
    }

    fn read_if_registering(&self, file: &ClientFile) -> Option<Arc<Content>> {
        if let Some(content) = file.content.get() {
            return content.clone();
        }
        let path = self.on_disk(&file.path)?;
        let read = || match Text::read(&path, Language::Other) {
            Ok(text) if !js::may_register(&text) => None,
            Ok(text) => Some(Arc::new(Content::Script(Box::new(js::scan(&text))))),
            Err(broken) => Some(Arc::new(Content::Broken(broken))),
        };
        let cached = self
            .library
            .reader()
            .file(&path, ReadAs::Registering, read)?;
        let content = Option::clone(&cached)?;
        file.content.get_or_init(|| Some(content)).clone()
    }

    pub fn script<'f>(&self, file: &'f ClientFile) -> Option<&'f Script> {
        match self.content(file)? {
            Content::Script(script) => Some(script),
            _ => None,
        }
    }

    pub fn document<'f>(&self, file: &'f ClientFile) -> Option<&'f Document> {
        match self.content(file)? {
            Content::Templates(document) => Some(document),
            _ => None,
        }
    }

    pub fn style<'f>(&self, file: &'f ClientFile) -> Option<&'f Style> {
        match self.content(file)? {
            Content::Style(style) => Some(style),
            _ => None,
        }
    }

    /// Why a file that exists has no content.
    pub fn broken<'f>(&self, file: &'f ClientFile) -> Option<&'f Broken> {
        match self.content(file)? {
            Content::Broken(broken) => Some(broken),
            _ => None,
        }
    }

    /// The first syntax error of a script. This parses it, which takes far longer than the scan.
    pub fn syntax_fault(&self, file: &ClientFile) -> Option<Broken> {
        let path = self.on_disk(&file.path)?;
        let parse = || js::first_fault(&Text::read(&path, Language::Other).ok()?);
        let reader = self.library.reader();
        let fault = reader.file(&path, ReadAs::ScriptSyntax, parse)?;
        Option::clone(&fault)
    }
}

/// The parts of a path, with `.` and `..` worked out.
fn parts_of(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.trim().split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            "**" if parts.last() == Some(&"**") => {}
            _ => parts.push(part),
        }
    }
    parts
}

/// It enters a link to a folder, but none inside that, so that a circle of links ends.
fn files_through_links(dir: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    for path in files_of(dir, &|_| true) {
        if Kind::of(&path).is_some() {
            paths.push(path);
        } else if !path.contains('.') {
            let inner = files_of(&dir.join(&path), &|_| true);
            paths.extend(inner.iter().map(|inner| format!("{path}/{inner}")));
        }
    }
    paths.sort();
    paths
}

fn read_content(path: &Path, kind: Kind) -> Result<Content, Broken> {
    let text = Text::read(path, Language::Other)?;
    Ok(match kind {
        Kind::Script => Content::Script(Box::new(js::scan(&text))),
        Kind::Templates => Content::Templates(Document::parse(&text)?),
        Kind::Scss => Content::Style(Style::scan(&text)),
        Kind::OtherStyle => Content::Style(Style::default()),
    })
}
