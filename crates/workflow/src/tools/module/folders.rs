//! Which of the project's folders a module's name stands for. A project may hold an old copy of a
//! module beside the real one.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use odoo_source::addons;
use sdd_base::disk::slashed;
use sdd_base::text;

use crate::error::Result;
use crate::pipeline::Position;
use crate::project::Project;
use crate::project::edits::{Author, Edits};

/// The folders of the project's modules, from its root, by name. The likeliest comes first.
pub struct Folders(BTreeMap<String, Vec<String>>);

impl Folders {
    pub fn of(project: &Project) -> Result<Self> {
        let position = Position::of(project);
        let author = position
            .writing_spec()
            .map_or(Author::Conversation, Author::Spec);
        let edits = Edits::of(project, author)?;
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for dir in addons::modules_under(&project.root).map(|folder| slashed(&folder)) {
            let name = addons::name_of(&project.root, &dir);
            by_name.entry(name).or_default().push(dir);
        }
        for dirs in by_name.values_mut().filter(|dirs| dirs.len() > 1) {
            // The sort is stable, so of equals the one nearest to the root stays first.
            dirs.sort_by_key(|dir| {
                let last_edit = edits.last_in(dir).map(str::to_owned);
                (
                    looks_like_a_copy(dir),
                    Reverse(last_edit),
                    !is_in_addons(dir),
                )
            });
        }
        Ok(Self(by_name))
    }

    pub fn chosen(&self, name: &str) -> Option<&String> {
        self.0.get(name)?.first()
    }

    pub fn all_chosen(&self) -> impl Iterator<Item = &String> {
        self.0.values().filter_map(|dirs| dirs.first())
    }

    pub fn by_name(&self) -> BTreeMap<String, String> {
        let chosen = |name: &String| Some((name.clone(), self.chosen(name)?.clone()));
        self.0.keys().filter_map(chosen).collect()
    }

    /// What the model must know if several folders have this name.
    pub fn note_on(&self, name: &str) -> Option<String> {
        let (chosen, others) = self.0.get(name)?.split_first()?;
        if others.is_empty() {
            return None;
        }
        Some(format!(
            "The project has more than one module named {name}. The plugin checks and records \
             {chosen}, and not {}. Odoo loads the first on its addons path, so tell the person.",
            text::list(others, 5)
        ))
    }
}

fn folders_above(dir: &str) -> &str {
    Path::new(dir)
        .parent()
        .and_then(Path::to_str)
        .unwrap_or_default()
}

fn looks_like_a_copy(dir: &str) -> bool {
    let words = text::regex!(r"(?i)(^|[^a-z])(backups?|bak|old|copy|archive|orig|tmp)([^a-z]|$)");
    words.is_match(folders_above(dir))
}

fn is_in_addons(dir: &str) -> bool {
    folders_above(dir).contains("addons")
}
