//! What a review judges, and what a reviewer is given for it.

use odoo_source::checks::security::Flaw;
use sdd_base::digest::Digest;
use sdd_base::text;

use super::diff::Diff;
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::host::Brief;
use crate::pipeline::documents::Document;
use crate::pipeline::documents::test_plan::Planned;
use crate::pipeline::evidence::Standing;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::flaws::Flaws;
use crate::pipeline::final_checks::Summary;
use crate::pipeline::spec::Spec;
use crate::pipeline::spec::rounds::{Depth, Round, Subject};
use crate::project::Project;

const MAX_FINDINGS: usize = 60;
const WITHOUT_TOOLS: &str = "In this review you have no tools, and can open no file. Judge from the \
    material below, and list what it does not show among the unknowns.";

/// The digests of all that a review would judge now.
pub fn subject(project: &Project, spec: &Spec, change: &Change) -> Result<Subject> {
    let run = Run::load(project, &spec.id)?;
    let mut work = vec![change.digest.to_string()];
    work.extend(spec.document_digests().into_values());
    for record in run.ops.into_iter().filter(|record| record.is_in_effect()) {
        work.extend(record.lines);
    }
    let records = spec.evidence.criteria.iter();
    let checks = records.map(|(id, record)| format!("{id} {}", record.check.digest()));
    Ok(Subject {
        work: Digest::of_parts(work),
        checks: Digest::of_parts(checks),
    })
}

/// What a reviewer is asked to read.
pub(super) struct Assignment {
    pub depth: Depth,
    /// What it cannot see, as sentences for the person.
    pub unseen: Vec<String>,
}

/// Adds the material to the reviewer's brief.
pub(super) fn fill(
    brief: &mut Brief,
    cx: &Context,
    spec: &Spec,
    change: &Change,
    reply: &str,
) -> Result<Assignment> {
    let has_no_tools = cx.host().program().is_mcp();
    let diff = if has_no_tools {
        Diff::wide(cx, spec, change)?
    } else {
        Diff::of(cx, spec, change)?
    };
    let depth = diff.depth();
    let (how, unseen) = if has_no_tools {
        (WITHOUT_TOOLS, unseen_beyond(&diff))
    } else {
        (how_to_read(depth), Vec::new())
    };
    brief.say(&format!(
        "Depth: {}. {how} Judge the check of each criterion.",
        text::word(depth)
    ));
    for document in Document::ALL {
        if depth != Depth::Light || document == Document::Spec {
            brief.attach(document.file(), &spec.documents[&document]);
        }
    }
    let flaws = Flaws::of(cx, spec, change)?;
    brief.attach(
        "The criteria and their checks",
        &criteria_text(&cx.project, spec, change),
    );
    let final_checks = Summary::of(&cx.project.config, spec, change);
    brief.attach(
        "What the plugin saw when it tried the change",
        &final_checks.lines().join("\n"),
    );
    brief.attach("The change", &diff.text);
    brief.attach(
        "Changed too, and left for you to open",
        &diff.left_out.join("\n"),
    );
    brief.attach(
        "New findings of the security scan",
        &findings_text(&flaws.new),
    );
    brief.attach(
        "Earlier rounds; see whether each objection is met",
        &history_text(&spec.evidence.reviews),
    );
    brief.attach("The author's answer, which proves nothing", reply);
    Ok(Assignment { depth, unseen })
}

fn unseen_beyond(diff: &Diff) -> Vec<String> {
    let mut unseen = vec![
        "The reviewer could open no file. It saw only the edits and the lines around them."
            .to_owned(),
    ];
    if !diff.left_out.is_empty() {
        let files = text::list(&diff.left_out, 20);
        unseen.push(format!("The reviewer saw nothing of {files}."));
    }
    unseen
}

fn how_to_read(depth: Depth) -> &'static str {
    match depth {
        Depth::Light => {
            "Judge from the diff and the checks. Open a file only where the diff leaves a doubt."
        }
        Depth::Standard => "Read each changed file whole, and the tests that serve as checks.",
        Depth::Heavy => {
            "Read each changed file whole, the tests that serve as checks, and the code that calls \
             or is extended by the change. Follow each way in, from route or button to the \
             database, as each group of users."
        }
    }
}

fn criteria_text(project: &Project, spec: &Spec, change: &Change) -> String {
    let mut all = String::new();
    for planned in spec.planned_criteria() {
        let wording = text::quote(&planned.criterion.text, 2000);
        let check = describe_check(project, spec, change, &planned);
        all += &format!("{} {wording}\n  Check: {check}\n", planned.criterion.id);
    }
    all
}

fn describe_check(project: &Project, spec: &Spec, change: &Change, planned: &Planned) -> String {
    let Some(record) = spec.evidence.record_of(planned) else {
        let scenario = &planned.row.scenario;
        return match Standing::of(project, spec, change, planned) {
            Standing::Typed => format!("the author typed pass for: {scenario}"),
            _ => format!("the person will check it: {scenario}"),
        };
    };
    let history = if record.failed_first() {
        "; it failed before"
    } else if record.replaced_a_failure() {
        "; it replaced another check that failed"
    } else {
        "; it was never seen to fail"
    };
    format!("the plugin saw that {}{history}", record.check)
}

fn findings_text(flaws: &[Flaw]) -> String {
    let mut lines: Vec<_> = flaws
        .iter()
        .take(MAX_FINDINGS)
        .map(Flaw::headline)
        .collect();
    if flaws.len() > MAX_FINDINGS {
        lines.push(format!("and {} more", flaws.len() - MAX_FINDINGS));
    }
    lines.join("\n")
}

fn history_text(rounds: &[Round]) -> String {
    let mut lines = Vec::new();
    for round in rounds {
        lines.push(round.headline());
        lines.extend(round.findings.objection_lines());
    }
    lines.join("\n")
}
