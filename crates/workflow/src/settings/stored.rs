//! What is wrong with the settings that a project has now, each with its way forward.

use sdd_base::text;

use super::change::value_problems;
use super::places;
use super::problem::{Problem, Weight};
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::project::Project;
use crate::project::config::Keys;

/// Where a value is stored, which is where it must be corrected.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Host,
    File,
}

pub struct Fault {
    pub origin: Origin,
    pub problem: Problem,
}

impl Fault {
    pub fn for_person(&self) -> Phrase {
        let way = match self.origin {
            Origin::Host => say!("settings.correct_on_page"),
            Origin::File => say!("settings.correct_in_file"),
        };
        Phrase::sentences([self.statement(), way])
    }

    pub fn for_model(&self) -> String {
        let way = match self.origin {
            Origin::Host => "Ask the person to correct it in DSH, under Settings, Odoo SDD.",
            Origin::File if self.problem.weight == Weight::Unusable => {
                "Correct it in .sdd/config.json with odoo_config mode=set, or ask the person to."
            }
            Origin::File => "Correct it with odoo_config mode=set.",
        };
        format!("{} {way}", self.statement())
    }

    fn statement(&self) -> Phrase {
        let problem = self.problem.with_key();
        if self.problem.weight == Weight::Unusable {
            return say!("settings.ignored", problem);
        }
        problem
    }
}

/// For the model, on a file that is no JSON object.
pub fn syntax_problem(error: &serde_json::Error) -> String {
    let why = text::clip(&error.to_string(), 200);
    format!(
        ".sdd/config.json is not a JSON object ({why}), so it is not applied. Ask the person to \
         correct it."
    )
}

/// The faults of stored values that are the same in every project.
pub fn of_values(keys: &Keys) -> Vec<Problem> {
    let mut problems = value_problems(keys);
    problems.retain(Problem::prevents_saving);
    problems
}

/// The faults of the host's settings and of the project's file. Those that stop work come first.
pub fn faults(project: &Project) -> Result<Vec<Fault>> {
    let file = project.config_file()?.held;
    let in_file: Keys = file.unchecked().unwrap_or_default();
    let in_host = project.host_config.keys();
    let in_force = project.config.keys();

    let mut faults = Vec::new();
    for problem in places::problems(project) {
        let key = &problem.key;
        let is_hosts = in_force[key] == in_host[key] && in_file.get(key) != Some(&in_force[key]);
        let origin = if is_hosts { Origin::Host } else { Origin::File };
        faults.push(Fault { origin, problem });
    }
    for (origin, keys) in [(Origin::File, &in_file), (Origin::Host, &project.host_keys)] {
        for problem in of_values(keys) {
            faults.push(Fault { origin, problem });
        }
    }
    Ok(faults)
}
