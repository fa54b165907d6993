//! What is wrong with new values, and what they would mean for a project.

use super::places::{self, SPECS_KEYS};
use super::problem::{Problem, Weight};
use super::{names, unusable};
use crate::phrase::{Phrase, say};
use crate::pipeline::spec::overview;
use crate::project::config::Keys;
use crate::project::{Config, Project, specs};

/// New values for some keys, in one project. A fault of another key does not hold them up.
pub struct Change<'a> {
    pub keys: &'a Keys,
    pub before: &'a Project,
    /// The project with the config that it would then have.
    pub after: &'a Project,
}

/// The problems of these values that are the same in every project.
pub(super) fn value_problems(keys: &Keys) -> Vec<Problem> {
    let mut problems = unusable::problems(keys);
    problems.extend(names::problems(&Config::default().layered(keys).config));
    problems
}

impl Change<'_> {
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = value_problems(self.keys);
        problems.extend(self.place_problems());
        problems
    }

    pub(super) fn place_problems(&self) -> Vec<Problem> {
        let mut problems = places::problems(self.after);
        problems.retain(|problem| self.bears_on(&problem.key));
        if problems
            .iter()
            .all(|problem| problem.weight != Weight::Fatal)
        {
            problems.extend(self.hidden_specs());
        }
        problems
    }

    fn bears_on(&self, key: &str) -> bool {
        let is_set = |key: &str| self.keys.contains_key(key);
        is_set(key) || (SPECS_KEYS.contains(&key) && is_set("specsMode"))
    }

    /// The plugin moves no folder, so a spec stays where it is and is no longer found.
    fn hidden_specs(&self) -> Option<Problem> {
        let key = SPECS_KEYS
            .iter()
            .find(|key| self.keys.contains_key(**key))?;
        let old = specs::base(self.before);
        let new = specs::base(self.after);
        if old == new {
            return None;
        }
        let mut ids = overview::in_progress(self.before);
        ids.retain(|id| !specs::is_spec(&new.join(id)));
        if ids.is_empty() {
            return None;
        }
        let words = say!(
            "settings.hides_specs",
            count = ids.len(),
            ids = Phrase::list(&ids, 20),
            old = old.display().to_string(),
            new = new.display().to_string()
        );
        Some(Problem::new(key, Weight::Doubt, words))
    }
}
