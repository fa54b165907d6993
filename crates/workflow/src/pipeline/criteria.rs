//! The acceptance criteria of `spec.md`, and their rows in `test-plan.md`.

use std::collections::HashMap;
use std::ops::Range;

use sdd_base::digest::Digest;
use sdd_base::text::{
    regex, {self},
};
use serde::{Deserialize, Serialize};

use super::markdown::{
    Markdown, {self},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Static,
    Server,
    Rpc,
    Ui,
    Manual,
}

#[derive(Clone, Debug)]
pub struct Criterion {
    pub id: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub id: String,
    pub scenario: String,
    pub layer_text: String,
    pub status: String,
    status_span: Range<usize>,
    /// Where its id, scenario, layer and status stand, and how many cells it has.
    columns: ([usize; 4], usize),
}

/// `ac-1`, `**AC 1**` and `AC1` are one id.
pub fn normalize_id(typed: &str) -> String {
    let id = typed
        .replace(
            |c: char| c.is_whitespace() || matches!(c, '`' | '*' | '_'),
            "",
        )
        .to_uppercase();
    regex!(r"^AC[-.:#]").replace(&id, "AC").into_owned()
}

pub fn declared(spec: &str) -> Vec<Criterion> {
    let document = Markdown::parse(spec);
    let Some(section) = document.section("Acceptance Criteria") else {
        return Vec::new();
    };
    let start = regex!(
        r"(?i)^(?:#+\s+)?[*_`]*(AC[-_ .#]?\d+(?:[a-z]\b|(?:[.-]\d+)+)?)[*_`]*\s*[:：.)–—-]?[*_`]*\s*(.*)$"
    );
    let mut criteria: Vec<Criterion> = Vec::new();
    let mut indent = 0;
    for line in document
        .lines()
        .filter(|line| section.contains(&line.offset))
    {
        let (body, own_indent) = (
            markdown::without_marker(line.text),
            line.text.len() - line.text.trim_start().len(),
        );
        // Wrapped prose that happens to start with an id belongs to the criterion above.
        let is_wrapped =
            !criteria.is_empty() && own_indent > indent && body == line.text.trim_start();
        match (
            start.captures(body).filter(|_| !is_wrapped),
            criteria.last_mut(),
        ) {
            (Some(found), _) => {
                indent = own_indent;
                criteria.push(Criterion {
                    id: normalize_id(&found[1]),
                    text: found[2].to_owned(),
                });
            }
            (None, Some(last)) => last.text.extend([" ", body]),
            (None, None) => {}
        }
    }
    criteria
        .iter_mut()
        .for_each(|criterion| criterion.text = text::one_line(&criterion.text));
    criteria.retain(|criterion| !markdown::is_placeholder(&criterion.text));
    criteria
}

/// Where each cell of a table line is.
fn cells(line: &str) -> Vec<Range<usize>> {
    let bars = line
        .match_indices('|')
        .map(|(at, _)| at)
        .filter(|at| !line[..*at].ends_with('\\'));
    let mut cells: Vec<_> = bars
        .chain([line.len()])
        .scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end))
        .collect();
    cells.pop_if(|last| line[last.clone()].trim().is_empty());
    cells
        .into_iter()
        .skip(usize::from(line.trim_start().starts_with('|')))
        .collect()
}

pub fn rows(plan: &str) -> Vec<Row> {
    let document = Markdown::parse(plan);
    let mut columns = [0, 1, 2, 3];
    let mut rows = Vec::new();
    for line in document.lines().filter(|line| document.is_table_row(line)) {
        let cells = cells(line.text);
        let texts: Vec<_> = cells
            .iter()
            .map(|cell| line.text[cell.clone()].trim())
            .collect();
        let column = |name: &str| texts.iter().position(|text| plain(text).starts_with(name));
        if let [Some(id), Some(scenario), Some(layer), Some(status)] =
            ["ac", "scenario", "layer", "status"].map(column)
            && !texts[id].contains(|c: char| c.is_ascii_digit())
        {
            columns = [id, scenario, layer, status];
        } else if let [Some(id), Some(scenario), Some(layer), Some(status)] =
            columns.map(|column| texts.get(column))
            && regex!(r"^AC\d").is_match(&normalize_id(id))
        {
            let span = &cells[columns[3]];
            rows.push(Row {
                id: normalize_id(id),
                scenario: text::one_line(scenario),
                layer_text: plain(layer),
                status: (*status).to_owned(),
                status_span: line.offset + span.start..line.offset + span.end,
                columns: (columns, cells.len()),
            });
        }
    }
    rows
}

fn plain(cell: &str) -> String {
    cell.replace(['`', '*'], "").trim().to_lowercase()
}

/// The plan with a new status in the first row of each id, and nothing else touched.
pub fn with_statuses<'a>(
    plan: &str,
    statuses: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> String {
    let mut statuses: HashMap<_, _> = statuses.into_iter().collect();
    let (mut written, mut copied) = (String::new(), 0);
    for row in rows(plan) {
        if let Some(status) = statuses.remove(row.id.as_str()) {
            written += &format!("{} {status} ", &plan[copied..row.status_span.start]);
            copied = row.status_span.end;
        }
    }
    written + &plan[copied..]
}

impl Row {
    /// A line for another row of this one's table, with a place in this one's line.
    pub(super) fn sibling(&self, values: [&str; 4]) -> (usize, String) {
        let (columns, count) = self.columns;
        let cells: Vec<_> = (0..count)
            .map(|at| {
                columns
                    .iter()
                    .position(|column| *column == at)
                    .map_or("", |which| values[which])
            })
            .collect();
        (self.status_span.start, format!("| {} |", cells.join(" | ")))
    }

    pub fn layer(&self) -> Option<Layer> {
        serde_json::from_value(self.layer_text.split(['(', ' ']).next()?.into()).ok()
    }

    pub fn reads_pass(&self) -> bool {
        regex!(r"^pass(ed)?\s*([(（].*[)）])?$").is_match(&plain(&self.status))
    }

    pub fn reads_failed(&self) -> bool {
        regex!(r"^(fail(ed|s)?|red|blocked)\b").is_match(&plain(&self.status))
    }

    /// Whether it says that the check failed before the fix.
    pub fn reads_red(&self) -> bool {
        let status = plain(&self.status);
        regex!(r"^red\s*(\(.*\))?$").is_match(&status)
            || (self.reads_pass()
                && regex!(r"\bred\b|failed (before|first|without)").is_match(&status))
    }
}

/// A criterion with its one row.
#[derive(Clone, Debug)]
pub struct Planned {
    pub criterion: Criterion,
    pub row: Row,
}

impl Planned {
    /// Changes when what is to be proven changes, and evidence lapses with it.
    pub fn wording(&self) -> Digest {
        Digest::of_parts([
            &self.criterion.text,
            &self.row.scenario,
            &self.row.layer_text,
        ])
    }
}

/// The criteria that have exactly one row, and a sentence for each that has not and for each stray row.
pub fn pair(spec: &str, plan: &str) -> (Vec<Planned>, Vec<String>) {
    let criteria = declared(spec);
    let mut rows_of: HashMap<_, Vec<_>> = HashMap::new();
    for row in rows(plan)
        .into_iter()
        .filter(|row| !markdown::is_placeholder(&row.scenario))
    {
        rows_of.entry(row.id.clone()).or_default().push(row);
    }
    let (mut planned, mut problems) = (Vec::new(), Vec::new());
    if criteria.is_empty() {
        problems.push(
            "spec.md declares no criterion such as \"- [ ] AC1: ...\" under Acceptance Criteria"
                .to_owned(),
        );
    }
    for criterion in criteria {
        let id = &criterion.id;
        match rows_of.remove(id).unwrap_or_default().as_slice() {
            [row] => planned.push(Planned {
                row: row.clone(),
                criterion,
            }),
            [] => problems.push(format!(
                "test-plan.md has no row \"| {id} | scenario | layer | status |\" with a scenario"
            )),
            several => problems.push(format!(
                "test-plan.md has {} rows for {id}; keep one",
                several.len()
            )),
        }
    }
    let mut stray: Vec<_> = rows_of
        .into_keys()
        .map(|id| format!("test-plan.md has a row for {id}, which spec.md does not declare"))
        .collect();
    stray.sort();
    problems.append(&mut stray);
    (planned, problems)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_criteria_in_their_usual_forms() {
        let spec = "## Acceptance Criteria\n- [x] **AC1:** one\n  AC2 is wrapped\n1. ac-2) two\nAC3a：三\n- AC4: ...\n<!-- - AC5: no -->\n## Other\n- AC6: no";
        let found: Vec<_> = declared(spec)
            .into_iter()
            .map(|criterion| format!("{}={}", criterion.id, criterion.text))
            .collect();
        assert_eq!(found, ["AC1=one AC2 is wrapped", "AC2=two", "AC3A=三"]);
    }

    #[test]
    fn reads_rows_in_their_usual_forms() {
        let plan = "AC | Layer | Scenario | Status\r\n--|--|--|--\r\n`ac 1` | RPC | a \\| b | **Pass** (7)\r\n\r\n| AC2 | ui (tour) | c | |\r\n";
        let found = rows(plan);
        assert_eq!(
            (
                found[0].id.as_str(),
                found[0].scenario.as_str(),
                found[0].layer()
            ),
            ("AC1", "a \\| b", Some(Layer::Rpc))
        );
        assert!(
            found[0].reads_pass() && !found[1].reads_pass() && found[1].layer() == Some(Layer::Ui)
        );
        let written = with_statuses(plan, [("AC2", "fail"), ("AC9", "pass"), ("AC1", "red")]);
        assert_eq!(
            written,
            plan.replace("c | |", "c | fail |")
                .replace("**Pass** (7)", "red ")
        );
    }

    #[test]
    fn only_pass_closes_a_row() {
        let reads_pass =
            |status: &str| rows(&format!("| AC1 | s | rpc | {status} |"))[0].reads_pass();
        assert!(reads_pass("passed (0 failed)"));
        assert!(
            !reads_pass("not passed")
                && !reads_pass("pass?")
                && !reads_pass("bypass")
                && !reads_pass("<!-- pass -->")
        );
    }

    #[test]
    fn fuzz_test_plans() {
        let samples = [
            include_str!("../../../../demo/spec/test-plan.md"),
            "Status | AC | Layer | Scenario\n-|-|-|-\npass (red) | **AC-1** | `rpc` | a \\| b\n",
        ];
        sdd_base::fuzz::run(&samples, |plan| {
            let shape = |plan: &str| {
                rows(plan)
                    .into_iter()
                    .map(|row| (row.id, row.scenario, row.layer_text))
                    .collect::<Vec<_>>()
            };
            for row in rows(plan).iter().take(2) {
                let _ = (
                    row.layer(),
                    row.reads_red(),
                    row.reads_failed(),
                    row.sibling(["AC9", "", "", ""]),
                );
                // Writing a status closes that row, and rewords nothing that the person approved.
                let written = with_statuses(plan, [(row.id.as_str(), "pass (recorded)")]);
                assert_eq!(shape(&written), shape(plan));
                assert!(
                    rows(&written)
                        .iter()
                        .any(|other| other.id == row.id && other.reads_pass())
                );
            }
        });
    }
}
