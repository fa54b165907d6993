//! What `verify`, `promote` and `compare` have found of each batch, as data.

use schemars::JsonSchema;
use sdd_base::text;
use serde::Serialize;

use crate::functional::batch::Batch;
use crate::functional::recovery::verify::Checked;

const MAX_PROBLEMS: usize = 20;
const MAX_PROBLEM_CHARS: usize = 500;

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Standing {
    Holds,
    Differs,
    NotApplied,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Verdict {
    id: String,
    title: String,
    standing: Standing,
    problems: Vec<String>,
    /// How many more problems there are.
    omitted: usize,
}

impl Verdict {
    pub fn of_problems(batch: &Batch, problems: &[String]) -> Self {
        let standing = if problems.is_empty() {
            Standing::Holds
        } else {
            Standing::Differs
        };
        let shown = problems.iter().take(MAX_PROBLEMS);
        Self {
            id: batch.id.clone(),
            title: batch.title.clone(),
            standing,
            problems: shown
                .map(|line| text::clip(line, MAX_PROBLEM_CHARS))
                .collect(),
            omitted: problems.len().saturating_sub(MAX_PROBLEMS),
        }
    }

    pub fn of_check(Checked { batch, findings }: &Checked) -> Self {
        match findings {
            Some(findings) => Self::of_problems(batch, &findings.problems),
            None => Self {
                standing: Standing::NotApplied,
                ..Self::of_problems(batch, &[])
            },
        }
    }
}
