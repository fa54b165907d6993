//! Which modules touch a model, told without parsing them.

use std::path::Path;

use rayon::prelude::*;
use sdd_base::text::regex;

use super::Library;
use crate::addons::cache::{ReadAs, Reader};
use crate::addons::file::{Language, Text};
use crate::addons::folders::files_of;
use crate::addons::place::Place;

/// One class, as a search of the text shows it.
struct Named {
    model: Box<str>,
    is_extension: bool,
}

/// A module that has a class for some model.
pub struct Touch<'n> {
    pub module: &'n str,
    pub makes_it: bool,
}

impl Library<'_> {
    /// Of all modules whose source is at hand, by name.
    pub fn modules_touching(&self, model: &str) -> Vec<Touch<'_>> {
        let touch = |module: &'_ String| {
            let Place::Source(dir, _) = self.place(module) else {
                return None;
            };
            let reader = self.cache.reader();
            let all = reader.cached(dir, ReadAs::ModelNames, |reader| read(reader, dir));
            let own = all.iter().filter(|one| *one.model == *model);
            own.map(|one| !one.is_extension).max()
        };
        let found = self.names().par_iter().filter_map(|module| {
            let makes_it = touch(module)?;
            Some(Touch { module, makes_it })
        });
        found.collect()
    }
}

fn read(reader: &Reader, dir: &Path) -> Vec<Named> {
    let may_hold_models = |folder: &str| {
        let is_other = matches!(
            folder,
            "static" | "i18n" | "tests" | "data" | "views" | "migrations"
        );
        // A folder's stamp changes when it gets a new file.
        !is_other && reader.watch(&dir.join(folder))
    };
    reader.watch(dir);
    let mut found = Vec::new();
    for name in files_of(dir, &may_hold_models) {
        let path = dir.join(&name);
        if name.ends_with(".py")
            && reader.watch(&path)
            && let Ok(text) = Text::read(&path, Language::Python)
        {
            found.extend(text.content.split("\nclass ").skip(1).filter_map(named_in));
        }
    }
    found
}

fn named_in(class: &str) -> Option<Named> {
    let name = regex!(r#"\n[ \t]+_name\s*=\s*['"]([\w.]+)"#).captures(class);
    let parents = regex!(r#"\n[ \t]+_inherit\s*=\s*([\[(][^\])]*|['"][\w.]+)"#).captures(class);
    let parents = parents.as_ref().map_or("", |found| &found[1]);
    let mut parents = regex!(r"[\w.]+").find_iter(parents).map(|one| one.as_str());
    Some(match name {
        Some(name) => Named {
            model: name[1].into(),
            is_extension: parents.any(|parent| *parent == name[1]),
        },
        None => Named {
            model: parents.next()?.into(),
            is_extension: true,
        },
    })
}
