//! The rows of `test-plan.md`, and how they pair with the criteria of `spec.md`.

use std::collections::HashMap;
use std::ops::Range;

use schemars::JsonSchema;
use sdd_base::digest::Digest;
use sdd_base::text::{self, regex};
use serde::{Deserialize, Serialize};

use super::criteria::{self, Criterion};
use super::markdown::{self, Line, Markdown};

// Where a criterion is checked. It decides which kinds of check can close the criterion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Static,
    Server,
    Rpc,
    Ui,
    Manual,
}

/// One line of the plan's table. Once the plan is approved, its id, scenario and layer are the
/// person's. The agent can type any status, so a status alone proves nothing.
#[derive(Clone, Debug)]
pub struct Row {
    pub id: String,
    pub scenario: String,
    pub layer_text: String,
    pub status: String,
    /// Where the status cell is in the plan.
    status_span: Range<usize>,
    columns: Columns,
    cell_count: usize,
}

/// The values of a row that is to be written.
#[derive(Default)]
pub struct NewRow<'a> {
    pub id: &'a str,
    pub scenario: &'a str,
    pub layer: &'a str,
    pub status: &'a str,
}

/// Which cell of a row holds what.
#[derive(Clone, Copy, Debug)]
struct Columns {
    id: usize,
    scenario: usize,
    layer: usize,
    status: usize,
}

impl Columns {
    /// For rows with no header above them.
    const USUAL: Self = Self {
        id: 0,
        scenario: 1,
        layer: 2,
        status: 3,
    };

    /// The columns that these cells name, if they are a header.
    fn named_by(cells: &[Cell]) -> Option<Self> {
        let column = |name: &str| {
            cells
                .iter()
                .position(|cell| plain(cell.text).starts_with(name))
        };
        let columns = Self {
            id: column("ac")?,
            scenario: column("scenario")?,
            layer: column("layer")?,
            status: column("status")?,
        };
        let names_a_criterion = cells[columns.id]
            .text
            .contains(|c: char| c.is_ascii_digit());
        (!names_a_criterion).then_some(columns)
    }
}

struct Cell<'a> {
    /// Without the spaces around it.
    text: &'a str,
    /// Where it is in the plan, with those spaces.
    span: Range<usize>,
}

fn cells_of<'a>(line: &Line<'a>) -> Vec<Cell<'a>> {
    let text = line.text;
    let bars = text.match_indices('|').map(|(at, _)| at);
    let ends = bars
        .filter(|at| !text[..*at].ends_with('\\'))
        .chain([text.len()]);
    let mut cells = Vec::new();
    let mut start = 0;
    for end in ends {
        cells.push(Cell {
            text: text[start..end].trim(),
            span: line.offset + start..line.offset + end,
        });
        start = end + 1;
    }
    // The bars at the two ends of a line have no cell outside them.
    cells.pop_if(|last| last.text.is_empty());
    if text.trim_start().starts_with('|') && !cells.is_empty() {
        cells.remove(0);
    }
    cells
}

/// A cell's text in lower case, without emphasis.
fn plain(cell: &str) -> String {
    cell.replace(['`', '*'], "").trim().to_lowercase()
}

impl Row {
    /// `None` if the cells are too few, or are not about a criterion.
    fn read(cells: &[Cell], columns: Columns) -> Option<Self> {
        let scenario = cells.get(columns.scenario)?;
        let layer = cells.get(columns.layer)?;
        let status = cells.get(columns.status)?;
        let id = criteria::normalize_id(cells.get(columns.id)?.text);
        if !regex!(r"^AC\d").is_match(&id) {
            return None;
        }
        Some(Self {
            id,
            scenario: text::one_line(scenario.text),
            layer_text: plain(layer.text),
            status: status.text.to_owned(),
            status_span: status.span.clone(),
            columns,
            cell_count: cells.len(),
        })
    }

    /// An offset of the plan that is inside this row's line.
    pub fn offset(&self) -> usize {
        self.status_span.start
    }

    /// The line for another row of this one's table.
    pub fn line_for(&self, new: &NewRow) -> String {
        let mut cells = vec![""; self.cell_count];
        cells[self.columns.id] = new.id;
        cells[self.columns.scenario] = new.scenario;
        cells[self.columns.layer] = new.layer;
        cells[self.columns.status] = new.status;
        format!("| {} |", cells.join(" | "))
    }

    /// `None` if the first word of the cell names no layer.
    pub fn layer(&self) -> Option<Layer> {
        let first_word = self.layer_text.split(['(', ' ']).next()?;
        serde_json::from_value(first_word.into()).ok()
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

/// The rows of all tables in the plan. A header sets the order of the columns below it.
pub fn rows(plan: &str) -> Vec<Row> {
    let document = Markdown::parse(plan);
    let mut columns = Columns::USUAL;
    let mut rows = Vec::new();
    for line in document.lines().filter(|line| document.is_table_row(line)) {
        let cells = cells_of(&line);
        if let Some(named) = Columns::named_by(&cells) {
            columns = named;
        } else if let Some(row) = Row::read(&cells, columns) {
            rows.push(row);
        }
    }
    rows
}

/// The plan with a new status in the first row of each id, and nothing else touched.
pub fn with_statuses<'a>(
    plan: &str,
    status_by_id: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> String {
    let mut statuses: HashMap<_, _> = status_by_id.into_iter().collect();
    let mut written = String::new();
    let mut copied_until = 0;
    for row in rows(plan) {
        if let Some(status) = statuses.remove(row.id.as_str()) {
            written += &format!("{} {status} ", &plan[copied_until..row.status_span.start]);
            copied_until = row.status_span.end;
        }
    }
    written + &plan[copied_until..]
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

/// The criteria of a spec, set beside the rows of its plan.
#[derive(Default)]
pub struct Pairing {
    /// The criteria that have exactly one row. No id is here twice.
    pub planned: Vec<Planned>,
    /// A sentence for each other criterion, and for each row without a criterion.
    pub problems: Vec<String>,
}

impl Pairing {
    pub fn of(spec: &str, plan: &str) -> Self {
        let criteria = criteria::declared(spec);
        let mut rows_by_id = written_rows_by_id(plan);
        let mut pairing = Self::default();
        if criteria.is_empty() {
            let problem = "spec.md declares no criterion such as \"- [ ] AC1: ...\" under \
                           Acceptance Criteria";
            pairing.problems.push(problem.to_owned());
        }
        for criterion in criteria {
            let rows = rows_by_id.remove(&criterion.id).unwrap_or_default();
            pairing.add(criterion, &rows);
        }
        let mut strays: Vec<_> = rows_by_id
            .into_keys()
            .map(|id| format!("test-plan.md has a row for {id}, which spec.md does not declare"))
            .collect();
        strays.sort();
        pairing.problems.append(&mut strays);
        pairing
    }

    fn add(&mut self, criterion: Criterion, rows: &[Row]) {
        let id = &criterion.id;
        match rows {
            [row] => self.planned.push(Planned {
                row: row.clone(),
                criterion,
            }),
            [] => self.problems.push(format!(
                "test-plan.md has no row \"| {id} | scenario | layer | status |\" with a scenario"
            )),
            several => self.problems.push(format!(
                "test-plan.md has {} rows for {id}; keep one",
                several.len()
            )),
        }
    }
}

/// A row whose scenario is still a placeholder does not count.
fn written_rows_by_id(plan: &str) -> HashMap<String, Vec<Row>> {
    let mut by_id: HashMap<_, Vec<_>> = HashMap::new();
    for row in rows(plan) {
        if !markdown::is_placeholder(&row.scenario) {
            by_id.entry(row.id.clone()).or_default().push(row);
        }
    }
    by_id
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_rows_in_their_usual_forms() {
        let plan = "AC | Layer | Scenario | Status\r\n--|--|--|--\r\n\
                    `ac 1` | RPC | a \\| b | **Pass** (7)\r\n\r\n| AC2 | ui (tour) | c | |\r\n";
        let found = rows(plan);
        assert_eq!(found[0].id, "AC1");
        assert_eq!(found[0].scenario, "a \\| b");
        assert_eq!(found[0].layer(), Some(Layer::Rpc));
        assert!(found[0].reads_pass());
        assert!(!found[1].reads_pass());
        assert_eq!(found[1].layer(), Some(Layer::Ui));

        let written = with_statuses(plan, [("AC2", "fail"), ("AC9", "pass"), ("AC1", "red")]);
        let expected = plan
            .replace("c | |", "c | fail |")
            .replace("**Pass** (7)", "red ");
        assert_eq!(written, expected);
    }

    #[test]
    fn only_pass_closes_a_row() {
        let reads_pass =
            |status: &str| rows(&format!("| AC1 | s | rpc | {status} |"))[0].reads_pass();
        assert!(reads_pass("passed (0 failed)"));
        for status in ["not passed", "pass?", "bypass", "<!-- pass -->"] {
            assert!(!reads_pass(status), "{status}");
        }
    }

    /// The part of each row that the person approves.
    fn approved_cells(plan: &str) -> Vec<[String; 3]> {
        rows(plan)
            .into_iter()
            .map(|row| [row.id, row.scenario, row.layer_text])
            .collect()
    }

    #[test]
    fn fuzz_test_plans() {
        let samples = [
            include_str!("../../../../../demo/spec/test-plan.md"),
            "Status | AC | Layer | Scenario\n-|-|-|-\npass (red) | **AC-1** | `rpc` | a \\| b\n",
        ];
        sdd_base::fuzz::run(&samples, |plan| {
            for row in rows(plan).iter().take(2) {
                // None of these may panic.
                row.layer();
                row.reads_red();
                row.reads_failed();
                row.line_for(&NewRow {
                    id: "AC9",
                    ..NewRow::default()
                });
                // Writing a status closes that row, and rewords nothing that the person approved.
                let written = with_statuses(plan, [(row.id.as_str(), "pass (recorded)")]);
                assert_eq!(approved_cells(&written), approved_cells(plan));
                let is_closed = |other: &Row| other.id == row.id && other.reads_pass();
                assert!(rows(&written).iter().any(is_closed));
            }
        });
    }
}
