//! Each criterion of the handoff, with its result and its evidence in words.

use super::page::Page;
use crate::context::Context;
use crate::phrase::Language;
use crate::pipeline::documents::criteria::Criterion;
use crate::pipeline::documents::test_plan::Planned;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::words::{self, Labels};
use crate::pipeline::evidence::{Ending, Standing};
use crate::pipeline::phase::Phase;
use crate::pipeline::spec::{Record, Spec};

const TYPED: &str = "typed as pass by the agent";

pub struct Outcome {
    pub criterion: Criterion,
    /// By a check of the plugin, and for the work as it is now.
    pub is_proven: bool,
    pub result: String,
    evidence: String,
}

pub fn outcomes(cx: &Context, spec: &Spec, change: &Change) -> Vec<Outcome> {
    let client = Labels::client_for(cx, spec);
    let labels = Labels::new(client.as_ref(), Language::English);
    let mut outcomes = Vec::new();
    for planned in spec.planned_criteria() {
        let record = spec.evidence.record_of(&planned);
        let standing = Standing::of(&cx.project, spec, change, &planned);
        let shortfall = match spec.state.phase {
            Phase::Done => shortfall_at_done(spec, &planned, &standing),
            _ => shortfall_now(standing, record),
        };
        let proven = if record.is_some_and(Record::failed_first) {
            "proven, and seen to fail first"
        } else {
            "proven"
        };
        let evidence = match record {
            Some(record) if record.passed => words::check(&record.check, &labels).to_string(),
            Some(record) => format!(
                "It is not true that {}",
                words::check(&record.check, &labels)
            ),
            None => format!("The planned check: {}", planned.row.scenario),
        };
        outcomes.push(Outcome {
            criterion: planned.criterion,
            is_proven: shortfall.is_none(),
            result: shortfall.unwrap_or_else(|| proven.to_owned()),
            evidence,
        });
    }
    outcomes
}

/// How a criterion of a finished spec falls short of being proven, if it does.
fn shortfall_at_done(spec: &Spec, planned: &Planned, standing: &Standing) -> Option<String> {
    let record = spec.evidence.record_of(planned);
    Some(match Ending::of(spec, planned) {
        Ending::Proven if *standing == Standing::Proven => return None,
        Ending::Proven if record.is_some_and(|record| record.is_undone) => {
            "proven at DONE; the changes in Odoo were undone since".to_owned()
        }
        Ending::Proven => "proven at DONE; the code has changed since".to_owned(),
        Ending::Vouched(why) => format!("rests on the person's word ({why})"),
        Ending::Typed => TYPED.to_owned(),
        Ending::Unchecked => format!("open: {}", Ending::WHY_UNCHECKED),
    })
}

/// The reason that an open criterion carries is advice for the agent, so it is said anew here.
fn shortfall_now(standing: Standing, record: Option<&Record>) -> Option<String> {
    Some(match (standing, record) {
        (Standing::Proven, _) => return None,
        (Standing::Typed, _) => TYPED.to_owned(),
        (Standing::Unconfirmed(why), _) => format!("unconfirmed: {why}"),
        (Standing::Open(_), None) => "open: it has not been checked".to_owned(),
        (Standing::Open(_), Some(record)) if record.passed => {
            "open: its check passed earlier, and must run again".to_owned()
        }
        (Standing::Open(_), Some(_)) => "open: its check failed".to_owned(),
    })
}

pub fn add_table(page: &mut Page, spec: &Spec, outcomes: &[Outcome]) {
    page.add("## Criteria");
    let mut table = "| AC | Criterion | Evidence | Result |\n|---|---|---|---|".to_owned();
    for outcome in outcomes {
        let Criterion { id, text } = &outcome.criterion;
        let cells = [id, text, &outcome.evidence, &outcome.result];
        table += &format!("\n| {} |", cells.map(|cell| page.literal(cell)).join(" | "));
    }
    page.add(&table);
    page.list(spec.pairing().problems);
}
