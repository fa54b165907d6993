//! `odoo-sdd inspect`.

use odoo_source::addons::Cache;
use odoo_source::checks::surroundings::{Precedence, Surroundings};
use odoo_source::inspect::{self, Question};
use sdd_base::Refusal;

use crate::arguments::InspectOptions;
use crate::{discovery, sources};

pub fn run(options: &InspectOptions) -> Result<String, Refusal> {
    let root = discovery::existing(&options.path)?;
    let cache = Cache::default();
    let surroundings = Surroundings {
        root: &root,
        odoo_folders: sources::addons_folders(&options.sources, None)?,
        precedence: Precedence::Project,
        cache: &cache,
    };
    let question = Question {
        name: &options.name,
        dir: &root,
        also: &options.with,
    };
    let answer = inspect::inspect(&surroundings, &question)?;
    Ok(format!(
        "{}\n\n{}\n",
        answer.summary,
        answer.lines.join("\n")
    ))
}
