//! The rules as the settings page meets them: its values hold in every project at once.

use serde::Serialize;

use super::change::{Change, value_problems};
use super::problem::{Problem, Weight};
use super::{places, stored};
use crate::phrase::{Language, say};
use crate::project::Project;
use crate::project::config::Keys;

/// What the page shows under a key's field.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Remark {
    key: String,
    text: String,
    prevents_saving: bool,
}

/// The remarks on these changes to the host's settings, and on the stored values that they leave.
///
/// `open` are the projects that the host works in. `elsewhere` stands for any other project.
pub fn remarks(
    changes: &Keys,
    open: &[Project],
    elsewhere: &Project,
    language: Language,
) -> Vec<Remark> {
    let mut problems = value_problems(changes);
    for (key, value) in changes.iter().filter(|(key, _)| places::has_rule(key)) {
        let own = Keys::from_iter([(key.clone(), value.clone())]);
        problems.extend(place_problems(changes, &own, open, elsewhere));
    }
    // A stored fault must not keep the person from saving something else.
    let mut unchanged = Keys::clone(&elsewhere.host_keys);
    unchanged.retain(|key, _| !changes.contains_key(key));
    for mut problem in stored::of_values(&unchanged) {
        if problem.weight == Weight::Unusable {
            problem.words = say!("settings.ignored", problem = problem.words);
        }
        problem.weight = Weight::Doubt;
        problems.push(problem);
    }

    let mut remarks: Vec<Remark> = Vec::new();
    for problem in problems {
        let text = problem.words.in_language(language);
        let is_repeat = remarks.iter().any(|remark| {
            remark.text == text && (remark.key == problem.key || !problem.prevents_saving())
        });
        if !is_repeat {
            remarks.push(Remark {
                prevents_saving: problem.prevents_saving(),
                key: problem.key,
                text,
            });
        }
    }
    remarks
}

/// The problems of one of the changes, `own`, in the projects that do not override it.
fn place_problems(
    changes: &Keys,
    own: &Keys,
    open: &[Project],
    elsewhere: &Project,
) -> Vec<Problem> {
    let problems_in = |before: &Project| {
        let after = before.with_host_changes(changes);
        let in_host = after.host_config.keys();
        let in_force = after.config.keys();
        let is_overridden = own.keys().any(|key| in_force.get(key) != in_host.get(key));
        let change = Change {
            keys: own,
            before,
            after: &after,
        };
        (!is_overridden).then(|| change.place_problems())
    };
    let mut by_project = Vec::new();
    for project in open {
        by_project.extend(problems_in(project).map(|problems| (project, problems)));
    }
    if by_project.is_empty() {
        return problems_in(elsewhere).unwrap_or_default();
    }

    let is_everywhere = |problem: &Problem| by_project.iter().all(|(_, own)| own.contains(problem));
    let mut all = Vec::new();
    for (project, problems) in &by_project {
        for problem in problems {
            if is_everywhere(problem) || problem.weight == Weight::Doubt {
                all.push(problem.clone());
            } else {
                all.push(only_in(project, problem));
            }
        }
    }
    all
}

/// A relative path may be right in one project and lead nowhere in another. That is worth a warning,
/// unless it would stop the work there.
fn only_in(project: &Project, problem: &Problem) -> Problem {
    let weight = match problem.weight {
        Weight::Fatal => Weight::Fatal,
        _ => Weight::Doubt,
    };
    let project = project.root.display().to_string();
    let words = say!("settings.in_project", project, words = &problem.words);
    Problem::new(&problem.key, weight, words)
}
